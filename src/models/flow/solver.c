/* Holds a domain's populations on a device, and advances them in time. */
#include "models/flow/solver.h"

#include "backends/tuner.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* This many items fill a large GPU, and their sums are still quickly read back. */
#define MAX_SURVEY_ITEMS 65536U
/* The ripple is measured in at most this many groups. Their spacing is odd, so that it does not
 * follow the rows of a regular sample. */
#define RIPPLE_GROUPS 2048U

double vf_solver_bytes(double cells, vf_precision precision, bool is_open)
{
    const double link_words =
        VF_CODE_WORDS * (is_open ? 0.25 : 1) + (double)VF_BASE_WORDS / VF_GROUP;
    return cells * (VF_Q * (double)vf_precision_bytes(precision) + link_words * sizeof(uint32_t));
}

double vf_solver_buffer_bytes(double cells, vf_precision precision)
{
    return 2 * cells * (double)vf_precision_bytes(precision);
}

vf_status vf_solver_allocate(vf_solver *solver, vf_element element, uint64_t count,
                             const void *contents, vf_buffer *buffer)
{
    VF_TRY(vf_buffer_create(solver->device, element, count, contents, buffer));
    solver->device_bytes += vf_buffer_bytes(buffer);
    return VF_OK;
}

static vf_status copy_links(vf_solver *solver)
{
    const vf_domain *domain = solver->domain;
    const uint64_t groups = domain->padded_cells / VF_GROUP;
    vf_link_tables *links = &solver->links;
    VF_TRY(vf_solver_allocate(solver, VF_ELEMENT_QUAD, groups * VF_BASE_WORDS / 4, domain->bases,
                              &links->bases));
    for (uint64_t i = 0; i < VF_CODE_WORDS; i++)
        VF_TRY(vf_solver_allocate(solver, VF_ELEMENT_INDEX, domain->coded_cells,
                                  domain->codes + i * domain->coded_cells, &links->codes[i]));
    return vf_solver_allocate(solver, VF_ELEMENT_INDEX, domain->escape_count + 1, domain->escapes,
                              &links->escapes);
}

void vf_solver_drop_populations(vf_solver *solver)
{
    solver->device_bytes -=
        vf_cell_field_bytes(&solver->populations) + vf_buffer_bytes(&solver->links.swaps);
    vf_cell_field_free(&solver->populations);
    vf_buffer_free(&solver->links.swaps);
}

vf_status vf_solver_turn(vf_solver *solver)
{
    const vf_domain *domain = solver->domain;
    solver->is_porous = domain->wall_area * VF_GROUP > domain->all_cells;
    VF_TRY(vf_solver_allocate(solver, VF_ELEMENT_QUAD, domain->swap_count, domain->swaps,
                              &solver->links.swaps));
    VF_TRY(vf_cell_field_create_populations(solver->device, domain, solver->precision, "the flow",
                                            &solver->populations));
    solver->device_bytes += vf_cell_field_bytes(&solver->populations);
    return VF_OK;
}

vf_status vf_solver_create(vf_device *device, const vf_domain *domain, vf_precision precision,
                           vf_solver *solver)
{
    const uint64_t groups = domain->padded_cells / VF_GROUP;
    /* Each of these items has a group of cells, or more. */
    const uint64_t items = VF_MIN(vf_round_up(groups, VF_GROUP), MAX_SURVEY_ITEMS);
    *solver = (vf_solver){.device = device,
                          .precision = precision,
                          .domain = domain,
                          .summing_items = (uint32_t)items,
                          .group_spacing = (uint32_t)(groups / RIPPLE_GROUPS + 1) | 1U,
                          .all_partial_sums = (double)items};
    static const vf_kernel kernels[] = {VF_KERNELS_OF_LATTICE VF_KERNELS_OF_FLOW};
    for (size_t i = 0; i < VF_COUNT(kernels); i++)
        if (vf_kernel_exists(kernels[i], precision))
            VF_TRY(vf_device_prepare(device, kernels[i], precision));
    VF_TRY(copy_links(solver));
    VF_TRY(vf_solver_allocate(solver, vf_element_scalar(precision), VF_TOTAL_COUNT * items, NULL,
                              &solver->totals));
    for (int axis = 0; axis < 3; axis++)
        VF_TRY(vf_solver_allocate(solver, vf_element_scalar(precision),
                                  (groups / solver->group_spacing + 1) * VF_GROUP, NULL,
                                  &solver->velocities[axis]));
    VF_TRY(vf_solver_turn(solver));
    VF_TRY(
        VF_ALLOCATE(device->context, solver->partial_sums, VF_TOTAL_COUNT * items, "partial sums"));
    return vf_comm_sum(device->context, &solver->all_partial_sums, 1);
}

void vf_solver_free(vf_solver *solver)
{
    vf_link_tables *links = &solver->links;
    vf_buffer *buffers[] = {&links->bases,          &links->escapes,        &links->swaps,
                            &solver->totals,        &solver->velocities[0], &solver->velocities[1],
                            &solver->velocities[2], &solver->resistances,   &solver->force_factors};
    for (size_t i = 0; i < VF_COUNT(buffers); i++)
        vf_buffer_free(buffers[i]);
    for (int i = 0; i < VF_CODE_WORDS; i++)
        vf_buffer_free(&links->codes[i]);
    vf_boundaries_free(&solver->boundaries);
    vf_cell_field_free(&solver->means);
    vf_cell_field_free(&solver->populations);
    free(solver->partial_sums);
    *solver = (vf_solver){0};
}

vf_status vf_solver_add_drag(vf_solver *solver, const vf_drag *drag)
{
    static const vf_kernel kernels[] = {VF_KERNELS_OF_BRINKMAN};
    const uint32_t cells = solver->domain->padded_cells;
    for (size_t i = 0; i < VF_COUNT(kernels); i++)
        VF_TRY(vf_device_prepare(solver->device, kernels[i], solver->precision));
    solver->drag = drag;
    VF_TRY(vf_solver_allocate(solver, vf_element_scalar(solver->precision), cells, NULL,
                              &solver->resistances));
    return vf_cells_write_by_label(&solver->resistances, cells, drag->of_cell,
                                   drag->resistances.of_label);
}

vf_state_arguments vf_solver_state(const vf_solver *solver)
{
    const double *force = solver->flow.force;
    return (vf_state_arguments){vf_populations_of(&solver->populations),
                                solver->domain->padded_cells,
                                {force[0], force[1], force[2]}};
}

/* Scouts run ahead by a sixteenth of the cache. At twice that, what they fetch begins to be evicted
 * before it is used. Where the cache's size is unknown, there are none. */
static uint32_t scout_lead(const vf_solver *solver)
{
    const uint64_t cells =
        solver->device->info.cache_bytes / 16 / (VF_Q * vf_precision_bytes(solver->precision));
    return (uint32_t)(cells - cells % VF_LEAD_UNIT);
}

vf_linked_arguments vf_solver_links(const vf_solver *solver)
{
    vf_linked_arguments arguments = {
        vf_solver_state(solver), .bases = &solver->links.bases, .escapes = &solver->links.escapes,
        .has_sparse_codes = solver->domain->coded_cells < solver->domain->padded_cells,
        .lead = scout_lead(solver)};
    for (int i = 0; i < VF_CODE_WORDS; i++)
        arguments.codes[i] = &solver->links.codes[i];
    return arguments;
}

static vf_step_arguments step_arguments(const vf_solver *solver)
{
    const vf_flow *flow = &solver->flow;
    const double even_time = 3 * flow->viscosity;
    const double odd_time = (flow->magic ? flow->magic : VF_USUAL_MAGIC) / even_time;
    return (vf_step_arguments){
        vf_solver_links(solver), .relaxation_even = 1 / (even_time + 0.5),
        .relaxation_odd = 1 / (odd_time + 0.5),
        .eddy_factor = 18 * M_SQRT2 * flow->smagorinsky * flow->smagorinsky,
        /* The other models never read these, so any buffer of scalars will do. */
        .resistances = solver->drag ? &solver->resistances : &solver->totals,
        .uniform_resistance = solver->drag ? solver->drag->resistances.uniform : 0,
        .viscosity = flow->viscosity};
}

static vf_forced_arguments forced_arguments(const vf_solver *solver, bool kicks_forward)
{
    const vf_buffer *factors = &solver->force_factors;
    return (vf_forced_arguments){step_arguments(solver), factors,
                                 solver->warmth ? solver->warmth : factors, solver->warmth != NULL,
                                 kicks_forward};
}

/* Tells the back end that a launch's few items share all the cells between them. */
static vf_launch as_sums(const vf_solver *solver, vf_launch launch)
{
    launch.item_work = solver->domain->padded_cells / VF_MAX(launch.end, 1);
    return launch;
}

/* Leaves out the padding, which stays at rest so that it adds nothing to any sum. */
static vf_status launch_on_fluid(vf_solver *solver, vf_launch launch)
{
    const vf_cells *cells = &solver->domain->numbers;
    for (int range = 0; range < VF_RANGES; range++) {
        launch.first = cells->first[range];
        launch.end = launch.first + cells->ranges[range].count;
        VF_TRY(vf_device_launch(solver->device, &launch));
    }
    return VF_OK;
}

static vf_status fill(vf_solver *solver)
{
    const double *velocity = solver->flow.velocity;
    vf_start_arguments arguments = {vf_solver_state(solver), .noise = solver->flow.noise};
    const vf_launch at_rest =
        VF_LAUNCH(VF_KERNEL_START, solver->precision, solver->domain->padded_cells, &arguments);
    VF_TRY(vf_device_launch(solver->device, &at_rest));
    memcpy(arguments.velocity, velocity, sizeof arguments.velocity);
    return velocity[0] || velocity[1] || velocity[2]
               ? launch_on_fluid(solver,
                                 VF_LAUNCH(VF_KERNEL_START, solver->precision, 0, &arguments))
               : VF_OK;
}

/* Tuning would disturb the flow, so another kernel keeps the setting if it has it. */
void vf_solver_change_collision(vf_solver *solver, const vf_flow *flow)
{
    solver->flow = *flow;
    for (int odd = 0; odd < 2; odd++) {
        vf_launch_setting settings[VF_MAX_SETTINGS] = {{0}};
        const vf_launch step = vf_solver_step_launch(solver, odd, VF_INTERIOR);
        const int count = vf_device_settings(solver->device, step.kernel, step.precision, settings);
        solver->settings[odd] = settings[0];
        for (int i = 0; i < count; i++)
            if (settings[i].block == step.setting.block &&
                settings[i].repeat == step.setting.repeat)
                solver->settings[odd] = settings[i];
    }
}

static vf_status set_force_factors(vf_solver *solver)
{
    static const vf_kernel kernels[] = {VF_KERNELS_OF_FORCED};
    const double *b = solver->flow.buoyancy, *s = solver->flow.spin;
    double factors[] = {b[0], b[1], b[2], s[0], s[1], s[2]};
    vf_buffer_free(&solver->force_factors);
    if (!(b[0] || b[1] || b[2] || s[0] || s[1] || s[2]))
        return VF_OK;
    for (size_t i = 0; i < VF_COUNT(kernels); i++)
        VF_TRY(vf_device_prepare(solver->device, kernels[i], solver->precision));
    VF_TRY(vf_buffer_create(solver->device, vf_element_scalar(solver->precision), VF_COUNT(factors),
                            NULL, &solver->force_factors));
    return vf_buffer_write_values(&solver->force_factors, factors);
}

vf_status vf_solver_start(vf_solver *solver, const vf_flow *flow)
{
    solver->flow = *flow;
    VF_TRY(set_force_factors(solver));
    solver->correction = (vf_correction){0};
    solver->steps = 0;
    VF_TRY(fill(solver));
    bool stepped = false;
    for (int odd = 0; odd < 2; odd++) {
        const vf_launch step = vf_solver_step_launch(solver, odd, VF_INTERIOR);
        VF_TRY(vf_tuner_choose(solver->device, &step, solver->is_porous ? "porous" : "open",
                               &solver->settings[odd], &stepped));
    }
    return stepped ? fill(solver) : VF_OK;
}

static vf_launch over_range(const vf_solver *solver, vf_launch launch, bool odd, int range)
{
    const uint32_t *first = solver->domain->numbers.first;
    launch.first = first[range];
    launch.end = range == VF_BOUNDARY ? solver->domain->padded_cells : first[VF_BOUNDARY];
    launch.backward = !odd; /* Each step starts on what the last one left in the cache. */
    return launch;
}

vf_launch vf_solver_step_launch(const vf_solver *solver, bool odd, int range)
{
    static const vf_kernel kernels[VF_MODELS][2] = {
        {VF_KERNEL_STOKES_EVEN, VF_KERNEL_STOKES_ODD},
        {VF_KERNEL_NAVIER_STOKES_EVEN, VF_KERNEL_NAVIER_STOKES_ODD},
        {VF_KERNEL_REGULARISED_EVEN, VF_KERNEL_REGULARISED_ODD},
        {VF_KERNEL_BRINKMAN_EVEN, VF_KERNEL_BRINKMAN_ODD}};
    static const vf_kernel forced_kernels[VF_MODELS][2] = {
        [VF_NAVIER_STOKES] = {VF_KERNEL_FORCED_NAVIER_STOKES_EVEN,
                              VF_KERNEL_FORCED_NAVIER_STOKES_ODD},
        [VF_REGULARISED] = {VF_KERNEL_FORCED_REGULARISED_EVEN, VF_KERNEL_FORCED_REGULARISED_ODD}};
    const int model = solver->flow.model;
    const vf_forced_arguments arguments = forced_arguments(solver, false);
    vf_launch launch = solver->force_factors.count
                           ? VF_LAUNCH(forced_kernels[model][odd], solver->precision, 0, &arguments)
                           : VF_LAUNCH(kernels[model][odd], solver->precision, 0, &arguments.step);
    launch.setting = range == VF_INTERIOR ? solver->settings[odd] : (vf_launch_setting){0};
    return over_range(solver, launch, odd, range);
}

static vf_launch corrected_step_launch(const vf_solver *solver, int range)
{
    const vf_correction *correction = &solver->correction;
    const vf_correction_arguments arguments = {step_arguments(solver), correction->aggregate_of,
                                               correction->pressures, correction->density, 1};
    const vf_kernel kernel =
        solver->drag ? VF_KERNEL_BRINKMAN_CORRECTED_EVEN : VF_KERNEL_CORRECTED_EVEN;
    return over_range(solver, VF_LAUNCH(kernel, solver->precision, 0, &arguments), false, range);
}

/* The boundary cells' populations travel while `rest` runs. `status` is that of the steps before:
 * after a failure only the messages go on, until the next error check. */
static vf_status take_step(vf_solver *solver, const vf_launch *with_boundary, const vf_launch *rest,
                           vf_status status)
{
    const vf_launch swap = VF_LAUNCH(
        VF_KERNEL_SWAP, solver->precision, solver->domain->swap_count,
        &(vf_swap_arguments){vf_populations_of(&solver->populations), &solver->links.swaps});
    solver->steps++;
    if (status == VF_OK)
        status = vf_device_launch(solver->device, with_boundary);
    status = vf_halo_begin(&solver->populations.halo, status);
    if (status == VF_OK && rest)
        status = vf_device_launch(solver->device, rest);
    if (status == VF_OK)
        status = vf_device_launch(solver->device, &swap);
    VF_TRY(vf_halo_finish(&solver->populations.halo, status));
    return vf_boundaries_apply(&solver->boundaries, solver->steps);
}

vf_status vf_solver_advance(vf_solver *solver, int64_t steps)
{
    VF_TRY(vf_comm_check(solver->device->context));
    vf_status status = vf_boundaries_prepare(&solver->boundaries);
    for (int64_t i = 0; i < steps; i++) {
        vf_launch step[VF_RANGES];
        for (int range = 0; range < VF_RANGES; range++)
            step[range] = solver->correction.density != 0
                              ? corrected_step_launch(solver, range)
                              : vf_solver_step_launch(solver, solver->steps % 2, range);
        solver->correction.density = 0;
        status = take_step(solver, &step[VF_BOUNDARY], &step[VF_INTERIOR], status);
    }
    return status;
}

vf_status vf_solver_kick(vf_solver *solver, bool forward)
{
    if (solver->force_factors.count == 0)
        return VF_OK;
    /* A kick and its reverse leave rounding, which the links must recall as after a checkpoint. */
    solver->boundaries.has_stepped = false;
    const vf_forced_arguments arguments = forced_arguments(solver, forward);
    const vf_launch kick =
        VF_LAUNCH(VF_KERNEL_KICK, solver->precision, solver->domain->padded_cells, &arguments);
    return vf_device_launch(solver->device, &kick);
}

vf_status vf_solver_step_uncounted(vf_solver *solver)
{
    const vf_step_arguments arguments = step_arguments(solver);
    VF_TRY(vf_solver_advance(solver, 1));
    solver->steps--;
    return launch_on_fluid(solver, VF_LAUNCH(VF_KERNEL_STREAM, solver->precision, 0, &arguments));
}

static vf_status take_survey(vf_solver *solver, bool adds_to_totals, vf_status status)
{
    static const vf_kernel kernels[2][2] = {
        {VF_KERNEL_SURVEY_EVEN, VF_KERNEL_SURVEY_ODD},
        {VF_KERNEL_BRINKMAN_SURVEY_EVEN, VF_KERNEL_BRINKMAN_SURVEY_ODD}};
    const vf_buffer *velocities = solver->velocities;
    const vf_survey_arguments arguments = {step_arguments(solver),
                                           &solver->totals,
                                           solver->summing_items,
                                           adds_to_totals,
                                           {&velocities[0], &velocities[1], &velocities[2]},
                                           solver->group_spacing};
    const vf_launch step =
        as_sums(solver, VF_LAUNCH(kernels[solver->drag != NULL][solver->steps % 2],
                                  solver->precision, solver->summing_items, &arguments));
    return take_step(solver, &step, NULL, status);
}

vf_totals vf_totals_of(const double sums[VF_TOTAL_COUNT], int surveys)
{
    vf_totals totals = {.speed = (sums[VF_TOTAL_SPEED] - sums[VF_TOTAL_RIPPLE]) / surveys,
                        .speed_squared = sums[VF_TOTAL_SPEED_SQUARED] / surveys,
                        .pairing = sums[VF_TOTAL_PAIRING] / surveys,
                        .pairing_change = sums[VF_TOTAL_PAIRING_CHANGE],
                        .porous_work = sums[VF_TOTAL_POROUS_WORK] / surveys,
                        .tight_loss = sums[VF_TOTAL_TIGHT_LOSS] / surveys};
    for (int axis = 0; axis < 3; axis++)
        totals.velocity[axis] = sums[VF_TOTAL_VELOCITY + axis] / surveys;
    return totals;
}

vf_status vf_solver_survey(vf_solver *solver, vf_totals *totals)
{
    const uint64_t items = solver->summing_items;
    VF_TRY(vf_comm_check(solver->device->context));
    VF_TRY(take_survey(solver, false, VF_OK));
    VF_TRY(vf_buffer_read_values(&solver->totals, 0, VF_TOTAL_COUNT * items, solver->partial_sums));
    double sum[VF_TOTAL_COUNT] = {0};
    for (uint64_t item = 0; item < items; item++)
        for (uint64_t i = 0; i < VF_TOTAL_COUNT; i++)
            sum[i] += solver->partial_sums[i * items + item];
    VF_TRY(vf_comm_sum(solver->device->context, sum, VF_TOTAL_COUNT));
    *totals = vf_totals_of(sum, 1);
    return VF_OK;
}

vf_status vf_solver_survey_pair(vf_solver *solver)
{
    VF_TRY(vf_comm_check(solver->device->context));
    return take_survey(solver, true, take_survey(solver, false, VF_OK));
}

vf_status vf_solver_add_density(vf_solver *solver, double density)
{
    const vf_level_arguments arguments = {&solver->populations.buffers[0], density};
    return launch_on_fluid(solver, VF_LAUNCH(VF_KERNEL_LEVEL, solver->precision, 0, &arguments));
}

vf_status vf_solver_tally(vf_solver *solver, vf_tally *tally)
{
    const uint64_t items = solver->summing_items;
    const vf_tally_arguments arguments = {vf_solver_state(solver), &solver->totals,
                                          solver->summing_items};
    const vf_launch launch = as_sums(
        solver, VF_LAUNCH(VF_KERNEL_TALLY, solver->precision, solver->summing_items, &arguments));
    const double *parts = solver->partial_sums;
    VF_TRY(vf_device_launch(solver->device, &launch));
    VF_TRY(
        vf_buffer_read_values(&solver->totals, 0, VF_TALLY_VALUES * items, solver->partial_sums));
    double sums[VF_TALLY_VALUES] = {0}, largest = 0;
    for (uint64_t item = 0; item < items; item++) {
        largest = VF_MAX(parts[items + item], largest);
        for (uint64_t i = 0; i < VF_TALLY_VALUES; i++)
            sums[i] += parts[i * items + item];
    }
    VF_TRY(vf_comm_sum(solver->device->context, sums, VF_TALLY_VALUES));
    *tally = (vf_tally){sums[0], largest, {sums[2], sums[3], sums[4]}, sums[5]};
    return vf_comm_max(solver->device->context, &tally->largest, 1);
}

vf_status vf_solver_attach_means(vf_solver *solver)
{
    VF_TRY(vf_cell_field_create_local(solver->device, solver->domain, solver->precision,
                                      "the mean flow", VF_STATE_VALUES, NULL, 0, &solver->means));
    solver->device_bytes += vf_cell_field_bytes(&solver->means);
    return vf_solver_average(solver, 1);
}

vf_status vf_solver_average(vf_solver *solver, double share)
{
    vf_average_arguments arguments = {vf_solver_state(solver), .begins_means = share == 1,
                                      .mean_share = share};
    for (int i = 0; i < VF_STATE_VALUES; i++)
        arguments.means[i] = &solver->means.buffers[i];
    const vf_launch average =
        VF_LAUNCH(VF_KERNEL_AVERAGE, solver->precision, solver->domain->padded_cells, &arguments);
    return vf_device_launch(solver->device, &average);
}

vf_status vf_solver_add_walls(vf_solver *solver, const vf_walls *walls,
                              const vf_face_rule faces[VF_FACES])
{
    solver->device_bytes -= vf_boundaries_bytes(&solver->boundaries);
    VF_TRY(vf_boundaries_add_walls(&solver->boundaries, &solver->populations, walls, faces));
    solver->device_bytes += vf_boundaries_bytes(&solver->boundaries);
    return VF_OK;
}

vf_status vf_solver_add_absorber(vf_solver *solver, const uint32_t *cells, double *rates,
                                 uint32_t count, double memory)
{
    solver->device_bytes -= vf_boundaries_bytes(&solver->boundaries);
    VF_TRY(vf_boundaries_add_absorber(&solver->boundaries, &solver->populations,
                                      vf_solver_state(solver), cells, rates, count, memory));
    solver->device_bytes += vf_boundaries_bytes(&solver->boundaries);
    return VF_OK;
}

vf_status vf_solver_adjust(vf_solver *solver, vf_correction correction, double viscosity,
                           double scale)
{
    const vf_correction_arguments arguments = {step_arguments(solver), correction.aggregate_of,
                                               correction.pressures, correction.density,
                                               scale * solver->flow.viscosity / viscosity};
    const vf_launch adjust = VF_LAUNCH(solver->drag ? VF_KERNEL_BRINKMAN_ADJUST : VF_KERNEL_ADJUST,
                                       solver->precision, solver->domain->padded_cells, &arguments);
    solver->flow.viscosity = viscosity;
    return vf_device_launch(solver->device, &adjust);
}

vf_status vf_solver_make_states(vf_solver *solver)
{
    const vf_state_arguments arguments = vf_solver_state(solver);
    const vf_launch convert = VF_LAUNCH(VF_KERNEL_STATES_FROM_POPULATIONS, solver->precision,
                                        solver->domain->padded_cells, &arguments);
    return vf_device_launch(solver->device, &convert);
}

vf_status vf_solver_start_from_states(vf_solver *solver)
{
    const vf_state_arguments arguments = vf_solver_state(solver);
    return launch_on_fluid(
        solver, VF_LAUNCH(VF_KERNEL_POPULATIONS_FROM_STATES, solver->precision, 0, &arguments));
}

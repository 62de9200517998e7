/* Holds two fluids in a rig on a device, and advances them in time. */
#include "models/twophase/fluids.h"

#include "backends/tuner.h"
#include "base/memory.h"
#include "comm/comm.h"
#include "domain/connectivity.h"
#include "domain/partition.h"

#include <math.h>
#include <stdlib.h>

enum { SPARE, NORMAL, STEEPNESS = NORMAL + 3, COSINES, GAINS, WORK_VALUES = GAINS + 2 };
enum { EVEN, ODD, NORMALS };
/* Starting each fluid with a trace of the other spares a processor many subnormal numbers. */
#define TRACE 1e-6

double vf_fluids_bytes(double cells, vf_precision precision)
{
    const double scalars = VF_COLOURS_VALUES + WORK_VALUES;
    return vf_solver_bytes(cells, precision, false) +
           cells * (scalars * (double)vf_precision_bytes(precision) + sizeof(uint32_t));
}

void vf_fluids_visit(const vf_fluids *fluids, vf_extent box, vf_cell_visitor *visit, void *user)
{
    const vf_extent own = fluids->pores.own, part = vf_extent_overlap(own, box);
#pragma omp parallel for collapse(2) schedule(dynamic, 16)                                         \
    num_threads(fluids->solver.device->context->threads)
    for (int64_t z = part.begin[2]; z < part.begin[2] + part.size[2]; z++)
        for (int64_t y = part.begin[1]; y < part.begin[1] + part.size[1]; y++)
            for (int64_t x = part.begin[0]; x < part.begin[0] + part.size[0]; x++) {
                const int64_t local[3] = {x - own.begin[0], y - own.begin[1], z - own.begin[2]};
                if (vf_mask_get(&fluids->pores.mask, local))
                    visit(fluids, (int64_t[]){x, y, z}, vf_cells_at(&fluids->domain.numbers, local),
                          user);
            }
}

typedef struct {
    uint32_t *places;
    double *cosines;
} wall_tables;

static void place_cell(const vf_fluids *fluids, const int64_t at[3], uint32_t cell, void *user)
{
    const wall_tables *tables = user;
    tables->places[cell] = vf_rig_place_at(fluids->rig, at, &tables->cosines[cell]);
}

static vf_status write_places(vf_fluids *fluids, wall_tables *tables)
{
    vf_context *context = fluids->solver.device->context;
    const uint32_t cells = fluids->domain.padded_cells;
    double counts[VF_ROLE_OUTLET + 1] = {0};
    VF_TRY(VF_ALLOCATE(context, tables->places, cells, "the walls"));
    VF_TRY(VF_ALLOCATE(context, tables->cosines, fluids->work.buffers[COSINES].count, "the walls"));
    vf_fluids_visit(fluids, fluids->pores.own, place_cell, tables);
    for (uint32_t cell = 0; cell < cells; cell++)
        counts[tables->places[cell] >> VF_ROLE_SHIFT]++;
    VF_TRY(vf_solver_allocate(&fluids->solver, VF_ELEMENT_INDEX, cells, tables->places,
                              &fluids->places));
    VF_TRY(vf_buffer_write_values(&fluids->work.buffers[COSINES], tables->cosines));
    VF_TRY(vf_comm_sum(context, counts, VF_COUNT(counts)));
    if (fluids->rig->ends != VF_RIG_MIRRORED)
        fluids->sample_cells = counts[VF_ROLE_SAMPLE];
    fluids->inlet_cells = counts[VF_ROLE_INLET];
    return VF_OK;
}

static vf_status write_ghosts(vf_fluids *fluids)
{
    const vf_domain *domain = &fluids->domain;
    const uint32_t first = domain->numbers.first[VF_BOUNDARY];
    const uint64_t count = domain->padded_cells - first;
    uint32_t *ghosts = NULL;
    if ((VF_Q - 1) * count > UINT32_MAX)
        return VF_FAIL(fluids->solver.device->context, VF_NO_MEMORY,
                       "a rank has too many cells beside other ranks");
    VF_TRY(VF_ALLOCATE(fluids->solver.device->context, ghosts, (VF_Q - 1) * count, "the halo"));
    for (uint32_t i = 0; i < domain->halo_links.count; i++) {
        const vf_halo_link *link = &domain->halo_links.links[i];
        int64_t at[3];
        vf_halo_link_locate(link, at);
        ghosts[(link->q - 1U) * count + vf_cells_at(&domain->numbers, at) - first] =
            domain->padded_cells + i;
    }
    const vf_status status = vf_solver_allocate(&fluids->solver, VF_ELEMENT_INDEX,
                                                (VF_Q - 1) * count, ghosts, &fluids->ghosts);
    free(ghosts);
    return status;
}

/* Their pressures have nothing to do with the flow's. They count as full of wetting fluid. */
static vf_status leave_out_closed_pores(vf_context *context, vf_fluids *fluids)
{
    const vf_box box = vf_rig_box(fluids->rig);
    vf_part all = fluids->pores;
    fluids->pores = (vf_part){0};
    vf_status status = vf_part_count(context, &all, &fluids->sample_cells);
    if (status == VF_OK)
        status = vf_connectivity_select(context, &all, &box, fluids->rig->axis,
                                        VF_CONTACT_FACES_AND_EDGES, &fluids->pores);
    vf_part_free(&all);
    return status;
}

vf_status vf_fluids_create(vf_device *device, const vf_rig *rig, vf_precision precision,
                           vf_fluids *fluids)
{
    static const vf_kernel kernels[] = {VF_KERNELS_OF_TWOPHASE};
    vf_context *context = device->context;
    vf_solver *solver = &fluids->solver;
    const vf_box box = vf_rig_box(rig);
    *fluids = (vf_fluids){.rig = rig};
    VF_TRY(vf_rig_find_pores(context, rig, &fluids->pores));
    VF_TRY(rig->ends == VF_RIG_MIRRORED ? leave_out_closed_pores(context, fluids) : VF_OK);
    VF_TRY(vf_domain_build(context, &fluids->pores, &box, &fluids->domain));
    VF_TRY(vf_solver_create(device, &fluids->domain, precision, solver));
    for (size_t i = 0; i < VF_COUNT(kernels); i++)
        VF_TRY(vf_device_prepare(device, kernels[i], precision));
    VF_TRY(vf_cell_field_create_linked(device, &fluids->domain, precision, "the fluids",
                                       VF_COLOURS_VALUES, &fluids->colours));
    VF_TRY(vf_cell_field_create_linked(device, &fluids->domain, precision, "the interface",
                                       WORK_VALUES, &fluids->work));
    solver->device_bytes +=
        vf_cell_field_bytes(&fluids->colours) + vf_cell_field_bytes(&fluids->work);
    VF_TRY(write_ghosts(fluids));
    vf_domain_free_tables(&fluids->domain);
    const uint64_t sums = (uint64_t)VF_SUM_COUNT * solver->summing_items;
    VF_TRY(vf_solver_allocate(solver, vf_element_scalar(precision), sums, NULL, &fluids->sums));
    VF_TRY(VF_ALLOCATE(context, fluids->partial_sums, sums, "partial sums"));
    wall_tables tables = {0};
    const vf_status status = write_places(fluids, &tables);
    free(tables.places);
    free(tables.cosines);
    return status;
}

void vf_fluids_free(vf_fluids *fluids)
{
    vf_buffer_free(&fluids->places);
    vf_buffer_free(&fluids->ghosts);
    vf_buffer_free(&fluids->sums);
    vf_cell_field_free(&fluids->colours);
    vf_cell_field_free(&fluids->work);
    vf_solver_free(&fluids->solver);
    vf_domain_free(&fluids->domain);
    vf_part_free(&fluids->pores);
    free(fluids->partial_sums);
    *fluids = (vf_fluids){0};
}

/* ---- Steps ---- */

/* An even step reads the colours' own buffer and writes the spare one, and an odd step the reverse.
 */
static const vf_buffer *colour_before(const vf_fluids *fluids, bool odd)
{
    return odd ? &fluids->work.buffers[SPARE] : &fluids->colours.buffers[VF_COLOURS_NOW];
}

static vf_fluids_arguments arguments_of(const vf_fluids *fluids, bool odd)
{
    const vf_buffer *normal = &fluids->work.buffers[NORMAL];
    vf_fluids_arguments arguments = {vf_solver_links(&fluids->solver),
                                     colour_before(fluids, odd),
                                     {&normal[0], &normal[1], &normal[2]},
                                     &fluids->work.buffers[STEEPNESS],
                                     &fluids->places,
                                     &fluids->ghosts,
                                     fluids->domain.numbers.first[VF_BOUNDARY],
                                     fluids->settings.tension};
    arguments.linked.state.force[fluids->rig->axis] = fluids->settings.force;
    return arguments;
}

static vf_launch launch_of(const vf_fluids *fluids, int kind)
{
    const vf_fluid_settings *s = &fluids->settings;
    const vf_buffer *work = fluids->work.buffers, *mean = &fluids->colours.buffers[VF_COLOURS_MEAN];
    const vf_precision precision = fluids->solver.precision;
    const uint32_t cells = fluids->domain.padded_cells;
    const bool has_plates = s->feed == VF_FEED_PLATES;
    const vf_fluids_arguments shared = arguments_of(fluids, kind == ODD);
    vf_launch launch =
        kind == NORMALS
            ? VF_LAUNCH(VF_KERNEL_NORMALS, precision, cells,
                        &(vf_normals_arguments){shared, mean, &work[COSINES]})
            : VF_LAUNCH(kind == ODD ? VF_KERNEL_TWO_FLUIDS_ODD : VF_KERNEL_TWO_FLUIDS_EVEN,
                        precision, cells,
                        &(vf_two_fluids_arguments){shared,
                                                   colour_before(fluids, kind != ODD),
                                                   mean,
                                                   &fluids->colours.buffers[VF_COLOURS_REMAINDER],
                                                   {&work[GAINS], &work[GAINS + 1]},
                                                   s->feed,
                                                   {1 / s->viscosities[0], 1 / s->viscosities[1]},
                                                   has_plates
                                                       ? 3 * s->pressure
                                                       : s->inflow / fmax(fluids->inlet_cells, 1)});
    launch.setting = fluids->launch_settings[kind];
    launch.backward = kind == EVEN;
    return launch;
}

/* After a failure only the messages go on, until the next error check. */
static vf_status find_normals(vf_fluids *fluids, bool odd, vf_status status)
{
    const vf_launch launch = launch_of(fluids, NORMALS);
    const uint32_t first = fluids->domain.padded_cells;
    vf_halo *halo = &fluids->colours.halo;
    status = vf_halo_refresh_ghosts(halo, &fluids->colours.buffers[VF_COLOURS_MEAN], first, status);
    if (status == VF_OK)
        status = vf_device_launch(fluids->solver.device, &launch);
    for (int axis = 0; axis < 3; axis++)
        status = vf_halo_refresh_ghosts(halo, &fluids->work.buffers[NORMAL + axis], first, status);
    return vf_halo_refresh_ghosts(halo, colour_before(fluids, odd), first, status);
}

vf_status vf_fluids_advance(vf_fluids *fluids, int64_t steps)
{
    vf_halo *halo = &fluids->solver.populations.halo;
    const vf_launch launches[2] = {launch_of(fluids, EVEN), launch_of(fluids, ODD)};
    VF_TRY(vf_comm_check(fluids->solver.device->context));
    vf_status status = VF_OK;
    for (int64_t step = 0; step < steps; step++) {
        status = find_normals(fluids, step % 2, status);
        if (status == VF_OK)
            status = vf_device_launch(fluids->solver.device, &launches[step % 2]);
        status = vf_halo_finish(halo, vf_halo_begin(halo, status));
    }
    return status;
}

static void colour_cell(const vf_fluids *fluids, const int64_t at[3], uint32_t cell, void *colours)
{
    ((double *)colours)[cell] =
        vf_rig_label_at(fluids->rig, at) == VF_RIG_WETTING ? TRACE : 1 - TRACE;
}

static vf_status fill(vf_fluids *fluids)
{
    vf_solver *solver = &fluids->solver;
    const vf_buffer *colours = fluids->colours.buffers;
    const vf_launch at_rest =
        VF_LAUNCH(VF_KERNEL_START, solver->precision, fluids->domain.padded_cells,
                  &(vf_start_arguments){.state = arguments_of(fluids, false).linked.state});
    double *values = NULL;
    VF_TRY(vf_device_launch(solver->device, &at_rest));
    for (int i = 0; i < WORK_VALUES; i++)
        VF_TRY(i == COSINES ? VF_OK : vf_buffer_fill(&fluids->work.buffers[i], 0));
    VF_TRY(vf_buffer_fill(&colours[VF_COLOURS_REMAINDER], 0));
    VF_TRY(VF_ALLOCATE(solver->device->context, values, colours->count, "the fluids"));
    vf_fluids_visit(fluids, fluids->pores.own, colour_cell, values);
    const vf_status status = vf_buffer_write_values(&colours[VF_COLOURS_NOW], values);
    free(values);
    VF_TRY(status);
    return vf_buffer_copy(&colours[VF_COLOURS_NOW], &colours[VF_COLOURS_MEAN]);
}

vf_status vf_fluids_start(vf_fluids *fluids, vf_fluid_settings settings)
{
    bool stepped = false;
    fluids->settings = settings;
    VF_TRY(fill(fluids));
    for (int kind = NORMALS; kind >= EVEN; kind--) {
        const vf_launch launch = launch_of(fluids, kind);
        VF_TRY(vf_tuner_choose(fluids->solver.device, &launch,
                               fluids->solver.is_porous ? "porous" : "open",
                               &fluids->launch_settings[kind], &stepped));
    }
    return stepped ? fill(fluids) : VF_OK;
}

/* ---- Readings ---- */

static vf_status take_sums(vf_fluids *fluids, double sum[VF_SUM_COUNT])
{
    vf_solver *solver = &fluids->solver;
    vf_context *context = solver->device->context;
    const vf_buffer *gains = &fluids->work.buffers[GAINS];
    const uint64_t items = solver->summing_items;
    vf_fluid_sums_arguments arguments = {arguments_of(fluids, false),
                                         {&gains[0], &gains[1]},
                                         &fluids->sums,
                                         .items = solver->summing_items};
    arguments.axis[fluids->rig->axis] = 1;
    vf_launch launch =
        VF_LAUNCH(VF_KERNEL_FLUID_SUMS, solver->precision, solver->summing_items, &arguments);
    launch.item_work = fluids->domain.padded_cells / VF_MAX(launch.end, 1);
    VF_TRY(vf_comm_check(context));
    VF_TRY(find_normals(fluids, false, VF_OK));
    VF_TRY(vf_device_launch(solver->device, &launch));
    VF_TRY(vf_buffer_read_values(&fluids->sums, 0, VF_SUM_COUNT * items, fluids->partial_sums));
    for (uint64_t i = 0; i < VF_SUM_COUNT; i++)
        for (const double *part = fluids->partial_sums + i * items;
             part < fluids->partial_sums + (i + 1) * items; part++)
            sum[i] = i == VF_SUM_LARGEST_SPEED ? fmax(sum[i], *part) : sum[i] + *part;
    VF_TRY(vf_comm_sum(context, sum, VF_SUM_LARGEST_SPEED));
    return vf_comm_max(context, &sum[VF_SUM_LARGEST_SPEED], 1);
}

vf_status vf_fluids_read(vf_fluids *fluids, vf_fluid_reading *reading)
{
    double sum[VF_SUM_COUNT] = {0};
    VF_TRY(take_sums(fluids, sum));
    *reading = (vf_fluid_reading){
        .wetting_saturation = 1 - sum[VF_SUM_COLOUR] / fluids->sample_cells,
        .fluxes = {sum[VF_SUM_FLUX] - sum[VF_SUM_COLOUR_FLUX], sum[VF_SUM_COLOUR_FLUX]},
        .masses = {fluids->domain.all_cells + sum[VF_SUM_MASS] - sum[VF_SUM_COLOUR_MASS],
                   sum[VF_SUM_COLOUR_MASS]},
        .gains = {sum[VF_SUM_GAIN] - sum[VF_SUM_COLOUR_GAIN], sum[VF_SUM_COLOUR_GAIN]},
        .pressure_drop = sum[VF_SUM_DENSITY_DROP] / 3 / fluids->inlet_cells,
        .at_exit = {sum[VF_SUM_EXIT_PURITY], sum[VF_SUM_EXIT_PURITY + 1]},
        .largest_speed = isfinite(sum[VF_SUM_COLOUR_MASS]) ? sqrt(sum[VF_SUM_LARGEST_SPEED]) : NAN};
    for (int i = 0; i < 2; i++)
        reading->pressures[i] = sum[VF_SUM_PURITY + i] >= 1
                                    ? sum[VF_SUM_PURE_DENSITY + i] / 3 / sum[VF_SUM_PURITY + i]
                                    : NAN;
    return VF_OK;
}

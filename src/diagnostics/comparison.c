/* These conformance checks compare a device with the reference back end. */
#include "diagnostics/comparison.h"

#include "base/memory.h"
#include "base/random.h"
#include "fields/slices.h"
#include "models/flow/sampler.h"
#include "models/flow/steady/residual.h"

#include <stdlib.h>

typedef struct {
    vf_part pores;
    vf_device reference;
    /* Each pair has the device's first, and then the reference's, which is in f64 and has no
     * halo. */
    vf_domain domains[2];
    vf_aggregates aggregates[2];
    vf_hierarchy hierarchies[2];
    vf_solver solvers[2];
    vf_residual residuals[2];
    double *values[2];
    vf_walls walls[2];
    vf_sampler samplers[2];
} trial;

static void trial_free(trial *t)
{
    for (int i = 0; i < 2; i++) {
        vf_sampler_free(&t->samplers[i]);
        free(t->walls[i].list);
        vf_residual_free(&t->residuals[i]);
        vf_hierarchy_free(&t->hierarchies[i]);
        vf_solver_free(&t->solvers[i]);
        free(t->values[i]);
        vf_aggregates_free(&t->aggregates[i]);
        vf_domain_free(&t->domains[i]);
    }
    vf_device_close(&t->reference);
    vf_part_free(&t->pores);
}

/* Random solid voxels give every pattern of walls, and rows this long give links that escape. For
 * the regularised collision there are few, so that most groups are regular. */
static vf_status make_sponge(vf_context *context, int model, vf_part *pores)
{
    VF_TRY(vf_part_create(context, (int64_t[]){401, 7, 5}, NULL, pores));
    vf_mask_open(&pores->mask);
    uint64_t random = 7;
    for (int64_t word = 0; word < vf_mask_words(pores->whole); word++) {
        const uint64_t half = vf_random_bits(&random);
        if (model != VF_REGULARISED || word == 100)
            pores->mask.bits[word] &= half | vf_random_bits(&random);
    }
    return VF_OK;
}

static double relative_difference(const trial *t, uint32_t count)
{
    double difference = 0, largest = 0;
    for (uint32_t i = 0; i < count; i++) {
        difference = vf_error_worse(difference, fabs(t->values[0][i] - t->values[1][i]));
        largest = fmax(largest, fabs(t->values[1][i]));
    }
    return difference / largest;
}

/* The sponge is small enough to be one run of slices. */
static vf_slices all_slices(const vf_cell_field *field)
{
    vf_slices slices = {.field = field};
    vf_slices_next(&slices);
    return slices;
}

static vf_status read_populations(vf_solver *solver, double *values)
{
    const vf_slices slices = all_slices(&solver->populations);
    VF_TRY(vf_slices_read(&slices, values));
    vf_values_widen(solver->precision, VF_Q * slices.cells, values);
    return VF_OK;
}

static vf_status compare_fields(trial *t, double *error)
{
    for (int i = 0; i < 2; i++)
        VF_TRY(read_populations(&t->solvers[i], t->values[i]));
    *error = vf_error_worse(*error, relative_difference(t, VF_Q * t->domains[0].cells));
    return VF_OK;
}

/* Steps at the default setting, and then at the back end's last, which is the least like it. */
static vf_status step_at_varied_settings(vf_solver *solver)
{
    VF_TRY(vf_solver_advance(solver, 6));
    for (int odd = 0; odd < 2; odd++) {
        vf_launch_setting settings[VF_MAX_SETTINGS] = {{0}};
        const vf_launch step = vf_solver_step_launch(solver, odd, VF_INTERIOR);
        const int count = vf_device_settings(solver->device, step.kernel, step.precision, settings);
        solver->settings[odd] = settings[VF_MAX(count - 1, 0)];
    }
    return vf_solver_advance(solver, 4);
}

vf_status vf_reference_open(vf_context *context, vf_device *reference)
{
    vf_backend_listing listing;
    VF_TRY(vf_registry_list(context, vf_registry_find("reference"), &listing));
    return vf_device_open(context, &listing, 0, reference);
}

vf_status vf_compare_with_reference(vf_paired_comparison *compare, vf_device *device,
                                    vf_precision precision, double *error)
{
    vf_device reference = {0};
    vf_status status = vf_reference_open(device->context, &reference);
    if (status == VF_OK)
        status = compare(device, &reference, precision, error);
    vf_device_close(&reference);
    return status;
}

static vf_status start_trial(trial *t, vf_device *device, vf_precision precision, vf_box box,
                             int model)
{
    vf_flow flow = {model, 0.05, {4e-4, -3e-4, 2e-4}, .noise = 0.2, .smagorinsky = 0.3};
    VF_TRY(vf_reference_open(device->context, &t->reference));
    VF_TRY(make_sponge(device->context, model, &t->pores));
    const bool has_halo = box.loops_back;
    for (int i = 0; i < 2; i++, box.loops_back = false) {
        vf_domain *domain = &t->domains[i];
        VF_TRY(vf_domain_build(device->context, &t->pores, &box, domain));
        VF_TRY(vf_solver_create(i ? &t->reference : device, domain,
                                i ? VF_PRECISION_F64 : precision, &t->solvers[i]));
        VF_TRY(VF_ALLOCATE(device->context, t->values[i], VF_Q * domain->cells, "the self-test"));
        VF_TRY(vf_solver_start(&t->solvers[i], &flow));
    }
    if (!has_halo)
        return VF_OK;
    /* The noise follows the cells' numbers, which a halo changes, and also fills the padding. */
    VF_TRY(read_populations(&t->solvers[0], t->values[1]));
    vf_slices slices[] = {all_slices(&t->solvers[0].populations),
                          all_slices(&t->solvers[1].populations)};
    VF_TRY(vf_slices_read(&slices[0], t->values[0]));
    flow.noise = 0;
    for (int i = 0; i < 2; i++) {
        VF_TRY(vf_solver_start(&t->solvers[i], &flow));
        VF_TRY(vf_slices_write(&slices[i], t->values[i]));
    }
    return VF_OK;
}

static vf_status run_trial(trial *t, vf_device *device, vf_precision precision, vf_box box,
                           int model, double *error)
{
    VF_TRY(start_trial(t, device, precision, box, model));
    VF_TRY(step_at_varied_settings(&t->solvers[0]));
    VF_TRY(vf_solver_advance(&t->solvers[1], t->solvers[0].steps));
    vf_tally tallies[2];
    for (int i = 0; i < 2; i++) {
        VF_TRY(vf_solver_add_density(&t->solvers[i], 0.01));
        VF_TRY(vf_solver_tally(&t->solvers[i], &tallies[i]));
    }
    *error = vf_error_worse(fabs(tallies[0].sum / tallies[1].sum - 1),
                            fabs(tallies[0].largest / tallies[1].largest - 1));
    *error = vf_error_worse(*error, fabs(tallies[0].mass / tallies[1].mass - 1));
    for (int parity = 0; parity < 2 && model == VF_STOKES; parity++) {
        vf_totals got, expected;
        VF_TRY(vf_solver_survey(&t->solvers[0], &got));
        VF_TRY(vf_solver_survey(&t->solvers[1], &expected));
        *error = vf_error_worse(*error, fabs(got.speed / expected.speed - 1));
        for (int axis = 0; axis < 3; axis++)
            *error = vf_error_worse(*error, fabs(got.velocity[axis] - expected.velocity[axis]) /
                                                expected.speed);
    }
    return compare_fields(t, error);
}

static vf_status against_reference(vf_device *device, vf_precision precision, vf_box box, int model,
                                   double *error)
{
    trial t = {0};
    const vf_status status = run_trial(&t, device, precision, box, model, error);
    trial_free(&t);
    return status;
}

vf_status vf_compare_navier_stokes(vf_device *device, vf_precision precision, double *error)
{
    return against_reference(device, precision, VF_BOX_PERIODIC, VF_NAVIER_STOKES, error);
}

vf_status vf_compare_stokes(vf_device *device, vf_precision precision, double *error)
{
    const vf_box box = {.face = {VF_FACE_WALL, VF_FACE_MIRROR, VF_FACE_SLIP}};
    return against_reference(device, precision, box, VF_STOKES, error);
}

vf_status vf_compare_halo(vf_device *device, vf_precision precision, double *error)
{
    const vf_box box = {{VF_FACE_PERIODIC, VF_FACE_MIRROR, VF_FACE_PERIODIC}, .loops_back = true};
    return against_reference(device, precision, box, VF_NAVIER_STOKES, error);
}

vf_status vf_compare_regularised(vf_device *device, vf_precision precision, double *error)
{
    return against_reference(device, precision, VF_BOX_PERIODIC, VF_REGULARISED, error);
}

/* Every wall gets a place and a speed at random, the open face a pressure, and a hundred cells in
 * a row an absorbing layer. */
static vf_status add_boundaries(trial *t, int i, const vf_box *box)
{
    vf_solver *solver = &t->solvers[i];
    vf_walls *walls = &t->walls[i];
    VF_TRY(vf_walls_find(solver->device->context, solver->domain, box, walls));
    for (vf_wall_link *link = walls->list; link < walls->list + walls->count; link++) {
        uint64_t random =
            (uint64_t)((link->at[0] * 7 + link->at[1]) * 5 + link->at[2]) * VF_Q + link->q;
        link->owner = (int16_t)(link->faces ? __builtin_ctz(link->faces) : VF_FACE_OWNERS);
        link->share = (float)vf_random_unit(&random);
        link->speed = (float)(0.02 * vf_random_unit(&random) - 0.01);
    }
    VF_TRY(vf_walls_sort(solver->device->context, VF_FACE_OWNERS + 1, walls));
    VF_TRY(vf_solver_add_walls(solver, walls, (vf_face_rule[VF_FACES]){{5, 0.01}, {.ramp = 7}}));
    uint32_t cells[100], count = 0;
    double rates[VF_COUNT(cells)];
    for (int64_t at[3] = {0, 2, 2}; count < VF_COUNT(cells); at[0]++)
        if (vf_mask_get(&t->pores.mask, at)) {
            rates[count] = 0.001 * count;
            cells[count++] = vf_cells_at(&solver->domain->numbers, at);
        }
    return vf_solver_add_absorber(solver, cells, rates, count, 20);
}

static vf_status compare_measurements(trial *t, double *error)
{
    double momentum[2] = {0};
    for (int i = 0; i < 2; i++) {
        VF_TRY(vf_boundaries_read_momenta(&t->solvers[i].boundaries, 0, t->walls[i].count,
                                          t->values[i]));
        for (uint64_t link = 0; link < t->walls[i].count; link++)
            momentum[i] += fabs(t->values[i][link]);
    }
    *error = fabs(momentum[0] / momentum[1] - 1);
    const int64_t points[][3] = {{0, 0, 0}, {9, 3, 2}, {10, 3, 2}, {400, 6, 4}};
    for (int i = 0; i < 2; i++) {
        VF_TRY(vf_sampler_create(&t->solvers[i], points, VF_COUNT(points), &t->samplers[i]));
        VF_TRY(vf_sampler_read(&t->samplers[i], (vf_reading *)t->values[i]));
    }
    for (size_t i = 0; i < VF_COUNT(points) * VF_READING_VALUES; i++)
        *error = vf_error_worse(*error, 10 * fabs(t->values[0][i] - t->values[1][i]));
    for (int i = 0; i < 2; i++) {
        const vf_slices means = all_slices(&t->solvers[i].means);
        VF_TRY(vf_slices_read(&means, t->values[i]));
        vf_values_widen(means.field->precision, VF_STATE_VALUES * means.cells, t->values[i]);
    }
    *error = vf_error_worse(*error, relative_difference(t, VF_STATE_VALUES * t->domains[0].cells));
    return compare_fields(t, error);
}

static vf_status run_boundaries(trial *t, vf_device *device, vf_precision precision, double *error)
{
    const vf_box box = {{VF_FACE_SLIP, VF_FACE_SLIP, VF_FACE_PERIODIC},
                        .loops_back = true,
                        .walled = {{false, true}, {true, false}},
                        .open[0][0] = true};
    VF_TRY(start_trial(t, device, precision, box, VF_NAVIER_STOKES));
    for (int i = 0; i < 2; i++) {
        VF_TRY(add_boundaries(t, i, &box));
        VF_TRY(vf_solver_attach_means(&t->solvers[i]));
        VF_TRY(vf_solver_advance(&t->solvers[i], 10));
        VF_TRY(vf_solver_average(&t->solvers[i], 0.75));
    }
    return compare_measurements(t, error);
}

vf_status vf_compare_boundaries(vf_device *device, vf_precision precision, double *error)
{
    trial t = {0};
    const vf_status status = run_boundaries(&t, device, precision, error);
    trial_free(&t);
    return status;
}

enum { STEADY_SUMS = 4 };

/* Corrects the flow in both ways, and leaves the norms of its residual and its speed
 * in `values`. */
static vf_status use_steady_kernels(trial *t, int i)
{
    vf_solver *solver = &t->solvers[i];
    vf_residual *residual = &t->residuals[i];
    vf_context *context = solver->device->context;
    vf_totals totals;
    vf_residual_norms norms;
    VF_TRY(vf_aggregates_build(context, &t->domains[i], &t->aggregates[i]));
    VF_TRY(vf_hierarchy_build(context, &t->aggregates[i].network, &t->hierarchies[i]));
    VF_TRY(vf_residual_create(solver, &t->aggregates[i], &t->hierarchies[i], residual));
    VF_TRY(vf_residual_begin(residual, solver));
    VF_TRY(vf_residual_measure(residual, solver, &totals, &norms));
    VF_TRY(vf_residual_correct_now(residual, solver, 0.01, 2 * solver->flow.viscosity, 1.25));
    VF_TRY(vf_residual_measure(residual, solver, &totals, &norms));
    vf_residual_correct(residual, solver, 0.01);
    VF_TRY(vf_solver_advance(solver, 2));
    VF_TRY(vf_residual_measure(residual, solver, &totals, &norms));
    const double sums[STEADY_SUMS] = {norms.pressure, norms.viscous, norms.energy, totals.speed};
    memcpy(t->values[i], sums, sizeof sums);
    return VF_OK;
}

static vf_status run_aggregates(trial *t, vf_device *device, vf_precision precision, double *error)
{
    const vf_box box = {.face = {VF_FACE_MIRROR, VF_FACE_PERIODIC, VF_FACE_WALL}};
    VF_TRY(start_trial(t, device, precision, box, VF_STOKES));
    for (int i = 0; i < 2; i++)
        VF_TRY(use_steady_kernels(t, i));
    *error = 0;
    for (int i = 0; i < STEADY_SUMS; i++)
        *error = vf_error_worse(*error, fabs(t->values[0][i] / t->values[1][i] - 1));
    VF_TRY(compare_fields(t, error));
    for (int i = 0; i < 2; i++) {
        VF_TRY(vf_solver_step_uncounted(&t->solvers[i]));
        VF_TRY(vf_solver_make_states(&t->solvers[i]));
        VF_TRY(vf_solver_start_from_states(&t->solvers[i]));
    }
    return compare_fields(t, error);
}

vf_status vf_compare_aggregates(vf_device *device, vf_precision precision, double *error)
{
    trial t = {0};
    const vf_status status = run_aggregates(&t, device, precision, error);
    trial_free(&t);
    return status;
}

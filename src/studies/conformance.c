/* The checks that every device of every back end must pass. */
#include "studies/conformance.h"

#include "base/memory.h"
#include "base/random.h"
#include "solver/slices.h"

#include <math.h>
#include <stdlib.h>

/* The larger of two errors, where NaN is the largest. */
static double worse(double a, double b)
{
    return isnan(a) || a > b ? a : b;
}

/* ---- Buffers and queues ---- */

enum { QUEUE_ITEMS = 4096, QUEUE_VALUES = QUEUE_ITEMS * VF_BANDWIDTH_STREAMS };

/* Writes in two parts on one queue, adds 1 to the middle half on the other, and reads back. */
static vf_status use_both_queues(vf_device *device, vf_precision precision, void *buffer,
                                 double *values)
{
    const vf_backend *backend = device->backend;
    vf_context *context = device->context;
    for (int i = 0; i < QUEUE_VALUES; i++)
        if (precision == VF_PRECISION_F64)
            values[i] = i;
        else
            ((float *)values)[i] = (float)i;
    const uint64_t half = QUEUE_VALUES / 2 * vf_precision_bytes(precision);
    for (uint64_t at = 0; at < 2 * half; at += half)
        VF_TRY(backend->write(context, device->self, VF_QUEUE_MAIN, buffer, at, half,
                              (char *)values + at));
    vf_launch add = {.kernel = VF_KERNEL_BANDWIDTH,
                     .precision = precision,
                     .first = QUEUE_ITEMS / 4,
                     .end = 3 * QUEUE_ITEMS / 4,
                     .backward = true,
                     .arguments = {.buffer = {buffer}, .integer = {5}}};
    vf_arguments_set_number(&add.arguments, 0, 1);
    VF_TRY(vf_device_prepare(device, add.kernel, precision));
    VF_TRY(backend->order(context, device->self, VF_QUEUE_MAIN, VF_QUEUE_SIDE));
    VF_TRY(backend->launch(context, device->self, VF_QUEUE_SIDE, &add));
    VF_TRY(backend->order(context, device->self, VF_QUEUE_SIDE, VF_QUEUE_MAIN));
    return vf_device_read_values(device, buffer, precision, 0, QUEUE_VALUES, values);
}

static vf_status check_queues(vf_device *device, vf_precision precision, double *error)
{
    void *buffer = NULL;
    double *values = NULL;
    vf_status status = VF_ALLOCATE(device->context, values, QUEUE_VALUES, "the self-test");
    if (status == VF_OK)
        status = vf_device_allocate(device, QUEUE_VALUES * vf_precision_bytes(precision), &buffer);
    if (status == VF_OK)
        status = use_both_queues(device, precision, buffer, values);
    for (int i = 0; i < QUEUE_VALUES && status == VF_OK; i++)
        *error = worse(*error,
                       fabs(values[i] - i - (i >= QUEUE_VALUES / 4 && i < 3 * QUEUE_VALUES / 4)));
    vf_device_release(device, buffer);
    free(values);
    return status;
}

/* ---- Against the reference back end ---- */

typedef struct {
    vf_part pores;
    vf_device reference;
    /* The device's, then the reference's, which is in f64 and has no halo. */
    vf_domain domains[2];
    vf_aggregates aggregates[2];
    vf_solver solvers[2];
    double *values[2];
} trial;

static void trial_free(trial *t)
{
    for (int i = 0; i < 2; i++) {
        vf_solver_free(&t->solvers[i]);
        free(t->values[i]);
        vf_aggregates_free(&t->aggregates[i]);
        vf_domain_free(&t->domains[i]);
    }
    vf_device_close(&t->reference);
    vf_part_free(&t->pores);
}

/* Random solid voxels give every pattern of walls, and rows this long give links that escape. */
static vf_status make_sponge(vf_context *context, vf_part *pores)
{
    VF_TRY(vf_part_create(context, (int64_t[]){401, 7, 5}, NULL, pores));
    vf_mask_open(&pores->mask);
    uint64_t random = 7;
    for (int64_t word = 0; word < vf_mask_words(pores->whole); word++) {
        const uint64_t half = vf_random_bits(&random);
        pores->mask.bits[word] &= half | vf_random_bits(&random);
    }
    return VF_OK;
}

static double relative_difference(const trial *t, uint32_t count)
{
    double difference = 0, largest = 0;
    for (uint32_t i = 0; i < count; i++) {
        difference = worse(difference, fabs(t->values[0][i] - t->values[1][i]));
        largest = fmax(largest, fabs(t->values[1][i]));
    }
    return difference / largest;
}

/* The sponge is small enough to be one run of slices. */
static vf_slices all_slices(vf_solver *solver)
{
    vf_slices slices = {.solver = solver};
    vf_slices_next(&slices);
    return slices;
}

static vf_status read_populations(vf_solver *solver, double *values)
{
    const vf_slices slices = all_slices(solver);
    VF_TRY(vf_slices_read(&slices, values));
    vf_values_widen(solver->precision, VF_Q * slices.cells, values);
    return VF_OK;
}

static vf_status compare_fields(trial *t, double *error)
{
    for (int i = 0; i < 2; i++)
        VF_TRY(read_populations(&t->solvers[i], t->values[i]));
    *error = worse(*error, relative_difference(t, VF_Q * t->domains[0].cells));
    return VF_OK;
}

/* The default setting, and then the back end's last, which is the least like it. */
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

static vf_status start_trial(trial *t, vf_device *device, vf_precision precision, vf_box box,
                             bool inertia)
{
    vf_flow flow = {inertia, 0.05, {4e-4, -3e-4, 2e-4}, 0.2};
    vf_backend_listing listing;
    VF_TRY(vf_registry_list(device->context, vf_registry_find("reference"), &listing));
    VF_TRY(vf_device_open(device->context, &listing, 0, &t->reference));
    VF_TRY(make_sponge(device->context, &t->pores));
    const bool has_halo = box.loops_back;
    for (int i = 0; i < 2; i++, box.loops_back = false) {
        vf_domain *domain = &t->domains[i];
        VF_TRY(vf_domain_build(device->context, &t->pores, &box, domain));
        VF_TRY(vf_aggregates_build(device->context, domain, &t->aggregates[i]));
        VF_TRY(vf_solver_create(i ? &t->reference : device, domain,
                                i ? VF_PRECISION_F64 : precision, &t->solvers[i]));
        VF_TRY(VF_ALLOCATE(device->context, t->values[i], VF_Q * domain->cells, "the self-test"));
        VF_TRY(vf_solver_attach_aggregates(&t->solvers[i], &t->aggregates[i].cells));
        VF_TRY(vf_solver_start(&t->solvers[i], &flow));
    }
    if (!has_halo)
        return VF_OK;
    /* The noise follows the cells' numbers, which a halo changes, and also fills the padding. */
    VF_TRY(read_populations(&t->solvers[0], t->values[1]));
    vf_slices slices[] = {all_slices(&t->solvers[0]), all_slices(&t->solvers[1])};
    VF_TRY(vf_slices_read(&slices[0], t->values[0]));
    flow.noise = 0;
    for (int i = 0; i < 2; i++) {
        VF_TRY(vf_solver_start(&t->solvers[i], &flow));
        VF_TRY(vf_slices_write(&slices[i], t->values[i]));
    }
    return VF_OK;
}

static vf_status run_trial(trial *t, vf_device *device, vf_precision precision, vf_box box,
                           bool inertia, double *error)
{
    VF_TRY(start_trial(t, device, precision, box, inertia));
    VF_TRY(step_at_varied_settings(&t->solvers[0]));
    VF_TRY(vf_solver_advance(&t->solvers[1], t->solvers[0].steps));
    for (int parity = 0; parity < 2; parity++) {
        vf_totals got, expected;
        VF_TRY(vf_solver_survey(&t->solvers[0], &got));
        VF_TRY(vf_solver_survey(&t->solvers[1], &expected));
        *error = worse(*error, fabs(got.speed / expected.speed - 1));
        for (int axis = 0; axis < 3; axis++)
            *error =
                worse(*error, fabs(got.velocity[axis] - expected.velocity[axis]) / expected.speed);
    }
    return compare_fields(t, error);
}

static vf_status against_reference(vf_device *device, vf_precision precision, vf_box box,
                                   bool inertia, double *error)
{
    trial t = {0};
    const vf_status status = run_trial(&t, device, precision, box, inertia, error);
    trial_free(&t);
    return status;
}

static vf_status check_navier_stokes(vf_device *device, vf_precision precision, double *error)
{
    return against_reference(device, precision, VF_BOX_PERIODIC, true, error);
}

static vf_status check_stokes(vf_device *device, vf_precision precision, double *error)
{
    const vf_box box = {.face = {VF_FACE_WALL, VF_FACE_MIRROR, VF_FACE_SLIP}};
    return against_reference(device, precision, box, false, error);
}

static vf_status check_halo(vf_device *device, vf_precision precision, double *error)
{
    const vf_box box = {{VF_FACE_PERIODIC, VF_FACE_MIRROR, VF_FACE_PERIODIC}, .loops_back = true};
    return against_reference(device, precision, box, true, error);
}

/* The accelerated solver's kernels: the mass that aggregates gain, after densities were added. */
static vf_status run_aggregates(trial *t, vf_device *device, vf_precision precision, double *error)
{
    const vf_box box = {.face = {VF_FACE_MIRROR, VF_FACE_PERIODIC, VF_FACE_WALL}};
    VF_TRY(start_trial(t, device, precision, box, false));
    for (int i = 0; i < 2; i++) {
        vf_solver *solver = &t->solvers[i];
        vf_totals totals;
        for (uint32_t a = 0; a < solver->aggregates; a++)
            t->values[i][a] = 0.01 * (a % 7);
        VF_TRY(vf_solver_add_densities(solver, t->values[i]));
        VF_TRY(vf_solver_advance(solver, 2));
        VF_TRY(vf_solver_survey(solver, &totals));
        VF_TRY(vf_solver_survey(solver, &totals));
        VF_TRY(vf_solver_read_gains(solver, t->values[i]));
    }
    *error = relative_difference(t, t->solvers[0].aggregates);
    return compare_fields(t, error);
}

static vf_status check_aggregates(vf_device *device, vf_precision precision, double *error)
{
    trial t = {0};
    const vf_status status = run_aggregates(&t, device, precision, error);
    trial_free(&t);
    return status;
}

/* ---- Against analytic flows ---- */

/* The steady permeability along x of a box that is all pore. */
static vf_status solve_channel(vf_device *device, vf_precision precision, const int64_t size[3],
                               vf_box box, bool inertia, double *k)
{
    const vf_flow flow = {inertia, 0.5, {1e-6, 0, 0}, 0};
    trial t = {0};
    vf_totals totals = {0};
    vf_status status = vf_part_create(device->context, size, NULL, &t.pores);
    if (status == VF_OK) {
        vf_mask_open(&t.pores.mask);
        status = vf_domain_build(device->context, &t.pores, &box, &t.domains[0]);
    }
    if (status == VF_OK)
        status = vf_solver_create(device, &t.domains[0], precision, &t.solvers[0]);
    if (status == VF_OK)
        status = vf_solver_start(&t.solvers[0], &flow);
    if (status == VF_OK)
        status = vf_solver_advance(&t.solvers[0], 700);
    if (status == VF_OK)
        status = vf_solver_survey(&t.solvers[0], &totals);
    *k = flow.viscosity * totals.velocity[0] / (flow.force[0] * vf_voxel_count(size));
    trial_free(&t);
    return status;
}

/* The scheme gives Poiseuille's parabola exactly. Its mean over the h cell centres is (h² + ½)/12.
 */
static vf_status check_slit(vf_device *device, vf_precision precision, double *error)
{
    const vf_box box = {.face = {VF_FACE_PERIODIC, VF_FACE_WALL, VF_FACE_PERIODIC}};
    double k = 0;
    VF_TRY(solve_channel(device, precision, (int64_t[]){3, 10, 2}, box, true, &k));
    *error = fabs(k / (100.5 / 12) - 1);
    return VF_OK;
}

/* Boussinesq's series gives k = 0.0351443 a² for a square duct; 20 voxels resolve it to 0.24%. */
static vf_status check_duct(vf_device *device, vf_precision precision, double *error)
{
    const vf_box box = {.face = {VF_FACE_MIRROR, VF_FACE_WALL, VF_FACE_WALL}};
    double k = 0;
    VF_TRY(solve_channel(device, precision, (int64_t[]){2, 20, 20}, box, false, &k));
    *error = fabs(k / (0.0351443 * 400) - 1);
    return VF_OK;
}

const vf_conformance_check vf_conformance_checks[] = {
    {"buffers and queues", check_queues, 0, 0},
    {"Navier-Stokes against the reference", check_navier_stokes, 1e-5, 1e-13},
    {"Stokes against the reference", check_stokes, 1e-5, 1e-13},
    {"halo against the reference", check_halo, 1e-5, 1e-13},
    {"coarse correction against the reference", check_aggregates, 1e-5, 1e-13},
    {"analytic slit", check_slit, 2e-5, 1e-10},
    {"analytic duct", check_duct, 2.5e-3, 2.5e-3},
    {NULL, NULL, 0, 0},
};

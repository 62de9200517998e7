/* Every device of every back end must pass these checks. */
#include "diagnostics/conformance.h"

#include "base/memory.h"
#include "diagnostics/comparison.h"
#include "diagnostics/conduction_check.h"
#include "diagnostics/heat_check.h"
#include "diagnostics/linear_check.h"
#include "diagnostics/stencil_check.h"
#include "diagnostics/two_fluids_check.h"
#include "kernels/probe/sizes.h"
#include "models/flow/solver.h"

#include <math.h>
#include <stdlib.h>

/* ---- Buffers and queues ---- */

enum { QUEUE_ITEMS = 4096, QUEUE_VALUES = QUEUE_ITEMS * VF_BANDWIDTH_STREAMS };

/* Writes in two parts on one queue, adds 1 to the middle half on the other, and reads back. */
static vf_status use_both_queues(vf_device *device, vf_precision precision, const vf_buffer *buffer,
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
        VF_TRY(backend->write(context, device->self, VF_QUEUE_MAIN, buffer->memory, at, half,
                              (char *)values + at));
    vf_launch add = VF_LAUNCH(VF_KERNEL_BANDWIDTH, precision, 3 * QUEUE_ITEMS / 4,
                              &(vf_bandwidth_arguments){buffer, .spacing_log2 = 5, .addend = 1});
    add.first = QUEUE_ITEMS / 4;
    add.backward = true;
    VF_TRY(vf_device_prepare(device, add.kernel, precision));
    VF_TRY(backend->order(context, device->self, VF_QUEUE_MAIN, VF_QUEUE_SIDE));
    VF_TRY(backend->launch(context, device->self, VF_QUEUE_SIDE, &add));
    VF_TRY(backend->order(context, device->self, VF_QUEUE_SIDE, VF_QUEUE_MAIN));
    return vf_buffer_read_values(buffer, 0, QUEUE_VALUES, values);
}

static vf_status check_queues(vf_device *device, vf_precision precision, double *error)
{
    vf_buffer buffer = {0};
    double *values = NULL;
    vf_status status = VF_ALLOCATE(device->context, values, QUEUE_VALUES, "the self-test");
    if (status == VF_OK)
        status =
            vf_buffer_create(device, vf_element_scalar(precision), QUEUE_VALUES, NULL, &buffer);
    if (status == VF_OK)
        status = use_both_queues(device, precision, &buffer, values);
    for (int i = 0; i < QUEUE_VALUES && status == VF_OK; i++)
        *error = vf_error_worse(
            *error, fabs(values[i] - i - (i >= QUEUE_VALUES / 4 && i < 3 * QUEUE_VALUES / 4)));
    vf_buffer_free(&buffer);
    free(values);
    return status;
}

/* A long copy travels in several chunks and a remainder. The part that is read back starts later,
 * so that a chunk in the wrong place cannot be put right on its way home. */
static vf_status check_long_copy(vf_device *device, vf_precision precision, double *error)
{
    (void)precision;
    enum { SKIPPED = 1000 };
    const uint64_t most = device->info.max_buffer_bytes / sizeof(uint32_t);
    const uint64_t count = VF_MIN(most ? most : UINT64_MAX, 4500001);
    vf_buffer buffer = {0};
    uint32_t *words = NULL;
    VF_TRY(VF_ALLOCATE(device->context, words, count, "the self-test"));
    for (uint32_t i = 0; i < count; i++)
        words[i] = i;
    vf_status status = vf_buffer_create(device, VF_ELEMENT_INDEX, count, words, &buffer);
    if (status == VF_OK)
        status = vf_buffer_read(&buffer, SKIPPED, count - SKIPPED, words);
    for (uint32_t i = 0; i < count; i++)
        *error += words[i] != (i < count - SKIPPED ? i + SKIPPED : i);
    vf_buffer_free(&buffer);
    free(words);
    return status;
}

/* Slow flow in f16 is made of subnormal halves. Two additions of 2¾ of the least one must each
 * round up. */
static vf_status check_small_halves(vf_device *device, vf_precision precision, double *error)
{
    const double least = 0x1p-24;
    double values[2] = {0};
    vf_buffer buffer;
    VF_TRY(vf_device_prepare(device, VF_KERNEL_LEVEL, precision));
    vf_status status = vf_buffer_create(device, VF_ELEMENT_F16, VF_COUNT(values), values, &buffer);
    const vf_launch add = VF_LAUNCH(VF_KERNEL_LEVEL, precision, VF_COUNT(values),
                                    &(vf_level_arguments){&buffer, 2.75 * least});
    for (int i = 0; i < 2 && status == VF_OK; i++)
        status = vf_device_launch(device, &add);
    if (status == VF_OK)
        status = vf_buffer_read_values(&buffer, 0, add.end, values);
    *error = fabs(values[1] / least - 6);
    vf_buffer_free(&buffer);
    return status;
}

/* The length is no whole number of quads. The value is exact in f16, but for a last digit that only
 * f64 holds, so that the two words of a double differ. */
static vf_status check_copy_and_fill(vf_device *device, vf_precision precision, double *error)
{
    double values[301] = {0};
    const double value = precision == VF_PRECISION_F64 ? -2.75 - 0x1p-50 : -2.75;
    vf_buffer buffers[2] = {0};
    vf_status status = VF_OK;
    for (int b = 0; b < 2 && status == VF_OK; b++)
        status = vf_buffer_create(device, vf_element_stored(precision), VF_COUNT(values), values,
                                  &buffers[b]);
    if (status == VF_OK)
        status = vf_buffer_fill(&buffers[0], value);
    if (status == VF_OK)
        status = vf_buffer_copy(&buffers[0], &buffers[1]);
    if (status == VF_OK)
        status = vf_buffer_read_values(&buffers[1], 0, VF_COUNT(values), values);
    for (size_t i = 0; i < VF_COUNT(values); i++)
        *error = vf_error_worse(*error, fabs(values[i] - value));
    vf_buffer_free(&buffers[0]);
    vf_buffer_free(&buffers[1]);
    return status;
}

/* ---- Against analytic flows ---- */

/* Finds the steady permeability along x of a box that is all pore. */
static vf_status solve_channel(vf_device *device, vf_precision precision, const int64_t size[3],
                               vf_box box, int model, double *k)
{
    const vf_flow flow = {model, 0.5, .force = {1e-6, 0, 0}};
    vf_part pores;
    vf_domain domain = {0};
    vf_solver solver = {0};
    vf_totals totals = {0};
    vf_status status = vf_part_create(device->context, size, NULL, &pores);
    if (status == VF_OK) {
        vf_mask_open(&pores.mask);
        status = vf_domain_build(device->context, &pores, &box, &domain);
    }
    if (status == VF_OK)
        status = vf_solver_create(device, &domain, precision, &solver);
    if (status == VF_OK)
        status = vf_solver_start(&solver, &flow);
    if (status == VF_OK)
        status = vf_solver_advance(&solver, 700);
    if (status == VF_OK)
        status = vf_solver_survey(&solver, &totals);
    *k = flow.viscosity * totals.velocity[0] / (flow.force[0] * vf_voxel_count(size));
    vf_solver_free(&solver);
    vf_domain_free(&domain);
    vf_part_free(&pores);
    return status;
}

/* The scheme gives Poiseuille's parabola exactly. Its mean over the h cell centres is (h²
 * + ½)/12. */
static vf_status check_slit(vf_device *device, vf_precision precision, double *error)
{
    const vf_box box = {.face = {VF_FACE_PERIODIC, VF_FACE_WALL, VF_FACE_PERIODIC}};
    double k = 0;
    VF_TRY(solve_channel(device, precision, (int64_t[]){3, 10, 2}, box, VF_NAVIER_STOKES, &k));
    *error = fabs(k / (100.5 / 12) - 1);
    return VF_OK;
}

/* Boussinesq's series gives k = 0.0351443 a² for a square duct; 20 voxels resolve it to 0.24%. */
static vf_status check_duct(vf_device *device, vf_precision precision, double *error)
{
    const vf_box box = {.face = {VF_FACE_MIRROR, VF_FACE_WALL, VF_FACE_WALL}};
    double k = 0;
    VF_TRY(solve_channel(device, precision, (int64_t[]){2, 20, 20}, box, VF_STOKES, &k));
    *error = fabs(k / (0.0351443 * 400) - 1);
    return VF_OK;
}

const vf_conformance_check vf_conformance_checks[] = {
    {"buffers and queues", check_queues, 0, 0, NAN},
    {"long copies", check_long_copy, 0, NAN, NAN},
    {"small halves", check_small_halves, NAN, NAN, 0},
    {"copy and fill", check_copy_and_fill, 0, 0, 0},
    {"stencil on a scalar field", vf_check_stencil, 0, 0, NAN},
    {"sums", vf_check_sums, 0, 0, NAN},
    {"multigrid and conjugate gradients", vf_check_multigrid, 1e-5, 1e-13, NAN},
    {"conduction against the reference", vf_check_conduction, 1e-5, 1e-10, NAN},
    {"Navier-Stokes against the reference", vf_compare_navier_stokes, 1e-5, 1e-13, 5e-3},
    {"regularised against the reference", vf_compare_regularised, 1e-5, 1e-13, 5e-3},
    {"Stokes against the reference", vf_compare_stokes, 1e-5, 1e-13, NAN},
    {"halo against the reference", vf_compare_halo, 1e-5, 1e-13, 5e-3},
    {"boundaries against the reference", vf_compare_boundaries, 1e-5, 1e-13, 5e-3},
    /* A GPU adds an aggregate's cells in another order, and a gain is a difference of two sums. */
    {"coarse correction against the reference", vf_compare_aggregates, 3e-5, 1e-13, NAN},
    /* The colours are compared as floats. */
    {"two fluids against the reference", vf_check_two_fluids, 2e-5, 2e-7, NAN},
    {"heat against the reference", vf_check_heat, 1e-4, 1e-11, NAN},
    {"analytic slit", check_slit, 2e-5, 1e-10, NAN},
    {"analytic duct", check_duct, 2.5e-3, 2.5e-3, NAN},
    {0},
};

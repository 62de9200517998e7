/* Finds the permeability tensor. docs/method.md derives the interior means. */
#include "studies/perm/tensor.h"

#include "base/matrix.h"
#include "base/memory.h"
#include "base/units.h"
#include "models/flow/sample_field.h"
#include "studies/perm/result.h"

#include <stdlib.h>
#include <string.h>

/* Along each axis, the window is 0 within this share of the length from either face. It then rises
 * to 1 over the second share. */
#define MARGIN 0.05
#define RAMP 0.25
/* A measured tensor that is further than this from symmetric comes from too small a sample. */
#define MOST_ASYMMETRY 0.15
/* A diagonal element that differs from its axis's k by more than this factor needs explaining. */
#define MOST_FROM_K 1.25
/* If less of the pores than this carries a flow, they may be layers that do not communicate. */
#define LEAST_FLOWING 0.8

typedef struct {
    double value, slope;
} window;

static window window_at(int64_t at, int64_t length)
{
    const double place = ((double)at + 0.5) / (double)length;
    const double phase = M_PI * fmin(fmax((fmin(place, 1 - place) - MARGIN) / RAMP, 0), 1);
    return (window){(1 - cos(phase)) / 2,
                    (place < 0.5 ? 1 : -1) * M_PI / 2 * sin(phase) / (RAMP * (double)length)};
}

/* Rows are weighted by the window and by its three slopes. Columns sum the cells' place, 1, their
 * pressure and their velocity. */
enum { BY_WINDOW = 3, WEIGHTS };
enum { ONE = 3, PRESSURE, VELOCITY, TERMS = VELOCITY + 3 };

static void sum_row(const vf_field *field, int64_t y, int64_t z, const window *along_x,
                    double sums[WEIGHTS * TERMS])
{
    const vf_mask *mask = &field->flowing.mask;
    const int64_t whole_z = z + field->flowing.own.begin[2];
    const window wy = window_at(y, mask->size[1]), wz = window_at(whole_z, field->flowing.whole[2]);
    for (int64_t x = 0; x < mask->size[0]; x++) {
        const vf_field_cell *cell = vf_field_cell_at(field, (int64_t[]){x, y, z});
        if (!cell)
            continue;
        const window wx = along_x[x];
        const double weights[WEIGHTS] = {
            wx.slope * wy.value * wz.value, wx.value * wy.slope * wz.value,
            wx.value * wy.value * wz.slope, wx.value * wy.value * wz.value};
        const double terms[TERMS] = {
            (double)x,      (double)y,         (double)whole_z,   1,
            cell->pressure, cell->velocity[0], cell->velocity[1], cell->velocity[2]};
        for (int i = 0; i < WEIGHTS * TERMS; i++)
            sums[i] += weights[i / TERMS] * terms[i % TERMS];
    }
}

static vf_status sum_field(vf_context *context, const vf_field *field, double *totals)
{
    const int64_t *size = field->flowing.mask.size;
    double sums[WEIGHTS * TERMS] = {0};
    window *along_x = NULL;
    VF_TRY(VF_ALLOCATE(context, along_x, (uint64_t)size[0], "the tensor"));
    for (int64_t x = 0; x < size[0]; x++)
        along_x[x] = window_at(x, size[0]);
#pragma omp parallel for num_threads(context->threads) reduction(+ : sums[:WEIGHTS * TERMS])
    for (int64_t row = 0; row < size[1] * size[2]; row++)
        sum_row(field, row % size[1], row / size[1], along_x, sums);
    free(along_x);
    memcpy(totals, sums, sizeof sums);
    return vf_comm_sum(context, totals, VF_COUNT(sums));
}

/* The gradient is that of the linear pressure which has the same sums as the true one. */
static void find_means(double sums[WEIGHTS][TERMS], const int64_t size[3], vf_perm_run *run)
{
    const double *mean = sums[BY_WINDOW];
    double volume = 1;
    vf_matrix spread = VF_IDENTITY_MATRIX, drop = {0};
    for (int i = 0; i < 3; i++) {
        double length = 0;
        for (int64_t at = 0; at < size[i]; at++)
            length += window_at(at, size[i]).value;
        volume *= length;
        for (int j = 0; j < 3 && size[i] > 1; j++)
            spread.at[i][j] = sums[i][j] - sums[i][ONE] * mean[j] / mean[ONE];
        if (size[i] > 1)
            drop.at[i][0] = sums[i][ONE] * mean[PRESSURE] / mean[ONE] - sums[i][PRESSURE];
    }
    drop = vf_matrix_product(vf_matrix_inverse(spread), drop);
    for (int i = 0; i < 3; i++) {
        run->interior_velocity[i] = mean[VELOCITY + i] / volume;
        run->interior_drop[i] = drop.at[i][0];
    }
    run->has_interior_means = true;
}

vf_status vf_perm_tensor_measure(vf_solver *solver, const vf_part *pores, double cell, int axis,
                                 vf_perm_run *run)
{
    const double force = solver->flow.force[axis];
    const vf_field_scale scale = {axis, cell * cell * solver->flow.viscosity / force, 1 / force,
                                  .contents = VF_CONTENTS_TWO_STEPS};
    double sums[WEIGHTS][TERMS];
    vf_field field;
    VF_TRY(vf_solver_advance(solver, solver->steps % 2));
    vf_status status = vf_field_take(solver, pores, scale, &field);
    if (status == VF_OK)
        status = sum_field(solver->device->context, &field, (double *)sums);
    if (status == VF_OK)
        find_means(sums, field.flowing.whole, run);
    vf_field_free(&field);
    return status;
}

/* Darcy's law holds in each run, so the velocities are the tensor times the drops in pressure. A
 * sealed axis adds that nothing flows along it. */
static vf_matrix solve_for_tensor(const vf_perm_run *const runs[3])
{
    vf_matrix velocities = {0}, drops = VF_IDENTITY_MATRIX;
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3 && runs[j]; i++) {
            const bool is_known = runs[j]->has_interior_means;
            velocities.at[i][j] = !is_known ? NAN : runs[i] ? runs[j]->interior_velocity[i] : 0;
            drops.at[i][j] = runs[j]->interior_drop[i];
        }
    return vf_matrix_product(velocities, vf_matrix_inverse(drops));
}

/* Returns the symmetric part, and the norm of the rest over its own. */
static vf_matrix symmetrise(vf_matrix k, double *asymmetry)
{
    vf_matrix symmetric;
    double even = 0, odd = 0;
    for (int i = 0; i < 9; i++) {
        const double mean = (k.at[i / 3][i % 3] + k.at[i % 3][i / 3]) / 2;
        symmetric.at[i / 3][i % 3] = mean;
        even += mean * mean;
        odd += pow(k.at[i / 3][i % 3] - mean, 2);
    }
    *asymmetry = even == 0 ? 0 : sqrt(odd / even);
    return symmetric;
}

/* An axis of one voxel takes no part. It is given the least value, so that it comes last. */
static void find_principal(vf_matrix symmetric, const int64_t size[3], vf_perm_result *result)
{
    int count = 3;
    for (int axis = 0; axis < 3; axis++)
        if (size[axis] == 1) {
            symmetric.at[axis][axis] = -1e300;
            count--;
        }
    const vf_matrix axes = vf_matrix_diagonalise(symmetric, result->principal_voxel2);
    for (int i = 0; i < 3; i++) {
        result->principal_voxel2[i] = i < count ? result->principal_voxel2[i] : NAN;
        result->principal_m2[i] = result->principal_voxel2[i] * pow(result->voxel_size, 2);
        result->principal_mD[i] = result->principal_m2[i] / VF_M2_PER_MILLIDARCY;
        for (int j = 0; j < 3; j++)
            result->principal_axes[i][j] = i < count ? axes.at[i][j] : NAN;
    }
}

static vf_status warn_of_doubts(vf_context *context, const vf_perm_run *const runs[3],
                                vf_perm_result *result)
{
    const double *values = result->principal_voxel2;
    char text[300] = "";
    for (int axis = 0; axis < 3; axis++)
        if (result->axis[axis] && !result->axis[axis]->converged)
            return VF_OK;
    if (!isfinite(result->tensor_asymmetry))
        return vf_perm_result_warn(context, result,
                                   "there is no tensor, since too little of the flow crosses the "
                                   "sample's interior");
    const double least = fmin(values[1], values[2]);
    const bool is_sealed = !runs[0] || !runs[1] || (!runs[2] && result->size[2] > 1);
    if (result->tensor_asymmetry > MOST_ASYMMETRY)
        vf_text_append(
            text, sizeof text,
            "the measured tensor is %.0f%% from symmetric, so the sample is too small or "
            "too uneven for one, and its elements may be as far off",
            100 * result->tensor_asymmetry);
    else if (!is_sealed && least < 2 * result->tensor_asymmetry * values[0])
        vf_text_append(text, sizeof text,
                       "the tensor's least principal value is within its scatter of about %s "
                       "voxel², so it is only known to be small",
                       vf_text_number(2 * result->tensor_asymmetry * values[0], 2).text);
    return text[0] ? vf_perm_result_warn(context, result, text) : VF_OK;
}

static vf_status warn_of_cut_layers(vf_context *context, vf_perm_result *result)
{
    char text[300] = "";
    for (int axis = 0; axis < 3 && !text[0]; axis++) {
        const vf_perm_axis *along = result->axis[axis];
        const double share = along ? along->connected_porosity / result->porosity : 0;
        if (share > 0 && share < LEAST_FLOWING)
            vf_text_append(text, sizeof text,
                           "only %.0f%% of the pores carry flow along %c; if the rest are tilted "
                           "layers or channels that end at the sides, the tensor's values and "
                           "directions are wrong",
                           100 * share, 'x' + axis);
    }
    return text[0] ? vf_perm_result_warn(context, result, text) : VF_OK;
}

static vf_status warn_of_difference(vf_context *context, vf_perm_result *result)
{
    char list[120] = "", text[400] = "";
    for (int axis = 0; axis < 3; axis++) {
        const vf_perm_axis *along = result->axis[axis];
        const double ratio = along ? result->tensor_voxel2[axis][axis] / along->k_voxel2 : NAN;
        if (along && along->converged && (ratio > MOST_FROM_K || ratio < 1 / MOST_FROM_K))
            vf_text_append(list, sizeof list, "%s%s along %c", list[0] ? ", " : "",
                           vf_text_number(ratio, 2).text, 'x' + axis);
    }
    vf_text_append(text, sizeof text,
                   "the tensor's diagonal is k times %s; the tensor is the interior's, while k "
                   "includes the outer layers and is held back by sealed sides",
                   list);
    return list[0] ? vf_perm_result_warn(context, result, text) : VF_OK;
}

vf_status vf_perm_tensor_conclude(vf_context *context, const vf_perm_plan *plan,
                                  const vf_perm_run *const runs[3], vf_perm_result *result)
{
    const bool is_periodic = vf_perm_plan_is_periodic(plan);
    const int64_t *size = plan->sample.box.size;
    bool is_whole = true;
    vf_matrix k = {0};
    for (int i = 0; i < 9; i++)
        k.at[i / 3][i % 3] = runs[i % 3] ? runs[i % 3]->k[i / 3] : 0;
    const vf_matrix symmetric =
        symmetrise(is_periodic ? k : solve_for_tensor(runs), &result->tensor_asymmetry);
    for (int j = 0; j < 3; j++) {
        is_whole &= result->axis[j] || size[j] == 1;
        for (int i = 0; i < 3 && result->axis[j]; i++) {
            result->tensor_voxel2[i][j] = is_periodic ? k.at[i][j] : symmetric.at[i][j];
            result->tensor_m2[i][j] =
                result->tensor_voxel2[i][j] * (result->voxel_size * result->voxel_size);
            result->tensor_mD[i][j] = result->tensor_m2[i][j] / VF_M2_PER_MILLIDARCY;
        }
    }
    result->tensor_asymmetry = is_whole ? result->tensor_asymmetry : NAN;
    if (isfinite(result->tensor_asymmetry))
        find_principal(symmetric, size, result);
    if (is_periodic || !is_whole)
        return VF_OK;
    VF_TRY(warn_of_doubts(context, runs, result));
    VF_TRY(warn_of_cut_layers(context, result));
    return warn_of_difference(context, result);
}

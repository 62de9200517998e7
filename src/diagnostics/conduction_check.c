/* Checks that a device solves a problem of conduction correctly. */
#include "diagnostics/conduction_check.h"

#include "base/memory.h"
#include "base/random.h"
#include "diagnostics/comparison.h"
#include "models/scalar/descent.h"

#include <stdlib.h>

enum { NX = 13, NY = 11, NZ = 9, VOXELS = NX * NY * NZ, SWEEPS = 600, MAX_ITERATIONS = 100 };
#define OVER_RELAXATION 1.8
static const int64_t whole[3] = {NX, NY, NZ}, stride[3] = {1, NX, VOXELS / NZ};

typedef struct {
    double conductivity[UINT8_MAX + 1];
    uint8_t label[VOXELS];
    double potential[VOXELS];
    vf_volume labels;
    vf_part conducting;
    vf_medium medium;
    vf_conductor conductor;
} trial;

/* Returns the potential at which a voxel's currents balance. The ends are at NX and at 0. */
static double balanced_potential(const trial *t, int64_t voxel)
{
    const double own = t->conductivity[t->label[voxel]];
    double weighted = 0, total = 0;
    for (int face = 0; face < VF_STENCIL_FACES; face++) {
        const int axis = face / 2, step = face % 2 ? -1 : 1;
        const int64_t at = voxel / stride[axis] % whole[axis] + step;
        if (at >= 0 && at < whole[axis]) {
            const int64_t next = voxel + step * stride[axis];
            const double other = t->conductivity[t->label[next]];
            weighted += 2 * own * other / (own + other) * t->potential[next];
            total += 2 * own * other / (own + other);
        } else if (axis == 0) {
            weighted += 2 * own * (at < 0 ? NX : 0);
            total += 2 * own;
        }
    }
    return weighted / total;
}

static double reference_power(trial *t)
{
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (int64_t voxel = 0; voxel < VOXELS; voxel++)
            if (t->label[voxel])
                t->potential[voxel] +=
                    OVER_RELAXATION * (balanced_potential(t, voxel) - t->potential[voxel]);
    double current = 0;
    for (int64_t voxel = NX - 1; voxel < VOXELS; voxel += NX)
        current += 2 * t->conductivity[t->label[voxel]] * t->potential[voxel];
    return current * NX;
}

/* Solid voxels lie apart, so that all the others are connected. */
static vf_status make_sample(vf_context *context, trial *t)
{
    uint64_t random = 7;
    VF_TRY(vf_volume_create(context, VF_VOLUME_LABELS, whole, NULL, &t->labels));
    for (int64_t voxel = 0; voxel < VOXELS; voxel++) {
        const int64_t at[3] = {voxel % NX, voxel / NX % NY, voxel / NX / NY};
        const bool is_solid = (at[0] + 2 * at[1] + 3 * at[2]) % 7 == 0;
        t->label[voxel] = is_solid ? 0 : (uint8_t)(1 + vf_random_bits(&random) % 2);
        if (vf_extent_holds(&t->labels.own, at))
            t->labels.labels[vf_extent_index(&t->labels.own, at)] = t->label[voxel];
    }
    return vf_volume_select(context, &t->labels, &(vf_value_range){1, 2}, 1, &t->conducting);
}

static vf_status run(trial *t, vf_device *device, vf_precision precision, double *error)
{
    const vf_medium_plan plan = {&t->conducting,
                                 {.face = {VF_FACE_MIRROR, VF_FACE_WALL, VF_FACE_SLIP}},
                                 t->conductivity[2] < 1 ? &t->labels : NULL,
                                 t->conductivity};
    const vf_descent_goal goal = {vf_descent_error_floor(precision), MAX_ITERATIONS, INFINITY, 1};
    vf_descent descent = {0};
    VF_TRY(make_sample(device->context, t));
    VF_TRY(vf_medium_build(device->context, &plan, &t->medium));
    VF_TRY(vf_conductor_create(device, precision, &t->medium, 0, &t->conductor));
    VF_TRY(vf_descent_advance(&t->conductor, &goal, &descent));
    *error = vf_error_worse(*error, fabs(descent.power / reference_power(t) - 1));
    return VF_OK;
}

vf_status vf_check_conduction(vf_device *device, vf_precision precision, double *error)
{
    static const double second_phase[] = {1, 0.25};
    vf_status status = VF_OK;
    for (size_t i = 0; i < VF_COUNT(second_phase) && status == VF_OK; i++) {
        trial *t = NULL;
        VF_TRY(VF_ALLOCATE(device->context, t, 1, "the self-test"));
        t->conductivity[1] = 1;
        t->conductivity[2] = second_phase[i];
        status = run(t, device, precision, error);
        vf_conductor_free(&t->conductor);
        vf_medium_free(&t->medium);
        vf_part_free(&t->conducting);
        vf_volume_free(&t->labels);
        free(t);
    }
    return status;
}

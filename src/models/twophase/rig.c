/* A rig is a sample as it is mounted for a flood. */
#include "models/twophase/rig.h"

#include "base/memory.h"
#include "comm/comm.h"
#include "domain/partition.h"
#include "kernels/twophase/layout.h"

#include <math.h>
#include <stdlib.h>

/* A reservoir is deep enough for a whole interface beyond the sample's face. */
enum { RESERVOIR_LAYERS = 6, SMOOTHING_REACH = 2 };
/* This label lies beyond both ends. As a plate it draws the wetting fluid. */
enum { PLATE = VF_RIG_LABELS };
#define PLATE_COSINE 0.87
/* This is of 10°. Below that, nothing keeps the fluids from diffusing along a wall. */
#define MOST_COSINE 0.985

int64_t vf_rig_sample_start(const vf_rig *rig)
{
    return rig->ends == VF_RIG_PLATE || rig->ends == VF_RIG_OPEN ? RESERVOIR_LAYERS : 0;
}

static int64_t length_of(const vf_rig *rig)
{
    const int64_t length = rig->size[rig->axis];
    const int64_t after[] = {
        [VF_RIG_MIRRORED] = length, [VF_RIG_PLATE] = 1, [VF_RIG_OPEN] = RESERVOIR_LAYERS};
    return vf_rig_sample_start(rig) + length + after[rig->ends];
}

static void find_box_size(const vf_rig *rig, int64_t size[3])
{
    for (int axis = 0; axis < 3; axis++)
        size[axis] = axis == rig->axis ? length_of(rig) : rig->size[axis];
}

double vf_rig_along_sample(const vf_rig *rig, double along)
{
    const double last = (double)rig->size[rig->axis] - 1;
    along -= (double)vf_rig_sample_start(rig);
    return along > last && rig->ends == VF_RIG_MIRRORED ? 2 * last + 1 - along
                                                        : fmin(fmax(along, 0), last);
}

static bool is_periodic(const vf_rig *rig, int axis)
{
    return axis == rig->axis ? vf_rig_sample_start(rig) == 0
                             : rig->has_periodic_sides || rig->size[axis] == 1;
}

vf_box vf_rig_box(const vf_rig *rig)
{
    vf_box box = {0};
    for (int axis = 0; axis < 3; axis++)
        box.face[axis] = is_periodic(rig, axis) ? VF_FACE_PERIODIC : VF_FACE_WALL;
    return box;
}

static bool is_in_reservoir(const vf_rig *rig, const int64_t at[3])
{
    const int64_t start = vf_rig_sample_start(rig), along = at[rig->axis] - start;
    return start > 0 && (along < 0 || (rig->ends == VF_RIG_OPEN && along >= rig->size[rig->axis]));
}

/* The plate's layer of cells repeats the sample's last. */
uint8_t vf_rig_label_at(const vf_rig *rig, const int64_t at[3])
{
    int64_t box[3], in[3];
    find_box_size(rig, box);
    for (int axis = 0; axis < 3; axis++) {
        in[axis] = at[axis];
        if (at[axis] >= 0 && at[axis] < box[axis])
            continue;
        if (!is_periodic(rig, axis))
            return axis == rig->axis ? PLATE : VF_RIG_SOLID;
        in[axis] = (at[axis] % box[axis] + box[axis]) % box[axis];
    }
    const int64_t length = rig->size[rig->axis], along = in[rig->axis] - vf_rig_sample_start(rig);
    if (is_in_reservoir(rig, in))
        return rig->reservoirs[along >= 0];
    in[rig->axis] = along < length ? along : 2 * length - 1 - along;
    return rig->labels[(in[2] * rig->size[1] + in[1]) * rig->size[0] + in[0]];
}

static uint32_t role_at(const vf_rig *rig, int64_t along)
{
    const int64_t start = vf_rig_sample_start(rig);
    if (start == 0 || (along >= start && along < start + rig->size[rig->axis]))
        return VF_ROLE_SAMPLE;
    if (along == RESERVOIR_LAYERS / 2 ||
        (rig->ends == VF_RIG_OPEN && along == length_of(rig) - 1 - RESERVOIR_LAYERS / 2))
        return along < start ? VF_ROLE_INLET_GAUGE : VF_ROLE_OUTLET_GAUGE;
    if (rig->ends == VF_RIG_OPEN && along == start + rig->size[rig->axis])
        return VF_ROLE_EXIT;
    return along == 0                    ? VF_ROLE_INLET
           : along == length_of(rig) - 1 ? VF_ROLE_OUTLET
                                         : VF_ROLE_BUFFER;
}

/* The contact angle is the mean of those of the solids that the cell's links meet. In a reservoir
 * it is 90°, or the sample's face would draw a film out of the pores. */
static bool find_cosine(const vf_rig *rig, const int64_t at[3], double *cosine)
{
    double weights = 0;
    *cosine = 0;
    for (int q = 1; q < VF_Q; q++) {
        const uint8_t label =
            vf_rig_label_at(rig, (int64_t[]){at[0] + vf_velocity(q, 0), at[1] + vf_velocity(q, 1),
                                             at[2] + vf_velocity(q, 2)});
        if (label < VF_RIG_SOLID)
            continue;
        weights += vf_weight(q);
        *cosine += vf_weight(q) * (label == PLATE ? PLATE_COSINE : rig->cosines[label]);
    }
    *cosine = weights > 0 && !is_in_reservoir(rig, at)
                  ? fmin(fmax(*cosine / weights, -MOST_COSINE), MOST_COSINE)
                  : 0;
    return weights > 0;
}

/* This is the gradient of the solid after a binomial filter, which evens out the staircase. */
static void find_wall(const vf_rig *rig, const int64_t at[3], double wall[3])
{
    static const int smoothing[] = {1, 4, 6, 4, 1};
    for (int z = -SMOOTHING_REACH; z <= SMOOTHING_REACH; z++)
        for (int y = -SMOOTHING_REACH; y <= SMOOTHING_REACH; y++)
            for (int x = -SMOOTHING_REACH; x <= SMOOTHING_REACH; x++) {
                if (vf_rig_label_at(rig, (int64_t[]){at[0] + x, at[1] + y, at[2] + z}) <
                    VF_RIG_SOLID)
                    continue;
                const int weight = smoothing[x + SMOOTHING_REACH] * smoothing[y + SMOOTHING_REACH] *
                                   smoothing[z + SMOOTHING_REACH];
                wall[0] += weight * x;
                wall[1] += weight * y;
                wall[2] += weight * z;
            }
}

uint32_t vf_rig_place_at(const vf_rig *rig, const int64_t at[3], double *cosine)
{
    double wall[3] = {0};
    if (find_cosine(rig, at, cosine))
        find_wall(rig, at, wall);
    const double length = fmax(sqrt(wall[0] * wall[0] + wall[1] * wall[1] + wall[2] * wall[2]), 1);
    uint32_t word = role_at(rig, at[rig->axis]) << VF_ROLE_SHIFT;
    for (int axis = 0; axis < 3; axis++)
        word |= (uint32_t)(lround(VF_WALL_SCALE * wall[axis] / length) + VF_WALL_SCALE)
                << (VF_WALL_BITS * axis);
    return word;
}

vf_status vf_rig_label(vf_context *context, vf_rig *rig, const vf_part *pores,
                       const uint8_t *solids)
{
    const int64_t area = pores->whole[0] * pores->whole[1], voxels = area * pores->own.size[2];
    uint64_t *starts = NULL;
    VF_TRY(VF_ALLOCATE(context, rig->labels, (uint64_t)(area * pores->whole[2]), "the sample"));
    uint8_t *slab = rig->labels + area * pores->own.begin[2];
#pragma omp parallel for num_threads(context->threads)
    for (int64_t voxel = 0; voxel < voxels; voxel++)
        slab[voxel] = vf_mask_get_at(&pores->mask, voxel)
                          ? VF_RIG_WETTING
                          : (uint8_t)(VF_RIG_SOLID + (solids ? solids[voxel] : 0));
    const vf_status status = vf_comm_number(context, (uint64_t)pores->own.size[2], &starts);
    if (status == VF_OK)
        vf_comm_share(context, rig->labels, starts, (size_t)area);
    free(starts);
    return status;
}

vf_status vf_rig_find_pores(vf_context *context, const vf_rig *rig, vf_part *pores)
{
    int64_t size[3];
    find_box_size(rig, size);
    VF_TRY(vf_part_create(context, size, NULL, pores));
    const vf_extent own = pores->own;
#pragma omp parallel for collapse(2) num_threads(context->threads)
    for (int64_t z = 0; z < own.size[2]; z++)
        for (int64_t y = 0; y < own.size[1]; y++)
            for (int64_t x = 0; x < own.size[0]; x++) {
                const int64_t at[3] = {own.begin[0] + x, own.begin[1] + y, own.begin[2] + z};
                vf_mask_row(&pores->mask, y, z)[x >> 6] |=
                    (uint64_t)(vf_rig_label_at(rig, at) < VF_RIG_SOLID) << (x & 63);
            }
    return vf_partition_balance(context, pores);
}

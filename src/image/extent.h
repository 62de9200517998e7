/* Boxes of voxels, and their sizes. */
#ifndef VF_IMAGE_EXTENT_H
#define VF_IMAGE_EXTENT_H

#include "base/context.h"

typedef struct {
    int64_t begin[3], size[3];
} vf_extent;

static inline vf_extent vf_extent_at(const int64_t begin[3], const int64_t size[3])
{
    return (vf_extent){{begin[0], begin[1], begin[2]}, {size[0], size[1], size[2]}};
}

static inline vf_crop vf_crop_of_extent(vf_extent extent)
{
    const int64_t *begin = extent.begin, *size = extent.size;
    return (vf_crop){{begin[0], begin[1], begin[2]},
                     {begin[0] + size[0], begin[1] + size[1], begin[2] + size[2]}};
}

/* Returns the box that two boxes share. If they do not meet, every side of it is 0. */
static inline vf_extent vf_extent_overlap(vf_extent a, vf_extent b)
{
    vf_extent both;
    for (int axis = 0; axis < 3; axis++) {
        both.begin[axis] = VF_MAX(a.begin[axis], b.begin[axis]);
        both.size[axis] =
            VF_MIN(a.begin[axis] + a.size[axis], b.begin[axis] + b.size[axis]) - both.begin[axis];
        if (both.size[axis] <= 0)
            return (vf_extent){0};
    }
    return both;
}

static inline bool vf_extent_holds(const vf_extent *extent, const int64_t at[3])
{
    for (int axis = 0; axis < 3; axis++)
        if (at[axis] < extent->begin[axis] || at[axis] >= extent->begin[axis] + extent->size[axis])
            return false;
    return true;
}

/* Returns a voxel's place among those of a box, in x-fastest order. `at` is in the same coordinates
 * as the box's `begin`. */
static inline int64_t vf_extent_index(const vf_extent *extent, const int64_t at[3])
{
    const int64_t *begin = extent->begin, *size = extent->size;
    return ((at[2] - begin[2]) * size[1] + at[1] - begin[1]) * size[0] + at[0] - begin[0];
}

/* An axis that is one voxel long is not refined, so a 2D sample stays 2D. */
static inline void vf_size_refine(const int64_t size[3], int64_t factor, int64_t finer[3])
{
    for (int axis = 0; axis < 3; axis++)
        finer[axis] = size[axis] > 1 ? size[axis] * factor : 1;
}

static inline double vf_voxel_count(const int64_t size[3])
{
    return (double)size[0] * (double)size[1] * (double)size[2];
}

#endif

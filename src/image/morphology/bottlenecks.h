/* Finds the bottleneck of the best path to each voxel. */
#ifndef VF_IMAGE_MORPHOLOGY_BOTTLENECKS_H
#define VF_IMAGE_MORPHOLOGY_BOTTLENECKS_H

#include "image/morphology/bit_planes.h"

typedef enum {
    /* The best path is that whose least number is greatest. With no path, the result is 0. */
    VF_WIDEST_PATH,
    /* The best path is that whose greatest number is least. With no path, the result is the top. */
    VF_LOWEST_PATH
} vf_path_kind;

/* The faces of a box have one bit each. */
#define VF_LOW_FACE(axis) (1U << 2 * (axis))
#define VF_HIGH_FACE(axis) (2U << 2 * (axis))

/* Returns the faces of the axes that are longer than one voxel. */
static inline unsigned vf_faces_of_box(const int64_t size[3])
{
    unsigned faces = 0;
    for (int axis = 0; axis < 3; axis++)
        faces |= size[axis] > 1 ? VF_LOW_FACE(axis) | VF_HIGH_FACE(axis) : 0;
    return faces;
}

/* Paths start in the outermost layer of any of `faces`, and go through the faces of the voxels
 * `within`. Both of their ends count. Other voxels get 0. The caller frees `bottlenecks`, after a
 * failure too. */
vf_status vf_bottlenecks_find(vf_context *context, const vf_bit_planes *values,
                              const vf_mask *within, unsigned faces, vf_path_kind kind,
                              vf_bit_planes *bottlenecks);

/* Sets `reached` to the voxels `within` that have any such path. */
vf_status vf_mask_flood(vf_context *context, const vf_mask *within, unsigned faces,
                        vf_mask *reached);
/* Finds whether any joins the two ends of an axis. */
vf_status vf_mask_percolates(vf_context *context, const vf_mask *within, int axis,
                             bool *percolates);

#endif

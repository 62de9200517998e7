/* Measures a mask's volume along each axis, its surface and its Euler number. */
#ifndef VF_IMAGE_MORPHOLOGY_MEASURES_H
#define VF_IMAGE_MORPHOLOGY_MEASURES_H

#include "image/mask.h"

/* Counts the voxels in each layer across an axis, into zeros. */
void vf_mask_count_layers(const vf_context *context, const vf_mask *mask, int axis, double *counts);

/* Estimates the area of the smooth surface between two masks that do not overlap. The faces of the
 * box are no part of it. A voxel has these `sides`. */
vf_status vf_mask_measure_contact(vf_context *context, const vf_mask *first, const vf_mask *second,
                                  const double sides[3], double *area);

/* Returns the clusters, less their loops, plus their cavities. Voxels are joined through their
 * faces, or else through edges and corners too. Nothing lies beyond the box. */
int64_t vf_mask_euler_number(const vf_context *context, const vf_mask *mask, bool by_corners);

#endif

/* Estimates the grid error: how far k on the voxels may be from that of the smooth surface that was
 * scanned. */
#ifndef VF_STUDIES_PERM_RESOLUTION_H
#define VF_STUDIES_PERM_RESOLUTION_H

#include "image/sample/masks.h"

/* Measures the solid's mean chord along the axes, in cells, which for a fibre is its diameter. It
 * is infinite if there is no solid. Every rank calls it. */
vf_status vf_perm_solid_measure(vf_context *context, const vf_sample_masks *masks, double *chord);

/* Adds at most one warning to a result whose axes have been solved. */
vf_status vf_perm_resolution_warn(vf_context *context, const vf_sample *sample, double chord,
                                  vf_perm_result *result);

#endif

/* Estimates the grid error: how far k on the voxels may be from that of the smooth surface that was
 * scanned. */
#ifndef VF_STUDIES_PERM_RESOLUTION_H
#define VF_STUDIES_PERM_RESOLUTION_H

#include "image/sample/masks.h"

typedef struct {
    const vf_sample *sample;
    vf_texture texture;
    /* This is the solid's mean chord along the axes, in cells, which for a fibre is its diameter.
     * It is infinite if there is no solid. */
    double chord;
} vf_resolution;

/* Every rank calls it. */
vf_status vf_perm_resolution_measure(vf_context *context, const vf_sample *sample,
                                     const vf_sample_masks *masks, vf_resolution *resolution);

/* Returns what the grid may do to k, for a throat in the image's voxels. `blur` is the width of the
 * scan's edges over that of sharp ones. */
vf_factors vf_perm_grid_factors(const vf_resolution *resolution, double throat, double blur);

/* Adds the warnings of the grid and of noise to a result whose axes have been solved. */
vf_status vf_perm_resolution_warn(vf_context *context, const vf_resolution *resolution,
                                  vf_perm_result *result);

#endif

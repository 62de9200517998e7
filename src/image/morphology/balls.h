/* Fills a pore space with balls. */
#ifndef VF_IMAGE_MORPHOLOGY_BALLS_H
#define VF_IMAGE_MORPHOLOGY_BALLS_H

#include "image/morphology/bit_planes.h"

/* Each voxel is the centre of a ball with the squared radius in `centres`, which covers the voxels
 * that are nearer than that radius. This gives each voxel the squared radius of the largest ball
 * that covers it, or 0. From squared distances, that is the local thickness. The caller frees
 * `covered`, after a failure too. */
vf_status vf_balls_fill(vf_context *context, const vf_bit_planes *centres, vf_bit_planes *covered);

#endif

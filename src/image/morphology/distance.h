/* The exact Euclidean distance transform. */
#ifndef VF_IMAGE_MORPHOLOGY_DISTANCE_H
#define VF_IMAGE_MORPHOLOGY_DISTANCE_H

#include "image/morphology/bit_planes.h"

/* Gives each pore the squared distance from its centre to the nearest solid voxel's, and each solid
 * voxel 0. Outside the mask nothing is solid. The planes' top is above every distance. It refuses a
 * mask without solid. The caller frees the planes, after a failure too. */
vf_status vf_distance_transform(vf_context *context, const vf_mask *pores, vf_bit_planes *squares);

#endif

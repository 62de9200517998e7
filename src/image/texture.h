/* These counts of a mask's smallest features show what a scan has failed to resolve. */
#ifndef VF_IMAGE_TEXTURE_H
#define VF_IMAGE_TEXTURE_H

#include "image/part.h"

typedef struct {
    /* This share of the pairs of neighbours is one pore and one solid, as a mean over the axes. */
    double walls;
    /* A film is a solid voxel with pore on both sides along one axis, and solid on both sides along
     * the others. This is their share of the voxels, over `walls`. */
    double films;
    /* Of the voxels whose 26 neighbours are all pore, this share is solid. It is 0 in 2D. */
    double specks;
} vf_texture;

/* The outermost layer is left out. The result is the same however the mask is cut. Every rank calls
 * it. */
vf_status vf_texture_measure(vf_context *context, const vf_part *pores, vf_texture *texture);

#endif

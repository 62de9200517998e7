/* Reads a sample as masks on its grid. Every rank calls these functions. */
#ifndef VF_IMAGE_SAMPLE_MASKS_H
#define VF_IMAGE_SAMPLE_MASKS_H

#include "image/sample/sample.h"
#include "image/texture.h"

typedef struct {
    vf_extent box; /* The masks cover these cells of the sample's grid. */
    vf_part pores;
    vf_part inside;  /* It is zeroed unless the sample has an outside. */
    double cells;    /* So many belong to the sample. */
    double porosity; /* It is 0 if none does. */
} vf_sample_masks;

/* Reads this rank's slab of the sample's box, and refuses listed values that are nowhere in the
 * image. The caller frees the masks, after a failure too. */
vf_status vf_sample_read(vf_context *context, vf_sample *sample, vf_sample_masks *masks);
/* Gives the same for a box within masks that have been read. */
vf_status vf_sample_masks_cut(vf_context *context, const vf_sample_masks *from, vf_extent box,
                              vf_sample_masks *masks);
void vf_sample_masks_free(vf_sample_masks *masks);

/* Measures the pores' texture, leaving out their walls with the outside. */
vf_status vf_sample_measure_texture(vf_context *context, const vf_sample_masks *masks,
                                    vf_texture *texture);

/* Finds the level of a resampled image, which vf_sample_read() otherwise does. */
vf_status vf_sample_find_level(vf_context *context, vf_sample *sample);

/* Makes a copy of a sample whose level has moved towards the solid by a share of the contrast. A
 * mask is smoothed for that. */
vf_status vf_sample_shift(vf_context *context, const vf_sample *sample, double shift,
                          vf_sample *shifted);

/* Multiplies a sample's resampling by a factor, or by the least that leaves it a few cells. */
vf_status vf_sample_regrid(vf_context *context, double factor, vf_sample *sample);

/* Estimates the pores' share of the box from a few slices, to tell how large the work will be. */
vf_status vf_sample_estimate_pores(vf_context *context, const vf_sample *sample, double *share);

/* Finds a large box of the grid that has nothing of the outside. Its size is 0 if there is none. */
vf_status vf_sample_find_inner_box(vf_context *context, const vf_sample_masks *masks,
                                   vf_extent *box);

#endif

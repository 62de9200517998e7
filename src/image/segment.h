/* Turns part of an image into a mask of its pores. */
#ifndef VF_IMAGE_SEGMENT_H
#define VF_IMAGE_SEGMENT_H

#include "image/part.h"
#include "image/reading.h"

/* A segmentation says which values are pore, and which mask records them. */
typedef struct {
    const vf_value_range *ranges;
    size_t range_count;
    const vf_mask *mask;
} vf_segmentation;

/* Sets slice `slice->z` of the mask, which has the slice's width and height. */
void vf_segment_slice(const vf_segmentation *segmentation, const vf_slice *slice);

/* A selection is the voxels in a box of an image that have certain values. */
typedef struct {
    vf_image *image;
    const vf_value_range *ranges;
    size_t range_count;
    vf_extent box;
} vf_selection;

/* Every rank calls the rest. */

/* Estimates its share of the box from a few evenly spread slices. */
vf_status vf_selection_estimate_share(vf_context *context, vf_selection selection, double *share);
/* Fills in a part that has the box's size and is cut into slabs. */
vf_status vf_selection_read(vf_context *context, vf_selection selection, const vf_part *part);

#endif

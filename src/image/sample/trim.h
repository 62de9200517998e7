/* Finds the open layers at the faces of a sample. */
#ifndef VF_IMAGE_SAMPLE_TRIM_H
#define VF_IMAGE_SAMPLE_TRIM_H

#include "image/extent.h"
#include "image/image.h"

/* A layer is open if it has less than this share of the solid of a typical one. */
#define VF_OPEN_LAYER 0.1

/* Takes from `region` the outer layers that are open, or hold nothing of the sample. `field` is a
 * filter of that region. Every rank calls it. */
vf_status vf_trim_open_layers(vf_context *context, vf_image *field, vf_value_range pore,
                              vf_extent *region);

#endif

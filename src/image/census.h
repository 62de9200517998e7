/* Which values an image holds, and how much of each. */
#ifndef VF_IMAGE_CENSUS_H
#define VF_IMAGE_CENSUS_H

#include "image/image.h"

/* Writes "0 (19.6%) and 255 (80.4%)", or the shares of ranges if there are many values. */
vf_status vf_census_describe(vf_context *context, vf_image *image, char *text, size_t capacity);

/* Sets `*absent` to the first range that no voxel of the image falls in, or to NULL. Every rank
 * calls it. */
vf_status vf_census_find_absent(vf_context *context, vf_image *image, const vf_value_range *ranges,
                                size_t count, const vf_value_range **absent);

#endif

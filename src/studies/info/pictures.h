/* The pictures of a look at an image: its slices, and its histogram. */
#ifndef VF_STUDIES_INFO_PICTURES_H
#define VF_STUDIES_INFO_PICTURES_H

#include "image/census.h"
#include "image/sample/masks.h"

/* Adds the three slices through the middle of `shown` to the result. */
vf_status vf_info_take_slices(vf_context *context, vf_image *shown, const vf_census *census,
                              vf_info_result *result);

/* Draws the slices side by side. Unless they are NULL, `pores` gives an outline to draw over them,
 * and `inside` what belongs to the sample. Both are on the sample's grid. */
vf_status vf_info_write_slices(vf_context *context, const char *path, const vf_info_result *result,
                               const vf_sample *sample, const vf_mask *pores,
                               const vf_mask *inside);

/* Draws a grey image's histogram as SVG, with the ends of the first phase's values. */
vf_status vf_info_write_histogram(vf_context *context, const char *path,
                                  const vf_info_result *result);

#endif

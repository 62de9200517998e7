/* What ImageJ, tifffile and OME write into the description of a TIFF's first page. */
#ifndef VF_IMAGE_TIFF_DESCRIPTION_H
#define VF_IMAGE_TIFF_DESCRIPTION_H

#include "image/image.h"

/* The slices that it claims, which may be more than there are pages. It refuses a hyperstack. The
 * image's width and height must be set. */
vf_status vf_description_slices(vf_context *context, const char *text, const vf_image *image,
                                int64_t *slices);

/* Sets the voxel size, if it names a unit of length. `resolution` is in pixels for each such unit,
 * or 0. By itself it is a printer's, and says nothing about the sample. */
void vf_description_spacing(const char *text, const double resolution[2], vf_image *image);

#endif

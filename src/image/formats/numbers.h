/* Voxels that are written as decimal numbers, with white space between them. */
#ifndef VF_IMAGE_FORMATS_NUMBERS_H
#define VF_IMAGE_FORMATS_NUMBERS_H

#include "image/bytes/source.h"

/* Replaces `*source` by `count` values of a type, as vf_source_decode() does. With `are_shares`,
 * the numbers 0 to 1 stand for 0 to 255. Fewer numbers, or more, are refused when they are met. */
vf_status vf_source_decode_numbers(vf_context *context, vf_voxel_type type, uint64_t count,
                                   bool are_shares, vf_source **source);

/* Reads `count` finite numbers. Returns the text after them, or NULL if they are not there. */
const char *vf_numbers_read(const char *text, int count, double *numbers);

#endif

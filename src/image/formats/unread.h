/* Formats that are recognised but not read, so that their headers are not taken for voxels. */
#ifndef VF_IMAGE_FORMATS_UNREAD_H
#define VF_IMAGE_FORMATS_UNREAD_H

#include "image/formats/signature.h"

typedef struct {
    const char *name;
    vf_signature signature;
    const char *advice;
    bool is_packed; /* Set if no --offset could lead to plain voxels in it. */
} vf_unread_format;

/* Returns NULL if the file is none of them. */
const vf_unread_format *vf_unread_format_find(const vf_file_start *start, vf_evidence evidence);

/* Tells whether the file is decimal numbers with blanks or commas between, after any lines of
 * title. */
bool vf_file_start_is_numbers(const vf_file_start *start);

#endif

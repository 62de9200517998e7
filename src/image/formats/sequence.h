/* Picks the numbered slices out of a folder's names, and puts them in order. */
#ifndef VF_IMAGE_FORMATS_SEQUENCE_H
#define VF_IMAGE_FORMATS_SEQUENCE_H

#include "base/context.h"

typedef struct {
    size_t count;   /* So many names are slices, and the others follow them. */
    char gaps[200]; /* It lists missing numbers, as in "3 to 9, 12", or is empty. */
} vf_sequence;

bool vf_name_is_picture(const char *name);

/* Reorders `names`. Slices are the largest set of TIFF, PNG or BMP names that differ only in their
 * numbers. If that is not clear, it refuses. `folder` is for messages. */
vf_status vf_sequence_find(vf_context *context, const char *folder, char **names, size_t count,
                           vf_sequence *sequence);

#endif

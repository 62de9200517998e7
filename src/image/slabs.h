/* Serves slices of an image that is read a box at a time, as chunked formats are. */
#ifndef VF_IMAGE_SLABS_H
#define VF_IMAGE_SLABS_H

#include "image/image.h"

typedef struct {
    /* Fills `voxels` with a box, x fastest. */
    vf_status (*read)(vf_context *context, void *state, vf_extent box, void *voxels);
    void (*close)(void *state);
    void *state;
    int64_t chunk_depth; /* Slabs end at multiples of it where memory allows. */
    uint64_t limit;      /* A box of more bytes than this is refused. */
} vf_box_reader;

/* The image's size and type must be set before it is read. It takes the reader's state over, after
 * a failure too. */
vf_status vf_slabs_attach(vf_context *context, vf_box_reader reader, vf_image *image);

#endif

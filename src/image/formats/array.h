/* Voxels that lie in order in a source, as most formats have them. */
#ifndef VF_IMAGE_FORMATS_ARRAY_H
#define VF_IMAGE_FORMATS_ARRAY_H

#include "image/bytes/decoders.h"
#include "image/image.h"

#define VF_HEADER_MAX_BYTES (1 << 20)

typedef struct {
    uint64_t offset; /* The first voxel lies at this byte of the source. */
    bool big_endian;
    bool z_fastest; /* Set for NumPy's Fortran order, in which x is the slowest. */
    bool more_may_follow;
    /* Set if a header of another file, or a user, gave the size. Then it warns if the sides seem to
     * be in the wrong order, and takes a few stray bytes at the end with a warning. */
    bool is_described_apart;
} vf_array_layout;

/* Serves an image whose size and type are set, and refuses a source of another length. The image
 * keeps the source. */
vf_status vf_array_attach(vf_context *context, vf_image *image, vf_source *source,
                          vf_array_layout layout);

/* This is what a header says of the way from a file's bytes to its voxels. */
typedef struct {
    uint64_t start, length; /* The data lie here; a length of 0 means to the end. */
    int64_t lines;          /* So many lines after `start` come before them. */
    bool at_end;            /* Set if they are the file's last bytes. */
    vf_decoding *decode;    /* It is NULL for plain data. */
    bool is_text;
    bool are_shares; /* Set if the text has 0 to 1 for bytes of 0 to 255. */
    vf_array_layout layout;
} vf_array_data;

/* Does the same for such data of a file. */
vf_status vf_array_open(vf_context *context, vf_image *image, vf_source *file, vf_array_data data);

#endif

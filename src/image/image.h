/* An image: a size, a voxel type, and a way to fetch one z slice. Voxels are never all in memory.
 */
#ifndef VF_IMAGE_IMAGE_H
#define VF_IMAGE_IMAGE_H

#include "base/context.h"

#define VF_MAX_SIDE ((int64_t)1 << 30)
#define VF_MAX_VOXELS 0x1p50

struct vf_image {
    char *name; /* for messages */
    int64_t size[3];
    vf_voxel_type type;
    /* Fills `slice` with size[0] × size[1] stored values in the host's byte order. */
    vf_status (*read_slice)(vf_context *context, vf_image *image, int64_t z, void *slice);
    void (*close)(void *source); /* may be NULL */
    void *source;
};

/* An image with a name and nothing else; vf_image_free() copes with one that is half made. */
vf_status vf_image_create(vf_context *context, const char *name, vf_image **image);

/* Refuses sides that are not positive, or so large that sizes in bytes could overflow. */
vf_status vf_size_check(vf_context *context, const char *name, const int64_t size[3]);

size_t vf_voxel_bytes(vf_voxel_type type);
uint64_t vf_image_slice_bytes(const vf_image *image);
/* Converts `count` voxels, from index `first` on, to double. That is exact for every type. */
void vf_voxels_widen(vf_voxel_type type, const void *voxels, int64_t first, int64_t count,
                     double *values);

/* Rounds a range as the image's values were rounded, so that 0.1 finds the float nearest to it. */
static inline vf_value_range vf_range_as_stored(vf_voxel_type type, vf_value_range range)
{
    /* Without `volatile`, GCC 12's vectoriser drops the rounding. */
    const volatile float low = (float)range.low, high = (float)range.high;
    return type == VF_FLOAT32 ? (vf_value_range){low, high} : range;
}

/* A format's opener sets everything but the name. `size` is the user's, or NULL. */
vf_status vf_raw_open(vf_context *context, const int64_t *size, vf_image *image);
vf_status vf_tiff_open(vf_context *context, const int64_t *size, vf_image *image);

/* Serves an image whose size and type are set from voxels that lie in order, `offset` bytes into
 * its file. */
vf_status vf_raw_attach(vf_context *context, vf_image *image, int64_t offset, bool swap_bytes);

#endif

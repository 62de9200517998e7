/* Infers the size of an array from the correlation of its voxels. In a scan, neighbouring rows are
 * alike, and so are neighbouring slices: voxels that lie one row or one slice apart in the file
 * differ much less than those that lie half as far apart, or half as far again. */
#ifndef VF_IMAGE_FORMATS_LIKENESS_H
#define VF_IMAGE_FORMATS_LIKENESS_H

#include "image/bytes/source.h"
#include "image/image.h"

/* An excerpt is a run of consecutive voxels of an array. */
typedef struct {
    vf_voxel_type type;
    int64_t total;        /* The array has so many voxels. */
    int64_t first, count; /* They place the run in the array. */
    uint8_t *voxels;
} vf_excerpt;

/* Reads up to 32 MiB of an array of `total` voxels, of the image's type and byte order, that starts
 * at `offset`. The caller frees `voxels`, after a failure too. */
vf_status vf_excerpt_read(vf_context *context, vf_source *source, const vf_image *image,
                          uint64_t offset, int64_t total, vf_excerpt *excerpt);

/* Turns an excerpt of bytes into one of voxels that are `width` bytes wide. Each is the mean of its
 * bytes, since their order and meaning are unknown. */
void vf_excerpt_merge(vf_excerpt *bytes, int64_t width);

/* Each of these returns false if the voxels do not tell. */

/* Finds another order of the sides, in which neighbouring rows and slices are more alike than in
 * `size`. */
bool vf_likeness_find_order(const vf_excerpt *excerpt, const int64_t size[3], int64_t better[3]);
/* Finds the size that makes neighbouring rows and slices most alike. */
bool vf_likeness_find_size(const vf_excerpt *excerpt, int64_t size[3]);
/* Finds a type whose voxels would each take several of these bytes. */
bool vf_likeness_find_wider_type(const vf_excerpt *bytes, vf_voxel_type *type);

#endif

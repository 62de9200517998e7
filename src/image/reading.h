/* Reads a region of an image slice by slice, so that its stored values are never all in memory.
 * Masks, labels, grey values and histograms are all made this way. */
#ifndef VF_IMAGE_READING_H
#define VF_IMAGE_READING_H

#include "image/extent.h"
#include "image/image.h"

/* Turns a crop into a box of the image, and refuses one that is empty or reaches outside it. `crop`
 * may be NULL for the whole image. */
vf_status vf_image_find_region(vf_context *context, const vf_image *image, const vf_crop *crop,
                               vf_extent *region);
/* Returns the slab of a region that this rank reads, in the image's coordinates. */
vf_extent vf_region_slab(const vf_context *context, vf_extent region);

/* A visitor is given this rectangle of each slice. */
typedef struct {
    vf_voxel_type type;
    const void *voxels; /* It points at the rectangle's first voxel. */
    int64_t width, height;
    int64_t row_bytes; /* It is the distance from one row to the next. */
    int64_t z;         /* It counts the visited slices that lie before this one. */
    int threads;       /* The visitor may use so many. */
} vf_slice;

static inline const void *vf_slice_row(const vf_slice *slice, int64_t y)
{
    return (const char *)slice->voxels + y * slice->row_bytes;
}

/* Returns the room that vf_image_read_rectangle() needs. */
uint64_t vf_image_rectangle_bytes(const vf_image *image, const vf_extent *box);
/* Reads a box's rectangle of the slice at `z` into `room`. It leaves the slice's `z` 0. */
vf_status vf_image_read_rectangle(vf_context *context, vf_image *image, const vf_extent *box,
                                  int64_t z, void *room, vf_slice *slice);

/* A visitor returns false once it has seen enough. The slice lasts until it returns. Several
 * threads may call it at once, with different slices. */
typedef bool (*vf_slice_visitor)(const vf_slice *slice, void *state);

/* Visits so many `slices` of a box of the image, evenly spread. `activity` names the work in
 * reports of progress. Of several damaged slices, the first is reported. A rank may call
 * it alone. */
vf_status vf_image_visit(vf_context *context, vf_image *image, vf_extent box, int64_t slices,
                         const char *activity, vf_slice_visitor visit, void *state);

/* Visits this rank's slab of a region, and then lets the file's format make its final checks. Every
 * rank calls it. */
vf_status vf_image_read_slab(vf_context *context, vf_image *image, vf_extent region,
                             vf_slice_visitor visit, void *state);

#endif

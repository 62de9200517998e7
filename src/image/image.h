/* An image has a size, a voxel type, and a way to fetch one z slice. Its voxels are never all in
 * memory. */
#ifndef VF_IMAGE_IMAGE_H
#define VF_IMAGE_IMAGE_H

#include "base/context.h"
#include "image/encoding.h"
#include "image/extent.h"
#include "image/ranges.h"

#define VF_MAX_SIDE ((int64_t)1 << 30)
#define VF_MAX_VOXELS 0x1p50
/* Headers round their spacings, and TIFF stores them as fractions. */
#define VF_SPACINGS_EQUAL_WITHIN 1e-3

/* This is what a header says about the size of a voxel. It is all zero if the header says
 * nothing. */
typedef struct {
    double metres; /* This is the smallest of the sides. */
    double sides[3];
    char source[64];
    char warning[256]; /* It says that the unit is assumed, and which one is likely. */
    char problem[256]; /* It says why the header's size cannot be used. */
} vf_voxel_size;

/* These are the spacings as a header has them. */
typedef struct {
    const char *key; /* This constant names them in messages; it is NULL if there are none. */
    int axes;
    double lengths[3];
    double per_metre[3];  /* So many of each one's unit make a metre; 0 means no unit. */
    bool is_only_a_ratio; /* Set if they tell the shape of a voxel but not its size. */
} vf_spacing;

/* This is the place of a file among the files of one OME image. */
typedef struct {
    bool is_member;
    int64_t slices; /* The whole set has so many; 0 means unknown. */
    int64_t z;      /* This file's first slice lies here; −1 means unknown. */
} vf_file_set;

struct vf_image {
    char *name; /* Messages call the image by it. */
    int64_t size[3];
    vf_voxel_type type;
    const char *format;
    char dataset[512]; /* It names what was chosen within the file, or is empty. */
    bool big_endian;
    int64_t offset; /* A raw file's voxels start at this byte. */
    vf_voxel_size voxel;
    vf_spacing spacing;
    vf_encoding encoding; /* Only pictures and TIFF stacks have one. */
    vf_file_set set;
    char warning[400]; /* Every study of the image shows it, unless it is empty. */
    /* Fills `slice` with size[0] × size[1] stored values in the host's byte order. */
    vf_status (*read_slice)(vf_context *context, vf_image *image, int64_t z, void *slice);
    /* Unless it is NULL, this gives only a box's rectangle of a slice, and reads no more than the
     * box needs. */
    vf_status (*read_part)(vf_context *context, vf_image *image, const vf_extent *box, int64_t z,
                           void *rectangle);
    /* Set if several threads may call that at once, each with a context of its own. */
    bool reads_in_parallel;
    /* `finish` checks what can only be checked after a pass over the slices. It and `close` may be
     * NULL. */
    vf_status (*finish)(vf_context *context, vf_image *image);
    void (*close)(void *source);
    void *source;
};

/* Makes an image with a name and nothing else. vf_image_free() copes with one that is half made. */
vf_status vf_image_create(vf_context *context, const char *name, vf_image **image);

/* Refuses sides that are not positive, or so large that sizes in bytes could overflow. */
vf_status vf_size_check(vf_context *context, const char *name, const int64_t size[3]);

/* Makes that check of the size that a file claims, and reports a failure as bad input. */
vf_status vf_image_check_claim(vf_context *context, const vf_image *image);

size_t vf_voxel_bytes(vf_voxel_type type);
/* Finds a type by the first `length` bytes of a name such as "uint16", "u16" or "16bit". */
bool vf_voxel_type_find(const char *name, size_t length, vf_voxel_type *type);
uint64_t vf_image_slice_bytes(const vf_image *image);
/* Converts `count` voxels, from index `first` on, to double. That is exact up to 2⁵³. */
void vf_voxels_widen(vf_voxel_type type, const void *voxels, int64_t first, int64_t count,
                     double *values);
void vf_voxels_swap_bytes(vf_voxel_type type, void *voxels, int64_t count);

/* ---- For the readers ---- */

/* Adds to the image's warning. */
VF_PRINTF(2) void vf_image_warn(vf_image *image, const char *format, ...);

/* Sets the voxel size, once the size is set. */
void vf_image_set_spacing(vf_image *image, vf_spacing spacing);
/* Does so from three sides in one unit, which may be NULL. `key` lasts as long as the image. */
void vf_image_set_sides(vf_image *image, const char *key, const double sides[3], const char *unit);
/* Takes a printer's pixels per unit, which only tell whether pixels are square. */
void vf_image_set_resolution(vf_image *image, double across, double down);
void vf_image_reject_spacing(vf_image *image, const char *key, const char *text);

#endif

/* Images are opened from files, viewed in memory or generated. */
#ifndef VOXFLOW_IMAGE_H
#define VOXFLOW_IMAGE_H

#include "context.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An image is a box of voxels, in a file or in memory. */
typedef struct vf_image vf_image;

/* A voxel is stored as one of these types. */
typedef enum {
    VF_UINT8,
    VF_INT8,
    VF_UINT16,
    VF_INT16,
    VF_UINT32,
    VF_INT32,
    VF_FLOAT32,
    VF_FLOAT64,
    VF_UINT64,
    VF_INT64
} vf_voxel_type;

/* Returns NumPy's name for a voxel type, such as "uint16". */
VF_API const char *vf_voxel_type_name(vf_voxel_type type);

/* These options tell vf_image_open() what a file does not say of itself. */
typedef struct {
    size_t struct_size;
    /* A raw file needs this, unless its name has the size. A header must agree with it. */
    int64_t size[3];
    /* This field and the next two are for a raw file. The type is "uint16", "float32" and so on.
     * Its default is from the file's name, or else "uint8". */
    const char *type;
    bool big_endian;
    int64_t offset; /* This many bytes come before the first voxel. */
    /* This chooses within an archive, or a file of several arrays. One with a single volume needs
     * none. */
    const char *dataset;
} vf_open_options;
#define VF_OPEN_OPTIONS ((vf_open_options){.struct_size = sizeof(vf_open_options)})

/* Opens a file or a folder of slices. The path may go on within a file, as in "scan.zip/rock.tif".
 * As a rule, only the header is read until a study needs the voxels. `options` may be NULL. */
VF_API vf_status vf_image_open(vf_context *context, const char *path,
                               const vf_open_options *options, vf_image **image);

/* Views the caller's voxels, which must outlive the image. */
VF_API vf_status vf_image_wrap(vf_context *context, const void *voxels, vf_voxel_type type,
                               const int64_t size[3], vf_image **image);

/* These are the options of vf_image_generate_spheres(). */
typedef struct {
    size_t struct_size;
    int64_t size[3];
    double radius;   /* The radius is in voxels. */
    double porosity; /* Spheres are added until the porosity is this or less. */
    uint64_t seed;
} vf_spheres_options;
#define VF_SPHERES_OPTIONS ((vf_spheres_options){.struct_size = sizeof(vf_spheres_options)})

/* Makes an image of overlapping spheres at random places in a periodic box: 0 is pore and 1 is
 * solid. A seed gives the same image on every machine. `porosity`, if not NULL, receives the
 * porosity reached. */
VF_API vf_status vf_image_generate_spheres(vf_context *context, const vf_spheres_options *options,
                                           vf_image **image, double *porosity);

/* Writes the voxels with no header. An existing file is replaced only by a complete one. */
VF_API vf_status vf_image_write_raw(vf_context *context, vf_image *image, const char *path);

/* Gives the number of voxels along each axis. */
VF_API void vf_image_size(const vf_image *image, int64_t size[3]);

/* Frees an image, but not the voxels that it views. */
VF_API void vf_image_free(vf_image *image);

/* A range holds the stored values from `low` to `high`, both included. */
typedef struct {
    double low, high;
} vf_value_range;

/* A crop holds the voxels from `begin` up to, but without, `end`. An `end` of 0 means the image's
 * end. */
typedef struct {
    int64_t begin[3], end[3];
} vf_crop;

#ifdef __cplusplus
}
#endif

#endif

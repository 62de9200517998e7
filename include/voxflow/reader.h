/* Images whose voxels the caller's own code reads, a box at a time. */
#ifndef VOXFLOW_READER_H
#define VOXFLOW_READER_H

#include "image.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A reader's or an opener's `problem` has room for so many bytes. */
#define VF_PROBLEM_SIZE 1024

/* A reader describes an image and fetches its voxels. Its texts are copied. */
typedef struct {
    size_t struct_size;
    int64_t size[3];
    vf_voxel_type type;
    /* Fills `voxels` with a box in the host's byte order, x fastest, or says why not in `problem`.
     * It is called by one thread at a time. */
    vf_status (*read)(void *user, const vf_crop *box, void *voxels, char *problem);
    void (*close)(void *user); /* It may be NULL. */
    void *user;
    /* Boxes end at multiples of so many slices where they can. 0 means any. */
    int64_t chunk_depth;
    /* If the voxels take so many bytes on the disk, the limit on expansion holds. 0 means none. */
    int64_t stored_bytes;
    /* These are a voxel's sides in `unit`, such as "um", or in no unit if that is NULL. They are
     * used if `spacing_source` names where they are from. */
    double spacing[3];
    const char *unit, *spacing_source;
    const char *dataset; /* It names the part of a file that was chosen, and may be NULL. */
    const char *warning; /* Every study of the image shows it, unless it is NULL. */
} vf_image_reader;
#define VF_IMAGE_READER ((vf_image_reader){.struct_size = sizeof(vf_image_reader)})

/* Makes an image of a reader. A crop or a rank asks only for its own part. The reader is closed
 * with the image, or now if this fails. */
VF_API vf_status vf_image_from_reader(vf_context *context, const vf_image_reader *reader,
                                      vf_image **image);

/* An opener fills in `reader` for a file or folder whose `format` is "Zarr", "DICOM", "NIfTI" or
 * "MRC", or says why not in `problem`. `dataset` is NULL unless the user chose one. */
typedef vf_status (*vf_opener)(const char *path, const char *format, const char *dataset,
                               vf_image_reader *reader, char *problem);

/* Sets the opener that vf_image_open() calls for those formats. Without one it refuses them. */
VF_API void vf_context_set_opener(vf_context *context, vf_opener opener);

#ifdef __cplusplus
}
#endif

#endif

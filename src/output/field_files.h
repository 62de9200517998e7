/* A flow field in the files that other programs read. */
#ifndef VF_OUTPUT_FIELD_FILES_H
#define VF_OUTPUT_FIELD_FILES_H

#include "fields/host_field.h"

typedef struct {
    double origin[3], spacing;
    const char *remark;   /* for a reader of the file, with no two hyphens in a row */
    const char *names[2]; /* These are the vector's and the scalar's. */
} vf_vtk_frame;

/* Writes every array as the compressed cell data of VTK's ImageData. Unless `npy_paths` is NULL,
 * each array with a path there also gets a .npy file, from the same pass. Every rank calls it. */
vf_status vf_vtk_write(vf_context *context, const char *path, const vf_field *field,
                       const vf_vtk_frame *frame, const char *const npy_paths[VF_ARRAY_COUNT]);

#endif

/* Arrays of values for each voxel, in the files that other programs read. */
#ifndef VF_OUTPUT_FIELD_FILES_H
#define VF_OUTPUT_FIELD_FILES_H

#include "fields/host_field.h"
#include "output/voxel_arrays.h"

typedef struct {
    double origin[3], spacing;
    const char *remark; /* It is for a reader of the file, and has no two hyphens in a row. */
} vf_vtk_frame;

/* Views a field's vector and scalar under these names, and then its phases. */
vf_voxel_arrays vf_arrays_of_field(const vf_field *field, const char *vector_name,
                                   const char *scalar_name);

/* Writes every array as the compressed cell data of VTK's ImageData. Each array with an `npy_path`
 * also gets that file, from the same pass. Every rank calls it. */
vf_status vf_vtk_write(vf_context *context, const char *path, const vf_voxel_arrays *arrays,
                       const vf_vtk_frame *frame);

#endif

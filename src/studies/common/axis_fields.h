/* The fields that a study of a sample gives for each axis, in memory or as files. */
#ifndef VF_STUDIES_COMMON_AXIS_FIELDS_H
#define VF_STUDIES_COMMON_AXIS_FIELDS_H

#include "image/sample/sample.h"
#include "output/field_files.h"
#include "studies/common/out_folder.h"

typedef struct {
    const char *stem;     /* The VTK file of x is STEM_x.vti. */
    const char *names[2]; /* These are the vector's and the scalar's. */
    const vf_sample *sample;
    int64_t refine;
    unsigned axes;
    const char *folder; /* It may be NULL. */
    bool are_kept, omits_files;
} vf_axis_fields;

/* Refuses fields that would not fit the memory or the disk, and claims the folder. Every rank calls
 * it. */
vf_status vf_axis_fields_prepare(vf_context *context, const vf_axis_fields *fields,
                                 vf_out_folder *folder);

/* Places a sample's grid in its image. Lengths are in metres if there is a voxel size, and
 * otherwise in voxels. */
vf_vtk_frame vf_sample_frame(const vf_sample *sample, int64_t refine, const char *remark);

vf_path vf_axis_fields_npy_path(const vf_axis_fields *fields, vf_field_array array, int axis);
/* Writes the VTK and .npy files, unless they are omitted. Every rank calls it. */
vf_status vf_axis_fields_write(vf_context *context, const vf_axis_fields *fields, int axis,
                               const vf_field *field, const char *remark);

#endif

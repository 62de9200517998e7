/* Writes an array as NumPy's .npy file, indexed [z, y, x] or [z, y, x, component]. */
#ifndef VF_OUTPUT_NPY_H
#define VF_OUTPUT_NPY_H

#include "comm/shared_file.h"
#include "output/voxel_arrays.h"

/* Every rank calls this, and later commits the file. It closes the file, after a failure too. */
vf_status vf_npy_create(vf_context *context, const vf_voxel_arrays *arrays, int array,
                        vf_shared_file *file);
/* Writes slice z of this rank's slab. Several threads may call it at once. */
vf_status vf_npy_write_slice(vf_context *context, const vf_shared_file *file,
                             const vf_voxel_arrays *arrays, int array, int64_t z,
                             const void *slice);

#endif

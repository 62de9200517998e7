/* Describes arrays of values for each voxel, which a writer fetches one slice at a time. */
#ifndef VF_OUTPUT_VOXEL_ARRAYS_H
#define VF_OUTPUT_VOXEL_ARRAYS_H

#include "image/extent.h"

enum { VF_MAX_ARRAYS = 4 };

typedef struct {
    const char *name;
    enum { VF_VALUES_SCALAR, VF_VALUES_VECTOR, VF_VALUES_LABEL } kind; /* A label is a byte. */
    const char *npy_path;                                              /* It may be NULL. */
} vf_voxel_array;

typedef struct {
    const int64_t *whole;
    vf_extent slab; /* This rank has these slices. */
    /* Fills in slice z of the slab, with floats or labels. Several threads may call it at once. */
    void (*fill)(const void *source, int array, int64_t z, void *slice);
    const void *source;
    vf_voxel_array arrays[VF_MAX_ARRAYS];
    int count;
} vf_voxel_arrays;

static inline uint64_t vf_array_slice_bytes(const vf_voxel_arrays *arrays, int array)
{
    const uint64_t bytes[] = {sizeof(float), 3 * sizeof(float), 1};
    return (uint64_t)(arrays->whole[0] * arrays->whole[1]) * bytes[arrays->arrays[array].kind];
}

#endif

/* What the filters share: a place in a chain, and a window on the slices of the filter before. */
#ifndef VF_IMAGE_FILTERS_STAGE_H
#define VF_IMAGE_FILTERS_STAGE_H

#include "image/filters/filters.h"

/* A filter's own state starts with this. */
typedef struct {
    vf_image *input;
    int64_t batch, depth; /* The window reads so many slices at once, and has room for so many. */
    int64_t *held;        /* This is the slice in each place, plus 1. */
    float *slices;
    void *own; /* This is freed with the stage. */
} vf_stage;

typedef vf_status vf_slice_reader(vf_context *context, vf_image *image, int64_t z, void *slice);

/* Adds a filter that needs up to `reach` consecutive slices at once. Its `source` is zeroed state
 * of `bytes`, and its size is that of its input. */
vf_status vf_stage_add(vf_context *context, vf_slice_reader *read, size_t bytes, int64_t reach,
                       vf_image **chain);

/* Brings those of the slices from `first` to `last` that exist into the window. */
vf_status vf_stage_hold(vf_context *context, vf_stage *stage, int64_t first, int64_t last);

static inline float *vf_stage_slice(const vf_stage *stage, int64_t z)
{
    return stage->slices + z % stage->depth * stage->input->size[0] * stage->input->size[1];
}

#endif

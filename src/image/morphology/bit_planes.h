/* Holds a whole number for each voxel as a stack of masks, one for each binary digit. Squared
 * distances in a rock need about ten, and a threshold then takes 64 voxels at a time. */
#ifndef VF_IMAGE_MORPHOLOGY_BIT_PLANES_H
#define VF_IMAGE_MORPHOLOGY_BIT_PLANES_H

#include "image/mask.h"

enum { VF_MAX_PLANES = 30 };

typedef struct {
    vf_mask planes[VF_MAX_PLANES]; /* The lowest digit comes first. */
    int count;
} vf_bit_planes;

/* Makes zeros. The caller frees them, after a failure too. Freeing zeroed planes does nothing. */
vf_status vf_bit_planes_create(vf_context *context, const int64_t size[3], int count,
                               vf_bit_planes *values);
void vf_bit_planes_free(vf_bit_planes *values);

/* Returns the greatest number that the planes can hold. */
static inline uint32_t vf_bit_planes_top(const vf_bit_planes *values)
{
    return (UINT32_C(1) << values->count) - 1;
}

static inline uint32_t vf_bit_planes_get(const vf_bit_planes *values, const int64_t at[3])
{
    uint32_t value = 0;
    for (int digit = 0; digit < values->count; digit++)
        value |= (uint32_t)vf_mask_get(&values->planes[digit], at) << digit;
    return value;
}

void vf_bit_planes_read_row(const vf_bit_planes *values, int64_t y, int64_t z, uint32_t *row);
/* The row must still hold zeros, and the numbers must fit. */
void vf_bit_planes_write_row(const vf_bit_planes *values, int64_t y, int64_t z,
                             const uint32_t *row);

/* Sets `selected` to the voxels whose number is at least `least`, which is above 0. */
void vf_bit_planes_select(const vf_context *context, const vf_bit_planes *values, uint32_t least,
                          const vf_mask *selected);
/* Sets the numbers outside a mask to 0. */
void vf_bit_planes_restrict(const vf_context *context, const vf_bit_planes *values,
                            const vf_mask *within);
/* Wherever `other` has another number, this sets that of `values` to the top, or else to 0. */
void vf_bit_planes_mark_differences(const vf_context *context, const vf_bit_planes *values,
                                    const vf_bit_planes *other, bool with_top);

/* Counts the voxels that have each number from 1 to the top. The caller frees `*counts`. */
vf_status vf_bit_planes_count(vf_context *context, const vf_bit_planes *values, uint64_t **counts);

#endif

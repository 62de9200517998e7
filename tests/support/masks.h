/* For unit tests: a sample as a mask. */
#ifndef VF_TESTS_MASKS_H
#define VF_TESTS_MASKS_H

#include "image/mask.h"
#include "support/support.h"

static inline vf_mask mask_of(vf_context *context, sample s)
{
    vf_mask mask;
    assert_int_equal(vf_mask_create(context, s.size, &mask), VF_OK);
    EACH_VOXEL(s, x, y, z)
        vf_mask_row(&mask, y, z)[x / 64] |= (uint64_t)!VOXEL(s, x, y, z) << (x % 64);
    return mask;
}

#endif

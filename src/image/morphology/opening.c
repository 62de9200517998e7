/* Opens a mask by a cube: an erosion, which is a dilation of the solid, and then a dilation. */
#include "image/morphology/opening.h"

/* Sets the row of `to` wherever `from` has a solid voxel in the cube around. */
static void dilate_solid(const vf_mask *from, int64_t y, int64_t z, const vf_mask *to)
{
    const int64_t *size = from->size, last = from->row_words - 1;
    const uint64_t in_last_word = UINT64_MAX >> (63 - (size[0] - 1) % 64);
    uint64_t *row = vf_mask_row(to, y, z), before = 0;
    for (int64_t k = VF_MAX(z - 1, 0); k <= VF_MIN(z + 1, size[2] - 1); k++)
        for (int64_t j = VF_MAX(y - 1, 0); j <= VF_MIN(y + 1, size[1] - 1); j++)
            for (int64_t word = 0; word <= last; word++)
                row[word] |= ~vf_mask_row(from, j, k)[word];
    row[last] &= in_last_word;
    for (int64_t word = 0; word <= last; word++) {
        const uint64_t bits = row[word], after = word < last ? row[word + 1] << 63 : 0;
        row[word] = bits | bits << 1 | before | bits >> 1 | after;
        before = bits >> 63;
    }
    row[last] &= in_last_word;
}

/* The first pass gives all that is not the centre of a cube of pores. The second pass takes that as
 * its mask, so that its solid is those centres. */
vf_status vf_mask_find_wide(vf_context *context, const vf_mask *mask, vf_mask *wide)
{
    vf_mask near_solid = {0};
    VF_TRY(vf_mask_create(context, mask->size, wide));
    VF_TRY(vf_mask_create(context, mask->size, &near_solid));
    const vf_mask *masks[] = {mask, &near_solid, wide};
    const int64_t rows = mask->row_words ? mask->size[1] * mask->size[2] : 0;
    for (int pass = 0; pass < 2; pass++) {
#pragma omp parallel for num_threads(context->threads)
        for (int64_t row = 0; row < rows; row++)
            dilate_solid(masks[pass], row % mask->size[1], row / mask->size[1], masks[pass + 1]);
    }
    vf_mask_free(&near_solid);
    return VF_OK;
}

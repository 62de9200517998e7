/* One bit for each voxel, and the numbering of the set bits. */
#include "image/mask.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>

vf_status vf_mask_create(vf_context *context, const int64_t size[3], vf_mask *mask)
{
    *mask = (vf_mask){{size[0], size[1], size[2]}, (size[0] + 63) / 64, NULL};
    return VF_ALLOCATE(context, mask->bits, (uint64_t)vf_mask_words(size), "a map of the pores");
}

vf_status vf_mask_create_open(vf_context *context, const int64_t size[3], vf_mask *mask)
{
    VF_TRY(vf_mask_create(context, size, mask));
    const uint64_t last_word = UINT64_MAX >> (64 * mask->row_words - size[0]);
    for (int64_t row = 0; row < size[1] * size[2]; row++)
        for (int64_t word = 0; word < mask->row_words; word++)
            mask->bits[row * mask->row_words + word] =
                word + 1 < mask->row_words ? UINT64_MAX : last_word;
    return VF_OK;
}

vf_status vf_mask_refine(vf_context *context, const vf_mask *mask, int64_t factor, vf_mask *finer)
{
    int64_t size[3];
    vf_size_refine(mask->size, factor, size);
    VF_TRY(vf_mask_create(context, size, finer));
#pragma omp parallel for collapse(2) num_threads(context->threads)
    for (int64_t z = 0; z < size[2]; z++)
        for (int64_t y = 0; y < size[1]; y++) {
            uint64_t *row = vf_mask_row(finer, y, z);
            int64_t from[3] = {0, y / factor, z / factor};
            for (int64_t x = 0; x < size[0]; from[0]++)
                for (const int64_t end = VF_MIN(x + factor, size[0]); x < end; x++)
                    row[x / 64] |= (uint64_t)vf_mask_get(mask, from) << (x % 64);
        }
    return VF_OK;
}

void vf_mask_free(vf_mask *mask)
{
    free(mask->bits);
    mask->bits = NULL;
}

uint64_t vf_mask_count(const vf_context *context, const vf_mask *mask)
{
    const int64_t words = vf_mask_words(mask->size);
    uint64_t count = 0;
#pragma omp parallel for num_threads(context->threads) reduction(+ : count)
    for (int64_t word = 0; word < words; word++)
        count += (uint64_t)__builtin_popcountll(mask->bits[word]);
    return count;
}

vf_status vf_numbering_create(vf_context *context, const vf_mask *mask, vf_numbering *numbering)
{
    const int64_t words = vf_mask_words(mask->size);
    *numbering = (vf_numbering){.mask = mask};
    VF_TRY(VF_ALLOCATE(context, numbering->before, (uint64_t)words, "numbering the pores"));
    uint64_t count = 0;
    for (int64_t word = 0; word < words; word++) {
        numbering->before[word] = (uint32_t)count;
        count += (uint64_t)__builtin_popcountll(mask->bits[word]);
    }
    if (count > UINT32_MAX)
        return VF_FAIL(context, VF_NO_MEMORY,
                       "the sample has %s separate stretches of pore, more than one process can "
                       "number; use --crop",
                       vf_text_count(count).text);
    numbering->count = (uint32_t)count;
    return VF_OK;
}

void vf_numbering_free(vf_numbering *numbering)
{
    free(numbering->before);
    numbering->before = NULL;
}

void vf_numbering_locate(const vf_numbering *numbering, uint32_t first, uint32_t count,
                         int64_t (*at)[3])
{
    const vf_mask *mask = numbering->mask;
    int64_t word = 0;
    for (int64_t end = vf_mask_words(mask->size); end - word > 1;) {
        const int64_t middle = word + (end - word) / 2;
        if (numbering->before[middle] <= first)
            word = middle;
        else
            end = middle;
    }
    for (uint32_t number = numbering->before[word]; number < first + count; word++) {
        if (!mask->bits[word])
            continue;
        const int64_t row = word / mask->row_words, x = word % mask->row_words * 64;
        const int64_t y = row % mask->size[1], z = row / mask->size[1];
        for (uint64_t bits = mask->bits[word]; bits && number < first + count;
             bits &= bits - 1, number++)
            if (number >= first) {
                at[number - first][0] = x + __builtin_ctzll(bits);
                at[number - first][1] = y;
                at[number - first][2] = z;
            }
    }
}

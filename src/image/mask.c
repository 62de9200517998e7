/* One bit for each voxel, and the numbering of the set bits. */
#include "image/mask.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* Fewer words than this are not worth waking a thread for. */
enum { WORDS_PER_THREAD = 4096 };

vf_status vf_mask_create(vf_context *context, const int64_t size[3], vf_mask *mask)
{
    *mask = vf_mask_over(size, NULL);
    return VF_ALLOCATE(context, mask->bits, (uint64_t)vf_mask_words(size), "a map of the pores");
}

void vf_mask_intersect(const vf_mask *mask, const vf_mask *other)
{
    for (int64_t word = 0; word < vf_mask_words(mask->size); word++)
        mask->bits[word] &= other->bits[word];
}

void vf_mask_invert(const vf_mask *mask)
{
    const uint64_t last_word = UINT64_MAX >> (64 * mask->row_words - mask->size[0]);
    for (int64_t row = 0; row < mask->size[1] * mask->size[2]; row++)
        for (int64_t word = 0; word < mask->row_words; word++)
            mask->bits[row * mask->row_words + word] ^=
                word + 1 < mask->row_words ? UINT64_MAX : last_word;
}

void vf_mask_open(const vf_mask *mask)
{
    memset(mask->bits, 0, (size_t)vf_mask_words(mask->size) * sizeof *mask->bits);
    vf_mask_invert(mask);
}

/* Each run of pore flips the bits from its start on, and again from its end on. Only the first word
 * of each flip is written at first, and a second pass carries its top bit into the later ones. */
static void stretch_row(const vf_mask *mask, const uint64_t *row, int64_t factor, uint64_t *finer,
                        int64_t finer_words)
{
    for (int64_t word = 0; word < mask->row_words; word++)
        for (uint64_t flips = row[word] ^ vf_mask_shifted(mask, row, word, -1); flips;
             flips &= flips - 1) {
            const uint64_t x = (uint64_t)((64 * word + __builtin_ctzll(flips)) * factor);
            if (x / 64 < (uint64_t)finer_words)
                finer[x / 64] ^= UINT64_MAX << x % 64;
        }
    for (int64_t word = 1; word < finer_words; word++)
        finer[word] ^= -(finer[word - 1] >> 63);
}

void vf_mask_refine(const vf_context *context, const vf_mask *mask, const int64_t factors[3],
                    const vf_mask *finer)
{
#pragma omp parallel for collapse(2) num_threads(context->threads)
    for (int64_t z = 0; z < mask->size[2]; z++)
        for (int64_t y = 0; y < mask->size[1]; y++) {
            uint64_t *first = vf_mask_row(finer, y * factors[1], z * factors[2]);
            stretch_row(mask, vf_mask_row(mask, y, z), factors[0], first, finer->row_words);
            for (int64_t k = 0; k < factors[2]; k++)
                for (int64_t j = k == 0; j < factors[1]; j++)
                    memcpy(vf_mask_row(finer, y * factors[1] + j, z * factors[2] + k), first,
                           (size_t)finer->row_words * sizeof *first);
        }
}

static void add_bits(const uint64_t *from, int64_t from_x, uint64_t *to, int64_t to_x, int64_t left)
{
    for (int64_t count; left > 0; left -= count, from_x += count, to_x += count) {
        count = VF_MIN(left, 64 - VF_MAX(from_x & 63, to_x & 63));
        to[to_x >> 6] |= (from[from_x >> 6] >> (from_x & 63) & UINT64_MAX >> (64 - count))
                         << (to_x & 63);
    }
}

void vf_mask_add(const vf_context *context, const vf_mask *from, const int64_t from_begin[3],
                 const vf_mask *to, const int64_t to_begin[3])
{
    const vf_extent both =
        vf_extent_overlap(vf_extent_at(from_begin, from->size), vf_extent_at(to_begin, to->size));
#pragma omp parallel for collapse(2)                                                               \
    num_threads(context->threads) if (vf_mask_words(both.size) > WORDS_PER_THREAD)
    for (int64_t z = both.begin[2]; z < both.begin[2] + both.size[2]; z++)
        for (int64_t y = both.begin[1]; y < both.begin[1] + both.size[1]; y++)
            add_bits(vf_mask_row(from, y - from_begin[1], z - from_begin[2]),
                     both.begin[0] - from_begin[0],
                     vf_mask_row(to, y - to_begin[1], z - to_begin[2]), both.begin[0] - to_begin[0],
                     both.size[0]);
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

/* Counts the bits of one of several equal shares of the words, on from `count`. It notes the count
 * at each word if given `before`. */
static uint64_t count_share(const vf_mask *mask, int share, int shares, uint64_t count,
                            uint32_t *before)
{
    const int64_t words = vf_mask_words(mask->size), end = words * (share + 1) / shares;
    for (int64_t word = words * share / shares; word < end; word++) {
        if (before)
            before[word] = (uint32_t)count;
        count += (uint64_t)__builtin_popcountll(mask->bits[word]);
    }
    return count;
}

vf_status vf_numbering_create(vf_context *context, const vf_mask *mask, vf_numbering *numbering)
{
    const int64_t words = vf_mask_words(mask->size);
    const int shares = (int)VF_MIN(context->threads, words / WORDS_PER_THREAD + 1);
    uint64_t start[VF_MAX_THREADS + 1] = {0};
    *numbering = (vf_numbering){.mask = mask};
    VF_TRY(VF_ALLOCATE(context, numbering->before, (uint64_t)words, "numbering the pores"));
#pragma omp parallel for num_threads(context->threads) if (shares > 1)
    for (int i = 0; i < shares; i++)
        start[i + 1] = count_share(mask, i, shares, 0, NULL);
    for (int i = 0; i < shares; i++)
        start[i + 1] += start[i];
#pragma omp parallel for num_threads(context->threads) if (shares > 1)
    for (int i = 0; i < shares; i++)
        count_share(mask, i, shares, start[i], numbering->before);
    const uint64_t count = start[shares];
    if (count > UINT32_MAX)
        return VF_FAIL(context, VF_NO_MEMORY,
                       "the sample has %s separate stretches of pore, more than one process can "
                       "number; use --crop, or more ranks",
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

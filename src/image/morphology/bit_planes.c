/* Reads, writes, compares and counts numbers that are held as bit planes. */
#include "image/morphology/bit_planes.h"

#include "base/memory.h"

#include <string.h>

/* Most voxels have one of the first few numbers, so each thread counts those by itself. */
enum { PRIVATE_COUNTS = 2048 };

vf_status vf_bit_planes_create(vf_context *context, const int64_t size[3], int count,
                               vf_bit_planes *values)
{
    *values = (vf_bit_planes){.count = count};
    for (int digit = 0; digit < count; digit++)
        VF_TRY(vf_mask_create(context, size, &values->planes[digit]));
    return VF_OK;
}

void vf_bit_planes_free(vf_bit_planes *values)
{
    while (values->count > 0)
        vf_mask_free(&values->planes[--values->count]);
}

void vf_bit_planes_read_row(const vf_bit_planes *values, int64_t y, int64_t z, uint32_t *row)
{
    memset(row, 0, (size_t)values->planes[0].size[0] * sizeof *row);
    for (int digit = 0; digit < values->count; digit++) {
        const uint64_t *words = vf_mask_row(&values->planes[digit], y, z);
        for (int64_t word = 0; word < values->planes[0].row_words; word++)
            for (uint64_t bits = words[word]; bits; bits &= bits - 1)
                row[64 * word + __builtin_ctzll(bits)] |= UINT32_C(1) << digit;
    }
}

/* Words of zeros are not written, so a plane that no number reaches takes no memory. */
void vf_bit_planes_write_row(const vf_bit_planes *values, int64_t y, int64_t z, const uint32_t *row)
{
    const vf_mask *first = &values->planes[0];
    for (int64_t word = 0; word < first->row_words; word++, row += 64) {
        uint64_t digits[VF_MAX_PLANES] = {0};
        for (int64_t bit = 0, end = VF_MIN(64, first->size[0] - 64 * word); bit < end; bit++)
            for (uint32_t value = row[bit]; value; value &= value - 1)
                digits[__builtin_ctz(value)] |= UINT64_C(1) << bit;
        for (int digit = 0; digit < values->count; digit++)
            if (digits[digit])
                vf_mask_row(&values->planes[digit], y, z)[word] = digits[digit];
    }
}

static int64_t words_of(const vf_bit_planes *values)
{
    return vf_mask_words(values->planes[0].size);
}

void vf_bit_planes_select(const vf_context *context, const vf_bit_planes *values, uint32_t least,
                          const vf_mask *selected)
{
#pragma omp parallel for num_threads(context->threads)
    for (int64_t word = 0; word < words_of(values); word++) {
        uint64_t reaches = UINT64_MAX; /* This compares the digits that have been seen so far. */
        for (int digit = 0; digit < values->count; digit++) {
            const uint64_t bits = values->planes[digit].bits[word];
            reaches = least >> digit & 1 ? reaches & bits : reaches | bits;
        }
        selected->bits[word] = least > vf_bit_planes_top(values) ? 0 : reaches;
    }
}

void vf_bit_planes_restrict(const vf_context *context, const vf_bit_planes *values,
                            const vf_mask *within)
{
#pragma omp parallel for num_threads(context->threads)
    for (int digit = 0; digit < values->count; digit++)
        vf_mask_intersect(&values->planes[digit], within);
}

void vf_bit_planes_mark_differences(const vf_context *context, const vf_bit_planes *values,
                                    const vf_bit_planes *other, bool with_top)
{
#pragma omp parallel for num_threads(context->threads)
    for (int64_t word = 0; word < words_of(values); word++) {
        uint64_t differs = 0;
        for (int digit = 0; digit < values->count; digit++)
            differs |= values->planes[digit].bits[word] ^ other->planes[digit].bits[word];
        for (int digit = 0; differs && digit < values->count; digit++) {
            uint64_t *bits = &values->planes[digit].bits[word];
            *bits = with_top ? *bits | differs : *bits & ~differs;
        }
    }
}

/* Gives the number of the first of a word's `voxels`, and returns all those that share it. */
static uint64_t find_equal(const vf_bit_planes *values, int64_t word, uint64_t voxels,
                           uint32_t *value)
{
    const int first = __builtin_ctzll(voxels);
    *value = 0;
    for (int digit = 0; digit < values->count; digit++) {
        const uint64_t bits = values->planes[digit].bits[word], own = bits >> first & 1;
        *value |= (uint32_t)own << digit;
        voxels &= bits ^ (own - 1);
    }
    return voxels;
}

vf_status vf_bit_planes_count(vf_context *context, const vf_bit_planes *values, uint64_t **counts)
{
    const uint64_t numbers = (uint64_t)vf_bit_planes_top(values) + 1;
    uint64_t first[PRIVATE_COUNTS] = {0};
    VF_TRY(VF_ALLOCATE(context, *counts, numbers, "a histogram"));
#pragma omp parallel for num_threads(context->threads) reduction(+ : first[:PRIVATE_COUNTS])
    for (int64_t word = 0; word < words_of(values); word++) {
        uint64_t left = 0;
        for (int digit = 0; digit < values->count; digit++)
            left |= values->planes[digit].bits[word];
        for (uint64_t equal; left; left ^= equal) {
            uint32_t value;
            equal = find_equal(values, word, left, &value);
            if (value < PRIVATE_COUNTS) {
                first[value] += (uint64_t)__builtin_popcountll(equal);
            } else {
#pragma omp atomic
                (*counts)[value] += (uint64_t)__builtin_popcountll(equal);
            }
        }
    }
    memcpy(*counts, first, VF_MIN(numbers, PRIVATE_COUNTS) * sizeof *first);
    return VF_OK;
}

/* This rank's part of a mask that the ranks hold between them. */
#include "image/part.h"

#include "base/random.h"

#include <stdlib.h>
#include <string.h>

static vf_status make_mask(vf_context *context, vf_part *part)
{
    part->own = part->extents[vf_context_rank(context)];
    return vf_mask_create(context, part->own.size, &part->mask);
}

vf_status vf_part_create(vf_context *context, const int64_t whole[3], const vf_extent *extents,
                         vf_part *part)
{
    *part = (vf_part){.whole = {whole[0], whole[1], whole[2]}};
    VF_TRY(vf_decomposition_create(context, whole, extents, &part->extents));
    return make_mask(context, part);
}

vf_status vf_part_refine(vf_context *context, const vf_part *part, int64_t factor, vf_part *finer)
{
    int64_t factors[3];
    *finer = (vf_part){0};
    vf_size_refine(part->whole, factor, finer->whole);
    VF_TRY(vf_decomposition_refine(context, part->whole, part->extents, factor, factors,
                                   &finer->extents));
    VF_TRY(make_mask(context, finer));
    vf_mask_refine(context, &part->mask, factors, &finer->mask);
    return VF_OK;
}

void vf_part_free(vf_part *part)
{
    free(part->extents);
    part->extents = NULL;
    vf_mask_free(&part->mask);
}

vf_status vf_part_redistribute(vf_context *context, const vf_part *from, vf_part *to)
{
    return vf_decomposition_transfer(context, 1, (vf_local_voxels){from->extents, from->mask.bits},
                                     (vf_local_voxels){to->extents, to->mask.bits});
}

vf_status vf_part_cut(vf_context *context, const vf_part *from, vf_extent box, vf_part *to)
{
    vf_extent *wanted = NULL;
    VF_TRY(vf_part_create(context, box.size, NULL, to));
    VF_TRY(vf_decomposition_create(context, to->whole, to->extents, &wanted));
    for (int rank = 0; rank < vf_context_ranks(context); rank++)
        for (int axis = 0; axis < 3; axis++)
            wanted[rank].begin[axis] += box.begin[axis];
    const vf_status status =
        vf_decomposition_transfer(context, 1, (vf_local_voxels){from->extents, from->mask.bits},
                                  (vf_local_voxels){wanted, to->mask.bits});
    free(wanted);
    return status;
}

vf_status vf_part_count(vf_context *context, const vf_part *part, double *pores)
{
    *pores = (double)vf_mask_count(context, &part->mask);
    return vf_comm_sum(context, pores, 1);
}

vf_status vf_part_compare(vf_context *context, const vf_part *a, const vf_part *b, bool *same)
{
    const bool are_cut_alike =
        !memcmp(a->whole, b->whole, sizeof a->whole) && !memcmp(&a->own, &b->own, sizeof a->own);
    const int64_t words = are_cut_alike ? vf_mask_words(a->mask.size) : 0;
    uint64_t differing = !are_cut_alike;
#pragma omp parallel for num_threads(context->threads) reduction(| : differing)
    for (int64_t word = 0; word < words; word++)
        differing |= a->mask.bits[word] ^ b->mask.bits[word];
    double differs = differing != 0;
    VF_TRY(vf_comm_max(context, &differs, 1));
    *same = differs == 0;
    return VF_OK;
}

/* Each run of pore voxels adds the hash of its end less that of its start, so cuts cancel out. */
vf_status vf_part_fingerprint(vf_context *context, const vf_part *part, uint64_t *fingerprint)
{
    const vf_mask *mask = &part->mask;
    const int64_t *begin = part->own.begin;
    uint64_t sum = 0;
#pragma omp parallel for num_threads(context->threads) reduction(+ : sum)
    for (int64_t word = 0; word < vf_mask_words(mask->size); word++) {
        const int64_t row = word / mask->row_words, x = begin[0] + word % mask->row_words * 64;
        const int64_t y = begin[1] + row % mask->size[1], z = begin[2] + row / mask->size[1];
        const uint64_t first = (uint64_t)((z * part->whole[1] + y) * part->whole[0] + x);
        const uint64_t bits = mask->bits[word];
        for (uint64_t starts = bits & ~(bits << 1); starts; starts &= starts - 1)
            sum -= vf_random_bits(&(uint64_t){first + (uint64_t)__builtin_ctzll(starts)});
        for (uint64_t lasts = bits & ~(bits >> 1); lasts; lasts &= lasts - 1)
            sum += vf_random_bits(&(uint64_t){first + (uint64_t)__builtin_ctzll(lasts) + 1});
    }
    return vf_decomposition_sum_hashes(context, sum, fingerprint);
}

/* `image` gets the part's own voxels, reflected into the second half of `whole`. */
static vf_status reflect(vf_context *context, const vf_part *part, int axis, const int64_t whole[3],
                         vf_part *image)
{
    const int64_t *size = part->own.size;
    VF_TRY(vf_part_create(context, whole, part->extents, image));
    for (vf_extent *extent = image->extents; extent < image->extents + vf_context_ranks(context);
         extent++)
        extent->begin[axis] = whole[axis] - extent->begin[axis] - extent->size[axis];
    image->own = image->extents[vf_context_rank(context)];
#pragma omp parallel for num_threads(context->threads)
    for (int64_t row = 0; row < size[1] * size[2]; row++)
        for (int64_t x = 0; x < size[0]; x++) {
            int64_t from[3] = {x, row % size[1], row / size[1]};
            from[axis] = size[axis] - 1 - from[axis];
            vf_mask_row(&image->mask, row, 0)[x / 64] |= (uint64_t)vf_mask_get(&part->mask, from)
                                                         << x % 64;
        }
    return VF_OK;
}

static vf_status join_mirror(vf_context *context, const vf_part *part, int axis, vf_part halves[2],
                             vf_part *doubled)
{
    int64_t whole[3] = {part->whole[0], part->whole[1], part->whole[2]};
    whole[axis] *= 2;
    VF_TRY(vf_part_create(context, whole, NULL, doubled));
    VF_TRY(vf_part_redistribute(context, part, doubled));
    VF_TRY(reflect(context, part, axis, whole, &halves[0]));
    VF_TRY(vf_part_create(context, whole, NULL, &halves[1]));
    VF_TRY(vf_part_redistribute(context, &halves[0], &halves[1]));
    vf_mask_add(context, &halves[1].mask, doubled->own.begin, &doubled->mask, doubled->own.begin);
    return VF_OK;
}

vf_status vf_part_mirror(vf_context *context, const vf_part *part, int axis, vf_part *doubled)
{
    vf_part halves[2] = {0};
    const vf_status status = join_mirror(context, part, axis, halves, doubled);
    vf_part_free(&halves[0]);
    vf_part_free(&halves[1]);
    return status;
}

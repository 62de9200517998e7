/* This rank's part of a mask that the ranks hold between them. */
#include "image/part.h"

#include "base/memory.h"
#include "base/random.h"

#include <stdlib.h>
#include <string.h>

vf_extent vf_part_slab(const int64_t whole[3], int rank, int ranks)
{
    const int64_t begin = whole[2] * rank / ranks, end = whole[2] * (rank + 1) / ranks;
    return (vf_extent){{0, 0, begin}, {whole[0], whole[1], end - begin}};
}

static vf_status make_room(vf_context *context, const int64_t whole[3], vf_part *part)
{
    *part = (vf_part){.whole = {whole[0], whole[1], whole[2]}};
    return VF_ALLOCATE(context, part->extents, (uint64_t)vf_context_ranks(context),
                       "a list of the ranks");
}

static vf_status make_mask(vf_context *context, vf_part *part)
{
    part->own = part->extents[vf_context_rank(context)];
    return vf_mask_create(context, part->own.size, &part->mask);
}

vf_status vf_part_create(vf_context *context, const int64_t whole[3], const vf_extent *extents,
                         vf_part *part)
{
    const int ranks = vf_context_ranks(context);
    VF_TRY(make_room(context, whole, part));
    for (int rank = 0; rank < ranks; rank++)
        part->extents[rank] = extents ? extents[rank] : vf_part_slab(whole, rank, ranks);
    return make_mask(context, part);
}

vf_status vf_part_refine(vf_context *context, const vf_part *part, int64_t factor, vf_part *finer)
{
    int64_t whole[3], factors[3];
    vf_size_refine(part->whole, factor, whole);
    VF_TRY(make_room(context, whole, finer));
    for (int axis = 0; axis < 3; axis++) {
        factors[axis] = whole[axis] / part->whole[axis];
        for (int rank = 0; rank < vf_context_ranks(context); rank++) {
            finer->extents[rank].begin[axis] = factors[axis] * part->extents[rank].begin[axis];
            finer->extents[rank].size[axis] = factors[axis] * part->extents[rank].size[axis];
        }
    }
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

/* Copies between a part and the masks of its overlaps with each of `others`, laid end to end. */
static void copy_overlaps(const vf_context *context, const vf_part *part, const vf_extent *others,
                          uint64_t *words, bool into_part)
{
    for (int rank = 0; rank < vf_context_ranks(context); rank++) {
        const vf_extent overlap = vf_extent_overlap(part->own, others[rank]);
        const vf_mask piece = vf_mask_over(overlap.size, words);
        if (into_part)
            vf_mask_add(&piece, overlap.begin, &part->mask, part->own.begin);
        else
            vf_mask_add(&part->mask, part->own.begin, &piece, overlap.begin);
        words += vf_mask_words(overlap.size);
    }
}

static uint64_t overlap_words(vf_extent a, vf_extent b)
{
    return (uint64_t)vf_mask_words(vf_extent_overlap(a, b).size);
}

vf_status vf_part_redistribute(vf_context *context, const vf_part *from, vf_part *to)
{
    if (vf_context_ranks(context) == 1) {
        vf_mask_add(&from->mask, from->own.begin, &to->mask, to->own.begin);
        return VF_OK;
    }
    vf_routes routes;
    uint64_t *sent = NULL, *received = NULL;
    vf_status status = vf_routes_create(context, &routes);
    for (int rank = 0; status == VF_OK && rank < vf_context_ranks(context); rank++)
        vf_routes_add(&routes, (vf_route){.peer = rank,
                                          .sent = overlap_words(from->own, to->extents[rank]),
                                          .received = overlap_words(to->own, from->extents[rank])});
    if (status == VF_OK)
        status = VF_ALLOCATE(context, sent, routes.sent, "a map of the pores");
    if (status == VF_OK)
        status = VF_ALLOCATE(context, received, routes.received, "a map of the pores");
    if (status == VF_OK) {
        copy_overlaps(context, from, to->extents, sent, false);
        status = vf_comm_exchange(context, &routes, sent, received, sizeof *sent);
    }
    if (status == VF_OK)
        copy_overlaps(context, to, from->extents, received, true);
    free(sent);
    free(received);
    vf_routes_free(&routes);
    return status;
}

vf_status vf_part_count(vf_context *context, const vf_part *part, double *pores)
{
    *pores = (double)vf_mask_count(context, &part->mask);
    return vf_comm_sum(context, pores, 1);
}

/* Each stretch of pore adds the hash of its end less that of its start, so cuts cancel out. */
vf_status vf_part_fingerprint(vf_context *context, const vf_part *part, uint64_t *fingerprint)
{
    const vf_mask *mask = &part->mask;
    const int64_t *begin = part->own.begin;
    uint64_t sum = 0, count = 0, *sums = NULL;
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
    const vf_status status = vf_comm_gather(context, &sum, 1, sizeof sum, (void **)&sums, &count);
    *fingerprint = 0;
    for (uint64_t i = 0; status == VF_OK && i < count; i++)
        *fingerprint += sums[i];
    free(sums);
    return status;
}

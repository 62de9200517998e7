/* Finds the widest paths one binary digit at a time, from the highest. The lowest paths are the
 * widest ones of the complements.
 *
 * A voxel's prefix is the digits of its result that are known. It can have the next digit only if
 * its own number allows that. It does have it if such voxels of the same prefix join it to a face,
 * or to a voxel with a higher prefix. So each digit takes one labelling of clusters, however many
 * different numbers there are. */
#include "image/morphology/bottlenecks.h"

#include "base/memory.h"
#include "image/morphology/clusters.h"

#include <stdlib.h>

enum { FACES = 6 };

typedef struct {
    const vf_bit_planes *values, *result;
    const vf_mask *within;
    unsigned faces;
    uint64_t complement;
    int digit;
    vf_mask exceeds; /* These voxels' own numbers already exceed their prefixes. */
    /* Of the voxels that can have the digit, the first have a neighbour with a higher prefix. Two
     * neighbours among the rest therefore have the same prefix. */
    vf_mask fed, rest;
    vf_mask seeds;
} search;

/* Gives each voxel of a word the bit of its neighbour across a face, or 0 beyond the box. */
static inline uint64_t beside(const vf_mask *mask, int64_t word, int64_t y, int64_t z, int face)
{
    const int step = face % 2 ? 1 : -1;
    if (face < 2)
        return vf_mask_shifted(mask, vf_mask_row(mask, y, z), word, step);
    y += face < 4 ? step : 0;
    z += face < 4 ? 0 : step;
    return y < 0 || z < 0 || y == mask->size[1] || z == mask->size[2]
               ? 0
               : vf_mask_row(mask, y, z)[word];
}

static inline uint64_t on_faces(const vf_mask *mask, unsigned faces, int64_t word, int64_t y,
                                int64_t z)
{
    const bool touches[FACES] = {word == 0, word == mask->row_words - 1,
                                 y == 0,    y == mask->size[1] - 1,
                                 z == 0,    z == mask->size[2] - 1};
    const uint64_t layers[] = {1, UINT64_C(1) << (mask->size[0] - 1) % 64};
    uint64_t voxels = 0;
    for (int face = 0; face < FACES; face++)
        if (faces >> face & 1 && touches[face])
            voxels |= face < 2 ? layers[face] : UINT64_MAX;
    return voxels;
}

/* Returns those of a word's `voxels` whose neighbour across a face has a higher prefix, and leaves
 * in `voxels` those whose neighbour has the same. */
static inline uint64_t compare_prefixes(const search *s, int64_t word, int64_t y, int64_t z,
                                        int face, uint64_t *voxels)
{
    uint64_t higher = 0;
    for (int digit = s->result->count - 1; digit > s->digit && *voxels; digit--) {
        const vf_mask *plane = &s->result->planes[digit];
        const uint64_t own = vf_mask_row(plane, y, z)[word],
                       other = beside(plane, word, y, z, face);
        higher |= *voxels & other & ~own;
        *voxels &= ~(own ^ other);
    }
    return higher;
}

static void split_row(const search *s, int64_t y, int64_t z)
{
    for (int64_t word = 0; word < s->within->row_words; word++) {
        const int64_t i = vf_mask_row(s->within, y, z) - s->within->bits + word;
        const uint64_t able =
            s->within->bits[i] &
            ((s->values->planes[s->digit].bits[i] ^ s->complement) | s->exceeds.bits[i]);
        uint64_t rest = able;
#pragma GCC unroll 6
        for (int face = 0; face < FACES; face++)
            rest ^= compare_prefixes(s, word, y, z, face, &(uint64_t){rest});
        s->fed.bits[i] = able ^ rest;
        s->rest.bits[i] = rest;
    }
}

static void seed_row(const search *s, int64_t y, int64_t z)
{
    for (int64_t word = 0; word < s->within->row_words; word++) {
        const uint64_t rest = vf_mask_row(&s->rest, y, z)[word];
        uint64_t seeds = 0;
#pragma GCC unroll 6
        for (int face = 0; face < FACES; face++) {
            uint64_t joined = rest & beside(&s->fed, word, y, z, face);
            compare_prefixes(s, word, y, z, face, &joined);
            seeds |= joined;
        }
        vf_mask_row(&s->seeds, y, z)[word] = seeds;
    }
}

static void choose_row(const vf_clusters *clusters, const vf_mask *seeds, unsigned faces, int64_t y,
                       int64_t z, uint8_t *choice)
{
    const vf_mask *within = clusters->pores;
    for (int64_t word = 0; word < within->row_words; word++) {
        const uint64_t bits =
            vf_mask_row(within, y, z)[word] &
            ((seeds ? vf_mask_row(seeds, y, z)[word] : 0) | on_faces(within, faces, word, y, z));
        for (uint64_t starts = bits & ~(bits << 1); starts; starts &= starts - 1) {
            const uint32_t cluster =
                vf_clusters_at(clusters, (int64_t[]){64 * word + __builtin_ctzll(starts), y, z});
#pragma omp atomic write
            choice[cluster] = 1;
        }
    }
}

/* Sets `reached` to the clusters that touch one of the faces, or hold one of the `seeds`. */
static vf_status flood(vf_context *context, const vf_mask *within, const vf_mask *seeds,
                       unsigned faces, vf_mask *reached)
{
    vf_clusters clusters;
    uint8_t *choice = NULL;
    vf_status status = vf_clusters_find(context, within, &clusters);
    if (status == VF_OK)
        status = VF_ALLOCATE(context, choice, clusters.numbers.count, "the pore clusters");
    if (status == VF_OK) {
#pragma omp parallel for collapse(2) num_threads(context->threads)
        for (int64_t z = 0; z < within->size[2]; z++)
            for (int64_t y = 0; y < within->size[1]; y++)
                choose_row(&clusters, seeds, faces, y, z, choice);
        vf_clusters_copy(context, &clusters, choice, (vf_mask *const[]){reached, NULL, NULL});
    }
    free(choice);
    vf_clusters_free(&clusters);
    return status;
}

vf_status vf_mask_flood(vf_context *context, const vf_mask *within, unsigned faces,
                        vf_mask *reached)
{
    return flood(context, within, NULL, faces, reached);
}

vf_status vf_mask_percolates(vf_context *context, const vf_mask *within, int axis, bool *percolates)
{
    vf_mask reached;
    uint64_t arrives = 0;
    VF_TRY(vf_mask_create(context, within->size, &reached));
    const vf_status status = vf_mask_flood(context, within, VF_LOW_FACE(axis), &reached);
#pragma omp parallel for collapse(2) num_threads(context->threads) reduction(| : arrives)
    for (int64_t z = 0; z < within->size[2]; z++)
        for (int64_t y = 0; y < within->size[1]; y++)
            for (int64_t word = 0; word < within->row_words; word++)
                arrives |= vf_mask_row(&reached, y, z)[word] &
                           on_faces(within, VF_HIGH_FACE(axis), word, y, z);
    vf_mask_free(&reached);
    *percolates = arrives != 0;
    return status;
}

static void for_each_row(const vf_context *context, const search *s,
                         void (*visit)(const search *s, int64_t y, int64_t z))
{
    const int64_t *size = s->within->size;
#pragma omp parallel for collapse(2) num_threads(context->threads)
    for (int64_t z = 0; z < size[2]; z++)
        for (int64_t y = 0; y < size[1]; y++)
            visit(s, y, z);
}

static vf_status find_digits(vf_context *context, search *s, vf_bit_planes *result)
{
    const int64_t *size = s->within->size, words = vf_mask_words(size);
    vf_mask *const masks[] = {&s->exceeds, &s->fed, &s->rest, &s->seeds};
    for (size_t i = 0; i < VF_COUNT(masks); i++)
        VF_TRY(vf_mask_create(context, size, masks[i]));
    VF_TRY(vf_bit_planes_create(context, size, s->values->count, result));
    for (s->digit = result->count - 1; s->digit >= 0; s->digit--) {
        vf_mask *plane = &result->planes[s->digit];
        VF_TRY(vf_progress(context, -1, "following paths %d%%",
                           100 - 100 * (s->digit + 1) / result->count));
        for_each_row(context, s, split_row);
        for_each_row(context, s, seed_row);
        VF_TRY(flood(context, &s->rest, &s->seeds, s->faces, plane));
#pragma omp parallel for num_threads(context->threads)
        for (int64_t word = 0; word < words; word++) {
            s->exceeds.bits[word] |= s->rest.bits[word] & ~plane->bits[word];
            plane->bits[word] |= s->fed.bits[word];
        }
    }
#pragma omp parallel for num_threads(context->threads)
    for (int64_t word = 0; word < (s->complement ? words : 0); word++)
        for (int digit = 0; digit < result->count; digit++)
            result->planes[digit].bits[word] ^= s->within->bits[word];
    return VF_OK;
}

vf_status vf_bottlenecks_find(vf_context *context, const vf_bit_planes *values,
                              const vf_mask *within, unsigned faces, vf_path_kind kind,
                              vf_bit_planes *bottlenecks)
{
    search s = {values, bottlenecks, within, faces,
                .complement = kind == VF_LOWEST_PATH ? UINT64_MAX : 0};
    *bottlenecks = (vf_bit_planes){0};
    const vf_status status = find_digits(context, &s, bottlenecks);
    vf_mask_free(&s.exceeds);
    vf_mask_free(&s.fed);
    vf_mask_free(&s.rest);
    vf_mask_free(&s.seeds);
    return status;
}

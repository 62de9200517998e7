/* Counts walls, films and specks, 64 voxels at a time. */
#include "image/texture.h"

#include <stdlib.h>

enum { VOXELS, WALLS, FILMS, AMID_PORES, SPECKS, COUNTS };
/* Fewer films or specks than this are chance, and count as none. */
enum { LEAST_FEATURES = 8 };

/* The `reach` is 1 along the axes that are long enough to have an interior, and otherwise 0. */
typedef struct {
    const vf_mask *mask;
    int reach[3];
} neighbourhood;

static uint64_t neighbours(const neighbourhood *n, const int64_t at[3], const int offset[3])
{
    const uint64_t *row = vf_mask_row(n->mask, at[1] + offset[1], at[2] + offset[2]);
    return vf_mask_shifted(n->mask, row, at[0], offset[0]);
}

static uint64_t interior_of_word(const neighbourhood *n, int64_t word)
{
    const int64_t count = VF_MIN(n->mask->size[0] - n->reach[0] - 64 * word, 64);
    return (count > 0 ? UINT64_MAX >> (64 - count) : 0) & ~(uint64_t)(word == 0 && n->reach[0]);
}

/* `at` holds a word's number in its row, and the row's y and z. */
static void count_word(const neighbourhood *n, const int64_t at[3], uint64_t counts[COUNTS])
{
    const uint64_t interior = interior_of_word(n, at[0]), own = neighbours(n, at, (int[3]){0});
    uint64_t thin[3] = {0}, closed[3] = {UINT64_MAX, UINT64_MAX, UINT64_MAX}, films = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (!n->reach[axis])
            continue;
        const uint64_t before =
                           neighbours(n, at, (int[]){-(axis == 0), -(axis == 1), -(axis == 2)}),
                       after = neighbours(n, at, (int[]){axis == 0, axis == 1, axis == 2});
        counts[WALLS] += (uint64_t)__builtin_popcountll((own ^ after) & interior);
        thin[axis] = before & after;
        closed[axis] = ~(before | after);
    }
    for (int axis = 0; axis < 3; axis++)
        films |= thin[axis] & closed[(axis + 1) % 3] & closed[(axis + 2) % 3];
    uint64_t amid = interior & thin[0] & thin[1] & thin[2];
    for (int i = 0; i < 27 && amid; i++)
        if (i != 27 / 2)
            amid &= neighbours(n, at, (int[]){i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1});
    counts[VOXELS] += (uint64_t)__builtin_popcountll(interior);
    counts[FILMS] += (uint64_t)__builtin_popcountll(films & ~own & interior);
    counts[AMID_PORES] += (uint64_t)__builtin_popcountll(amid);
    counts[SPECKS] += (uint64_t)__builtin_popcountll(amid & ~own);
}

static void count_interior(const vf_context *context, const neighbourhood *n, double sums[COUNTS])
{
    const int64_t *size = n->mask->size;
    uint64_t counts[COUNTS] = {0};
#pragma omp parallel for num_threads(context->threads) reduction(+ : counts[:COUNTS])
    for (int64_t z = n->reach[2]; z < size[2] - n->reach[2]; z++)
        for (int64_t y = n->reach[1]; y < size[1] - n->reach[1]; y++)
            for (int64_t word = 0; word < n->mask->row_words; word++)
                count_word(n, (int64_t[]){word, y, z}, counts);
    for (int i = 0; i < COUNTS; i++)
        sums[i] = (double)counts[i];
}

/* Gives each rank's box the layer round it, so that the boxes' interiors tile that of the whole. */
static vf_status widen(vf_context *context, const vf_part *pores, const int reach[3], vf_part *wide)
{
    vf_extent *extents = NULL;
    VF_TRY(vf_decomposition_create(context, pores->whole, pores->extents, &extents));
    for (vf_extent *box = extents; box < extents + vf_context_ranks(context); box++) {
        for (int axis = 0; axis < 3 && vf_voxel_count(box->size) > 0; axis++) {
            box->begin[axis] -= reach[axis];
            box->size[axis] += (int64_t)2 * reach[axis];
        }
        *box = vf_extent_overlap(*box, vf_extent_at((int64_t[3]){0}, pores->whole));
    }
    const vf_status status = vf_part_create(context, pores->whole, extents, wide);
    free(extents);
    VF_TRY(status);
    return vf_part_redistribute(context, pores, wide);
}

vf_status vf_texture_measure(vf_context *context, const vf_part *pores, vf_texture *texture)
{
    const int64_t *whole = pores->whole;
    const bool is_cut = vf_context_ranks(context) > 1;
    vf_part wide = {0};
    const neighbourhood n = {is_cut ? &wide.mask : &pores->mask,
                             {whole[0] > 2, whole[1] > 2, whole[2] > 2}};
    double sums[COUNTS] = {0};
    const vf_status status = is_cut ? widen(context, pores, n.reach, &wide) : VF_OK;
    if (status == VF_OK)
        count_interior(context, &n, sums);
    vf_part_free(&wide);
    VF_TRY(status);
    VF_TRY(vf_comm_sum(context, sums, COUNTS));
    const double walls = sums[WALLS] / VF_MAX((whole[0] > 1) + (whole[1] > 1) + (whole[2] > 1), 1);
    *texture = (vf_texture){walls / sums[VOXELS],
                            sums[FILMS] >= LEAST_FEATURES && walls > 0 ? sums[FILMS] / walls : 0,
                            sums[SPECKS] >= LEAST_FEATURES ? sums[SPECKS] / sums[AMID_PORES] : 0};
    return VF_OK;
}

/* Measures how deep in a pore each cell lies, by peeling the pore space one layer at a time. */
#include "domain/aggregates.h"

/* Deeper than this, inertia rather than the walls limits how fast flow responds to pressure. */
enum { MAX_DEPTH = 24 };

typedef struct {
    const vf_mask *mask;
    uint64_t beyond[3][2]; /* the bits past each face: pore unless it is a wall */
} layer;

/* The bits whose voxel is pore and, if `along_x`, whose two neighbours along x are too. */
static uint64_t core_of(const layer *from, int64_t word, int64_t y, int64_t z, bool along_x)
{
    const vf_mask *mask = from->mask;
    if (y < 0 || y >= mask->size[1])
        return from->beyond[1][y > 0];
    if (z < 0 || z >= mask->size[2])
        return from->beyond[2][z > 0];
    const uint64_t *row = vf_mask_row(mask, y, z);
    if (!along_x)
        return row[word];
    const uint64_t before = (word > 0 ? row[word - 1] : from->beyond[0][0]) >> 63;
    const uint64_t after = word + 1 < mask->row_words
                               ? row[word + 1] << 63
                               : (from->beyond[0][1] & 1) << ((mask->size[0] - 1) % 64);
    return row[word] & (row[word] << 1 | before) & (row[word] >> 1 | after);
}

/* Peeling by faces and by edges in turn makes the layers nearly round. Returns whether any is left.
 */
static bool peel(const vf_context *context, const layer *from, bool edges, vf_mask *to,
                 const vf_cells *cells, uint8_t *depth)
{
    uint64_t left = 0;
#pragma omp parallel for collapse(2) num_threads(context->threads) reduction(| : left)
    for (int64_t z = 0; z < to->size[2]; z++)
        for (int64_t y = 0; y < to->size[1]; y++)
            for (int64_t word = 0; word < to->row_words; word++) {
                uint64_t core = core_of(from, word, y, z, true);
                for (int side = -1; side <= 1 && core; side += 2) {
                    core &= core_of(from, word, y + side, z, edges) &
                            core_of(from, word, y, z + side, edges);
                    if (edges)
                        core &= core_of(from, word, y + side, z - 1, false) &
                                core_of(from, word, y + side, z + 1, false);
                }
                vf_mask_row(to, y, z)[word] = core;
                left |= core;
                for (; core; core &= core - 1)
                    depth[vf_cells_at(cells,
                                      (int64_t[]){64 * word + __builtin_ctzll(core), y, z})]++;
            }
    return left != 0;
}

vf_status vf_depths_measure(vf_context *context, const vf_domain *domain, uint8_t *depth)
{
    const vf_cells *cells = &domain->numbers;
    const vf_box *box = &domain->box;
    layer from = {.mask = cells->pores};
    for (int axis = 0; axis < 3; axis++)
        for (int end = 0; end < 2; end++)
            from.beyond[axis][end] =
                box->face[axis] == VF_FACE_WALL && !box->cut[axis][end] ? 0 : UINT64_MAX;
    vf_mask peeled[2] = {0};
    vf_status status = vf_mask_create(context, from.mask->size, &peeled[0]);
    if (status == VF_OK)
        status = vf_mask_create(context, from.mask->size, &peeled[1]);
    for (int i = 0; status == VF_OK && i < MAX_DEPTH; from.mask = &peeled[i++ % 2])
        if (!peel(context, &from, i % 2, &peeled[i % 2], cells, depth))
            break;
    vf_mask_free(&peeled[0]);
    vf_mask_free(&peeled[1]);
    return status;
}

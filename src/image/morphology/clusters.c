/* Labels clusters by union-find over runs, on many threads at once. */
#include "image/morphology/clusters.h"

#include "base/memory.h"

#include <stdlib.h>

/* Returns the run of the pore at x in the row that starts at word `row`. */
static inline uint32_t run_at(const vf_clusters *c, int64_t row, int64_t x)
{
    const int64_t word = row + (x >> 6);
    return c->runs.before[word] - 1 +
           (uint32_t)__builtin_popcountll(c->run_starts.bits[word] << (~x & 63));
}

static vf_status find_runs(vf_context *context, vf_clusters *c)
{
    const vf_mask *pores = c->pores;
    VF_TRY(vf_mask_create(context, pores->size, &c->run_starts));
#pragma omp parallel for num_threads(context->threads)
    for (int64_t row = 0; row < pores->size[1] * pores->size[2]; row++) {
        const uint64_t *bits = vf_mask_row(pores, row, 0);
        for (int64_t word = 0; word < pores->row_words; word++)
            vf_mask_row(&c->run_starts, row, 0)[word] =
                bits[word] & ~vf_mask_shifted(pores, bits, word, -1);
    }
    VF_TRY(vf_numbering_create(context, &c->run_starts, &c->runs));
    VF_TRY(VF_ALLOCATE(context, c->parent, c->runs.count, "the pore clusters"));
#pragma omp parallel for num_threads(context->threads)
    for (uint32_t run = 0; run < c->runs.count; run++)
        atomic_init(&c->parent[run], run);
    return vf_mask_create(context, (int64_t[]){c->runs.count, 1, 1}, &c->roots);
}

/* This is safe on many threads at once, because it only ever points a run at an ancestor. */
static inline uint32_t root_halving_path(_Atomic uint32_t *parents, uint32_t run)
{
    for (uint32_t parent; (parent = parents[run]) != run;) {
        const uint32_t grandparent = parents[parent];
        if (grandparent != parent)
            atomic_store_explicit(&parents[run], grandparent, memory_order_relaxed);
        run = grandparent;
    }
    return run;
}

static void join_concurrently(_Atomic uint32_t *parents, uint32_t a, uint32_t b)
{
    for (;;) {
        a = root_halving_path(parents, a);
        b = root_halving_path(parents, b);
        uint32_t later = VF_MAX(a, b);
        if (a == b || atomic_compare_exchange_weak(&parents[later], &later, VF_MIN(a, b)))
            return;
    }
}

/* Joins the `contacts` in a word of one row to the pores at x + dx in another. */
static inline void join_contacts(const vf_clusters *c, const uint64_t *row, const uint64_t *other,
                                 int64_t word, int dx, uint64_t contacts)
{
    for (; contacts; contacts &= contacts - 1) {
        const int64_t x = 64 * word + __builtin_ctzll(contacts);
        join_concurrently(c->parent, run_at(c, row - c->pores->bits, x),
                          run_at(c, other - c->pores->bits, x + dx));
    }
}

/* Returns the last bit of each stretch of `contacts` that has no bit of `implied`. A carry from a
 * stretch's first bit only gets to its last if there is no gap. */
static uint64_t needed_contacts(uint64_t contacts, uint64_t implied)
{
    const uint64_t firsts = contacts & ~(contacts << 1), lasts = contacts & ~(contacts >> 1);
    return ((contacts & ~implied & ~lasts) + firsts) & lasts & ~implied;
}

/* Two pores that touch across z are joined already if the two in the rows before are pores too. */
static void join_row_by_faces(const vf_clusters *c, int64_t y, int64_t z)
{
    const int64_t words = c->pores->row_words, slice = words * c->pores->size[1];
    const uint64_t *row = vf_mask_row(c->pores, y, z);
    for (int64_t word = 0; word < words; word++) {
        const uint64_t across_y = y > 0 ? row[word] & row[word - words] : 0;
        if (across_y)
            join_contacts(c, row, row - words, word, 0, needed_contacts(across_y, 0));
        if (z == 0)
            continue;
        const uint64_t implied = y > 0 ? across_y & row[word - words - slice] : 0;
        join_contacts(c, row, row - slice, word, 0,
                      needed_contacts(row[word] & row[word - slice], implied));
    }
}

/* Two pores that share an edge are joined already unless both other voxels at that edge
 * are solid. */
static void join_row_by_edges(const vf_clusters *c, int64_t y, int64_t z)
{
    const vf_mask *pores = c->pores;
    const uint64_t *row = vf_mask_row(pores, y, z);
    for (int axis = 1; axis < 3; axis++) {
        if ((axis == 1 ? y : z) == 0)
            continue;
        const uint64_t *other = vf_mask_row(pores, y - (axis == 1), z - (axis == 2));
        for (int64_t word = 0; word < pores->row_words; word++)
            for (int dx = -1; dx <= 1; dx += 2)
                join_contacts(c, row, other, word, dx,
                              row[word] & ~other[word] & vf_mask_shifted(pores, other, word, dx) &
                                  ~vf_mask_shifted(pores, row, word, dx));
    }
    for (int64_t beside = y - 1; z > 0 && beside <= y + 1; beside += 2) {
        if (beside < 0 || beside == pores->size[1])
            continue;
        const uint64_t *other = vf_mask_row(pores, beside, z - 1);
        const uint64_t *a = vf_mask_row(pores, beside, z), *b = vf_mask_row(pores, y, z - 1);
        for (int64_t word = 0; word < pores->row_words; word++)
            join_contacts(c, row, other, word, 0, row[word] & other[word] & ~a[word] & ~b[word]);
    }
}

static vf_status join_and_number(vf_context *context, vf_clusters *c,
                                 void (*join_row)(const vf_clusters *c, int64_t y, int64_t z))
{
    const int64_t *size = c->pores->size;
#pragma omp parallel for collapse(2) num_threads(context->threads)                                 \
    schedule(dynamic, vf_batch_size(context, size[1] * size[2]))
    for (int64_t z = 0; z < size[2]; z++)
        for (int64_t y = 0; y < size[1]; y++)
            join_row(c, y, z);
#pragma omp parallel for num_threads(context->threads)
    for (int64_t word = 0; word < c->roots.row_words; word++) {
        uint64_t roots = 0;
        for (int64_t run = 64 * word, end = VF_MIN(run + 64, c->runs.count); run < end; run++)
            roots |= (uint64_t)(c->parent[run] == run) << (run & 63);
        c->roots.bits[word] = roots;
    }
    vf_numbering_free(&c->numbers);
    return vf_numbering_create(context, &c->roots, &c->numbers);
}

vf_status vf_clusters_find(vf_context *context, const vf_mask *pores, vf_clusters *clusters)
{
    *clusters = (vf_clusters){.pores = pores};
    VF_TRY(find_runs(context, clusters));
    return join_and_number(context, clusters, join_row_by_faces);
}

vf_status vf_clusters_join_by_edges(vf_context *context, vf_clusters *clusters)
{
    return join_and_number(context, clusters, join_row_by_edges);
}

void vf_clusters_free(vf_clusters *clusters)
{
    vf_mask_free(&clusters->run_starts);
    vf_mask_free(&clusters->roots);
    vf_numbering_free(&clusters->runs);
    vf_numbering_free(&clusters->numbers);
    free((void *)clusters->parent);
    clusters->parent = NULL;
}

static inline uint32_t cluster_of(const vf_clusters *c, uint32_t run)
{
    return vf_numbering_at(&c->numbers, (int64_t[]){root_halving_path(c->parent, run), 0, 0});
}

uint32_t vf_clusters_at(const vf_clusters *clusters, const int64_t at[3])
{
    const vf_mask *pores = clusters->pores;
    return cluster_of(clusters,
                      run_at(clusters, vf_mask_row(pores, at[1], at[2]) - pores->bits, at[0]));
}

void vf_clusters_copy(const vf_context *context, const vf_clusters *clusters, const uint8_t *choice,
                      vf_mask *const masks[3])
{
    const int64_t words = vf_mask_words(clusters->pores->size);
#pragma omp parallel for num_threads(context->threads)
    for (int64_t word = 0; word < words; word++) {
        uint64_t bits = clusters->pores->bits[word], chosen[3] = {0};
        /* A run that reaches bit 0 without starting there is the previous word's last. */
        uint32_t run =
            clusters->runs.before[word] - (uint32_t)(bits & ~clusters->run_starts.bits[word] & 1);
        for (; bits; run++) {
            const uint64_t lowest_run = bits & ~(bits + (bits & -bits));
            const uint8_t wanted = choice[cluster_of(clusters, run)];
            for (int i = 0; i < 3; i++)
                chosen[i] |= wanted >> i & 1 ? lowest_run : 0;
            bits ^= lowest_run;
        }
        for (int i = 0; i < 3; i++)
            if (masks[i])
                masks[i]->bits[word] = chosen[i];
    }
}

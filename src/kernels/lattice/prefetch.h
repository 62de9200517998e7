/* Asks early for memory that a step will need. A CPU has more streams to follow than its hardware
 * prefetcher does. For a GPU most of these are empty, and scout.h looks further ahead. */
#ifndef VF_KERNELS_LATTICE_PREFETCH_H
#define VF_KERNELS_LATTICE_PREFETCH_H

#include "kernels/lattice/links.h"
#include "kernels/lattice/storage.h"

#ifdef VF_VECTOR_BYTES
#define VF_CACHE_LINE 64U
#define VF_CELLS_AHEAD 64U

/* Each vector prefetches this many of a pair's two directions. Vectors that are less than a cache
 * line take turns. */
#define VF_TURNS (VF_VECTOR_BYTES < VF_CACHE_LINE ? 1U : 2U)

VF_FN void vf_prefetch_own(vf_args args, uint cell)
{
    const size_t stride = VF_INTEGER(args, VF_POPULATIONS_STRIDE), ahead = cell + VF_CELLS_AHEAD;
    VF_PREFETCH(args, 0, vf_stored, ahead);
    for (uint turn = 0U; turn < VF_TURNS; turn++) {
        VF_UNROLL
        for (int b = 1; b < VF_POPULATION_BUFFERS; b++)
            VF_PREFETCH(args, b, vf_stored, (cell / VF_LANES + turn) % 2U * stride + ahead);
    }
}

/* In open flow, the cells to come link as these do. */
VF_FN void vf_prefetch_alike(vf_args args, vf_links links, uint cell)
{
    const size_t ahead = 2U * VF_CELLS_AHEAD;
    VF_PREFETCH(args, 0, vf_stored, cell + ahead);
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++)
        VF_PREFETCH(args, vf_buffer_of(q), vf_stored, vf_links_first_slot(links, q) + ahead);
}

VF_FN void vf_prefetch_linked(vf_args args, vf_links links, uint cell)
{
    const size_t last = VF_INTEGER(args, VF_STATE_CELLS) - 1U, ahead = cell + VF_CELLS_AHEAD;
    const size_t bases = (ahead < last ? ahead : last) / VF_GROUP * VF_BASE_WORDS;
    VF_PREFETCH(args, VF_LINKED_BASES, uint,
                bases + (size_t)3 * VF_BASE_WORDS + cell % VF_GROUP / 2U);
    const uint codes = VF_UINTS(args, VF_LINKED_BASES)[bases + VF_CODE_START_WORD];
    if (codes != VF_NO_CODES) {
        VF_UNROLL
        for (int i = 0; i < VF_CODE_WORDS; i++)
            VF_PREFETCH(args, VF_LINKED_CODES + i, uint, (size_t)codes + cell % VF_GROUP);
    }
    if (VF_HAS_SPARSE_CODES(args)) {
        vf_prefetch_alike(args, links, cell);
        return;
    }
    for (uint turn = 0U; turn < VF_TURNS; turn++) {
        const uint *base = &VF_UINTS(args, VF_LINKED_BASES)[bases + (cell / VF_LANES + turn) % 2U];
        VF_UNROLL
        for (int b = 1; b < VF_POPULATION_BUFFERS; b++)
            VF_PREFETCH(args, b, vf_stored, (size_t)base[2 * b - 2] + cell % VF_GROUP);
    }
}
#else
#define vf_prefetch_own(args, cell)
#define vf_prefetch_linked(args, links, cell)
#endif

/* An odd step prefetches the cells' own slots, since its links at walls lead to a few of them.
 * Halves are mostly used in open flow, and there the addresses would only take up registers. */
#if defined(VF_ON_NVIDIA) && !defined(VF_F16)
VF_FN void vf_prefetch_walls(vf_args args, uint cell)
{
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++)
        VF_PREFETCH_LINE(VF_SCALARS(args, vf_buffer_of(q)) + VF_OWN_SLOT(args, q, cell));
}
#elif defined(VF_VECTOR_BYTES)
VF_FN void vf_prefetch_walls(vf_args args, uint cell)
{
    if (!VF_HAS_SPARSE_CODES(args))
        vf_prefetch_own(args, cell);
}
#else
#define vf_prefetch_walls(args, cell)
#endif

/* GLSL has no prefetch, so where walls are many it reads those slots: each thread one direction of
 * each pair. The result is 0, but the reads stay only if it is used. */
#ifdef VF_GLSL
VF_FN uint vf_touch_walls(vf_args args, uint cell)
{
    const uint slot = cell + cell % 2U * VF_INTEGER(args, VF_POPULATIONS_STRIDE);
    uint bits = 0U;
    if (!VF_HAS_SPARSE_CODES(args)) {
        VF_UNROLL
        for (int b = 1; b < VF_POPULATION_BUFFERS; b++)
            bits |= floatBitsToUint(float(VF_READ(args, b, slot)));
    }
    return bits & vf_hidden_zero(args);
}
#else
#define vf_touch_walls(args, cell) 0U
#endif

#endif

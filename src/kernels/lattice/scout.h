/* On a GPU, one group in every few is a scout: it brings into the cache what later cells will need.
 * Its threads ask for consecutive cache lines, so the memory sees long runs, and later threads wait
 * only for the cache.
 *
 * GLSL has no prefetch and reads instead. Its reads stay only if their result is used, so these
 * functions return a 0 for the caller to add to its cell. They pay only in f16. */
#ifndef VF_KERNELS_LATTICE_SCOUT_H
#define VF_KERNELS_LATTICE_SCOUT_H

#include "kernels/lattice/links.h"
#include "kernels/lattice/storage.h"

/* One touch fetches a span of so many words. */
#if defined(VF_GLSL) && defined(VF_F16)
#define VF_SPAN_WORDS 16U
#define VF_TOUCH_STORED(args, b, at) floatBitsToUint(VF_READ(args, b, at))
#define VF_TOUCH_INDEX VF_LOAD_INDEX
#elif defined(__CUDACC__) || defined(VF_OPENCL) || defined(VF_PREFETCH_LINE)
#define VF_SPAN_WORDS 32U

VF_FN uint vf_touch(VF_GLOBAL const void *from)
{
    VF_PREFETCH_LINE(from);
    return 0U;
}
#define VF_TOUCH_STORED(args, b, at) vf_touch((VF_GLOBAL const vf_stored *)(args)->buffer[b] + (at))
#define VF_TOUCH_INDEX(args, b, at) vf_touch(VF_UINTS(args, b) + (at))
#endif

#ifdef VF_SPAN_WORDS
#if defined(VF_F16)
#define VF_SPAN_CELLS (2U * VF_SPAN_WORDS)
#elif defined(VF_F64)
#define VF_SPAN_CELLS (VF_SPAN_WORDS / 2U)
#else
#define VF_SPAN_CELLS VF_SPAN_WORDS
#endif
#define VF_SCOUT_LEAD(args) VF_INTEGER(args, VF_LINKED_LEAD)

VF_FN bool vf_is_scout(vf_args args, uint cell)
{
    return cell / VF_GROUP % VF_SPAN_CELLS == 0U && VF_SCOUT_LEAD(args) != 0U;
}

/* Spreads a group's threads over consecutive spans, and returns the first cell of this thread's. */
VF_FN uint vf_scouted_cell(uint cell)
{
    return cell + cell % VF_GROUP * (VF_SPAN_CELLS - 1U);
}

/* Returns the cell that this thread scouts in a launch that goes forward, or 0 if it has none. */
VF_FN uint vf_scouted_ahead(vf_args args, uint cell)
{
    const uint later = vf_scouted_cell(cell) + VF_SCOUT_LEAD(args);
    return vf_is_scout(args, cell) && later + VF_SCOUT_LEAD(args) < VF_INTEGER(args, VF_STATE_CELLS)
               ? later
               : 0U;
}

VF_FN uint vf_touch_bases(vf_args args, uint cell)
{
    const uint word = cell / VF_GROUP * VF_BASE_WORDS;
    uint bits = 0U;
    VF_UNROLL
    for (uint i = 0U; i < VF_SPAN_CELLS; i += VF_SPAN_WORDS)
        bits |= VF_TOUCH_INDEX(args, VF_LINKED_BASES, word + i * VF_BASE_WORDS / VF_GROUP);
    return bits;
}

VF_FN uint vf_touch_codes(vf_args args, uint cell)
{
    const vf_quad starts =
        VF_LOAD_QUAD(args, VF_LINKED_BASES, (cell / VF_GROUP + 1U) * (VF_BASE_WORDS / 4U) - 1U);
    if (starts.w == VF_NO_CODES)
        return 0U;
    uint bits = VF_TOUCH_INDEX(args, VF_LINKED_ESCAPES, starts.z);
    VF_UNROLL
    for (int word = 0; word < VF_CODE_WORDS; word++) {
        VF_UNROLL
        for (uint i = 0U; i < VF_SPAN_CELLS; i += VF_SPAN_WORDS)
            bits |= VF_TOUCH_INDEX(args, VF_LINKED_CODES + word, starts.w + i);
    }
    return bits;
}

VF_FN uint vf_touch_own(vf_args args, uint cell)
{
    uint bits = 0U;
    VF_UNROLL
    for (int q = 0; q < VF_Q; q++)
        bits |= VF_TOUCH_STORED(args, vf_buffer_of(q), VF_OWN_SLOT(args, q, cell));
    return bits;
}

/* In open flow, the cell `later` links as the group of `cell` does. */
VF_FN uint vf_touch_alike(vf_args args, uint cell, uint later)
{
    const uint last = 2U * VF_INTEGER(args, VF_POPULATIONS_STRIDE) - 1U;
    const vf_links links = vf_links_load(args, cell);
    uint bits = VF_TOUCH_STORED(args, 0, later);
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++) {
        const uint slot = links.bases[q - 1] + 1U + later - cell / VF_GROUP * VF_GROUP;
        bits |= VF_TOUCH_STORED(args, vf_buffer_of(q), slot < last ? slot : last);
    }
    return bits;
}

/* An even step goes through the cells backward. */
VF_FN uint vf_scout_even(vf_args args, uint cell)
{
    if (!vf_is_scout(args, cell) || cell < VF_SCOUT_LEAD(args))
        return 0U;
    return vf_touch_own(args, vf_scouted_cell(cell) - VF_SCOUT_LEAD(args)) & vf_hidden_zero(args);
}

/* The bases tell where the codes are, so they are fetched twice as far ahead. */
VF_FN uint vf_scout_odd(vf_args args, uint cell)
{
    if (!vf_is_scout(args, cell))
        return 0U;
    const uint later = vf_scouted_cell(cell) + VF_SCOUT_LEAD(args);
    if (later + VF_SCOUT_LEAD(args) >= VF_INTEGER(args, VF_STATE_CELLS))
        return 0U;
    uint bits = vf_touch_bases(args, later + VF_SCOUT_LEAD(args));
    bits |=
        VF_HAS_SPARSE_CODES(args) ? vf_touch_alike(args, cell, later) : vf_touch_own(args, later);
    return (bits | vf_touch_codes(args, later)) & vf_hidden_zero(args);
}
#else
#define vf_scout_even(args, cell) 0U
#define vf_scout_odd(args, cell) 0U
#endif

#endif

/* Unpacks a cell's links; layout.h describes the format. */
#ifndef VF_KERNELS_LATTICE_LINKS_H
#define VF_KERNELS_LATTICE_LINKS_H

#include "kernels/lattice/layout.h"

VF_STRUCT(vf_links)
{
    vf_index codes[VF_CODE_WORDS];
    uint bases[VF_BASE_WORDS];
    bool are_regular;
};

VF_FN void vf_codes_load(vf_args args, uint at, VF_OUT vf_index codes[VF_CODE_WORDS])
{
    VF_UNROLL
    for (int i = 0; i < VF_CODE_WORDS; i++)
        codes[i] = VF_LOAD_INDEX(args, VF_LINKED_CODES + i, at);
}

VF_FN vf_links vf_links_load(vf_args args, uint cell)
{
    const uint group = cell / VF_GROUP;
    const bool sparse = VF_HAS_SPARSE_CODES(args);
    vf_links links;
    VF_UNROLL
    for (int i = 0; i < VF_CODE_WORDS; i++)
        links.codes[i] = vf_regular_codes(i) * (cell % VF_GROUP + 1U + VF_LANE);
    if (!sparse) /* Dense codes can be loaded without waiting for the bases. */
        vf_codes_load(args, cell, links.codes);
    VF_UNROLL
    for (uint i = 0U; i < VF_BASE_WORDS; i += 4U) {
        const vf_quad four =
            VF_LOAD_QUAD(args, VF_LINKED_BASES, group * (VF_BASE_WORDS / 4U) + i / 4U);
        links.bases[i] = four.x;
        links.bases[i + 1U] = four.y;
        links.bases[i + 2U] = four.z;
        links.bases[i + 3U] = four.w;
    }
    links.are_regular = sparse && links.bases[VF_CODE_START_WORD] == VF_NO_CODES;
    if (sparse && !links.are_regular)
        vf_codes_load(args, links.bases[VF_CODE_START_WORD] + cell % VF_GROUP, links.codes);
    return links;
}

#define VF_LINK_CODE(word, q) (((word) >> (8 * (((q)-1) % 4))) & 255U)

/* slot[q] is where the population that leaves in direction q goes, for q from 1. */
VF_FN void vf_links_unpack(vf_args args, vf_links links, uint cell, VF_OUT vf_index slot[VF_Q])
{
    if (VF_LANES == 1U && links.are_regular) {
        VF_UNROLL
        for (int q = 1; q < VF_Q; q++)
            slot[q] = links.bases[q - 1] + (cell % VF_GROUP + 1U + VF_LANE);
        return;
    }
    const uint stride = VF_INTEGER(args, VF_POPULATIONS_STRIDE);
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++) {
        const vf_index code = VF_LINK_CODE(links.codes[(q - 1) / 4], q);
        const vf_index bounced = vf_first_slot(vf_opposite(q), stride) + cell + VF_LANE;
        slot[q] = VF_SELECT(code == VF_CODE_WALL, bounced, links.bases[q - 1] + code);
    }

    const vf_index first_escape = links.codes[VF_CODE_WORDS - 1] >> 16;
    if (VF_RARELY(VF_ANY(first_escape != 0U))) {
        vf_index next = links.bases[VF_ESCAPE_START_WORD] +
                        VF_SELECT(first_escape != 0U, first_escape - 1U, first_escape);
        VF_UNROLL
        for (int q = 1; q < VF_Q; q++) {
            const vf_index code = VF_LINK_CODE(links.codes[(q - 1) / 4], q);
            slot[q] = VF_SELECT(code == VF_CODE_ESCAPE,
                                VF_GATHER_INDEX(args, VF_LINKED_ESCAPES, next), slot[q]);
            next = VF_SELECT(code == VF_CODE_ESCAPE, next + 1U, next);
        }
    }
}

#define VF_INDEX_IF(test, value) VF_SELECT(test, 0U * VF_LANE + (value), 0U * VF_LANE)
#define VF_ONE_IF(test) VF_REAL_OF_INDEX(VF_INDEX_IF(test, 1U))

/* Returns the cell that has a slot. */
VF_FN vf_index vf_link_end(vf_index slot, uint stride)
{
    return VF_SELECT(slot < slot - stride, slot, slot - stride);
}

/* Tells whether, in every direction, several lanes link to consecutive slots. Codes that count up
 * could include a wall's only after an escape's or before a 0, and no code is 0. */
VF_FN bool vf_links_are_consecutive(vf_links links)
{
    const vf_index last = links.codes[VF_CODE_WORDS - 1];
    vf_index differs = last ^ ((VF_FIRST_LANE(last) & 0xffffU) + 0x0101U * VF_LANE);
    VF_UNROLL
    for (int i = 0; i < VF_CODE_WORDS - 1; i++)
        differs |= links.codes[i] ^ (VF_FIRST_LANE(links.codes[i]) + 0x01010101U * VF_LANE);
    return VF_LANES > 1U && (links.are_regular || !VF_ANY(differs != 0U));
}

VF_FN uint vf_links_first_slot(vf_links links, int q)
{
    return links.bases[q - 1] + VF_LINK_CODE(VF_FIRST_LANE(links.codes[(q - 1) / 4]), q);
}

#endif

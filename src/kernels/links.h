/* Unpacks a cell's links; interface.h describes the format. */
#ifndef VF_KERNELS_LINKS_H
#define VF_KERNELS_LINKS_H

#include "kernels/interface.h"

VF_FN vf_index vf_link_code(const vf_index words[VF_CODE_WORDS], int q)
{
    return (words[(q - 1) / 4] >> (8 * ((q - 1) % 4))) & 255U;
}

/* slot[q] is where the population that leaves in direction q goes, for q from 1. */
VF_FN void vf_links_load(vf_args args, uint cell, VF_OUT vf_index slot[VF_Q])
{
    const vf_offset group = cell / VF_GROUP;
    const uint stride = VF_INTEGER(args, VF_INTEGER_STRIDE);

    vf_index words[VF_CODE_WORDS];
    VF_UNROLL
    for (uint i = 0U; i < VF_CODE_WORDS; i++)
        words[i] = VF_LOAD_INDEX(args, VF_BUFFER_CODES,
                                 (group * VF_CODE_WORDS + i) * VF_GROUP + cell % VF_GROUP);
    uint bases[VF_BASE_WORDS];
    VF_UNROLL
    for (uint i = 0U; i < VF_BASE_WORDS; i += 4U) {
        const vf_quad four =
            VF_LOAD_QUAD(args, VF_BUFFER_BASES, group * (VF_BASE_WORDS / 4U) + i / 4U);
        bases[i] = four.x;
        bases[i + 1U] = four.y;
        bases[i + 2U] = four.z;
        bases[i + 3U] = four.w;
    }

    VF_UNROLL
    for (int q = 1; q < VF_Q; q++) {
        const vf_index code = vf_link_code(words, q);
        const vf_index bounced = vf_first_slot(vf_opposite(q), stride) + cell + VF_LANE;
        slot[q] = VF_SELECT(code == VF_CODE_WALL, bounced, bases[q - 1] + code);
    }

    const vf_index first_escape = words[VF_CODE_WORDS - 1U] >> 16;
    if (VF_ANY(first_escape != 0U)) {
        vf_index next = bases[VF_ESCAPE_START_WORD] +
                        VF_SELECT(first_escape != 0U, first_escape - 1U, first_escape);
        VF_UNROLL
        for (int q = 1; q < VF_Q; q++) {
            const vf_index code = vf_link_code(words, q);
            slot[q] = VF_SELECT(code == VF_CODE_ESCAPE,
                                VF_GATHER_INDEX(args, VF_BUFFER_ESCAPES, next), slot[q]);
            next = VF_SELECT(code == VF_CODE_ESCAPE, next + 1U, next);
        }
    }
}

#endif

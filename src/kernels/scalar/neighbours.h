/* A stencil's table has an entry for each face of a cell. It is the number of the cell behind the
 * face, which may lie across a periodic face or be a ghost cell of another rank, or else one of the
 * four values below.
 *
 * A cell stores its six entries as codes of ten bits, three to a word. The last four codes are
 * those values. Any other is added to a base that a group of cells shares for that face. Where the
 * group's neighbours lie too far apart for that, the sum is a place in a list of far neighbours. */
#ifndef VF_KERNELS_SCALAR_NEIGHBOURS_H
#define VF_KERNELS_SCALAR_NEIGHBOURS_H

#include "dialect/dialect.h"
#include "kernels/lattice/layout.h"

#define VF_STENCIL_FACES 6
#define VF_STENCIL_WORDS 2
#define VF_STENCIL_SHIFT(face) VF_CAST(uint, 10 * ((face) % 3))
#define VF_STENCIL_CODE 0x3ffU
#define VF_STENCIL_FAR_BASE 0x80000000U

/* The neighbour is the cell's own image, with the opposite sign in a mirror face. */
#define VF_NEIGHBOUR_MIRROR 0xfffffffcU
#define VF_NEIGHBOUR_SLIP 0xfffffffdU
/* There is no neighbour, but a wall of the box, or a solid voxel or surface. */
#define VF_NEIGHBOUR_WALL 0xfffffffeU
#define VF_NEIGHBOUR_SOLID 0xffffffffU

VF_FN uint vf_stencil_neighbour(vf_args args, uint cell, int face)
{
    const uint word = VF_LOAD_INDEX(args, VF_STENCIL_CODES + face / 3, cell);
    const uint code = word >> VF_STENCIL_SHIFT(face) & VF_STENCIL_CODE;
    if (code >= (VF_NEIGHBOUR_MIRROR & VF_STENCIL_CODE))
        return code | ~VF_STENCIL_CODE;
    const uint row = cell / VF_GROUP * VF_CAST(uint, VF_STENCIL_FACES);
    const uint sum = VF_LOAD_INDEX(args, VF_STENCIL_BASES, row + VF_CAST(uint, face)) + code;
    return sum < VF_STENCIL_FAR_BASE
               ? sum
               : VF_LOAD_INDEX(args, VF_STENCIL_FAR, sum - VF_STENCIL_FAR_BASE);
}

#endif

/* Describes how the host lays out the lattice's tables on a device, and how the kernels read
 * them. */
#ifndef VF_KERNELS_LATTICE_LAYOUT_H
#define VF_KERNELS_LATTICE_LAYOUT_H

#include "physics/moments.h"

/* Cells come in groups. A domain is padded to whole groups with cells that are walled all round. */
#define VF_GROUP 32U

/* ---- Populations ----
 * The first buffer holds the rest direction. Each of the others holds a pair of opposite
 * directions, as two arrays that are `stride` apart. A slot is an index into such a buffer, so one
 * 32-bit number can name a neighbour's population or, at a wall, the cell's own opposite one.
 *
 * These buffers are the first of every kernel that takes them. */
#define VF_POPULATION_BUFFERS 10

VF_FN int vf_buffer_of(int q)
{
    return (q + 1) / 2;
}

/* A list of links names a buffer by a bit. Given an index, a GPU's compiler would keep an array of
 * the buffers in slow memory. */
VF_FN uint vf_buffer_bit(int q)
{
    return 1U << vf_buffer_of(q);
}

VF_FN uint vf_first_slot(int q, uint stride)
{
    return q > 0 && q % 2 == 0 ? stride : 0U;
}

/* ---- Links ----
 * The link of a cell in direction q is the slot of direction q in the neighbour there. It is stored
 * as a code of one byte, from 1, which is added to a base that the group shares.
 *
 * For each group, `bases` holds a base for each of the directions 1 to 18, and then the places
 * where its escapes and its codes start. The five buffers of `codes` hold a word for each cell,
 * with four codes to a word. A link that is too far from its base is kept as a whole slot in
 * `escapes`, which ends with one spare word. The top half of a cell's fifth word is 0, or 1 + the
 * place of its first escape among its group's.
 *
 * In a regular group, every code is 1 + the cell's place in the group. Where most groups are
 * regular the codes are sparse: only the other groups have any. Otherwise a cell's codes are at its
 * own number. */
#define VF_BASE_WORDS 20U
#define VF_ESCAPE_START_WORD 18
#define VF_CODE_START_WORD 19
#define VF_NO_CODES 0xffffffffU
#define VF_CODE_WORDS 5
#define VF_CODE_ESCAPE 254U
#define VF_CODE_WALL 255U

/* Returns a word of codes of the first cell of a regular group. */
VF_FN uint vf_regular_codes(int word)
{
    return word == VF_CODE_WORDS - 1 ? 0x0101U : 0x01010101U;
}

#define VF_HAS_SPARSE_CODES(args) (VF_INTEGER(args, VF_LINKED_HAS_SPARSE_CODES) != 0U)

/* Returns a 0 that no compiler can know, since there are fewer than 2³¹ cells. */
VF_FN uint vf_hidden_zero(vf_args args)
{
    return VF_INTEGER(args, VF_STATE_CELLS) >> 31;
}

/* No scout covers more cells than this; see scout.h. */
#define VF_LEAD_UNIT 2048U

/* ---- Swaps ----
 * A swap is a vf_quad. It has two slots in x and y, their buffers' bits in the two halves of z, and
 * 1 in w if the populations change sign. */

/* ---- Halo links ----
 * Each is two words: a slot, and its buffer's bit. That has this flag too if the link is reflected
 * by a mirror face. */
#define VF_HALO_NEGATED 1U

/* ---- Wall links ----
 * Each is a vf_quad, with the wall's slot in x and its buffer's bit in z. One of the values below,
 * in w, tells what lies behind the cell. Then y is the slot of the neighbour there, or the link's
 * place among the halo's outgoing values. The link's weight multiplies the arriving population less
 * the departing one, and its push is what a moving wall adds.
 *
 * A link through a pressure face has VF_LINK_IS_OPEN in w. Its weight is its direction's, and its
 * push is the face's ρ − 1. */
#define VF_BEHIND_NOTHING 0U
#define VF_BEHIND_CELL 1U
#define VF_BEHIND_HALO 2U
#define VF_LINK_IS_OPEN 3U

/* ---- Totals ----
 * Each of `items` work items writes its sum of quantity i at i × items + item. The velocity has
 * three components. Only a pair of surveys finds the last two. */
#define VF_TOTAL_VELOCITY 0
#define VF_TOTAL_SPEED 3
#define VF_TOTAL_PAIRING 4
#define VF_TOTAL_SPEED_SQUARED 5
#define VF_TOTAL_POROUS_WORK 6 /* This is force times velocity, in the porous cells. */
#define VF_TOTAL_TIGHT_LOSS 7  /* This is u²/K, in the cells with at least VF_TIGHT_RESISTANCE. */
#define VF_TOTAL_PAIRING_CHANGE 8
#define VF_TOTAL_RIPPLE 9
#define VF_TOTAL_COUNT 10
#define VF_TIGHT_RESISTANCE 10000

/* ---- Gauges ----
 * The sums are of the flow, of ρ − 1, and of the flow times the warmth. */
#define VF_GAUGE_CELLS 32U
#define VF_GAUGE_VALUES 3U

/* ---- Tallies ----
 * They are laid out as totals are: the sum and the largest of the squared speeds, and then the sum
 * of the states. */
#define VF_TALLY_VALUES 6U

/* ---- Models ----
 * The first two have two relaxation times, and Stokes flow has no inertia. Brinkman's is Stokes
 * flow with a drag. */
#define VF_STOKES 0
#define VF_NAVIER_STOKES 1
#define VF_REGULARISED 2
#define VF_BRINKMAN 3
#define VF_MODELS 4
#define VF_FORCED 4 /* A step adds this to its model if each cell has its own force. */

#endif

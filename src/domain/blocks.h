/* Groups cells into the connected pieces of 4 × 4 × 4 blocks. A block fits one 64-bit word, in
 * which voxel (x, y, z) is bit x + 4y + 16z. */
#ifndef VF_DOMAIN_BLOCKS_H
#define VF_DOMAIN_BLOCKS_H

#include "domain/domain.h"
#include "domain/network.h"
#include "image/volume.h"

/* An aggregate is a piece of pore space, joined by faces, within a block of this side. It does
 * not span a throat that is narrower than three voxels. */
#define VF_BLOCK_SIDE 4

typedef struct {
    uint64_t voxels;
    int64_t block;
} vf_piece;

/* Blocks are in x-fastest order. */
typedef struct {
    int64_t along[3];      /* The rank's part has this many along each axis. */
    uint32_t *first_piece; /* Each block's pieces end where the next block's start. */
    vf_piece *pieces; /* Each aggregate is one, and its members are in the order of the bits. */
    uint8_t *depth;   /* These are the cells' depths, in the order of the members. */
} vf_blocks;

/* The voxels of an aggregate are of one kind. */
typedef struct {
    const vf_volume *labels; /* These cover the rank's part. */
    uint8_t of_label[UINT8_MAX + 1];
} vf_kinds;

/* Gives the same kind to labels whose coefficients are alike. There is one for every label. */
void vf_kinds_sort(const double *coefficients, vf_kinds *kinds);

/* `depth` has one for each cell, and it or `kinds` may be NULL. `grouping` and `blocks` start
 * zeroed, and the caller frees them, even after a failure. */
vf_status vf_blocks_group(vf_context *context, const vf_domain *domain, const uint8_t *depth,
                          const vf_kinds *kinds, vf_grouping *grouping, vf_blocks *blocks);
void vf_blocks_free(vf_blocks *blocks);

/* The links in direction q take these voxels of a block into one block, perhaps the same one. Each
 * arrives at the bit that is `turn` higher, modulo 64. */
typedef struct {
    uint64_t voxels;
    int q, turn;
} vf_block_move;

typedef struct {
    int step[3];
    int64_t blocks_away;
    uint64_t voxels;           /* These take part in any of the moves. */
    vf_block_move moves[VF_Q]; /* The list ends with one that has no voxels. */
} vf_block_neighbour;

/* Describes the block that lies in each direction from any other, and the links that lead to it. */
void vf_blocks_list_neighbours(const vf_blocks *blocks, vf_block_neighbour neighbours[VF_Q]);

#endif

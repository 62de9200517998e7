/* Groups cells into the connected pieces of blocks. */
#include "domain/blocks.h"

#include "base/memory.h"
#include "image/morphology/opening.h"

#include <math.h>
#include <stdlib.h>

#define X_IS_0 0x1111111111111111U
#define Y_IS_0 0x000f000f000f000fU
/* Coefficients of one kind differ by less than this factor. */
#define MOST_WITHIN_KIND 4.0

typedef struct {
    uint32_t groups, members;
} tally;

static uint64_t with_neighbours(uint64_t voxels)
{
    return voxels | ((voxels << 1) & ~X_IS_0) | ((voxels & ~X_IS_0) >> 1) |
           ((voxels << 4) & ~Y_IS_0) | ((voxels & ~Y_IS_0) >> 4) | voxels << 16 | voxels >> 16;
}

static uint64_t joined_to_lowest_bit(uint64_t voxels)
{
    uint64_t joined = voxels & -voxels;
    for (uint64_t before = 0; joined != before;) {
        before = joined;
        joined = with_neighbours(joined) & voxels;
    }
    return joined;
}

/* A piece that held both sides of a narrow throat would hide its resistance from the network. So
 * where only narrow voxels join wide ones, each goes to the nearer side. */
static uint64_t first_piece(uint64_t voxels, uint64_t wide)
{
    const uint64_t joined = joined_to_lowest_bit(voxels);
    if ((joined & wide) == joined)
        return joined;
    uint64_t piece = joined_to_lowest_bit(joined & wide), others = (joined & wide) ^ piece;
    if (!others)
        return joined;
    while ((piece | others) != joined) {
        piece = with_neighbours(piece) & joined & ~others;
        others = with_neighbours(others) & joined & ~piece;
    }
    return piece;
}

/* Blocks are aligned to the whole sample's grid so that, except at the cuts, they do not depend on
 * the number of ranks. */
static int64_t first_corner(const vf_domain *domain, int axis)
{
    return -(domain->pores->own.begin[axis] % VF_BLOCK_SIDE);
}

/* A walk goes along x through one row of blocks, which holds 16 rows of voxels. */
typedef struct {
    const vf_domain *domain;
    const uint8_t *depth;
    const vf_kinds *kinds;
    vf_grouping *grouping;
    vf_blocks *blocks;
    vf_mask wide; /* These pores are at least three voxels wide. */
    tally next;
    int64_t corner[3];      /* This is the first voxel of the row of blocks, in the whole. */
    int64_t row_starts[16]; /* Each is a word of the mask, or −1 outside it. */
    uint32_t next_cell[VF_RANGES][16];
} row_walk;

static void start_row(row_walk *walk, int64_t row)
{
    const vf_domain *domain = walk->domain;
    const int64_t y0 = first_corner(domain, 1) + row % walk->blocks->along[1] * VF_BLOCK_SIDE;
    const int64_t z0 = first_corner(domain, 2) + row / walk->blocks->along[1] * VF_BLOCK_SIDE;
    const vf_mask *mask = domain->numbers.pores;
    for (int axis = 0; axis < 3; axis++)
        walk->corner[axis] =
            domain->pores->own.begin[axis] + (int64_t[]){first_corner(domain, 0), y0, z0}[axis];
    for (int i = 0; i < 16; i++) {
        const int64_t y = y0 + i % 4, z = z0 + i / 4;
        const bool inside = y >= 0 && y < mask->size[1] && z >= 0 && z < mask->size[2];
        walk->row_starts[i] = inside ? vf_mask_row(mask, y, z) - mask->bits : -1;
        for (int range = 0; inside && range < VF_RANGES; range++)
            walk->next_cell[range][i] = vf_cells_before_row(&domain->numbers, range, y, z);
    }
}

/* Reads the 16 blocks that make one word of the rows, by transposing their groups of four bits. */
static void read_blocks(const row_walk *walk, const vf_mask *mask, int64_t word,
                        uint64_t blocks[16])
{
    const int shift = (int)-first_corner(walk->domain, 0);
    for (int i = 0; i < 16; i++) {
        const int64_t at = walk->row_starts[i] + word;
        const bool is_inside = walk->row_starts[i] >= 0;
        blocks[i] = is_inside && word < mask->row_words ? mask->bits[at] << shift : 0;
        if (is_inside && shift && word > 0)
            blocks[i] |= mask->bits[at - 1] >> (64 - shift);
    }
    uint64_t lower = UINT32_MAX;
    VF_UNROLL
    for (int level = 3; level >= 0; level--) {
        const int apart = 1 << level;
        VF_UNROLL
        for (int i = 0; i < 16; i++)
            if (!(i & apart)) {
                const uint64_t change = (blocks[i] >> 4 * apart ^ blocks[i + apart]) & lower;
                blocks[i] ^= change << 4 * apart;
                blocks[i + apart] ^= change;
            }
        lower ^= lower << 2 * apart;
    }
}

static uint8_t kind_at(const row_walk *walk, int64_t x, int bit)
{
    const int64_t *corner = walk->corner;
    const int64_t at[3] = {corner[0] + VF_BLOCK_SIDE * x + bit % 4, corner[1] + bit / 4 % 4,
                           corner[2] + bit / 16};
    const vf_volume *labels = walk->kinds->labels;
    return walk->kinds->of_label[labels->labels[vf_extent_index(&labels->own, at)]];
}

/* Returns those voxels of block x of the row that are of the same kind as the first. */
static uint64_t of_first_kind(const row_walk *walk, int64_t x, uint64_t voxels)
{
    if (!walk->kinds)
        return voxels;
    const uint8_t kind = kind_at(walk, x, __builtin_ctzll(voxels));
    uint64_t alike = 0;
    for (; voxels; voxels &= voxels - 1)
        alike |= kind_at(walk, x, __builtin_ctzll(voxels)) == kind ? voxels & -voxels : 0;
    return alike;
}

static tally count_row(const row_walk *walk)
{
    tally count = {0};
    for (int64_t word = 0; 16 * word < walk->blocks->along[0]; word++) {
        uint64_t blocks[16], wide[16];
        read_blocks(walk, &walk->wide, word, wide);
        read_blocks(walk, walk->domain->numbers.pores, word, blocks);
        for (int i = 0; i < 16; i++) {
            count.members += (uint32_t)__builtin_popcountll(blocks[i]);
            for (uint64_t block = blocks[i]; block; count.groups++)
                block ^= first_piece(of_first_kind(walk, 16 * word + i, block), wide[i]);
        }
    }
    return count;
}

/* Numbers the block's `voxels`, which are of one range. */
static void number_cells(uint64_t voxels, uint32_t next_cell[16], uint32_t cell_of[64])
{
    VF_UNROLL
    for (int row = 0; row < 16; row++) {
        uint32_t cell = next_cell[row];
        VF_UNROLL
        for (int bit = 4 * row; bit < 4 * row + 4; bit++) {
            cell_of[bit] = cell;
            cell += voxels >> bit & 1;
        }
        next_cell[row] = cell;
    }
}

static void add_piece(row_walk *walk, vf_piece piece, const uint32_t cell_of[64])
{
    const vf_grouping grouping = *walk->grouping;
    const uint8_t *cell_depth = walk->depth;
    uint8_t *member_depth = walk->blocks->depth;
    const uint32_t group = walk->next.groups++;
    uint32_t member = walk->next.members;
    for (uint64_t bits = piece.voxels; bits; bits &= bits - 1, member++) {
        const uint32_t cell = cell_of[__builtin_ctzll(bits)];
        grouping.members[member] = cell;
        grouping.group_of[cell] = group;
        if (cell_depth)
            member_depth[member] = cell_depth[cell];
    }
    walk->blocks->pieces[group] = piece;
    grouping.start[group + 1] = walk->next.members = member;
}

static void add_block(row_walk *walk, int64_t block, uint64_t voxels, uint64_t wide,
                      uint64_t on_boundary)
{
    uint32_t cell_of[64];
    number_cells(voxels & ~on_boundary, walk->next_cell[VF_INTERIOR], cell_of);
    for (; on_boundary; on_boundary &= on_boundary - 1) {
        const int bit = __builtin_ctzll(on_boundary);
        cell_of[bit] = walk->next_cell[VF_BOUNDARY][bit / 4]++;
    }
    while (voxels) {
        const vf_piece piece = {
            first_piece(of_first_kind(walk, block % walk->blocks->along[0], voxels), wide), block};
        add_piece(walk, piece, cell_of);
        voxels ^= piece.voxels;
    }
}

static void fill_row(row_walk *walk, int64_t row)
{
    const vf_cells *cells = &walk->domain->numbers;
    const int64_t length = walk->blocks->along[0];
    uint64_t voxels[16], wide[16], on_boundary[16] = {0};
    for (int64_t x = 0; x < length; x++) {
        if (x % 16 == 0) {
            read_blocks(walk, cells->pores, x / 16, voxels);
            read_blocks(walk, &walk->wide, x / 16, wide);
        }
        if (x % 16 == 0 && cells->ranges[VF_BOUNDARY].count)
            read_blocks(walk, &cells->masks[VF_BOUNDARY], x / 16, on_boundary);
        if (voxels[x % 16])
            add_block(walk, row * length + x, voxels[x % 16], wide[x % 16], on_boundary[x % 16]);
        walk->blocks->first_piece[row * length + x + 1] = walk->next.groups;
    }
}

static vf_status allocate(vf_context *context, const vf_domain *domain, vf_grouping *cells,
                          vf_blocks *blocks)
{
    const char *what = "the aggregates";
    VF_TRY(VF_ALLOCATE(context, cells->group_of, domain->padded_cells, what));
    VF_TRY(VF_ALLOCATE(context, cells->members, domain->cells, what));
    VF_TRY(VF_ALLOCATE(context, cells->start, cells->count + 1, what));
    VF_TRY(VF_ALLOCATE(context, blocks->first_piece, (uint64_t)vf_voxel_count(blocks->along) + 1,
                       what));
    VF_TRY(VF_ALLOCATE(context, blocks->pieces, cells->count, what));
    return VF_ALLOCATE(context, blocks->depth, domain->cells, what);
}

static vf_status group_rows(vf_context *context, row_walk walk, int64_t rows, tally *before)
{
#pragma omp parallel for schedule(dynamic, 16) num_threads(context->threads) firstprivate(walk)
    for (int64_t row = 0; row < rows; row++) {
        start_row(&walk, row);
        before[row + 1] = count_row(&walk);
    }
    for (int64_t row = 0; row < rows; row++) {
        before[row + 1].groups += before[row].groups;
        before[row + 1].members += before[row].members;
    }
    walk.grouping->count = before[rows].groups;
    VF_TRY(allocate(context, walk.domain, walk.grouping, walk.blocks));
#pragma omp parallel for schedule(dynamic, vf_batch_size(context, rows))                           \
    num_threads(context->threads) firstprivate(walk)
    for (int64_t row = 0; row < rows; row++) {
        start_row(&walk, row);
        walk.next = before[row];
        fill_row(&walk, row);
    }
    return VF_OK;
}

void vf_kinds_sort(const double *coefficients, vf_kinds *kinds)
{
    for (int label = 0; label <= UINT8_MAX; label++) {
        int first = 0;
        while (first < label &&
               !(kinds->of_label[first] == first &&
                 fabs(log(coefficients[label] / coefficients[first])) < log(MOST_WITHIN_KIND) / 2))
            first++;
        kinds->of_label[label] = (uint8_t)first;
    }
}

vf_status vf_blocks_group(vf_context *context, const vf_domain *domain, const uint8_t *depth,
                          const vf_kinds *kinds, vf_grouping *grouping, vf_blocks *blocks)
{
    for (int axis = 0; axis < 3 && domain->cells; axis++)
        blocks->along[axis] =
            (domain->pores->own.size[axis] - first_corner(domain, axis) + VF_BLOCK_SIDE - 1) /
            VF_BLOCK_SIDE;
    const int64_t rows = blocks->along[1] * blocks->along[2];
    tally *before = NULL;
    VF_TRY(VF_ALLOCATE(context, before, (uint64_t)rows + 1, "the aggregates"));
    row_walk walk = {domain, depth, kinds, grouping, .blocks = blocks};
    vf_status status = vf_mask_find_wide(context, domain->numbers.pores, &walk.wide);
    if (status == VF_OK)
        status = group_rows(context, walk, rows, before);
    vf_mask_free(&walk.wide);
    free(before);
    VF_TRY(status);
    const vf_cells *cells = &domain->numbers;
    for (int range = 0; range < VF_RANGES; range++)
        for (uint32_t cell = cells->first[range] + cells->ranges[range].count; cell % VF_GROUP;
             cell++)
            grouping->group_of[cell] = grouping->count;
    return VF_OK;
}

void vf_blocks_free(vf_blocks *blocks)
{
    free(blocks->first_piece);
    free(blocks->pieces);
    free(blocks->depth);
    *blocks = (vf_blocks){0};
}

static vf_block_move find_move(int q, const int step[3])
{
    static const uint64_t first_layers[3] = {X_IS_0, Y_IS_0, 0xffff};
    vf_block_move move = {UINT64_MAX, .q = q};
    for (int axis = 0, stride = 1; axis < 3; axis++, stride *= VF_BLOCK_SIDE) {
        const int c = vf_velocity(q, axis);
        const uint64_t leaving = c ? first_layers[axis] << (c > 0 ? 3 * stride : 0) : 0;
        move.voxels &= step[axis] == 0 ? ~leaving : step[axis] == c ? leaving : 0;
        move.turn = (move.turn + stride * (c - VF_BLOCK_SIDE * step[axis])) & 63;
    }
    return move;
}

void vf_blocks_list_neighbours(const vf_blocks *blocks, vf_block_neighbour neighbours[VF_Q])
{
    for (int i = 0; i < VF_Q; i++) {
        vf_block_neighbour *n = &neighbours[i];
        *n =
            (vf_block_neighbour){.step = {vf_velocity(i, 0), vf_velocity(i, 1), vf_velocity(i, 2)}};
        n->blocks_away =
            (n->step[2] * blocks->along[1] + n->step[1]) * blocks->along[0] + n->step[0];
        for (int q = 1, count = 0; q < VF_Q; q++) {
            const vf_block_move move = n->moves[count] = find_move(q, n->step);
            n->voxels |= move.voxels;
            count += move.voxels != 0;
        }
    }
}

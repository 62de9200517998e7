/* Estimates the conductances between aggregates.
 *
 * Over the cross-section of a slit or a pipe, the square of the distance to the wall averages to
 * about the permeability. So the conductance of a link between two aggregates is that square, times
 * the link's fraction of a unit area, divided by the length of a block. */
#include "domain/aggregates.h"

#include "base/memory.h"
#include "kernels/lattice/links.h"

#include <stdlib.h>
#include <string.h>

/* A crossing describes one end of a halo link. */
typedef struct {
    /* This is 1 + the index of the aggregate's next crossing, or 0 after the last. */
    uint32_t next;
    float reach;
} crossing;

typedef struct {
    const vf_domain *domain;
    const vf_grouping *cells;
    const vf_aggregates *aggregates;
    vf_drag *drag;
    vf_blocks blocks;
    vf_block_neighbour neighbours[VF_Q];
    vf_arguments links; /* These are the domain's tables, in the form that a kernel takes. */
    crossing *crossings, *far_ends;
    uint32_t *first_crossing;     /* Each aggregate's list starts here, encoded like `next`. */
    uint32_t *node_of, *ghost_of; /* These give the aggregates at the two ends of each crossing. */
} pore_space;

static inline float conductance_of(int q, float reach)
{
    return 6 * vf_weight(q) / VF_BLOCK_SIDE * reach * reach;
}

static inline float reach_of(const vf_aggregates *aggregates, uint32_t cell)
{
    return aggregates->reach ? aggregates->reach[cell] : (float)aggregates->depth[cell] + 0.5F;
}

/* Returns the conductance of a link in direction q between cells of these reaches. */
static inline float link_conductance(const vf_aggregates *aggregates, int q, float a, float b)
{
    return conductance_of(q, aggregates->reach ? vf_link_reach(a, b) : 0.5F * (a + b));
}

/* Returns the leak of the links that a mirror face reflects on their way to another rank. */
static float add_crossings(const pore_space *space, uint32_t node, vf_edge_chunk *chunk)
{
    float leak = 0;
    for (uint32_t next = space->first_crossing[node]; next;
         next = space->crossings[next - 1].next) {
        const uint32_t i = next - 1;
        const vf_halo_link *link = &space->domain->halo_links.links[i];
        const float conductance = link_conductance(
            space->aggregates, link->q, space->crossings[i].reach, space->far_ends[i].reach);
        if (!link->reflected)
            vf_edge_add(chunk, space->ghost_of[i], conductance);
        else if (link->negated)
            leak += 2 * conductance;
    }
    return leak;
}

/* This is the slower way, which also follows the links that wrap around, and heeds barriers and
 * drag. */
static void add_edges_from_links(const pore_space *space, uint32_t node, vf_edge_chunk *chunk)
{
    const vf_grouping *cells = space->cells;
    const uint32_t stride = space->links.integer[VF_POPULATIONS_STRIDE];
    /* In each direction, successive cells mostly lead to the same aggregate, so those links are
     * summed before an edge is looked up. */
    vf_edge pending[VF_Q];
    for (int q = 1; q < VF_Q; q++)
        pending[q] = (vf_edge){node, 0};
    for (uint32_t i = cells->start[node]; i < cells->start[node + 1]; i++) {
        const uint32_t cell = cells->members[i];
        uint32_t slot[VF_Q];
        vf_links_unpack(&space->links, vf_links_load(&space->links, cell), cell, slot);
        VF_UNROLL
        for (int q = 1; q < VF_Q; q++) {
            /* At a wall, the link leads back to the cell itself. */
            const uint32_t other = slot[q] >= stride ? slot[q] - stride : slot[q];
            const uint32_t group = cells->group_of[other];
            if (group == node)
                continue;
            if (group != pending[q].node) {
                if (pending[q].node != node)
                    vf_edge_add(chunk, pending[q].node, pending[q].conductance);
                pending[q] = (vf_edge){group, 0};
            }
            pending[q].conductance +=
                link_conductance(space->aggregates, q, reach_of(space->aggregates, cell),
                                 reach_of(space->aggregates, other));
        }
    }
    for (int q = 1; q < VF_Q; q++)
        if (pending[q].node != node)
            vf_edge_add(chunk, pending[q].node, pending[q].conductance);
}

/* Returns the conductance between two pieces along the `moves` from the first's block to the
 * second's. `depth` has those of the first's voxels. */
static float conductance_between(const pore_space *space, uint64_t voxels, const uint8_t depth[64],
                                 uint32_t other, const vf_block_move *moves)
{
    const uint64_t others = space->blocks.pieces[other].voxels;
    const uint8_t *other_depth = space->blocks.depth + space->cells->start[other];
    float sum = 0;
    for (const vf_block_move *m = moves; m->voxels; m++) {
        const uint64_t moved = others >> m->turn | others << (-m->turn & 63);
        for (uint64_t links = voxels & m->voxels & moved; links; links &= links - 1) {
            const int bit = __builtin_ctzll(links);
            const int place = __builtin_popcountll(others << (~(bit + m->turn) & 63)) - 1;
            sum += conductance_of(m->q, 0.5F * (float)(depth[bit] + other_depth[place] + 1));
        }
    }
    return sum;
}

static void add_edges_from_blocks(const pore_space *space, uint32_t node, const int64_t at[3],
                                  vf_edge_chunk *chunk)
{
    const vf_blocks *blocks = &space->blocks;
    const vf_piece piece = blocks->pieces[node];
    const uint8_t *member_depth = blocks->depth + space->cells->start[node];
    uint8_t depth[64];
    for (uint64_t bits = piece.voxels; bits; bits &= bits - 1)
        depth[__builtin_ctzll(bits)] = *member_depth++;
    for (const vf_block_neighbour *n = space->neighbours; n < space->neighbours + VF_Q; n++) {
        bool is_reached = piece.voxels & n->voxels;
        for (int axis = 0; axis < 3; axis++)
            is_reached &= (uint64_t)(at[axis] + n->step[axis]) < (uint64_t)blocks->along[axis];
        if (!is_reached)
            continue;
        const uint32_t *pieces = &blocks->first_piece[piece.block + n->blocks_away];
        for (uint32_t other = pieces[0]; other < pieces[1]; other++) {
            const float conductance =
                other == node ? 0
                              : conductance_between(space, piece.voxels, depth, other, n->moves);
            if (conductance > 0)
                vf_edge_append(chunk, other, conductance);
        }
    }
}

static float find_edges(const void *source, uint32_t node, vf_edge_chunk *chunk)
{
    const pore_space *space = source;
    const vf_box *box = &space->domain->box;
    const int64_t *along = space->blocks.along, block = space->blocks.pieces[node].block;
    const int64_t at[3] = {block % along[0], block / along[0] % along[1],
                           block / along[0] / along[1]};
    bool is_plain = !box->barriers && !space->drag;
    for (int axis = 0; axis < 3; axis++)
        is_plain &= !(at[axis] == 0 && vf_box_wraps(box, axis, 0)) &&
                    !(at[axis] == along[axis] - 1 && vf_box_wraps(box, axis, 1));
    if (is_plain)
        add_edges_from_blocks(space, node, at, chunk);
    else
        add_edges_from_links(space, node, chunk);
    return space->first_crossing ? add_crossings(space, node, chunk) : 0;
}

static vf_status exchange_crossings(vf_context *context, pore_space *space, vf_border *border)
{
    const vf_halo_links *halo_links = &space->domain->halo_links;
    const uint32_t nodes = space->cells->count;
    if (halo_links->count)
        VF_TRY(VF_ALLOCATE(context, space->first_crossing, nodes, "the aggregates"));
    VF_TRY(VF_ALLOCATE(context, space->crossings, 2 * halo_links->count, "the aggregates"));
    VF_TRY(VF_ALLOCATE(context, space->node_of, 2 * halo_links->count, "the aggregates"));
    space->far_ends = space->crossings + halo_links->count;
    space->ghost_of = space->node_of + halo_links->count;
    for (uint32_t i = 0; i < halo_links->count; i++) {
        int64_t at[3];
        vf_halo_link_locate(&halo_links->links[i], at);
        const uint32_t cell = vf_cells_at(&space->domain->numbers, at);
        const uint32_t node = space->node_of[i] = space->cells->group_of[cell];
        space->crossings[i] =
            (crossing){space->first_crossing[node], reach_of(space->aggregates, cell)};
        space->first_crossing[node] = i + 1;
    }
    VF_TRY(vf_comm_exchange(context, &halo_links->routes, space->crossings, space->far_ends,
                            sizeof(crossing)));
    return vf_border_coarsen(context, &halo_links->routes, space->node_of, nodes, space->ghost_of,
                             border);
}

typedef struct {
    uint32_t nodes[2]; /* The second is VF_NO_NODE if the link returns to its own cell. */
    float conductance;
} mirror_link;

/* The pressure is zero on a mirror face, which is half a block from an aggregate's centre. */
static mirror_link mirror_link_of(const vf_aggregates *aggregates, vf_quad swap, uint32_t stride)
{
    const uint32_t *group_of = aggregates->cells.group_of, a = swap.x % stride, b = swap.y % stride;
    return (mirror_link){{group_of[a], a != b ? group_of[b] : VF_NO_NODE},
                         2 * link_conductance(aggregates, 2 * __builtin_ctz(swap.z),
                                              reach_of(aggregates, a), reach_of(aggregates, b))};
}

/* The threads share the scattered reads. One adds up, so that the rounding is always the same. */
static vf_status add_mirror_leaks(vf_context *context, const vf_domain *domain,
                                  const vf_aggregates *aggregates, float *leak)
{
    mirror_link *links = NULL;
    VF_TRY(VF_ALLOCATE(context, links, domain->swap_count, "the aggregates"));
#pragma omp parallel for num_threads(context->threads)
    for (uint32_t i = 0; i < domain->swap_count; i++)
        if (domain->swaps[i].w)
            links[i] = mirror_link_of(aggregates, domain->swaps[i], domain->stride);
    for (const mirror_link *link = links; link < links + domain->swap_count; link++)
        for (int end = 0; end < 2; end++)
            if (link->conductance > 0 && link->nodes[end] != VF_NO_NODE)
                leak[link->nodes[end]] += link->conductance;
    free(links);
    return VF_OK;
}

vf_status vf_aggregates_find_leaks(vf_context *context, const vf_domain *domain,
                                   const vf_aggregates *aggregates, float *leak)
{
    for (int axis = 0; axis < 3; axis++)
        if (domain->box.face[axis] == VF_FACE_MIRROR && !aggregates->is_open[axis])
            return VF_FAIL(context, VF_BAD_INPUT,
                           "the pore network was built with walls, not mirrors, across %c",
                           'x' + axis);
#pragma omp parallel for num_threads(context->threads)
    for (uint32_t node = 0; node < aggregates->cells.count; node++)
        leak[node] = aggregates->halo_leak ? aggregates->halo_leak[node] : 0;
    return add_mirror_leaks(context, domain, aggregates, leak);
}

static vf_status measure_sizes(vf_context *context, const vf_blocks *blocks,
                               vf_aggregates *aggregates)
{
    const uint32_t nodes = aggregates->cells.count, *start = aggregates->cells.start;
    VF_TRY(VF_ALLOCATE(context, aggregates->volume, nodes, "the aggregates"));
    VF_TRY(VF_ALLOCATE(context, aggregates->depth_squares, nodes, "the aggregates"));
#pragma omp parallel for num_threads(context->threads)
    for (uint32_t node = 0; node < nodes; node++) {
        int sum = 0;
        for (uint32_t i = start[node]; i < start[node + 1]; i++)
            sum += blocks->depth[i] * (blocks->depth[i] + 1);
        aggregates->volume[node] = (float)(start[node + 1] - start[node]);
        aggregates->depth_squares[node] = (float)sum + aggregates->volume[node] / 4;
        if (!aggregates->reach)
            continue;
        aggregates->depth_squares[node] = 0;
        for (uint32_t i = start[node]; i < start[node + 1]; i++) {
            const float reach = aggregates->reach[aggregates->cells.members[i]];
            aggregates->depth_squares[node] += reach * reach;
        }
    }
    return VF_OK;
}

/* An aggregate's cells resist about alike. An open pore counts as a permeability of 100. */
static vf_status sort_by_drag(vf_context *context, const pore_space *space,
                              vf_aggregates *aggregates, vf_kinds *kinds)
{
    double resistances[UINT8_MAX + 1];
    for (int label = 0; label <= UINT8_MAX; label++)
        resistances[label] = space->drag->resistances.of_label[label] + 0.01;
    kinds->labels = &space->drag->labels;
    vf_kinds_sort(resistances, kinds);
    VF_TRY(VF_ALLOCATE(context, aggregates->reach, space->domain->padded_cells, "the aggregates"));
    return vf_drag_find_reach(context, space->domain, aggregates->is_open, space->drag,
                              aggregates->depth, aggregates->reach);
}

static vf_status build(vf_context *context, pore_space *space, vf_aggregates *aggregates)
{
    const vf_domain *domain = space->domain;
    vf_network *network = &aggregates->network;
    VF_TRY(VF_ALLOCATE(context, aggregates->depth, domain->padded_cells, "the aggregates"));
    VF_TRY(vf_depths_measure(context, domain, aggregates->is_open, aggregates->depth));
    vf_kinds kinds;
    VF_TRY(space->drag ? sort_by_drag(context, space, aggregates, &kinds) : VF_OK);
    VF_TRY(vf_blocks_group(context, domain, aggregates->depth, space->drag ? &kinds : NULL,
                           &aggregates->cells, &space->blocks));
    VF_TRY(measure_sizes(context, &space->blocks, aggregates));
    vf_blocks_list_neighbours(&space->blocks, space->neighbours);
    VF_TRY(exchange_crossings(context, space, &network->border));
    VF_TRY(vf_network_build(context, aggregates->cells.count, find_edges, space, network));
    if (domain->halo_links.count) {
        VF_TRY(VF_ALLOCATE(context, aggregates->halo_leak, network->nodes, "the aggregates"));
        memcpy(aggregates->halo_leak, network->leak, network->nodes * sizeof *network->leak);
    }
    return add_mirror_leaks(context, domain, aggregates, network->leak);
}

vf_status vf_aggregates_build_for_turns(vf_context *context, const vf_domain *domain, unsigned axes,
                                        vf_drag *drag, vf_aggregates *aggregates)
{
    *aggregates = (vf_aggregates){0};
    for (int axis = 0; axis < 3; axis++)
        aggregates->is_open[axis] = axes >> axis & 1 || domain->box.face[axis] == VF_FACE_MIRROR;
    pore_space space = {.domain = domain,
                        .cells = &aggregates->cells,
                        .aggregates = aggregates,
                        .drag = drag,
                        .links = vf_domain_links(domain)};
    const vf_status status = build(context, &space, aggregates);
    vf_blocks_free(&space.blocks);
    free(space.first_crossing);
    free(space.crossings);
    free(space.node_of);
    return status;
}

vf_status vf_aggregates_build(vf_context *context, const vf_domain *domain,
                              vf_aggregates *aggregates)
{
    return vf_aggregates_build_for_turns(context, domain, 0, NULL, aggregates);
}

void vf_aggregates_free_tables(vf_aggregates *aggregates)
{
    free(aggregates->cells.start);
    free(aggregates->cells.members);
    aggregates->cells.start = aggregates->cells.members = NULL;
    vf_network_free(&aggregates->network);
}

void vf_aggregates_free(vf_aggregates *aggregates)
{
    vf_grouping_free(&aggregates->cells);
    vf_network_free(&aggregates->network);
    free(aggregates->volume);
    free(aggregates->depth_squares);
    free(aggregates->depth);
    free(aggregates->reach);
    free(aggregates->halo_leak);
    *aggregates = (vf_aggregates){0};
}

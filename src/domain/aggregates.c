/* Estimates the conductances between aggregates.
 *
 * Over the cross-section of a slit or a pipe, the square of the distance to the wall averages to
 * about the permeability. So each link between two aggregates conducts that square, times its share
 * of a unit area, over the length of a block. */
#include "domain/aggregates.h"

#include "base/memory.h"
#include "kernels/links.h"

#include <stdlib.h>

typedef struct {
    const vf_grouping *cells;
    const uint8_t *depth;
    vf_arguments links; /* the domain's tables, as a kernel would be given them */
} pore_space;

static float link_conductance(const pore_space *space, int q, uint32_t a, uint32_t b)
{
    const float distance = 0.5F * (float)(space->depth[a] + space->depth[b] + 1);
    return 6 * vf_weight(q) * distance * distance / VF_BLOCK_SIDE;
}

static float find_edges(const void *source, uint32_t node, vf_edge_chunk *chunk)
{
    const pore_space *space = source;
    const vf_grouping *cells = space->cells;
    const uint32_t stride = space->links.integer[VF_INTEGER_STRIDE];
    /* In each direction, successive cells mostly lead to one aggregate. Those links are summed
     * first. */
    vf_edge pending[VF_Q];
    for (int q = 1; q < VF_Q; q++)
        pending[q] = (vf_edge){node, 0};
    for (uint32_t i = cells->start[node]; i < cells->start[node + 1]; i++) {
        const uint32_t cell = cells->members[i];
        uint32_t slot[VF_Q];
        vf_links_unpack(&space->links, vf_links_load(&space->links, cell), cell, slot);
        VF_UNROLL
        for (int q = 1; q < VF_Q; q++) {
            const uint32_t other =
                slot[q] >= stride ? slot[q] - stride : slot[q]; /* a wall: itself */
            const uint32_t group = cells->group_of[other];
            if (group == node)
                continue;
            if (group != pending[q].node) {
                if (pending[q].node != node)
                    vf_edge_add(chunk, pending[q].node, pending[q].conductance);
                pending[q] = (vf_edge){group, 0};
            }
            pending[q].conductance += link_conductance(space, q, cell, other);
        }
    }
    for (int q = 1; q < VF_Q; q++)
        if (pending[q].node != node)
            vf_edge_add(chunk, pending[q].node, pending[q].conductance);
    return 0;
}

/* The pressure is zero on a mirror face, which is half a block from an aggregate's middle. */
static void add_mirror_leaks(const pore_space *space, const vf_domain *domain, float *leak)
{
    for (const vf_quad *swap = domain->swaps; swap < domain->swaps + domain->swap_count; swap++) {
        if (!swap->w)
            continue;
        const uint32_t a = swap->x % domain->stride, b = swap->y % domain->stride;
        const float conductance = 2 * link_conductance(space, 2 * (int)(swap->z & 255), a, b);
        leak[space->cells->group_of[a]] += conductance;
        if (a != b)
            leak[space->cells->group_of[b]] += conductance;
    }
}

vf_status vf_aggregates_build(vf_context *context, const vf_mask *pores, const vf_box *box,
                              const vf_domain *domain, vf_aggregates *aggregates)
{
    *aggregates = (vf_aggregates){0};
    pore_space space = {.cells = &aggregates->cells};
    space.links.integer[VF_INTEGER_STRIDE] = domain->stride;
    space.links.buffer[VF_BUFFER_BASES] = domain->bases;
    space.links.buffer[VF_BUFFER_ESCAPES] = domain->escapes;
    for (int i = 0; i < VF_CODE_WORDS; i++)
        space.links.buffer[VF_BUFFER_CODES + i] =
            domain->codes + (uint64_t)i * domain->padded_cells;

    vf_numbering cells = {0};
    uint8_t *depth = NULL;
    vf_status status = vf_numbering_create(context, pores, &cells);
    if (status == VF_OK)
        status = VF_ALLOCATE(context, depth, domain->cells, "the aggregates");
    space.depth = depth;
    if (status == VF_OK)
        status = vf_depths_measure(context, &cells, box, depth);
    if (status == VF_OK)
        status = vf_blocks_group(context, &cells, domain->padded_cells, &aggregates->cells);
    if (status == VF_OK)
        status = vf_network_build(context, aggregates->cells.count, find_edges, &space,
                                  &aggregates->network);
    if (status == VF_OK)
        add_mirror_leaks(&space, domain, aggregates->network.leak);
    free(depth);
    vf_numbering_free(&cells);
    return status;
}

void vf_aggregates_free(vf_aggregates *aggregates)
{
    vf_grouping_free(&aggregates->cells);
    vf_network_free(&aggregates->network);
}

/* Builds a medium and its coarse network. */
#include "models/scalar/medium.h"

#include "base/memory.h"
#include "domain/blocks.h"
#include "domain/cell_values.h"
#include "physics/conduction.h"

#include <stdlib.h>

typedef struct {
    vf_medium *medium;
    vf_arguments table;
    vf_volume labels; /* These cover this rank's part. */
    vf_blocks blocks;
    vf_network network;
    /* These describe the ghost cells, and the cells that they are copies of. */
    vf_routes routes;
    uint32_t *sources, *sent, *ghost_aggregates, *ghost_labels;
} builder;

static vf_status find_aggregates(vf_context *context, const vf_medium_plan *plan, builder *b)
{
    vf_medium *medium = b->medium;
    vf_kinds kinds = {.labels = &b->labels};
    if (plan->labels) {
        VF_TRY(vf_volume_redistribute(context, plan->labels, plan->conducting->extents, 0,
                                      &b->labels));
        VF_TRY(vf_cell_values_list(context, &medium->domain, &b->labels, (void **)&medium->labels));
        vf_kinds_sort(plan->conductivity, &kinds);
    }
    for (int label = 0; label <= UINT8_MAX; label++)
        medium->resistivity[label] =
            plan->labels && plan->conductivity[label] > 0 ? 1 / plan->conductivity[label] : 1;
    return vf_blocks_group(context, &medium->domain, NULL, plan->labels ? &kinds : NULL,
                           &medium->aggregates, &b->blocks);
}

static uint8_t label_of(const vf_medium *medium, uint32_t cell)
{
    return medium->labels ? medium->labels[cell] : 0;
}

static vf_status describe_ghosts(vf_context *context, builder *b)
{
    const vf_medium *medium = b->medium;
    VF_TRY(vf_ghost_sources_list(context, &medium->domain, &b->routes, &b->sources));
    VF_TRY(VF_ALLOCATE(context, b->sent, b->routes.sent, "the halo"));
    VF_TRY(VF_ALLOCATE(context, b->ghost_aggregates, b->routes.received, "the halo"));
    VF_TRY(VF_ALLOCATE(context, b->ghost_labels, b->routes.received, "the halo"));
    for (uint64_t i = 0; i < b->routes.sent; i++)
        b->sent[i] = label_of(medium, b->sources[i]);
    VF_TRY(vf_comm_exchange(context, &b->routes, b->sent, b->ghost_labels, sizeof *b->sent));
    for (uint64_t i = 0; i < b->routes.sent; i++)
        b->sent[i] = medium->aggregates.group_of[b->sources[i]];
    return vf_border_coarsen(context, &b->routes, b->sent, medium->aggregates.count,
                             b->ghost_aggregates, &b->network.border);
}

/* The faces between two aggregates add up, which makes the network the Galerkin operator of
 * potentials that are constant in each. */
static float find_edges(const void *source, uint32_t aggregate, vf_edge_chunk *chunk)
{
    const builder *b = source;
    const vf_medium *medium = b->medium;
    const vf_grouping *groups = &medium->aggregates;
    const uint32_t padded = medium->domain.padded_cells;
    float leak = 0;
    for (uint32_t i = groups->start[aggregate]; i < groups->start[aggregate + 1]; i++) {
        const uint32_t cell = groups->members[i];
        const scalar own = (scalar)medium->resistivity[label_of(medium, cell)];
        VF_UNROLL
        for (int face = 0; face < VF_STENCIL_FACES; face++) {
            const uint32_t other = vf_stencil_neighbour(&b->table, cell, face);
            if (other == VF_NEIGHBOUR_MIRROR)
                leak += vf_face_conductance(own, 0);
            if (other >= VF_NEIGHBOUR_MIRROR)
                continue;
            const bool is_ghost = other >= padded;
            const uint32_t to =
                is_ghost ? b->ghost_aggregates[other - padded] : groups->group_of[other];
            if (to == aggregate)
                continue;
            const uint32_t label =
                is_ghost ? b->ghost_labels[other - padded] : label_of(medium, other);
            vf_edge_add(chunk, to, vf_face_conductance(own, (scalar)medium->resistivity[label]));
        }
    }
    return leak;
}

static vf_status build(vf_context *context, const vf_medium_plan *plan, builder *b)
{
    vf_medium *medium = b->medium;
    VF_TRY(vf_domain_number(context, plan->conducting, &plan->box, &medium->domain));
    VF_TRY(vf_stencil_table_build(context, &medium->domain, &plan->box, &medium->table));
    b->table = vf_stencil_table_arguments(&medium->table);
    VF_TRY(find_aggregates(context, plan, b));
    VF_TRY(describe_ghosts(context, b));
    VF_TRY(vf_network_build(context, medium->aggregates.count, find_edges, b, &b->network));
    VF_TRY(vf_hierarchy_build(context, &b->network, &medium->hierarchy));
    medium->leak = b->network.leak;
    b->network.leak = NULL;
    return VF_OK;
}

vf_status vf_medium_build(vf_context *context, const vf_medium_plan *plan, vf_medium *medium)
{
    builder b = {.medium = medium};
    *medium = (vf_medium){0};
    const vf_status status = build(context, plan, &b);
    vf_volume_free(&b.labels);
    vf_blocks_free(&b.blocks);
    vf_network_free(&b.network);
    vf_routes_free(&b.routes);
    free(b.sources);
    free(b.sent);
    free(b.ghost_aggregates);
    free(b.ghost_labels);
    return status;
}

void vf_medium_free_tables(vf_medium *medium)
{
    vf_stencil_table_free(&medium->table);
    vf_grouping_free(&medium->aggregates);
    vf_hierarchy_free(&medium->hierarchy);
    vf_domain_free_tables(&medium->domain);
    free(medium->labels);
    free(medium->leak);
    medium->labels = NULL;
    medium->leak = NULL;
}

void vf_medium_free(vf_medium *medium)
{
    vf_medium_free_tables(medium);
    vf_domain_free(&medium->domain);
}

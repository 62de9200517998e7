/* Builds a network of conductances. */
#include "domain/network.h"

#include "base/memory.h"

#include <stdlib.h>

static uint32_t chunk_count(const vf_network *network)
{
    return (network->nodes + VF_NODES_PER_CHUNK - 1) / VF_NODES_PER_CHUNK;
}

static bool grow(vf_edge_chunk *chunk)
{
    const uint32_t capacity = VF_MAX(2 * chunk->capacity, 12 * VF_NODES_PER_CHUNK);
    vf_edge *edges = realloc(chunk->edges, capacity * sizeof *edges);
    chunk->failed |= !edges;
    if (edges) {
        chunk->edges = edges;
        chunk->capacity = capacity;
    }
    return edges;
}

void vf_edge_add(vf_edge_chunk *chunk, uint32_t node, float conductance)
{
    for (uint32_t i = chunk->count; i-- > chunk->row_start;)
        if (chunk->edges[i].node == node) {
            chunk->edges[i].conductance += conductance;
            return;
        }
    if (chunk->count < chunk->capacity || grow(chunk))
        chunk->edges[chunk->count++] = (vf_edge){node, conductance};
}

vf_status vf_network_build(vf_context *context, uint32_t nodes, vf_edge_finder find,
                           const void *source, vf_network *network)
{
    *network = (vf_network){.nodes = nodes};
    VF_TRY(VF_ALLOCATE(context, network->chunks, chunk_count(network), "the pore network"));
    VF_TRY(VF_ALLOCATE(context, network->leak, nodes, "the pore network"));
    bool failed = false;
#pragma omp parallel for schedule(dynamic) num_threads(context->threads) reduction(| : failed)
    for (uint32_t c = 0; c < chunk_count(network); c++) {
        vf_edge_chunk *chunk = &network->chunks[c];
        const uint32_t first = c * VF_NODES_PER_CHUNK;
        grow(chunk);
        for (uint32_t i = 0; i < VF_MIN(VF_NODES_PER_CHUNK, nodes - first); i++) {
            network->leak[first + i] = find(source, first + i, chunk);
            chunk->end[i] = chunk->row_start = chunk->count;
        }
        failed |= chunk->failed;
    }
    return failed ? VF_FAIL(context, VF_NO_MEMORY, "not enough memory for the pore network")
                  : VF_OK;
}

void vf_network_free(vf_network *network)
{
    for (uint32_t c = 0; network->chunks && c < chunk_count(network); c++)
        free(network->chunks[c].edges);
    free(network->chunks);
    free(network->leak);
    *network = (vf_network){0};
}

void vf_grouping_free(vf_grouping *grouping)
{
    free(grouping->group_of);
    free(grouping->start);
    free(grouping->members);
    grouping->group_of = grouping->start = grouping->members = NULL;
}

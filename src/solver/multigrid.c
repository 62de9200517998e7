/* Algebraic multigrid by plain aggregation along strong edges, with a W-cycle. */
#include "solver/multigrid.h"

#include "base/memory.h"

#include <stdlib.h>

#define NO_GROUP UINT32_MAX
enum { PARALLEL_FROM = 2048, NODES_PER_TASK = 64 };
/* An edge is strong if it conducts this share of the best at each of its ends. Groups follow strong
 * edges, so throats stay visible on coarse levels. */
#define STRONG 0.15F
#define DAMPING 0.8F
/* Constant pressures over groups are too stiff, so the coarse correction is enlarged. Below 2, the
 * W-cycle cannot compound it from level to level. */
#define OVER_CORRECTION 1.6F

static bool is_strong(const float *best, uint32_t node, const vf_edge *edge)
{
    return edge->conductance * edge->conductance >= STRONG * STRONG * best[node] * best[edge->node];
}

/* A node whose strong neighbours are mostly free founds a group with them. */
static void found_groups(const vf_network *network, const float *best, vf_grouping *groups)
{
    for (uint32_t node = 0; node < network->nodes; node++) {
        if (groups->group_of[node] != NO_GROUP)
            continue;
        int strong = 0, available = 0;
        VF_EACH_EDGE(edge, network, node) {
            strong += is_strong(best, node, edge);
            available += is_strong(best, node, edge) && groups->group_of[edge->node] == NO_GROUP;
        }
        if (available == 0 || 2 * available < strong)
            continue;
        VF_EACH_EDGE(edge, network, node)
            if (is_strong(best, node, edge) && groups->group_of[edge->node] == NO_GROUP)
                groups->group_of[edge->node] = groups->count;
        groups->group_of[node] = groups->count++;
    }
}

/* The others join their best neighbour. Only a node without edges stays out, and needs no group. */
static void complete_groups(const vf_network *network, const float *best, vf_grouping *groups)
{
    for (uint32_t node = 0; node < network->nodes; node++) {
        if (groups->group_of[node] != NO_GROUP)
            continue;
        VF_EACH_EDGE(edge, network, node)
            if (edge->conductance == best[node]) {
                if (groups->group_of[edge->node] == NO_GROUP)
                    groups->group_of[edge->node] = groups->count++;
                groups->group_of[node] = groups->group_of[edge->node];
                break;
            }
    }
}

static vf_status list_members(vf_context *context, uint32_t nodes, vf_grouping *groups)
{
    VF_TRY(VF_ALLOCATE(context, groups->start, groups->count + 2, "the multigrid"));
    VF_TRY(VF_ALLOCATE(context, groups->members, nodes, "the multigrid"));
    for (uint32_t node = 0; node < nodes; node++)
        if (groups->group_of[node] != NO_GROUP)
            groups->start[groups->group_of[node] + 2]++;
    for (uint32_t group = 0; group < groups->count; group++)
        groups->start[group + 2] += groups->start[group + 1];
    for (uint32_t node = 0; node < nodes; node++)
        if (groups->group_of[node] != NO_GROUP)
            groups->members[groups->start[groups->group_of[node] + 1]++] = node;
    return VF_OK;
}

static vf_status prepare_level(vf_context *context, vf_level *level)
{
    const vf_network *network = &level->network;
    float **vectors[] = {&level->step, &level->inflow, &level->pressure, &level->guess};
    for (size_t i = 0; i < VF_COUNT(vectors); i++)
        VF_TRY(VF_ALLOCATE(context, *vectors[i], network->nodes, "the multigrid"));
    VF_TRY(VF_ALLOCATE(context, level->coarser.group_of, network->nodes, "the multigrid"));
    float *best = level->guess; /* of each node's conductances */
#pragma omp parallel for num_threads(context->threads) if (network->nodes > PARALLEL_FROM)
    for (uint32_t node = 0; node < network->nodes; node++) {
        float sum = 0;
        VF_EACH_EDGE(edge, network, node) {
            sum += edge->conductance;
            best[node] = VF_MAX(best[node], edge->conductance);
        }
        const float diagonal = sum / DAMPING + network->leak[node];
        level->step[node] = diagonal > 0 ? 1 / diagonal : 0;
        level->coarser.group_of[node] = NO_GROUP;
    }
    found_groups(network, best, &level->coarser);
    complete_groups(network, best, &level->coarser);
    return list_members(context, network->nodes, &level->coarser);
}

static float find_coarse_edges(const void *source, uint32_t group, vf_edge_chunk *chunk)
{
    const vf_level *level = source;
    const vf_grouping *groups = &level->coarser;
    float leak = 0;
    for (uint32_t i = groups->start[group]; i < groups->start[group + 1]; i++) {
        leak += level->network.leak[groups->members[i]];
        VF_EACH_EDGE(edge, &level->network, groups->members[i])
            if (groups->group_of[edge->node] != group)
                vf_edge_add(chunk, groups->group_of[edge->node], edge->conductance);
    }
    return leak;
}

vf_status vf_multigrid_build(vf_context *context, vf_network *network, vf_multigrid *multigrid)
{
    *multigrid = (vf_multigrid){.levels[0].network = *network, .threads = context->threads};
    *network = (vf_network){0};
    for (vf_level *level = multigrid->levels;; level++) {
        multigrid->count++;
        VF_TRY(prepare_level(context, level));
        if (level->coarser.count == 0 || multigrid->count == VF_MAX_LEVELS)
            return VF_OK;
        VF_TRY(vf_network_build(context, level->coarser.count, find_coarse_edges, level,
                                &level[1].network));
    }
}

void vf_multigrid_free(vf_multigrid *multigrid)
{
    for (vf_level *level = multigrid->levels; level < multigrid->levels + VF_MAX_LEVELS; level++) {
        vf_network_free(&level->network);
        vf_grouping_free(&level->coarser);
        free(level->step);
        free(level->inflow);
        free(level->pressure);
        free(level->guess);
    }
    *multigrid = (vf_multigrid){0};
}

static float residual_at(const vf_level *level, const float *pressure, uint32_t node)
{
    const float here = pressure[node];
    float residual = level->inflow[node] - level->network.leak[node] * here;
    VF_EACH_EDGE(edge, &level->network, node)
        residual += edge->conductance * (pressure[edge->node] - here);
    return residual;
}

/* The stages of a cycle, each over a range of nodes or groups. */
typedef void (*stage)(const vf_level *level, uint32_t first, uint32_t end);

static void smooth_from_zero(const vf_level *level, uint32_t first, uint32_t end)
{
    for (uint32_t node = first; node < end; node++)
        level->guess[node] = level->step[node] * level->inflow[node];
}

static void smooth_from_pressure(const vf_level *level, uint32_t first, uint32_t end)
{
    for (uint32_t node = first; node < end; node++)
        level->guess[node] =
            level->pressure[node] + level->step[node] * residual_at(level, level->pressure, node);
}

static void restrict_residual(const vf_level *level, uint32_t first, uint32_t end)
{
    const vf_grouping *groups = &level->coarser;
    for (uint32_t group = first; group < end; group++) {
        float sum = 0;
        for (uint32_t i = groups->start[group]; i < groups->start[group + 1]; i++)
            sum += residual_at(level, level->guess, groups->members[i]);
        level[1].inflow[group] = sum;
    }
}

static void add_coarse_correction(const vf_level *level, uint32_t first, uint32_t end)
{
    for (uint32_t node = first; node < end; node++)
        if (level->coarser.group_of[node] != NO_GROUP)
            level->guess[node] +=
                OVER_CORRECTION * level[1].pressure[level->coarser.group_of[node]];
}

static void smooth_to_pressure(const vf_level *level, uint32_t first, uint32_t end)
{
    for (uint32_t node = first; node < end; node++)
        level->pressure[node] =
            level->guess[node] + level->step[node] * residual_at(level, level->guess, node);
}

/* Small levels are visited thousands of times, and even a region of one thread costs too much. */
static void run_stage(stage run, const vf_level *level, uint32_t count, int threads)
{
    if (level->network.nodes < PARALLEL_FROM || threads == 1) {
        run(level, 0, count);
        return;
    }
#pragma omp parallel for schedule(static) num_threads(threads)
    for (uint32_t first = 0; first < count; first += NODES_PER_TASK)
        run(level, first, VF_MIN(count, first + NODES_PER_TASK));
}

/* Improves a level's pressure, starting from zero if `fresh`. */
// NOLINTNEXTLINE(misc-no-recursion)
static void cycle(const vf_multigrid *multigrid, const vf_level *level, bool fresh)
{
    const uint32_t nodes = level->network.nodes;
    run_stage(fresh ? smooth_from_zero : smooth_from_pressure, level, nodes, multigrid->threads);
    if (level + 1 < multigrid->levels + multigrid->count) {
        run_stage(restrict_residual, level, level->coarser.count, multigrid->threads);
        cycle(multigrid, level + 1, true);
        cycle(multigrid, level + 1, false);
        run_stage(add_coarse_correction, level, nodes, multigrid->threads);
    }
    run_stage(smooth_to_pressure, level, nodes, multigrid->threads);
}

void vf_multigrid_cycle(vf_multigrid *multigrid)
{
    cycle(multigrid, multigrid->levels, true);
}

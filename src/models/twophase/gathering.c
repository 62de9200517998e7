/* Brings the fluids' colours, and the place of their fastest flow, to the host. */
#include "base/memory.h"
#include "comm/comm.h"
#include "models/twophase/fluids.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    vf_extent box;
    const double *of_cell;
    double *of_voxel;
} gathering;

static void gather_cell(const vf_fluids *fluids, const int64_t at[3], uint32_t cell, void *user)
{
    (void)fluids;
    const gathering *g = user;
    /* What is not finite becomes infinite, so that it differs from the solid. */
    g->of_voxel[vf_extent_index(&g->box, at)] =
        isfinite(g->of_cell[cell]) ? g->of_cell[cell] : INFINITY;
}

static vf_status gather(const vf_fluids *fluids, vf_extent box, double *of_cell, double *of_voxel,
                        float *colours)
{
    vf_context *context = fluids->solver.device->context;
    const int64_t area = box.size[0] * box.size[1];
    VF_TRY(vf_buffer_read_values(&fluids->colours.buffers[VF_COLOURS_MEAN], 0,
                                 fluids->domain.padded_cells, of_cell));
    box.begin[fluids->rig->axis] += vf_rig_sample_start(fluids->rig);
    for (int64_t z = 0; z < box.size[2]; z++) {
        gathering g = {box, of_cell, of_voxel};
        g.box.begin[2] += z;
        g.box.size[2] = 1;
        memset(of_voxel, 0, (size_t)area * sizeof *of_voxel);
        vf_fluids_visit(fluids, g.box, gather_cell, &g);
        VF_TRY(vf_comm_sum(context, of_voxel, (uint64_t)area));
        for (int64_t i = 0; i < area; i++) {
            const int64_t at[3] = {box.begin[0] + i % box.size[0], box.begin[1] + i / box.size[0],
                                   g.box.begin[2]};
            *colours++ = vf_rig_label_at(fluids->rig, at) < VF_RIG_SOLID ? (float)of_voxel[i] : NAN;
        }
    }
    return VF_OK;
}

vf_status vf_fluids_gather(const vf_fluids *fluids, vf_extent box, float *colours)
{
    vf_context *context = fluids->solver.device->context;
    double *of_cell = NULL, *of_voxel = NULL;
    vf_status status = VF_ALLOCATE(context, of_cell, fluids->domain.padded_cells, "the fluids");
    if (status == VF_OK)
        status = VF_ALLOCATE(context, of_voxel, (uint64_t)(box.size[0] * box.size[1]), "a slice");
    if (status == VF_OK)
        status = gather(fluids, box, of_cell, of_voxel, colours);
    free(of_cell);
    free(of_voxel);
    return status;
}

typedef struct {
    double *speeds; /* Each sums the differences of a cell's opposite populations. */
    double least, sums[4];
} search;

static void add_if_fast(const vf_fluids *fluids, const int64_t at[3], uint32_t cell, void *user)
{
    search *s = user;
    if (s->speeds[cell] < s->least)
        return;
#pragma omp critical(vf_fastest)
    for (int i = 0; i < 4; i++)
        s->sums[i] += i == 3                   ? 1
                      : i == fluids->rig->axis ? vf_rig_along_sample(fluids->rig, (double)at[i])
                                               : (double)at[i];
}

static vf_status search_cells(const vf_fluids *fluids, search *s, double **pair)
{
    vf_context *context = fluids->solver.device->context;
    const uint64_t stride = fluids->domain.stride, cells = fluids->domain.padded_cells;
    VF_TRY(VF_ALLOCATE(context, s->speeds, cells, "the flow"));
    VF_TRY(VF_ALLOCATE(context, *pair, 2 * stride, "the flow"));
    for (int b = 1; b < VF_POPULATION_BUFFERS; b++) {
        VF_TRY(vf_buffer_read_values(&fluids->solver.populations.buffers[b], 0, 2 * stride, *pair));
        for (uint64_t cell = 0; cell < cells; cell++)
            s->speeds[cell] += fabs((*pair)[cell] - (*pair)[stride + cell]);
    }
    for (uint64_t cell = 0; cell < cells; cell++)
        s->least = fmax(s->least, isnan(s->speeds[cell]) ? INFINITY : s->speeds[cell]);
    VF_TRY(vf_comm_max(context, &s->least, 1));
    vf_fluids_visit(fluids, fluids->pores.own, add_if_fast, s);
    return vf_comm_sum(context, s->sums, VF_COUNT(s->sums));
}

vf_status vf_fluids_find_fastest(const vf_fluids *fluids, double place[3])
{
    search s = {0};
    double *pair = NULL;
    const vf_status status = search_cells(fluids, &s, &pair);
    free(s.speeds);
    free(pair);
    for (int axis = 0; axis < 3; axis++)
        place[axis] = s.sums[axis] / fmax(s.sums[3], 1);
    return status;
}

/* Tells a cavity from a body that is wound inside out. Rays along x, from just within each part's
 * six outermost points, count how the larger parts wind around it. */
#include "mesh/repair.h"

#include "base/memory.h"
#include "mesh/trace.h"

#include <stdlib.h>

enum { PROBES = 6, CELLS = 1 << 22 };
/* How far a probe moves towards its part's middle, so that touching is not taken for crossing. */
#define INSET 1e-3

typedef struct {
    int64_t cell[3];
    uint32_t part;
    int before, total; /* the winding up to the cell, and along its whole line */
} probe;

typedef struct {
    probe *probe;
    int sign;
} tally;

/* A part's probes are the lowest and the highest of its points along x, then y, then z. */
static void place_probes(const vf_surface *surface, const vf_mesh_parts *parts, probe *probes)
{
    const vf_mesh *mesh = surface->mesh;
    for (uint64_t i = 0; i < (uint64_t)PROBES * parts->count; i++)
        probes[i].part = VF_NO_INDEX;
    for (uint64_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        const uint32_t part = parts->of_triangle[corner / 3];
        const int64_t *point = surface->points[mesh->triangles[corner / 3][corner % 3]];
        for (int i = 0; i < PROBES; i++) {
            probe *own = &probes[(uint64_t)PROBES * part + i];
            const int64_t beyond = point[i / 2] - own->cell[i / 2];
            if (own->part == VF_NO_INDEX || (i % 2 ? beyond > 0 : beyond < 0))
                *own = (probe){.cell = {point[0], point[1], point[2]}, .part = part};
        }
    }
    for (probe *own = probes; own < probes + (uint64_t)PROBES * parts->count; own += PROBES)
        for (int axis = 0; axis < 3; axis++) {
            const double middle =
                (double)(own[2 * axis].cell[axis] + own[2 * axis + 1].cell[axis]) / 2;
            for (int i = 0; i < PROBES; i++)
                own[i].cell[axis] = llround(
                    ((1 - INSET) * (double)own[i].cell[axis] + INSET * middle) / VF_CELL_UNITS);
        }
}

static int compare_heights(const void *first, const void *second)
{
    const probe *a = first, *b = second;
    return (a->cell[1] > b->cell[1]) - (a->cell[1] < b->cell[1]);
}

static int compare_parts(const void *first, const void *second)
{
    const probe *a = first, *b = second;
    return (a->part > b->part) - (a->part < b->part);
}

static uint64_t first_from(const probe *probes, uint64_t count, int64_t y)
{
    uint64_t low = 0;
    for (uint64_t high = count; low < high;) {
        const uint64_t middle = (low + high) / 2;
        if (probes[middle].cell[1] < y)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void count_crossing(const vf_crossing *crossing, void *user)
{
    const tally *to = user;
    const int winding = to->sign * crossing->winding;
    to->probe->total += winding;
    if (crossing->cell[0] < to->probe->cell[0])
        to->probe->before += winding;
}

/* The probes are in order of y. */
static void cast_rays(const vf_surface *surface, const vf_mesh_parts *parts, probe *probes,
                      uint64_t count)
{
    for (uint64_t t = 0; t < surface->mesh->triangle_count; t++) {
        const vf_mesh_part *part = &parts->list[parts->of_triangle[t]];
        const vf_extent around = vf_surface_around(surface, t);
        const int64_t y_end = around.begin[1] + around.size[1];
        for (uint64_t i = first_from(probes, count, around.begin[1]);
             i < count && probes[i].cell[1] < y_end && !part->is_sheet; i++) {
            const int64_t *cell = probes[i].cell;
            const vf_extent line = {{around.begin[0], cell[1], cell[2]}, {around.size[0], 1, 1}};
            if (vf_extent_holds(&around, line.begin) &&
                fabs(part->volume) > fabs(parts->list[probes[i].part].volume))
                vf_surface_trace(surface, t, (int[]){1, 0, 0}, &line, count_crossing,
                                 &(tally){&probes[i], parts->is_turned[t] ? -1 : 1});
        }
    }
}

/* A line that does not close went through a hole, and has no say. */
static bool is_cavity(const vf_mesh_part *part, const probe *probes)
{
    int ayes = 0, noes = 0;
    for (int i = 0; i < PROBES; i++) {
        const bool is_against = probes[i].before * part->volume < 0;
        ayes += probes[i].total == 0 && is_against;
        noes += probes[i].total == 0 && !is_against;
    }
    return !part->is_sheet && ayes > 0 && noes == 0;
}

static bool are_wound_both_ways(const vf_mesh_parts *parts)
{
    bool outward = false, inward = false;
    for (const vf_mesh_part *part = parts->list; part < parts->list + parts->count; part++) {
        outward |= !part->is_sheet && part->volume > 0;
        inward |= !part->is_sheet && part->volume < 0;
    }
    return outward && inward;
}

vf_status vf_mesh_find_cavities(vf_context *context, const vf_mesh *mesh,
                                const vf_mesh_parts *parts)
{
    if (!are_wound_both_ways(parts))
        return VF_OK;
    const uint64_t count = (uint64_t)PROBES * parts->count;
    const vf_placement placement = vf_mesh_fit(mesh, &VF_IN_PLACE, CELLS);
    vf_surface *surface = NULL;
    probe *probes = NULL;
    vf_status status = vf_surface_create(context, mesh, &placement, &surface);
    if (status == VF_OK)
        status = VF_ALLOCATE(context, probes, count, "a mesh's cavities");
    if (status == VF_OK) {
        place_probes(surface, parts, probes);
        qsort(probes, count, sizeof *probes, compare_heights);
        cast_rays(surface, parts, probes, count);
        qsort(probes, count, sizeof *probes, compare_parts);
        for (uint64_t i = 0; i < parts->count; i++)
            parts->list[i].is_cavity = is_cavity(&parts->list[i], &probes[PROBES * i]);
    }
    free(probes);
    vf_surface_free(surface);
    return status;
}

/* Finds and draws the bodies' surface as the lattice has it. */
#include "studies/run/surface.h"

#include "base/memory.h"
#include "models/flow/sampler.h"
#include "output/scene.h"
#include "studies/run/pictures.h"

#include <math.h>
#include <stdlib.h>

#define MOST_FACETS 1e7

typedef struct {
    int32_t at[3];
    uint8_t q, body;
    float share;
} crossing;

/* A facet's corner is a corner of its cell, numbered in x-fastest order. */
typedef struct {
    int64_t number;
    uint32_t use; /* This is four times the facet, plus the corner's place in it. */
} corner;

typedef struct {
    crossing *own, *all;
    size_t own_count;
    corner *corners;
    int64_t (*voxels)[3];
    vf_reading *readings;
    vf_sampler sampler;
} workspace;

static vf_status add_crossings(const vf_simulation *sim, int body, const int64_t at[3],
                               workspace *w)
{
    for (int q = 1; q <= VF_LAST_FACE_DIRECTION; q++) {
        double share = 0;
        if (vf_simulation_find_wall(sim, at, q, &share) != VF_FACES + body)
            continue;
        const vf_wall_link link = vf_simulation_link(sim, at, q);
        VF_TRY(VF_GROW(sim->context, w->own, w->own_count, "the surface"));
        w->own[w->own_count++] =
            (crossing){{link.at[0], link.at[1], link.at[2]}, link.q, (uint8_t)body, (float)share};
    }
    return VF_OK;
}

static vf_status find_crossings(const vf_simulation *sim, int body, workspace *w)
{
    const vf_extent near = vf_simulation_cells_near(sim, &sim->bodies.list[body]);
    const vf_mask *mask = &sim->fluid.mask;
    for (int64_t row = 0; row < near.size[1] * near.size[2]; row++) {
        int64_t at[3] = {0, near.begin[1] + row % near.size[1], near.begin[2] + row / near.size[1]};
        for (int64_t word = near.begin[0] / 64; 64 * word < near.begin[0] + near.size[0]; word++)
            for (uint64_t bits = vf_box_rim(&sim->box, mask, at[1], at[2], word); bits;
                 bits &= bits - 1) {
                at[0] = 64 * word + __builtin_ctzll(bits);
                VF_TRY(add_crossings(sim, body, at, w));
            }
    }
    return VF_OK;
}

static int compare_crossings(const void *first, const void *second)
{
    const crossing *a = first, *b = second;
    for (int axis = 2; axis >= 0; axis--)
        if (a->at[axis] != b->at[axis])
            return a->at[axis] - b->at[axis];
    return a->q - b->q;
}

static int compare_corners(const void *first, const void *second)
{
    const corner *a = first, *b = second;
    return a->number != b->number ? (a->number > b->number) - (a->number < b->number)
                                  : (a->use > b->use) - (a->use < b->use);
}

static void locate_corner(const crossing *c, uint32_t place, int64_t at[3])
{
    const int axis = (c->q - 1) / 2, is_forward = c->q % 2;
    const uint32_t turn = is_forward ? 3 - place : place;
    at[axis] = c->at[axis] + is_forward;
    at[(axis + 1) % 3] = c->at[(axis + 1) % 3] + (turn == 1 || turn == 2);
    at[(axis + 2) % 3] = c->at[(axis + 2) % 3] + (turn >= 2);
}

/* A point lies at the mean of the crossings around it (Gibson's surface nets). On the domain's
 * faces, it stays there. */
static void place_point(const vf_grid *grid, const workspace *w, const corner *first,
                        const corner *end, double point[3])
{
    int64_t at[3];
    locate_corner(&w->all[first->use / 4], first->use % 4, at);
    for (int axis = 0; axis < 3; axis++) {
        double sum = 0;
        for (const corner *c = first; c < end; c++) {
            const crossing *x = &w->all[c->use / 4];
            sum += x->at[axis] + (double)x->share * vf_velocity(x->q, axis);
        }
        const bool is_outermost = at[axis] == 0 || at[axis] == grid->size[axis];
        point[axis] = vf_grid_metres(
            grid, axis, is_outermost ? (double)at[axis] - 0.5 : sum / (double)(end - first));
    }
}

static vf_status join_corners(const vf_simulation *sim, workspace *w, vf_facets *facets)
{
    const int64_t *size = sim->fluid.whole;
    const uint64_t uses = 4 * facets->facet_count;
    VF_TRY(VF_ALLOCATE(sim->context, w->corners, uses, "the surface"));
    VF_TRY(VF_ALLOCATE(sim->context, facets->facets, facets->facet_count, "the surface"));
    for (uint32_t use = 0; use < uses; use++) {
        int64_t at[3];
        locate_corner(&w->all[use / 4], use % 4, at);
        w->corners[use] = (corner){(at[2] * (size[1] + 1) + at[1]) * (size[0] + 1) + at[0], use};
    }
    qsort(w->corners, uses, sizeof *w->corners, compare_corners);
    for (const corner *first = w->corners, *end = first; first < w->corners + uses; first = end) {
        for (; end < w->corners + uses && end->number == first->number; end++)
            facets->facets[end->use / 4][end->use % 4] = (uint32_t)facets->point_count;
        VF_TRY(VF_GROW(sim->context, facets->points, facets->point_count, "the surface"));
        place_point(&sim->bodies.grid, w, first, end, facets->points[facets->point_count++]);
    }
    return VF_OK;
}

static vf_status read_pressures(vf_simulation *sim, workspace *w, const vf_facets *facets)
{
    VF_TRY(VF_ALLOCATE(sim->context, w->voxels, facets->facet_count, "the surface"));
    VF_TRY(VF_ALLOCATE(sim->context, w->readings, facets->facet_count, "the surface"));
    for (uint64_t i = 0; i < 3 * facets->facet_count; i++)
        w->voxels[i / 3][i % 3] = w->all[i / 3].at[i % 3];
    VF_TRY(vf_sampler_create(&sim->solver, (const int64_t(*)[3])w->voxels, facets->facet_count,
                             &w->sampler));
    VF_TRY(vf_sampler_read(&w->sampler, w->readings));
    for (uint64_t i = 0; i < facets->facet_count; i++)
        facets->pressures[i] =
            (float)vf_scales_pascals(&sim->scales, w->readings[i].state[VF_STATE_DENSITY]);
    return VF_OK;
}

static vf_status find(vf_simulation *sim, bool is_solved, workspace *w, vf_facets *facets)
{
    for (int body = 0; body < sim->bodies.count; body++)
        VF_TRY(sim->bodies.list[body].image ? VF_OK : find_crossings(sim, body, w));
    double count = (double)w->own_count;
    VF_TRY(vf_comm_sum(sim->context, &count, 1));
    if (count > MOST_FACETS)
        vf_note(sim->context, "the bodies' surface is left out, since it has over %g facets",
                MOST_FACETS);
    if (count == 0 || count > MOST_FACETS)
        return VF_OK;
    VF_TRY(vf_comm_gather(sim->context, w->own, w->own_count, sizeof *w->own, (void **)&w->all,
                          &facets->facet_count));
    qsort(w->all, facets->facet_count, sizeof *w->all, compare_crossings);
    VF_TRY(VF_ALLOCATE(sim->context, facets->pressures, facets->facet_count, "the surface"));
    VF_TRY(VF_ALLOCATE(sim->context, facets->bodies, facets->facet_count, "the surface"));
    for (uint64_t i = 0; i < facets->facet_count; i++) {
        facets->pressures[i] = NAN;
        facets->bodies[i] = w->all[i].body;
    }
    VF_TRY(join_corners(sim, w, facets));
    return is_solved ? read_pressures(sim, w, facets) : VF_OK;
}

vf_status vf_run_surface_find(vf_simulation *sim, bool is_solved, vf_facets *facets)
{
    workspace w = {0};
    *facets = (vf_facets){0};
    const vf_status status = find(sim, is_solved, &w, facets);
    vf_sampler_free(&w.sampler);
    free(w.own);
    free(w.all);
    free(w.corners);
    free(w.voxels);
    free(w.readings);
    return status;
}

void vf_run_surface_free(vf_facets *facets)
{
    free(facets->points);
    free(facets->facets);
    free(facets->pressures);
    free(facets->bodies);
}

/* ---- The picture ---- */

/* The second panel has the surface turned half-way round z. */
static void draw_panel(const vf_grid *grid, const vf_facets *facets, const double low[3],
                       const vf_colour_bar *colours, int panel, vf_scene *scene)
{
    vf_scene_choose_panel(scene, panel);
    for (uint64_t i = 0; i < facets->facet_count; i++) {
        double corners[4][3];
        for (int k = 0; k < 4; k++)
            for (int axis = 0; axis < 3; axis++) {
                const double place =
                    (facets->points[facets->facets[i][k]][axis] - low[axis]) / grid->cell;
                corners[k][axis] = panel && axis < 2 ? scene->size[axis] - place : place;
            }
        vf_scene_draw_facet(scene, (const double(*)[3])corners,
                            colours ? vf_colour_of(colours, facets->pressures[i])
                                    : (vf_colour){176, 196, 222});
    }
}

static vf_status draw(const vf_simulation *sim, const vf_facets *facets, const char *path,
                      double *values, vf_scene *scene)
{
    const vf_grid *grid = &sim->bodies.grid;
    double low[3];
    int64_t size[3];
    for (int axis = 0; axis < 3; axis++) {
        double high = low[axis] = facets->points[0][axis];
        for (uint64_t i = 0; i < facets->point_count; i++) {
            low[axis] = fmin(low[axis], facets->points[i][axis]);
            high = fmax(high, facets->points[i][axis]);
        }
        size[axis] = llround((high - low[axis]) / grid->cell) + 1;
        low[axis] = (low[axis] + high - (double)size[axis] * grid->cell) / 2;
    }
    for (uint64_t i = 0; i < facets->facet_count; i++)
        values[i] = facets->pressures[i];
    vf_colour_bar bar;
    VF_TRY(vf_colours_of_values(sim->context, values, facets->facet_count, VF_PICTURED_PRESSURE,
                                &bar));
    const vf_colour_bar *colours = isnan(*facets->pressures) ? NULL : &bar;
    VF_TRY(vf_scene_create(sim->context, size, 2, scene));
    vf_scene_draw_frame(scene);
    for (int panel = 0; panel < 2; panel++)
        draw_panel(grid, facets, low, colours, panel, scene);
    return vf_legend_write(sim->context, path, &scene->picture, 1,
                           &(vf_legend){grid->cell / scene->scale, true, .bar = colours});
}

vf_status vf_run_surface_draw(const vf_simulation *sim, const vf_facets *facets, const char *path)
{
    double *values = NULL;
    vf_scene scene = {0};
    VF_TRY(VF_ALLOCATE(sim->context, values, facets->facet_count, "a picture"));
    const vf_status status = draw(sim, facets, path, values, &scene);
    vf_scene_free(&scene);
    free(values);
    return status;
}

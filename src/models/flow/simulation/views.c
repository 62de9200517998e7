/* Samples planes through a case, for its pictures. */
#include "models/flow/simulation/views.h"

#include "base/arena.h"
#include "base/memory.h"
#include "models/scalar/transport.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_FLOW_PIXELS = 2048, MAX_CELL_PIXELS = 1024 };
#define MARGIN 0.1 /* The margin around a body is this fraction of its longest side. */

static int64_t cell_at(const vf_grid *grid, int axis, double metres)
{
    return llround(
        fmin(fmax(vf_grid_coordinate(grid, axis, metres), 0), (double)grid->size[axis] - 1));
}

/* Returns the view through the centre of the cells from `first` to `last`. */
static vf_view view_of(const int64_t first[3], const int64_t last[3], int normal,
                       int64_t max_pixels)
{
    const int across = normal == 0, up = normal == 2 ? 1 : 2;
    const int64_t stride =
        VF_MAX(last[0] - first[0], VF_MAX(last[1] - first[1], last[2] - first[2])) / max_pixels + 1;
    return (vf_view){across,
                     up,
                     normal,
                     (first[normal] + last[normal] + 1) / 2,
                     first[across],
                     last[up],
                     stride,
                     (last[across] - first[across]) / stride + 1,
                     (last[up] - first[up]) / stride + 1};
}

static void cells_of_interest(const vf_simulation *sim, double margin, int64_t first[3],
                              int64_t last[3])
{
    const vf_grid *grid = &sim->bodies.grid;
    const vf_body *body =
        sim->bodies.count && !sim->bodies.list->given->holds_fluid ? sim->bodies.list : NULL;
    double longest = 0;
    for (int axis = 0; axis < 3 - grid->is_flat && body; axis++)
        longest =
            isinf(body->low[axis]) ? longest : fmax(longest, body->high[axis] - body->low[axis]);
    const double room = margin ? margin * longest + 2 * grid->cell : 0;
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = cell_at(grid, axis, body ? body->low[axis] - room : -INFINITY);
        last[axis] = cell_at(grid, axis, body ? body->high[axis] + room : INFINITY);
    }
}

vf_status vf_view_of_flow(const vf_simulation *sim, vf_view *view)
{
    const vf_grid *grid = &sim->bodies.grid;
    const int normal = sim->problem->output.normal;
    const double position = sim->problem->output.position, low = grid->origin[normal];
    int64_t first[3], last[3];
    cells_of_interest(sim, 0, first, last);
    *view = view_of((int64_t[3]){0},
                    (int64_t[]){grid->size[0] - 1, grid->size[1] - 1, grid->size[2] - 1}, normal,
                    MAX_FLOW_PIXELS);
    view->position =
        isnan(position) ? (first[normal] + last[normal] + 1) / 2 : cell_at(grid, normal, position);
    if (position < low || position > low + vf_grid_length(grid, normal) + grid->cell / 2)
        return VF_CASE_FAIL(sim->context, sim->problem, 0,
                            "output.at is %g m, but along %c the domain is from %g to %g m",
                            position, 'x' + normal, low, low + vf_grid_length(grid, normal));
    return VF_OK;
}

/* A thin fin shows as a link to a face neighbour that is cut although both its ends are fluid. */
static double shade_of(const vf_simulation *sim, const int64_t voxel[3])
{
    const vf_part *fluid = &sim->fluid;
    if (!vf_extent_holds(&fluid->own, voxel))
        return 0;
    int64_t at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = voxel[axis] - fluid->own.begin[axis];
    if (!vf_mask_get(&fluid->mask, at))
        return VF_SHADE_SOLID;
    for (int q = 1; q <= VF_LAST_FACE_DIRECTION; q++) {
        const vf_hop hop = vf_box_step(&(vf_box){0}, fluid->own.size, at, q);
        if (vf_barriers_block(&sim->barriers, at, q) && hop.open &&
            vf_mask_get(&fluid->mask, hop.to))
            return VF_SHADE_CUT;
    }
    return VF_SHADE_FLUID;
}

static vf_status draw_cells(const vf_simulation *sim, const vf_view *view, double *shades,
                            vf_run_result *result)
{
    const int64_t pixels = view->width * view->height;
    for (int64_t pixel = 0; pixel < pixels; pixel++) {
        int64_t at[3];
        vf_view_locate(view, pixel, at);
        shades[pixel] = shade_of(sim, at);
    }
    VF_TRY(vf_comm_sum(sim->context, shades, (uint64_t)pixels));
    uint8_t *grey = vf_arena_add(sim->context, result, (size_t)pixels);
    if (!grey)
        return VF_NO_MEMORY;
    for (int64_t pixel = 0; pixel < pixels; pixel++)
        grey[pixel] = (uint8_t)shades[pixel];
    const vf_info_slice slice = {{(char)('x' + view->across), (char)('x' + view->up)},
                                 view->position,
                                 view->width,
                                 view->height,
                                 grey,
                                 view->stride};
    return VF_LIST_ADD(sim->context, result, slices, slice_count, slice);
}

vf_status vf_views_draw_cells(const vf_simulation *sim, vf_run_result *result)
{
    int64_t first[3], last[3];
    cells_of_interest(sim, MARGIN, first, last);
    vf_status status = VF_OK;
    for (int normal = 2;
         normal >= 2 * sim->bodies.grid.is_flat && sim->bodies.count && status == VF_OK; normal--) {
        const vf_view view = view_of(first, last, normal, MAX_CELL_PIXELS);
        double *shades = NULL;
        status =
            VF_ALLOCATE(sim->context, shades, (uint64_t)(view.width * view.height), "a picture");
        if (status == VF_OK)
            status = draw_cells(sim, &view, shades, result);
        free(shades);
    }
    return status;
}

vf_status vf_camera_create(vf_simulation *sim, vf_camera *camera)
{
    *camera = (vf_camera){.sim = sim};
    VF_TRY(vf_view_of_flow(sim, &camera->view));
    const uint64_t pixels = (uint64_t)(camera->view.width * camera->view.height);
    VF_TRY(VF_ALLOCATE(sim->context, camera->temperatures, sim->temperature ? pixels : 0,
                       "a picture"));
    VF_TRY(VF_ALLOCATE(sim->context, camera->readings, pixels, "a picture"));
    VF_TRY(VF_ALLOCATE(sim->context, camera->values, pixels, "a picture"));
    VF_TRY(VF_ALLOCATE(sim->context, camera->voxels, pixels, "a picture"));
    for (uint64_t pixel = 0; pixel < pixels; pixel++)
        vf_view_locate(&camera->view, (int64_t)pixel, camera->voxels[pixel]);
    return vf_sampler_create(&sim->solver, (const int64_t(*)[3])camera->voxels, pixels,
                             &camera->sampler);
}

void vf_camera_free(vf_camera *camera)
{
    vf_sampler_free(&camera->sampler);
    free(camera->readings);
    free(camera->values);
    free(camera->voxels);
    free(camera->temperatures);
    *camera = (vf_camera){0};
}

vf_status vf_camera_read(vf_camera *camera)
{
    if (camera->sim->temperature)
        VF_TRY(vf_scalar_sample(camera->sim->temperature, (const int64_t(*)[3])camera->voxels,
                                camera->sampler.count, camera->temperatures));
    return vf_sampler_read(&camera->sampler, camera->readings);
}

/* Returns the finite difference of a component per pixel, one-sided at an edge or a wall.
 * Neighbouring pixels are `step` readings apart, and `place` is this pixel's index among the
 * `length` in that direction. */
static double slope(const vf_reading *here, int component, int64_t step, int64_t place,
                    int64_t length)
{
    const bool back = place > 0 && here[-step].is_fluid,
               ahead = place + 1 < length && here[step].is_fluid;
    return (here[ahead * step].state[component] - here[-back * step].state[component]) /
           VF_MAX(back + ahead, 1);
}

void vf_camera_develop(const vf_camera *camera, vf_pictured quantity)
{
    const vf_view *view = &camera->view;
    const vf_scales *scales = &camera->sim->scales;
    for (int64_t pixel = 0; pixel < view->width * view->height; pixel++) {
        const vf_reading *here =
            &(quantity == VF_PICTURED_TEMPERATURE ? camera->temperatures : camera->readings)[pixel];
        const double *s = here->state;
        double *value = &camera->values[pixel];
        if (!here->is_fluid)
            *value = NAN;
        else if (quantity == VF_PICTURED_TEMPERATURE)
            *value = camera->sim->problem->heat.initial + s[0];
        else if (quantity == VF_PICTURED_SPEED)
            *value = scales->velocity * sqrt(s[0] * s[0] + s[1] * s[1] + s[2] * s[2]);
        else if (quantity == VF_PICTURED_PRESSURE)
            *value = vf_scales_pascals(scales, s[VF_STATE_DENSITY]);
        else
            *value = (slope(here, view->up, 1, pixel % view->width, view->width) +
                      slope(here, view->across, view->width, pixel / view->width, view->height)) /
                     ((double)view->stride * scales->second);
    }
}

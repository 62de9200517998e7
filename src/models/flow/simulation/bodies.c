/* Opens the solids of a case, and sets up its grid. */
#include "models/flow/simulation/bodies.h"

#include "base/memory.h"
#include "base/text.h"
#include "image/sample/segmentation.h"
#include "mesh/load.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define WHOLE_TO_WITHIN 1e-6

vf_placement vf_placement_of(double scale, const double rotation[3], const double shift[3])
{
    vf_placement p = {{{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}},
                      {shift[0], shift[1], shift[2]}};
    for (int axis = 0; axis < 3; axis++) {
        double *a = p.linear[(axis + 1) % 3], *b = p.linear[(axis + 2) % 3];
        const double c = cos(rotation[axis]), s = sin(rotation[axis]);
        for (int column = 0; column < 3; column++) {
            const double turned = c * a[column] - s * b[column];
            b[column] = s * a[column] + c * b[column];
            a[column] = turned;
        }
    }
    return p;
}

static vf_status open_box(const vf_bodies *bodies, vf_body *body)
{
    const vf_case_body *given = body->given;
    double low[3], high[3], middle[3];
    for (int axis = 0; axis < 3; axis++) {
        middle[axis] = (given->low[axis] + given->high[axis]) / 2;
        high[axis] = (given->high[axis] - given->low[axis]) / 2;
    }
    if (bodies->grid.is_flat)
        high[2] = vf_grid_length(&bodies->grid, 0);
    for (int axis = 0; axis < 3; axis++)
        low[axis] = -high[axis];
    body->placement = vf_placement_of(1, given->rotation, middle);
    return vf_mesh_of_box(bodies->context, low, high, &body->mesh);
}

static vf_status open_image_file(vf_context *context, const vf_case_body *given, vf_image **image)
{
    const vf_status status = vf_image_open(context, given->path, &given->file, image);
    if (status != VF_OK && strstr(context->message, " --"))
        return VF_FAIL(context, status, "%s (in a case, the image's keys are `size` and `type`)",
                       context->message);
    return status;
}

/* Warnings are suppressed here, since the file is opened again with its body. */
vf_status vf_body_find_flatness(vf_context *context, const vf_case_body *scan, bool *is_flat)
{
    const vf_listener listener = context->listener;
    vf_image *image = NULL;
    context->listener = NULL;
    const vf_status status = open_image_file(context, scan, &image);
    context->listener = listener;
    const vf_crop *crop = &scan->sample.crop;
    *is_flat = image && (image->size[2] == 1 || crop->end[2] - crop->begin[2] == 1);
    vf_image_free(image);
    return status;
}

static vf_status open_image(const vf_bodies *bodies, vf_body *body)
{
    vf_context *context = bodies->context;
    const vf_case_body *given = body->given;
    if (given->kind != VF_BODY_IMAGE)
        return VF_OK;
    VF_TRY(open_image_file(context, given, &body->image));
    const vf_status status = vf_sample_define(context, body->image, &given->sample, &body->sample);
    if (status == VF_BAD_INPUT && strstr(context->message, "--"))
        return VF_FAIL(context, status, "%s (in a case, each of these is a key of the image)",
                       context->message);
    VF_TRY(status);
    body->voxel_size = vf_sample_voxel_size(&body->sample) / body->sample.options.resample;
    if (body->voxel_size == 0 && body->image->voxel.problem[0])
        return VF_FAIL(context, VF_BAD_INPUT, "%s: %s. If the header is wrong, add `voxel`",
                       given->path, body->image->voxel.problem);
    if (body->voxel_size == 0)
        return VF_FAIL(context, VF_BAD_INPUT, "%s tells no voxel size; add `voxel`", given->path);
    return VF_OK;
}

static vf_status open_mesh(const vf_bodies *bodies, vf_body *body)
{
    const vf_case_body *given = body->given;
    if (given->kind != VF_BODY_MESH)
        return VF_OK;
    body->placement = vf_placement_of(given->unit, given->rotation, given->position);
    VF_TRY(vf_mesh_read(bodies->context, given->path, &body->mesh));
    vf_mesh_bounds(&body->mesh, &body->placement, body->low, body->high);
    return VF_OK;
}

static vf_status open_shape(const vf_bodies *bodies, vf_body *body)
{
    const vf_case_body *given = body->given;
    if (given->kind == VF_BODY_SPHERE || given->kind == VF_BODY_CYLINDER) {
        for (int axis = 0; axis < 3; axis++) {
            const bool endless = given->kind == VF_BODY_CYLINDER && axis == given->axis;
            const double reach = endless ? INFINITY : given->diameter / 2;
            body->low[axis] = given->centre[axis] - reach;
            body->high[axis] = given->centre[axis] + reach;
        }
        return VF_OK;
    }
    if (given->kind != VF_BODY_BOX)
        return VF_OK;
    VF_TRY(open_box(bodies, body));
    vf_mesh_bounds(&body->mesh, &body->placement, body->low, body->high);
    return VF_OK;
}

/* Returns the mesh whose bounds are the domain, if there is one. */
static vf_body *sizing_mesh(const vf_bodies *bodies)
{
    vf_body *mesh = NULL;
    for (int i = bodies->count; i-- > 0;) {
        if (bodies->list[i].image)
            return NULL;
        mesh = bodies->list[i].given->kind == VF_BODY_MESH ? &bodies->list[i] : mesh;
    }
    return bodies->problem->domain.size[0] == 0 ? mesh : NULL;
}

/* A mesh ends on a face that fluid crosses, to within a quarter of a cell. Where it holds the
 * fluid, a wall face stands a cell away, so that the mesh is the wall. */
static void fit_to_mesh(const vf_case *problem, const vf_body *mesh, vf_grid *grid, double size[3])
{
    grid->cell = problem->domain.cells
                     ? (mesh->high[0] - mesh->low[0]) / (double)problem->domain.cells
                     : problem->domain.cell;
    for (int axis = 0; axis < 3; axis++) {
        int margins[2];
        for (int end = 0; end < 2; end++) {
            const vf_case_face *face = &problem->faces[axis][end];
            margins[end] = mesh->given->holds_fluid && face->kind == VF_BOUNDARY_WALL &&
                           !face->heating.kind && vf_vector_is_zero(face->velocity);
        }
        const double extent = mesh->high[axis] - mesh->low[axis];
        size[axis] = (round(extent / grid->cell) + margins[0] + margins[1]) * grid->cell;
        const double share_below = margins[0] == margins[1] ? 0.5 : margins[0];
        grid->origin[axis] = mesh->low[axis] - share_below * (size[axis] - extent);
    }
}

/* What the case leaves out comes from its first image, or else from its first mesh. */
static vf_status set_up_grid(vf_bodies *bodies)
{
    const vf_case *problem = bodies->problem;
    vf_grid *grid = &bodies->grid;
    const vf_body *scan = NULL;
    for (int i = bodies->count; i-- > 0;)
        scan = bodies->list[i].image ? &bodies->list[i] : scan;
    const bool fits_scan = scan && problem->domain.size[0] == 0;
    double size[3];
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = fits_scan ? (double)scan->sample.box.size[axis] * scan->voxel_size
                               : problem->domain.size[axis];
        grid->origin[axis] = fits_scan && scan->given->has_position ? scan->given->position[axis]
                                                                    : problem->domain.origin[axis];
    }
    grid->cell = problem->domain.cells           ? size[0] / (double)problem->domain.cells
                 : problem->domain.cell || !scan ? problem->domain.cell
                                                 : scan->voxel_size;
    grid->is_flat = problem->domain.is_flat;
    if (sizing_mesh(bodies))
        fit_to_mesh(problem, sizing_mesh(bodies), grid, size);
    if (grid->is_flat) {
        size[2] = grid->cell;
        grid->origin[2] = -grid->cell / 2;
    }
    for (int axis = 0; axis < 3; axis++) {
        const double cells = round(size[axis] / grid->cell);
        if (!(cells >= 1 && cells < INT32_MAX))
            return VF_CASE_FAIL(bodies->context, problem, problem->domain.line,
                                "the domain is %.3g cells of %g m long along %c",
                                size[axis] / grid->cell, grid->cell, 'x' + axis);
        grid->size[axis] = (int64_t)cells;
    }
    return vf_size_check(bodies->context, "the domain", grid->size);
}

static bool is_whole(double value)
{
    return fabs(value - round(value)) <= WHOLE_TO_WITHIN * fmax(1, fabs(value)) &&
           fabs(value) < INT32_MAX;
}

static vf_status place_image(const vf_bodies *bodies, vf_body *body)
{
    const vf_grid *grid = &bodies->grid;
    const double refine = body->voxel_size / grid->cell;
    if (refine < 0.5 || !is_whole(refine))
        return VF_FAIL(
            bodies->context, VF_BAD_INPUT,
            "its voxels of %g m are not a whole number of cells of %g m; change domain.cell",
            body->voxel_size, grid->cell);
    if (grid->is_flat != (body->sample.box.size[2] == 1))
        return VF_FAIL(bodies->context, VF_BAD_INPUT, "the image is %s, but the domain is %s",
                       vf_text_size(body->sample.box.size).text, grid->is_flat ? "2D" : "3D");
    int64_t cells[3];
    body->refine = llround(refine);
    vf_size_refine(body->sample.box.size, body->refine, cells);
    VF_TRY(vf_size_check(bodies->context, "the refined image", cells));
    for (int axis = 0; axis < 3; axis++) {
        const bool moved = body->given->has_position && !(grid->is_flat && axis == 2);
        body->low[axis] = moved ? body->given->position[axis] : grid->origin[axis];
        body->high[axis] = body->low[axis] + (double)cells[axis] * grid->cell;
        const double begin = (body->low[axis] - grid->origin[axis]) / grid->cell;
        if (!is_whole(begin))
            return VF_FAIL(
                bodies->context, VF_BAD_INPUT,
                "its position along %c is %g cells from the domain's origin; make that whole",
                'x' + axis, begin);
        body->begin[axis] = llround(begin);
    }
    return VF_OK;
}

void vf_body_bounds(const vf_grid *grid, const vf_body *body, double low[3], double high[3])
{
    for (int axis = 0; axis < 3; axis++) {
        const double end = grid->origin[axis] + vf_grid_length(grid, axis);
        low[axis] = body ? fmax(body->low[axis], grid->origin[axis]) : grid->origin[axis];
        high[axis] = body ? fmin(body->high[axis], end) : end;
    }
}

double vf_bodies_least_fluid(const vf_bodies *bodies)
{
    double cells = vf_voxel_count(bodies->grid.size), low[3], high[3];
    for (const vf_body *body = bodies->list; body < bodies->list + bodies->count; body++) {
        vf_body_bounds(&bodies->grid, body, low, high);
        cells -= body->given->holds_fluid ? INFINITY
                                          : (high[0] - low[0]) * (high[1] - low[1]) *
                                                (high[2] - low[2]) / pow(bodies->grid.cell, 3);
    }
    return fmax(cells, 0);
}

static vf_status place_body(const vf_bodies *bodies, vf_body *body)
{
    const vf_grid *grid = &bodies->grid;
    VF_TRY((body->image ? place_image : open_shape)(bodies, body));
    vf_placement on_grid = body->placement;
    double low[3], high[3];
    vf_body_bounds(grid, body, low, high);
    for (int axis = 0; axis < 3; axis++) {
        if (low[axis] > high[axis])
            return VF_FAIL(
                bodies->context, VF_BAD_INPUT,
                "it lies from %g to %g m along %c, outside the domain, which is from %g to %g m%s",
                body->low[axis], body->high[axis], 'x' + axis, grid->origin[axis],
                grid->origin[axis] + vf_grid_length(grid, axis),
                body->given->kind == VF_BODY_MESH ? "; check its `unit`" : "");
        const vf_case *problem = bodies->problem;
        body->pivot[axis] = body->given->has_pivot ? body->given->pivot[axis]
                            : problem->frame.spin != 0 && axis != problem->frame.axis
                                ? problem->frame.centre[axis]
                                : (low[axis] + high[axis]) / 2;
        on_grid.shift[axis] = vf_grid_coordinate(grid, axis, on_grid.shift[axis]);
        for (int column = 0; column < 3; column++)
            on_grid.linear[axis][column] /= grid->cell;
    }
    return body->mesh.triangle_count
               ? vf_surface_create(bodies->context, &body->mesh, &on_grid, &body->surface)
               : VF_OK;
}

static vf_status for_each_body(const vf_bodies *bodies,
                               vf_status (*work)(const vf_bodies *bodies, vf_body *body))
{
    for (vf_body *body = bodies->list; body < bodies->list + bodies->count; body++) {
        const vf_status status = work(bodies, body);
        if (status == VF_BAD_INPUT)
            return VF_CASE_FAIL(bodies->context, bodies->problem, body->given->line, "%s: %s",
                                body->given->name, bodies->context->message);
        VF_TRY(status);
    }
    return VF_OK;
}

vf_status vf_bodies_open(vf_context *context, const vf_case *problem, vf_bodies *bodies)
{
    *bodies = (vf_bodies){.context = context, .problem = problem};
    VF_TRY(VF_ALLOCATE(context, bodies->list, problem->body_count, "the bodies"));
    bodies->count = (int)problem->body_count;
    for (int i = 0; i < bodies->count; i++)
        bodies->list[i].given = &problem->bodies[i];
    VF_TRY(for_each_body(bodies, open_image));
    VF_TRY(for_each_body(bodies, open_mesh));
    VF_TRY(set_up_grid(bodies));
    return for_each_body(bodies, place_body);
}

void vf_bodies_free(vf_bodies *bodies)
{
    for (vf_body *body = bodies->list; body && body < bodies->list + bodies->count; body++) {
        vf_surface_free(body->surface);
        vf_mesh_free(&body->mesh);
        vf_image_free(body->image);
    }
    free(bodies->list);
    *bodies = (vf_bodies){0};
}

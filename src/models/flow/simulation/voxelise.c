/* Finds which cells the bodies fill, and where they cut the links. */
#include "models/flow/simulation/bodies.h"

#include "mesh/cut.h"
#include "mesh/fill.h"

#include <math.h>
#include <stdlib.h>

/* ---- Spheres and cylinders ---- */

static bool is_round(const vf_body *body)
{
    return body->given->kind == VF_BODY_SPHERE || body->given->kind == VF_BODY_CYLINDER;
}

/* Returns a cell's offset from the body's centre or axis, in cells. */
static double offset_of(const vf_grid *grid, const vf_body *body, int axis, int64_t at)
{
    return isinf(body->low[axis])
               ? 0
               : (double)at - vf_grid_coordinate(grid, axis, body->given->centre[axis]);
}

/* Returns the squared distance less the squared radius. */
static double clearance(const vf_grid *grid, const vf_body *body, const int64_t at[3])
{
    const double radius = body->given->diameter / 2 / grid->cell;
    double sum = -radius * radius;
    for (int axis = 0; axis < 3; axis++) {
        const double offset = offset_of(grid, body, axis, at[axis]);
        sum += offset * offset;
    }
    return sum;
}

static bool round_is_solid(const vf_grid *grid, const vf_body *body, const int64_t at[3])
{
    return (clearance(grid, body, at) < 0) != body->given->holds_fluid;
}

/* Returns the fraction of a link from the fluid into the solid that lies before the surface. */
static double round_share(const vf_grid *grid, const vf_body *body, const int64_t from[3], int q)
{
    double a = 0, b = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int step = isinf(body->low[axis]) ? 0 : vf_grid_step(grid, q, axis);
        a += step * step;
        b += step * offset_of(grid, body, axis, from[axis]);
    }
    const double root = sqrt(fmax(b * b - a * clearance(grid, body, from), 0));
    return fmin(fmax((body->given->holds_fluid ? root - b : -root - b) / a, 0), 1);
}

static void fill_round(const vf_bodies *bodies, const vf_body *body, const vf_part *inside)
{
    const vf_extent *own = &inside->own;
    const double centre = vf_grid_coordinate(&bodies->grid, 0, body->given->centre[0]);
    const int64_t nearest = llround(fmin(fmax(centre, 0), (double)own->size[0] - 1));
#pragma omp parallel for schedule(dynamic, 64) num_threads(bodies->context->threads)
    for (int64_t row = 0; row < own->size[1] * own->size[2]; row++) {
        int64_t at[3] = {nearest, row % own->size[1], own->begin[2] + row / own->size[1]};
        if (clearance(&bodies->grid, body, at) >= 0)
            continue;
        for (at[0] = 0; at[0] < own->size[0]; at[0]++)
            vf_mask_row(&inside->mask, row, 0)[at[0] / 64] |=
                (uint64_t)(clearance(&bodies->grid, body, at) < 0) << at[0] % 64;
    }
}

/* ---- Filling ---- */

static vf_status fill_image(vf_context *context, const vf_body *body, vf_part *inside)
{
    vf_sample sample = body->sample;
    vf_sample_masks read;
    vf_part finer = {0};
    vf_status status = vf_sample_read(context, &sample, &read);
    if (status == VF_OK)
        status = vf_part_refine(context, &read.pores, body->refine, &finer);
    if (status == VF_OK) {
        vf_mask_invert(&finer.mask);
        for (int rank = 0; rank < vf_context_ranks(context); rank++)
            for (int axis = 0; axis < 3; axis++)
                finer.extents[rank].begin[axis] += body->begin[axis];
        finer.own = finer.extents[vf_context_rank(context)];
        status = vf_part_redistribute(context, &finer, inside);
    }
    vf_sample_masks_free(&read);
    vf_part_free(&finer);
    return status;
}

vf_status vf_bodies_fill(const vf_bodies *bodies, const vf_body *body, vf_part *solid)
{
    vf_context *context = bodies->context;
    VF_TRY(vf_progress(context, -1, "voxelising %s", body->given->name));
    VF_TRY(vf_part_create(context, bodies->grid.size, NULL, solid));
    if (is_round(body))
        fill_round(bodies, body, solid);
    else
        VF_TRY(body->image ? fill_image(context, body, solid)
                           : vf_surface_fill(context, body->surface, &solid->own, &solid->mask));
    if (body->given->holds_fluid)
        vf_mask_invert(&solid->mask);
    return VF_OK;
}

static vf_status take_from_fluid(const vf_bodies *bodies, vf_body *body, vf_part *solid,
                                 vf_part *fluid)
{
    vf_context *context = bodies->context;
    VF_TRY(vf_bodies_fill(bodies, body, solid));
    for (int64_t word = 0; word < vf_mask_words(fluid->mask.size); word++)
        fluid->mask.bits[word] &= ~solid->mask.bits[word];
    body->solid_cells = (double)vf_mask_count(context, &solid->mask);
    if (body->surface && !body->given->is_staircase)
        VF_TRY(vf_surface_volume(context, body->surface, &solid->own, &solid->mask,
                                 &body->solid_cells));
    return vf_comm_sum(context, &body->solid_cells, 1);
}

vf_status vf_bodies_voxelise(vf_bodies *bodies, vf_part *fluid)
{
    vf_status status = vf_part_create(bodies->context, bodies->grid.size, NULL, fluid);
    if (status == VF_OK)
        vf_mask_open(&fluid->mask);
    for (int i = 0; i < bodies->count && status == VF_OK; i++) {
        vf_part solid = {0};
        status = take_from_fluid(bodies, &bodies->list[i], &solid, fluid);
        vf_part_free(&solid);
        if (status == VF_BAD_INPUT)
            status = VF_CASE_FAIL(bodies->context, bodies->problem, bodies->list[i].given->line,
                                  "%s: %s", bodies->list[i].given->name, bodies->context->message);
    }
    return status;
}

/* ---- Cutting ---- */

static bool is_by_pressure_face(const vf_bodies *bodies, const vf_part *fluid, int64_t cell,
                                int face)
{
    const vf_extent *own = &fluid->own;
    const int axis = face / 2;
    for (int faster = 0; faster < axis; faster++)
        cell /= own->size[faster];
    return vf_case_face_at(bodies->problem, face)->kind == VF_BOUNDARY_PRESSURE &&
           own->begin[axis] + cell % own->size[axis] == (face % 2 ? fluid->whole[axis] - 1 : 0);
}

/* A mesh is taken to run straight on from the last cells through a pressure face, so that a pipe's
 * cap cannot seal it. A link through the face is thus cut where its part along the face is. */
static vf_status keep_cut(const vf_bodies *bodies, const vf_part *fluid, vf_barrier barrier,
                          vf_barriers *barriers)
{
    const int q = barrier.q;
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2, outward = face % 2 ? 1 : -1;
        if (!is_by_pressure_face(bodies, fluid, barrier.voxel, face))
            continue;
        if (vf_velocity(q, axis) == outward)
            return VF_OK;
        if (q > VF_LAST_FACE_DIRECTION || vf_velocity(q, axis) != 0)
            continue;
        int step[3] = {vf_velocity(q, 0), vf_velocity(q, 1), vf_velocity(q, 2)};
        step[axis] = outward;
        vf_barrier slanted = barrier;
        slanted.q = (uint8_t)vf_direction_of(step);
        VF_TRY(vf_barriers_add(bodies->context, barriers, slanted));
    }
    return vf_barriers_add(bodies->context, barriers, barrier);
}

static vf_status keep_cuts(const vf_bodies *bodies, const vf_cuts *cuts, const vf_part *fluid,
                           vf_barrier barrier, vf_barriers *barriers)
{
    for (const vf_cut *cut = cuts->list; cut && cut < cuts->list + cuts->count; cut++) {
        barrier.voxel = cut->cell;
        barrier.share = cut->share;
        if (vf_mask_get_at(&fluid->mask, cut->cell))
            VF_TRY(keep_cut(bodies, fluid, barrier, barriers));
    }
    return VF_OK;
}

vf_status vf_bodies_cut(const vf_bodies *bodies, const vf_part *fluid, vf_barriers *barriers)
{
    vf_context *context = bodies->context;
    vf_status status = VF_OK;
    *barriers = (vf_barriers){0};
    for (int i = 0; i < bodies->count; i++)
        for (int q = 1; q < VF_Q && bodies->list[i].surface && status == VF_OK; q += 2) {
            const int step[3] = {vf_velocity(q, 0), vf_velocity(q, 1),
                                 vf_grid_step(&bodies->grid, q, 2)};
            vf_cuts cuts[2] = {0};
            if (step[0] || step[1] || step[2])
                status = vf_surface_cut(context, bodies->list[i].surface, &fluid->own, step,
                                        &cuts[0], &cuts[1]);
            for (int way = 0; way < 2; free(cuts[way++].list))
                if (status == VF_OK)
                    status = keep_cuts(bodies, &cuts[way], fluid,
                                       (vf_barrier){.q = (uint8_t)(q + way), .owner = (uint16_t)i},
                                       barriers);
        }
    VF_TRY(status);
    return vf_barriers_settle(context, fluid->own.size, barriers);
}

/* Tells whether a body may hold a solid cell that has no surface before it, as in an image, behind
 * a hole or past a periodic face. */
static bool may_hold(const vf_grid *grid, const vf_body *body, const int64_t at[3])
{
    if (is_round(body))
        return round_is_solid(grid, body, at);
    for (int axis = 0; axis < 3; axis++) {
        const double metres = vf_grid_metres(grid, axis, (double)at[axis]);
        if (metres < body->low[axis] || metres > body->high[axis])
            return body->given->holds_fluid;
    }
    return true;
}

int vf_bodies_cross(const vf_bodies *bodies, const vf_barriers *barriers, const vf_part *fluid,
                    const vf_wall_link *link, double *share)
{
    const vf_grid *grid = &bodies->grid;
    int64_t from[3], local[3], to[3];
    for (int axis = 0; axis < 3; axis++) {
        from[axis] = link->at[axis];
        local[axis] = from[axis] - fluid->own.begin[axis];
        to[axis] = from[axis] + vf_grid_step(grid, link->q, axis);
    }
    const vf_barrier *barrier = vf_barriers_block(barriers, local, link->q);
    int met = barrier ? barrier->owner : -1;
    *share = barrier ? barrier->share : INFINITY;
    for (int i = 0; i < bodies->count; i++)
        if (is_round(&bodies->list[i]) && round_is_solid(grid, &bodies->list[i], to)) {
            const double own = round_share(grid, &bodies->list[i], from, link->q);
            met = own < *share ? i : met;
            *share = fmin(own, *share);
        }
    return met;
}

int vf_bodies_meet(const vf_bodies *bodies, const vf_box *box, const vf_part *fluid,
                   const vf_wall_link *link, double *share)
{
    int met = vf_bodies_cross(bodies, box->barriers, fluid, link, share);
    if (met < 0 || bodies->list[met].given->is_staircase)
        *share = 0.5;
    const int64_t from[3] = {link->at[0], link->at[1], link->at[2]};
    const vf_hop hop = vf_box_step(box, bodies->grid.size, from, link->q);
    for (int i = 0; i < bodies->count && met < 0 && hop.open; i++)
        met = may_hold(&bodies->grid, &bodies->list[i], hop.to) ? i : -1;
    return met;
}

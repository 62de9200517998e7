/* Finds the profile of an inlet. The developed flow of its section solves −∇²u = 1. A parabolic
 * profile is a product of parabolas across a whole face, and is developed where bodies narrow it.
 */
#include "base/memory.h"
#include "models/flow/simulation/simulation.h"

#include <math.h>
#include <stdlib.h>

/* A cell of a section has four sides: up and down the first axis in the face, then the second. A
 * profile holds a value for the link through each side, and then one for the link straight out. */
enum { SIDES = 4, LINKS = 5 };
/* A side is a wall at some share of its link, or one of these. A solid cell's sides are SOLID. */
#define SOLID 0.0
#define OPEN 2.0
#define FRICTIONLESS 3.0
/* A nearer wall would only make the equations stiff. */
#define NEAREST_WALL 0.01
#define RESIDUAL 1e-8

typedef struct {
    int axes[2];
    int64_t size[2], count;
    double (*sides)[SIDES];
    double *speed, *residual, *direction, *product;
} section;

static section section_of(const vf_simulation *sim, int face)
{
    section s = {.axes = {(face / 2 + 1) % 3, (face / 2 + 2) % 3}};
    for (int i = 0; i < 2; i++)
        s.size[i] = sim->fluid.whole[s.axes[i]];
    s.count = s.size[0] * s.size[1];
    return s;
}

static int64_t cell_of(const section *s, const vf_wall_link *link)
{
    return link->at[s->axes[0]] + s->size[0] * link->at[s->axes[1]];
}

/* Returns the cell across a side, wrapping around the section's edges. */
static int64_t neighbour(const section *s, int64_t cell, int side)
{
    const int64_t stride = side / 2 ? s->size[0] : 1, size = s->size[side / 2];
    const int64_t along = cell / stride % size;
    return cell + stride * ((along + (side % 2 ? size - 1 : 1)) % size - along);
}

/* Classifies a side as the cell's own rank sees it, without the neighbouring cell. */
static double look_at_side(const vf_simulation *sim, const section *s, const int64_t at[3],
                           int side, double *narrowed)
{
    const int axis = s->axes[side / 2];
    const vf_wall_link link = vf_simulation_link(sim, at, 1 + 2 * axis + side % 2);
    const vf_boundary_kind edge = sim->problem->faces[axis][side % 2 == 0].kind;
    if (link.at[axis] == (side % 2 ? 0 : s->size[side / 2] - 1) && edge != VF_BOUNDARY_PERIODIC)
        return edge == VF_BOUNDARY_WALL ? 0.5 : FRICTIONLESS;
    double share = 0;
    const int met = vf_bodies_cross(&sim->bodies, &sim->barriers, &sim->fluid, &link, &share);
    if (met < 0)
        return OPEN;
    *narrowed = 1;
    return sim->bodies.list[met].given->is_staircase ? 0.5 : fmax(share, NEAREST_WALL);
}

/* Gives every rank the whole section, and tells whether any body narrows it. */
static vf_status gather(const vf_simulation *sim, int face, section *s, bool *is_narrowed)
{
    VF_TRY(VF_ALLOCATE(sim->context, s->sides, (uint64_t)s->count, "an inlet"));
    double narrowed = 0;
    for (int64_t at[3] = VF_BEFORE_FIRST_VOXEL; vf_simulation_next_on_face(sim, face, at);) {
        const vf_wall_link link = vf_simulation_link(sim, at, 0);
        for (int side = 0; side < SIDES; side++)
            s->sides[cell_of(s, &link)][side] = look_at_side(sim, s, at, side, &narrowed);
    }
    VF_TRY(vf_comm_max(sim->context, *s->sides, SIDES * (uint64_t)s->count));
    VF_TRY(vf_comm_max(sim->context, &narrowed, 1));
    *is_narrowed = narrowed > 0;
    for (int64_t cell = 0; cell < s->count; cell++)
        for (int side = 0; side < SIDES; side++)
            if (s->sides[cell][side] == OPEN &&
                s->sides[neighbour(s, cell, side)][side ^ 1] != OPEN) {
                s->sides[cell][side] = 0.5;
                *is_narrowed = true;
            }
    return VF_OK;
}

/* Returns how much `values` fall across a side, per cell. The speed is 0 at a wall (Gibou and
 * others, 2002). */
static double fall(const section *s, const double *values, int64_t cell, int side)
{
    const double kind = s->sides[cell][side];
    if (kind == OPEN)
        return values[cell] - values[neighbour(s, cell, side)];
    return kind == FRICTIONLESS || kind == SOLID ? 0 : values[cell] / kind;
}

static double dot(const section *s, const double *a, const double *b)
{
    double sum = 0;
    for (int64_t cell = 0; cell < s->count; cell++)
        sum += a[cell] * b[cell];
    return sum;
}

/* Solves for the speed by conjugate gradients, from rest. */
static void solve(const vf_context *context, const section *s)
{
    for (int64_t cell = 0; cell < s->count; cell++)
        s->residual[cell] = s->direction[cell] = s->sides[cell][0] != SOLID;
    const double first = dot(s, s->residual, s->residual);
    for (double squares = first; squares > RESIDUAL * RESIDUAL * first;) {
#pragma omp parallel for num_threads(context->threads) if (s->count > 20000)
        for (int64_t cell = 0; cell < s->count; cell++) {
            s->product[cell] = 0;
            for (int side = 0; side < SIDES; side++)
                s->product[cell] += fall(s, s->direction, cell, side);
        }
        const double step = squares / dot(s, s->direction, s->product), before = squares;
        for (int64_t cell = 0; cell < s->count; cell++) {
            s->speed[cell] += step * s->direction[cell];
            s->residual[cell] -= step * s->product[cell];
        }
        squares = dot(s, s->residual, s->residual);
        for (int64_t cell = 0; cell < s->count; cell++)
            s->direction[cell] = s->residual[cell] + squares / before * s->direction[cell];
    }
}

/* Returns the square of the part of a wall's normal that lies along a side, since the speed falls
 * along that normal. The rows and the columns of cells each measure the area, and this weighs the
 * two. */
static double facing(const section *s, int64_t cell, int side)
{
    const double along = fall(s, s->speed, cell, side);
    const double across =
        (fall(s, s->speed, cell, side ^ 2) - fall(s, s->speed, cell, side ^ 3)) / 2;
    return along * along / (along * along + across * across);
}

/* Scales the profile so that the links carry a unit speed over the section's true area. */
static void spread_over_links(const section *s, float *profile)
{
    double flow = 0, area = 0;
    for (int64_t cell = 0; cell < s->count; cell++) {
        float *links = profile + LINKS * cell;
        if (s->sides[cell][0] == SOLID)
            continue;
        links[SIDES] = (float)s->speed[cell];
        flow += links[SIDES] / 3.0;
        area += 1;
        for (int side = 0; side < SIDES; side++) {
            links[side] = (float)fmax(s->speed[cell] - fall(s, s->speed, cell, side) / 2, 0);
            flow += links[side] / 6.0;
            if (s->sides[cell][side] < OPEN)
                area += (s->sides[cell][side] - 0.5) * facing(s, cell, side);
        }
    }
    for (int64_t i = 0; i < LINKS * s->count; i++)
        profile[i] *= (float)(area / flow);
}

static vf_status shape_inlet(vf_simulation *sim, int face, section *s)
{
    const uint64_t count = (uint64_t)s->count;
    bool is_narrowed = false;
    VF_TRY(gather(sim, face, s, &is_narrowed));
    bool has_wall = false;
    for (uint64_t i = 0; i < SIDES * count; i++)
        has_wall |= s->sides[i / SIDES][i % SIDES] > SOLID && s->sides[i / SIDES][i % SIDES] < OPEN;
    if (!is_narrowed &&
        !(has_wall && vf_case_face_at(sim->problem, face)->profile == VF_PROFILE_DEVELOPED))
        return VF_OK;
    VF_TRY(VF_ALLOCATE(sim->context, s->speed, 4 * count, "an inlet"));
    VF_TRY(VF_ALLOCATE(sim->context, sim->profiles[face], LINKS * count, "an inlet"));
    s->residual = s->speed + count;
    s->direction = s->residual + count;
    s->product = s->direction + count;
    solve(sim->context, s);
    spread_over_links(s, sim->profiles[face]);
    return VF_OK;
}

/* The links then carry exactly the flow rate that is asked for. */
static vf_status measure_inlet(vf_simulation *sim, int face)
{
    const vf_grid *grid = &sim->bodies.grid;
    double *area = &sim->inlet_areas[face];
    for (int64_t at[3] = VF_BEFORE_FIRST_VOXEL; vf_simulation_next_on_face(sim, face, at);)
        for (int q = 1; q < VF_Q; q++) {
            vf_wall_link link = vf_simulation_link(sim, at, q);
            link.speed = (float)-vf_simulation_profile(sim, face, &link);
            if (vf_velocity(q, face / 2) == (face % 2 ? 1 : -1))
                *area += vf_wall_link_push(&link) * pow(grid->cell, 2 - grid->is_flat);
        }
    return vf_comm_sum(sim->context, area, 1);
}

vf_status vf_simulation_shape_inlets(vf_simulation *sim)
{
    vf_status status = VF_OK;
    for (int face = 0; face < VF_FACES && status == VF_OK; face++) {
        section s = section_of(sim, face);
        const vf_case_face *given = vf_case_face_at(sim->problem, face);
        if (given->profile == VF_PROFILE_DEVELOPED || (given->profile && sim->bodies.count))
            status = shape_inlet(sim, face, &s);
        if (status == VF_OK && given->has_flow_rate)
            status = measure_inlet(sim, face);
        free(s.sides);
        free(s.speed);
    }
    return status;
}

/* The profile is a parabola of mean 1 between two walls, or half of one between a wall and a slip
 * face. */
static double parabola(const vf_case_face ends[2], double place)
{
    const bool low = ends[0].kind == VF_BOUNDARY_WALL, high = ends[1].kind == VF_BOUNDARY_WALL;
    if (low && high)
        return 6 * place * (1 - place);
    if (low || high)
        return 1.5 * (low ? place * (2 - place) : 1 - place * place);
    return 1;
}

double vf_simulation_profile(const vf_simulation *sim, int face, const vf_wall_link *link)
{
    if (vf_case_face_at(sim->problem, face)->profile == VF_PROFILE_UNIFORM)
        return 1;
    const section s = section_of(sim, face);
    double product = 1;
    int side = SIDES;
    for (int i = 0; i < 2; i++) {
        const int axis = s.axes[i], step = vf_velocity(link->q, axis);
        side = step ? 2 * i + (step < 0) : side;
        product *= parabola(sim->problem->faces[axis],
                            (link->at[axis] + 0.5 + 0.5 * step) / (double)s.size[i]);
    }
    return sim->profiles[face] ? sim->profiles[face][LINKS * cell_of(&s, link) + side] : product;
}

/* Chooses the time step and the collision of a case. */
#include "flow/scales.h"

#include <math.h>
#include <string.h>

/* The top speed on the lattice, at which compressibility costs about a per cent in unsteady flow.
 */
#define USUAL_TOP_SPEED 0.08
/* A relaxation time of 1. Slow flow takes a shorter step rather than a higher one. */
#define MAX_USUAL_VISCOSITY (1.0 / 6)
/* The lattice density that a difference of pressure may make. Let go, it is a speed of 0.12. */
#define MAX_USUAL_DENSITY 0.2
/* Cell Reynolds numbers above which `auto` regularises, and adds an eddy viscosity. */
#define TRT_LIMIT 12
#define RESOLVED_LIMIT 40
#define USUAL_SMAGORINSKY 0.12
#define MAX_STEPS 1e15
enum { SAMPLES = 15 }; /* of a formula, along each axis */

/* A parabola of mean 1 between two walls, or half of one between a wall and a slip face. */
static double parabola(const vf_case_face ends[2], double place)
{
    const bool low = ends[0].kind == VF_BOUNDARY_WALL, high = ends[1].kind == VF_BOUNDARY_WALL;
    if (low && high)
        return 6 * place * (1 - place);
    if (low || high)
        return 1.5 * (low ? place * (2 - place) : 1 - place * place);
    return 1;
}

void vf_face_velocity(const vf_bodies *bodies, int face, const double point[3], double velocity[3])
{
    const vf_grid *grid = &bodies->grid;
    const vf_case_face *given = vf_case_face_at(bodies->problem, face);
    double factor = 1;
    for (int axis = 0; axis < 3 && given->parabolic; axis++)
        if (axis != face / 2)
            factor *= parabola(bodies->problem->faces[axis],
                               (point[axis] - grid->origin[axis]) / vf_grid_length(grid, axis));
    for (int axis = 0; axis < 3; axis++)
        velocity[axis] = factor * vf_formula_at(&given->velocity[axis], point);
}

/* The top speed of a face, or else of three formulas, within a box. NaN if it is not finite. */
static double top_speed_in(const vf_bodies *bodies, int face, const vf_formula formulas[3],
                           const double low[3], const double high[3])
{
    double top = 0;
    for (int sample = 0; sample < SAMPLES * SAMPLES * SAMPLES; sample++) {
        double point[3], v[3];
        for (int axis = 0, rest = sample; axis < 3; axis++, rest /= SAMPLES)
            point[axis] = low[axis] + (high[axis] - low[axis]) * (rest % SAMPLES + 0.5) / SAMPLES;
        for (int axis = 0; axis < 3; axis++)
            v[axis] = vf_formula_at(&formulas[axis], point);
        if (face >= 0)
            vf_face_velocity(bodies, face, point, v);
        if (!isfinite(v[0] + v[1] + v[2]))
            return NAN;
        top = fmax(top, hypot(hypot(v[0], v[1]), v[2]));
    }
    return top;
}

static vf_status raise_speed(const vf_bodies *bodies, int line, double found, double *speed)
{
    *speed = fmax(*speed, found);
    return isnan(found) ? VF_CASE_FAIL(bodies->context, bodies->problem, line,
                                       "%s velocity is not finite everywhere", line ? "this" : "a")
                        : VF_OK;
}

/* The reference is the fastest inlet's or wall's, which for a parabola is its mean. */
static vf_status find_speeds(const vf_bodies *bodies, vf_scales *scales)
{
    const vf_case *problem = bodies->problem;
    double low[3], high[3], imposed = 0;
    for (int face = 0; face < VF_FACES; face++) {
        const vf_case_face *given = vf_case_face_at(problem, face);
        vf_body_bounds(&bodies->grid, NULL, low, high);
        low[face / 2] = high[face / 2] = face % 2 ? high[face / 2] : low[face / 2];
        VF_TRY(raise_speed(bodies, given->line,
                           top_speed_in(bodies, -1, given->velocity, low, high), &imposed));
        VF_TRY(raise_speed(bodies, given->line,
                           top_speed_in(bodies, face, given->velocity, low, high),
                           &scales->top_speed));
    }
    for (const vf_body *body = bodies->list; body < bodies->list + bodies->count; body++) {
        vf_body_bounds(&bodies->grid, body, low, high);
        VF_TRY(raise_speed(bodies, body->given->line,
                           top_speed_in(bodies, -1, body->given->velocity, low, high), &imposed));
    }
    vf_body_bounds(&bodies->grid, NULL, low, high);
    VF_TRY(raise_speed(bodies, 0, top_speed_in(bodies, -1, problem->initial.velocity, low, high),
                       &scales->top_speed));
    scales->speed = problem->reference.speed ? problem->reference.speed
                    : imposed                ? imposed
                                             : scales->top_speed;
    scales->top_speed = fmax(scales->top_speed, fmax(imposed, scales->speed));
    if (scales->speed == 0)
        return VF_CASE_FAIL(bodies->context, problem, 0,
                            "no inlet, wall or initial field has a speed to set the time step by; "
                            "add `reference: {speed: ...}` with about the highest that you expect");
    return VF_OK;
}

/* The first body's diameter or extent along x, and its shadow along x; without a body, the domain's
 * shortest side and its section. */
static vf_status find_size(const vf_bodies *bodies, vf_scales *scales)
{
    const vf_grid *grid = &bodies->grid;
    const vf_body *body = bodies->count ? bodies->list : NULL;
    double low[3], high[3];
    vf_body_bounds(grid, body, low, high);
    const double x = high[0] - low[0], y = high[1] - low[1], z = high[2] - low[2];
    scales->length = !body                   ? fmin(fmin(x, y), grid->is_flat ? y : z)
                     : body->given->diameter ? body->given->diameter
                     : x >= grid->cell       ? x
                                             : y;
    scales->area = grid->is_flat ? y : y * z;
    if (body && body->given->diameter && !grid->is_flat && !isinf(body->low[1]) &&
        !isinf(body->low[2]))
        scales->area *= M_PI / 4;
    const vf_case *problem = bodies->problem;
    if (body && body->surface && !grid->is_flat && !problem->reference.area) {
        double shadow = 0;
        VF_TRY(vf_mesh_frontal_area(bodies->context, &body->mesh, &body->placement, &shadow));
        scales->area = fmin(scales->area, shadow);
    }
    scales->length =
        problem->reference.length ? problem->reference.length : fmax(scales->length, grid->cell);
    scales->area = problem->reference.area ? problem->reference.area : scales->area;
    return VF_OK;
}

static void choose_collision(const vf_case *problem, vf_scales *scales)
{
    vf_flow *flow = &scales->flow;
    const double reynolds = vf_scales_cell_reynolds(scales), given = problem->solver.smagorinsky;
    scales->collision = problem->solver.collision;
    if (scales->collision == VF_COLLISION_AUTO)
        scales->collision = given > 0 || (reynolds > TRT_LIMIT && !problem->solver.magic)
                                ? VF_COLLISION_REGULARISED
                                : VF_COLLISION_TRT;
    flow->model = scales->collision == VF_COLLISION_REGULARISED ? VF_REGULARISED : VF_NAVIER_STOKES;
    if (flow->model == VF_REGULARISED)
        flow->smagorinsky = !isnan(given)               ? given
                            : reynolds > RESOLVED_LIMIT ? USUAL_SMAGORINSKY
                                                        : 0;
    /* Equal relaxation times are BGK. At a low viscosity the usual product would all but stop the
     * relaxation of the odd moments, so their time is capped. */
    const double even_time = 3 * flow->viscosity;
    flow->magic = scales->collision == VF_COLLISION_BGK ? even_time * even_time
                  : problem->solver.magic               ? problem->solver.magic
                                                        : fmin(VF_USUAL_MAGIC, even_time);
}

/* The time step, given the speeds and the datum. */
static double usual_second(const vf_bodies *bodies, const vf_scales *scales)
{
    const vf_case *problem = bodies->problem;
    const double cell = bodies->grid.cell;
    double head =
        0; /* the largest difference of pressure that the case imposes, over the density */
    for (int face = 0; face < VF_FACES; face++) {
        const vf_case_face *given = vf_case_face_at(problem, face);
        if (given->kind == VF_BOUNDARY_PRESSURE)
            head = fmax(head, (given->pressure - scales->datum) / problem->fluid.density);
        if (given->kind != VF_BOUNDARY_PERIODIC)
            head = fmax(head, fabs(problem->fluid.acceleration[face / 2]) *
                                  vf_grid_length(&bodies->grid, face / 2));
    }
    return fmin(fmin(USUAL_TOP_SPEED * cell / scales->top_speed,
                     MAX_USUAL_VISCOSITY * cell * cell / problem->fluid.viscosity),
                cell * sqrt(MAX_USUAL_DENSITY / (3 * head)));
}

vf_status vf_scales_choose(const vf_bodies *bodies, vf_scales *scales)
{
    const vf_case *problem = bodies->problem;
    const double cell = bodies->grid.cell, viscosity = problem->fluid.viscosity;
    *scales = (vf_scales){.datum = INFINITY};
    VF_TRY(find_speeds(bodies, scales));
    VF_TRY(find_size(bodies, scales));
    for (int face = 0; face < VF_FACES; face++)
        if (vf_case_face_at(problem, face)->kind == VF_BOUNDARY_PRESSURE)
            scales->datum = fmin(scales->datum, vf_case_face_at(problem, face)->pressure);
    if (isinf(scales->datum))
        scales->datum = problem->initial.pressure.steps ? 0 : problem->initial.pressure.constant;
    scales->second = problem->solver.lattice_speed
                         ? problem->solver.lattice_speed * cell / scales->speed
                         : usual_second(bodies, scales);
    if (!(problem->time.end / scales->second < MAX_STEPS))
        return VF_CASE_FAIL(bodies->context, problem, 0,
                            "time.end is %.3g steps of %.3g s; check the units of the case",
                            problem->time.end / scales->second, scales->second);
    scales->velocity = cell / scales->second;
    scales->pressure = problem->fluid.density * scales->velocity * scales->velocity;
    scales->force = scales->pressure * (bodies->grid.is_flat ? cell : cell * cell);
    scales->flow.viscosity = viscosity * scales->second / (cell * cell);
    for (int axis = 0; axis < 3; axis++) {
        scales->flow.force[axis] =
            problem->fluid.acceleration[axis] * scales->second / scales->velocity;
        scales->flow.velocity[axis] = problem->initial.velocity[axis].constant / scales->velocity;
    }
    choose_collision(problem, scales);
    return VF_OK;
}

int64_t vf_scales_steps(const vf_scales *scales, double seconds)
{
    return 2 * llround(fmin(fmax(seconds / scales->second / 2, 1), MAX_STEPS));
}

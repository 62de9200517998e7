/* Chooses the time step and the collision of a case. */
#include "models/flow/simulation/scales.h"

#include <math.h>
#include <string.h>

/* At this top lattice speed, compressibility costs about a per cent in unsteady flow. */
#define USUAL_TOP_SPEED 0.08
/* This gives a relaxation time of 1. Slow flow takes a shorter step rather than a higher one. */
#define MAX_USUAL_VISCOSITY (1.0 / 6)
/* Heat in a solid lags by about twelve steps at this lattice diffusivity. */
#define MAX_SOLID_DIFFUSIVITY 1.0
/* A pressure difference may change the lattice density by this much. If released, that gives a
 * speed of 0.12. */
#define MAX_USUAL_DENSITY 0.2
/* With this lag, a pulsating flow differs by a per cent from one end to the other. */
#define MAX_SOUND_PHASE 0.14
/* A sine in a formula then takes 90 steps or more. */
#define MAX_STEP_PACE 0.1
/* Above the first cell Reynolds number `auto` regularises, and above the second it adds an eddy
 * viscosity. */
#define TRT_LIMIT 12
#define RESOLVED_LIMIT 40
#define USUAL_SMAGORINSKY 0.12
/* Flow past a body is about this much faster than what the case imposes. The limits allow
 * for it. */
#define USUAL_EXCESS 2
/* A flow must slow down by this much more before it gets back a collision that it has left. */
#define HYSTERESIS 1.1
/* Divided by the cell Reynolds number, this is the largest Λ that costs a fast flow no accuracy. */
#define MAGIC_REYNOLDS 0.24
/* The Λ of a driven flow follows its speed once it is off by this share. */
#define MAGIC_SLACK 0.02
#define MAX_STEPS 1e15
/* A checkpoint of release 0.1.0 holds its choices to seven digits. */
#define INHERITED_ROUNDING 2e-6

/* The reference length is the first body's diameter or extent along x, and the area is its
 * projection along x. Without a body, they are the domain's shortest side and its section. */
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

/* ---- The collision ---- */

static vf_collision_choice collision_for(const vf_case *problem, double reynolds)
{
    if (problem->solver.collision != VF_COLLISION_AUTO)
        return problem->solver.collision;
    return problem->solver.smagorinsky > 0 || (reynolds > TRT_LIMIT && !problem->solver.magic)
               ? VF_COLLISION_REGULARISED
               : VF_COLLISION_TRT;
}

static double smagorinsky_for(const vf_case *problem, double reynolds)
{
    if (collision_for(problem, reynolds) != VF_COLLISION_REGULARISED)
        return 0;
    if (!isnan(problem->solver.smagorinsky))
        return problem->solver.smagorinsky;
    return reynolds > RESOLVED_LIMIT ? USUAL_SMAGORINSKY : 0;
}

static void set_collision(vf_scales *scales, vf_collision_choice collision, double smagorinsky)
{
    scales->collision = collision;
    scales->flow.model = collision == VF_COLLISION_REGULARISED ? VF_REGULARISED : VF_NAVIER_STOKES;
    scales->flow.smagorinsky = smagorinsky;
}

/* Λ is rounded to three digits, so that a checkpoint holds it exactly. */
static double magic_for(double reynolds)
{
    const double magic = MAGIC_REYNOLDS / reynolds, scale = pow(10, 2 - floor(log10(magic)));
    return magic < VF_USUAL_MAGIC ? round(magic * scale) / scale : VF_USUAL_MAGIC;
}

static bool magic_follows(const vf_case *problem, const vf_scales *scales)
{
    return scales->is_driven && !problem->solver.magic && scales->collision != VF_COLLISION_BGK;
}

/* A driven flow starts with the collision for the speed that its case expects. */
static void choose_collision(const vf_case *problem, vf_scales *scales)
{
    const double reynolds = vf_scales_expected_reynolds(scales);
    set_collision(scales, collision_for(problem, reynolds), smagorinsky_for(problem, reynolds));
    const double even_time = 3 * scales->flow.viscosity; /* In BGK the odd time equals this. */
    scales->flow.magic = scales->collision == VF_COLLISION_BGK ? even_time * even_time
                         : problem->solver.magic               ? problem->solver.magic
                         : scales->is_driven                   ? magic_for(reynolds)
                                             : fmin(VF_USUAL_MAGIC, MAGIC_REYNOLDS / reynolds);
}

void vf_scales_resume_collision(const vf_case *problem, const vf_choices *saved, vf_scales *scales)
{
    const double given = problem->solver.smagorinsky;
    set_collision(scales, problem->solver.collision ? problem->solver.collision : saved->collision,
                  isnan(given) ? saved->smagorinsky : given);
    if (magic_follows(problem, scales))
        scales->flow.magic = saved->magic;
}

double vf_scales_flow_speed(const vf_scales *scales, double fastest)
{
    return fmax(scales->imposed_speed, scales->is_driven ? fastest : fastest / USUAL_EXCESS);
}

/* A flow that is not driven never goes back, since its speed may have been an instability. */
bool vf_scales_follow(const vf_bodies *bodies, double fastest, vf_scales *scales)
{
    const vf_case *problem = bodies->problem;
    const double least = vf_scales_cell_reynolds(scales, vf_scales_flow_speed(scales, fastest));
    const double most =
        scales->is_driven
            ? vf_scales_cell_reynolds(scales, vf_scales_flow_speed(scales, HYSTERESIS * fastest))
            : INFINITY;
    const vf_collision_choice collision = VF_MIN(
        VF_MAX(scales->collision, collision_for(problem, least)), collision_for(problem, most));
    const double smagorinsky = fmin(fmax(scales->flow.smagorinsky, smagorinsky_for(problem, least)),
                                    smagorinsky_for(problem, most));
    const double magic = magic_follows(problem, scales) ? magic_for(least) : scales->flow.magic;
    const bool moves_magic = fabs(magic / scales->flow.magic - 1) > MAGIC_SLACK;
    if (scales->is_inherited ||
        (collision == scales->collision && smagorinsky == scales->flow.smagorinsky && !moves_magic))
        return false;
    set_collision(scales, collision, smagorinsky);
    scales->flow.magic = magic;
    return true;
}

/* ---- The time step ---- */

/* Finds the datum and whether the flow is driven, and returns the largest difference of pressure
 * that the case imposes, over the density. */
static double find_head(const vf_bodies *bodies, const vf_speeds *speeds, vf_scales *scales)
{
    const vf_case *problem = bodies->problem;
    const double anywhere[3] = {0};
    double pressures[2] = {INFINITY, -INFINITY}, first = INFINITY, head = 0;
    for (int face = 0; face < VF_FACES; face++) {
        const vf_case_face *given = vf_case_face_at(problem, face);
        double pulls[2] = {0};
        vf_formula_span(&problem->fluid.acceleration[face / 2], anywhere, speeds->horizon, pulls);
        const double pull = fmax(-pulls[0], pulls[1]);
        scales->is_driven |= pull > 0;
        if (given->kind != VF_BOUNDARY_PERIODIC)
            head = fmax(head, pull * vf_grid_length(&bodies->grid, face / 2));
        if (given->kind == VF_BOUNDARY_PRESSURE) {
            vf_formula_span(&given->pressure, anywhere, speeds->horizon, pressures);
            first = fmin(first, vf_formula_at(&given->pressure, anywhere));
        }
    }
    scales->has_pressure_drop = pressures[1] > pressures[0];
    scales->is_driven |= scales->has_pressure_drop || scales->imposed_speed == 0 ||
                         speeds->buoyant > scales->imposed_speed;
    scales->datum = isfinite(first) ? first : problem->initial.pressure.constant;
    return fmax(head, (pressures[1] - pressures[0]) / problem->fluid.density);
}

/* Returns the diffusivity that limits the step, in m²/s. A solid's matters only to a transient. */
static double limiting_diffusivity(const vf_case *problem)
{
    double most =
        fmax(problem->fluid.viscosity, problem->heat.conductivity / problem->heat.capacity);
    for (const vf_case_body *body = problem->bodies; body < problem->bodies + problem->body_count;
         body++)
        if (body->capacity > 0 && !problem->time.steady)
            most = fmax(most, body->conductivity / body->capacity * MAX_USUAL_VISCOSITY /
                                  MAX_SOLID_DIFFUSIVITY);
    return most;
}

double vf_scales_sound_phase(const vf_bodies *bodies, const vf_speeds *speeds, double second)
{
    double cells = 0;
    for (int axis = 0; axis < 3; axis++)
        if (vf_case_face_is_open(&bodies->problem->faces[axis][0]) ||
            vf_case_face_is_open(&bodies->problem->faces[axis][1]))
            cells = fmax(cells, (double)bodies->grid.size[axis]);
    return sqrt(3) * cells * speeds->frequency * second;
}

static double usual_second(const vf_bodies *bodies, const vf_speeds *speeds, double top_speed,
                           double head)
{
    const double cell = bodies->grid.cell;
    const double second =
        fmin(fmin(USUAL_TOP_SPEED * cell / top_speed,
                  MAX_USUAL_VISCOSITY * cell * cell / limiting_diffusivity(bodies->problem)),
             cell * sqrt(MAX_USUAL_DENSITY / (3 * head)));
    return fmin(fmin(second, MAX_STEP_PACE / speeds->pace),
                MAX_SOUND_PHASE / vf_scales_sound_phase(bodies, speeds, 1));
}

static vf_status choose_second(const vf_bodies *bodies, const vf_speeds *speeds, int restarts,
                               const vf_choices *inherited, vf_scales *scales)
{
    const vf_case *problem = bodies->problem;
    const double cell = bodies->grid.cell, head = find_head(bodies, speeds, scales);
    const double given_speed = problem->reference.speed, given_step = problem->solver.lattice_speed;
    scales->speed = given_speed        ? given_speed
                    : inherited        ? inherited->speed
                    : speeds->boundary ? speeds->boundary
                    : speeds->top      ? speeds->top
                                       : speeds->buoyant;
    /* Where nothing drives a flow, heat still crosses the reference length at this speed. */
    if (scales->speed == 0 && problem->heat.is_on && !scales->has_pressure_drop &&
        vf_vector_is_zero(problem->fluid.acceleration))
        scales->speed = problem->heat.conductivity / problem->heat.capacity / scales->length;
    if (scales->speed == 0)
        return VF_CASE_FAIL(bodies->context, problem, 0,
                            "no inlet, wall or initial field has a speed to set the time step by; "
                            "add `reference: {speed: ...}` with about the highest that you expect");
    scales->top_speed = fmax(fmax(speeds->top, scales->speed), given_speed ? 0 : speeds->buoyant);
    scales->second = given_step ? given_step * cell / scales->speed
                                : usual_second(bodies, speeds, scales->top_speed, head);
    if (inherited &&
        (!given_step || fabs(scales->second / inherited->second - 1) < INHERITED_ROUNDING))
        scales->second = inherited->second;
    if (restarts && !given_step) {
        scales->second /= pow(VF_RESTART_FACTOR, restarts);
        scales->top_speed = USUAL_TOP_SPEED * cell / scales->second;
    }
    if (!(problem->time.end / scales->second < MAX_STEPS))
        return VF_CASE_FAIL(bodies->context, problem, 0,
                            "time.end is %.3g steps of %.3g s; check the units of the case",
                            problem->time.end / scales->second, scales->second);
    return VF_OK;
}

vf_status vf_scales_choose(const vf_bodies *bodies, const vf_speeds *speeds, int restarts,
                           const vf_choices *inherited, vf_scales *scales)
{
    const vf_case *problem = bodies->problem;
    const double cell = bodies->grid.cell, viscosity = problem->fluid.viscosity;
    *scales = (vf_scales){.imposed_speed = speeds->top, .is_inherited = inherited};
    VF_TRY(find_size(bodies, scales));
    VF_TRY(choose_second(bodies, speeds, restarts, inherited, scales));
    scales->velocity = cell / scales->second;
    scales->pressure = problem->fluid.density * scales->velocity * scales->velocity;
    scales->force = scales->pressure * (bodies->grid.is_flat ? cell : cell * cell);
    scales->flow.viscosity = viscosity * scales->second / (cell * cell);
    for (int axis = 0; axis < 3; axis++) {
        scales->flow.buoyancy[axis] = -problem->heat.gravity[axis] * problem->heat.expansion *
                                      scales->second / scales->velocity;
        scales->flow.velocity[axis] = problem->initial.velocity[axis].constant / scales->velocity;
    }
    scales->flow.spin[problem->frame.axis] = problem->frame.spin * scales->second;
    vf_scales_find_force(scales, problem, 0, scales->flow.force);
    choose_collision(problem, scales);
    if (inherited && !problem->solver.magic)
        scales->flow.magic = inherited->magic;
    return VF_OK;
}

void vf_scales_find_force(const vf_scales *scales, const vf_case *problem, double time,
                          double force[3])
{
    for (int axis = 0; axis < 3; axis++)
        force[axis] = vf_formula_when(&problem->fluid.acceleration[axis], (double[3]){0}, time) *
                      scales->second / scales->velocity;
}

int64_t vf_scales_steps(const vf_scales *scales, double seconds)
{
    return 2 * llround(fmin(fmax(seconds / scales->second / 2, 1), MAX_STEPS));
}

/* Finds the speeds that a case imposes, at the links and cells where the fluid will meet them. */
#include "base/text.h"
#include "models/flow/simulation/simulation.h"

#include <math.h>

/* A motion that changes is tried at a few times everywhere, and then at many where it is
 * fastest. */
enum { FEW_TIMES = 16, MANY_TIMES = 20000 };
/* An inlet sucks if its mean speed out of the domain is above this share of its top speed. */
#define LEAST_SUCTION 0.2

typedef struct {
    double speed; /* This is infinite if a formula is not finite. */
    double point[3], time, profile;
} fastest;

/* Of places at rest, any one is kept, since it may move at another time. */
static fastest faster(fastest a, fastest b)
{
    return b.speed > a.speed || (a.profile == 0 && a.speed == 0) ? b : a;
}

#pragma omp declare reduction(faster:fastest                                                       \
                              : omp_out = faster(omp_out, omp_in)) initializer(omp_priv = {0})

static fastest fastest_in_time(const vf_simulation *sim, const vf_motion *motion, fastest here,
                               int times)
{
    fastest found = {0};
    for (int i = 0; i < (vf_motion_varies(motion) & VF_IN_TIME ? times : 1); i++) {
        here.time = vf_time_sample(i, sim->speeds.horizon);
        here.speed = vf_motion_at(sim, motion, here.point, here.time, here.profile, (double[3]){0});
        here.speed = isnan(here.speed) ? INFINITY : here.speed;
        found = i == 0 ? here : faster(found, here);
    }
    return found;
}

static fastest speed_at(const vf_simulation *sim, const vf_motion *motion, const vf_wall_link *link,
                        double profile)
{
    fastest here = {.profile = profile};
    vf_wall_link_locate(&sim->bodies.grid, link, here.point);
    return fastest_in_time(sim, motion, here, FEW_TIMES);
}

vf_status vf_simulation_refuse_value(const vf_simulation *sim, int line, const char *quantity,
                                     const double point[3], double time)
{
    char event[200] = "";
    if (point)
        vf_text_append(event, sizeof event, " at (%g, %g, %g) m", point[0], point[1], point[2]);
    if (sim->problem->timed_count)
        vf_text_append(event, sizeof event, " at t = %g s", time);
    return VF_CASE_FAIL(sim->context, sim->problem, line, "the %s is not finite%s", quantity,
                        event);
}

/* Raises `*speed` to the fastest of all ranks. One that varies is rounded to six digits, which
 * drops the rounding of the places where it was taken. */
static vf_status raise_speed(const vf_simulation *sim, const vf_motion *motion, fastest found,
                             bool has_profile, double *speed)
{
    if (found.profile != 0)
        found = faster(found, fastest_in_time(sim, motion, found, MANY_TIMES));
    if (isinf(found.speed))
        return vf_simulation_refuse_value(
            sim, motion->line,
            motion->velocity == sim->problem->initial.velocity ? "initial velocity" : "velocity",
            found.point, found.time);
    VF_TRY(vf_comm_max(sim->context, &found.speed, 1));
    const double scale = pow(10, 5 - floor(log10(found.speed)));
    const bool varies = has_profile || motion->flow_rate || vf_motion_varies(motion);
    *speed =
        fmax(*speed, varies && found.speed > 0 ? round(found.speed * scale) / scale : found.speed);
    return VF_OK;
}

/* Returns the speed against a link along an axis, as a mean in time. */
static double mean_inflow(const vf_simulation *sim, const vf_motion *motion,
                          const vf_wall_link *link)
{
    const int times = vf_motion_varies(motion) & VF_IN_TIME ? FEW_TIMES : 1,
              axis = (link->q - 1) / 2;
    double point[3], velocity[3], sum = 0;
    vf_wall_link_locate(&sim->bodies.grid, link, point);
    for (int i = 0; i < times; i++) {
        vf_motion_at(sim, motion, point, vf_time_sample(i, sim->speeds.horizon), 1, velocity);
        sum -= vf_velocity(link->q, axis) * velocity[axis];
    }
    return sum / times;
}

static vf_status survey_face(vf_simulation *sim, int face)
{
    const vf_case_face *given = vf_case_face_at(sim->problem, face);
    const vf_motion motion = vf_motion_of_face(sim, face);
    fastest mean = {0}, top = {0};
    double cells = 0, inflow = 0;
    for (int64_t at[3] = VF_BEFORE_FIRST_VOXEL; vf_simulation_next_on_face(sim, face, at); cells++)
        for (int q = 1; q < VF_Q; q++) {
            if (vf_velocity(q, face / 2) != (face % 2 ? 1 : -1))
                continue;
            const vf_wall_link link = vf_simulation_link(sim, at, q);
            if (given->kind == VF_BOUNDARY_INLET && q <= VF_LAST_FACE_DIRECTION)
                inflow += mean_inflow(sim, &motion, &link);
            mean = faster(mean, speed_at(sim, &motion, &link, 1));
            top = given->profile ? faster(top, speed_at(sim, &motion, &link,
                                                        vf_simulation_profile(sim, face, &link)))
                                 : mean;
        }
    VF_TRY(raise_speed(sim, &motion, mean, false, &sim->speeds.boundary));
    VF_TRY(raise_speed(sim, &motion, top, given->profile, &sim->speeds.faces[face]));
    sim->speeds.top = fmax(sim->speeds.top, sim->speeds.faces[face]);
    const vf_formula *drive = given->kind == VF_BOUNDARY_PRESSURE ? &given->pressure
                              : given->has_flow_rate              ? &given->flow_rate
                                                                  : &given->velocity[face / 2];
    if (cells > 0 && vf_case_face_is_open(given))
        sim->speeds.frequency = fmax(sim->speeds.frequency,
                                     vf_formula_frequency(drive, mean.point, sim->speeds.horizon));
    VF_TRY(vf_comm_max(sim->context, &sim->speeds.frequency, 1));
    VF_TRY(vf_comm_sum(sim->context, &cells, 1));
    VF_TRY(vf_comm_sum(sim->context, &inflow, 1));
    sim->speeds.sucks |= inflow < -LEAST_SUCTION * cells * sim->speeds.faces[face];
    sim->is_sealed[face] = cells == 0;
    return VF_OK;
}

/* Finds the top speed at the links of a cell that cross a body's surface. An image has none, and
 * the initial field, which is no body's, fills the cells. Those two are taken at the cell's
 * centre. */
static fastest fastest_at_cell(const vf_simulation *sim, const vf_body *body, const int64_t at[3])
{
    const vf_motion motion = vf_motion_of_body(sim, body);
    vf_wall_link link = vf_simulation_link(sim, at, 0);
    if (!body || body->image)
        return speed_at(sim, &motion, &link, 1);
    fastest found = {0};
    for (link.q = 1; link.q < VF_Q; link.q++) {
        double share = 0;
        if (vf_bodies_cross(&sim->bodies, &sim->barriers, &sim->fluid, &link, &share) !=
            body - sim->bodies.list)
            continue;
        link.share = (float)share;
        found = faster(found, speed_at(sim, &motion, &link, 1));
    }
    return found;
}

vf_extent vf_simulation_cells_near(const vf_simulation *sim, const vf_body *body)
{
    double low[3], high[3];
    vf_extent near;
    vf_body_bounds(&sim->bodies.grid, body, low, high);
    for (int axis = 0; axis < 3; axis++) {
        near.begin[axis] = llround(vf_grid_coordinate(&sim->bodies.grid, axis, low[axis])) - 1;
        near.size[axis] =
            llround(vf_grid_coordinate(&sim->bodies.grid, axis, high[axis])) + 2 - near.begin[axis];
    }
    near = vf_extent_overlap(near, sim->fluid.own);
    for (int axis = 0; axis < 3; axis++)
        near.begin[axis] -= sim->fluid.own.begin[axis];
    return near;
}

/* Raises `*speed` to the top speed of a body's surface or, for NULL, of the initial field. */
static vf_status survey_cells(vf_simulation *sim, const vf_body *body, double *speed)
{
    const vf_motion motion = vf_motion_of_body(sim, body);
    if (!(vf_motion_varies(&motion) & VF_IN_SPACE))
        return raise_speed(sim, &motion, (fastest){.profile = 1}, false, speed);
    const vf_extent near = vf_simulation_cells_near(sim, body);
    fastest found = {0};
#pragma omp parallel for num_threads(sim->context->threads) reduction(faster : found)
    for (int64_t row = 0; row < near.size[1] * near.size[2]; row++) {
        int64_t at[3] = {near.begin[0], near.begin[1] + row % near.size[1],
                         near.begin[2] + row / near.size[1]};
        for (; at[0] < near.begin[0] + near.size[0]; at[0]++)
            if (vf_mask_get(&sim->fluid.mask, at))
                found = faster(found, fastest_at_cell(sim, body, at));
    }
    return raise_speed(sim, &motion, found, true, speed);
}

static vf_status refuse_sealed_faces(const vf_simulation *sim)
{
    bool has_way_out = false;
    for (int face = 0; face < VF_FACES; face++)
        has_way_out |= vf_case_face_at(sim->problem, face)->kind == VF_BOUNDARY_PRESSURE &&
                       !sim->is_sealed[face];
    for (int face = 0; face < VF_FACES; face++) {
        const vf_case_face *given = vf_case_face_at(sim->problem, face);
        const bool is_inlet = given->kind == VF_BOUNDARY_INLET;
        if (sim->is_sealed[face] &&
            (is_inlet || (given->kind == VF_BOUNDARY_PRESSURE && !has_way_out)))
            return VF_CASE_FAIL(sim->context, sim->problem, given->line,
                                "the %s %s is sealed: every cell next to it is solid. Move the "
                                "domain or the body so that the face cuts through the fluid",
                                is_inlet ? "inlet" : "pressure face", vf_case_face_name(face));
    }
    return VF_OK;
}

/* In a frame, all that stands still must look the same at every angle. */
static vf_status refuse_still_sides(const vf_simulation *sim)
{
    const vf_case *problem = sim->problem;
    for (int face = 0; face < VF_FACES && problem->frame.spin != 0; face++)
        if (face / 2 != problem->frame.axis && !sim->is_sealed[face] &&
            !vf_case_face_at(problem, face)->turns)
            return VF_CASE_FAIL(
                sim->context, problem, problem->frame.line,
                "the fluid touches the face %s, which neither turns with the frame nor is round "
                "about its axis; put the fluid in a cylinder with `inside: fluid`, a little "
                "narrower than the domain, or add the face to frame.turning",
                vf_case_face_name(face));
    return VF_OK;
}

vf_status vf_simulation_survey(vf_simulation *sim, double horizon)
{
    vf_speeds *speeds = &sim->speeds;
    double surfaces = 0;
    *speeds = (vf_speeds){.horizon = horizon};
    vf_speeds_survey_time(&sim->bodies, speeds);
    vf_speeds_survey_heat(&sim->bodies, speeds);
    for (int face = 0; face < VF_FACES; face++)
        if (sim->box.face[face / 2] != VF_FACE_PERIODIC)
            VF_TRY(survey_face(sim, face));
    VF_TRY(refuse_sealed_faces(sim));
    VF_TRY(refuse_still_sides(sim));
    for (int i = 0; i < sim->bodies.count; i++)
        VF_TRY(survey_cells(sim, &sim->bodies.list[i], &surfaces));
    speeds->boundary = fmax(speeds->boundary, surfaces);
    speeds->top = fmax(speeds->top, speeds->boundary);
    return survey_cells(sim, NULL, &speeds->top);
}

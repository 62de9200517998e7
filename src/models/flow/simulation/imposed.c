/* Evaluates the velocities that a case imposes, as its frame sees them. */
#include "models/flow/simulation/simulation.h"

#include <math.h>

static bool is_still(const vf_case *problem, bool turns)
{
    return problem->frame.spin != 0 && !turns;
}

vf_motion vf_motion_of_face(const vf_simulation *sim, int face)
{
    const vf_case_face *given = vf_case_face_at(sim->problem, face);
    const bool is_solid = given->kind == VF_BOUNDARY_WALL || given->kind == VF_BOUNDARY_INLET;
    vf_motion motion = {given->velocity, .line = given->line,
                        .is_still = is_solid && is_still(sim->problem, given->turns)};
    if (given->has_flow_rate) {
        motion.flow_rate = &given->flow_rate;
        motion.speeds[face / 2] = (face % 2 ? -1 : 1) / sim->inlet_areas[face];
    }
    return motion;
}

vf_motion vf_motion_of_body(const vf_simulation *sim, const vf_body *body)
{
    const vf_case_body *given = body ? body->given : NULL;
    return (vf_motion){given ? given->velocity : sim->problem->initial.velocity,
                       .line = given ? given->line : 0,
                       .is_still = is_still(sim->problem, given && given->turns)};
}

unsigned vf_motion_varies(const vf_motion *motion)
{
    return vf_vector_varies(motion->velocity) |
           (motion->flow_rate ? motion->flow_rate->varies : 0) |
           (motion->is_still ? VF_IN_SPACE : 0);
}

double vf_frame_velocity(const vf_case *problem, const double point[3], double velocity[3])
{
    const int axis = problem->frame.axis, a = (axis + 1) % 3, b = (axis + 2) % 3;
    velocity[axis] = 0;
    velocity[a] = -problem->frame.spin * (point[b] - problem->frame.centre[b]);
    velocity[b] = problem->frame.spin * (point[a] - problem->frame.centre[a]);
    return hypot(velocity[a], velocity[b]);
}

double vf_motion_at(const vf_simulation *sim, const vf_motion *motion, const double point[3],
                    double time, double profile, double velocity[3])
{
    const double rate = motion->flow_rate ? vf_formula_when(motion->flow_rate, point, time) : 0;
    double frame[3] = {0}, squared = 0;
    if (motion->is_still)
        vf_frame_velocity(sim->problem, point, frame);
    for (int axis = 0; axis < 3; axis++) {
        const double given = motion->flow_rate
                                 ? rate * motion->speeds[axis]
                                 : vf_formula_when(&motion->velocity[axis], point, time);
        velocity[axis] = profile * given - frame[axis];
        squared += velocity[axis] * velocity[axis];
    }
    return sqrt(squared);
}

/* From a case's physical units to the lattice's: the time step, and the collision that suits it. */
#ifndef VF_FLOW_SCALES_H
#define VF_FLOW_SCALES_H

#include "flow/bodies.h"
#include "solver/solver.h"

typedef struct {
    double speed, length, area; /* of reference; in a flat case the area is a length */
    double top_speed;           /* the larger of `speed` and any that the case imposes */
    /* What one lattice unit is in SI. In a flat case, force is for each metre of depth. */
    double second, velocity, pressure, force;
    double datum; /* the pressure at a lattice density of 1 */
    vf_collision_choice collision;
    vf_flow flow;
} vf_scales;

vf_status vf_scales_choose(const vf_bodies *bodies, vf_scales *scales);

/* The even number of steps, from 2, that is nearest to a time. */
int64_t vf_scales_steps(const vf_scales *scales, double seconds);

/* The top speed times a cell, over the viscosity. */
static inline double vf_scales_cell_reynolds(const vf_scales *scales)
{
    return scales->top_speed / scales->velocity / scales->flow.viscosity;
}

/* The velocity that a face has at a point on it, in m/s. */
void vf_face_velocity(const vf_bodies *bodies, int face, const double point[3], double velocity[3]);

static inline const vf_case_face *vf_case_face_at(const vf_case *problem, int face)
{
    return &problem->faces[face / 2][face % 2];
}

#endif

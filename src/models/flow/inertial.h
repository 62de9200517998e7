/* Drives a flow with inertia through a periodic domain at a given speed, and finds the force that
 * this takes. Everything is in lattice units, and every rank calls the function. */
#ifndef VF_MODELS_FLOW_INERTIAL_H
#define VF_MODELS_FLOW_INERTIAL_H

#include "models/flow/solver.h"

typedef struct {
    int axis;
    double speed; /* This is the mean over the cells. */
    double viscosity;
    double force; /* This is a first guess. */
    double tolerance;
    int64_t max_steps;
    const char *name; /* The progress line begins with this. */
} vf_inertial_goal;

typedef struct {
    double speed, force; /* The speed is a mean over the last steps. */
    double swing;        /* Over those, it has this range, as a share of the mean. */
    double top_speed;
    int64_t steps;
    bool converged, diverged;
} vf_inertial_flow;

/* Starts the solver from rest. */
vf_status vf_inertial_solve(vf_solver *solver, const vf_inertial_goal *goal,
                            vf_inertial_flow *found);

#endif

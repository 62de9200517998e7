/* Runs a solver to its steady state. */
#ifndef VF_SOLVER_STEADY_H
#define VF_SOLVER_STEADY_H

#include "solver/solver.h"

typedef struct {
    int axis;
    bool watch_cross_flow; /* the other two components must settle too */
    double tolerance;
    int64_t max_steps;
    double k_per_velocity; /* turns the total velocity into the k of the progress line */
} vf_steady_goal;

typedef struct {
    vf_totals totals;
    double error;
    bool converged;
} vf_steady_state;

/* The viscosity at which a domain should settle soonest, for a sample `length` voxels long. */
double vf_steady_viscosity(const vf_domain *domain, double porosity, double length);

/* The smallest relative error that a precision can vouch for. */
double vf_steady_error_floor(vf_precision precision);

/* Steps until the estimated error is within the tolerance, or to the step limit, which is not a
 * failure here. `state` holds the latest estimate whatever the status. */
vf_status vf_steady_solve(vf_solver *solver, const vf_steady_goal *goal, vf_steady_state *state);

#endif

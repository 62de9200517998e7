/* Runs a solver to its steady state. */
#ifndef VF_SOLVER_STEADY_H
#define VF_SOLVER_STEADY_H

#include "solver/correction.h"

typedef struct {
    int axis;
    bool settle_field;     /* the field's own flow must be within the tolerance, not only k */
    bool watch_cross_flow; /* and so must its other two components */
    bool may_ask_for_f64;  /* stop early if rounding is what keeps it from converging */
    double tolerance;
    int64_t max_steps;
    double k_per_velocity; /* turns a total velocity into the k of the progress line */
} vf_steady_goal;

typedef struct {
    vf_totals totals; /* of the field as it stands */
    double flow;      /* the best estimate of the steady total velocity along the axis */
    double error;
    bool converged, needs_f64;
} vf_steady_state;

/* The viscosities at which a domain should settle soonest: by plain stepping, for a sample `length`
 * voxels long, and with the coarse correction. */
double vf_steady_plain_viscosity(const vf_domain *domain, double porosity, double length);
double vf_steady_corrected_viscosity(const vf_domain *domain);

/* The smallest relative error that a precision can vouch for. */
double vf_steady_error_floor(vf_precision precision);

/* Steps until the estimated error is within the tolerance, or to the step limit, which is not a
 * failure here. `state` holds the latest estimate whatever the status. Without a `correction` it
 * takes plain steps. */
vf_status vf_steady_solve(vf_solver *solver, vf_correction *correction, const vf_steady_goal *goal,
                          vf_steady_state *state);

#endif

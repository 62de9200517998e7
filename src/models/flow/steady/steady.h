/* Runs a solver of Stokes flow to its steady state, on one grid. */
#ifndef VF_MODELS_FLOW_STEADY_STEADY_H
#define VF_MODELS_FLOW_STEADY_STEADY_H

#include "models/flow/steady/convergence.h"

#define VF_HISTORY 128

typedef struct {
    int64_t step;
    double flow;
} vf_history_point;

/* A solve starts from vf_convergence_start() and no samples. */
typedef struct {
    vf_convergence convergence;
    vf_history_point samples[VF_HISTORY]; /* These are the latest estimates, in a ring. */
    int64_t sample_count;
} vf_steady_state;

/* These return the lattice viscosity at which a domain should converge soonest: the first for plain
 * time stepping in a sample `length` voxels long, the second as a start for the
 * accelerated solver. */
double vf_steady_plain_viscosity(double radius, double porosity, double length);
double vf_steady_accelerated_viscosity(double radius);
/* A flow that was guessed has no stress yet. It starts at this viscosity, and the solve then raises
 * it to the one that is wanted. */
double vf_steady_starting_viscosity(double wanted);

/* Returns the smallest relative error that is ever reported for a precision. */
double vf_steady_error_floor(vf_precision precision);

typedef struct {
    vf_solver *solver;
    vf_residual *residual;
    vf_steady_goal goal;
    vf_steady_state *state;
    /* The progress line begins with `name`, and gives k as this multiple of the flow. */
    const char *name;
    double k_per_flow;
} vf_steady_solve;

bool vf_steady_has_converged(const vf_steady_solve *solve);
/* Returns true once the solve has converged, is limited by rounding, or has reached its
 * step limit. */
bool vf_steady_is_over(const vf_steady_solve *solve);

/* Steps until vf_steady_is_over() holds, or for a little more than `seconds`. After such a pause,
 * the populations and the state are all that another call needs to go on as if there had been none.
 * After a cancellation or the step limit it goes on too, but not bit for bit. The state holds the
 * latest estimate whatever the status. Every rank must call this function. */
vf_status vf_steady_advance(const vf_steady_solve *solve, double seconds);

/* Returns the width h of a slit that has a sample's permeability and porosity: k = φ h² / 12. */
static inline double vf_slit_width(double k, double porosity)
{
    return sqrt(12 * k / porosity);
}

#endif

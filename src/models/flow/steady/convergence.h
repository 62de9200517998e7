/* Steers a steady solve by its residual: how large the error is, how much of the correction is
 * safe, and which viscosity to go on at. docs/method.md derives the formulas. Nothing here touches
 * a device. */
#ifndef VF_MODELS_FLOW_STEADY_CONVERGENCE_H
#define VF_MODELS_FLOW_STEADY_CONVERGENCE_H

#include "models/flow/steady/residual.h"

/* This damps the slowest shear wave of a slit critically, given its half-width. It is 1 /
 * (π √3). */
#define VF_VISCOSITY_PER_DEPTH 0.184

typedef struct {
    int axis;
    /* When set, the whole velocity field must be within the tolerance, and not only k. */
    bool settles_field;
    bool is_accelerated;  /* Otherwise the pressure is not corrected. */
    bool keeps_viscosity; /* Otherwise the solve chooses it as it goes. */
    double tolerance;
    int64_t max_steps;
} vf_steady_goal;

/* This is what an interval of steps has shown. */
typedef struct {
    int64_t step, interval;
    double viscosity, force;
    vf_totals totals;
    vf_residual_norms norms;
    /* The rounding errors follow from these. */
    double epsilon, cells, partial_sums;
    const vf_drag *drag; /* It is NULL in Stokes flow. */
} vf_measurement;

/* An estimate's flows are totals of the velocity, for a unit force and a unit viscosity. */
typedef struct {
    double flow[3];    /* Along the force, this is the adjoint estimate. */
    double field_flow; /* This is the field's own total along the force. */
    double tortuosity;
    double throat_width; /* It is in cells. */
    double porous_share; /* This share of the flow is in porous cells. */
    double residual;     /* This is the error of k that the residual alone suggests. */
    /* These two are relative errors, and 1 while nothing is known. The first covers the latest two
     * intervals, and the second only the last. */
    double error, latest_error;
    double decay_steps; /* The error falls by a factor e in this many steps; 0 means unknown. */
} vf_estimate;

/* This is all that a solve remembers, apart from the populations. */
typedef struct {
    int64_t intervals;
    vf_estimate estimate;
    bool is_limited_by_rounding;
    double viscosity;     /* The solve goes on at this, or is still rising to it. */
    int64_t changed_step; /* The viscosity last changed at this step. */
    /* These are running means of the two parts of the error, since that change. */
    double pressure_error, viscous_error;
    double safe_share;   /* This share of the correction has proved stable. */
    double least_energy; /* This is the least since either of them changed, or else 0. */
} vf_convergence;

vf_convergence vf_convergence_start(double viscosity);

/* Returns the step at which the interval that contains `step` ends. It is even. */
int64_t vf_convergence_next_step(const vf_steady_goal *goal, double viscosity, int64_t step);

/* Takes in a measurement. Returns the density that a unit of the residual's pressures should add,
 * and may change `viscosity`. */
double vf_convergence_add(vf_convergence *state, const vf_steady_goal *goal,
                          const vf_measurement *measured);

/* Raises the error if need be, given the latest measurement again with an exact norm of
 * its mass. */
void vf_convergence_verify(vf_convergence *state, const vf_steady_goal *goal,
                           const vf_measurement *measured);

/* Returns the estimate that a field's totals give without any residual. */
vf_estimate vf_estimate_of_field(const vf_measurement *measured, int axis);

#endif

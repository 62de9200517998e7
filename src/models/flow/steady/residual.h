/* Measures how far a Stokes flow is from steady, and corrects its pressure, on the device.
 *
 * The residual of an aggregate is the mass and the momentum that it gains over an interval. The
 * multigrid of the pore network finds the pressures that would have drained that mass. They measure
 * the error, and they are also the correction: without it, pressure would cross a sample only by
 * diffusion. A steady flow gains nothing, so the correction does not change the answer. */
#ifndef VF_MODELS_FLOW_STEADY_RESIDUAL_H
#define VF_MODELS_FLOW_STEADY_RESIDUAL_H

#include "domain/aggregates.h"
#include "linear/multigrid.h"
#include "linear/sums.h"
#include "models/flow/solver.h"

typedef struct {
    vf_multigrid multigrid;
    vf_sums sums;
    /* kernels/flow/kernels.list describes these. */
    vf_buffer aggregate_of, starts, members, volumes, depth_squares;
    vf_buffer moments[VF_STATE_VALUES], mass_gains, viscous_terms, energies, drifts, pressures;
    vf_buffer share_sums[VF_STATE_VALUES]; /* They serve a batch of aggregates at a time. */
    uint32_t shares;
    int64_t step;   /* The interval began at this step. */
    double density; /* The pressures have been added with this factor since then. */
} vf_residual;

/* These are sums over the aggregates of all ranks. Each has n cells at a mean square depth of d²,
 * and has gained the mass m and the momentum j. P is the network's pressure for m. */
typedef struct {
    double pressure; /* This is Σ m P. */
    double viscous;  /* This is Σ d² j² / n. */
    double energy;   /* This is Σ (j² + m²/3) / n. */
    /* If its gain dies away in d²/ν steps, an aggregate's momentum J has the drift δ still to come.
     * This is Σ δ² / (δ + |J|): the error of the total speed, beyond its first order. */
    double drift;
} vf_residual_norms;

/* Every rank makes these calls, and the solver must have taken an even number of steps. */

/* Copies the aggregates and their hierarchy to the solver's device. The caller frees the residual,
 * after a failure too. Freeing a zeroed one does nothing. */
vf_status vf_residual_create(const vf_solver *solver, const vf_aggregates *aggregates,
                             const vf_hierarchy *hierarchy, vf_residual *residual);
void vf_residual_free(vf_residual *residual);

/* These give the device's bytes: those in use, and an estimate for a rock with so many cells. */
uint64_t vf_residual_bytes(const vf_residual *residual);
double vf_residual_estimate_bytes(double cells, vf_precision precision);

/* Begins an interval at the flow as it is. */
vf_status vf_residual_begin(vf_residual *residual, const vf_solver *solver);
/* Ends an interval with two surveys, whose mean cancels any oscillation of period two, and begins
 * the next. This is the only time that the host waits for the device. */
vf_status vf_residual_measure(vf_residual *residual, vf_solver *solver, vf_totals *totals,
                              vf_residual_norms *norms);

/* One cycle of the multigrid finds as little as a tenth of Σ m P. This finds nearly all of it. */
vf_status vf_residual_refine(vf_residual *residual, vf_residual_norms *norms);

/* These add the measured pressures, times `density`, to the cells' densities. The first does so
 * within the next step. The second does so at once with vf_solver_adjust(), which leaves the
 * populations as the whole state of the solve. */
void vf_residual_correct(vf_residual *residual, vf_solver *solver, double density);
vf_status vf_residual_correct_now(vf_residual *residual, vf_solver *solver, double density,
                                  double viscosity, double scale);

#endif

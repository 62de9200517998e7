/* A solute in the steady Stokes flow of a sample with mirror ends. Everything is in lattice units,
 * and every rank calls each function. */
#ifndef VF_MODELS_SCALAR_SOLUTE_H
#define VF_MODELS_SCALAR_SOLUTE_H

#include "models/scalar/transport.h"

/* Any diffusivity would do, since the flow is scaled to the Péclet number. */
#define VF_SOLUTE_DIFFUSIVITY 1.0

typedef struct {
    vf_solver *solver;
    int axis;
    vf_scalar field;
    /* These are of the solver's flow as it is. The first is what the links carry along the axis. */
    double speed, top_speed;
} vf_solute;

/* The solver must have just taken an odd step, and its cells must join the ends through faces. The
 * solute must not be moved. The caller frees it, after a failure too, and before the solver. */
vf_status vf_solute_create(vf_solver *solver, const vf_box *box, int axis, vf_solute *solute);
void vf_solute_free(vf_solute *solute);

typedef struct {
    double speed; /* This is the pores' mean speed along the axis. */
    double tolerance;
    int64_t max_steps;
    const char *name; /* The progress line begins with this. */
} vf_solute_goal;

#endif

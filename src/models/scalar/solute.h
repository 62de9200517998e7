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
    vf_scalar halves[2]; /* The second is in the sample's mirror image. */
    /* These are of the solver's flow as it is. The first is what the links carry along the axis. */
    double speed, top_speed;
    double free_links; /* So many links along the axis join two cells, for each cell. */
    uint32_t *cells;   /* These are this rank's. */
    double *values;
    /* Under a unit slope, a cell gains these from the solver's flow and from diffusion. */
    float *sources[2];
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

typedef struct {
    double ratio; /* This is the dispersion coefficient over the diffusivity. */
    double error; /* It has changed by this share since half the steps. */
    int64_t steps;
    bool converged;
} vf_dispersion;

/* Finds the coefficient that the sample would have if it were mirrored without end. */
vf_status vf_solute_disperse(vf_solute *solute, const vf_solute_goal *goal, vf_dispersion *found);

/* The curve has a reading at each fiftieth of a pore volume, from 0, for up to ten. */
enum { VF_READINGS_PER_VOLUME = 50, VF_MOST_READINGS = 501 };

typedef struct {
    double outlet[VF_MOST_READINGS];
    int64_t count, steps;
    double ratio;      /* This is fitted to the curve, or is NaN. */
    double mass_error; /* This is in pore volumes. */
    double overshoot;  /* A cell has gone so far below 0 or above 1. */
} vf_breakthrough;

/* Feeds the inlet with a concentration of 1, from a start at 0. */
vf_status vf_solute_break_through(vf_solute *solute, const vf_solute_goal *goal,
                                  vf_breakthrough *found);

#endif

/* Finds the dispersion coefficient that a sample would have if it were mirrored without end.
 * Everything is in lattice units, and every rank calls each function. */
#ifndef VF_MODELS_SCALAR_CLOSURE_H
#define VF_MODELS_SCALAR_CLOSURE_H

#include "linear/minres.h"
#include "models/scalar/conductor.h"
#include "models/scalar/solute.h"

/* Each array, and each pair, has the part that is even about the end faces and then the odd one. */
typedef struct {
    vf_solute *solute;
    vf_medium media[2];
    vf_conductor conductors[2];
    vf_minres minres;
    vf_pair solution;
    vf_pair sources;   /* The even one is for a mean speed of 1. */
    double free_links; /* So many links along the axis join two cells. */
    double speed;      /* This is the mean speed of the solve in hand. */
} vf_closure;

/* Returns the device memory for so many cells. */
double vf_closure_estimate_bytes(double cells, vf_precision precision);

/* The solute's cells must be one cluster. The closure must not be moved. The caller frees it, after
 * a failure too, and before the solute. Freeing a zeroed one does nothing. */
vf_status vf_closure_create(vf_solute *solute, const vf_box *box, vf_closure *closure);
void vf_closure_free(vf_closure *closure);

typedef struct {
    double ratio; /* This is the dispersion coefficient over the diffusivity. */
    double
        error; /* The exact solution's differs by at most this share, or by anything if it is 1. */
    int64_t iterations;
} vf_dispersion;

/* It stops at the tolerance, after the goal's steps, or once rounding bars the way. */
vf_status vf_closure_solve(vf_closure *closure, const vf_solute_goal *goal, vf_dispersion *found);

#endif

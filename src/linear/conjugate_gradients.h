/* Preconditioned conjugate gradients solve A x = b, for a symmetric operator A without negative
 * eigenvalues and a symmetric positive preconditioner B (Hestenes and Stiefel, 1952). */
#ifndef VF_LINEAR_CONJUGATE_GRADIENTS_H
#define VF_LINEAR_CONJUGATE_GRADIENTS_H

#include "linear/operator.h"
#include "linear/sums.h"

#define VF_CG_VECTORS 3

/* This is the scratch of a solve. It keeps nothing from one solve to the next, so the caller may
 * use its vectors and sums in between. */
typedef struct {
    vf_vector_space space;
    vf_buffer residual, direction, product;
    vf_sums sums;
} vf_cg;

typedef struct {
    int max_iterations;
    /* The solve ends once √(r·Br) has fallen to this share of √(b·Bb), where r = b − A x. */
    double tolerance;
} vf_cg_goal;

typedef struct {
    int iterations;
    bool converged;
    double residual; /* This is the share that the tolerance is compared with. */
    /* This is b·x. It rises to b·A⁻¹b, and what it lacks is r·A⁻¹r. */
    double energy;
    double residual_energy;        /* This is r·Br. */
    double length, earlier_energy; /* These are the latest step's length, and r·Br before it. */
} vf_cg_result;

/* The caller frees the scratch, after a failure too. Freeing a zeroed one does nothing. */
vf_status vf_cg_create(const vf_vector_space *space, vf_cg *cg);
void vf_cg_free(vf_cg *cg);

/* Solves from x = 0, and waits for the device twice in each iteration. `x` may be NULL if only the
 * energy is wanted, and may be `b`. If A is singular, the part of b that it cannot balance must be
 * well below the tolerance. Every rank must call this. */
vf_status vf_cg_solve(vf_cg *cg, vf_operator matrix, vf_operator preconditioner, const vf_buffer *b,
                      const vf_buffer *x, vf_cg_goal goal, vf_cg_result *result);

/* These two take turns in a solve of the caller's own, from a residual in `cg` and a zeroed result.
 * The first finds r·Br. The second adds a step to `x`, which may be NULL; its length is 0 if no
 * step can lower the error. */
vf_status vf_cg_precondition(vf_cg *cg, vf_operator preconditioner, vf_cg_result *result);
vf_status vf_cg_step(vf_cg *cg, vf_operator matrix, const vf_buffer *x, vf_cg_result *result);

#endif

/* Preconditioned MINRES solves A x = b, for a symmetric operator A whose eigenvalues may have
 * either sign and a symmetric positive preconditioner B (Paige and Saunders, 1975).
 *
 * Its vectors are pairs, as those of a saddle-point problem are, so each operator is given arrays
 * of two buffers. Every rank must make these calls. */
#ifndef VF_LINEAR_MINRES_H
#define VF_LINEAR_MINRES_H

#include "linear/operator.h"
#include "linear/sums.h"

#define VF_MINRES_PAIRS 6

typedef struct {
    vf_buffer parts[2];
} vf_pair;

/* Makes a pair of zeros. The caller frees it, after a failure too. */
vf_status vf_pair_create(const vf_vector_space *space, vf_pair *pair);
void vf_pair_free(vf_pair *pair);

typedef struct {
    vf_vector_space space;
    vf_operator matrix, preconditioner;
    /* These are Lanczos's last two vectors, B times the latest, and the last two directions. */
    vf_pair basis, earlier_basis, image, direction, earlier_direction;
    vf_pair spare; /* The caller may use this and the sums between steps. */
    vf_sums sums;
    double norm, earlier_norm; /* These are the two vectors' √(v·Bv). */
    double cosines[2], sines[2];
    double residual; /* Apart from its sign and from rounding, this is √(r·Br) for r = b − A x. */
} vf_minres;

/* The caller frees the solver, after a failure too. Freeing a zeroed one does nothing. */
vf_status vf_minres_create(const vf_vector_space *space, vf_operator matrix,
                           vf_operator preconditioner, vf_minres *minres);
void vf_minres_free(vf_minres *minres);

/* Starts from the residual in `spare`. */
vf_status vf_minres_start(vf_minres *minres);
/* Adds a step to `x`, and waits for the device twice. The residual must not be 0. */
vf_status vf_minres_step(vf_minres *minres, const vf_pair *x);

#endif

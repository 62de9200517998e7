/* Lowers a conductor's dissipated power to its least value, which is the solution's, and estimates
 * how far it has yet to fall. docs/conduction.md gives the method. */
#ifndef VF_MODELS_SCALAR_DESCENT_H
#define VF_MODELS_SCALAR_DESCENT_H

#include "models/scalar/conductor.h"

/* With the potential, this is all that a solve needs in order to go on. It starts zeroed. */
typedef struct {
    int64_t iterations;
    double power;
    double error; /* This is the power's relative error. It is 1 while nothing is known. */
    double least_eigenvalue; /* This is the least that the preconditioned matrix has shown, or 0. */
    bool is_limited_by_rounding;
} vf_descent;

typedef struct {
    double tolerance;
    int64_t max_iterations;
    double seconds;         /* It pauses after about this long. */
    double value_per_power; /* Progress shows the power times this. */
} vf_descent_goal;

/* Returns the least relative error that the sums of a precision can show. */
double vf_descent_error_floor(vf_precision precision);

bool vf_descent_is_over(const vf_descent *descent, const vf_descent_goal *goal);

/* Iterates until it is over, or pauses. After VF_CANCELLED, too, the descent describes the
 * potential. Every rank calls it, and all come to the same decisions. */
vf_status vf_descent_advance(vf_conductor *conductor, const vf_descent_goal *goal,
                             vf_descent *descent);

#endif

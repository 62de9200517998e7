/* Approximately solves a network for its pressures, in time linear in its size. */
#ifndef VF_SOLVER_MULTIGRID_H
#define VF_SOLVER_MULTIGRID_H

#include "domain/network.h"

#define VF_MAX_LEVELS 24

typedef struct {
    vf_network network;
    vf_grouping coarser; /* its groups are the next level's nodes */
    float *step;         /* of Jacobi's smoother: the damped inverse of the diagonal */
    float *inflow, *pressure, *guess;
} vf_level;

typedef struct {
    vf_level levels[VF_MAX_LEVELS];
    int count, threads;
} vf_multigrid;

/* Takes `network` over. The caller frees the multigrid, after a failure too. */
vf_status vf_multigrid_build(vf_context *context, vf_network *network, vf_multigrid *multigrid);
void vf_multigrid_free(vf_multigrid *multigrid);

/* Sets the first level's `pressure` to drain its `inflow`, by one cycle. That is a fixed,
 * symmetric, positive operator, within a small factor of the inverse. A cluster without a leak must
 * have no net inflow, and its pressures are found up to a constant. */
void vf_multigrid_cycle(vf_multigrid *multigrid);

#endif

/* What a solver does between its steps for curved and moving walls, inlets, pressure faces and
 * absorbing layers; kernels/boundary.h has the rules. Lattice units. A solver takes them after its
 * start, and each kind once. */
#ifndef VF_SOLVER_BOUNDARIES_H
#define VF_SOLVER_BOUNDARIES_H

#include "backends/device.h"
#include "domain/walls.h"

/* The faces own walls 0 to 5, as 2 × axis + end. Bodies follow. */
enum { VF_FACES = 6, VF_ABSORBING_PERIOD = 4 };

typedef struct {
    vf_launch launch;
    double density, ramp;
} vf_pressure_face;

typedef struct {
    vf_launch walls, absorb;
    uint32_t face_ends[VF_FACES]; /* among the wall links */
    double ramps[VF_FACES];
    int64_t summed_steps;
    vf_pressure_face pressure[VF_FACES];
    int pressure_count;
    uint32_t *absorbing_cells;
} vf_boundaries;

struct vf_solver;

/* `walls` are sorted. Each face's speed rises from zero over its ramp, in steps. */
vf_status vf_boundaries_add_walls(struct vf_solver *solver, const vf_walls *walls,
                                  const double ramps[VF_FACES]);
/* The momentum that links `first` to `first + count − 1` gave their wall along their direction, in
 * a mean step since vf_boundaries_restart_sums(). */
vf_status vf_boundaries_read_momenta(struct vf_solver *solver, uint64_t first, uint64_t count,
                                     double *momenta);
void vf_boundaries_restart_sums(struct vf_solver *solver);

/* Holds the cells next to a face at ρ − 1 = `density`. No cell may be on two. */
vf_status vf_boundaries_add_pressure(struct vf_solver *solver, int face, double density,
                                     double ramp, const uint32_t *cells, uint32_t count);

/* `cells` ascend. `rates` are those of the damping in a step, and are overwritten. `memory` is the
 * time of the running mean, which starts from the flow as it stands. */
vf_status vf_boundaries_add_absorber(struct vf_solver *solver, const uint32_t *cells, double *rates,
                                     uint32_t count, double memory);

/* Queues what follows the latest step. */
vf_status vf_boundaries_apply(struct vf_solver *solver);
void vf_boundaries_free(struct vf_solver *solver);

#endif

/* A case on a device: its fluid cells, its solver, and the boundaries between its steps. */
#ifndef VF_FLOW_SIMULATION_H
#define VF_FLOW_SIMULATION_H

#include "flow/scales.h"

typedef struct {
    vf_context *context;
    const vf_case *problem;
    vf_bodies bodies;
    vf_scales scales;
    vf_part fluid;
    vf_barriers barriers;
    vf_box box; /* of the whole */
    double fluid_cells;
    vf_domain domain;
    vf_walls walls; /* sorted; those that the solver serves */
    vf_solver solver;
    /* On the lattice: ρ − 1 summed at time 0, and what the walls and inlets add in a step. */
    double first_mass, inflow;
    bool leaks; /* it is closed, but for the error of curved or moving walls */
} vf_simulation;

/* The three stages, in order; every rank calls them. The simulation must not be moved, and the
 * caller frees it, after a failure too. */

/* Opens the bodies and chooses the scales. */
vf_status vf_simulation_plan(vf_context *context, const vf_case *problem, vf_simulation *sim);
/* Finds this rank's fluid and barriers. */
vf_status vf_simulation_voxelise(vf_simulation *sim);
/* Builds the solver, and sets the flow at time 0. */
vf_status vf_simulation_start(vf_simulation *sim, vf_device *device, vf_precision precision);
void vf_simulation_free(vf_simulation *sim);

/* The parts of vf_simulation_start(). The first needs the domain's tables. */
vf_status vf_simulation_find_walls(vf_simulation *sim);
vf_status vf_simulation_add_boundaries(vf_simulation *sim);
vf_status vf_simulation_weigh(vf_simulation *sim);

/* Given the tally's mass: spreads what has leaked over all cells, lest the pressure drift; */
vf_status vf_simulation_level(vf_simulation *sim, double mass);
/* and tells whether most of what has entered is still there. */
bool vf_simulation_is_filling(const vf_simulation *sim, double mass);

/* The thickness of a face's absorbing layer, in metres. */
double vf_simulation_absorbing(const vf_simulation *sim, int face);

/* Where a flow that has diverged began to, in metres. Every rank calls it. */
vf_status vf_simulation_find_trouble(vf_simulation *sim, double point[3]);
/* A lattice speed that no sound flow reaches. */
#define VF_RUNAWAY_SPEED 0.8

#endif

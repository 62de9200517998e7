/* Holds two fluids in a rig on a device, and advances them in time. Everything is in lattice units,
 * and every rank calls each function. */
#ifndef VF_MODELS_TWOPHASE_FLUIDS_H
#define VF_MODELS_TWOPHASE_FLUIDS_H

#include "kernels/twophase/layout.h"
#include "models/flow/solver.h"
#include "models/twophase/rig.h"

/* A pair has the wetting fluid first. The settings may change between steps. */
typedef struct {
    double tension, viscosities[2];
    double force; /* It acts on both fluids along the axis. */
    uint32_t feed;
    double pressure; /* With plates, the inlet's is higher than the outlet's by this. */
    double inflow;   /* Otherwise this volume enters in each step. */
} vf_fluid_settings;

enum { VF_COLOURS_NOW, VF_COLOURS_MEAN, VF_COLOURS_REMAINDER, VF_COLOURS_VALUES };

typedef struct {
    const vf_rig *rig;
    vf_part pores;
    vf_domain domain;
    vf_solver solver;
    vf_cell_field colours; /* With the populations, these are the whole state. */
    vf_cell_field work;
    vf_buffer places, ghosts, sums;
    double *partial_sums;
    double sample_cells, inlet_cells; /* These count those of all ranks, closed pores included. */
    vf_launch_setting launch_settings[3];
    vf_fluid_settings settings;
} vf_fluids;

/* Returns the device memory for so many cells. */
double vf_fluids_bytes(double cells, vf_precision precision);

/* The rig must outlive the fluids, which must not be moved. The caller frees them, after a failure
 * too. Freeing zeroed ones does nothing. */
vf_status vf_fluids_create(vf_device *device, const vf_rig *rig, vf_precision precision,
                           vf_fluids *fluids);
void vf_fluids_free(vf_fluids *fluids);

/* Starts at rest, with the fluids where the rig's labels have them now. */
vf_status vf_fluids_start(vf_fluids *fluids, vf_fluid_settings settings);
/* Queues an even number of steps. */
vf_status vf_fluids_advance(vf_fluids *fluids, int64_t steps);

typedef struct {
    double wetting_saturation;
    double fluxes[2];     /* These are summed over the sample's cells, along the axis. */
    double pressures[2];  /* These are means over each fluid's bulk, or NaN if it has none. */
    double masses[2];     /* These are of the whole box. */
    double gains[2];      /* The reservoirs have added these since the last reading. */
    double pressure_drop; /* This is between two reservoirs. */
    double at_exit[2];    /* So many cells just after the sample hold each fluid. */
    double largest_speed; /* It is NaN if the flow is not finite. */
} vf_fluid_reading;

vf_status vf_fluids_read(vf_fluids *fluids, vf_fluid_reading *reading);

/* Visits this rank's cells within a part of the rig's box, on several threads. It sends no
 * messages. */
typedef void vf_cell_visitor(const vf_fluids *fluids, const int64_t at[3], uint32_t cell,
                             void *user);
void vf_fluids_visit(const vf_fluids *fluids, vf_extent box, vf_cell_visitor *visit, void *user);

/* ---- gathering.c ---- */

/* Finds the place in the sample where the flow is fastest, or the middle of where it is not finite.
 */
vf_status vf_fluids_find_fastest(const vf_fluids *fluids, double place[3]);

/* Gives the colour of each of the sample's voxels in a box of it, in x-fastest order, with NaN for
 * the solid. Every rank gets all of them. */
vf_status vf_fluids_gather(const vf_fluids *fluids, vf_extent box, float *colours);

#endif

/* What the parts of a flood share. Every rank calls each function unless it says otherwise. */
#ifndef VF_STUDIES_FLOOD_STUDY_H
#define VF_STUDIES_FLOOD_STUDY_H

#include "models/twophase/fluids.h"
#include "studies/common/checkpoint.h"
#include "studies/common/out_folder.h"
#include "studies/common/pore_space.h"

enum {
    VF_FLOOD_READING_STEPS = 100,
    VF_FLOOD_MOST_POINTS = 256,
    VF_FLOOD_MOST_WINDOWS = 64,
    VF_FLOOD_DISPLACE_POINTS = 50
};

#define VF_FLOOD_MOST_STEPS 1e12

/* A window is a span of steps under one force. These are sums over its readings. */
typedef struct {
    double readings, force, fluxes[2];
    double pressure_drop, jump, jumps; /* The last counts the readings that had both pressures. */
} vf_flood_window;

/* With the fluids, the points and the windows, this is all that a checkpoint holds. */
typedef struct {
    bool has_begun;       /* Set once the present point's fluids are on the device. */
    int64_t steps;        /* These are the present point's. */
    int64_t window_steps; /* A window is so long. */
    double force;
    double k; /* It is in cells², and is 0 until the steady protocol has found it. */
    vf_flood_window window;
    double masses[2]; /* Each fluid should have this by now. */
    double first_sw;
    double window_sw, window_mass; /* These were at its start. The mass is the wetting fluid's. */
    int calm_windows;
    double breakthrough; /* It is 0 until then. */
} vf_flood_progress;

/* Everything here is in lattice units. */
typedef struct {
    double throat; /* This is the critical radius. */
    double k_guess;
    double pascals; /* One unit of pressure stands for so many. */
    double speed;   /* This is the Darcy velocity to reach. */
    int64_t window_steps;
    double expected_steps;
} vf_flood_scales;

typedef struct {
    vf_context *context;
    vf_flood_options options;
    double default_pressures[VF_FLOOD_MOST_POINTS];
    vf_pore_space space;
    vf_rig rig;
    /* The first rank alone has these, for the protocols that start from a drainage. */
    vf_bit_planes drainage;
    uint64_t *invaded; /* It counts the cells that have each number there. */
    vf_flood_scales scales;
    vf_fluid_settings settings;
    vf_device *device;
    vf_fluids fluids;
    vf_flood_progress progress;
    vf_flood_point points[VF_FLOOD_MOST_POINTS];
    vf_flood_window windows[VF_FLOOD_MOST_WINDOWS];
    size_t point_count, window_count;
    vf_checkpoints checkpoints;
    json_t *identity;
    vf_out_folder folder;
    vf_flood_result *result;
} vf_flood_study;

static inline size_t vf_flood_planned_points(const vf_flood_options *options)
{
    return options->protocol == VF_PROTOCOL_CAPILLARY ? options->pressure_count
           : options->protocol == VF_PROTOCOL_STEADY  ? options->saturation_count
                                                      : VF_FLOOD_DISPLACE_POINTS;
}

/* ---- mounting.c ---- */

/* Makes the rig from the pore space, full of wetting fluid, and finds the throat. */
vf_status vf_flood_mount(vf_flood_study *study);
/* Puts the rig's fluids as a drainage leaves them at a saturation, or as near as it comes. */
vf_status vf_flood_drain_to(vf_flood_study *study, double saturation);

/* ---- scales.c ---- */

/* Chooses the lattice's values, and warns where they cannot do. It sends no messages. */
void vf_flood_choose_scales(vf_flood_study *study);

/* ---- protocols.c ---- */

/* Puts the fluids on the device for the next point. */
vf_status vf_flood_begin_point(vf_flood_study *study);
/* Returns the settings for the present point. */
vf_fluid_settings vf_flood_settings(const vf_flood_study *study);
/* Takes a reading into the present point, and tells whether that has ended it. A point that ends is
 * added to the study's. It sends no messages. */
bool vf_flood_take_reading(vf_flood_study *study, const vf_fluid_reading *reading);

/* ---- run.c ---- */

vf_status vf_flood_run(vf_flood_study *study);

/* ---- checkpoint.c ---- */

/* Opens them, and takes the points of one that is resumed. */
vf_status vf_flood_checkpoint_open(vf_flood_study *study);
vf_status vf_flood_checkpoint_load_fluids(vf_flood_study *study);
vf_status vf_flood_checkpoint_write(vf_flood_study *study);

/* ---- output.c ---- */

/* Keeps and writes what is wanted of the fluids at the latest point. */
vf_status vf_flood_output_point(vf_flood_study *study);
/* The first rank writes the tables and the report. */
vf_status vf_flood_output_write(void *user);

#endif

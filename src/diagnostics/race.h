/* A race is the timed part of the benchmark. It runs one geometry and precision on several
 * devices. */
#ifndef VF_DIAGNOSTICS_RACE_H
#define VF_DIAGNOSTICS_RACE_H

#include "backends/timing.h"
#include "diagnostics/device_list.h"
#include "models/scalar/transport.h"
#include "models/twophase/fluids.h"

typedef struct {
    vf_solver *solver; /* It is the single fluid's, or that of the two. */
    vf_solver single;
    vf_fluids fluids;
    vf_scalar heat;                 /* It is zeroed unless the race is heated. */
    vf_timing two_steps, even_step; /* Two fluids and heat have no timing of the even step. */
} vf_racer;

typedef struct {
    vf_domain domain; /* This is for a single fluid, and the rig for two. */
    vf_rig rig;
    vf_racer racers[VF_MAX_LISTED_DEVICES];
    int count;
} vf_race;

/* Starts a solver on each device that has the precision, checks that they agree, and times them in
 * turn. Every rank calls it. The caller frees the race, after a failure too. */
vf_status vf_race_run(vf_device_list *device_list, const vf_part *pores, const vf_box *box,
                      vf_precision precision, bool is_heated, double seconds, vf_race *race);
/* Does the same for two fluids in a periodic box, from each rank's slab of the pores. */
vf_status vf_race_run_two_fluids(vf_device_list *device_list, const vf_part *pores,
                                 vf_precision precision, double seconds, vf_race *race);
void vf_race_free(vf_race *race);

typedef struct {
    vf_launch_setting settings[VF_MAX_SETTINGS];
    double seconds[VF_MAX_SETTINGS][2]; /* Each setting has a time for the even and the odd step. */
    int count;                          /* This is 0 on a back end without settings. */
    double share_of_best; /* The solver's own settings reach this share of the best speed. */
} vf_launch_sweep;

/* Times both steps at every setting that suits both. */
vf_status vf_race_sweep_launch(vf_racer *racer, double seconds, vf_launch_sweep *sweep);

#endif

/* Follows a step in a solute's concentration through a sample. Every rank calls it. */
#ifndef VF_MODELS_SCALAR_BREAKTHROUGH_H
#define VF_MODELS_SCALAR_BREAKTHROUGH_H

#include "models/scalar/solute.h"

/* The curve has a reading at each fiftieth of a pore volume, from 0. */
enum {
    VF_READINGS_PER_VOLUME = 50,
    VF_MOST_PORE_VOLUMES = 10,
    VF_MOST_READINGS = VF_MOST_PORE_VOLUMES * VF_READINGS_PER_VOLUME + 1
};

/* The fit is to the front between these two concentrations. */
#define VF_FRONT_FOOT 0.1
#define VF_FRONT_TOP 0.9

typedef struct {
    double outlet[VF_MOST_READINGS];
    int64_t count, steps;
    double ratio; /* This coefficient over the diffusivity is fitted to the front, or is NaN. */
    double mass_error; /* This is in pore volumes. */
    double overshoot;  /* A cell has gone so far below 0 or above 1. */
} vf_breakthrough;

/* Feeds the inlet with a concentration of 1, from a start at 0. It stops after so many pore
 * volumes, after the goal's steps, or once the whole step has arrived. */
vf_status vf_breakthrough_follow(vf_solute *solute, const vf_solute_goal *goal, double pore_volumes,
                                 vf_breakthrough *found);

#endif

/* Finds how far the k of the scanned medium may lie from the one that was computed. */
#ifndef VF_STUDIES_PERM_UNCERTAINTY_H
#define VF_STUDIES_PERM_UNCERTAINTY_H

#include "studies/perm/resolution.h"
#include "studies/perm/trial.h"

typedef struct {
    const vf_trial_runner *trials;
    const vf_sample_masks *masks;
    vf_resolution resolution;
    double wall_factors[3]; /* These are from vf_perm_walls_measure(). */
} vf_uncertainty_study;

/* Gives each solved axis its range. Every rank calls it. */
vf_status vf_perm_uncertainty_find(const vf_uncertainty_study *study, vf_perm_result *result);

#endif

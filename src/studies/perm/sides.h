/* Finds how much side walls lower k. */
#ifndef VF_STUDIES_PERM_SIDES_H
#define VF_STUDIES_PERM_SIDES_H

#include "studies/perm/trial.h"

/* Finds the factor by which k would rise along each axis with slip sides in place of walls, and
 * warns if it is large. It solves again only if the sample is narrow enough for that to matter.
 * `solid_chord` is in cells. Every rank calls it. */
vf_status vf_perm_walls_measure(const vf_trial_runner *trials, const vf_sample_masks *masks,
                                double solid_chord, vf_perm_result *result, double factors[3]);

#endif

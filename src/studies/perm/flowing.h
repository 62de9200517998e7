/* Finds the pores that carry flow along each axis of a permeability study. */
#ifndef VF_STUDIES_PERM_FLOWING_H
#define VF_STUDIES_PERM_FLOWING_H

#include "studies/perm/plan.h"

/* For each axis of the plan, makes a balanced part of the pores that carry flow, and counts them
 * over all ranks. `result` must have its porosity, and gets the warnings. Every rank calls it. The
 * parts start zeroed, and the caller frees them, after a failure too. */
vf_status vf_perm_flowing_find(vf_context *context, const vf_perm_plan *plan,
                               const vf_sample_masks *masks, vf_perm_result *result,
                               vf_part flowing[3], double counts[3]);

/* Warns of what will mislead in a sample with micro-porous phases. The masks must be in slabs, as
 * they were read. Every rank calls it. */
vf_status vf_perm_phases_inspect(vf_context *context, const vf_perm_plan *plan,
                                 const vf_sample_masks *masks, const vf_volume *labels,
                                 vf_warnings *warnings);

#endif

/* The permeability tensor, and its principal values and directions. */
#ifndef VF_STUDIES_PERM_TENSOR_H
#define VF_STUDIES_PERM_TENSOR_H

#include "studies/perm/plan.h"
#include "studies/perm/progress.h"

/* Finds the interior means of a run that is over. Every rank calls it. */
vf_status vf_perm_tensor_measure(vf_solver *solver, const vf_part *pores, double cell, int axis,
                                 vf_perm_run *run);

/* Fills in the result's tensor from the run along each axis, which is NULL where nothing flows. */
vf_status vf_perm_tensor_conclude(vf_context *context, const vf_perm_plan *plan,
                                  const vf_perm_run *const runs[3], vf_perm_result *result);

#endif

/* One run of the permeability study: steady Stokes flow along one axis, at one refinement. */
#ifndef VF_STUDIES_PERM_RUN_H
#define VF_STUDIES_PERM_RUN_H

#include "studies/perm_plan.h"

/* Lengths are in the image's voxels, whatever the refinement. */
typedef struct {
    double k[3]; /* the flow along each axis */
    double k_field, tortuosity, throat_width;
    double error;
    bool converged;
    int64_t steps, cells;
    double viscosity, seconds;
    uint64_t device_bytes;
    bool gave_up_correcting;
    bool needs_f64; /* it stopped early for that, as the plan allows */
} vf_perm_run;

/* `flowing` must not be empty. `run` holds the estimate so far whatever the status. */
vf_status vf_perm_run_solve(vf_device *device, const vf_perm_plan *plan, const vf_mask *flowing,
                            int axis, int64_t refine, vf_perm_run *run);

#endif

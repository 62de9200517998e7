/* A trial is a further solve of a sample that has been changed, of which only k is wanted. */
#ifndef VF_STUDIES_PERM_TRIAL_H
#define VF_STUDIES_PERM_TRIAL_H

#include "studies/common/shared_work.h"
#include "studies/perm/plan.h"

typedef vf_status vf_perm_study(vf_context *context, vf_shared_work shared, vf_image *image,
                                const vf_perm_options *options, vf_perm_result **result);

typedef struct {
    vf_context *context;
    const vf_perm_plan *plan;
    vf_device *device;
    vf_perm_study *study;
} vf_trial_runner;

typedef struct {
    const char *name;
    vf_sample sample;
    const vf_sample_masks *masks; /* Unless NULL, these hold the sample's box. */
    unsigned axes;
    bool has_slip_sides; /* Otherwise it has the study's. */
} vf_trial;

typedef struct {
    double k[3]; /* It is NaN along the axes that were not solved. */
    double porosity;
    double share; /* This share of the trial's box belongs to the sample. */
} vf_trial_result;

/* Every rank calls it. */
vf_status vf_trial_solve(const vf_trial_runner *runner, const vf_trial *trial,
                         vf_trial_result *found);

#endif

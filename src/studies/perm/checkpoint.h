/* Keeps a permeability study's progress, resumes it from a checkpoint and writes it to one. Every
 * rank calls these functions. */
#ifndef VF_STUDIES_PERM_CHECKPOINT_H
#define VF_STUDIES_PERM_CHECKPOINT_H

#include "studies/common/checkpoint.h"
#include "studies/perm/plan.h"
#include "studies/perm/progress.h"

typedef struct {
    vf_checkpoints common; /* Each run has a record, with the same number. */
    const vf_perm_plan *plan;
    json_t *identity;
    vf_perm_progress progress; /* A run here has a snapshot until that is loaded. */
    vf_perm_progress stored;   /* This is what the latest checkpoint holds. */
    vf_perm_progress drafted;  /* This is what the next one will hold. */
} vf_perm_checkpoints;

/* Checks both paths, and as much of the file to resume as it can before the image is read. The
 * caller closes the checkpoints, after a failure too. */
vf_status vf_perm_checkpoint_open(vf_context *context, const vf_perm_plan *plan,
                                  vf_perm_checkpoints *checkpoints);
/* Refuses a checkpoint of other pores, once the image is read. */
vf_status vf_perm_checkpoint_identify(vf_perm_checkpoints *checkpoints,
                                      const vf_sample_masks *masks, const vf_volume *labels);
void vf_perm_checkpoint_close(vf_perm_checkpoints *checkpoints);

/* Tells whether a run that was resumed is finished, and as exact as the plan asks. */
bool vf_perm_checkpoint_is_done(const vf_perm_checkpoints *checkpoints, const vf_perm_run *run);

/* Gives `solver` the populations of a run that has a snapshot, which the run then no longer has. */
vf_status vf_perm_checkpoint_load(vf_perm_checkpoints *checkpoints, vf_perm_run *run,
                                  vf_solver *solver);
/* Writes a checkpoint if one is wanted, with the populations of `solver` for `run` unless that is
 * NULL. A disk that fails only gives a warning, so that the solve is not lost as well. */
vf_status vf_perm_checkpoint_write(vf_perm_checkpoints *checkpoints, const vf_perm_run *run,
                                   vf_solver *solver);

#endif

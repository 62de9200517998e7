/* What a permeability study gives besides its numbers: fields in memory, and a folder of files.
 * Every rank calls these functions. */
#ifndef VF_STUDIES_PERM_OUTPUT_H
#define VF_STUDIES_PERM_OUTPUT_H

#include "studies/common/out_folder.h"
#include "studies/perm/plan.h"
#include "studies/perm/progress.h"

typedef struct {
    vf_context *context;
    const vf_perm_plan *plan;
    const vf_part *pores;
    vf_perm_result *result;
    vf_out_folder folder;
    vf_out_folder *parent; /* This is the folder of a batch, or NULL. */
    unsigned resumed;      /* An axis has its bit set if an earlier job wrote its files. */
    unsigned pictured;     /* An axis has its bit set if its files are in the folder. */
    const float *velocity[3], *pressure[3];
} vf_perm_output;

/* Claims the folder before the work, and checks that the disk and the memory have room. `resumed`
 * is what the checkpoint holds. The caller releases the folder, after a failure too. */
vf_status vf_perm_output_prepare(vf_perm_output *output, const vf_perm_progress *resumed);

/* Sets `*has` if no fields are wanted, or the folder already has those of this finished run. */
vf_status vf_perm_output_find(vf_perm_output *output, int axis, const vf_perm_run *run, bool *has);
/* Takes the fields of a run that is over. A disk that fails only gives a warning here. */
vf_status vf_perm_output_take(vf_perm_output *output, int axis, const vf_perm_run *run,
                              vf_solver *solver);

/* Writes the report of a complete result, and gives the status with the disk's failures
 * counted in. */
vf_status vf_perm_output_conclude(vf_perm_output *output, vf_status status);

#endif

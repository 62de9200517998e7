/* A runner holds what the runs of a permeability study share, and waits for their device. */
#ifndef VF_STUDIES_PERM_RUNNER_H
#define VF_STUDIES_PERM_RUNNER_H

#include "models/flow/steady/grids.h"
#include "studies/perm/checkpoint.h"
#include "studies/perm/output.h"

typedef struct {
    vf_device *device;  /* Only its context may be used before vf_perm_await_device(). */
    vf_perm_plan *plan; /* A run may change the plan's precision. */
    vf_perm_checkpoints *checkpoints;
    vf_perm_output *output;
    double solve_seconds, write_seconds; /* These are sums over the study's runs. */
    double most_pores;                   /* No axis has more voxels that carry flow. */
    vf_grids grids;                      /* The study frees these. */
    bool is_in_batch;                    /* A batch has awaited and announced the device already. */
    bool has_device;
    const vf_volume *labels; /* It is NULL without micro-porous phases. */
} vf_perm_runner;

/* Waits until the device is open, refuses a sample that does not fit, and says where the work will
 * run. It forbids the plan a move to f64 if that would not fit. Every rank calls it, and later
 * calls do nothing. */
vf_status vf_perm_await_device(vf_perm_runner *runner);

#endif

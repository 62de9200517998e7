/* What the parts of a conduction study share. Every rank calls these functions. */
#ifndef VF_STUDIES_CONDUCT_STUDY_H
#define VF_STUDIES_CONDUCT_STUDY_H

#include "models/scalar/descent.h"
#include "studies/common/axis_fields.h"
#include "studies/common/checkpoint.h"
#include "studies/common/shared_work.h"
#include "studies/conduct/plan.h"

/* A checkpoint holds this for each axis. Its values are for a greatest conductivity of 1. */
typedef struct {
    vf_descent descent;
    double flux[3]; /* These are the totals over the cells. */
    int64_t cells, device_bytes;
} vf_conduct_run;

typedef struct {
    vf_conduct_run runs[3];
    int unfinished; /* The checkpoint's potential, if it has one, is that of this axis. */
    bool is_double;
} vf_conduct_progress;

/* The report has a section for each axis with a `size`. */
typedef struct {
    int64_t size[3], view[3];
} vf_conduct_pictures;

typedef struct {
    vf_context *context;
    vf_conduct_plan plan;
    vf_shared_work shared;
    vf_device *device;
    bool has_device; /* It has been awaited. */
    vf_sample_masks masks;
    vf_volume labels; /* There are none with one phase. */
    vf_conduct_progress progress;
    vf_checkpoints checkpoints;
    json_t *identity;
    vf_axis_fields fields;
    vf_out_folder folder;
    vf_conduct_pictures pictures[3];
    vf_conduct_result *result;
} vf_conduct_study;

/* ---- checkpoint.c ---- */

vf_status vf_conduct_checkpoint_open(vf_conduct_study *study);
/* Completes the identity once the sample has been read, and refuses another sample's checkpoint. */
vf_status vf_conduct_checkpoint_identify(vf_conduct_study *study);
/* Gives the conductor its potential from the checkpoint, and tells whether that has one. */
vf_status vf_conduct_checkpoint_load(vf_conduct_study *study, vf_conductor *conductor, bool *has);
/* `conductor` is NULL once its axis is done. */
vf_status vf_conduct_checkpoint_write(vf_conduct_study *study, const vf_conductor *conductor);

/* ---- solve.c ---- */

vf_status vf_conduct_await_device(vf_conduct_study *study);
/* Brings an axis's run up to date. `conducting` has the cells on a path along it. */
vf_status vf_conduct_solve(vf_conduct_study *study, const vf_part *conducting, int axis,
                           vf_conduct_axis *out);

/* ---- output.c ---- */

vf_status vf_conduct_output_prepare(vf_conduct_study *study);
vf_status vf_conduct_output_take(vf_conduct_study *study, vf_conductor *conductor,
                                 vf_conduct_axis *out);
/* Writes the report, and returns the status to end with. */
vf_status vf_conduct_output_conclude(vf_conduct_study *study, vf_status status);

#endif

/* Takes a general flow from its case to its result. Every rank calls everything here. */
#ifndef VF_STUDIES_RUN_RUN_H
#define VF_STUDIES_RUN_RUN_H

#include "fields/slices.h"
#include "models/flow/simulation/history.h"
#include "models/flow/simulation/views.h"
#include "studies/common/checkpoint.h"
#include "studies/common/out_folder.h"

typedef struct vf_study vf_study;

enum { VF_MAX_RESTARTS = 3 };

/* A series is a sequence of numbered files. */
typedef enum { VF_SERIES_FRAMES, VF_SERIES_FIELDS, VF_SERIES_COUNT } vf_file_series;

/* A checkpoint's header tells how far its run has come. */
typedef struct {
    int64_t steps, averaged_steps;
    double peak_mach;
    int restarts;
    bool is_inherited;                     /* The run keeps the choices of release 0.1.0. */
    double average_from;                   /* This time is in seconds. */
    double horizon;                        /* The scales allow for formulas up to this time. */
    int64_t series_steps[VF_SERIES_COUNT]; /* These are the steps from one file to the next. */
} vf_run_progress;

/* A wind tunnel adds to the result once the cells are known, and again at the end. */
typedef struct {
    vf_status (*summarise)(vf_study *study, void *user);
    void *user;
} vf_run_hook;

struct vf_study {
    vf_context *context;
    vf_run_options options;
    vf_run_hook hook;
    double started;
    vf_device device;
    vf_case *problem;
    vf_simulation sim;
    vf_ports ports;
    vf_heat heat;
    vf_history history;
    vf_camera camera;
    vf_run_result *result;

    int restarts;       /* The run has started again this often, with a shorter time step. */
    bool wants_restart; /* The loop has failed because its time step was too long. */
    vf_choices saved;   /* The checkpoint that is resumed was made with these choices. */
    bool inherits;      /* That checkpoint goes back to release 0.1.0, so all its choices hold. */

    /* These are even numbers of steps, and 0 means never. */
    int64_t end, sample_every;
    struct {
        int64_t every;
        int64_t numbered_by; /* It equals `every`, but a paused series keeps its checkpoint's. */
    } series[VF_SERIES_COUNT];
    int64_t sampled_at, averaged_steps;
    size_t steady_since; /* This is a row of the history, or 0. */
    bool is_filling;
    bool was_unresolved; /* There has been a warning about the boundary layers. */

    vf_out_folder folder;
    char
        write_failure[VF_MESSAGE_SIZE]; /* It tells of the latest file in the folder that failed. */
    vf_checkpoints checkpoints;
    vf_run_progress resumed;
};

/* The study must not be moved. The first copies the options. The second runs
 * what the study then names, if `status` is VF_OK, and frees the study. */
vf_status vf_run_begin(vf_context *context, const vf_run_options *options, vf_study *study);
vf_status vf_run_finish(vf_study *study, vf_status status, vf_run_result **result);

/* ---- result.c ---- */

/* These record what is known once the case is planned, once it is voxelised, once its scales are
 * chosen, and once it has run. */
vf_status vf_run_describe_plan(vf_study *study);
vf_status vf_run_describe_cells(vf_study *study);
void vf_run_describe_lattice(vf_study *study);
vf_status vf_run_describe_flow(vf_study *study);

/* ---- summary.c ---- */

vf_status vf_run_describe_ports(vf_study *study);
/* Finds the totals of the rows from `first` on. With 0, they are all NaN. */
vf_status vf_run_sum_up(vf_study *study, size_t first);

/* ---- heat_warnings.c ---- */

/* The first needs the scales, and the second the totals. */
vf_status vf_run_warn_before_heat(vf_study *study);
vf_status vf_run_warn_after_heat(vf_study *study);

/* ---- warnings.c ---- */

/* Tells the listener, and keeps the warning in the result. */
VF_PRINTF(2) vf_status vf_run_warn(vf_study *study, const char *format, ...);
vf_status vf_run_warn_of_plan(vf_study *study);
/* This one needs the scales. */
vf_status vf_run_warn_of_cells(vf_study *study);
vf_status vf_run_warn_of_inheritance(vf_study *study);
vf_status vf_run_warn_of_flow(vf_study *study);
/* Tells whether the case names a collision that its Reynolds number may be too high for. */
bool vf_run_risks_instability(const vf_study *study);

/* ---- loop.c ---- */

/* Steps to the end, and sets the result's outcome. A study that is interrupted or diverges fails
 * with that, on every rank alike. */
vf_status vf_run_loop(vf_study *study, const vf_interruption *interruption);

/* ---- output.c ---- */

/* The first claims the folder. The second, once nothing can refuse the run, clears it. */
vf_status vf_run_output_prepare(vf_study *study);
vf_status vf_run_output_begin(vf_study *study);
vf_status vf_run_output_field(vf_study *study, vf_contents contents, const char *path);
vf_status vf_run_output_conclude(vf_study *study);
/* Times a writer, and agrees on its status. A disk's failure is kept for the end, and the run goes
 * on. */
vf_status vf_run_output_write(vf_study *study, vf_status (*write)(vf_study *study));

/* ---- series.c ---- */

/* Sets the intervals. */
vf_status vf_run_series_schedule(vf_study *study);
/* Only one rank calls this. */
vf_status vf_run_series_make_folders(vf_study *study);
/* Refuses to add to files that the checkpoint's run numbered by another interval. The solver must
 * be at the checkpoint's step. */
vf_status vf_run_series_resume(vf_study *study, vf_file_series series, int64_t numbered_by);
/* Writes the frame and the field that are due at this step, if any. */
vf_status vf_run_series_write(vf_study *study);
/* Returns the highest number among the files that are due up to this step, or -1. */
long long vf_run_series_latest(const vf_study *study, vf_file_series series);
/* Writes ParaView's list of the fields that are in the folder, if there are any. */
vf_status vf_run_series_list_fields(vf_study *study);

/* ---- identity.c ---- */

/* Makes the texts that a resumed run must share with its checkpoint. The end, the output and the
 * precision are not among them. */
vf_status vf_run_identity_write(vf_study *study, json_t **identity);
/* Returns false if the texts are damaged. */
bool vf_run_identity_read_choices(const json_t *identity, vf_choices *choices);

/* ---- checkpoint.c ---- */

vf_status vf_run_checkpoint_check(vf_study *study);
vf_status vf_run_checkpoint_resume(vf_study *study);
/* The history must have a row for the current step. */
vf_status vf_run_checkpoint_write(vf_study *study);

#endif

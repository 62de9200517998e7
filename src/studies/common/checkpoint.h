/* Resumes any study from a checkpoint, and writes its checkpoints. A study gives a
 * vf_checkpoint_format, and refers to its records by their places in that. Every rank calls these
 * functions. docs/checkpoints.md has the format of the file. */
#ifndef VF_STUDIES_COMMON_CHECKPOINT_H
#define VF_STUDIES_COMMON_CHECKPOINT_H

#include "output/record.h"
#include "studies/common/checkpoint_file.h"
#include "studies/common/checkpoint_identity.h"
#include "studies/common/checkpoint_record.h"
#include "studies/common/checkpoint_target.h"

enum { VF_MAX_RECORDS = 12 };

/* Nothing that has been released is removed from a format or changed. A later key has a default,
 * and a later record is optional and comes last. */
typedef struct {
    const char *study;    /* This is the header's `study`. */
    const char *commands; /* Messages name these as the file's writers, as in "`voxflow perm`". */
    const vf_identity_key *identity; /* It may be NULL. */
    const vf_member *progress;       /* These are the members of the study's struct of progress. */
    vf_record_kind records[VF_MAX_RECORDS];

    /* A new study leaves the rest zero. It serves released headers that have keys outside `case`
     * and `progress`. A format with no table of progress must describe its records here. */
    bool has_identity_at_top;
    /* Returns keys for the top of the header, or NULL if memory runs out. */
    json_t *(*write_top)(void *progress, const vf_stored_record *records);
    /* Returns false if the header is damaged. */
    bool (*read_top)(json_t *header, void *progress, vf_stored_record *records);
} vf_checkpoint_format;

typedef struct {
    const char *path, *resume_path; /* Either may be NULL. Both must outlive the checkpoints. */
    double seconds;                 /* This is the time from one checkpoint to the next. */
} vf_checkpoint_options;

typedef struct {
    vf_context *context;
    /* If the size of an array's items depends on the case, the study sets it in this copy before it
     * uses any record. */
    vf_checkpoint_format format;
    vf_checkpoint_options options;
    vf_checkpoint_target target;
    vf_checkpoint_file latest;                /* This is the file that was last read or written. */
    vf_stored_record records[VF_MAX_RECORDS]; /* They lie in that file. */
    bool are_records_placed;
    double written_at;
    bool has_written;
    bool has_failed; /* The disk failed the latest attempt to write. */
    char failure[VF_MESSAGE_SIZE];
} vf_checkpoints;

/* Refuses an interval that is negative, or that has no path to go with. */
vf_status vf_checkpoint_options_check(vf_context *context, const char *path, double seconds);

/* Claims the path to write. If there is a checkpoint to resume, it reads the header into
 * `progress`. The caller closes the checkpoints, after a failure too, and must not move them. */
vf_status vf_checkpoints_open(vf_context *context, const vf_checkpoint_format *format,
                              vf_checkpoint_options options, void *progress,
                              vf_checkpoints *checkpoints);
/* Closing zeroed checkpoints does nothing. */
void vf_checkpoints_close(vf_checkpoints *checkpoints);

/* ---- Resuming ---- */

/* Returns the identity in the checkpoint, which owns it, or NULL. */
const json_t *vf_checkpoints_identity(const vf_checkpoints *checkpoints);
/* Refuses to resume a checkpoint that differs in a key of `identity`. A study may call it early
 * with the keys that are quick to find, and again with all of them. A fresh run always passes. */
vf_status vf_checkpoints_require_same(const vf_checkpoints *checkpoints, json_t *identity);

/* Checks every record now, for a study that loads some only after long work. */
vf_status vf_checkpoints_verify(vf_checkpoints *checkpoints);
/* Tells whether the latest checkpoint has anything in a record. */
bool vf_checkpoints_hold(const vf_checkpoints *checkpoints, int record);
/* Gives the number of items that vf_checkpoints_load_array() needs room for. */
vf_status vf_checkpoints_count_items(vf_checkpoints *checkpoints, int record, size_t *count);
/* These two refuse a record that is damaged. A snapshot must be one that the checkpoint holds. */
vf_status vf_checkpoints_load_array(vf_checkpoints *checkpoints, int record, void *items);
vf_status vf_checkpoints_load_snapshot(vf_checkpoints *checkpoints, int record,
                                       const vf_cell_field *field);

/* ---- Writing ---- */

static inline bool vf_checkpoints_are_wanted(const vf_checkpoints *checkpoints)
{
    return checkpoints->options.path;
}

/* Returns the time until the next checkpoint is due, by this rank's clock, or infinity if none is
 * wanted. It counts from the opening, the latest write or the latest reset. */
double vf_checkpoints_seconds_left(const vf_checkpoints *checkpoints);
void vf_checkpoints_reset_clock(vf_checkpoints *checkpoints);

/* Writes a checkpoint if one is wanted, from a source for each record. A disk that fails only gives
 * a warning and sets `has_failed`, so that the solve is not lost as well. */
vf_status vf_checkpoints_write(vf_checkpoints *checkpoints, json_t *identity, void *progress,
                               const vf_record_source *sources);

/* Takes the status that a study ends with on every rank, and returns the one to report. A failure
 * of the last write becomes the study's, the message of an unfinished study tells how to resume,
 * and a study that is over gives its checkpoint the name that was asked for. */
vf_status vf_checkpoints_conclude(vf_checkpoints *checkpoints, vf_status status);

#endif

/* A checkpoint file: a header in JSON, which a study fills in, and then its snapshots.
 * docs/checkpoints.md has the format. */
#ifndef VF_SOLVER_CHECKPOINT_H
#define VF_SOLVER_CHECKPOINT_H

#include "comm/shared_file.h"

#include <jansson.h>

typedef struct {
    vf_shared_file file;
    json_t *header;
    int64_t header_end; /* where the first snapshot starts */
} vf_checkpoint;

/* Every rank calls these two. The caller closes the checkpoint, after a failure too. */

/* Reads and checks the header. */
vf_status vf_checkpoint_open(vf_context *context, const char *path, vf_checkpoint *checkpoint);
/* Starts a draft with rank 0's header, for vf_shared_file_commit(). It takes `header` over; NULL
 * counts as a lack of memory. */
vf_status vf_checkpoint_create(vf_context *context, const char *path, json_t *header,
                               vf_checkpoint *checkpoint);
void vf_checkpoint_close(vf_checkpoint *checkpoint);

/* Refuses a path that cannot be written, or that holds something other than a checkpoint. */
vf_status vf_checkpoint_check_path(vf_context *context, const char *path, bool *exists);

#endif

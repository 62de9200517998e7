/* Many studies of one kind on one device. Every rank calls these functions. */
#ifndef VF_STUDIES_BATCH_BATCH_H
#define VF_STUDIES_BATCH_BATCH_H

#include "studies/common/shared_work.h"

typedef struct {
    vf_context *context;
    vf_perm_options options;
    vf_conduct_options conduction; /* A study of conduction has these instead. */
    const char **out_folder;       /* This points to the member of the options in use. */
    vf_crop crop;
    vf_out_folder folder; /* It holds the table, the plot and the report. */
    vf_shared_work shared;
    vf_batch_result *result;
    size_t planned;
    /* The caller's listener hears what each study says with its name in front. */
    vf_listener listener;
    void *user;
    char label[VF_MESSAGE_SIZE];
    bool passes_warnings;
} vf_batch;

/* These start to open the device. The caller ends the batch, after a failure too. It must not be
 * moved. */
vf_status vf_batch_begin(vf_context *context, const vf_perm_options *options, vf_batch *batch);
vf_status vf_batch_begin_conduction(vf_context *context, const vf_conduct_options *options,
                                    vf_batch *batch);
/* Waits for the device and announces it. This comes before the first image. */
vf_status vf_batch_await_device(vf_batch *batch);

/* Solves an image, or keeps `opened` if that is a failure, as the next entry. It fails only if the
 * batch cannot go on. */
vf_status vf_batch_solve(vf_batch *batch, vf_image *image, vf_status opened, vf_batch_entry entry);

/* Writes the files and gives the result, if there is an entry. Its status is `status`, or else that
 * of the gravest entry. */
vf_status vf_batch_end(vf_batch *batch, vf_status status, vf_batch_result **result);

#endif

/* The folder of --out. One run at a time writes to it, and it holds the results of one run. */
#ifndef VF_STUDIES_COMMON_OUT_FOLDER_H
#define VF_STUDIES_COMMON_OUT_FOLDER_H

#include "base/file.h"
#include "base/lock.h"

typedef struct {
    const char *path; /* This is the caller's path, or NULL if no folder is wanted. */
    vf_lock lock;     /* Rank 0 holds the lock, and it alone removes files. */
    bool is_cleared;
    char failure[VF_MESSAGE_SIZE]; /* It is empty unless the disk has failed. */
} vf_out_folder;

/* Makes the folder, and refuses one that another run is using. The caller releases it, after a
 * failure too. It does nothing for a NULL path, or on a rank other than 0. */
vf_status vf_out_folder_claim(vf_context *context, const char *path, vf_out_folder *folder);
/* Does the same for a folder that all ranks write to. Every rank calls it. */
vf_status vf_out_folder_claim_together(vf_context *context, const char *path,
                                       vf_out_folder *folder);
void vf_out_folder_release(vf_out_folder *folder);

/* Every rank calls these two. The first takes the status of writing some files, which must follow a
 * collective error check. A disk that fails only gives a warning, so that the results are not lost
 * as well. */
vf_status vf_out_folder_tolerate(vf_context *context, vf_out_folder *folder, vf_status written);
/* Has the first rank write the report, as if it were the only one, if there is a folder. Returns
 * the study's `status` with its message, or else the disk's failure. */
vf_status vf_out_folder_conclude(vf_context *context, const vf_out_folder *folder, vf_status status,
                                 vf_status (*write_report)(void *study), void *study);

/* Names the folder, within a batch's, of the image at `index` in the batch's list. */
vf_path vf_out_folder_of_image(const char *parent, size_t index, const char *image);

/* ---- earlier_files.c ---- */

/* A run that was resumed takes these files over from its earlier jobs. */
typedef struct {
    unsigned axes;                    /* Each axis of a permeability has a bit. */
    long long last_frame, last_field; /* These are the highest numbers that are kept. */
    bool final_fields;                /* These are flow.vti and mean.vti. */
    const char *case_path;            /* This run reads that file. It may be NULL. */
    bool parts;                       /* These are those of a core analysis. */
    long long last_point;             /* The files of a flood's points up to this one are kept. */
} vf_kept_files;
#define VF_KEEP_NOTHING ((vf_kept_files){.last_frame = -1, .last_field = -1})

/* Removes the files of an earlier study, and the drafts that a killed one
 * left. Only the first call does anything, so a study calls it before each write: one that is
 * refused or stopped before it has anything to write then loses nothing. */
vf_status vf_out_folder_clear(vf_context *context, vf_out_folder *folder, vf_kept_files kept);
/* Refuses an image that is a field in the folder, which a study would remove or replace. `folder`
 * may be NULL. */
vf_status vf_out_folder_spare_image(vf_context *context, const char *folder, const char *image);
/* Removes the files of one axis of a permeability. */
vf_status vf_out_folder_clear_axis(vf_context *context, const vf_out_folder *folder, int axis);
/* Tells whether the folder holds the files of a study that solved something. */
bool vf_out_folder_holds_results(const vf_out_folder *folder);
/* Removes only the pictures that an earlier preview or run made of its mesh and its cells. */
vf_status vf_out_folder_clear_preview(vf_context *context, const vf_out_folder *folder);
/* Removes only the picture of an earlier `info`. */
vf_status vf_out_folder_clear_info(vf_context *context, const vf_out_folder *folder);

#endif

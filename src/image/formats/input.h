/* Finds the bytes that a path means, through compression and archives. */
#ifndef VF_IMAGE_FORMATS_INPUT_H
#define VF_IMAGE_FORMATS_INPUT_H

#include "image/bytes/archive.h"
#include "image/formats/candidates.h"
#include "image/formats/signature.h"

typedef struct {
    vf_open_options options;
    vf_path path;      /* Within an archive, it is as in scan.zip/rock.tif. */
    size_t on_disk;    /* So many bytes of the path name the file on the disk. */
    vf_path dataset;   /* This is yet to be chosen within the file. It may be empty. */
    vf_source *source; /* It is NULL for a folder. */
    vf_file_start start;
    const char *compression; /* It names the one that was undone last, or is NULL. */
    vf_archive *archive;     /* The file or folder is in this one. It is NULL on the disk. */
} vf_input;

/* This tells what is looked for. */
typedef struct {
    /* Tells whether the name decides the format, whatever the first bytes are. */
    bool (*is_named)(const vf_input *input);
    /* Lists what an archive offers. A name that is no member is that of a folder. */
    vf_status (*list)(vf_context *context, const vf_archive *archive, vf_candidates *list);
} vf_input_kind;

/* A path may go on within a file, as in scan.h5/entry/data, in place of the options' dataset. The
 * caller frees the input, after a failure too. */
vf_status vf_input_find(vf_context *context, const char *path, const vf_open_options *options,
                        const vf_input_kind *kind, vf_input *input);
/* Takes a source as it is. The input only borrows it, and is not freed. */
vf_status vf_input_of_source(vf_context *context, vf_source *source, vf_input *input);
void vf_input_free(vf_input *input);

/* Returns the end of a name, without the suffix of a compression, as a start with no bytes. */
vf_file_start vf_start_of_name(const char *name);
bool vf_name_is_archive(const char *name);

/* A reader calls this if its format has nothing to choose from. */
vf_status vf_input_refuse_dataset(vf_context *context, const vf_input *input);
/* A reader of text calls this. */
vf_status vf_input_refuse_utf16(vf_context *context, const vf_input *input);

#endif

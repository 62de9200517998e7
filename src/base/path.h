/* The names of files and folders. */
#ifndef VF_BASE_PATH_H
#define VF_BASE_PATH_H

#include "base/context.h"

#include <limits.h>

/* A path that had to be cut to fit here is still too long for the system, which then refuses it. */
typedef struct {
    char text[PATH_MAX + 1];
} vf_path;

VF_PRINTF(2) vf_path vf_path_of(const char *folder, const char *name_format, ...);
VF_PRINTF(2) vf_path vf_path_with_suffix(const char *path, const char *suffix_format, ...);
/* Returns the file that a symbolic link leads to, and any other path as it is. Replacing that file
 * leaves the link in place. */
vf_path vf_path_behind_link(const char *path);

/* Returns the part of a path that names a file, where the path goes on within that file, and else
 * the whole path. */
vf_path vf_path_on_disk(const char *path);
/* Returns what follows the last slash. */
const char *vf_base_name(const char *path);
bool vf_has_suffix(const char *name, const char *suffix); /* It ignores case. */

/* Tells whether both paths exist and name one file. Either may be NULL. */
bool vf_file_is_same(const char *path, const char *other);

/* Fails with the reason that errno gives. */
vf_status vf_path_cannot_write(vf_context *context, const char *path);

/* Renames a file so that the new name outlives a power cut. Messages name `subject`. */
vf_status vf_path_rename(vf_context *context, const char *subject, const char *from,
                         const char *to);

/* Returns a descriptor of the folder that holds `path`, or -1. */
int vf_folder_open_above(const char *path);

#endif

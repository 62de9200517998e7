/* The files in an archive. They are named by the archive's path and their own, as in
 * scan.zip/slices/1.tif. Where a function takes a NULL archive, it means the files on the disk. */
#ifndef VF_IMAGE_BYTES_ARCHIVE_H
#define VF_IMAGE_BYTES_ARCHIVE_H

#include "base/text.h"
#include "image/bytes/decoders.h"
#include "image/libraries/archive_library.h"

/* Reads bzip2, xz or Zstandard. */
vf_decoding vf_source_decompress;

typedef struct {
    const vf_archive_library *library;
    vf_source *source;
    vf_member *members; /* They are in the order of their names, without what macOS adds. */
    size_t count;
} vf_archive;

/* The caller frees the archive, after a failure too. Sources from it may outlive it. */
vf_status vf_archive_list(vf_context *context, vf_source *source, vf_archive *archive);
void vf_archive_free(vf_archive *archive);

/* Gives its length, or says that it is a link. */
vf_text vf_member_describe(const vf_member *member);

bool vf_archive_has(const vf_archive *archive, const char *path);
/* The caller frees the source, after a failure too. */
vf_status vf_archive_open(vf_context *context, const vf_archive *archive, const char *path,
                          vf_source **source);

/* A series is many files that are opened in any order, by any thread. It starts zeroed. */
typedef struct {
    char **paths;
    vf_source **held; /* It is NULL for files on the disk. */
    size_t count;
} vf_series;

vf_status vf_series_add(vf_context *context, vf_series *series, const char *path);
/* Ends the adding. The files of an archive are unpacked into memory in one pass. */
vf_status vf_series_complete(vf_context *context, const vf_archive *archive, vf_series *series);
vf_status vf_series_open(vf_context *context, const vf_series *series, size_t index,
                         vf_source **source);
void vf_series_free(vf_series *series);

#endif

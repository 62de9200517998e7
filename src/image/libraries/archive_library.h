/* What the module voxflow-archive.so offers, through libarchive. */
#ifndef VF_IMAGE_LIBRARIES_ARCHIVE_LIBRARY_H
#define VF_IMAGE_LIBRARIES_ARCHIVE_LIBRARY_H

#include "image/bytes/source.h"

typedef struct {
    const char *name;
    size_t index; /* It counts the archive's entries before this one. */
    uint64_t length;
    bool is_link; /* Set for anything that is neither a file nor a folder. */
} vf_member;

typedef vf_status vf_member_visitor(vf_context *context, const vf_member *member, void *user);

/* Where a function has `source`, it replaces it as vf_source_decode() does. */
typedef struct {
    /* Reads bzip2, xz or Zstandard. */
    vf_status (*decompress)(vf_context *context, vf_source **source);
    /* Visits all entries of a zip, 7-Zip or tar archive but its folders. */
    vf_status (*list)(vf_context *context, vf_source *archive, vf_member_visitor *visit,
                      void *user);
    /* Gives members of an archive one after another. They are in the order of their indices. */
    vf_status (*extract)(vf_context *context, const vf_member *members, size_t count,
                         vf_source **source);
} vf_archive_library;

#endif

/* How a file's format is told from its name and its first bytes. */
#ifndef VF_IMAGE_FORMATS_SIGNATURE_H
#define VF_IMAGE_FORMATS_SIGNATURE_H

#include "base/path.h"

#include <string.h>

#define VF_START_BYTES 4096

/* This holds the start of a file after it was decompressed, and the end of its name without the
 * suffix of the compression. */
typedef struct {
    char name[32];
    char bytes[VF_START_BYTES]; /* Those past `length` are zero. */
    uint64_t length;
} vf_file_start;

/* A format's files are known by their suffix or by their magic number. Either may be empty. */
typedef struct {
    const char *suffix, *magic;
    size_t magic_length, magic_at;
} vf_signature;
#define VF_MAGIC_AT(at, bytes) bytes, sizeof(bytes) - 1, at
#define VF_MAGIC(bytes) VF_MAGIC_AT(0, bytes)
#define VF_NO_MAGIC VF_MAGIC("")

typedef enum { VF_BY_SUFFIX, VF_BY_MAGIC } vf_evidence;

/* Raw voxels can start with anything, so only a magic number that they would not spell out by
 * chance overrides a name that ends in .raw. */
static inline bool vf_signature_matches(const vf_signature *signature, const vf_file_start *start,
                                        vf_evidence evidence)
{
    enum { LONG_MAGIC_BYTES = 5 };
    if (evidence == VF_BY_SUFFIX)
        return signature->suffix[0] && vf_has_suffix(start->name, signature->suffix);
    const size_t shortest = vf_has_suffix(start->name, ".raw") ? LONG_MAGIC_BYTES : 1;
    return signature->magic_length >= shortest &&
           memcmp(start->bytes + signature->magic_at, signature->magic, signature->magic_length) ==
               0;
}

#endif

/* A source is a run of bytes: a file, a part of another source, or what another decodes to. */
#ifndef VF_IMAGE_BYTES_SOURCE_H
#define VF_IMAGE_BYTES_SOURCE_H

#include "base/context.h"

#define VF_TO_THE_END UINT64_MAX
/* Deflate cannot shrink anything more than this. */
#define VF_DEFLATE_RATIO 1032
#define VF_PIECE_BYTES (1 << 16)

typedef struct vf_source vf_source;

typedef struct {
    /* Makes the next piece, of at most VF_PIECE_BYTES, and an empty one at the end. With
     * `is_first`, it starts again. */
    vf_status (*next)(vf_context *context, void *state, bool is_first, uint8_t *piece,
                      size_t *bytes);
    void (*free)(void *state);
    void *state;
    uint64_t length; /* This is the length that the data state, or 0. */
    bool is_exact;   /* Set if `next` gives that length or fails. */
    uint64_t ratio;  /* The data cannot grow by more than this; 0 means no bound. */
} vf_decoder;

/* ---- The caller frees `*source` after each of these, after a failure too ---- */

vf_status vf_source_open(vf_context *context, const char *path, vf_source **source);
/* The others replace `*source` by a new one that keeps it alive. */
vf_status vf_source_cut(vf_context *context, uint64_t start, uint64_t length, vf_source **source);
/* It takes the decoder's state over. */
vf_status vf_source_decode(vf_context *context, vf_decoder decoder, vf_source **source);
/* Unpacks a stream into memory, for a reader that goes back and forth. */
vf_status vf_source_hold(vf_context *context, vf_source **source);

/* Returns the source, which must now be freed once more. */
vf_source *vf_source_keep(vf_source *source);
void vf_source_free(vf_source *source);

/* Messages call the source by this name, which it has from its file unless it is renamed. */
const char *vf_source_path(const vf_source *source);
vf_status vf_source_rename(vf_context *context, vf_source *source, const char *path);
/* Returns the descriptor of a source that is a whole file or was held, and else −1. */
int vf_source_descriptor(const vf_source *source);

/* A stream is read by one thread, and starts again to go back. Any other source may be read by
 * several threads at once. */
bool vf_source_is_stream(const vf_source *source);
/* Reads up to `bytes`, and fewer at the end. */
vf_status vf_source_peek(vf_context *context, vf_source *source, uint64_t offset, void *data,
                         uint64_t bytes, uint64_t *got);
vf_status vf_source_read(vf_context *context, vf_source *source, uint64_t offset, void *data,
                         uint64_t bytes);
/* Reads every stream under the source to its end, where the checksums are. Then its length
 * is exact. */
vf_status vf_source_finish(vf_context *context, vf_source *source);

bool vf_source_has_exact_length(const vf_source *source);
/* A length that is not exact is 0, or what a gzip trailer says: that of the last member
 * modulo 2³². */
uint64_t vf_source_stated_length(const vf_source *source);
/* Sets `*order` below, at or above 0 as the source is shorter than `length`, that long, or longer.
 * It decodes at most that much. Unless `thorough`, it trusts the length that a long stream
 * states. */
vf_status vf_source_compare_length(vf_context *context, vf_source *source, uint64_t length,
                                   bool thorough, int *order);

/* Returns the most bytes that a file of this length may be unpacked to. */
uint64_t vf_expansion_limit(uint64_t file_bytes);
/* Returns that limit for the file under a source. */
uint64_t vf_source_limit(const vf_source *source);
/* Refuses so many bytes of the source if they are past the limit. */
vf_status vf_source_check_expansion(vf_context *context, const vf_source *source, uint64_t bytes);

#endif

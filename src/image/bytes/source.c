/* A source is a run of bytes: a file, a part of another source, or what another decodes to. */
#include "image/bytes/source.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { QUICK_BYTES = 32 << 20, MOST_EXPANSION = 1 << 16, ALWAYS_ALLOWED_BYTES = 1 << 30 };

typedef struct {
    vf_decoder decoder;
    bool has_begun, is_at_end, has_been_finished;
    uint64_t first; /* The piece starts at this byte. */
    size_t count;
    uint8_t piece[VF_PIECE_BYTES];
} stream;

/* It has a descriptor, or a stream, or else it is a part of `inner`. */
struct vf_source {
    atomic_int users;
    char *path;
    int descriptor;
    stream *stream;
    vf_source *inner;
    uint64_t start;
    uint64_t most; /* It cannot be longer than this. */
    uint64_t limit;
};

static uint64_t times(uint64_t a, uint64_t b)
{
    return b && a <= UINT64_MAX / b ? a * b : UINT64_MAX;
}

vf_status vf_source_rename(vf_context *context, vf_source *source, const char *path)
{
    char *copy = NULL;
    VF_TRY(vf_text_copy(context, path, &copy));
    free(source->path);
    source->path = copy;
    return VF_OK;
}

/* Puts a new source over `*source`, which may be NULL. */
static vf_status cover(vf_context *context, const char *path, vf_source **source)
{
    vf_source *s = NULL;
    VF_TRY(VF_ALLOCATE(context, s, 1, "an open file"));
    *s =
        (vf_source){1, .descriptor = -1, .inner = *source, .limit = *source ? (*source)->limit : 0};
    *source = s;
    return vf_source_rename(context, s, path);
}

vf_status vf_source_open(vf_context *context, const char *path, vf_source **source)
{
    *source = NULL;
    VF_TRY(cover(context, path, source));
    vf_source *s = *source;
    VF_TRY(vf_file_open(context, path, &s->descriptor, &s->most));
    s->limit = vf_expansion_limit(s->most);
    return VF_OK;
}

vf_status vf_source_cut(vf_context *context, uint64_t start, uint64_t length, vf_source **source)
{
    VF_TRY(cover(context, (*source)->path, source));
    vf_source *s = *source;
    s->start = VF_MIN(start, s->inner->most);
    s->most = VF_MIN(length, s->inner->most - s->start);
    return VF_OK;
}

vf_status vf_source_decode(vf_context *context, vf_decoder decoder, vf_source **source)
{
    stream *made = NULL;
    if (cover(context, (*source)->path, source) != VF_OK ||
        VF_ALLOCATE(context, made, 1, "an open file") != VF_OK) {
        decoder.free(decoder.state);
        return VF_NO_MEMORY;
    }
    vf_source *s = *source;
    made->decoder = decoder;
    s->stream = made;
    s->most = times(s->inner->most, decoder.ratio);
    return decoder.is_exact ? vf_source_check_expansion(context, s, decoder.length) : VF_OK;
}

vf_source *vf_source_keep(vf_source *source)
{
    source->users++;
    return source;
}

void vf_source_free(vf_source *source)
{
    for (vf_source *inner; source && --source->users == 0; source = inner) {
        inner = source->inner;
        if (source->stream)
            source->stream->decoder.free(source->stream->decoder.state);
        if (source->descriptor >= 0)
            close(source->descriptor);
        free(source->stream);
        free(source->path);
        free(source);
    }
}

const char *vf_source_path(const vf_source *source)
{
    return source->path;
}

int vf_source_descriptor(const vf_source *source)
{
    return source->descriptor;
}

uint64_t vf_expansion_limit(uint64_t file_bytes)
{
    return VF_MAX(times(file_bytes, MOST_EXPANSION), ALWAYS_ALLOWED_BYTES);
}

uint64_t vf_source_limit(const vf_source *source)
{
    return source->limit;
}

vf_status vf_source_check_expansion(vf_context *context, const vf_source *source, uint64_t bytes)
{
    if (bytes <= source->limit)
        return VF_OK;
    return VF_FAIL(context, VF_BAD_INPUT,
                   "%s unpacks to more than %s, the limit for a file of its length; if that is "
                   "right, unpack it first",
                   source->path, vf_text_bytes((double)source->limit).text);
}

/* Returns the file or stream that a source is a part of, and moves `*offset` into it. */
static vf_source *whole_of(const vf_source *source, uint64_t *offset)
{
    for (; source->inner && !source->stream; source = source->inner)
        *offset += source->start;
    return (vf_source *)source;
}

bool vf_source_is_stream(const vf_source *source)
{
    return whole_of(source, &(uint64_t){0})->stream;
}

bool vf_source_has_exact_length(const vf_source *source)
{
    const stream *s = whole_of(source, &(uint64_t){0})->stream;
    return !s || s->decoder.is_exact;
}

uint64_t vf_source_stated_length(const vf_source *source)
{
    uint64_t start = 0;
    const stream *s = whole_of(source, &start)->stream;
    if (!s)
        return source->most;
    if (!s->decoder.is_exact)
        return source->stream ? s->decoder.length : 0;
    return VF_MIN(source->most, s->decoder.length - VF_MIN(start, s->decoder.length));
}

static vf_status decode_next(vf_context *context, vf_source *source)
{
    stream *s = source->stream;
    const bool is_first = !s->has_begun;
    s->first = is_first ? 0 : s->first + s->count;
    s->has_begun = false; /* After a failure, the next read starts again. */
    s->count = 0;
    VF_TRY(s->decoder.next(context, s->decoder.state, is_first, s->piece, &s->count));
    VF_TRY(vf_source_check_expansion(context, source, s->first + s->count));
    s->has_begun = true;
    s->is_at_end = s->count == 0;
    if (s->is_at_end) {
        s->decoder.length = s->first;
        s->decoder.is_exact = s->has_been_finished = true;
    }
    return VF_OK;
}

/* Decodes until the piece holds the byte at `offset`, or the stream has ended. */
static vf_status decode_to(vf_context *context, vf_source *source, uint64_t offset)
{
    stream *s = source->stream;
    s->has_begun &= offset >= s->first;
    for (uint64_t passed = 0; !s->has_begun || (!s->is_at_end && offset - s->first >= s->count);) {
        VF_TRY(decode_next(context, source));
        if ((passed += s->count) >= QUICK_BYTES) {
            passed = 0;
            VF_TRY(vf_progress(context, -1, "unpacking %s", vf_text_bytes((double)s->first).text));
        }
    }
    return VF_OK;
}

vf_status vf_source_peek(vf_context *context, vf_source *source, uint64_t offset, void *data,
                         uint64_t bytes, uint64_t *got)
{
    *got = 0;
    bytes = VF_MIN(bytes, source->most - VF_MIN(offset, source->most));
    vf_source *whole = whole_of(source, &offset);
    const stream *s = whole->stream;
    if (!s) {
        *got = bytes;
        return vf_file_read_at(context, source->path, whole->descriptor, offset, data, bytes);
    }
    while (*got < bytes) {
        VF_TRY(decode_to(context, whole, offset + *got));
        if (s->is_at_end)
            break;
        const uint64_t from = offset + *got - s->first;
        const uint64_t more = VF_MIN(bytes - *got, s->count - from);
        memcpy((char *)data + *got, s->piece + from, more);
        *got += more;
    }
    return VF_OK;
}

vf_status vf_source_read(vf_context *context, vf_source *source, uint64_t offset, void *data,
                         uint64_t bytes)
{
    uint64_t got = 0;
    VF_TRY(vf_source_peek(context, source, offset, data, bytes, &got));
    return got == bytes ? VF_OK : VF_FAIL(context, VF_BAD_INPUT, "%s ends too soon", source->path);
}

vf_status vf_source_finish(vf_context *context, vf_source *source)
{
    for (; source; source = source->inner)
        if (source->stream && !source->stream->has_been_finished)
            VF_TRY(decode_to(context, source, VF_TO_THE_END));
    return VF_OK;
}

vf_status vf_source_compare_length(vf_context *context, vf_source *source, uint64_t length,
                                   bool thorough, int *order)
{
    const uint64_t stated = vf_source_stated_length(source);
    const bool is_exact = vf_source_has_exact_length(source);
    *order = is_exact ? (stated > length) - (stated < length) : -(length > source->most);
    if (is_exact || *order != 0)
        return VF_OK;
    VF_TRY(vf_source_check_expansion(context, source, length));
    if (!thorough && length > QUICK_BYTES && (stated == 0 || stated == (uint32_t)length))
        return VF_OK;
    char last[2];
    uint64_t got = 0;
    VF_TRY(vf_source_peek(context, source, length - 1, last, sizeof last, &got));
    *order = (int)got - 1;
    return VF_OK;
}

static vf_status copy_to_memory(vf_context *context, vf_source *from, vf_source *memory)
{
    const uint64_t room = vf_memory_share(context->node_ranks) / 2;
    const uint64_t stated = vf_source_has_exact_length(from) ? vf_source_stated_length(from) : 0;
    char piece[VF_PIECE_BYTES];
    for (uint64_t got = sizeof piece; got == sizeof piece; memory->most += got) {
        if (VF_MAX(stated, memory->most) > room)
            return VF_FAIL(context, VF_NO_MEMORY,
                           "%s must be unpacked into memory, and takes more than %s, which is half "
                           "of what is free; unpack it first",
                           from->path, vf_text_bytes((double)room).text);
        if (memory->most % QUICK_BYTES == 0 && memory->most > 0)
            VF_TRY(
                vf_progress(context, -1, "unpacking %s", vf_text_bytes((double)memory->most).text));
        VF_TRY(vf_source_peek(context, from, memory->most, piece, sizeof piece, &got));
        if (write(memory->descriptor, piece, got) != (ssize_t)got)
            return VF_FAIL(context, VF_NO_MEMORY,
                           "cannot unpack %s into memory, where a limit on the size of files "
                           "holds too; unpack it first",
                           from->path);
    }
    return vf_source_finish(context, from);
}

/* The memory is a file that no folder holds, so that a library can open it. */
vf_status vf_source_hold(vf_context *context, vf_source **source)
{
    if (!vf_source_is_stream(*source))
        return VF_OK;
    VF_TRY(cover(context, (*source)->path, source));
    vf_source *memory = *source, *from = memory->inner;
    memory->inner = NULL;
    memory->descriptor = memfd_create("voxflow", MFD_CLOEXEC);
    const vf_status status =
        memory->descriptor >= 0
            ? copy_to_memory(context, from, memory)
            : VF_FAIL(context, VF_NO_MEMORY, "cannot unpack %s: %s", from->path, strerror(errno));
    vf_source_free(from);
    return status;
}

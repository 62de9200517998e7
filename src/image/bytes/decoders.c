/* The decoders that need no module. */
#include "image/bytes/decoders.h"

#include "base/memory.h"
#include "image/bytes/cursor.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { GZIP_OR_ZLIB = 15 + 32, GZIP_FIRST_BYTE = 0x1f, LONGEST_RUN = 0x7f };

/* ---- Deflate is zlib's, since libarchive reads no zlib stream and checks no gzip checksum ---- */

typedef struct {
    vf_cursor input;
    z_stream stream;
    int first_byte;
    bool member_ended;
} inflater;

/* What follows the last member is ignored, as gzip does. */
static vf_status inflate_next(vf_context *context, void *state, bool is_first, uint8_t *piece,
                              size_t *bytes)
{
    inflater *f = state;
    vf_cursor *input = vf_cursor_resume(context, &f->input, is_first);
    z_stream *stream = &f->stream;
    if (is_first) {
        f->first_byte = vf_cursor_look(input);
        f->member_ended = true;
    }
    stream->next_out = piece;
    for (stream->avail_out = VF_PIECE_BYTES; stream->avail_out > 0;) {
        const int byte = vf_cursor_look(input);
        VF_TRY(input->status);
        if (f->member_ended && byte != f->first_byte)
            break;
        if (f->member_ended)
            inflateReset(stream);
        stream->next_in = input->buffer + input->at;
        stream->avail_in = (uInt)(input->count - input->at);
        const int result = inflate(stream, Z_NO_FLUSH);
        input->at = input->count - stream->avail_in;
        f->member_ended = result == Z_STREAM_END;
        if (result != Z_OK && result != Z_STREAM_END)
            return VF_FAIL(context, VF_BAD_INPUT, "the compressed data of %s are damaged: %s",
                           vf_source_path(input->source),
                           stream->msg ? stream->msg : "they end too soon");
    }
    *bytes = VF_PIECE_BYTES - stream->avail_out;
    return VF_OK;
}

static void free_inflater(void *state)
{
    inflateEnd(&((inflater *)state)->stream);
    free(state);
}

static vf_status read_gzip_length(vf_context *context, vf_source *source, uint32_t *length)
{
    const uint64_t stored = vf_source_is_stream(source) ? 0 : vf_source_stated_length(source);
    uint8_t first = 0;
    VF_TRY(stored >= sizeof *length ? vf_source_read(context, source, 0, &first, 1) : VF_OK);
    return first == GZIP_FIRST_BYTE
               ? vf_source_read(context, source, stored - sizeof *length, length, sizeof *length)
               : VF_OK;
}

vf_status vf_source_inflate(vf_context *context, vf_source **source)
{
    uint32_t length = 0;
    inflater *f = NULL;
    VF_TRY(read_gzip_length(context, *source, &length));
    VF_TRY(VF_ALLOCATE(context, f, 1, "an open file"));
    f->input.source = *source;
    if (inflateInit2(&f->stream, GZIP_OR_ZLIB) != Z_OK) {
        free(f);
        return VF_FAIL(context, VF_NO_MEMORY, "not enough memory to inflate %s",
                       vf_source_path(*source));
    }
    return vf_source_decode(
        context, (vf_decoder){inflate_next, free_inflater, f, length, .ratio = VF_DEFLATE_RATIO},
        source);
}

/* ---- These two keep nothing but their place ---- */

static vf_status decode_with_cursor(vf_context *context, vf_decoder decoder, vf_source **source)
{
    vf_cursor *input = NULL;
    VF_TRY(vf_cursor_create(context, *source, &input));
    decoder.state = input;
    decoder.free = free;
    return vf_source_decode(context, decoder, source);
}

static vf_status base64_next(vf_context *context, void *state, bool is_first, uint8_t *piece,
                             size_t *bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    vf_cursor *input = vf_cursor_resume(context, state, is_first);
    for (int next; *bytes + 3 <= VF_PIECE_BYTES && (next = vf_cursor_skip_blanks(input)) != EOF &&
                   next != '<';) {
        uint32_t group = 0;
        int padding = 0;
        for (int i = 0; i < 4; i++) {
            vf_cursor_skip_blanks(input);
            const int byte = vf_cursor_take(input);
            const char *digit = byte > 0 && !padding ? strchr(digits, byte) : NULL;
            VF_TRY(input->status);
            if (!digit && (byte != '=' || i < 2))
                return VF_FAIL(context, VF_BAD_INPUT, "the base64 data of %s are damaged",
                               vf_source_path(input->source));
            padding += !digit;
            group = group << 6 | (digit ? (uint32_t)(digit - digits) : 0);
        }
        for (int i = 0; i < 3 - padding; i++)
            piece[(*bytes)++] = (uint8_t)(group >> (16 - 8 * i));
    }
    return input->status;
}

vf_status vf_source_decode_base64(vf_context *context, vf_source **source)
{
    return decode_with_cursor(context, (vf_decoder){base64_next, .ratio = 1}, source);
}

/* A count with its high bit set is followed by so many bytes, and any other by one to repeat. */
static vf_status runs_next(vf_context *context, void *state, bool is_first, uint8_t *piece,
                           size_t *bytes)
{
    vf_cursor *input = vf_cursor_resume(context, state, is_first);
    while (*bytes + LONGEST_RUN <= VF_PIECE_BYTES && vf_cursor_look(input) > 0) {
        const int count = vf_cursor_take(input);
        for (int i = 0, byte = 0; i < (count & LONGEST_RUN); i++) {
            if ((i == 0 || count > LONGEST_RUN) && (byte = vf_cursor_take(input)) == EOF)
                break;
            piece[(*bytes)++] = (uint8_t)byte;
        }
    }
    return input->status;
}

vf_status vf_source_decode_runs(vf_context *context, vf_source **source)
{
    return decode_with_cursor(context, (vf_decoder){runs_next, .ratio = LONGEST_RUN}, source);
}

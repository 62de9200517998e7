/* A cursor reads a source from front to back, as bytes, words or lines. */
#include "image/bytes/cursor.h"

#include "base/memory.h"

vf_status vf_cursor_create(vf_context *context, vf_source *source, vf_cursor **cursor)
{
    VF_TRY(VF_ALLOCATE(context, *cursor, 1, "an open file"));
    (*cursor)->context = context;
    (*cursor)->source = source;
    return VF_OK;
}

void vf_cursor_move(vf_cursor *cursor, uint64_t offset)
{
    if (offset < cursor->first || offset - cursor->first > cursor->count) {
        cursor->first = offset;
        cursor->count = 0;
    }
    cursor->at = offset - cursor->first;
}

vf_cursor *vf_cursor_resume(vf_context *context, vf_cursor *cursor, bool is_first)
{
    cursor->context = context;
    cursor->status = VF_OK;
    if (is_first)
        vf_cursor_move(cursor, 0);
    return cursor;
}

bool vf_cursor_fill(vf_cursor *cursor)
{
    if (cursor->at == cursor->count && cursor->status == VF_OK) {
        uint64_t got = 0;
        cursor->first += cursor->count;
        cursor->status = vf_source_peek(cursor->context, cursor->source, cursor->first,
                                        cursor->buffer, sizeof cursor->buffer, &got);
        cursor->at = 0;
        cursor->count = cursor->status == VF_OK ? got : 0;
    }
    return cursor->at < cursor->count;
}

static bool is_blank(int byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

int vf_cursor_skip_blanks(vf_cursor *cursor)
{
    while (is_blank(vf_cursor_look(cursor)))
        cursor->at++;
    return vf_cursor_look(cursor);
}

const char *vf_cursor_word(vf_cursor *cursor, char word[VF_WORD_BYTES])
{
    size_t length = 0;
    for (int byte = vf_cursor_skip_blanks(cursor);
         byte != EOF && !is_blank(byte) && !(byte == '<' && length > 0) &&
         length < VF_WORD_BYTES - 1;
         byte = vf_cursor_look(cursor))
        word[length++] = (char)vf_cursor_take(cursor);
    word[length] = '\0';
    return word;
}

const char *vf_cursor_line(vf_cursor *cursor, char line[VF_WORD_BYTES])
{
    size_t length = 0;
    for (int byte; (byte = vf_cursor_take(cursor)) != EOF && byte != '\n';)
        if (length < VF_WORD_BYTES - 1 && (length > 0 || !is_blank(byte)))
            line[length++] = (char)byte;
    while (length > 0 && is_blank(line[length - 1]))
        length--;
    line[length] = '\0';
    return line;
}

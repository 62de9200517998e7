/* A cursor reads a source from front to back, as bytes, words or lines. */
#ifndef VF_IMAGE_BYTES_CURSOR_H
#define VF_IMAGE_BYTES_CURSOR_H

#include "image/bytes/source.h"

#include <stdio.h>

#define VF_WORD_BYTES 256

/* A failure to read looks like the end, and stays in `status`. */
typedef struct {
    vf_context *context;
    vf_source *source;
    vf_status status;
    uint64_t first;   /* The buffer starts at this byte of the source. */
    size_t at, count; /* The bytes between these are yet to be taken. */
    uint8_t buffer[VF_PIECE_BYTES];
} vf_cursor;

/* Makes a cursor at the start of a source that outlives it. The caller frees it with free(). */
vf_status vf_cursor_create(vf_context *context, vf_source *source, vf_cursor **cursor);
void vf_cursor_move(vf_cursor *cursor, uint64_t offset);
/* Returns a decoder's cursor, ready for a piece that may be asked for with another context. */
vf_cursor *vf_cursor_resume(vf_context *context, vf_cursor *cursor, bool is_first);
/* Refills the buffer if it has all been taken, and tells whether there is more. */
bool vf_cursor_fill(vf_cursor *cursor);

static inline uint64_t vf_cursor_offset(const vf_cursor *cursor)
{
    return cursor->first + cursor->at;
}

/* These return the next byte or EOF. The first leaves it there. */
static inline int vf_cursor_look(vf_cursor *cursor)
{
    return cursor->at < cursor->count || vf_cursor_fill(cursor) ? cursor->buffer[cursor->at] : EOF;
}

static inline int vf_cursor_take(vf_cursor *cursor)
{
    return vf_cursor_look(cursor) == EOF ? EOF : cursor->buffer[cursor->at++];
}

/* Passes over white space, and returns the byte after it without taking it. */
int vf_cursor_skip_blanks(vf_cursor *cursor);
/* Takes the next word, which ends at white space or before a tag's <, and is empty at the end. */
const char *vf_cursor_word(vf_cursor *cursor, char word[VF_WORD_BYTES]);
/* Takes the rest of the line and its line feed, and returns it without outer white space. Both
 * cut what does not fit. */
const char *vf_cursor_line(vf_cursor *cursor, char line[VF_WORD_BYTES]);

#endif

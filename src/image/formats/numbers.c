/* Voxels that are written as decimal numbers. */
#include "image/formats/numbers.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/units.h"
#include "image/bytes/cursor.h"
#include "image/image.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    vf_cursor input;
    vf_voxel_type type;
    bool are_shares;
    uint64_t count, done;
} parser;

/* Returns false if the type cannot hold the value. The host is little-endian, so the first bytes of
 * a wide integer are those of a narrow one. */
static bool store(vf_voxel_type type, double value, uint8_t *voxel)
{
    const size_t width = vf_voxel_bytes(type);
    if (type == VF_FLOAT32 || type == VF_FLOAT64) {
        const float narrow = fabs(value) > FLT_MAX ? (float)(value * INFINITY) : (float)value;
        memcpy(voxel, type == VF_FLOAT32 ? (const void *)&narrow : &value, width);
        return true;
    }
    if (!(fabs(value) < 0x1p63))
        return false;
    double stored = 0;
    const int64_t whole = (int64_t)value;
    vf_voxels_widen(type, &whole, 0, 1, &stored);
    memcpy(voxel, &whole, width);
    return stored == value;
}

static vf_status numbers_next(vf_context *context, void *state, bool is_first, uint8_t *piece,
                              size_t *bytes)
{
    parser *p = state;
    vf_cursor *input = vf_cursor_resume(context, &p->input, is_first);
    const char *path = vf_source_path(input->source);
    char word[VF_WORD_BYTES], *end = NULL;
    p->done = is_first ? 0 : p->done;
    for (; p->done < p->count && *bytes < VF_PIECE_BYTES; p->done++) {
        const double value = strtod_l(vf_cursor_word(input, word), &end, vf_plain_locale());
        VF_TRY(input->status);
        if (strchr("<@", word[0]))
            return VF_FAIL(context, VF_BAD_INPUT, "%s ends after %s of its %s numbers", path,
                           vf_text_count(p->done).text, vf_text_count(p->count).text);
        if (*end || !store(p->type, p->are_shares ? round(255 * value) : value, piece + *bytes))
            return VF_FAIL(context, VF_BAD_INPUT,
                           "%s has '%.40s' as its number %s, which is no value of %s", path, word,
                           vf_text_count(p->done + 1).text, vf_voxel_type_name(p->type));
        *bytes += vf_voxel_bytes(p->type);
    }
    const int next = p->done == p->count ? vf_cursor_skip_blanks(input) : EOF;
    if (next > 0 && strchr("0123456789+-.", next))
        return VF_FAIL(context, VF_BAD_INPUT, "%s has more than the %s numbers that its size needs",
                       path, vf_text_count(p->count).text);
    return input->status;
}

vf_status vf_source_decode_numbers(vf_context *context, vf_voxel_type type, uint64_t count,
                                   bool are_shares, vf_source **source)
{
    parser *p = NULL;
    if (vf_source_has_exact_length(*source) && count > vf_source_stated_length(*source))
        return VF_FAIL(context, VF_BAD_INPUT, "%s is too short for %s numbers",
                       vf_source_path(*source), vf_text_count(count).text);
    VF_TRY(VF_ALLOCATE(context, p, 1, "an open file"));
    p->input.source = *source;
    p->type = type;
    p->are_shares = are_shares;
    p->count = count;
    return vf_source_decode(context, (vf_decoder){numbers_next, free, .state = p}, source);
}

const char *vf_numbers_read(const char *text, int count, double *numbers)
{
    char *rest = (char *)text;
    for (int i = 0; i < count; i++) {
        const char *start = rest;
        numbers[i] = strtod_l(start, &rest, vf_plain_locale());
        if (rest == start || !isfinite(numbers[i]) || (i + 1 < count && !strchr(" \t\r\n", *rest)))
            return NULL;
    }
    return rest;
}

/* Headers of "key = value" or "key: value" lines. */
#include "image/formats/header.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/units.h"
#include "image/formats/array.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define NO_BREAK_SPACE "\u00a0"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

vf_status vf_header_open(vf_context *context, const vf_input *input, vf_header *header)
{
    vf_source *source = input->source;
    const uint64_t room = vf_source_has_exact_length(source)
                              ? VF_MIN(vf_source_stated_length(source), VF_HEADER_MAX_BYTES)
                              : VF_HEADER_MAX_BYTES;
    *header = (vf_header){context, .path = vf_source_path(source), .input = input};
    VF_TRY(VF_ALLOCATE(context, header->text, room + sizeof BYTE_ORDER_MARK, "a header"));
    VF_TRY(VF_ALLOCATE(context, header->fields, room / 2 + 1, "a header"));
    VF_TRY(vf_source_peek(context, source, 0, header->text, room, &header->length));
    VF_TRY(VF_ALLOCATE(context, header->original, room + 1, "a header"));
    memcpy(header->original, header->text, header->length);
    VF_TRY(vf_input_refuse_utf16(context, input));
    if (strncmp(header->text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        header->at = strlen(BYTE_ORDER_MARK);
    return VF_OK;
}

void vf_header_free(vf_header *header)
{
    free(header->text);
    free(header->original);
    free(header->fields);
}

static char *trim(char *text)
{
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length > 0 && strchr(BLANKS, text[length - 1]))
        text[--length] = '\0';
    return text;
}

bool vf_header_is_comment(const char *c)
{
    return *c == '#' || (c[0] == '/' && c[1] == '/');
}

/* A comment starts a line or follows a blank. */
static void cut_comment(char *line)
{
    for (char *c = line; *c; c++)
        if ((c == line || strchr(BLANKS, c[-1])) &&
            (vf_header_is_comment(c) || (c == line && strchr(";%", *c)))) {
            *c = '\0';
            return;
        }
}

char *vf_header_next_line(vf_header *header, bool *blank)
{
    if (header->at >= header->length)
        return NULL;
    char *line = header->text + header->at, *end = line + strcspn(line, "\r\n");
    header->at += (uint64_t)(end - line) + 1 + (end[0] == '\r' && end[1] == '\n');
    header->line++;
    *end = '\0';
    for (char *space = line; (space = strstr(space, NO_BREAK_SPACE));)
        memset(space, ' ', strlen(NO_BREAK_SPACE));
    line = trim(line);
    *blank = !*line;
    cut_comment(line);
    return trim(line);
}

vf_status vf_header_add(vf_header *header, char *line)
{
    char *separator = line + strcspn(line, "=:");
    if (!*separator) {
        for (char *c = line; *c; c++)
            *c = isprint((unsigned char)*c) ? *c : '?';
        return VF_FAIL(header->context, VF_BAD_INPUT,
                       "%s, line %d: '%.60s' is not a key and a value; start a comment with #",
                       header->path, header->line, line);
    }
    *separator = '\0';
    header->fields[header->count++] = (vf_header_field){line, trim(separator + 1)};
    return VF_OK;
}

/* Compares with the first `length` bytes of `word`, but for case, blanks, quotes and underscores.
 * What is not ASCII is passed over too, so that no invisible character can hide a key. */
static bool is_word(const char *text, const char *word, size_t length)
{
    for (const char *end = word + length;; text++, word++) {
        while (*text && (strchr(BLANKS "\"_", *text) || !isascii(*text)))
            text++;
        while (word < end && strchr(" _", *word))
            word++;
        if (word == end || !*text)
            return word == end && !*text;
        if (tolower((unsigned char)*text) != tolower((unsigned char)*word))
            return false;
    }
}

vf_status vf_header_find(const vf_header *header, const char *key, const char **value)
{
    *value = NULL;
    for (const vf_header_field *field = header->fields; field < header->fields + header->count;
         field++) {
        if (!is_word(field->key, key, strlen(key)))
            continue;
        if (*value && strcmp(*value, field->value) != 0)
            return VF_FAIL(header->context, VF_BAD_INPUT, "%s has %s twice: '%.80s' and '%.80s'",
                           header->path, key, *value, field->value);
        *value = field->value;
    }
    return VF_OK;
}

static vf_status find(const vf_header *header, const char *key, bool required, const char **value)
{
    VF_TRY(vf_header_find(header, key, value));
    return *value || !required
               ? VF_OK
               : VF_FAIL(header->context, VF_BAD_INPUT, "%s has no line for %s", header->path, key);
}

vf_status vf_header_integers(const vf_header *header, const char *key, bool required, int count,
                             int64_t *values)
{
    const char *text = NULL;
    VF_TRY(find(header, key, required, &text));
    if (!text)
        return VF_OK;
    char *rest = (char *)text;
    bool valid = true;
    for (int i = 0; i < count && valid; i++) {
        const char *start = rest;
        errno = 0;
        values[i] = strtoll(start, &rest, 10);
        valid = rest != start && errno == 0 && llabs(values[i] / 2) < INT64_MAX / 8 &&
                strchr(BLANKS, *rest);
    }
    if (valid && !*rest)
        return VF_OK;
    return VF_FAIL(header->context, VF_BAD_INPUT, "%s has %s '%.80s'; it must be %d whole number%s",
                   header->path, key, text, count, count > 1 ? "s with spaces between" : "");
}

vf_status vf_header_choose(const vf_header *header, const char *key, bool required,
                           const vf_header_choice *choices, int *value)
{
    const char *text = NULL;
    char known[400] = "";
    VF_TRY(find(header, key, required, &text));
    for (const vf_header_choice *choice = choices; text && choice->words; choice++) {
        for (const char *word = choice->words; *word; word += *word == '|') {
            if (is_word(text, word, strcspn(word, "|"))) {
                *value = choice->value;
                return VF_OK;
            }
            word += strcspn(word, "|");
        }
        vf_text_append(known, sizeof known, "%s%.*s", known[0] ? ", " : "",
                       (int)strcspn(choice->words, "|"), choice->words);
    }
    return text ? VF_FAIL(header->context, VF_BAD_INPUT, "%s has %s '%.80s'; voxflow reads %s",
                          header->path, key, text, known)
                : VF_OK;
}

vf_status vf_header_axes(const vf_header *header, const char *count_key, const char *sizes_key,
                         vf_axes *axes)
{
    int64_t count = 3;
    VF_TRY(vf_header_integers(header, count_key, false, 1, &count));
    if (count < 2 || count > VF_MAX_AXES)
        return VF_FAIL(header->context, VF_BAD_INPUT,
                       "%s has %s %lld; save one volume or picture with one channel", header->path,
                       count_key, (long long)count);
    *axes = (vf_axes){.count = (int)count};
    return vf_header_integers(header, sizes_key, true, axes->count, axes->sides);
}

vf_status vf_header_place_axes(const vf_header *header, vf_axes *axes, vf_image *image)
{
    char sides[VF_MAX_AXES * 40] = "";
    for (int i = 0; i < axes->count; i++)
        vf_text_append(sides, sizeof sides, "%s%lld%s", i ? " x " : "", (long long)axes->sides[i],
                       axes->not_space[i] ? " (not space)" : "");
    if (vf_axes_place(axes, image))
        return VF_OK;
    return VF_FAIL(header->context, VF_BAD_INPUT,
                   "%s has the axes %s; save one volume or picture with one channel", header->path,
                   sides);
}

bool vf_header_lengths(const char *text, int count, double *lengths, double *per_metre)
{
    char *rest = (char *)text;
    for (int i = 0; i < count; i++) {
        const char *start = rest;
        lengths[i] = strtod_l(start, &rest, vf_plain_locale());
        if (rest == start || isinf(lengths[i]))
            return false;
        rest += strspn(rest, BLANKS);
        const size_t unit = strchr("0123456789.+-", *rest) || strncasecmp(rest, "nan ", 4) == 0 ||
                                    strcasecmp(rest, "nan") == 0
                                ? 0
                                : strcspn(rest, BLANKS);
        per_metre[i] = vf_units_per_metre(rest, unit);
        if (unit > 0 && per_metre[i] == 0)
            return false;
        rest += unit;
    }
    for (int i = 0; i < count; i++)
        per_metre[i] = per_metre[i] > 0 ? per_metre[i] : per_metre[count - 1];
    return !*rest;
}

bool vf_header_starts_list(const char *value)
{
    return strncmp(value, "LIST", 4) == 0 && strchr(BLANKS, value[4]);
}

const char *vf_header_original(const vf_header *header, const char *value)
{
    return header->original + (value - header->text);
}

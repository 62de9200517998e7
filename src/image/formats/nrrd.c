/* NRRD: a header with the voxels after it (.nrrd), or one that names a data file (.nhdr). */
#include "base/text.h"
#include "base/units.h"
#include "image/formats/data_files.h"
#include "image/formats/readers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const vf_header_choice types[] = {
    {"uint8|uint8_t|uchar|unsigned char", VF_UINT8},
    {"int8|int8_t|signed char", VF_INT8},
    {"uint16|uint16_t|ushort|unsigned short|unsigned short int", VF_UINT16},
    {"int16|int16_t|short|short int|signed short|signed short int", VF_INT16},
    {"uint32|uint32_t|uint|unsigned int", VF_UINT32},
    {"int32|int32_t|int|signed int", VF_INT32},
    {"uint64|uint64_t|ulonglong|unsigned long long|unsigned long long int", VF_UINT64},
    {"int64|int64_t|longlong|long long|long long int|signed long long|signed long long int",
     VF_INT64},
    {"float", VF_FLOAT32},
    {"double", VF_FLOAT64},
    {0}};
enum { RAW, GZIP, BZIP2, TEXT };
static const vf_header_choice encodings[] = {
    {"raw", RAW}, {"gzip|gz", GZIP}, {"bzip2|bz2", BZIP2}, {"text|txt|ascii", TEXT}, {0}};
static const vf_header_choice byte_orders[] = {{"little", false}, {"big", true}, {0}};

/* An empty line ends the header, unless the voxels are in another file. */
static vf_status read_fields(vf_header *header)
{
    bool blank = false, detached = vf_has_suffix(header->path, ".nhdr");
    char *line = NULL;
    while ((line = vf_header_next_line(header, &blank)) && !*line)
        continue;
    if (!line || strncasecmp(line, "NRRD000", strlen("NRRD000")) != 0)
        return VF_FAIL(header->context, VF_BAD_INPUT, "%s does not start with NRRD0001 to NRRD0005",
                       header->path);
    while ((line = vf_header_next_line(header, &blank)) && (detached || !blank)) {
        const char *colon = strchr(line, ':');
        if (!*line || (colon && colon[1] == '=')) /* It is a comment, or the writer's own pair. */
            continue;
        VF_TRY(vf_header_add(header, line));
        const vf_header_field *last = &header->fields[header->count - 1];
        const bool names_data =
            strncasecmp(last->key, "data", 4) == 0 && strcasestr(last->key, "file");
        if (names_data && vf_header_starts_list(last->value))
            break;
        detached |= names_data;
    }
    return VF_OK;
}

/* Steps over the next word or vector of a list, and tells whether it is one of `words`, each of
 * which has a bar on either side. */
static bool next_is_among(const char **text, const char *words)
{
    *text += strspn(*text, " \t");
    const bool is_vector = **text == '(';
    size_t length = strcspn(*text, is_vector ? ")" : " \t");
    length += is_vector && (*text)[length];
    char word[24] = "";
    vf_text_append(word, sizeof word, "|%.*s|", (int)length, *text);
    *text += length;
    return strcasestr(words, word) != NULL;
}

/* An axis is not spatial if its kind says so, or if it has no direction where others have one. */
static vf_status read_axes(const vf_header *header, vf_axes *axes, vf_image *image)
{
    const char *kinds = NULL, *directions = NULL;
    VF_TRY(vf_header_axes(header, "dimension", "sizes", axes));
    VF_TRY(vf_header_find(header, "kinds", &kinds));
    VF_TRY(vf_header_find(header, "space directions", &directions));
    const char *next_kind = kinds ? kinds : "";
    const char *next_direction = directions && strchr(directions, '(') ? directions : "";
    for (int i = 0; i < axes->count; i++) {
        const bool is_other_kind = !next_is_among(&next_kind, "||domain|space|none|???|");
        axes->not_space[i] = next_is_among(&next_direction, "|none|") || is_other_kind;
        if (is_other_kind && axes->sides[i] != 1)
            return VF_FAIL(header->context, VF_BAD_INPUT,
                           "%s has kinds '%.80s', so its axis %d is not space; save one volume "
                           "with one grey channel",
                           header->path, kinds, i + 1);
    }
    return vf_header_place_axes(header, axes, image);
}

/* Reads vectors such as (0.5,0,0), which must be at right angles. An axis may have "none". */
static bool read_directions(const char *text, int axes, double *lengths)
{
    double vectors[VF_MAX_AXES][VF_MAX_AXES] = {{0}};
    char *rest = (char *)text;
    for (int axis = 0; axis < axes; axis++) {
        rest += strspn(rest, " \t");
        lengths[axis] = 0;
        if (strncasecmp(rest, "none", 4) == 0) {
            rest += 4;
            continue;
        }
        for (int i = 0; i < VF_MAX_AXES && *rest == (i ? ',' : '('); i++) {
            vectors[axis][i] = strtod_l(rest + 1, &rest, vf_plain_locale());
            lengths[axis] = hypot(lengths[axis], vectors[axis][i]);
            rest += strspn(rest, " \t");
            if (i >= VF_MAX(axes, 3)) /* Decimal commas make too many components. */
                return false;
        }
        if (*rest++ != ')')
            return false;
        for (int other = 0; other < axis; other++) {
            double product = 0;
            for (int i = 0; i < VF_MAX_AXES; i++)
                product += vectors[axis][i] * vectors[other][i];
            if (!(fabs(product) <= 1e-3 * lengths[axis] * lengths[other]))
                return false;
        }
    }
    return !*rest;
}

/* Reads a quoted name for each axis. An empty one means no unit. */
static bool read_units(const char *text, int axes, double *per_metre)
{
    for (int axis = 0; axis < axes; axis++) {
        text += strspn(text, " \t");
        const bool quoted = *text == '"';
        const size_t length = strcspn(text + quoted, quoted ? "\"" : " \t");
        per_metre[axis] = length || quoted || axis == 0 ? vf_units_per_metre(text + quoted, length)
                                                        : per_metre[0];
        if (length > 0 && per_metre[axis] == 0)
            return false;
        text += quoted + length;
        text += *text == '"';
    }
    return true;
}

static bool is_unknown(const char *spacings, int axes)
{
    bool all = true;
    for (int axis = 0; axis < axes; axis++)
        all &= next_is_among(&spacings, "|nan|none|");
    return all;
}

static vf_status read_spacing(const vf_header *header, const vf_axes *axes, vf_image *image)
{
    const char *directions = NULL, *spacings = NULL, *units = NULL, *units_key = "space units";
    VF_TRY(vf_header_find(header, "space directions", &directions));
    VF_TRY(vf_header_find(header, "spacings", &spacings));
    VF_TRY(vf_header_find(header, units_key, &units));
    const bool units_are_of_space = units != NULL;
    if (!units)
        VF_TRY(vf_header_find(header, units_key = "units", &units));
    if (!directions && (!spacings || is_unknown(spacings, axes->count)))
        return VF_OK;
    const char *key = directions ? "space directions" : "spacings";
    double lengths[VF_MAX_AXES], per_metre[VF_MAX_AXES] = {0}, named[VF_MAX_AXES] = {0};
    if (directions ? !read_directions(directions, axes->count, lengths)
                   : !vf_header_lengths(spacings, axes->count, lengths, per_metre)) {
        vf_image_reject_spacing(image, key, directions ? directions : spacings);
        return VF_OK;
    }
    if (units && per_metre[axes->space[0]] == 0) {
        if (!read_units(units, units_are_of_space ? axes->space_count : axes->count, named)) {
            vf_image_reject_spacing(image, units_key, units);
            return VF_OK;
        }
        for (int axis = 0; axis < axes->space_count; axis++)
            per_metre[axes->space[axis]] = named[units_are_of_space ? axis : axes->space[axis]];
    }
    vf_axes_set_spacing(axes, key, lengths, per_metre, image);
    return VF_OK;
}

static vf_status open_data(vf_header *header, vf_image *image)
{
    int type = 0, big_endian = false, encoding = RAW;
    int64_t lines = 0, bytes = 0;
    const char *name = NULL;
    VF_TRY(vf_header_choose(header, "type", true, types, &type));
    image->type = (vf_voxel_type)type;
    VF_TRY(vf_header_choose(header, "encoding", true, encodings, &encoding));
    VF_TRY(vf_header_choose(header, "endian", vf_voxel_bytes(image->type) > 1 && encoding != TEXT,
                            byte_orders, &big_endian));
    VF_TRY(vf_header_integers(header, "line skip", false, 1, &lines));
    VF_TRY(vf_header_integers(header, "byte skip", false, 1, &bytes));
    VF_TRY(vf_header_find(header, "data file", &name));
    const vf_array_data data = {.start = name ? 0 : header->at,
                                .lines = lines,
                                .at_end = bytes < 0,
                                .decode = encoding == GZIP    ? vf_source_inflate
                                          : encoding == BZIP2 ? vf_source_decompress
                                                              : NULL,
                                .is_text = encoding == TEXT,
                                .layout = {(uint64_t)VF_MAX(bytes, 0), .big_endian = big_endian}};
    return name ? vf_data_files_open(header, name, data, image)
                : vf_array_open(header->context, image, header->input->source, data);
}

vf_status vf_nrrd_open(vf_context *context, const vf_input *input, vf_image *image)
{
    vf_header header;
    vf_axes axes;
    vf_status status = vf_header_open(context, input, &header);
    if (status == VF_OK)
        status = read_fields(&header);
    if (status == VF_OK)
        status = read_axes(&header, &axes, image);
    if (status == VF_OK)
        status = open_data(&header, image);
    if (status == VF_OK)
        status = read_spacing(&header, &axes, image);
    vf_header_free(&header);
    return status;
}

/* Uniform lattices of Amira and Avizo: a header of text, and a section for each field. */
#include "image/bytes/cursor.h"
#include "image/formats/array.h"
#include "image/formats/numbers.h"
#include "image/formats/readers.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_FIELDS = 64 };

typedef struct {
    long section;
    vf_voxel_type type;
    bool is_scalar;
    uint64_t voxel_bytes; /* It is 0 for an unknown type. */
    char codec[16];
    uint64_t length; /* That of the coded data. */
} field;

typedef struct {
    vf_cursor *text;
    vf_image *image;
    char line[VF_WORD_BYTES];
    bool is_text, big_endian;
    char box[VF_WORD_BYTES], unit[32];
    field fields[MOST_FIELDS];
    vf_candidates names; /* There is one for each field. */
} lattice;

static vf_status refuse(const lattice *l, const char *reason)
{
    VF_TRY(l->text->status);
    return VF_FAIL(l->text->context, VF_BAD_INPUT, "%s is not a whole Amira volume: %s",
                   l->image->name, reason);
}

static vf_status refuse_line(const lattice *l)
{
    return refuse(l, vf_path_with_suffix("", "cannot read the line '%.80s'", l->line).text);
}

static bool find_type(const char *name, vf_voxel_type *type)
{
    static const struct {
        const char *name;
        vf_voxel_type type;
    } types[] = {{"byte", VF_UINT8},    {"sbyte", VF_INT8}, {"short", VF_INT16},
                 {"ushort", VF_UINT16}, {"int", VF_INT32},  {"uint", VF_UINT32}};
    for (size_t i = 0; i < VF_COUNT(types); i++)
        if (strcmp(name, types[i].name) == 0) {
            *type = types[i].type;
            return true;
        }
    return vf_voxel_type_find(name, strlen(name), type);
}

/* Reads a line such as "Lattice { byte Labels } @1(HxByteRLE,360731)". */
static vf_status add_field(lattice *l)
{
    char type[32], name[VF_WORD_BYTES];
    char *rest = strchr(l->line, '@');
    if (!rest || sscanf(l->line, "Lattice { %31s %255[^} ]", type, name) != 2)
        return refuse_line(l);
    if (l->names.count == MOST_FIELDS)
        return refuse(l, "it has more than 64 fields");
    field *f = &l->fields[l->names.count];
    f->section = strtol(rest + 1, &rest, 10);
    if (sscanf(rest, " (%15[^,)]", f->codec) == 1 && strchr(rest, ','))
        f->length = strtoull(strchr(rest, ',') + 1, NULL, 10);
    char *bracket = strchr(type, '[');
    const uint64_t components = bracket ? strtoull(bracket + 1, NULL, 10) : 1;
    const vf_path about = vf_path_with_suffix(type, "%s", "");
    *(bracket ? bracket : type + strlen(type)) = '\0';
    if (components < 1000 && find_type(type, &f->type))
        f->voxel_bytes = components * vf_voxel_bytes(f->type);
    f->is_scalar = components == 1 && f->voxel_bytes > 0;
    return vf_candidates_add(l->text->context, &l->names, name,
                             f->is_scalar ? VF_LIKELY : VF_ONLY_BY_NAME, about.text);
}

static vf_status read_size(lattice *l, const char *text)
{
    double sides[3] = {1, 1, 1};
    const char *rest = vf_numbers_read(text, 3, sides);
    if (!rest && (rest = vf_numbers_read(text, 2, sides)))
        sides[2] = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (!rest || !strchr("#", rest[strspn(rest, " \t")]) || sides[axis] != floor(sides[axis]) ||
            fabs(sides[axis]) > VF_MAX_VOXELS)
            return refuse_line(l);
        l->image->size[axis] = (int64_t)sides[axis];
    }
    return vf_image_check_claim(l->text->context, l->image);
}

/* Returns what follows a parameter's name in a line, or NULL. */
static const char *parameter(const char *line, const char *name)
{
    const char *found = strstr(line, name), *rest = found ? found + strlen(name) : NULL;
    const bool is_word =
        found && (found == line || strchr(" \t{,", found[-1])) && *rest && strchr(" \t", *rest);
    return is_word ? rest + strspn(rest, " \t") : NULL;
}

static vf_status read_line(lattice *l)
{
    const char *line = l->line, *value = NULL;
    if (line[0] == '#')
        return VF_OK;
    if (strncmp(line, "define", 6) == 0 && (value = parameter(line, "Lattice")))
        return read_size(l, value);
    if (strncmp(line, "Lattice", 7) == 0 && line[7 + strspn(line + 7, " \t")] == '{')
        return add_field(l);
    if ((value = parameter(line, "BoundingBox")) && strchr("0123456789+-.", *value))
        snprintf(l->box, sizeof l->box, "%s", value);
    if ((value = parameter(line, "Coordinates")) && *value == '"')
        snprintf(l->unit, sizeof l->unit, "%.*s", (int)strcspn(value + 1, "\""), value + 1);
    if ((value = parameter(line, "CoordType")) && !strstr(value, "uniform"))
        return VF_FAIL(l->text->context, VF_BAD_INPUT,
                       "%s has the CoordType %.40s; resample it to a uniform lattice",
                       l->image->name, value);
    return VF_OK;
}

/* Reads up to the line that starts the first section. */
static vf_status read_header(lattice *l)
{
    vf_cursor_line(l->text, l->line);
    l->is_text = strstr(l->line, "ASCII");
    l->big_endian = !strstr(l->line, "LITTLE-ENDIAN");
    if ((!strstr(l->line, "AmiraMesh") && !strstr(l->line, "Avizo")) ||
        (!l->is_text && !strstr(l->line, "BINARY")))
        return refuse(l, "it does not start with # AmiraMesh or # Avizo, and ASCII or BINARY");
    if (strchr(l->line, '\r'))
        return refuse(l, "its lines end in carriage returns alone");
    while (vf_cursor_look(l->text) != EOF && vf_cursor_line(l->text, l->line)[0] != '@')
        VF_TRY(read_line(l));
    return l->image->size[0]
               ? l->text->status
               : refuse(l, "it defines no Lattice, so it may be a surface or a graph");
}

/* The box reaches from the centre of the first voxel to that of the last. */
static void set_spacing(const lattice *l)
{
    vf_image *image = l->image;
    double ends[6], sides[3];
    const char *rest = vf_numbers_read(l->box, 6, ends);
    if (!rest || (rest[0] == ',' && rest[1] >= '0' && rest[1] <= '9')) {
        vf_image_reject_spacing(image, "BoundingBox", l->box);
        return;
    }
    for (int axis = 0; axis < 3; axis++)
        sides[axis] = (ends[2 * axis + 1] - ends[2 * axis]) / (double)(image->size[axis] - 1);
    vf_image_set_sides(image, "the BoundingBox's spacing", sides, l->unit[0] ? l->unit : NULL);
}

static uint64_t stored_bytes(const lattice *l, const field *f)
{
    const int64_t *size = l->image->size;
    return f->codec[0] ? f->length : f->voxel_bytes * (uint64_t)(size[0] * size[1] * size[2]);
}

/* Moves from the start of a section to the line that starts the next, if there is one. */
static vf_status pass_section(lattice *l)
{
    const long section = strtol(l->line + 1, NULL, 10);
    const field *f = l->fields;
    while (f < l->fields + l->names.count && f->section != section)
        f++;
    if (f == l->fields + l->names.count || stored_bytes(l, f) == 0)
        return refuse(l, "it has a section of unknown length");
    if (!l->is_text)
        vf_cursor_move(l->text, vf_cursor_offset(l->text) + VF_MIN(stored_bytes(l, f), INT64_MAX));
    for (int next; (next = vf_cursor_skip_blanks(l->text)) != EOF && next != '@';) {
        if (!l->is_text && next != '#')
            return refuse(l, "a section is longer than its header says");
        vf_cursor_line(l->text, l->line);
    }
    vf_cursor_line(l->text, l->line);
    return l->text->status;
}

static vf_status open_field(const vf_input *input, lattice *l, const field *f)
{
    vf_context *context = l->text->context;
    if (!f->is_scalar)
        return VF_FAIL(context, VF_BAD_INPUT, "%s in %s is not one number for each voxel",
                       l->image->dataset, l->image->name);
    while (l->line[0] == '@' && strtol(l->line + 1, NULL, 10) != f->section)
        VF_TRY(pass_section(l));
    if (l->line[0] != '@')
        return refuse(l, "the section of its voxels is missing");
    vf_array_data data = {vf_cursor_offset(l->text), l->is_text ? 0 : stored_bytes(l, f),
                          .is_text = l->is_text, .layout.big_endian = l->big_endian};
    data.decode = strcmp(f->codec, "HxByteRLE") == 0 ? vf_source_decode_runs
                  : strcmp(f->codec, "HxZip") == 0   ? vf_source_inflate
                                                     : NULL;
    if (f->codec[0] && !data.decode)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s is coded by %s; save it plain, or with HxZip or HxByteRLE",
                       l->image->name, f->codec);
    VF_TRY(l->is_text ? VF_OK : pass_section(l));
    l->image->type = f->type;
    return vf_array_open(context, l->image, input->source, data);
}

vf_status vf_amira_open(vf_context *context, const vf_input *input, vf_image *image)
{
    lattice l = {.image = image};
    size_t chosen = 0;
    VF_TRY(vf_input_refuse_utf16(context, input));
    VF_TRY(vf_cursor_create(context, input->source, &l.text));
    vf_status status = read_header(&l);
    if (status == VF_OK)
        status = vf_image_choose(context, input, &l.names, image, &chosen);
    if (status == VF_OK)
        status = open_field(input, &l, &l.fields[chosen]);
    if (status == VF_OK && l.box[0])
        set_spacing(&l);
    vf_candidates_free(&l.names);
    free(l.text);
    return status;
}

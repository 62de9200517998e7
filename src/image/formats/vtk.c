/* Legacy VTK files of STRUCTURED_POINTS. Keywords may have any case, and data are big-endian. */
#include "image/bytes/cursor.h"
#include "image/formats/vtk_grid.h"

#include <stdlib.h>
#include <strings.h>

typedef struct {
    vf_cursor *text;
    const char *path;
    char word[VF_WORD_BYTES];
    bool is_text, is_of_cells;
    int64_t tuples; /* Each array of the points or cells has so many. It is 0 before them. */
    vf_vtk_grid grid;
} reader;

static bool is(const reader *r, const char *keyword)
{
    return strcasecmp(r->word, keyword) == 0;
}

static vf_status refuse(const reader *r, const char *expected)
{
    VF_TRY(r->text->status);
    return VF_FAIL(r->text->context, VF_BAD_INPUT,
                   "%s is not a whole VTK volume: it has '%.40s' in place of %s", r->path, r->word,
                   expected);
}

static vf_status read_count(reader *r, int64_t *count)
{
    char *end = NULL;
    *count = strtoll(vf_cursor_word(r->text, r->word), &end, 10);
    return r->word[0] && !*end && *count >= 0 && (double)*count <= VF_MAX_VOXELS
               ? VF_OK
               : refuse(r, "a count");
}

static bool find_type(const char *name, vf_voxel_type *type)
{
    static const struct {
        const char *name;
        vf_voxel_type type;
    } types[] = {{"unsigned_char", VF_UINT8},
                 {"char", VF_INT8},
                 {"signed_char", VF_INT8},
                 {"unsigned_short", VF_UINT16},
                 {"short", VF_INT16},
                 {"unsigned_int", VF_UINT32},
                 {"int", VF_INT32},
                 {"vtkIdType", VF_INT32},
                 {"unsigned_long", VF_UINT64},
                 {"long", VF_INT64}};
    for (size_t i = 0; i < VF_COUNT(types); i++)
        if (strcasecmp(name, types[i].name) == 0) {
            *type = types[i].type;
            return true;
        }
    name += strncasecmp(name, "vtktype", 7) == 0 ? 7 : 0;
    return vf_voxel_type_find(name, strlen(name), type);
}

/* Passes over an array whose data start at the cursor, and lists it if it fits the grid. */
static vf_status pass_array(reader *r, const char *name, const char *type, int64_t components,
                            int64_t tuples, bool is_colour)
{
    vf_vtk_array array = {r->is_of_cells, true,
                          .data = {vf_cursor_offset(r->text), .is_text = r->is_text,
                                   .are_shares = is_colour, .layout.big_endian = true}};
    if (!find_type(type, &array.type) || components > 1000)
        return VF_FAIL(r->text->context, VF_BAD_INPUT,
                       "%s has the array %.80s of %.40s; save it with arrays of integers or floats",
                       r->path, name, type);
    const uint64_t values = (uint64_t)(components * tuples);
    if (!r->is_text) {
        array.data.length = values * vf_voxel_bytes(array.type);
        vf_cursor_move(r->text, array.data.start + array.data.length);
    }
    for (uint64_t i = 0; r->is_text && i < values; i++)
        if (!vf_cursor_word(r->text, r->word)[0])
            return refuse(r, "the rest of its numbers");
    return tuples == r->tuples && tuples > 0
               ? vf_vtk_grid_add(r->text->context, &r->grid, name, type, components, array)
               : VF_OK;
}

static void pass_metadata(reader *r)
{
    vf_cursor_line(r->text, r->word);
    while (vf_cursor_line(r->text, r->word)[0])
        continue;
}

static vf_status read_field(reader *r)
{
    int64_t count = 0, components = 0, tuples = 0;
    char name[VF_WORD_BYTES], type[VF_WORD_BYTES];
    vf_cursor_word(r->text, name);
    VF_TRY(read_count(r, &count));
    while (count > 0) {
        if (strcasecmp(vf_cursor_word(r->text, name), "METADATA") == 0) {
            pass_metadata(r);
            continue;
        }
        VF_TRY(read_count(r, &components));
        VF_TRY(read_count(r, &tuples));
        VF_TRY(pass_array(r, name, vf_cursor_line(r->text, type), components, tuples, false));
        count--;
    }
    return VF_OK;
}

static vf_status read_scalars(reader *r)
{
    char name[VF_WORD_BYTES], type[VF_WORD_BYTES], rest[VF_WORD_BYTES];
    vf_cursor_word(r->text, name);
    vf_cursor_word(r->text, type);
    const int64_t components = vf_cursor_line(r->text, rest)[0] ? strtoll(rest, NULL, 10) : 1;
    vf_cursor_word(r->text, r->word);
    if (!is(r, "LOOKUP_TABLE") || components < 1)
        return refuse(r, "the line LOOKUP_TABLE");
    vf_cursor_line(r->text, rest);
    return pass_array(r, name, type, components, r->tuples, false);
}

/* Colours, and the entries of a table of them, are bytes or else numbers from 0 to 1. VTK writes
 * any scalars of one byte as colours. */
static vf_status read_colours(reader *r, bool is_table)
{
    char name[VF_WORD_BYTES];
    int64_t count = 0;
    vf_cursor_word(r->text, name);
    VF_TRY(read_count(r, &count));
    vf_cursor_line(r->text, r->word);
    return pass_array(r, name, "unsigned_char", is_table ? 4 : count, is_table ? count : r->tuples,
                      true);
}

static vf_status read_vectors(reader *r, int64_t components)
{
    char name[VF_WORD_BYTES], type[VF_WORD_BYTES];
    vf_cursor_word(r->text, name);
    return pass_array(r, name, vf_cursor_line(r->text, type), components, r->tuples, false);
}

static vf_status begin_arrays(reader *r, bool of_cells)
{
    int64_t size[3];
    r->is_of_cells = of_cells;
    vf_vtk_grid_size(&r->grid, of_cells, size);
    VF_TRY(read_count(r, &r->tuples));
    if (r->tuples == size[0] * size[1] * size[2])
        return VF_OK;
    return VF_FAIL(r->text->context, VF_BAD_INPUT, "%s has %s values on %s of %s", r->path, r->word,
                   of_cells ? "cells" : "points", vf_text_size(size).text);
}

static vf_status read_item(reader *r)
{
    if ((is(r, "DIMENSIONS") || is(r, "EXTENT")) && r->tuples == 0) {
        const bool is_extent = is(r, "EXTENT");
        return vf_vtk_grid_read_size(&r->grid, vf_cursor_line(r->text, r->word), is_extent)
                   ? VF_OK
                   : refuse(r, "three sides");
    }
    if (is(r, "POINT_DATA") || is(r, "CELL_DATA"))
        return begin_arrays(r, is(r, "CELL_DATA"));
    if (is(r, "SCALARS"))
        return read_scalars(r);
    if (is(r, "COLOR_SCALARS") || is(r, "LOOKUP_TABLE"))
        return read_colours(r, is(r, "LOOKUP_TABLE"));
    if (is(r, "VECTORS") || is(r, "NORMALS") || is(r, "TENSORS"))
        return read_vectors(r, is(r, "TENSORS") ? 9 : 3);
    if (is(r, "FIELD"))
        return read_field(r);
    if (is(r, "SPACING") || is(r, "ASPECT_RATIO"))
        snprintf(r->grid.spacing, sizeof r->grid.spacing, "%.127s",
                 vf_cursor_line(r->text, r->word));
    else if (is(r, "ORIGIN") || is(r, "DIRECTION"))
        vf_cursor_line(r->text, r->word);
    else if (is(r, "METADATA"))
        pass_metadata(r);
    else
        return refuse(r, "a keyword, or the end of its data");
    return VF_OK;
}

static vf_status read_file(reader *r)
{
    vf_cursor_line(r->text, r->word);
    if (strchr(r->word, '\r') || strstr(r->word, "\u00a0"))
        return VF_FAIL(r->text->context, VF_BAD_INPUT,
                       "%s has %s; save it with plain spaces and line feeds", r->path,
                       strchr(r->word, '\r') ? "lines that end in carriage returns alone"
                                             : "no-break spaces");
    if (!strcasestr(r->word, "# vtk DataFile"))
        return refuse(r, "# vtk DataFile");
    vf_cursor_line(r->text, r->word); /* The title is of no use. */
    vf_cursor_word(r->text, r->word);
    if (!(r->is_text = is(r, "ASCII")) && !is(r, "BINARY"))
        return refuse(r, "ASCII or BINARY");
    vf_cursor_word(r->text, r->word);
    if (is(r, "DATASET"))
        vf_cursor_word(r->text, r->word);
    if (!is(r, "STRUCTURED_POINTS"))
        return refuse(r, "STRUCTURED_POINTS; in ParaView, Resample To Image makes those");
    while (vf_cursor_skip_blanks(r->text) != EOF) {
        vf_cursor_word(r->text, r->word);
        VF_TRY(read_item(r));
    }
    return r->text->status;
}

vf_status vf_vtk_open(vf_context *context, const vf_input *input, vf_image *image)
{
    reader r = {.path = image->name};
    vf_vtk_array array;
    VF_TRY(vf_input_refuse_utf16(context, input));
    VF_TRY(vf_cursor_create(context, input->source, &r.text));
    vf_status status = read_file(&r);
    if (status == VF_OK)
        status = vf_vtk_grid_choose(context, input, &r.grid, image, &array);
    if (status == VF_OK)
        status = vf_array_open(context, image, input->source, array.data);
    vf_vtk_grid_free(&r.grid);
    free(r.text);
    return status;
}

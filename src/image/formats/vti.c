/* VTK's XML images, by expat. An array's data lie within its element, or after the XML. */
#include "image/bytes/cursor.h"
#include "image/formats/vtk_grid.h"
#include "image/formats/xml.h"

#include <stdlib.h>

typedef struct {
    XML_Parser parser;
    vf_cursor *text;
    const char *path;
    vf_status status;
    vf_vtk_grid grid;
    bool big_endian, has_wide_counts, is_image;
    vf_decoding *decompress;
    int pieces;
    bool has_arrays, is_of_cells; /* The first is set within PointData or CellData. */
    uint64_t appended;            /* The tag of the appended data ends here; 0 means none. */
    bool is_appended_raw;
} reader;

static vf_status refuse(const reader *r, const char *reason)
{
    return VF_FAIL(r->text->context, VF_BAD_INPUT, "%s is not a whole VTK image: %s", r->path,
                   reason);
}

static const char *text_of(const char **attributes, const char *name)
{
    const char *value = vf_xml_attribute(attributes, name);
    return value ? value : "";
}

static uint64_t end_of_tag(const reader *r)
{
    return (uint64_t)XML_GetCurrentByteIndex(r->parser) +
           (uint64_t)XML_GetCurrentByteCount(r->parser);
}

static vf_status read_root(reader *r, const char **attributes)
{
    const char *compressor = text_of(attributes, "compressor"), *type = text_of(attributes, "type");
    r->big_endian = strcmp(text_of(attributes, "byte_order"), "BigEndian") == 0;
    r->has_wide_counts = strcmp(text_of(attributes, "header_type"), "UInt64") == 0;
    r->decompress = strcmp(compressor, "vtkZLibDataCompressor") == 0   ? vf_source_inflate
                    : strcmp(compressor, "vtkLZMADataCompressor") == 0 ? vf_source_decompress
                                                                       : NULL;
    if (!(r->is_image = strcmp(type, "ImageData") == 0))
        return VF_FAIL(r->text->context, VF_BAD_INPUT,
                       "%s is VTK's '%.40s'; save it as ImageData, in one .vti file", r->path,
                       type);
    if (*compressor && !r->decompress)
        return VF_FAIL(r->text->context, VF_BAD_INPUT,
                       "%s is compressed by %.40s; save it with ZLib, LZMA or none", r->path,
                       compressor);
    return VF_OK;
}

static vf_status read_piece(reader *r, const char **attributes)
{
    vf_vtk_grid piece = {0};
    if (++r->pieces > 1 || !vf_vtk_grid_read_size(&piece, text_of(attributes, "Extent"), true) ||
        memcmp(piece.points, r->grid.points, sizeof piece.points) != 0)
        return refuse(r, "it must be one Piece whose Extent is the WholeExtent");
    return VF_OK;
}

static vf_status add_array(reader *r, const char **attributes)
{
    const char *type = text_of(attributes, "type"), *format = text_of(attributes, "format");
    const char *components = text_of(attributes, "NumberOfComponents");
    vf_vtk_array array = {r->is_of_cells, .is_appended = strcmp(format, "appended") == 0,
                          .data.is_text = strcmp(format, "ascii") == 0};
    array.is_scalar = vf_voxel_type_find(type, strlen(type), &array.type);
    array.data.start =
        array.is_appended ? strtoull(text_of(attributes, "offset"), NULL, 10) : end_of_tag(r);
    if (!array.is_appended && !array.data.is_text && strcmp(format, "binary") != 0)
        return refuse(r, "an array's format is not ascii, binary or appended");
    return vf_vtk_grid_add(r->text->context, &r->grid, text_of(attributes, "Name"), type,
                           *components ? strtoll(components, NULL, 10) : 1, array);
}

static vf_status read_element(reader *r, const char *name, const char **attributes)
{
    if (!r->is_image)
        return read_root(r, attributes);
    if (strcmp(name, "Piece") == 0)
        return read_piece(r, attributes);
    if (strcmp(name, "DataArray") == 0 && r->has_arrays)
        return add_array(r, attributes);
    if (strcmp(name, "ImageData") == 0 && r->pieces == 0) {
        snprintf(r->grid.spacing, sizeof r->grid.spacing, "%s", text_of(attributes, "Spacing"));
        if (!vf_vtk_grid_read_size(&r->grid, text_of(attributes, "WholeExtent"), true))
            return refuse(r, "its WholeExtent is not six indices");
    } else if (strcmp(name, "AppendedData") == 0) {
        r->appended = end_of_tag(r);
        r->is_appended_raw = strcmp(text_of(attributes, "encoding"), "raw") == 0;
    } else if (strcmp(name, "PointData") == 0 || strcmp(name, "CellData") == 0) {
        r->has_arrays = true;
        r->is_of_cells = name[0] == 'C';
    }
    return VF_OK;
}

/* Appended data need not be XML, so the parser stops before them. */
static void start_element(void *user, const char *name, const char **attributes)
{
    reader *r = user;
    if ((r->status = read_element(r, name, attributes)) != VF_OK || r->appended)
        XML_StopParser(r->parser, XML_FALSE);
}

static void end_element(void *user, const char *name)
{
    reader *r = user;
    r->has_arrays &= strcmp(name, "PointData") != 0 && strcmp(name, "CellData") != 0;
}

static vf_status parse(reader *r)
{
    vf_cursor *text = r->text;
    XML_SetUserData(r->parser, r);
    XML_SetElementHandler(r->parser, start_element, end_element);
    for (bool more = true; more && !r->appended; text->at = text->count) {
        more = vf_cursor_fill(text);
        VF_TRY(text->status);
        const bool is_xml =
            XML_Parse(r->parser, (const char *)text->buffer, (int)text->count, !more);
        VF_TRY(r->status);
        if (!is_xml && !r->appended)
            return refuse(r, vf_path_with_suffix("", "line %lu: %s",
                                                 (unsigned long)XML_GetCurrentLineNumber(r->parser),
                                                 XML_ErrorString(XML_GetErrorCode(r->parser)))
                                 .text);
    }
    return VF_OK;
}

static vf_status read_count(const reader *r, vf_source *source, uint64_t index, uint64_t *count)
{
    const vf_voxel_type type = r->has_wide_counts ? VF_UINT64 : VF_UINT32;
    *count = 0;
    VF_TRY(vf_source_read(r->text->context, source, index * vf_voxel_bytes(type), count,
                          vf_voxel_bytes(type)));
    if (r->big_endian)
        vf_voxels_swap_bytes(type, count, 1);
    return VF_OK;
}

/* Plain data follow their length. Compressed data follow the number of blocks, the plain lengths of
 * a block and of the last, and the stored length of each. */
static vf_status read_counts(const reader *r, vf_source *source, uint64_t bytes,
                             vf_array_data *data)
{
    uint64_t first = 0, counts = 1;
    VF_TRY(read_count(r, source, 0, &first));
    if (r->decompress ? first == 0 || first > bytes : first != bytes)
        return refuse(r, "an array's length is not what its extent needs");
    *data = (vf_array_data){.length = r->decompress ? 0 : bytes,
                            .decode = r->decompress,
                            .layout.big_endian = r->big_endian};
    for (counts += r->decompress ? 2 : 0; r->decompress && counts < first + 3; counts++) {
        uint64_t stored = 0;
        VF_TRY(read_count(r, source, counts, &stored));
        data->length += stored;
    }
    data->start = counts * (r->has_wide_counts ? 8 : 4);
    return VF_OK;
}

static vf_status open_binary(const reader *r, vf_vtk_array array, vf_image *image,
                             vf_source **source)
{
    vf_context *context = r->text->context;
    if (array.is_appended) {
        vf_cursor_move(r->text, r->appended);
        if (!r->appended || vf_cursor_skip_blanks(r->text) != '_')
            return refuse(r, "its appended data are missing");
        array.data.start = VF_MIN(array.data.start, INT64_MAX) + vf_cursor_offset(r->text) + 1;
    }
    VF_TRY(vf_source_cut(context, array.data.start, VF_TO_THE_END, source));
    if (!array.is_appended || !r->is_appended_raw)
        VF_TRY(vf_source_decode_base64(context, source));
    VF_TRY(read_counts(r, *source, vf_image_slice_bytes(image) * (uint64_t)image->size[2],
                       &array.data));
    return vf_array_open(context, image, *source, array.data);
}

vf_status vf_vti_open(vf_context *context, const vf_input *input, vf_image *image)
{
    reader r = {.path = image->name};
    vf_vtk_array array;
    VF_TRY(vf_input_refuse_utf16(context, input));
    VF_TRY(vf_cursor_create(context, input->source, &r.text));
    vf_source *source = vf_source_keep(input->source);
    vf_status status = (r.parser = XML_ParserCreate(NULL))
                           ? parse(&r)
                           : VF_FAIL(context, VF_NO_MEMORY, "not enough memory to read XML");
    if (status == VF_OK)
        status = vf_vtk_grid_choose(context, input, &r.grid, image, &array);
    if (status == VF_OK)
        status = array.data.is_text ? vf_array_open(context, image, source, array.data)
                                    : open_binary(&r, array, image, &source);
    vf_source_free(source);
    vf_vtk_grid_free(&r.grid);
    XML_ParserFree(r.parser);
    free(r.text);
    return status;
}

/* NumPy's .npy files. An array is indexed [z, y, x], in whichever order it is stored. */
#include "image/formats/array.h"
#include "image/formats/axes.h"
#include "image/formats/readers.h"

#include <stdlib.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
enum { MAX_HEADER_BYTES = 4096 };

/* Returns what follows a key of the header, which is a Python dictionary, or else an empty text. */
static const char *value_of(const char *header, const char *key)
{
    const char *found = strstr(header, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

static vf_status read_type(vf_context *context, const char *header, vf_image *image,
                           bool *big_endian)
{
    static const struct {
        char code[3];
        vf_voxel_type type;
    } types[] = {{"b1", VF_UINT8}, {"u1", VF_UINT8},   {"i1", VF_INT8},   {"u2", VF_UINT16},
                 {"i2", VF_INT16}, {"u4", VF_UINT32},  {"i4", VF_INT32},  {"u8", VF_UINT64},
                 {"i8", VF_INT64}, {"f4", VF_FLOAT32}, {"f8", VF_FLOAT64}};
    const char *text = value_of(header, "descr");
    const size_t length = strcspn(text, "'\"");
    *big_endian = text[0] == '>';
    for (size_t i = 0; i < VF_COUNT(types); i++)
        if (length == 3 && strchr("<>|=", text[0]) && strncmp(text + 1, types[i].code, 2) == 0) {
            image->type = types[i].type;
            return VF_OK;
        }
    return VF_FAIL(context, VF_BAD_INPUT,
                   "%s has the type '%.*s'; save it as bool, integers, float32 or float64",
                   image->name, (int)VF_MIN(length, 16), text);
}

/* Returns the place of the shape's closing bracket, or NULL if there is no shape. */
static const char *read_sides(const char *text, int64_t shape[VF_MAX_AXES], int *count)
{
    char *rest = (char *)text;
    for (bool more = *rest == '('; more; more = *rest == ',') {
        const char *start = rest + 1;
        const int64_t side = strtoll(start, &rest, 10);
        if (rest != start)
            shape[(*count)++ % VF_MAX_AXES] = side;
        rest += strspn(rest, "L ");
    }
    return *rest == ')' ? rest : NULL;
}

static vf_status read_shape(vf_context *context, const char *header, vf_image *image)
{
    int64_t shape[VF_MAX_AXES];
    int count = 0;
    const char *text = value_of(header, "shape"), *end = read_sides(text, shape, &count);
    if (!end)
        return VF_FAIL(context, VF_BAD_INPUT, "%s is not a whole NumPy file: it has no shape",
                       image->name);
    vf_axes axes = vf_axes_of_shape(shape, count);
    if (vf_axes_place(&axes, image))
        return VF_OK;
    return VF_FAIL(context, VF_BAD_INPUT,
                   "%s has %d axes, of the shape %.*s; save an array of [z, y, x] or [y, x]",
                   image->name, count, (int)VF_MIN(end + 1 - text, 80), text);
}

vf_status vf_npy_peek_axes(vf_context *context, vf_source *source, vf_axes *axes)
{
    enum { BEFORE_TEXT = 12 };
    char header[MAX_HEADER_BYTES + 1] = "";
    int64_t shape[VF_MAX_AXES];
    int count = 0;
    VF_TRY(vf_source_peek(context, source, BEFORE_TEXT, header, MAX_HEADER_BYTES, &(uint64_t){0}));
    read_sides(value_of(header, "shape"), shape, &count);
    *axes = vf_axes_of_shape(shape, count);
    return VF_OK;
}

static vf_status read_header(vf_context *context, vf_source *source, vf_image *image,
                             vf_array_layout *layout)
{
    unsigned char start[12];
    VF_TRY(vf_source_read(context, source, 0, start, sizeof start));
    const int version = start[6], length_bytes = version == 1 ? 2 : 4;
    uint64_t length = 0;
    for (int i = length_bytes - 1; i >= 0; i--)
        length = length << 8 | start[8 + i];
    if (memcmp(start, MAGIC, strlen(MAGIC)) != 0 || version < 1 || version > 3 ||
        length > MAX_HEADER_BYTES)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s does not start as a NumPy file of a plain array does", image->name);
    char header[MAX_HEADER_BYTES + 1] = "";
    VF_TRY(vf_source_read(context, source, 8 + (uint64_t)length_bytes, header, length));
    layout->offset = 8 + (uint64_t)length_bytes + length;
    const char *order = value_of(header, "fortran_order");
    layout->z_fastest = strncmp(order, "True", 4) == 0;
    if (!layout->z_fastest && strncmp(order, "False", 5) != 0)
        return VF_FAIL(context, VF_BAD_INPUT, "%s is not a whole NumPy file: it has no order",
                       image->name);
    VF_TRY(read_type(context, header, image, &layout->big_endian));
    return read_shape(context, header, image);
}

vf_status vf_npy_open(vf_context *context, const vf_input *input, vf_image *image)
{
    vf_array_layout layout = {0};
    VF_TRY(read_header(context, input->source, image, &layout));
    return vf_array_attach(context, image, input->source, layout);
}

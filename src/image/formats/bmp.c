/* Windows bitmaps without compression, as CT scanners write them. Values are the stored ones: a
 * palette's indices, which is why no library is used, since those give only its colours. */
#include "base/memory.h"
#include "base/text.h"
#include "image/formats/pixels.h"
#include "image/formats/readers.h"

#include <stdlib.h>
#include <string.h>

/* The fields of BITMAPFILEHEADER and BITMAPINFOHEADER lie at these offsets in the file. */
enum {
    AT_PIXEL_OFFSET = 10,
    AT_INFO = 14,
    AT_WIDTH = 18,
    AT_HEIGHT = 22,
    AT_BITS = 28,
    AT_COMPRESSION = 30,
    AT_RESOLUTION = 38,
    AT_COLOUR_COUNT = 46,
    AT_MASKS = 54,
    HEADER_BYTES = AT_MASKS + 12
};
enum { NO_COMPRESSION = 0, BIT_FIELDS = 3, SHORTEST_INFO = 40, COLOUR_BYTES = 4 };

typedef struct {
    vf_source *source;
    vf_pixel_format format;
    uint64_t offset, row_bytes;
    bool top_row_is_first;
} bitmap;

static uint32_t field(const uint8_t *header, int at)
{
    uint32_t value = 0;
    memcpy(&value, header + at, sizeof value);
    return value;
}

static vf_status read_slice(vf_context *context, vf_image *image, int64_t z, void *slice)
{
    (void)z;
    const bitmap *b = image->source;
    const uint64_t width = (uint64_t)image->size[0], height = (uint64_t)image->size[1];
    uint8_t *rows = NULL;
    VF_TRY(VF_ALLOCATE(context, rows, height * b->row_bytes, "a picture"));
    vf_status status = vf_source_read(context, b->source, b->offset, rows, height * b->row_bytes);
    for (uint64_t y = 0; y < height && status == VF_OK; y++) {
        const uint8_t *row = rows + (b->top_row_is_first ? y : height - 1 - y) * b->row_bytes;
        if (!vf_pixels_unpack(b->format, row, width, (uint8_t *)slice + y * width))
            status = vf_pixels_refuse_colour(context, image);
    }
    free(rows);
    return status;
}

static void close_bitmap(void *source)
{
    bitmap *b = source;
    vf_source_free(b->source);
    free(b);
}

static vf_status read_format(vf_context *context, const uint8_t *header, const vf_image *image,
                             vf_pixel_format *format)
{
    const unsigned bits = field(header, AT_BITS) & 0xffff;
    const uint32_t compression = field(header, AT_COMPRESSION);
    const bool has_usual_masks =
        bits == 32 && compression == BIT_FIELDS && field(header, AT_MASKS) == 0xff0000 &&
        field(header, AT_MASKS + 4) == 0xff00 && field(header, AT_MASKS + 8) == 0xff;
    if (field(header, AT_INFO) < SHORTEST_INFO ||
        (compression != NO_COMPRESSION && !has_usual_masks) ||
        (bits != 1 && bits != 4 && bits != 8 && bits != 24 && bits != 32))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s is a BMP picture that is compressed, or not Windows' kind of 1, 4, 8, "
                       "24 or 32 bits; save it as PNG or TIFF",
                       image->name);
    *format = bits > 8 ? (vf_pixel_format){8, bits / 8, 3} : (vf_pixel_format){bits, 1, 1};
    return VF_OK;
}

static vf_status read_palette(vf_context *context, const uint8_t *header, const bitmap *b,
                              vf_encoding *encoding)
{
    uint8_t colours[256][COLOUR_BYTES];
    const uint32_t stated = field(header, AT_COLOUR_COUNT), most = 1U << b->format.bits;
    const uint32_t count = stated && stated < most ? stated : most;
    VF_TRY(vf_source_read(context, b->source, AT_INFO + (uint64_t)field(header, AT_INFO), colours,
                          (uint64_t)count * COLOUR_BYTES));
    for (unsigned i = 0; i < count; i++)
        vf_encoding_add_colour(encoding, i, colours[i][2], colours[i][1], colours[i][0]);
    return VF_OK;
}

vf_status vf_bmp_open(vf_context *context, const vf_input *input, vf_image *image)
{
    bitmap *b = NULL;
    VF_TRY(VF_ALLOCATE(context, b, 1, "an image"));
    image->source = b;
    image->read_slice = read_slice;
    image->close = close_bitmap;
    uint8_t header[HEADER_BYTES] = {0};
    uint64_t got = 0;
    b->source = vf_source_keep(input->source);
    VF_TRY(vf_source_hold(context, &b->source));
    VF_TRY(vf_source_peek(context, b->source, 0, header, sizeof header, &got));
    if (got < AT_MASKS || memcmp(header, "BM", 2) != 0)
        return VF_FAIL(context, VF_BAD_INPUT, "%s does not start as a BMP file does", image->name);
    VF_TRY(read_format(context, header, image, &b->format));

    const int64_t width = (int32_t)field(header, AT_WIDTH);
    const int64_t height = (int32_t)field(header, AT_HEIGHT);
    memcpy(image->size, (int64_t[]){width, llabs(height), 1}, sizeof image->size);
    VF_TRY(vf_image_check_claim(context, image));
    b->top_row_is_first = height < 0;
    b->offset = field(header, AT_PIXEL_OFFSET);
    b->row_bytes = ((uint64_t)width * b->format.channels * b->format.bits + 31) / 32 * 4;
    if (b->offset + b->row_bytes * (uint64_t)image->size[1] > vf_source_stated_length(b->source))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s is not a whole BMP file: it is too short for %s pixels", image->name,
                       vf_text_size(image->size).text);
    image->type = VF_UINT8;
    image->encoding.bits = (int)b->format.bits;
    vf_image_set_resolution(image, field(header, AT_RESOLUTION), field(header, AT_RESOLUTION + 4));
    return b->format.channels == 1 ? read_palette(context, header, b, &image->encoding) : VF_OK;
}

/* PNG pictures, by libpng. Values are the stored ones: a palette's indices, not its colours. A
 * picture in colour is read if every pixel is grey, and transparency is ignored. */
#include "base/memory.h"
#include "base/text.h"
#include "image/formats/pixels.h"
#include "image/formats/readers.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { SLACK_BYTES = 1 << 15 };
#define TOO_MUCH "it inflates past its size"

typedef struct {
    vf_context *context;
    vf_image *image;
    uint64_t offset;
    png_structp png;
    png_infop info;
    png_bytep pixels;
    uint64_t allowance; /* So many compressed bytes may be read before the next row is complete. */
    vf_status status;
} decoder;

static void fail(png_structp png, png_const_charp reason)
{
    decoder *d = png_get_error_ptr(png);
    d->status =
        VF_FAIL(d->context, VF_BAD_INPUT, "%s is not a whole PNG file: %s", d->image->name, reason);
    png_longjmp(png, 1);
}

/* Of libpng's warnings, only those about the pixels matter. */
static void complain(png_structp png, png_const_charp reason)
{
    if (strncmp(reason, "IDAT", 4) == 0)
        fail(png, strstr(reason, "Too much") ? TOO_MUCH : reason);
}

/* libpng would inflate any excess to its end before it complained. */
static void read_bytes(png_structp png, png_bytep data, size_t bytes)
{
    decoder *d = png_get_io_ptr(png);
    if (bytes > d->allowance)
        fail(png, TOO_MUCH);
    d->allowance -= bytes;
    uint64_t got = 0;
    if ((d->status = vf_source_peek(d->context, d->image->source, d->offset, data, bytes, &got)))
        png_longjmp(png, 1);
    if (got != bytes)
        fail(png, "it ends too soon");
    d->offset += got;
}

/* An animation has an acTL chunk before its pixels, which starts with the number of frames. */
static vf_status refuse_animation(const decoder *d)
{
    png_unknown_chunkp chunk = NULL;
    if (png_get_unknown_chunks(d->png, d->info, &chunk) < 1 || chunk->size < 4 ||
        png_get_uint_32(chunk->data) < 2)
        return VF_OK;
    return VF_FAIL(d->context, VF_BAD_INPUT,
                   "%s is an animated PNG of %u frames; save them as a TIFF stack or as a folder "
                   "of slices",
                   d->image->name, png_get_uint_32(chunk->data));
}

static void describe_pixels(const decoder *d)
{
    vf_image *image = d->image;
    png_colorp palette = NULL;
    int count = 0;
    image->encoding = (vf_encoding){.bits = png_get_bit_depth(d->png, d->info)};
    if (png_get_color_type(d->png, d->info) == PNG_COLOR_TYPE_PALETTE)
        png_get_PLTE(d->png, d->info, &palette, &count);
    for (int i = 0; i < count; i++)
        vf_encoding_add_colour(&image->encoding, (unsigned)i, palette[i].red, palette[i].green,
                               palette[i].blue);
    png_uint_32 across = 0, down = 0;
    png_get_pHYs(d->png, d->info, &across, &down, NULL);
    vf_image_set_resolution(image, across, down);
}

static vf_status read_header(decoder *d)
{
    vf_image *image = d->image;
    png_set_read_fn(d->png, d, read_bytes);
    png_set_keep_unknown_chunks(d->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(d->png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep) "acTL", 1);
    png_set_keep_unknown_chunks(d->png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "pHYs", 1);
    png_read_info(d->png, d->info);
    VF_TRY(refuse_animation(d));
    const int64_t size[3] = {png_get_image_width(d->png, d->info),
                             png_get_image_height(d->png, d->info), 1};
    const vf_voxel_type type = png_get_bit_depth(d->png, d->info) == 16 ? VF_UINT16 : VF_UINT8;
    if (image->size[0] && (memcmp(size, image->size, sizeof size) != 0 || type != image->type))
        return VF_FAIL(d->context, VF_DISK_FAILURE, "%s changed while it was open", image->name);
    memcpy(image->size, size, sizeof size);
    image->type = type;
    if (png_get_rowbytes(d->png, d->info) * (uint64_t)size[1] / VF_DEFLATE_RATIO >
        vf_source_stated_length(image->source))
        return VF_FAIL(d->context, VF_BAD_INPUT,
                       "%s is not a whole PNG file: it is too short for %s pixels", image->name,
                       vf_text_size(size).text);
    return VF_OK;
}

static vf_status read_pixels(decoder *d, uint8_t *slice)
{
    png_set_packing(d->png);
    png_set_swap(d->png);
    const int passes = png_set_interlace_handling(d->png);
    png_read_update_info(d->png, d->info);
    const uint64_t row_bytes = png_get_rowbytes(d->png, d->info),
                   rows = (uint64_t)d->image->size[1];
    const unsigned channels = png_get_channels(d->png, d->info);
    if (channels > 1)
        VF_TRY(VF_ALLOCATE(d->context, d->pixels, rows * row_bytes, "a picture"));
    for (int pass = 0; pass < passes; pass++)
        for (uint64_t y = 0; y < rows; y++) {
            d->allowance = 2 * row_bytes + SLACK_BYTES;
            png_read_row(d->png, (channels > 1 ? d->pixels : slice) + y * row_bytes, NULL);
        }
    const vf_pixel_format format = {png_get_bit_depth(d->png, d->info), channels,
                                    channels >= 3 ? 3 : 1};
    if (channels > 1 &&
        !vf_pixels_unpack(format, d->pixels, rows * (uint64_t)d->image->size[0], slice))
        return vf_pixels_refuse_colour(d->context, d->image);
    return VF_OK;
}

static vf_status decode(decoder *d, uint8_t *slice)
{
    if (setjmp(png_jmpbuf(d->png)))
        return d->status;
    VF_TRY(read_header(d));
    if (slice)
        return read_pixels(d, slice);
    describe_pixels(d);
    return VF_OK;
}

/* Without a `slice`, it reads only the header. */
static vf_status read_slice(vf_context *context, vf_image *image, int64_t z, void *slice)
{
    (void)z;
    decoder d = {context, image, .allowance = UINT64_MAX};
    d.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &d, fail, complain);
    d.info = png_create_info_struct(d.png);
    const vf_status status =
        d.info ? decode(&d, slice)
               : VF_FAIL(context, VF_NO_MEMORY, "not enough memory for a picture");
    png_destroy_read_struct(&d.png, &d.info, NULL);
    free(d.pixels);
    return status;
}

static void close_picture(void *source)
{
    vf_source_free(source);
}

vf_status vf_png_open(vf_context *context, const vf_input *input, vf_image *image)
{
    vf_source *source = vf_source_keep(input->source);
    const vf_status status = vf_source_hold(context, &source);
    image->source = source;
    image->read_slice = read_slice;
    image->close = close_picture;
    VF_TRY(status);
    return read_slice(context, image, 0, NULL);
}

/* PNG pictures, by libpng. Values are the stored ones: a palette's indices, not its colours. A
 * picture in colour is read if every pixel is grey, and transparency is ignored. */
#include "base/memory.h"
#include "base/text.h"
#include "image/image.h"
#include "image/source.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { SLACK_BYTES = 1 << 15 };
#define TOO_MUCH "it inflates past its size"

typedef struct {
    vf_context *context;
    vf_image *image;
    FILE *file;
    png_structp png;
    png_infop info;
    png_bytep pixels;
    uint64_t allowance; /* of compressed bytes, until the next row is complete */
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
    if (fread(data, 1, bytes, d->file) != bytes)
        fail(png, "it ends too soon");
}

static vf_status read_header(decoder *d)
{
    vf_image *image = d->image;
    struct stat about;
    png_set_read_fn(d->png, d, read_bytes);
    png_set_keep_unknown_chunks(d->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(d->png, d->info);
    const int64_t size[3] = {png_get_image_width(d->png, d->info),
                             png_get_image_height(d->png, d->info), 1};
    const vf_voxel_type type = png_get_bit_depth(d->png, d->info) == 16 ? VF_UINT16 : VF_UINT8;
    if (image->size[0] && (memcmp(size, image->size, sizeof size) != 0 || type != image->type))
        return VF_FAIL(d->context, VF_DISK_FAILURE, "%s changed while it was open", image->name);
    memcpy(image->size, size, sizeof size);
    image->type = type;
    if (fstat(fileno(d->file), &about) == 0 &&
        (int64_t)png_get_rowbytes(d->png, d->info) * size[1] / VF_DEFLATE_RATIO > about.st_size)
        return VF_FAIL(d->context, VF_BAD_INPUT,
                       "%s is not a whole PNG file: it is too short for %s pixels", image->name,
                       vf_text_size(size).text);
    return VF_OK;
}

static vf_status keep_grey(const decoder *d, size_t channels, uint8_t *slice)
{
    const size_t width = vf_voxel_bytes(d->image->type);
    const png_byte *pixel = d->pixels;
    for (uint64_t at = 0; at < vf_image_slice_bytes(d->image);
         at += width, pixel += channels * width) {
        if (channels >= 3 && memcmp(pixel, pixel + width, 2 * width) != 0)
            return VF_FAIL(d->context, VF_BAD_INPUT,
                           "%s is in colour; save it with one grey channel", d->image->name);
        memcpy(slice + at, pixel, width);
    }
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
    const size_t channels = png_get_channels(d->png, d->info);
    if (channels > 1)
        VF_TRY(VF_ALLOCATE(d->context, d->pixels, rows * row_bytes, "a picture"));
    for (int pass = 0; pass < passes; pass++)
        for (uint64_t y = 0; y < rows; y++) {
            d->allowance = 2 * row_bytes + SLACK_BYTES;
            png_read_row(d->png, (channels > 1 ? d->pixels : slice) + y * row_bytes, NULL);
        }
    return channels > 1 ? keep_grey(d, channels, slice) : VF_OK;
}

static vf_status decode(decoder *d, uint8_t *slice)
{
    if (setjmp(png_jmpbuf(d->png)))
        return d->status;
    VF_TRY(read_header(d));
    return slice ? read_pixels(d, slice) : VF_OK;
}

/* Without a `slice`, it reads only the header. */
static vf_status read_slice(vf_context *context, vf_image *image, int64_t z, void *slice)
{
    (void)z;
    decoder d = {context, image, fopen(image->name, "rbe"), .allowance = UINT64_MAX};
    if (!d.file)
        return VF_FAIL(context, VF_BAD_INPUT, "cannot open %s: %s", image->name, strerror(errno));
    d.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &d, fail, complain);
    d.info = png_create_info_struct(d.png);
    const vf_status status =
        d.info ? decode(&d, slice)
               : VF_FAIL(context, VF_NO_MEMORY, "not enough memory for a picture");
    png_destroy_read_struct(&d.png, &d.info, NULL);
    free(d.pixels);
    fclose(d.file);
    return status;
}

vf_status vf_png_open(vf_context *context, const vf_open_options *options, vf_image *image)
{
    (void)options;
    image->read_slice = read_slice;
    return read_slice(context, image, 0, NULL);
}

/* TIFF stacks, by libtiff: each page is a z slice. Values are the stored ones, whatever the
 * photometric tag or a palette says about showing them. */
#include "base/memory.h"
#include "base/text.h"
#include "image/array.h"
#include "image/tiff_description.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <tiffio.h>

typedef struct {
    uint32_t width, height;
    uint16_t bits, samples, format;
} page_shape;

typedef struct {
    TIFF *tiff;
    page_shape shape;
    uint64_t *pages; /* where each slice's directory lies */
    int64_t page_count;
} tiff_file;

/* libtiff before 4.5 has only process-wide handlers, which must be set or it prints. */
static _Thread_local char first_error[256];

__attribute__((format(printf, 2, 0))) static void keep_error(const char *module, const char *format,
                                                             va_list values)
{
    (void)module;
    if (!first_error[0])
        vsnprintf(first_error, sizeof first_error, format, values);
}

typedef struct {
    TIFFErrorHandler error, warning;
} handlers;

static handlers handlers_replace(handlers with)
{
    first_error[0] = '\0';
    return (handlers){TIFFSetErrorHandler(with.error), TIFFSetWarningHandler(with.warning)};
}

static vf_status damaged(vf_context *context, const vf_image *image, int64_t page)
{
    return VF_FAIL(context, VF_BAD_INPUT, "%s is not a whole TIFF file: page %" PRId64 ": %s",
                   image->name, page + 1, first_error[0] ? first_error : "data is missing");
}

static page_shape shape_of_page(TIFF *tiff)
{
    page_shape shape = {0};
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &shape.width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &shape.height);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &shape.bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &shape.samples);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &shape.format);
    return shape;
}

/* Copies a row of a strip or tile, widening samples of 1, 2 or 4 bits to bytes. */
static void copy_row(uint8_t *to, const uint8_t *from, uint64_t count, unsigned bits)
{
    if (bits >= 8) {
        memcpy(to, from, count * (bits / 8));
        return;
    }
    for (uint64_t i = 0; i < count; i++)
        to[i] = (uint8_t)((from[i * bits / 8] >> (8 - bits - i * bits % 8)) & ((1U << bits) - 1));
}

/* Whether the file is long enough for so many bytes of pixels, compressed as its current page is.
 */
static bool could_hold(TIFF *tiff, uint64_t bytes)
{
    uint16_t compression = 0;
    struct stat about;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    const bool modest = compression == COMPRESSION_LZW || compression == COMPRESSION_PACKBITS ||
                        compression == COMPRESSION_DEFLATE ||
                        compression == COMPRESSION_ADOBE_DEFLATE;
    const uint64_t best_ratio = compression == COMPRESSION_NONE ? 1 : modest ? 4096 : 65536;
    return fstat(TIFFFileno(tiff), &about) == 0 && bytes / best_ratio <= (uint64_t)about.st_size;
}

/* A strip is read as a tile that is as wide as the page. */
static vf_status read_page(vf_context *context, vf_image *image, int64_t z, uint8_t *slice)
{
    const tiff_file *file = image->source;
    TIFF *tiff = file->tiff;
    if (!TIFFSetSubDirectory(tiff, file->pages[z]))
        return damaged(context, image, z);
    const page_shape page = file->shape;
    const bool tiled = TIFFIsTiled(tiff);
    uint32_t width = page.width, height = 0;
    TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &width);
    TIFFGetFieldDefaulted(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &height);
    const uint64_t row_bytes = ((uint64_t)width * page.bits + 7) / 8;
    const tmsize_t block_bytes = tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    if (block_bytes <= 0 || !width || !height || !could_hold(tiff, (uint64_t)block_bytes))
        return damaged(context, image, z);

    uint8_t *block = NULL;
    vf_status status = VF_ALLOCATE(context, block, (uint64_t)block_bytes, "a TIFF strip");
    uint32_t index = 0;
    for (uint64_t y = 0; y < page.height && status == VF_OK; y += height)
        for (uint64_t x = 0; x < page.width && status == VF_OK; x += width, index++) {
            const uint64_t rows = VF_MIN(height, page.height - y);
            const tmsize_t got = tiled ? TIFFReadEncodedTile(tiff, index, block, block_bytes)
                                       : TIFFReadEncodedStrip(tiff, index, block, block_bytes);
            if (got < (tmsize_t)(rows * row_bytes))
                status = damaged(context, image, z);
            for (uint64_t row = 0; row < rows && status == VF_OK; row++)
                copy_row(slice + ((y + row) * page.width + x) * vf_voxel_bytes(image->type),
                         block + row * row_bytes, VF_MIN(width, page.width - x), page.bits);
        }
    free(block);
    return status;
}

static vf_status read_slice(vf_context *context, vf_image *image, int64_t z, void *slice)
{
    const handlers previous = handlers_replace((handlers){keep_error, NULL});
    const vf_status status = read_page(context, image, z, slice);
    handlers_replace(previous);
    return status;
}

static void close_file(void *source)
{
    tiff_file *file = source;
    if (file->tiff)
        TIFFClose(file->tiff);
    free(file->pages);
    free(file);
}

static vf_status set_voxel_type(vf_context *context, vf_image *image, page_shape shape)
{
    static const struct {
        uint16_t format, bits;
        vf_voxel_type type;
    } types[] = {
        {SAMPLEFORMAT_UINT, 1, VF_UINT8},      {SAMPLEFORMAT_UINT, 2, VF_UINT8},
        {SAMPLEFORMAT_UINT, 4, VF_UINT8},      {SAMPLEFORMAT_UINT, 8, VF_UINT8},
        {SAMPLEFORMAT_UINT, 16, VF_UINT16},    {SAMPLEFORMAT_UINT, 32, VF_UINT32},
        {SAMPLEFORMAT_INT, 8, VF_INT8},        {SAMPLEFORMAT_INT, 16, VF_INT16},
        {SAMPLEFORMAT_INT, 32, VF_INT32},      {SAMPLEFORMAT_IEEEFP, 32, VF_FLOAT32},
        {SAMPLEFORMAT_IEEEFP, 64, VF_FLOAT64}, {SAMPLEFORMAT_UINT, 64, VF_UINT64},
        {SAMPLEFORMAT_INT, 64, VF_INT64},
    };
    if (shape.samples != 1)
        return VF_FAIL(
            context, VF_BAD_INPUT,
            "%s has %d channels, as a colour picture does; save it with one grey channel",
            image->name, shape.samples);
    for (size_t i = 0; i < VF_COUNT(types); i++)
        if (types[i].format == shape.format && types[i].bits == shape.bits) {
            image->type = types[i].type;
            return VF_OK;
        }
    return VF_FAIL(context, VF_BAD_INPUT,
                   "%s has %d-bit samples of TIFF format %d; save it with integers of 8 to 64 bits "
                   "or floats of 32 or 64",
                   image->name, shape.bits, shape.format);
}

static vf_status list_pages(vf_context *context, vf_image *image, tiff_file *file)
{
    do {
        uint32_t kind = 0;
        TIFFGetField(file->tiff, TIFFTAG_SUBFILETYPE, &kind);
        if (file->page_count > 0 && (kind & FILETYPE_REDUCEDIMAGE))
            continue; /* a thumbnail */
        const page_shape shape = shape_of_page(file->tiff), first = file->shape;
        if (shape.width != first.width || shape.height != first.height ||
            shape.bits != first.bits || shape.samples != 1 || shape.format != first.format)
            return VF_FAIL(context, VF_BAD_INPUT,
                           "the pages of %s differ: page 1 is %ux%u with %d bits a pixel and page "
                           "%" PRId64 " is %ux%u with %d",
                           image->name, first.width, first.height, first.bits, file->page_count + 1,
                           shape.width, shape.height, shape.bits * shape.samples);
        if (file->page_count % 1024 == 0) {
            uint64_t *pages =
                realloc(file->pages, (size_t)(file->page_count + 1024) * sizeof *pages);
            if (!pages)
                return VF_FAIL(context, VF_NO_MEMORY, "not enough memory to list the TIFF pages");
            file->pages = pages;
        }
        file->pages[file->page_count++] = TIFFCurrentDirOffset(file->tiff);
        first_error[0] = '\0';
    } while (TIFFReadDirectory(file->tiff));
    /* The end of the list and a broken link in it both stop the loop. */
    return first_error[0] ? damaged(context, image, file->page_count) : VF_OK;
}

/* Past 4 GB ImageJ, and tifffile if asked, write one page's header and then all the slices in
 * order. */
static vf_status attach_headless_stack(vf_context *context, vf_image *image, tiff_file *file)
{
    uint16_t compression = 0;
    TIFFGetFieldDefaulted(file->tiff, TIFFTAG_COMPRESSION, &compression);
    const uint64_t offset = TIFFGetStrileOffset(file->tiff, 0);
    const uint64_t bytes = vf_image_slice_bytes(image) * (uint64_t)image->size[2];
    struct stat about;
    if (file->page_count != 1 || compression != COMPRESSION_NONE || file->shape.bits < 8 ||
        TIFFIsTiled(file->tiff) || fstat(TIFFFileno(file->tiff), &about) != 0 ||
        offset > (uint64_t)about.st_size || bytes > (uint64_t)about.st_size - offset)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s is not a whole TIFF file: its header says %s, and slices are missing",
                       image->name, vf_text_size(image->size).text);
    return vf_array_open(
        context, image, image->name, offset, false, false,
        (vf_array_layout){.big_endian = TIFFIsBigEndian(file->tiff), .more_may_follow = true});
}

/* Reads the first page's tags and counts the pages. */
static vf_status survey_stack(vf_context *context, vf_image *image, tiff_file *file,
                              const char *description)
{
    float tags[2] = {0, 0};
    int64_t claimed = 1;
    TIFFGetField(file->tiff, TIFFTAG_XRESOLUTION, &tags[0]);
    TIFFGetField(file->tiff, TIFFTAG_YRESOLUTION, &tags[1]);
    memcpy(image->size, (int64_t[]){file->shape.width, file->shape.height, 1}, sizeof image->size);
    VF_TRY(vf_image_check_claim(context, image));
    if (!could_hold(file->tiff, (uint64_t)(image->size[0] * image->size[1]) * file->shape.bits / 8))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s is not a whole TIFF file: it is too short for a page of %s", image->name,
                       vf_text_size(image->size).text);
    VF_TRY(vf_description_slices(context, description, image, &claimed));
    VF_TRY(list_pages(context, image, file));
    image->size[2] = VF_MAX(file->page_count, claimed);
    VF_TRY(vf_image_check_claim(context, image));
    vf_description_spacing(description, (double[]){tags[0], tags[1]}, image);
    return claimed > file->page_count ? attach_headless_stack(context, image, file) : VF_OK;
}

static vf_status open_stack(vf_context *context, vf_image *image)
{
    tiff_file *file = NULL;
    VF_TRY(VF_ALLOCATE(context, file, 1, "an image"));
    image->source = file;
    image->read_slice = read_slice;
    image->close = close_file;
    file->tiff = TIFFOpen(image->name, "rm"); /* m: a mapped file would count as memory in use */
    if (!file->tiff)
        return damaged(context, image, 0);

    file->shape = shape_of_page(file->tiff);
    VF_TRY(set_voxel_type(context, image, file->shape));
    uint32_t depth = 1;
    TIFFGetField(file->tiff, TIFFTAG_IMAGEDEPTH, &depth);
    if (depth > 1)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s has %u slices in one page; save it with a page for each slice",
                       image->name, depth);
    char *description = ""; /* libtiff's lasts only until the next page */
    TIFFGetField(file->tiff, TIFFTAG_IMAGEDESCRIPTION, &description);
    if (!(description = strdup(description)))
        return VF_FAIL(context, VF_NO_MEMORY, "not enough memory for an image");
    const vf_status status = survey_stack(context, image, file, description);
    free(description);
    return status;
}

vf_status vf_tiff_open(vf_context *context, const vf_open_options *options, vf_image *image)
{
    (void)options;
    const handlers previous = handlers_replace((handlers){keep_error, NULL});
    const vf_status status = open_stack(context, image);
    handlers_replace(previous);
    return status;
}

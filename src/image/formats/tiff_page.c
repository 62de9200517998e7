/* One page of a TIFF file. Values are the stored ones, whatever the photometric tag or a palette
 * says about showing them. */
#include "image/formats/tiff_page.h"

#include "base/memory.h"
#include "image/formats/pixels.h"

#include <stdlib.h>
#include <string.h>

vf_tiff_page vf_tiff_page_of(TIFF *tiff)
{
    vf_tiff_page page = {.depth = 1, .photometric = PHOTOMETRIC_MINISBLACK};
    uint16_t layout = 0, extra_count = 0, *extras = NULL;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &page.width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &page.height);
    TIFFGetField(tiff, TIFFTAG_IMAGEDEPTH, &page.depth);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &page.photometric);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &page.bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &page.channels);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &page.format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &page.compression);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &layout);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    const bool has_alpha = extra_count > 0 && extras[extra_count - 1] != EXTRASAMPLE_UNSPECIFIED;
    page.colours = (uint16_t)VF_MAX(page.channels - has_alpha, 1);
    page.has_planes = layout == PLANARCONFIG_SEPARATE;
    if (page.photometric == PHOTOMETRIC_YCBCR && page.compression == COMPRESSION_JPEG &&
        !page.has_planes && TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
        page.photometric = PHOTOMETRIC_RGB;
    return page;
}

static const char *lossy_name(uint16_t compression)
{
    switch (compression) {
    case COMPRESSION_JPEG:
    case COMPRESSION_OJPEG:
        return "JPEG";
    case COMPRESSION_WEBP:
        return "WebP";
    case COMPRESSION_LERC:
        return "LERC";
    case COMPRESSION_PIXARLOG:
        return "PixarLog";
    default:
        return NULL;
    }
}

vf_encoding vf_tiff_page_encoding(TIFF *tiff)
{
    const vf_tiff_page page = vf_tiff_page_of(tiff);
    vf_encoding encoding = {page.bits, page.photometric == PHOTOMETRIC_MINISWHITE,
                            .lossy = lossy_name(page.compression)};
    uint16_t *red = NULL, *green = NULL, *blue = NULL;
    if (page.photometric == PHOTOMETRIC_PALETTE && page.bits >= 1 && page.bits <= 16 &&
        TIFFGetField(tiff, TIFFTAG_COLORMAP, &red, &green, &blue))
        for (unsigned i = 0; i < 1U << page.bits; i++)
            vf_encoding_add_colour(&encoding, i, red[i] >> 8, green[i] >> 8, blue[i] >> 8);
    return encoding;
}

bool vf_tiff_page_could_hold(TIFF *tiff, uint64_t bytes)
{
    uint16_t compression = 0;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    const bool modest = compression == COMPRESSION_LZW || compression == COMPRESSION_PACKBITS ||
                        compression == COMPRESSION_DEFLATE ||
                        compression == COMPRESSION_ADOBE_DEFLATE;
    const uint64_t best_ratio = compression == COMPRESSION_NONE ? 1 : modest ? 4096 : 65536;
    return bytes / best_ratio <= TIFFGetSizeProc(tiff)(TIFFClientdata(tiff));
}

/* A strip is read as a tile that is as wide as the page. */
typedef struct {
    const vf_tiff *file;
    const vf_image *image;
    int64_t z;
    vf_pixel_format format;
    uint32_t width, height; /* They measure one tile. */
    uint32_t next;          /* The tiles of one plane follow those of the plane before. */
    tmsize_t bytes;
    uint8_t *pixels;
} tiling;

static vf_status read_plane(vf_context *context, tiling *t, uint8_t *voxels)
{
    TIFF *tiff = t->file->tiff;
    const uint64_t width = (uint64_t)t->image->size[0], height = (uint64_t)t->image->size[1];
    const uint64_t row_bytes = ((uint64_t)t->width * t->format.channels * t->format.bits + 7) / 8;
    for (uint64_t y = 0; y < height; y += t->height)
        for (uint64_t x = 0; x < width; x += t->width, t->next++) {
            const uint64_t rows = VF_MIN(t->height, height - y);
            const tmsize_t got = TIFFIsTiled(tiff)
                                     ? TIFFReadEncodedTile(tiff, t->next, t->pixels, t->bytes)
                                     : TIFFReadEncodedStrip(tiff, t->next, t->pixels, t->bytes);
            if (got < 0 || (uint64_t)got / rows < row_bytes)
                return vf_tiff_refuse_damage(context, t->file, t->image, t->z);
            for (uint64_t row = 0; row < rows; row++)
                if (!vf_pixels_unpack(
                        t->format, t->pixels + row * row_bytes, VF_MIN(t->width, width - x),
                        voxels + ((y + row) * width + x) * vf_voxel_bytes(t->image->type)))
                    return vf_pixels_refuse_colour(context, t->image);
        }
    return VF_OK;
}

static vf_status compare_planes(vf_context *context, tiling *t, int planes, const uint8_t *first)
{
    const uint64_t bytes = vf_image_slice_bytes(t->image);
    uint8_t *voxels = NULL;
    vf_status status = VF_ALLOCATE(context, voxels, bytes, "an image slice");
    for (int plane = 1; plane < planes && status == VF_OK; plane++) {
        status = read_plane(context, t, voxels);
        if (status == VF_OK && memcmp(voxels, first, bytes) != 0)
            status = vf_pixels_refuse_colour(context, t->image);
    }
    free(voxels);
    return status;
}

vf_status vf_tiff_page_read(vf_context *context, const vf_tiff *file, const vf_image *image,
                            int64_t z, uint8_t *slice)
{
    TIFF *tiff = file->tiff;
    const vf_tiff_page page = vf_tiff_page_of(tiff);
    const bool tiled = TIFFIsTiled(tiff);
    tiling t = {file, image, z, {page.bits, page.channels, page.colours}, .width = page.width};
    if (page.has_planes)
        t.format.channels = t.format.colours = 1;
    TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &t.width);
    TIFFGetFieldDefaulted(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &t.height);
    t.bytes = tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    if (t.bytes <= 0 || !t.width || !t.height || page.bits != image->encoding.bits ||
        !vf_tiff_page_could_hold(tiff, (uint64_t)t.bytes))
        return vf_tiff_refuse_damage(context, file, image, z);

    vf_status status = VF_ALLOCATE(context, t.pixels, (uint64_t)t.bytes, "a TIFF strip");
    if (status == VF_OK)
        status = read_plane(context, &t, slice);
    if (status == VF_OK && page.has_planes && page.colours > 1)
        status = compare_planes(context, &t, page.colours, slice);
    free(t.pixels);
    return status;
}

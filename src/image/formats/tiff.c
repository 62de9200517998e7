/* TIFF stacks, by libtiff: which pages of a file are the slices along z. */
#include "base/memory.h"
#include "base/text.h"
#include "image/formats/array.h"
#include "image/formats/readers.h"
#include "image/formats/tiff_description.h"
#include "image/formats/tiff_page.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    vf_source *source;
    vf_tiff file;
    vf_tiff_page first;
    vf_tiff_contents contents;
    uint64_t *directories; /* Each slice's directory lies at this offset. */
    char *description;
} stack;

static vf_status read_slice(vf_context *context, vf_image *image, int64_t z, void *slice)
{
    const stack *s = image->source;
    vf_tiff file = {0};
    vf_status status = vf_tiff_open_source(context, image, s->source, false, &file);
    if (status == VF_OK)
        status = TIFFSetSubDirectory(file.tiff, s->directories[z])
                     ? vf_tiff_page_read(context, &file, image, z, slice)
                     : vf_tiff_refuse_damage(context, &file, image, z);
    vf_tiff_close(&file);
    return status;
}

static void close_stack(void *source)
{
    stack *s = source;
    vf_tiff_close(&s->file);
    vf_source_free(s->source);
    free(s->directories);
    free(s->description);
    free(s);
}

static vf_status set_voxel_type(vf_context *context, vf_image *image, vf_tiff_page page)
{
    static const struct {
        uint16_t format, fewest_bits, most_bits;
        vf_voxel_type type;
    } types[] = {
        {SAMPLEFORMAT_UINT, 1, 8, VF_UINT8},       {SAMPLEFORMAT_UINT, 9, 16, VF_UINT16},
        {SAMPLEFORMAT_UINT, 32, 32, VF_UINT32},    {SAMPLEFORMAT_UINT, 64, 64, VF_UINT64},
        {SAMPLEFORMAT_INT, 8, 8, VF_INT8},         {SAMPLEFORMAT_INT, 16, 16, VF_INT16},
        {SAMPLEFORMAT_INT, 32, 32, VF_INT32},      {SAMPLEFORMAT_INT, 64, 64, VF_INT64},
        {SAMPLEFORMAT_IEEEFP, 32, 32, VF_FLOAT32}, {SAMPLEFORMAT_IEEEFP, 64, 64, VF_FLOAT64},
    };
    for (size_t i = 0; i < VF_COUNT(types); i++)
        if (types[i].format == page.format && types[i].fewest_bits <= page.bits &&
            page.bits <= types[i].most_bits) {
            image->type = types[i].type;
            return VF_OK;
        }
    return VF_FAIL(context, VF_BAD_INPUT,
                   "%s has %d-bit samples of TIFF format %d; save it with integers of 8, 16, 32 or "
                   "64 bits or floats of 32 or 64",
                   image->name, page.bits, page.format);
}

static vf_status check_readable(vf_context *context, const vf_image *image, vf_tiff_page page)
{
    if (page.depth > 1)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s has %u slices in one page; save it with a page for each slice",
                       image->name, page.depth);
    if (page.channels > 1 && page.photometric > PHOTOMETRIC_PALETTE)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s has %d channels of colour other than RGB; save it with one grey channel",
                       image->name, page.channels);
    if (!TIFFIsCODECConfigured(page.compression))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s has TIFF's compression number %d, which this libtiff lacks; save it "
                       "with deflate or none",
                       image->name, page.compression);
    return VF_OK;
}

static const char *description_of(TIFF *tiff)
{
    const char *description = "";
    TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &description);
    return description;
}

/* libtiff's copy lasts only until the next page. */
static vf_status keep_description(vf_context *context, stack *s)
{
    free(s->description);
    return vf_text_copy(context, description_of(s->file.tiff), &s->description);
}

static vf_status take_first_slice(vf_context *context, vf_image *image, stack *s, vf_tiff_page page)
{
    TIFF *tiff = s->file.tiff;
    float across = 0, down = 0;
    TIFFGetField(tiff, TIFFTAG_XRESOLUTION, &across);
    TIFFGetField(tiff, TIFFTAG_YRESOLUTION, &down);
    s->first = page;
    s->contents =
        (vf_tiff_contents){page.width, page.height, page.channels, .resolution = {across, down}};
    image->encoding = vf_tiff_page_encoding(tiff);
    memcpy(image->size, (int64_t[]){page.width, page.height, 1}, sizeof image->size);
    VF_TRY(set_voxel_type(context, image, page));
    VF_TRY(vf_image_check_claim(context, image));
    if (!vf_tiff_page_could_hold(tiff, (uint64_t)page.width * page.height * page.bits / 8))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s is not a whole TIFF file: it is too short for a page of %s", image->name,
                       vf_text_size(image->size).text);
    /* Without a description of its own, it takes that of a thumbnail before it. */
    return description_of(tiff)[0] ? keep_description(context, s) : VF_OK;
}

static vf_status check_like_first(vf_context *context, const vf_image *image, stack *s,
                                  vf_tiff_page page)
{
    const vf_tiff_page first = s->first;
    char name[32] = "";
    vf_text_append(name, sizeof name, "page %" PRId64, s->contents.pages + 1);
    if (page.width != first.width || page.height != first.height || page.bits != first.bits ||
        page.format != first.format)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "the pages of %s differ: page 1 is %ux%u with %d bits a pixel and %s is "
                       "%ux%u with %d%s; save one volume of it",
                       image->name, first.width, first.height, first.bits, name, page.width,
                       page.height, page.bits,
                       page.format != first.format ? " of another type" : "");
    s->contents.has_later_series |=
        vf_description_starts_series(description_of(s->file.tiff), &s->contents);
    return vf_encoding_compare(context, image->name, "page 1", image->encoding, name,
                               vf_tiff_page_encoding(s->file.tiff));
}

static vf_status add_slice(vf_context *context, vf_image *image, stack *s)
{
    const vf_tiff_page page = vf_tiff_page_of(s->file.tiff);
    const int64_t count = s->contents.pages;
    VF_TRY(check_readable(context, image, page));
    VF_TRY(count == 0 ? take_first_slice(context, image, s, page)
                      : check_like_first(context, image, s, page));
    VF_TRY(VF_GROW(context, s->directories, (size_t)count, "a list of TIFF pages"));
    s->directories[s->contents.pages++] = TIFFCurrentDirOffset(s->file.tiff);
    return VF_OK;
}

/* Lists the pages from the current one on, but for those of the kinds in `skipped`. */
static vf_status list_slices(vf_context *context, vf_image *image, stack *s, uint32_t skipped)
{
    do {
        uint32_t kind = 0;
        TIFFGetField(s->file.tiff, TIFFTAG_SUBFILETYPE, &kind);
        if (!(kind & skipped))
            VF_TRY(add_slice(context, image, s));
        s->file.error[0] = '\0';
    } while (TIFFReadDirectory(s->file.tiff));
    /* The end of the list and a broken link in it both stop the loop. */
    return s->file.error[0] ? vf_tiff_refuse_damage(context, &s->file, image, s->contents.pages)
                            : VF_OK;
}

/* Past 4 GB ImageJ, and tifffile if asked, write one page's header and then all the slices in
 * order. */
static vf_status attach_headless_stack(vf_context *context, vf_image *image, const stack *s)
{
    TIFF *tiff = s->file.tiff;
    const bool is_plain = s->contents.pages == 1 && s->first.compression == COMPRESSION_NONE &&
                          s->first.bits % 8 == 0 && s->first.channels == 1 &&
                          TIFFSetSubDirectory(tiff, s->directories[0]) && !TIFFIsTiled(tiff);
    const uint64_t offset = is_plain ? TIFFGetStrileOffset(tiff, 0) : 0;
    const uint64_t bytes = vf_image_slice_bytes(image) * (uint64_t)image->size[2];
    const uint64_t length = vf_source_stated_length(s->source);
    if (!is_plain || offset > length || bytes > length - offset)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s is not a whole TIFF file: its header says %s, and slices are missing",
                       image->name, vf_text_size(image->size).text);
    return vf_array_attach(
        context, image, s->source,
        (vf_array_layout){offset, .big_endian = TIFFIsBigEndian(tiff), .more_may_follow = true});
}

vf_status vf_tiff_open(vf_context *context, const vf_input *input, vf_image *image)
{
    stack *s = NULL;
    VF_TRY(VF_ALLOCATE(context, s, 1, "an image"));
    image->source = s;
    image->read_slice = read_slice;
    image->reads_in_parallel = true;
    image->close = close_stack;
    s->source = vf_source_keep(input->source);
    VF_TRY(vf_source_hold(context, &s->source));
    VF_TRY(vf_tiff_open_source(context, image, s->source, true, &s->file));
    VF_TRY(keep_description(context, s));
    VF_TRY(list_slices(context, image, s, FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
    if (s->contents.pages == 0) { /* A level that was taken out of a pyramid has no other pages. */
        if (!TIFFSetDirectory(s->file.tiff, 0))
            return vf_tiff_refuse_damage(context, &s->file, image, 0);
        VF_TRY(list_slices(context, image, s, 0));
    }
    VF_TRY(vf_description_apply(context, s->description, &s->contents, image));
    VF_TRY(vf_image_check_claim(context, image));
    if (image->encoding.lossy)
        vf_image_warn(image,
                      "the pixels are compressed by %s, which can change values and so blur "
                      "labels; use a lossless copy",
                      image->encoding.lossy);
    return image->size[2] > s->contents.pages ? attach_headless_stack(context, image, s) : VF_OK;
}

/* Finds a file's format, and opens it with that format's reader. */
#include "base/memory.h"
#include "base/text.h"
#include "image/image.h"
#include "image/source.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define MAGIC(bytes) bytes, sizeof(bytes) - 1
#define TAR_MAGIC "ustar"
enum {
    TAR_MAGIC_AT = 257,
    START_BYTES = TAR_MAGIC_AT + sizeof TAR_MAGIC,
    SMALL_PICTURE_BYTES = 32 << 20
};

typedef struct {
    const char *name;
    const char *suffix;
    const char *magic;
    size_t magic_length;
    vf_image_opener open; /* NULL for a format that is recognised but not read */
    const char *advice;
} format;

static const format formats[] = {
    {"raw", ".raw", MAGIC(""), vf_raw_open, NULL},
    {"TIFF", ".tif", MAGIC("II*\0"), vf_tiff_open, NULL},
    {"TIFF", ".tiff", MAGIC("MM\0*"), vf_tiff_open, NULL},
    {"TIFF", ".btf", MAGIC("II+\0"), vf_tiff_open, NULL},
    {"TIFF", ".tf8", MAGIC("MM\0+"), vf_tiff_open, NULL},
    {"PNG", ".png", MAGIC("\x89PNG"), vf_png_open, NULL},
    {"NumPy", ".npy", MAGIC("\x93NUMPY"), vf_npy_open, NULL},
    {"MetaImage", ".mhd", MAGIC("ObjectType"), vf_metaimage_open, NULL},
    {"MetaImage", ".mha", MAGIC("NDims"), vf_metaimage_open, NULL},
    {"NRRD", ".nrrd", MAGIC("NRRD000"), vf_nrrd_open, NULL},
    {"NRRD", ".nhdr", MAGIC(""), vf_nrrd_open, NULL},
    {"gzip", ".gz", MAGIC("\x1f\x8b\x08"), NULL, "unpack it first"},
    {"a tar archive", ".tar", MAGIC(""), NULL, "unpack it first"},
    {"a NumPy archive", ".npz", MAGIC(""), NULL, "save the one array with numpy.save"},
    {"a zip archive", ".zip", MAGIC("PK\3\4"), NULL, "unpack it first"},
    {"HDF5", ".h5", MAGIC("\x89HDF"), NULL, "read it in Python and pass the array"},
    {"NIfTI", ".nii", MAGIC(""), NULL, "save it as NRRD or MetaImage"},
    {"JPEG, which blurs labels", ".jpg", MAGIC("\xff\xd8\xff\xe0"), NULL, "save it as PNG or TIFF"},
    {"a BMP picture", ".bmp", MAGIC(""), NULL, "save it as PNG or TIFF"},
};
static const format folder_format = {.name = "slices", .open = vf_folder_open};

bool vf_has_suffix(const char *name, const char *suffix)
{
    return strlen(name) >= strlen(suffix) &&
           strcasecmp(name + strlen(name) - strlen(suffix), suffix) == 0;
}

/* The suffix decides, since raw voxels can start with anything; then the first bytes; then raw. */
static const format *format_of(const char *name, const char start[START_BYTES])
{
    if (memcmp(start + TAR_MAGIC_AT, TAR_MAGIC, strlen(TAR_MAGIC)) == 0 &&
        !vf_has_suffix(name, ".raw"))
        name = ".tar";
    for (size_t i = 0; i < VF_COUNT(formats); i++)
        if (vf_has_suffix(name, formats[i].suffix))
            return &formats[i];
    for (size_t i = 0; i < VF_COUNT(formats); i++)
        if (formats[i].magic_length &&
            memcmp(start, formats[i].magic, formats[i].magic_length) == 0)
            return &formats[i];
    return &formats[0];
}

static vf_status identify(vf_context *context, const vf_image *image, const format **found)
{
    char start[START_BYTES] = "", suffixes[32] = "";
    vf_source *source = NULL;
    uint64_t length = 0;
    vf_status status = vf_source_open(context, image->name, 0, image->is_gzipped, &source);
    if (status == VF_OK)
        status = vf_source_peek(context, source, 0, start, sizeof start, &length);
    vf_source_free(source);
    VF_TRY(status);
    if (length == 0)
        return VF_FAIL(context, VF_BAD_INPUT, "%s is empty", image->name);
    const size_t name_length = strlen(image->name);
    vf_text_append(suffixes, sizeof suffixes, "%s",
                   image->name + name_length - VF_MIN(name_length, sizeof suffixes - 1));
    if (image->is_gzipped && vf_has_suffix(suffixes, ".gz"))
        suffixes[strlen(suffixes) - strlen(".gz")] = '\0';
    *found = format_of(suffixes, start);
    return VF_OK;
}

static vf_status open_as(vf_context *context, const format *found, const vf_open_options *options,
                         vf_image *image)
{
    const bool is_raw = found->open == vf_raw_open;
    if (!found->open)
        return VF_FAIL(context, VF_BAD_INPUT, "%s is %s; %s", image->name, found->name,
                       found->advice);
    if (image->is_gzipped && !is_raw && found->open != vf_npy_open)
        return VF_FAIL(context, VF_BAD_INPUT, "%s is %s within gzip; unpack it first", image->name,
                       found->name);
    if (!is_raw && (options->type || options->big_endian || options->offset))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s is %s, which says how it is stored; --type, --endian and --offset are "
                       "for raw files",
                       image->name, found->name);
    image->format = found->name;
    VF_TRY(found->open(context, options, image));
    if (vf_open_has_size(options) && memcmp(options->size, image->size, sizeof image->size) != 0)
        return VF_FAIL(context, VF_BAD_INPUT, "%s is %s but --size says %s; leave --size out",
                       image->name, vf_text_size(image->size).text,
                       vf_text_size(options->size).text);
    return VF_OK;
}

vf_status vf_image_open_file(vf_context *context, const char *path, const vf_open_options *options,
                             vf_image **image)
{
    const format *found = NULL;
    VF_TRY(vf_image_create(context, path, image));
    VF_TRY(identify(context, *image, &found));
    (*image)->is_gzipped = strcmp(found->suffix, ".gz") == 0;
    if ((*image)->is_gzipped)
        VF_TRY(identify(context, *image, &found));
    return open_as(context, found, options, *image);
}

/* So that a damaged one is refused before a device is started. */
static vf_status try_small_picture(vf_context *context, vf_image *image)
{
    char *pixels = NULL;
    if (image->size[2] > 1 || vf_image_slice_bytes(image) > SMALL_PICTURE_BYTES)
        return VF_OK;
    VF_TRY(VF_ALLOCATE(context, pixels, vf_image_slice_bytes(image), "a picture"));
    const vf_status status = image->read_slice(context, image, 0, pixels);
    free(pixels);
    return status;
}

static vf_status open_path(vf_context *context, const char *path, const vf_open_options *given,
                           vf_image **image)
{
    vf_open_options options;
    struct stat about;
    VF_TRY(vf_options_copy(context, given, &options, sizeof options));
    if (stat(path, &about) != 0 || !S_ISDIR(about.st_mode)) {
        VF_TRY(vf_image_open_file(context, path, &options, image));
        return try_small_picture(context, *image);
    }
    VF_TRY(vf_image_create(context, path, image));
    return open_as(context, &folder_format, &options, *image);
}

vf_status vf_image_open(vf_context *context, const char *path, const vf_open_options *options,
                        vf_image **image)
{
    *image = NULL;
    const vf_status status = open_path(context, path, options, image);
    if (status != VF_OK) {
        vf_image_free(*image);
        *image = NULL;
    }
    return status;
}

/* Finds a file's format, and opens it with that format's reader. */
#include "base/text.h"
#include "image/image.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define MAGIC(bytes) bytes, sizeof(bytes) - 1

typedef struct {
    const char *suffix;
    const char *magic;
    size_t magic_length;
    vf_status (*open)(vf_context *context, const int64_t *size, vf_image *image);
    const char *refusal; /* for a format that is recognised but not read */
} format;

static const format formats[] = {
    {".raw", MAGIC(""), vf_raw_open, NULL},
    {".tif", MAGIC("II*\0"), vf_tiff_open, NULL},
    {".tiff", MAGIC("MM\0*"), vf_tiff_open, NULL},
    {".btf", MAGIC("II+\0"), vf_tiff_open, NULL},
    {".tf8", MAGIC("MM\0+"), vf_tiff_open, NULL},
    {".zip", MAGIC("PK\3\4"), NULL, "a zip archive; unpack it first"},
    {".gz", MAGIC("\x1f\x8b\x08"), NULL, "compressed with gzip; unpack it first"},
    {".png", MAGIC("\x89PNG"), NULL, "a PNG picture; save it as TIFF or raw"},
    {".npy", MAGIC("\x93NUMPY"), NULL, "a NumPy file; save it as TIFF or raw"},
};

/* The suffix decides, since raw voxels can start with anything; then the first bytes; then raw. */
static const format *format_of(const char *path, const char *start, size_t length)
{
    const char *suffix = strrchr(path, '.');
    for (size_t i = 0; suffix && i < VF_COUNT(formats); i++)
        if (strcasecmp(suffix, formats[i].suffix) == 0)
            return &formats[i];
    for (size_t i = 1; i < VF_COUNT(formats); i++)
        if (length >= formats[i].magic_length &&
            memcmp(start, formats[i].magic, formats[i].magic_length) == 0)
            return &formats[i];
    return &formats[0];
}

static vf_status identify(vf_context *context, const char *path, const format **found)
{
    struct stat about;
    if (stat(path, &about) == 0 && !S_ISREG(about.st_mode))
        return VF_FAIL(context, VF_BAD_INPUT, "%s is %s; give a TIFF stack or a raw file", path,
                       S_ISDIR(about.st_mode) ? "a folder" : "not an ordinary file");
    FILE *file = fopen(path, "rbe");
    if (!file)
        return VF_FAIL(context, VF_BAD_INPUT, "cannot open %s: %s", path, strerror(errno));
    char start[8];
    const size_t length = fread(start, 1, sizeof start, file);
    fclose(file);
    if (length == 0)
        return VF_FAIL(context, VF_BAD_INPUT, "%s is empty", path);
    *found = format_of(path, start, length);
    if (!(*found)->open)
        return VF_FAIL(context, VF_BAD_INPUT, "%s is %s", path, (*found)->refusal);
    return VF_OK;
}

static vf_status open_file(vf_context *context, const char *path, const int64_t *size,
                           vf_image **image)
{
    const format *found = NULL;
    VF_TRY(identify(context, path, &found));
    VF_TRY(vf_image_create(context, path, image));
    VF_TRY(found->open(context, size, *image));
    if (size && memcmp(size, (*image)->size, sizeof(*image)->size) != 0)
        return VF_FAIL(context, VF_BAD_INPUT, "%s is %s but --size says %s; leave --size out", path,
                       vf_text_size((*image)->size).text, vf_text_size(size).text);
    return VF_OK;
}

vf_status vf_image_open(vf_context *context, const char *path, const vf_open_options *given,
                        vf_image **image)
{
    *image = NULL;
    vf_open_options options;
    VF_TRY(vf_options_copy(context, given, &options, sizeof options));
    const bool has_size = options.size[0] || options.size[1] || options.size[2];
    const vf_status status = open_file(context, path, has_size ? options.size : NULL, image);
    if (status != VF_OK) {
        vf_image_free(*image);
        *image = NULL;
    }
    return status;
}

/* Opens libtiff's handles on a TIFF file. */
#include "image/formats/tiff_file.h"

#include <inttypes.h>
#include <stdio.h>

vf_status vf_tiff_refuse_damage(vf_context *context, const vf_tiff *file, const vf_image *image,
                                int64_t z)
{
    return VF_FAIL(context, VF_BAD_INPUT, "%s is not a whole TIFF file: page %" PRId64 ": %s",
                   image->name, z + 1, file->error[0] ? file->error : "data is missing");
}

/* By returning 1, both handlers keep libtiff from going on to those of the process, which print. */
__attribute__((format(printf, 4, 0))) static int
keep_error(TIFF *tiff, void *user, const char *module, const char *format, va_list values)
{
    (void)tiff, (void)module;
    vf_tiff *file = user;
    if (!file->error[0])
        vsnprintf(file->error, sizeof file->error, format, values);
    return 1;
}

static int ignore_warning(TIFF *tiff, void *user, const char *module, const char *format,
                          va_list values)
{
    (void)tiff, (void)user, (void)module, (void)format, (void)values;
    return 1;
}

static tmsize_t read_bytes(thandle_t handle, void *data, tmsize_t bytes)
{
    vf_tiff *file = handle;
    uint64_t got = 0;
    if (vf_source_peek(file->context, file->source, file->position, data, (uint64_t)bytes, &got))
        return -1;
    file->position += got;
    return (tmsize_t)got;
}

static tmsize_t write_nothing(thandle_t handle, void *data, tmsize_t bytes)
{
    (void)handle, (void)data, (void)bytes;
    return -1;
}

static toff_t length_of(thandle_t handle)
{
    return vf_source_stated_length(((vf_tiff *)handle)->source);
}

static toff_t seek(thandle_t handle, toff_t offset, int from)
{
    vf_tiff *file = handle;
    const toff_t start = from == SEEK_SET ? 0 : from == SEEK_CUR ? file->position : length_of(file);
    return file->position = start + offset;
}

static int leave_open(thandle_t handle)
{
    (void)handle;
    return 0;
}

vf_status vf_tiff_open_source(vf_context *context, const vf_image *image, vf_source *source,
                              bool at_first_page, vf_tiff *file)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return VF_FAIL(context, VF_NO_MEMORY, "not enough memory for an image");
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep_error, file);
    TIFFOpenOptionsSetWarningHandlerExtR(options, ignore_warning, NULL);
    file->context = context;
    file->source = source;
    /* The m keeps the file from being mapped, and the h reads its header and no page. */
    file->tiff = TIFFClientOpenExt(image->name, at_first_page ? "rm" : "rmh", file, read_bytes,
                                   write_nothing, seek, leave_open, length_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return file->tiff ? VF_OK : vf_tiff_refuse_damage(context, file, image, 0);
}

void vf_tiff_close(vf_tiff *file)
{
    if (file->tiff)
        TIFFClose(file->tiff);
    file->tiff = NULL;
}

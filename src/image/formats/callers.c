/* Images that the caller's code reads: its own arrays, and the formats of Python's packages. */
#include "base/memory.h"
#include "base/units.h"
#include "image/formats/readers.h"
#include "image/formats/sequence.h"
#include "image/slabs.h"

#include <stdio.h>
#include <stdlib.h>

enum { FILES_EXAMINED = 8, DICOM_MAGIC_AT = 128 };

typedef struct {
    vf_image_reader reader;
    const vf_image *image;
    char spacing_source[40];
} client;

static vf_status read_box(vf_context *context, void *state, vf_extent box, void *voxels)
{
    const client *c = state;
    const vf_crop crop = vf_crop_of_extent(box);
    char problem[VF_PROBLEM_SIZE + 1] = "";
    const vf_status status = c->reader.read(c->reader.user, &crop, voxels, problem);
    return status ? VF_FAIL(context, status, "cannot read %s: %s", c->image->name, problem) : VF_OK;
}

static void close_reader(const vf_image_reader *reader)
{
    if (reader->close)
        reader->close(reader->user);
}

static void close_client(void *state)
{
    close_reader(&((client *)state)->reader);
    free(state);
}

/* It takes the reader over, after a failure too. */
static vf_status attach(vf_context *context, const vf_image_reader *reader, vf_image *image)
{
    client *c = NULL;
    if (VF_ALLOCATE(context, c, 1, "an image") != VF_OK) {
        close_reader(reader);
        return VF_NO_MEMORY;
    }
    *c = (client){*reader, .image = image};
    const uint64_t limit =
        reader->stored_bytes > 0 ? vf_expansion_limit((uint64_t)reader->stored_bytes) : UINT64_MAX;
    VF_TRY(vf_slabs_attach(
        context, (vf_box_reader){read_box, close_client, c, reader->chunk_depth, limit}, image));
    if (!reader->read || !vf_voxel_type_name(reader->type))
        return VF_FAIL(context, VF_BAD_INPUT, "a reader needs a function and a vf_voxel_type");
    memcpy(image->size, reader->size, sizeof image->size);
    image->type = reader->type;
    VF_TRY(vf_image_check_claim(context, image));
    snprintf(image->dataset, sizeof image->dataset, "%s", reader->dataset ? reader->dataset : "");
    if (reader->warning)
        vf_image_warn(image, "%s", reader->warning);
    if (reader->spacing_source) {
        snprintf(c->spacing_source, sizeof c->spacing_source, "%s", reader->spacing_source);
        vf_image_set_sides(image, c->spacing_source, reader->spacing, reader->unit);
    }
    return VF_OK;
}

vf_status vf_image_from_reader(vf_context *context, const vf_image_reader *given, vf_image **image)
{
    vf_image_reader reader;
    *image = NULL;
    VF_TRY(vf_options_copy(context, given, &reader, sizeof reader));
    vf_status status = vf_image_create(context, "the array", image);
    if (status == VF_OK)
        status = attach(context, &reader, *image);
    else
        close_reader(&reader);
    if (status != VF_OK) {
        vf_image_free(*image);
        *image = NULL;
    }
    return status;
}

void vf_context_set_opener(vf_context *context, vf_opener opener)
{
    context->opener = opener;
}

vf_status vf_package_open(vf_context *context, const vf_input *input, vf_image *image)
{
    vf_image_reader reader = VF_IMAGE_READER;
    char problem[VF_PROBLEM_SIZE + 1] = "";
    if (!context->opener)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s is %s, which is read through a Python package; install voxflow with "
                       "`pip install 'voxflow[formats]'` and use its command, or save the image as "
                       "TIFF, NRRD or MetaImage",
                       image->name, image->format);
    if (input->archive)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s is %s, which is not read within an archive; unpack it first",
                       image->name, image->format);
    /* A package may stop short of the checksum. */
    VF_TRY(input->source ? vf_source_finish(context, input->source) : VF_OK);
    const vf_status status =
        context->opener(image->name, image->format,
                        input->dataset.text[0] ? input->dataset.text : NULL, &reader, problem);
    return status ? VF_FAIL(context, status, "%s", problem) : attach(context, &reader, image);
}

bool vf_name_is_of_zarr(const char *name)
{
    return strcmp(name, "zarr.json") == 0 || strcmp(name, ".zarray") == 0 ||
           strcmp(name, ".zgroup") == 0;
}

static bool is_dicom(vf_context *context, const char *path)
{
    vf_source *source = NULL;
    char magic[4] = "";
    const bool is_read =
        vf_source_open(context, path, &source) == VF_OK &&
        vf_source_read(context, source, DICOM_MAGIC_AT, magic, sizeof magic) == VF_OK;
    vf_source_free(source);
    return is_read && (vf_has_suffix(path, ".dcm") || memcmp(magic, "DICM", sizeof magic) == 0);
}

/* DICOM's files often have no suffix. They count only if most files are not pictures. */
const char *vf_package_format_of(vf_context *context, const char *folder, const vf_series *names)
{
    size_t pictures = 0, examined = 0;
    for (size_t i = 0; i < names->count; i++) {
        if (vf_name_is_of_zarr(names->paths[i]))
            return "Zarr";
        pictures += vf_name_is_picture(names->paths[i]);
    }
    for (size_t i = 0; i < names->count && 2 * pictures < names->count; i++) {
        const char *name = names->paths[i];
        if (name[0] != '.' && !vf_name_is_picture(name) &&
            (vf_has_suffix(name, ".dcm") || examined++ < FILES_EXAMINED) &&
            is_dicom(context, vf_path_of(folder, "%s", name).text))
            return "DICOM";
    }
    return NULL;
}

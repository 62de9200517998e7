/* HDF5 and MATLAB files: which of their arrays is the image, and which of its axes is which. */
#include "base/memory.h"
#include "image/formats/readers.h"
#include "image/libraries/dataset_library.h"
#include "image/libraries/loading.h"
#include "image/slabs.h"

#include <stdlib.h>

typedef struct {
    const vf_dataset_library *library;
    vf_source *source;
    void *file;
    size_t width; /* A voxel has so many bytes. */
    int along[3]; /* For x, y and z, this is the stored axis, or the last one, which is unused. */
} container;

enum { NO_AXIS = VF_MAX_AXES };

static void close_container(void *state)
{
    container *c = state;
    if (c->file)
        c->library->close(c->file);
    vf_source_free(c->source);
    free(c);
}

static void transpose(const container *c, const int64_t *count, const char *stored, char *voxels)
{
    int64_t strides[NO_AXIS + 1] = {(int64_t)c->width};
    for (int i = 0; i < NO_AXIS; i++)
        strides[i + 1] = strides[i] * count[i];
    const int *along = c->along;
    for (int64_t z = 0; z < count[along[2]]; z++)
        for (int64_t y = 0; y < count[along[1]]; y++)
            for (int64_t x = 0; x < count[along[0]]; x++, voxels += c->width)
                memcpy(voxels,
                       stored + x * strides[along[0]] + y * strides[along[1]] +
                           z * strides[along[2]],
                       c->width);
}

static vf_status read_box(vf_context *context, void *state, vf_extent box, void *voxels)
{
    const container *c = state;
    int64_t begin[NO_AXIS + 1] = {0}, count[NO_AXIS + 1];
    for (int i = 0; i <= NO_AXIS; i++)
        count[i] = 1;
    for (int axis = 0; axis < 3; axis++) {
        begin[c->along[axis]] = box.begin[axis];
        count[c->along[axis]] = box.size[axis];
    }
    if (c->along[0] < c->along[1] && c->along[1] < c->along[2])
        return c->library->read(context, c->file, begin, count, voxels);
    char *stored = NULL;
    VF_TRY(VF_ALLOCATE(context, stored, (uint64_t)vf_voxel_count(box.size) * c->width,
                       "a slab of the image"));
    const vf_status status = c->library->read(context, c->file, begin, count, stored);
    if (status == VF_OK)
        transpose(c, count, stored, voxels);
    free(stored);
    return status;
}

static vf_status add_dataset(vf_context *context, const vf_dataset *dataset, void *list)
{
    char about[96] = "";
    if (dataset->obstacle || dataset->is_alias)
        vf_text_append(about, sizeof about, "%s", dataset->obstacle ? dataset->obstacle : "a link");
    else
        vf_text_append(about, sizeof about, "%s of %s", vf_axes_text(&dataset->axes).text,
                       vf_voxel_type_name(dataset->type));
    return vf_candidates_add(context, list, dataset->name,
                             dataset->obstacle   ? dataset->standing
                             : dataset->is_alias ? VF_ONLY_BY_NAME
                                                 : vf_standing_of_axes(&dataset->axes),
                             about);
}

/* The fastest axis is x, unless the file calls two or three of the axes x, y and z. */
static vf_status place_axes(vf_context *context, vf_dataset_details *details, container *c,
                            vf_image *image)
{
    vf_axes axes = details->dataset.axes;
    axes.not_space[0] = axes.count > 3 && axes.sides[0] == 1 && !details->letters[0];
    for (int i = 0; i < axes.count; i++)
        axes.not_space[i] |= details->letters[i] == 't';
    if (!vf_axes_place(&axes, image))
        return VF_FAIL(
            context, VF_BAD_INPUT, "%s in %s is %s%s; save one volume or picture with one channel",
            details->dataset.name, image->name, vf_axes_text(&axes).text,
            memchr(details->letters, 't', VF_MAX_AXES) ? ", with an axis of time or channels" : "");
    int order[3] = {0, 1, 2}, found = 0, named[3] = {-1, -1, -1}, unnamed = 0;
    for (int i = 0; i < axes.space_count; i++) {
        const int axis = details->letters[axes.space[i]] - 'x';
        if (axis >= 0 && axis < axes.space_count && named[axis] < 0) {
            named[axis] = i;
            found++;
        } else {
            unnamed = i;
        }
    }
    for (int axis = 0; axis < axes.space_count && found > 1; axis++)
        order[axis] = named[axis] < 0 ? unnamed : named[axis];
    const vf_dataset_details stored = *details;
    for (int axis = 0; axis < 3; axis++) {
        c->along[axis] = axis < axes.space_count ? axes.space[order[axis]] : NO_AXIS;
        image->size[axis] = axis < axes.space_count ? axes.sides[c->along[axis]] : 1;
        details->spacing[axis] = stored.spacing[stored.is_stored_order ? order[axis] : axis];
    }
    return vf_image_check_claim(context, image);
}

static vf_status open_dataset(vf_context *context, const vf_input *input, container *c,
                              vf_candidates *list, vf_dataset_details *details, vf_image *image)
{
    const bool is_in_memory = vf_source_is_stream(c->source);
    size_t chosen = 0;
    VF_TRY(vf_source_hold(context, &c->source));
    const vf_path in_memory = vf_path_of("/proc/self/fd", "%d", vf_source_descriptor(c->source));
    const vf_dataset_file where = {vf_source_path(c->source),
                                   is_in_memory ? in_memory.text : image->name, is_in_memory};
    VF_TRY(c->library->open(context, where, add_dataset, list, &c->file));
    VF_TRY(vf_image_choose(context, input, list, image, &chosen));
    VF_TRY(c->library->select(context, c->file, list->items[chosen].name, details));
    if (details->dataset.obstacle)
        return VF_FAIL(context, VF_BAD_INPUT, "%s in %s is %s", list->items[chosen].name,
                       image->name, details->dataset.obstacle);
    image->type = details->dataset.type;
    c->width = vf_voxel_bytes(image->type);
    double chunk_bytes = (double)c->width;
    for (int i = 0; i < details->dataset.axes.count; i++)
        chunk_bytes *= (double)VF_MAX(details->chunk[i], 1);
    VF_TRY(vf_source_check_expansion(context, c->source, (uint64_t)VF_MIN(chunk_bytes, 0x1p63)));
    return place_axes(context, details, c, image);
}

static vf_status open_with(vf_context *context, const vf_input *input, const char *module,
                           const char *library, vf_image *image)
{
    container *c = NULL;
    vf_candidates list = {0};
    vf_dataset_details details = {0};
    VF_TRY(VF_ALLOCATE(context, c, 1, "an image"));
    c->source = vf_source_keep(input->source);
    vf_status status =
        vf_library_load(context, module, library, image->name, (const void **)&c->library);
    if (status == VF_OK)
        status = open_dataset(context, input, c, &list, &details, image);
    vf_candidates_free(&list);
    if (status != VF_OK) {
        close_container(c);
        return status;
    }
    if (details.spacing_key)
        vf_image_set_sides(image, details.spacing_key, details.spacing,
                           details.unit[0] ? details.unit : NULL);
    if (details.warning[0])
        vf_image_warn(image, "%s", details.warning);
    const int64_t depth = c->along[2] == NO_AXIS ? 1 : details.chunk[c->along[2]];
    return vf_slabs_attach(
        context, (vf_box_reader){read_box, close_container, c, depth, vf_source_limit(c->source)},
        image);
}

vf_status vf_hdf5_open(vf_context *context, const vf_input *input, vf_image *image)
{
    return open_with(context, input, "hdf5", "libhdf5", image);
}

/* Matio notices neither a file that ends too soon nor a wrong checksum. After the header, each
 * variable is its type and length and then its bytes, which may be a zlib stream. */
static vf_status check_variables(vf_context *context, const vf_input *input)
{
    enum { HEADER_BYTES = 128, COMPRESSED = 15 };
    const bool big_endian = input->start.bytes[HEADER_BYTES - 2] == 'M';
    VF_TRY(vf_source_finish(context, input->source));
    const uint64_t length = vf_source_stated_length(input->source);
    uint32_t tag[2];
    for (uint64_t at = HEADER_BYTES; at + sizeof tag <= length; at += sizeof tag + tag[1]) {
        VF_TRY(vf_source_read(context, input->source, at, tag, sizeof tag));
        if (big_endian)
            vf_voxels_swap_bytes(VF_UINT32, tag, 2);
        if (tag[1] > length - at - sizeof tag)
            return VF_FAIL(context, VF_BAD_INPUT, "%s ends too soon", input->path.text);
        vf_source *variable = vf_source_keep(input->source);
        vf_status status = vf_source_cut(context, at + sizeof tag, tag[1], &variable);
        if (status == VF_OK && tag[0] == COMPRESSED)
            status = vf_source_inflate(context, &variable);
        if (status == VF_OK)
            status = vf_source_finish(context, variable);
        vf_source_free(variable);
        VF_TRY(status);
    }
    return VF_OK;
}

/* The header ends with the version and two letters that tell the byte order. */
vf_status vf_matlab_open(vf_context *context, const vf_input *input, vf_image *image)
{
    const char *end = input->start.bytes + 124;
    const bool is_hdf5 = memcmp(end, "\0\2IM", 4) == 0;
    if (!is_hdf5 && memcmp(end, "\0\1IM", 4) != 0 && memcmp(end, "\1\0MI", 4) != 0)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s is not a MATLAB file of version 5 to 7.3; save it with -v7 or -v7.3",
                       image->name);
    VF_TRY(is_hdf5 ? VF_OK : check_variables(context, input));
    VF_TRY(is_hdf5 ? vf_hdf5_open(context, input, image)
                   : open_with(context, input, "matlab", "matio", image));
    vf_note(context,
            "in %s, MATLAB's first index is taken as x, the second as y and the third as z",
            image->name);
    return VF_OK;
}

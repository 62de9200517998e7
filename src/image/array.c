/* Voxels that lie in order in a source. */
#include "image/array.h"

#include "base/memory.h"
#include "base/text.h"
#include "comm/comm.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "only big-endian files are swapped");

typedef struct {
    vf_source *source;
    vf_array_layout layout;
    /* With z fastest, a slice is spread over the whole file, so several are gathered in one pass.
     */
    char *gathered;
    int64_t first, count, room;
} array;

static void reverse_each(unsigned char *bytes, uint64_t length, size_t width)
{
    for (unsigned char *value = bytes; value < bytes + length; value += width)
        for (size_t i = 0; i < width / 2; i++) {
            const unsigned char kept = value[i];
            value[i] = value[width - 1 - i];
            value[width - 1 - i] = kept;
        }
}

/* Keeps `count` voxels of each column along z, in the file's order. */
static vf_status gather_slices(vf_context *context, const vf_image *image, array *a, char *plane)
{
    const int64_t *size = image->size, width = (int64_t)vf_voxel_bytes(image->type);
    const int64_t plane_bytes = size[1] * size[2] * width, kept = a->count * width;
    for (int64_t x = 0; x < size[0]; x++) {
        VF_TRY(vf_progress(context, -1, "transposing %d%%", (int)(100 * x / size[0])));
        VF_TRY(vf_source_read(context, a->source, a->layout.offset + (uint64_t)(x * plane_bytes),
                              plane, (uint64_t)plane_bytes));
        for (int64_t y = 0; y < size[1]; y++)
            memcpy(a->gathered + (y * size[0] + x) * kept, plane + (y * size[2] + a->first) * width,
                   (size_t)kept);
    }
    return VF_OK;
}

static vf_status read_across(vf_context *context, vf_image *image, int64_t z, char *slice)
{
    array *a = image->source;
    const uint64_t bytes = vf_image_slice_bytes(image), width = vf_voxel_bytes(image->type);
    if (!a->gathered) {
        const vf_world world = vf_world_of(context);
        const int64_t affordable = (int64_t)(vf_memory_share(world.node_ranks) / 8 / bytes);
        a->room = VF_MIN(VF_MAX(affordable, 1), image->size[2] / world.ranks + 1);
        VF_TRY(VF_ALLOCATE(context, a->gathered, (uint64_t)a->room * bytes, "slices of the image"));
    }
    if (z < a->first || z >= a->first + a->count) {
        char *plane = NULL;
        VF_TRY(VF_ALLOCATE(context, plane, (uint64_t)(image->size[1] * image->size[2]) * width,
                           "an image slice"));
        a->first = z;
        a->count = VF_MIN(a->room, image->size[2] - z);
        const vf_status status = gather_slices(context, image, a, plane);
        free(plane);
        a->count = status == VF_OK ? a->count : 0;
        VF_TRY(status);
    }
    const char *from = a->gathered + (uint64_t)(z - a->first) * width;
    for (uint64_t at = 0; at < bytes; at += width)
        memcpy(slice + at, from + at * (uint64_t)a->count, width);
    return VF_OK;
}

static vf_status read_slice(vf_context *context, vf_image *image, int64_t z, void *slice)
{
    const array *a = image->source;
    const uint64_t bytes = vf_image_slice_bytes(image);
    VF_TRY(a->layout.z_fastest
               ? read_across(context, image, z, slice)
               : vf_source_read(context, a->source, a->layout.offset + (uint64_t)z * bytes, slice,
                                bytes));
    if (a->layout.big_endian)
        reverse_each(slice, bytes, vf_voxel_bytes(image->type));
    return VF_OK;
}

static vf_status check_length(vf_context *context, vf_image *image, bool thorough)
{
    const array *a = image->source;
    const uint64_t bytes = vf_image_slice_bytes(image) * (uint64_t)image->size[2];
    int order = 0;
    VF_TRY(
        vf_source_compare_length(context, a->source, a->layout.offset + bytes, thorough, &order));
    if (order == 0 || (order > 0 && a->layout.more_may_follow))
        return VF_OK;
    const uint64_t stated = vf_source_stated_length(a->source);
    char found[100] = "";
    if (vf_source_is_deflated(a->source))
        vf_text_append(found, sizeof found, "inflates to %s", order > 0 ? "more" : "less");
    else
        vf_text_append(found, sizeof found, "has %s for them",
                       vf_text_count(stated - VF_MIN(stated, a->layout.offset)).text);
    return VF_FAIL(context, VF_BAD_INPUT,
                   "%s is said to be %s voxels of %s, which take %s bytes, but %s %s", image->name,
                   vf_text_size(image->size).text, vf_voxel_type_name(image->type),
                   vf_text_count(bytes).text, vf_source_path(a->source), found);
}

static vf_status finish(vf_context *context, vf_image *image)
{
    array *a = image->source;
    free(a->gathered);
    a->gathered = NULL;
    a->count = 0;
    const vf_world world = vf_world_of(context);
    return world.rank == world.ranks - 1 ? check_length(context, image, true) : VF_OK;
}

static void close_array(void *source)
{
    array *a = source;
    vf_source_free(a->source);
    free(a->gathered);
    free(a);
}

vf_status vf_array_attach(vf_context *context, vf_image *image, vf_source *source,
                          vf_array_layout layout)
{
    array *a = NULL;
    if (VF_ALLOCATE(context, a, 1, "an image") != VF_OK) {
        vf_source_free(source);
        return VF_NO_MEMORY;
    }
    if (image->close)
        image->close(image->source);
    *a = (array){.source = source, .layout = layout};
    image->source = a;
    image->read_slice = read_slice;
    image->finish = finish;
    image->close = close_array;
    image->big_endian = layout.big_endian;
    VF_TRY(vf_image_check_claim(context, image));
    return check_length(context, image, false);
}

vf_status vf_array_open(vf_context *context, vf_image *image, const char *path, uint64_t start,
                        bool deflated, bool at_end, vf_array_layout layout)
{
    vf_source *source = NULL;
    vf_status status = vf_image_check_claim(context, image);
    if (status == VF_OK && at_end && deflated)
        status = VF_FAIL(context, VF_BAD_INPUT,
                         "%s: a header size of -1 needs data that are not compressed", image->name);
    if (status == VF_OK)
        status = vf_source_open(context, path, start, deflated, &source);
    if (status != VF_OK) {
        vf_source_free(source);
        return status;
    }
    const uint64_t bytes = vf_image_slice_bytes(image) * (uint64_t)image->size[2];
    if (at_end)
        layout.offset =
            vf_source_stated_length(source) - VF_MIN(bytes, vf_source_stated_length(source));
    return vf_array_attach(context, image, source, layout);
}

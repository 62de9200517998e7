/* Voxels that lie in order in a source. */
#include "image/formats/array.h"

#include "base/memory.h"
#include "base/text.h"
#include "comm/comm.h"
#include "image/formats/likeness.h"
#include "image/formats/numbers.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "only big-endian files are swapped");

typedef struct {
    vf_source *source;
    vf_array_layout layout;
    bool is_compressed; /* Set if its length was not known before it was read. */
    /* With z fastest, a slice is spread over the whole file, so several are gathered in
     * one pass. */
    char *gathered;
    int64_t first, count, room;
} array;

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
        vf_voxels_swap_bytes(image->type, slice, image->size[0] * image->size[1]);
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
        return thorough ? vf_source_finish(context, a->source) : VF_OK;
    const uint64_t stated = vf_source_stated_length(a->source);
    char found[100] = "";
    if (a->is_compressed)
        vf_text_append(found, sizeof found, "inflates to %s", order > 0 ? "more" : "less");
    else
        vf_text_append(found, sizeof found, "has %s for them",
                       vf_text_count(stated - VF_MIN(stated, a->layout.offset)).text);
    return VF_FAIL(context, VF_BAD_INPUT,
                   "%s is said to be %s voxels of %s, which take %s bytes, but %s %s", image->name,
                   vf_text_size(image->size).text, vf_voxel_type_name(image->type),
                   vf_text_count(bytes).text, vf_source_path(a->source), found);
}

/* Bytes that are too few to make any side longer do not put the size in doubt. */
static void allow_stray_bytes(vf_image *image, array *a)
{
    const int64_t *size = image->size;
    const uint64_t bytes = vf_image_slice_bytes(image) * (uint64_t)size[2];
    const uint64_t smallest_face = bytes / (uint64_t)VF_MAX(size[0], VF_MAX(size[1], size[2]));
    const uint64_t length = vf_source_stated_length(a->source), end = a->layout.offset + bytes;
    if (a->is_compressed || length <= end || length - end >= smallest_face)
        return;
    a->layout.more_may_follow = true;
    vf_image_warn(image,
                  "the data file is longer than its voxels by %s byte%s, ignored at its end; if "
                  "the excess comes first, give it as the header's HeaderSize or byte skip",
                  vf_text_count(length - end).text, length - end > 1 ? "s" : "");
}

static vf_status check_order(vf_context *context, vf_image *image, const array *a)
{
    const int64_t *size = image->size;
    if (size[0] == size[1] && size[1] == size[2])
        return VF_OK;
    vf_excerpt excerpt;
    int64_t better[3];
    const vf_status status = vf_excerpt_read(context, a->source, image, a->layout.offset,
                                             size[0] * size[1] * size[2], &excerpt);
    if (status == VF_OK && vf_likeness_find_order(&excerpt, size, better))
        vf_image_warn(image,
                      "the image looks scrambled as %s: neighbouring rows and slices are far more "
                      "alike as %s. Give the size with x, the file's fastest axis, first; NumPy's "
                      "shape has it last",
                      vf_text_size(size).text, vf_text_size(better).text);
    free(excerpt.voxels);
    return status;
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
    VF_TRY(VF_ALLOCATE(context, a, 1, "an image"));
    *a = (array){vf_source_keep(source), layout,
                 .is_compressed = !vf_source_has_exact_length(source)};
    if (image->close)
        image->close(image->source);
    image->source = a;
    image->read_slice = read_slice;
    image->reads_in_parallel = !layout.z_fastest && !vf_source_is_stream(source);
    image->finish = finish;
    image->close = close_array;
    image->big_endian = layout.big_endian;
    VF_TRY(vf_image_check_claim(context, image));
    if (layout.is_described_apart)
        allow_stray_bytes(image, a);
    VF_TRY(check_length(context, image, false));
    return layout.is_described_apart ? check_order(context, image, a) : VF_OK;
}

/* Moves `*start` past so many lines. */
static vf_status skip_lines(vf_context *context, vf_source *source, int64_t lines, uint64_t *start)
{
    while (lines > 0) {
        char text[4096];
        uint64_t got = 0;
        VF_TRY(vf_source_peek(context, source, *start, text, sizeof text, &got));
        if (got == 0 || *start > VF_HEADER_MAX_BYTES)
            return VF_FAIL(context, VF_BAD_INPUT, "%s has too few lines for its line skip",
                           vf_source_path(source));
        for (uint64_t i = 0; i < got && lines > 0; ++*start)
            lines -= text[i++] == '\n';
    }
    return VF_OK;
}

static vf_status decode_data(vf_context *context, vf_image *image, vf_array_data *data,
                             vf_source **source)
{
    const uint64_t voxels = (uint64_t)(image->size[0] * image->size[1] * image->size[2]);
    VF_TRY(skip_lines(context, *source, data->lines, &data->start));
    VF_TRY(
        vf_source_cut(context, data->start, data->length ? data->length : VF_TO_THE_END, source));
    if (data->at_end && (data->decode || data->is_text))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s: a header size of -1 needs data that are not compressed", image->name);
    if (data->at_end) {
        VF_TRY(vf_source_finish(context, *source));
        const uint64_t length = vf_source_stated_length(*source);
        data->layout.offset = length - VF_MIN(voxels * vf_voxel_bytes(image->type), length);
    }
    if (!data->is_text)
        return data->decode ? data->decode(context, source) : VF_OK;
    VF_TRY(vf_source_cut(context, data->layout.offset, VF_TO_THE_END, source));
    data->layout = (vf_array_layout){0};
    return vf_source_decode_numbers(context, image->type, voxels, data->are_shares, source);
}

vf_status vf_array_open(vf_context *context, vf_image *image, vf_source *file, vf_array_data data)
{
    VF_TRY(vf_image_check_claim(context, image));
    vf_source *source = vf_source_keep(file);
    vf_status status = decode_data(context, image, &data, &source);
    if (status == VF_OK)
        status = vf_array_attach(context, image, source, data.layout);
    vf_source_free(source);
    return status;
}

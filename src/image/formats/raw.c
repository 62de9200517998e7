/* Raw images: voxels in order, x fastest, with no header or one that is skipped. */
#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "image/formats/array.h"
#include "image/formats/likeness.h"
#include "image/formats/raw_name.h"
#include "image/formats/readers.h"
#include "image/mask.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LIKELY_HEADER_BYTES = 8192 };

typedef struct {
    char text[400];
    int count;
} suggestions;

static void suggest(suggestions *list, int64_t voxels, int64_t nx, int64_t ny)
{
    if (list->count == 4 || nx < 1 || ny < 1 || voxels % nx != 0 || voxels / nx % ny != 0)
        return;
    const vf_text size = vf_text_size((int64_t[]){nx, ny, voxels / nx / ny});
    if (!strstr(list->text, size.text))
        vf_text_append(list->text, sizeof list->text, "%s%s", list->count++ ? " or " : "",
                       size.text);
}

/* Suggests sizes from the length alone: the user's with one side changed, or else a square picture
 * and those nearest to a cube. */
static suggestions sizes_that_fit(int64_t voxels, const int64_t *size)
{
    suggestions list = {0};
    const int64_t flat_side = llround(sqrt((double)voxels));
    const int64_t side = llround(cbrt((double)voxels));
    if (side * side * side == voxels)
        suggest(&list, voxels, side, side);
    if (size && !list.count && size[0] > 0 && size[1] > 0 && size[2] > 0) {
        suggest(&list, voxels, size[0], size[1]);
        if (voxels % size[2] == 0) {
            suggest(&list, voxels, size[0], voxels / size[2] / size[0]);
            suggest(&list, voxels, voxels / size[2] / size[1], size[1]);
        }
    }
    const bool is_settled = list.count > 0;
    if (flat_side * flat_side == voxels)
        suggest(&list, voxels, flat_side, flat_side);
    if (is_settled)
        return list;
    for (int64_t step = 0; step <= 3 * side / 4; step++) {
        suggest(&list, voxels, side + step, side + step);
        suggest(&list, voxels, side - step, side - step);
    }
    for (int64_t nz = side; nz >= 1 && list.count < 3; nz--) {
        const int64_t area = voxels % nz == 0 ? voxels / nz : 0;
        int64_t ny = (int64_t)sqrt((double)area);
        while (ny >= nz && area % ny != 0)
            ny--;
        if (ny >= nz)
            suggest(&list, voxels, area / ny, ny);
    }
    return list;
}

/* Names the size, and the type if it is another, that the voxels bear out. If they bear out none,
 * it names those that the length allows. */
static vf_status advise_size(vf_context *context, vf_source *source, const vf_image *image,
                             int64_t bytes, const int64_t *size, char *advice, size_t capacity)
{
    const int64_t voxels = bytes / (int64_t)vf_voxel_bytes(image->type);
    vf_excerpt excerpt;
    int64_t alike[3];
    const vf_status status =
        vf_excerpt_read(context, source, image, (uint64_t)image->offset, voxels, &excerpt);
    vf_voxel_type wider = image->type;
    if (status == VF_OK && vf_voxel_bytes(image->type) == 1 &&
        vf_likeness_find_wider_type(&excerpt, &wider))
        vf_text_append(advice, capacity,
                       "its voxels seem to take %zu bytes each, as with --type %s; then ",
                       vf_voxel_bytes(wider), vf_voxel_type_name(wider));
    const int64_t parts = (int64_t)(vf_voxel_bytes(wider) / vf_voxel_bytes(image->type));
    if (parts > 1)
        vf_excerpt_merge(&excerpt, parts);
    const suggestions by_length = sizes_that_fit(voxels / parts, size);
    if (status == VF_OK && vf_likeness_find_size(&excerpt, alike)) {
        vf_text_append(advice, capacity, "%s would fit and makes neighbouring rows%s alike",
                       vf_text_size(alike).text, alike[2] > 1 ? " and slices" : "");
        if (!strstr(by_length.text, vf_text_size(alike).text))
            vf_text_append(advice, capacity, "; by the length alone, %s would too", by_length.text);
    } else {
        vf_text_append(advice, capacity, "%s would fit", by_length.text);
    }
    free(excerpt.voxels);
    return status;
}

/* Of the compressed files, only those in gzip state their length. */
static vf_status find_length(vf_context *context, vf_source *source)
{
    return vf_source_stated_length(source) ? VF_OK : vf_source_finish(context, source);
}

/* Says what the file holds, and which sizes or width of voxel would explain it. */
static vf_status refuse_length(vf_context *context, vf_source *source, const vf_image *image,
                               const int64_t *size)
{
    VF_TRY(find_length(context, source));
    const int64_t bytes = VF_MAX((int64_t)vf_source_stated_length(source) - image->offset, 0);
    const int64_t width = (int64_t)vf_voxel_bytes(image->type);
    const double needed = size ? vf_voxel_count(size) * (double)width : 0;
    char advice[600] = "";
    if (bytes > 0 && bytes % width == 0)
        VF_TRY(advise_size(context, source, image, bytes, size, advice, sizeof advice));
    else
        vf_text_append(advice, sizeof advice, "check --type and --offset");
    for (int wider = 2; size && wider <= 8; wider *= 2)
        if ((double)bytes == wider * vf_voxel_count(size))
            vf_text_append(advice, sizeof advice, ", or --type %s",
                           wider == 2   ? "uint16"
                           : wider == 4 ? "float32"
                                        : "float64");
    if (needed < (double)bytes && (double)bytes - needed <= LIKELY_HEADER_BYTES && size &&
        !image->offset)
        vf_text_append(advice, sizeof advice, ", or --offset %.0f if it starts with a header",
                       (double)bytes - needed);
    const vf_text held = vf_text_count((uint64_t)bytes);
    const char *after = image->offset ? " after the offset" : "";
    if (!size)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s has no header, so it needs --size NXxNYxNZ; it holds %s bytes%s, and %s",
                       image->name, held.text, after, advice);
    if (!(needed >= 1 && needed < VF_MAX_VOXELS))
        return VF_FAIL(context, VF_BAD_INPUT, "%s holds %s bytes%s, so --size %s is wrong; %s",
                       image->name, held.text, after, vf_text_size(size).text, advice);
    return VF_FAIL(context, VF_BAD_INPUT, "%s holds %s bytes%s but --size %s needs %s; %s",
                   image->name, held.text, after, vf_text_size(size).text,
                   vf_text_count((uint64_t)needed).text, advice);
}

static vf_status choose_type(vf_context *context, const vf_open_options *options, vf_image *image)
{
    if (options->offset < 0 || (double)options->offset > VF_MAX_VOXELS)
        return VF_FAIL(context, VF_BAD_INPUT, "--offset must be a number of bytes from 0");
    image->offset = options->offset;
    image->big_endian = options->big_endian;
    if (options->type && !vf_voxel_type_find(options->type, strlen(options->type), &image->type))
        return VF_FAIL(
            context, VF_BAD_INPUT,
            "--type is '%s'; choose from uint8, int8, uint16, int16, uint32, int32, uint64, "
            "int64, float32 and float64",
            options->type);
    return VF_OK;
}

/* Tells whether the source is as long as the voxels of the user's size, or of one in its name. */
static vf_status try_type(vf_context *context, const vf_open_options *options, vf_source *source,
                          vf_image *image, bool *fits)
{
    const uint64_t width = vf_voxel_bytes(image->type), offset = (uint64_t)image->offset;
    const uint64_t modulus = vf_source_has_exact_length(source) ? 0 : (uint64_t)1 << 32;
    const uint64_t bytes = (vf_source_stated_length(source) - offset) & (modulus - 1);
    int order = 0;
    memcpy(image->size, options->size, sizeof image->size);
    *fits = (vf_open_has_size(options) ||
             vf_raw_name_size(image->name, bytes / width, modulus / width, image->size)) &&
            vf_image_check_claim(context, image) == VF_OK;
    if (*fits)
        VF_TRY(vf_source_compare_length(
            context, source, offset + vf_image_slice_bytes(image) * (uint64_t)image->size[2], false,
            &order));
    *fits &= order == 0;
    return VF_OK;
}

/* Portals pack cubes with no header, and a user cannot see into the archive to find the size. Both
 * the length and the voxels must bear it out. */
static vf_status try_cube(vf_context *context, vf_source *source, vf_image *image, bool *fits)
{
    const uint64_t length = vf_source_stated_length(source), width = vf_voxel_bytes(image->type);
    const int64_t voxels = (int64_t)(length / width), side = llround(cbrt((double)voxels));
    if (image->offset || (uint64_t)(side * side * side) * width != length)
        return VF_OK;
    vf_excerpt excerpt;
    const vf_status status = vf_excerpt_read(context, source, image, 0, voxels, &excerpt);
    *fits = status == VF_OK &&
            !(width == 1 && vf_likeness_find_wider_type(&excerpt, &(vf_voxel_type){VF_UINT8})) &&
            vf_likeness_find_size(&excerpt, image->size) && image->size[0] == side &&
            image->size[1] == side && image->size[2] == side;
    free(excerpt.voxels);
    return status;
}

/* A type or size in the file's name counts only if the file's length agrees with it. */
static vf_status find_layout(vf_context *context, const vf_input *input, vf_image *image)
{
    const vf_open_options *options = &input->options;
    const bool has_size = vf_open_has_size(options);
    vf_source *source = input->source;
    const char *evidence = "its name";
    bool fits = false;
    VF_TRY(choose_type(context, options, image));
    VF_TRY(has_size ? VF_OK : find_length(context, source));
    const vf_voxel_type usual = image->type;
    if (!options->type && vf_raw_name_type(image->name, &image->type))
        VF_TRY(try_type(context, options, source, image, &fits));
    if (!fits) {
        image->type = usual;
        VF_TRY(try_type(context, options, source, image, &fits));
    }
    if (!fits && !has_size && input->archive) {
        evidence = "its length and the likeness of its rows and slices";
        VF_TRY(try_cube(context, source, image, &fits));
    }
    if (!fits)
        return refuse_length(context, source, image, has_size ? options->size : NULL);
    if (!has_size || image->type != usual)
        vf_note(context, "by %s, %s is %s of %s%s", evidence, image->name,
                vf_text_size(image->size).text, vf_voxel_type_name(image->type),
                vf_voxel_bytes(image->type) > 1 && !options->big_endian ? "; read as little-endian"
                                                                        : "");
    return VF_OK;
}

vf_status vf_raw_open(vf_context *context, const vf_input *input, vf_image *image)
{
    VF_TRY(find_layout(context, input, image));
    return vf_array_attach(context, image, input->source,
                           (vf_array_layout){(uint64_t)image->offset,
                                             .big_endian = image->big_endian,
                                             .is_described_apart = true});
}

static vf_status write_slices(vf_context *context, FILE *stream, void *user)
{
    vf_image *image = user;
    const uint64_t bytes = vf_image_slice_bytes(image);
    char *slice = NULL;
    vf_status status = VF_ALLOCATE(context, slice, bytes, "a slice of the image");
    for (int64_t z = 0; z < image->size[2] && status == VF_OK; z++) {
        status = vf_progress(context, -1, "writing %d%%", (int)(100 * z / image->size[2]));
        if (status == VF_OK)
            status = image->read_slice(context, image, z, slice);
        if (status == VF_OK && fwrite(slice, 1, bytes, stream) != bytes)
            break;
    }
    free(slice);
    return status;
}

vf_status vf_image_write_raw(vf_context *context, vf_image *image, const char *path)
{
    return vf_file_write(context, path, write_slices, image);
}

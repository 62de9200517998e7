/* Raw images: voxels in order, x fastest, with no header. */
#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "image/image.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    int descriptor;
    int64_t offset;
    bool swap_bytes;
} raw_file;

static void reverse_each(unsigned char *bytes, uint64_t length, size_t width)
{
    for (unsigned char *value = bytes; value < bytes + length; value += width)
        for (size_t i = 0; i < width / 2; i++) {
            const unsigned char kept = value[i];
            value[i] = value[width - 1 - i];
            value[width - 1 - i] = kept;
        }
}

static vf_status read_slice(vf_context *context, vf_image *image, int64_t z, void *slice)
{
    const raw_file *file = image->source;
    const uint64_t bytes = vf_image_slice_bytes(image);
    VF_TRY(vf_file_read_at(context, image->name, file->descriptor,
                           (uint64_t)file->offset + (uint64_t)z * bytes, slice, bytes));
    if (file->swap_bytes)
        reverse_each(slice, bytes, vf_voxel_bytes(image->type));
    return VF_OK;
}

static void close_file(void *source)
{
    raw_file *file = source;
    if (file->descriptor >= 0)
        close(file->descriptor);
    free(file);
}

vf_status vf_raw_attach(vf_context *context, vf_image *image, int64_t offset, bool swap_bytes)
{
    raw_file *file = NULL;
    VF_TRY(VF_ALLOCATE(context, file, 1, "an image"));
    if (image->close)
        image->close(image->source);
    *file = (raw_file){open(image->name, O_RDONLY | O_CLOEXEC), offset, swap_bytes};
    image->source = file;
    image->read_slice = read_slice;
    image->close = close_file;
    if (file->descriptor < 0)
        return VF_FAIL(context, VF_BAD_INPUT, "cannot open %s: %s", image->name, strerror(errno));
    return VF_OK;
}

typedef struct {
    char text[400];
    int count;
} suggestions;

static void suggest(suggestions *list, int64_t bytes, int64_t nx, int64_t ny)
{
    if (list->count == 4 || nx < 1 || ny < 1 || bytes % nx != 0 || bytes / nx % ny != 0)
        return;
    const vf_text size = vf_text_size((int64_t[]){nx, ny, bytes / nx / ny});
    if (!strstr(list->text, size.text))
        vf_text_append(list->text, sizeof list->text, "%s%s", list->count++ ? " or " : "",
                       size.text);
}

/* The likeliest sizes: the user's with one side changed, else those nearest to a cube. */
static suggestions sizes_that_fit(int64_t bytes, const int64_t *size)
{
    suggestions list = {0};
    const int64_t side = llround(cbrt((double)bytes));
    if (side * side * side == bytes)
        suggest(&list, bytes, side, side);
    if (size && !list.count && size[0] > 0 && size[1] > 0 && size[2] > 0) {
        suggest(&list, bytes, size[0], size[1]);
        if (bytes % size[2] == 0) {
            suggest(&list, bytes, size[0], bytes / size[2] / size[0]);
            suggest(&list, bytes, bytes / size[2] / size[1], size[1]);
        }
    }
    if (list.count)
        return list;
    for (int64_t step = 0; step <= 3 * side / 4; step++) {
        suggest(&list, bytes, side + step, side + step);
        suggest(&list, bytes, side - step, side - step);
    }
    for (int64_t nz = side; nz >= 1 && list.count < 3; nz--) {
        const int64_t area = bytes % nz == 0 ? bytes / nz : 0;
        int64_t ny = (int64_t)sqrt((double)area);
        while (ny >= nz && area % ny != 0)
            ny--;
        if (ny >= nz)
            suggest(&list, bytes, area / ny, ny);
    }
    return list;
}

vf_status vf_raw_open(vf_context *context, const int64_t *size, vf_image *image)
{
    struct stat about;
    if (stat(image->name, &about) != 0)
        return VF_FAIL(context, VF_BAD_INPUT, "cannot open %s: %s", image->name, strerror(errno));
    const vf_text held = vf_text_count((uint64_t)about.st_size);
    if (!size)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s has no header, so it needs --size NXxNYxNZ; it holds %s bytes, and %s "
                       "would fit",
                       image->name, held.text, sizes_that_fit(about.st_size, NULL).text);
    if (vf_size_check(context, "--size", size) != VF_OK)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s holds %s bytes, so --size %s is wrong; %s would fit", image->name,
                       held.text, vf_text_size(size).text,
                       sizes_that_fit(about.st_size, NULL).text);
    const int64_t voxels = size[0] * size[1] * size[2];
    if (voxels != about.st_size) {
        const bool wide = about.st_size == 2 * voxels || about.st_size == 4 * voxels;
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s holds %s bytes but --size %s needs %s; %s would fit%s", image->name,
                       held.text, vf_text_size(size).text, vf_text_count((uint64_t)voxels).text,
                       sizes_that_fit(about.st_size, size).text,
                       wide ? ". If its voxels are wider than 8 bits, save it as TIFF" : "");
    }
    memcpy(image->size, size, sizeof image->size);
    image->type = VF_UINT8;
    return vf_raw_attach(context, image, 0, false);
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

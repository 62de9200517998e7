/* The data files that a header of MetaImage or NRRD names. */
#include "image/formats/data_files.h"

#include "base/memory.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>

#define BLANKS " \t"

/* Takes `length` bytes of a name, without outer blanks and quotes. */
static vf_path join_path(const vf_header *header, const char *name, size_t length)
{
    while (length > 0 && strchr(BLANKS, name[length - 1]))
        length--;
    const bool quoted = length > 1 && name[0] == '"' && name[length - 1] == '"';
    const int folder = name[quoted] == '/' ? 0 : (int)(vf_base_name(header->path) - header->path);
    return vf_path_with_suffix("", "%.*s%.*s", folder, header->path, (int)length - 2 * quoted,
                               name + quoted);
}

/* What looks like a comment may be part of the name, so the longest name that exists is taken.
 * Returns false, with the whole line's path, if none does. */
static bool find_file(const vf_header *header, const char *value, vf_path *path)
{
    const char *line = vf_header_original(header, value);
    line += strspn(line, BLANKS);
    const size_t whole = strcspn(line, "\r\n");
    for (size_t length = VF_MIN(whole, PATH_MAX); length > 0; length--)
        if (length == whole ||
            (vf_header_is_comment(line + length) && strchr(BLANKS, line[length - 1]))) {
            *path = join_path(header, line, length);
            if (vf_archive_has(header->input->archive, path->text))
                return true;
        }
    *path = join_path(header, line, whole);
    return false;
}

static vf_status add_file(const vf_header *header, const char *path, vf_series *files)
{
    if (vf_archive_has(header->input->archive, path))
        return vf_series_add(header->context, files, path);
    return VF_FAIL(header->context, VF_BAD_INPUT, "%s names the data file %s, which is not there",
                   header->path, path);
}

static vf_status add_listed(vf_header *header, vf_series *files)
{
    vf_path path;
    for (const char *line; (line = vf_header_next_line(header, &(bool){false}));)
        if (*line) {
            find_file(header, line, &path);
            VF_TRY(add_file(header, path.text, files));
        }
    return VF_OK;
}

/* Returns the d of the first conversion such as %03d, or NULL. */
static const char *find_conversion(const char *value)
{
    const char *percent = strchr(value, '%');
    const char *letter = percent ? percent + 1 + strspn(percent + 1, "0123456789.") : "";
    return *letter == 'd' || *letter == 'i' ? letter : NULL;
}

/* The pattern is followed by the first number, the last and the step. MetaImage may leave them out
 * from the end. */
static vf_status add_numbered(const vf_header *header, const char *value, int64_t slices,
                              vf_series *files)
{
    const char *percent = strchr(value, '%'), *tail = find_conversion(value) + 1;
    const int tail_length = (int)strcspn(tail, BLANKS);
    const int width = (int)VF_MIN(strtoul(percent + 1 + (percent[1] == '.'), NULL, 10), 20);
    char *rest = (char *)tail + tail_length;
    int64_t range[4] = {1, 0, 1};
    int given = 0;
    for (const char *start = NULL; *rest && rest != start && given < 4; given++) {
        const int64_t number = strtoll(start = rest, &rest, 10);
        range[given] = VF_MIN(VF_MAX(number, -VF_MAX_SIDE), VF_MAX_SIDE);
    }
    const int64_t first = range[0], step = range[2];
    const int64_t count = given < 2 ? slices : step ? (range[1] - first) / step + 1 : 0;
    if (*rest || count < 1 || count > slices)
        return VF_FAIL(header->context, VF_BAD_INPUT,
                       "%s has the data files '%.80s'; after the pattern, give the first number, "
                       "the last and the step of its %" PRId64 " slices",
                       header->path, value, slices);
    for (int64_t i = 0; i < count; i++) {
        const vf_path name = vf_path_with_suffix(
            "", strchr("0.", percent[1]) ? "%.*s%0*" PRId64 "%.*s" : "%.*s%*" PRId64 "%.*s",
            (int)(percent - value), value, width, first + i * step, tail_length, tail);
        VF_TRY(add_file(header, join_path(header, name.text, strlen(name.text)).text, files));
    }
    return VF_OK;
}

/* Takes the source over. A name in .gz tells of gzip where the header does not. */
static vf_status open_file(vf_context *context, vf_status opened, vf_source *source,
                           vf_array_data data, vf_image *image)
{
    if (opened == VF_OK && !data.decode && strcmp(image->format, "MetaImage") == 0 &&
        vf_has_suffix(vf_source_path(source), ".gz"))
        data.decode = vf_source_inflate;
    const vf_status status = opened == VF_OK ? vf_array_open(context, image, source, data) : opened;
    vf_source_free(source);
    return status;
}

typedef struct {
    vf_series files;
    vf_array_data data;
} stack;

/* Without `voxels`, it only checks the file that holds the slice. */
static vf_status read_slice(vf_context *context, vf_image *image, int64_t z, void *voxels)
{
    const stack *s = image->source;
    const int64_t depth = image->size[2] / (int64_t)s->files.count;
    vf_image slab = {.name = s->files.paths[z / depth],
                     .size = {image->size[0], image->size[1], depth},
                     .type = image->type,
                     .format = image->format};
    vf_source *source = NULL;
    vf_status status = vf_series_open(context, &s->files, (size_t)(z / depth), &source);
    status = open_file(context, status, source, s->data, &slab);
    if (status == VF_OK && voxels)
        status = slab.read_slice(context, &slab, z % depth, voxels);
    if (status == VF_OK && z % depth == depth - 1)
        status = slab.finish(context, &slab);
    if (slab.close)
        slab.close(slab.source);
    return status;
}

static void close_stack(void *source)
{
    vf_series_free(&((stack *)source)->files);
    free(source);
}

static vf_status open_stack(vf_header *header, const char *value, vf_array_data data,
                            vf_image *image)
{
    vf_context *context = header->context;
    stack *s = NULL;
    VF_TRY(vf_image_check_claim(context, image));
    VF_TRY(VF_ALLOCATE(context, s, 1, "an image"));
    s->data = data;
    image->source = s;
    image->read_slice = read_slice;
    image->reads_in_parallel = true;
    image->close = close_stack;
    image->big_endian = data.layout.big_endian;
    VF_TRY(vf_header_starts_list(value) ? add_listed(header, &s->files)
                                        : add_numbered(header, value, image->size[2], &s->files));
    if (s->files.count == 0 || image->size[2] % (int64_t)s->files.count != 0)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s names %zu data files for %" PRId64 " slices; each file must hold the "
                       "same number of whole slices",
                       header->path, s->files.count, image->size[2]);
    VF_TRY(vf_series_complete(context, header->input->archive, &s->files));
    return read_slice(context, image, 0, NULL);
}

vf_status vf_data_files_open(vf_header *header, const char *value, vf_array_data data,
                             vf_image *image)
{
    vf_path path;
    const bool exists = find_file(header, value, &path);
    if (!exists && !*value)
        return VF_FAIL(header->context, VF_BAD_INPUT, "%s names no data file", header->path);
    if (!exists && (vf_header_starts_list(value) || find_conversion(value)))
        return open_stack(header, value, data, image);
    if (strlen(path.text) >= PATH_MAX)
        return VF_FAIL(header->context, VF_BAD_INPUT, "%s names a data file with too long a path",
                       header->path);
    vf_source *source = NULL;
    const vf_status status =
        vf_archive_open(header->context, header->input->archive, path.text, &source);
    data.layout.is_described_apart = true;
    return open_file(header->context, status, source, data, image);
}

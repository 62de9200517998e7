/* A folder of TIFF, PNG or BMP slices, in the order of their numbers. */
#include "base/memory.h"
#include "base/text.h"
#include "image/formats/readers.h"
#include "image/formats/sequence.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STRAYS_NAMED = 4 };

typedef struct {
    vf_series slices;
    bool is_whole_set; /* Set if the slices are all the files of one OME image. */
} folder;

static void close_folder(void *source)
{
    vf_series_free(&((folder *)source)->slices);
    free(source);
}

static const char *name_of(const folder *f, int64_t z)
{
    return vf_base_name(f->slices.paths[z]);
}

static vf_status check_like_first(vf_context *context, const vf_image *image, int64_t z,
                                  const vf_image *s)
{
    const folder *f = image->source;
    if (s->size[0] != image->size[0] || s->size[1] != image->size[1] || s->type != image->type)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "the slices differ: %s is %s of %s, and %s is %s of %s", s->name,
                       vf_text_size(s->size).text, vf_voxel_type_name(s->type), name_of(f, 0),
                       vf_text_size((int64_t[]){image->size[0], image->size[1], 1}).text,
                       vf_voxel_type_name(image->type));
    const double own = s->voxel.metres, first = image->voxel.metres;
    if (own > 0 && first > 0 && fabs(own / first - 1) > VF_SPACINGS_EQUAL_WITHIN)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "the slices differ: %s has pixels of %g µm, and %s of %g µm; keep one scan "
                       "in the folder",
                       s->name, 1e6 * own, name_of(f, 0), 1e6 * first);
    if (f->is_whole_set && s->set.is_member && s->set.z >= 0 && s->set.z != z)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s is slice %" PRId64 " by its name but %" PRId64 " by its OME-XML, "
                       "counted from 0; save the set as one stack",
                       s->name, z, s->set.z);
    return vf_encoding_compare(context, image->name, name_of(f, 0), image->encoding, name_of(f, z),
                               s->encoding);
}

static vf_status open_slice(vf_context *context, const vf_image *image, int64_t z, vf_image **slice)
{
    const folder *f = image->source;
    const char *path = f->slices.paths[z];
    vf_source *source = NULL;
    vf_status status = vf_series_open(context, &f->slices, (size_t)z, &source);
    if (status == VF_OK)
        status = vf_picture_open(context, source, slice);
    vf_source_free(source);
    VF_TRY(status);
    const vf_image *s = *slice;
    if (s->size[2] > 1)
        return VF_FAIL(context, VF_BAD_INPUT, "%s is a stack of %s, not one slice; %s", path,
                       vf_text_size(s->size).text,
                       s->set.is_member ? "save its OME set as one stack"
                                        : "give it by its own name");
    return image->size[0] ? check_like_first(context, image, z, s) : VF_OK;
}

static vf_status read_slice(vf_context *context, vf_image *image, int64_t z, void *voxels)
{
    vf_image *slice = NULL;
    vf_status status = open_slice(context, image, z, &slice);
    if (status == VF_OK)
        status = slice->read_slice(context, slice, 0, voxels);
    vf_image_free(slice);
    return status;
}

static void report_oddities(vf_context *context, vf_image *image, const vf_series *all,
                            const vf_sequence *sequence)
{
    const size_t strays = all->count - sequence->count;
    char names[STRAYS_NAMED * (NAME_MAX + 2) + 40] = "";
    for (size_t i = 0; i < VF_MIN(strays, STRAYS_NAMED); i++)
        vf_text_append(names, sizeof names, "%s%s", i ? ", " : "", all->paths[sequence->count + i]);
    if (strays > STRAYS_NAMED)
        vf_text_append(names, sizeof names, " and %zu more", strays - STRAYS_NAMED);
    if (strays)
        vf_note(context, "ignored in %s, as not slices like %s: %s", image->name, all->paths[0],
                names);
    if (sequence->gaps[0])
        vf_image_warn(
            image,
            "the slices' numbers have a gap: missing are %s; the others are stacked without one",
            sequence->gaps);
}

/* The folder is read as one file with the first slice's header would be. */
static void take_header(vf_image *image, const vf_image *first)
{
    folder *f = image->source;
    image->type = first->type;
    image->encoding = first->encoding;
    image->voxel = first->voxel;
    if (first->spacing.key)
        vf_image_set_spacing(image, first->spacing);
    if (first->warning[0])
        vf_image_warn(image, "%s", first->warning);
    f->is_whole_set = first->set.slices == image->size[2];
    if (first->set.slices && !f->is_whole_set)
        vf_image_warn(image, "the folder has %" PRId64 " slices of an OME set of %" PRId64,
                      image->size[2], first->set.slices);
}

static vf_status list_folder(vf_context *context, const char *path, vf_series *names)
{
    DIR *entries = opendir(path);
    if (!entries)
        return VF_FAIL(context, VF_BAD_INPUT, "cannot open %s: %s", path, strerror(errno));
    vf_status status = VF_OK;
    for (const struct dirent *entry; status == VF_OK && (entry = readdir(entries));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            status = vf_series_add(context, names, entry->d_name);
    closedir(entries);
    return status;
}

static vf_status list_members(vf_context *context, const vf_input *input, vf_series *names)
{
    const vf_archive *archive = input->archive;
    const char *within = input->path.text + strlen(vf_source_path(archive->source));
    within += *within == '/';
    for (const vf_member *member = archive->members; member < archive->members + archive->count;
         member++) {
        const char *name = vf_base_name(member->name);
        if ((size_t)(name - member->name) == strlen(within) + (*within != '\0') &&
            strncmp(member->name, within, strlen(within)) == 0)
            VF_TRY(vf_series_add(context, names, name));
    }
    return VF_OK;
}

static vf_status open_slices(vf_context *context, const vf_input *input, vf_series *names,
                             vf_image *image)
{
    folder *f = NULL;
    vf_sequence sequence;
    VF_TRY(vf_input_refuse_dataset(context, input));
    VF_TRY(vf_sequence_find(context, image->name, names->paths, names->count, &sequence));
    VF_TRY(VF_ALLOCATE(context, f, 1, "an image"));
    image->source = f;
    image->read_slice = read_slice;
    image->reads_in_parallel = true;
    image->close = close_folder;
    for (size_t z = 0; z < sequence.count; z++)
        VF_TRY(vf_series_add(context, &f->slices,
                             vf_path_of(image->name, "%s", names->paths[z]).text));
    VF_TRY(vf_series_complete(context, input->archive, &f->slices));

    vf_image *first = NULL;
    const vf_status status = open_slice(context, image, 0, &first);
    if (status == VF_OK) {
        memcpy(image->size, (int64_t[]){first->size[0], first->size[1], (int64_t)sequence.count},
               sizeof image->size);
        report_oddities(context, image, names, &sequence);
        take_header(image, first);
    }
    vf_image_free(first);
    VF_TRY(status);
    return vf_image_check_claim(context, image);
}

vf_status vf_folder_open(vf_context *context, const vf_input *input, vf_image *image)
{
    vf_series names = {0};
    vf_status status = input->archive ? list_members(context, input, &names)
                                      : list_folder(context, image->name, &names);
    const char *other = input->archive ? NULL : vf_package_format_of(context, image->name, &names);
    image->format = other ? other : image->format;
    if (status == VF_OK)
        status = other ? vf_package_open(context, input, image)
                       : open_slices(context, input, &names, image);
    vf_series_free(&names);
    return status;
}

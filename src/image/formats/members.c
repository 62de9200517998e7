/* Tells which members of an archive may be the image that a user means. */
#include "base/memory.h"
#include "image/formats/readers.h"
#include "image/formats/sequence.h"

#include <stdlib.h>

/* Past this, the pictures in a folder are taken for slices even if their names do not agree. */
enum { FEW_PICTURES = 8, MOST_ARRAYS_EXAMINED = 256 };

static bool has_any_suffix(const char *name, const char *const *suffixes)
{
    const vf_file_start start = vf_start_of_name(name);
    while (*suffixes && !vf_has_suffix(start.name, *suffixes))
        suffixes++;
    return *suffixes;
}
#define HAS_SUFFIX(name, ...) has_any_suffix(name, (const char *const[]){__VA_ARGS__, NULL})

/* Tells whether the archive has a header that is named like a file but for the suffix. */
static bool has_header_for(const vf_archive *archive, const char *name)
{
    const size_t length = strlen(name) - strlen(strrchr(name, '.'));
    const vf_path stem = vf_path_of(vf_source_path(archive->source), "%.*s", (int)length, name);
    return vf_archive_has(archive, vf_path_with_suffix(stem.text, ".mhd").text) ||
           vf_archive_has(archive, vf_path_with_suffix(stem.text, ".nhdr").text);
}

/* Where some header has no data of its own name, any raw file may be its data. */
static vf_standing standing_of(const vf_archive *archive, const vf_member *member,
                               bool has_lone_header)
{
    const char *name = vf_base_name(member->name);
    if (member->is_link || member->length == 0 || name[0] == '.')
        return VF_ONLY_BY_NAME;
    if (HAS_SUFFIX(name, ".raw", ".zraw", ".bin", ".vol"))
        return has_header_for(archive, member->name) ? VF_ONLY_BY_NAME
               : has_lone_header                     ? VF_POSSIBLE
                                                     : VF_LIKELY;
    if (HAS_SUFFIX(name, ".png", ".bmp", ".dcm"))
        return VF_POSSIBLE;
    if (vf_format_of_name(name) || vf_name_is_archive(name))
        return VF_LIKELY;
    const bool is_document =
        strncasecmp(name, "readme", 6) == 0 || strncasecmp(name, "licen", 5) == 0 ||
        HAS_SUFFIX(name, ".txt", ".md", ".pdf", ".json", ".xml", ".csv", ".log", ".jpg");
    return is_document || HAS_SUFFIX(name, ".stl", ".obj") ? VF_ONLY_BY_NAME : VF_POSSIBLE;
}

static vf_status add_array(vf_context *context, const vf_archive *archive, const char *name,
                           vf_candidates *list)
{
    vf_source *source = NULL;
    vf_axes axes;
    vf_status status = vf_archive_open(
        context, archive, vf_path_of(vf_source_path(archive->source), "%s", name).text, &source);
    if (status == VF_OK)
        status = vf_npy_peek_axes(context, source, &axes);
    vf_source_free(source);
    VF_TRY(status);
    return vf_candidates_add(context, list, name, vf_standing_of_axes(&axes),
                             vf_axes_text(&axes).text);
}

static size_t folder_length(const char *name)
{
    return (size_t)(vf_base_name(name) - name);
}

static int compare_folders(const void *first, const void *second)
{
    const char *a = (*(vf_candidate *const *)first)->name,
               *b = (*(vf_candidate *const *)second)->name;
    const size_t length = folder_length(a), other = folder_length(b);
    return length == other ? strncmp(a, b, length) : length < other ? -1 : 1;
}

/* If the pictures of a folder are slices, the folder stands for them. `names` has room for all. */
static vf_status add_folder(vf_context *context, vf_candidate **pictures, size_t count,
                            char **names, vf_candidates *folders)
{
    vf_sequence sequence;
    for (size_t i = 0; i < count; i++)
        names[i] = (char *)vf_base_name(pictures[i]->name);
    const bool is_series =
        vf_sequence_find(context, "", names, count, &sequence) == VF_OK && sequence.count > 1;
    if (!is_series && count <= FEW_PICTURES)
        return VF_OK;
    for (size_t i = 0; i < count; i++)
        pictures[i]->standing = VF_ONLY_BY_NAME;
    const int length = (int)folder_length(pictures[0]->name);
    char about[64] = "";
    vf_text_append(about, sizeof about, "a folder of %zu pictures", count);
    return vf_candidates_add(
        context, folders,
        length ? vf_path_with_suffix("", "%.*s", length - 1, pictures[0]->name).text : ".",
        VF_LIKELY, about);
}

static vf_status find_folders(vf_context *context, vf_candidates *list, vf_candidate **pictures,
                              char **names, vf_candidates *folders)
{
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        if (vf_name_is_picture(vf_base_name(list->items[i].name)))
            pictures[count++] = &list->items[i];
    qsort(pictures, count, sizeof(vf_candidate *), compare_folders);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && compare_folders(pictures + first, pictures + end) == 0)
            end++;
        VF_TRY(add_folder(context, pictures + first, end - first, names, folders));
    }
    for (const vf_candidate *f = folders->items; f < folders->items + folders->count; f++)
        VF_TRY(vf_candidates_add(context, list, f->name, f->standing, f->about));
    return VF_OK;
}

static vf_status add_folders(vf_context *context, vf_candidates *list)
{
    vf_candidate **pictures =
        vf_allocate(context, list->count, sizeof(vf_candidate *), "a list of files");
    char **names = NULL;
    vf_candidates folders = {0};
    vf_status status = pictures ? VF_OK : VF_NO_MEMORY;
    if (status == VF_OK)
        status = VF_ALLOCATE(context, names, list->count, "a list of files");
    if (status == VF_OK)
        status = find_folders(context, list, pictures, names, &folders);
    vf_candidates_free(&folders);
    free(pictures);
    free(names);
    return status;
}

vf_status vf_archive_list_images(vf_context *context, const vf_archive *archive,
                                 vf_candidates *list)
{
    const vf_member *members = archive->members, *end = members + archive->count;
    const char *other_format = NULL;
    int64_t lone_headers = 0;
    for (const vf_member *member = members; member < end; member++) {
        lone_headers += HAS_SUFFIX(member->name, ".mhd", ".nhdr");
        lone_headers -=
            HAS_SUFFIX(member->name, ".raw", ".zraw") && has_header_for(archive, member->name);
        if (vf_name_is_of_zarr(vf_base_name(member->name)) || vf_has_suffix(member->name, ".dcm"))
            other_format = vf_has_suffix(member->name, ".dcm") ? "DICOM" : "Zarr";
    }
    for (const vf_member *member = members; member < end; member++)
        VF_TRY(vf_has_suffix(member->name, ".npy") && !member->is_link &&
                       archive->count <= MOST_ARRAYS_EXAMINED &&
                       !vf_source_is_stream(archive->source)
                   ? add_array(context, archive, member->name, list)
                   : vf_candidates_add(context, list, member->name,
                                       standing_of(archive, member, lone_headers > 0),
                                       vf_member_describe(member).text));
    VF_TRY(add_folders(context, list));
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].standing == VF_LIKELY)
            return VF_OK;
    return other_format ? VF_FAIL(context, VF_BAD_INPUT,
                                  "%s holds %s, which is read only from a folder; unpack it first",
                                  vf_source_path(archive->source), other_format)
                        : VF_OK;
}

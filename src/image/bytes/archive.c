/* The files in an archive. */
#include "image/bytes/archive.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "image/libraries/loading.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_MEMBERS = 1 << 20 };

static vf_status load(vf_context *context, const vf_source *source,
                      const vf_archive_library **library)
{
    return vf_library_load(context, "archive", "libarchive", vf_source_path(source),
                           (const void **)library);
}

vf_status vf_source_decompress(vf_context *context, vf_source **source)
{
    const vf_archive_library *library = NULL;
    VF_TRY(load(context, *source, &library));
    return library->decompress(context, source);
}

/* Writes a name without empty parts, . and .., and tells whether it stays within the archive. */
static bool tidy_name(const char *name, char tidy[PATH_MAX])
{
    bool is_within = strlen(name) < PATH_MAX;
    tidy[0] = '\0';
    for (size_t length; *(name += strspn(name, "/")); name += length) {
        length = strcspn(name, "/");
        if (length == 2 && strncmp(name, "..", 2) == 0) {
            is_within &= tidy[0] != '\0';
            *(strrchr(tidy, '/') ? strrchr(tidy, '/') : tidy) = '\0';
        } else if (length > 1 || *name != '.') {
            vf_text_append(tidy, PATH_MAX, "%s%.*s", tidy[0] ? "/" : "", (int)length, name);
        }
    }
    return is_within;
}

static vf_status add_member(vf_context *context, const vf_member *member, void *user)
{
    vf_archive *archive = user;
    char name[PATH_MAX];
    VF_TRY(vf_source_check_expansion(context, archive->source, member->length));
    if (member->index >= MOST_MEMBERS)
        return VF_FAIL(context, VF_BAD_INPUT, "%s has more than %s files; unpack it first",
                       vf_source_path(archive->source), vf_text_count(MOST_MEMBERS).text);
    tidy_name(member->name, name);
    if (!name[0] || strncmp(vf_base_name(name), "._", 2) == 0 || strstr(name, "__MACOSX/"))
        return VF_OK;
    VF_TRY(VF_GROW(context, archive->members, archive->count, "an archive"));
    vf_member *kept = &archive->members[archive->count++];
    *kept = *member;
    return vf_text_copy(context, name, (char **)&kept->name);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const vf_member *)a)->name, ((const vf_member *)b)->name);
}

static int compare_indices(const void *first, const void *second)
{
    const vf_member *a = first, *b = second;
    return (a->index > b->index) - (a->index < b->index);
}

vf_status vf_archive_list(vf_context *context, vf_source *source, vf_archive *archive)
{
    *archive = (vf_archive){.source = vf_source_keep(source)};
    VF_TRY(load(context, source, &archive->library));
    VF_TRY(archive->library->list(context, source, add_member, archive));
    VF_TRY(vf_source_finish(context, source));
    if (archive->count == 0)
        return VF_FAIL(context, VF_BAD_INPUT, "%s holds no files", vf_source_path(source));
    qsort(archive->members, archive->count, sizeof *archive->members, compare_names);
    for (size_t i = 1; i < archive->count; i++)
        if (compare_names(&archive->members[i - 1], &archive->members[i]) == 0)
            return VF_FAIL(context, VF_BAD_INPUT, "%s holds %s twice; unpack it first",
                           vf_source_path(source), archive->members[i].name);
    return VF_OK;
}

void vf_archive_free(vf_archive *archive)
{
    for (size_t i = 0; i < archive->count; i++)
        free((char *)archive->members[i].name);
    free(archive->members);
    vf_source_free(archive->source);
    *archive = (vf_archive){0};
}

vf_text vf_member_describe(const vf_member *member)
{
    return member->is_link ? (vf_text){"a link, which is not followed"}
                           : vf_text_bytes((double)member->length);
}

static const vf_member *find(const vf_archive *archive, const char *path)
{
    const char *own = vf_source_path(archive->source);
    const size_t length = strlen(own);
    char name[PATH_MAX];
    if (strncmp(path, own, length) != 0 || path[length] != '/' || !tidy_name(path + length, name))
        return NULL;
    return bsearch(&(vf_member){.name = name}, archive->members, archive->count,
                   sizeof *archive->members, compare_names);
}

bool vf_archive_has(const vf_archive *archive, const char *path)
{
    return archive ? find(archive, path) != NULL : access(path, F_OK) == 0;
}

static vf_status require(vf_context *context, const vf_archive *archive, const char *path,
                         vf_member *member)
{
    const vf_member *found = find(archive, path);
    if (!found)
        return VF_FAIL(context, VF_BAD_INPUT, "cannot open %s: it is not in %s", path,
                       vf_source_path(archive->source));
    if (found->is_link)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s is a link, and none in an archive is followed; pack the file itself",
                       path);
    *member = *found;
    return VF_OK;
}

vf_status vf_archive_open(vf_context *context, const vf_archive *archive, const char *path,
                          vf_source **source)
{
    vf_member member;
    if (!archive)
        return vf_source_open(context, path, source);
    *source = vf_source_keep(archive->source);
    VF_TRY(require(context, archive, path, &member));
    VF_TRY(archive->library->extract(context, &member, 1, source));
    return vf_source_rename(context, *source, path);
}

vf_status vf_series_add(vf_context *context, vf_series *series, const char *path)
{
    VF_TRY(VF_GROW(context, series->paths, series->count, "a list of files"));
    return vf_text_copy(context, path, &series->paths[series->count++]);
}

/* `members` and `starts` have room for every file of the series. */
static vf_status hold_series(vf_context *context, const vf_archive *archive, vf_series *series,
                             vf_member *members, uint64_t *starts, vf_source **all)
{
    size_t count = 0;
    for (size_t i = 0; i < series->count; i++)
        VF_TRY(require(context, archive, series->paths[i], &members[i]));
    qsort(members, series->count, sizeof *members, compare_indices);
    for (size_t i = 0; i < series->count; i++)
        if (i == 0 || members[i].index != members[count - 1].index) {
            starts[count] = i ? starts[count - 1] + members[count - 1].length : 0;
            members[count++] = members[i];
        }
    VF_TRY(archive->library->extract(context, members, count, all));
    VF_TRY(vf_source_hold(context, all));
    if (!(series->held =
              vf_allocate(context, series->count, sizeof(vf_source *), "a list of files")))
        return VF_NO_MEMORY;
    for (size_t i = 0; i < series->count; i++) {
        const vf_member *member = bsearch(find(archive, series->paths[i]), members, count,
                                          sizeof *members, compare_indices);
        series->held[i] = vf_source_keep(*all);
        VF_TRY(vf_source_cut(context, starts[member - members], member->length, &series->held[i]));
        VF_TRY(vf_source_rename(context, series->held[i], series->paths[i]));
    }
    return VF_OK;
}

vf_status vf_series_complete(vf_context *context, const vf_archive *archive, vf_series *series)
{
    if (!archive)
        return VF_OK;
    vf_member *members = NULL;
    uint64_t *starts = NULL;
    vf_source *all = vf_source_keep(archive->source);
    vf_status status = VF_ALLOCATE(context, members, series->count, "a list of files");
    if (status == VF_OK)
        status = VF_ALLOCATE(context, starts, series->count, "a list of files");
    if (status == VF_OK)
        status = hold_series(context, archive, series, members, starts, &all);
    vf_source_free(all);
    free(members);
    free(starts);
    return status;
}

vf_status vf_series_open(vf_context *context, const vf_series *series, size_t index,
                         vf_source **source)
{
    if (!series->held)
        return vf_source_open(context, series->paths[index], source);
    *source = vf_source_keep(series->held[index]);
    return VF_OK;
}

void vf_series_free(vf_series *series)
{
    for (size_t i = 0; i < series->count; i++) {
        free(series->paths[i]);
        vf_source_free(series->held ? series->held[i] : NULL);
    }
    free(series->paths);
    free(series->held);
}

/* The names of files and folders. */
#include "base/path.h"

#include "base/units.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

vf_path vf_path_of(const char *folder, const char *name_format, ...)
{
    vf_path path;
    const bool ends_in_slash = folder[0] && folder[strlen(folder) - 1] == '/';
    snprintf(path.text, sizeof path.text, "%s%s", folder, ends_in_slash ? "" : "/");
    const size_t used = strlen(path.text);
    va_list values;
    va_start(values, name_format);
    vsnprintf(path.text + used, sizeof path.text - used, name_format, values);
    va_end(values);
    return path;
}

vf_path vf_path_behind_link(const char *path)
{
    vf_path target;
    struct stat about;
    if (lstat(path, &about) != 0 || !S_ISLNK(about.st_mode) || !realpath(path, target.text))
        snprintf(target.text, sizeof target.text, "%s", path);
    return target;
}

vf_path vf_path_with_suffix(const char *path, const char *suffix_format, ...)
{
    vf_path longer;
    snprintf(longer.text, sizeof longer.text, "%s", path);
    const size_t used = strlen(longer.text);
    va_list values;
    va_start(values, suffix_format);
    vsnprintf(longer.text + used, sizeof longer.text - used, suffix_format, values);
    va_end(values);
    return longer;
}

bool vf_file_is_same(const char *path, const char *other)
{
    struct stat one, two;
    return path && other && stat(path, &one) == 0 && stat(other, &two) == 0 &&
           one.st_dev == two.st_dev && one.st_ino == two.st_ino;
}

vf_status vf_path_cannot_write(vf_context *context, const char *path)
{
    const bool path_is_wrong =
        errno == ENOENT || errno == EISDIR || errno == ENOTDIR || errno == ENAMETOOLONG;
    return VF_FAIL(context, path_is_wrong ? VF_BAD_INPUT : VF_DISK_FAILURE, "cannot write %s: %s",
                   path, strerror(errno));
}

int vf_folder_open_above(const char *path)
{
    vf_path copy;
    snprintf(copy.text, sizeof copy.text, "%s", path);
    return open(dirname(copy.text), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

vf_status vf_path_rename(vf_context *context, const char *subject, const char *from, const char *to)
{
    if (rename(from, to) != 0)
        return vf_path_cannot_write(context, subject);
    /* If the folder cannot be synced, a power cut brings back the old file, which is whole. */
    const int folder = vf_folder_open_above(to);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    return VF_OK;
}

vf_path vf_path_on_disk(const char *path)
{
    struct stat about;
    vf_path file = vf_path_with_suffix(path, "%s", "");
    while (stat(file.text, &about) != 0 && errno == ENOTDIR && strrchr(file.text, '/'))
        *strrchr(file.text, '/') = '\0';
    return file;
}

const char *vf_base_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

bool vf_has_suffix(const char *name, const char *suffix)
{
    return strlen(name) >= strlen(suffix) &&
           strcasecmp_l(name + strlen(name) - strlen(suffix), suffix, vf_plain_locale()) == 0;
}

/* One file that every rank reads or writes. It appears whole or not at all. */
#include "comm/shared_file.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRAFT_SUFFIX ".part"

vf_status vf_shared_file_open(vf_context *context, const char *path, vf_shared_file *file)
{
    *file = (vf_shared_file){path, -1, 0, ""};
    return vf_file_open(context, path, &file->descriptor, &file->bytes);
}

/* The lock keeps two runs off one draft. Where the file system has no locks, that is up to the
 * user.
 */
static vf_status claim_draft(vf_context *context, vf_shared_file *file, char draft[PATH_MAX])
{
    struct stat named, held;
    if (stat(file->path, &named) == 0 && !S_ISREG(named.st_mode))
        return VF_FAIL(context, VF_BAD_INPUT, "cannot write %s: it is not an ordinary file",
                       file->path);
    char resolved[PATH_MAX];
    const char *target = realpath(file->path, resolved) ? resolved : file->path;
    errno = ENAMETOOLONG;
    if (snprintf(draft, PATH_MAX, "%s" DRAFT_SUFFIX, target) < PATH_MAX)
        file->descriptor = open(draft, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (file->descriptor < 0)
        return vf_file_cannot_write(context, file->path);
    if ((flock(file->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
        stat(draft, &named) != 0 || fstat(file->descriptor, &held) != 0 ||
        named.st_ino != held.st_ino)
        return VF_FAIL(context, VF_DISK_FAILURE, "cannot write %s: another run is writing it",
                       file->path);
    memcpy(file->draft, draft, PATH_MAX);
    return ftruncate(file->descriptor, 0) == 0 ? VF_OK : vf_file_cannot_write(context, file->path);
}

vf_status vf_shared_file_create(vf_context *context, const char *path, vf_shared_file *file)
{
    *file = (vf_shared_file){path, -1, 0, ""};
    char draft[PATH_MAX] = "";
    if (vf_context_rank(context) == 0)
        VF_TRY(claim_draft(context, file, draft));
    VF_TRY(vf_comm_broadcast(context, draft, sizeof draft));
    if (file->descriptor < 0 && (file->descriptor = open(draft, O_RDWR | O_CLOEXEC)) < 0)
        return VF_FAIL(context, VF_DISK_FAILURE,
                       "cannot write %s: %s; every rank must see the same folder", path,
                       strerror(errno));
    return VF_OK;
}

static vf_status rename_draft(vf_context *context, vf_shared_file *file)
{
    char target[PATH_MAX];
    snprintf(target, sizeof target, "%.*s", (int)(strlen(file->draft) - strlen(DRAFT_SUFFIX)),
             file->draft);
    VF_TRY(vf_file_publish(context, file->path, file->draft, target));
    file->draft[0] = '\0';
    return VF_OK;
}

vf_status vf_shared_file_commit(vf_context *context, vf_shared_file *file)
{
    if (fsync(file->descriptor) != 0 && errno != EINVAL)
        return vf_file_cannot_write(context, file->path);
    VF_TRY(vf_comm_roll_call(context));
    if (file->draft[0])
        VF_TRY(rename_draft(context, file));
    return vf_comm_roll_call(context);
}

void vf_shared_file_close(vf_shared_file *file)
{
    if (file->draft[0])
        unlink(file->draft);
    if (file->path && file->descriptor >= 0)
        close(file->descriptor);
    *file = (vf_shared_file){0};
}

vf_status vf_shared_file_read(vf_context *context, const vf_shared_file *file, uint64_t offset,
                              void *data, uint64_t bytes)
{
    return vf_file_read_at(context, file->path, file->descriptor, offset, data, bytes);
}

vf_status vf_shared_file_write(vf_context *context, const vf_shared_file *file, uint64_t offset,
                               const void *data, uint64_t bytes)
{
    for (uint64_t done = 0; done < bytes;) {
        const ssize_t written = pwrite(file->descriptor, (const char *)data + done, bytes - done,
                                       (off_t)(offset + done));
        if (written <= 0)
            return vf_file_cannot_write(context, file->path);
        done += (uint64_t)written;
    }
    return VF_OK;
}

/* Claims the folder of --out. */
#include "studies/common/out_folder.h"

#include "comm/comm.h"

#include <string.h>
#include <unistd.h>

enum { MAX_NAME_BYTES = 200 };

vf_status vf_out_folder_claim(vf_context *context, const char *path, vf_out_folder *folder)
{
    *folder = (vf_out_folder){.path = path};
    if (!path || vf_context_rank(context) > 0)
        return VF_OK;
    VF_TRY(vf_folder_make(context, path));
    return vf_lock_take_or_warn(context, path, vf_path_of(path, VF_LOCK_NAME).text, &folder->lock);
}

vf_status vf_out_folder_claim_together(vf_context *context, const char *path, vf_out_folder *folder)
{
    VF_TRY(vf_out_folder_claim(context, path, folder));
    VF_TRY(vf_comm_check(context));
    if (path && access(path, W_OK) != 0)
        return VF_FAIL(context, VF_DISK_FAILURE,
                       "cannot write to %s; every rank must see the same folder", path);
    return VF_OK;
}

void vf_out_folder_release(vf_out_folder *folder)
{
    vf_lock_release(&folder->lock);
}

vf_status vf_out_folder_tolerate(vf_context *context, vf_out_folder *folder, vf_status written)
{
    const vf_status status = vf_context_agree(context, written);
    if (status != VF_DISK_FAILURE)
        return status;
    vf_warn(context, "%s", context->message);
    memcpy(folder->failure, context->message, sizeof folder->failure);
    return VF_OK;
}

vf_status vf_out_folder_conclude(vf_context *context, const vf_out_folder *folder, vf_status status,
                                 vf_status (*write_report)(void *study), void *study)
{
    if (!folder->path)
        return status;
    char message[VF_MESSAGE_SIZE];
    memcpy(message, context->message, sizeof message);
    vf_status written = VF_OK;
    if (vf_context_rank(context) == 0) {
        vf_comm *comm = vf_comm_step_aside(context);
        written = vf_comm_step_back(context, comm, write_report(study));
    }
    VF_TRY(vf_context_agree(context, written));
    return folder->failure[0] ? VF_FAIL(context, VF_DISK_FAILURE, "%s", folder->failure)
                              : VF_FAIL(context, status, "%s", message);
}

/* The image's place in the list keeps equal names apart. */
vf_path vf_out_folder_of_image(const char *parent, size_t index, const char *image)
{
    size_t end = strlen(image);
    while (end > 1 && image[end - 1] == '/')
        end--;
    size_t start = end;
    while (start > 0 && image[start - 1] != '/')
        start--;
    if (end - start > MAX_NAME_BYTES) {
        /* The cut must not fall within a UTF-8 character. */
        end = start + MAX_NAME_BYTES;
        while (end > start && (image[end] & 0xC0) == 0x80)
            end--;
    }
    return vf_path_of(parent, "%zu-%.*s", index + 1, (int)(end - start), image + start);
}

/* Many studies of one kind on one device, and the study of many files. */
#include "studies/batch/batch.h"

#include "backends/keeper.h"
#include "base/arena.h"
#include "base/file.h"
#include "base/printable.h"
#include "base/text.h"
#include "comm/comm.h"
#include "studies/batch/entry.h"
#include "studies/batch/report.h"
#include "studies/conduct/conduct.h"
#include "studies/conduct/plan.h"
#include "studies/perm/perm.h"
#include "studies/perm/plan.h"

#include <math.h>
#include <string.h>

static bool relay(const vf_event *event, void *user)
{
    const vf_batch *batch = user;
    if (!batch->listener || (event->kind != VF_EVENT_PROGRESS && !batch->passes_warnings))
        return true;
    char text[VF_MESSAGE_SIZE] = "";
    if (event->kind == VF_EVENT_PROGRESS)
        vf_text_append(text, sizeof text, "%zu of %zu, ", batch->result->count + 1, batch->planned);
    if (event->kind == VF_EVENT_PROGRESS || !strstr(event->text, batch->label))
        vf_text_append(text, sizeof text, "%s: ", batch->label);
    vf_text_append(text, sizeof text, "%s", event->text);
    return batch->listener(&(vf_event){event->kind, text, -1}, batch->user);
}

static void relay_as(vf_batch *batch, const char *label)
{
    vf_text_printable(label ? label : "", batch->label, sizeof batch->label);
    vf_context_set_listener(batch->context, label ? relay : batch->listener,
                            label ? batch : batch->user);
}

static vf_status refuse_checkpoints(vf_context *context)
{
    return VF_FAIL(context, VF_BAD_INPUT, "--checkpoint and --resume are for one sample at a time");
}

static vf_status begin(vf_batch *batch, vf_crop crop, const char **out_folder,
                       vf_precision precision)
{
    vf_context *context = batch->context;
    batch->crop = crop;
    batch->out_folder = out_folder;
    VF_TRY(vf_out_folder_claim(context, *out_folder, &batch->folder));
    *out_folder = NULL;
    batch->result = vf_arena_create(context, sizeof *batch->result);
    if (!batch->result)
        return VF_NO_MEMORY;
    batch->result->voxel_size = NAN;
    batch->result->is_conduction = batch->conduction.struct_size > 0;
    batch->shared.folder = &batch->folder;
    return vf_keeper_borrow(context, precision, &batch->shared.device);
}

vf_status vf_batch_begin(vf_context *context, const vf_perm_options *options, vf_batch *batch)
{
    vf_perm_options *own = &batch->options;
    vf_sample_options sample;
    *batch = (vf_batch){.context = context, .listener = context->listener, .user = context->user};
    VF_TRY(vf_options_copy(context, options, own, sizeof *own));
    own->struct_size = sizeof *own;
    VF_TRY(own->checkpoint_path || own->resume_path ? refuse_checkpoints(context) : VF_OK);
    VF_TRY(vf_perm_check_options(context, own));
    VF_TRY(vf_perm_sample_options(context, own, &sample));
    return begin(batch, sample.crop, &own->out_folder, vf_perm_first_precision(own));
}

vf_status vf_batch_begin_conduction(vf_context *context, const vf_conduct_options *options,
                                    vf_batch *batch)
{
    vf_conduct_options *own = &batch->conduction;
    vf_sample_options sample;
    vf_precision precision = VF_PRECISION_DEFAULT;
    *batch = (vf_batch){.context = context, .listener = context->listener, .user = context->user};
    VF_TRY(vf_options_copy(context, options, own, sizeof *own));
    own->struct_size = sizeof *own;
    VF_TRY(own->checkpoint_path || own->resume_path ? refuse_checkpoints(context) : VF_OK);
    VF_TRY(vf_conduct_check_options(context, own, &precision));
    VF_TRY(vf_sample_options_take(context, own->sample, (vf_sample_options){0}, &sample));
    return begin(batch, sample.crop, &own->out_folder, precision);
}

vf_status vf_batch_await_device(vf_batch *batch)
{
    VF_TRY(vf_keeper_await(batch->context));
    vf_device_announce(batch->shared.device);
    return VF_OK;
}

/* An earlier study's files give way to a result, but not to a list of refusals. */
static bool may_write(const vf_batch *batch)
{
    if (!batch->folder.lock.is_held)
        return false;
    for (size_t i = 0; i < batch->result->count; i++)
        if (vf_entry_has_result(batch->result->entries[i]))
            return true;
    return batch->folder.is_cleared || !vf_out_folder_holds_results(&batch->folder);
}

vf_status vf_batch_solve(vf_batch *batch, vf_image *image, vf_status opened, vf_batch_entry entry)
{
    vf_context *context = batch->context;
    vf_batch_result *all = batch->result;
    vf_perm_result *result = NULL;
    vf_conduct_result *conduction = NULL;
    VF_TRY(vf_comm_check(context));
    entry.status = vf_context_agree(context, opened);
    relay_as(batch, entry.image);
    if (entry.status == VF_OK)
        entry.status = all->is_conduction ? vf_conduct_in_batch(context, batch->shared, image,
                                                                &batch->conduction, &conduction)
                                          : vf_perm_in_batch(context, batch->shared, image,
                                                             &batch->options, &result);
    if (entry.status != VF_OK && entry.status != VF_CANCELLED)
        vf_warn(context, "%s", context->message);
    relay_as(batch, NULL);
    if (result || conduction)
        vf_arena_adopt(all, result ? (void *)result : conduction);
    if (entry.status == VF_CANCELLED) {
        /* The table tells a later run that the folder of the unfinished image is a batch's. */
        if (batch->folder.is_cleared)
            vf_batch_table_write(context, all, batch->folder.path);
        return entry.status;
    }
    entry.result = result;
    entry.conduction = conduction;
    entry.problem = entry.status == VF_OK ? NULL : vf_arena_text(context, all, context->message);
    entry.image = vf_arena_text(context, all, entry.image);
    if (!entry.image || (entry.status != VF_OK && !entry.problem))
        return VF_NO_MEMORY;
    VF_TRY(VF_RESULT_ADD(context, all, entry));
    all->failed += entry.status != VF_OK;
    /* The table so far outlives a kill. A disk that fails is reported at the end. */
    if (may_write(batch) && vf_out_folder_clear(context, &batch->folder, VF_KEEP_NOTHING) == VF_OK)
        vf_batch_table_write(context, all, batch->folder.path);
    return VF_OK;
}

static vf_status sum_up(const vf_batch *batch)
{
    const vf_batch_result *all = batch->result;
    const vf_batch_entry *gravest = all->entries[0];
    for (size_t i = 1; i < all->count; i++)
        if (vf_status_exit_code(all->entries[i]->status) > vf_status_exit_code(gravest->status))
            gravest = all->entries[i];
    if (gravest->status == VF_OK)
        return VF_OK;
    const bool named = vf_printable_contains(gravest->problem, gravest->image);
    return VF_FAIL(batch->context, gravest->status, "%zu of %zu %s failed; %s%s%s", all->failed,
                   all->count, all->is_rev ? "cubes" : "images", named ? "" : gravest->image,
                   named ? "" : ": ", gravest->problem);
}

static vf_status write_files(vf_batch *batch)
{
    if (may_write(batch)) {
        VF_TRY(vf_out_folder_clear(batch->context, &batch->folder, VF_KEEP_NOTHING));
        return vf_batch_report_write(batch->context, batch->result, batch->folder.path);
    }
    if (batch->folder.lock.is_held)
        vf_warn(batch->context, "nothing was solved, so %s still holds an earlier run's files",
                batch->folder.path);
    return VF_OK;
}

vf_status vf_batch_end(vf_batch *batch, vf_status status, vf_batch_result **result)
{
    vf_context *context = batch->context;
    status = vf_context_agree(context, status);
    *result = batch->result && batch->result->count ? batch->result : NULL;
    if (!*result)
        vf_arena_free(batch->result);
    if (*result && status == VF_OK)
        status = sum_up(batch);
    vf_keeper_give_back(context, status);
    char message[VF_MESSAGE_SIZE];
    memcpy(message, context->message, sizeof message);
    const vf_status written = vf_context_agree(context, *result ? write_files(batch) : VF_OK);
    vf_out_folder_release(&batch->folder);
    VF_TRY(written);
    return VF_FAIL(context, status, "%s", message);
}

void vf_batch_result_free(vf_batch_result *result)
{
    vf_arena_free(result);
}

static vf_status solve_file(vf_batch *batch, const char *path, const vf_open_options *file)
{
    const vf_path folder = vf_out_folder_of_image(batch->folder.path ? batch->folder.path : "",
                                                  batch->result->count, path);
    vf_image *image = NULL;
    *batch->out_folder = batch->folder.path ? folder.text : NULL;
    relay_as(batch, path);
    vf_status status = vf_image_open(batch->context, path, file, &image);
    relay_as(batch, NULL);
    status =
        vf_batch_solve(batch, image, status, (vf_batch_entry){.image = path, .crop = batch->crop});
    *batch->out_folder = NULL;
    vf_image_free(image);
    return status;
}

static vf_status solve_files(vf_batch *batch, vf_status status, const char *const *paths,
                             size_t count, const vf_open_options *file, vf_batch_result **result)
{
    batch->planned = count;
    batch->passes_warnings = true;
    if (status == VF_OK && count == 0)
        status = VF_FAIL(batch->context, VF_BAD_INPUT, "there is no image to solve");
    for (size_t i = 0; i < count && status == VF_OK; i++)
        status = vf_out_folder_spare_image(batch->context, batch->folder.path, paths[i]);
    if (status == VF_OK)
        status = vf_batch_await_device(batch);
    for (size_t i = 0; i < count && status == VF_OK; i++)
        status = solve_file(batch, paths[i], file);
    return vf_batch_end(batch, status, result);
}

vf_status vf_perm_batch(vf_context *context, const char *const *paths, size_t count,
                        const vf_open_options *file, const vf_perm_options *options,
                        vf_batch_result **result)
{
    vf_batch batch;
    return solve_files(&batch, vf_batch_begin(context, options, &batch), paths, count, file,
                       result);
}

vf_status vf_conduct_batch(vf_context *context, const char *const *paths, size_t count,
                           const vf_open_options *file, const vf_conduct_options *options,
                           vf_batch_result **result)
{
    vf_batch batch;
    return solve_files(&batch, vf_batch_begin_conduction(context, options, &batch), paths, count,
                       file, result);
}

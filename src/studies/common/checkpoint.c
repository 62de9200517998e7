/* Resumes any study from a checkpoint, and writes its checkpoints. */
#include "studies/common/checkpoint.h"

#include "base/system.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static int count_records(const vf_checkpoint_format *format)
{
    int count = 0;
    while (count < VF_MAX_RECORDS && format->records[count].name)
        count++;
    return count;
}

/* Records follow the header with no gaps. Returns where the last one ends. */
static int64_t place_records(const vf_checkpoint_file *file, vf_stored_record *records)
{
    int64_t end = file->header_end;
    for (int i = 0; i < VF_MAX_RECORDS; end += records[i++].snapshot.bytes)
        records[i].snapshot.offset = end;
    return end;
}

/* ---- Resuming ---- */

static bool read_progress(vf_checkpoints *checkpoints, void *progress)
{
    const vf_checkpoint_format *format = &checkpoints->format;
    json_t *header = checkpoints->latest.header;
    const json_t *object = json_object_get(header, "progress");
    if (format->progress && !vf_record_read(format->progress, object, progress))
        return false;
    for (int i = 0; format->progress && i < count_records(format); i++)
        if (!vf_stored_record_find(&format->records[i], object, &checkpoints->records[i]))
            return false;
    return !format->read_top || format->read_top(header, progress, checkpoints->records);
}

vf_status vf_checkpoint_options_check(vf_context *context, const char *path, double seconds)
{
    if (seconds >= 0 && (seconds == 0 || path))
        return VF_OK;
    return VF_FAIL(context, VF_BAD_INPUT,
                   "--checkpoint-every needs a time above 0, and --checkpoint FILE");
}

vf_status vf_checkpoints_open(vf_context *context, const vf_checkpoint_format *format,
                              vf_checkpoint_options options, void *progress,
                              vf_checkpoints *checkpoints)
{
    *checkpoints = (vf_checkpoints){context, *format, options, .written_at = vf_seconds()};
    const char *path = options.resume_path;
    VF_TRY(vf_checkpoint_target_claim(context, options.path, path, &checkpoints->target));
    if (!path)
        return VF_OK;
    VF_TRY(vf_checkpoint_file_open(context, path, &checkpoints->latest));
    const char *study = json_string_value(json_object_get(checkpoints->latest.header, "study"));
    if (!study || strcmp(study, format->study) != 0)
        return VF_FAIL(context, VF_BAD_INPUT, "%s is not a checkpoint of %s", path,
                       format->commands);
    if (!read_progress(checkpoints, progress))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s is damaged: a key of its progress is missing or has an impossible value",
                       path);
    return VF_OK;
}

void vf_checkpoints_close(vf_checkpoints *checkpoints)
{
    vf_checkpoint_file_close(&checkpoints->latest);
    vf_checkpoint_target_release(&checkpoints->target);
}

const json_t *vf_checkpoints_identity(const vf_checkpoints *checkpoints)
{
    const json_t *header = checkpoints->latest.header;
    return checkpoints->format.has_identity_at_top ? header : json_object_get(header, "case");
}

vf_status vf_checkpoints_require_same(const vf_checkpoints *checkpoints, json_t *identity)
{
    const char *path = checkpoints->options.resume_path;
    return path ? vf_identity_require_same(checkpoints->context, path, checkpoints->format.identity,
                                           vf_checkpoints_identity(checkpoints), identity)
                : VF_OK;
}

/* This waits until a record is first used, when the sizes of the arrays' items are known. */
static vf_status place_resumed_records(vf_checkpoints *checkpoints)
{
    const vf_shared_file *file = &checkpoints->latest.file;
    if (checkpoints->are_records_placed || !file->path)
        return VF_OK;
    for (int i = 0; i < count_records(&checkpoints->format); i++) {
        const vf_record_kind *kind = &checkpoints->format.records[i];
        vf_stored_record *record = &checkpoints->records[i];
        if (!kind->count_key)
            continue;
        if ((uint64_t)record->count > file->bytes / kind->item_bytes)
            return VF_FAIL(checkpoints->context, VF_BAD_INPUT,
                           "%s is damaged: its %s bytes are too few for its %s", file->path,
                           vf_text_count(file->bytes).text, kind->name);
        record->snapshot.bytes = record->count * (int64_t)kind->item_bytes;
    }
    const uint64_t end = (uint64_t)place_records(&checkpoints->latest, checkpoints->records);
    if (end != file->bytes)
        return VF_FAIL(checkpoints->context, VF_BAD_INPUT,
                       "%s is damaged: it has %s bytes and should have %s", file->path,
                       vf_text_count(file->bytes).text, vf_text_count(end).text);
    checkpoints->are_records_placed = true;
    return VF_OK;
}

vf_status vf_checkpoints_verify(vf_checkpoints *checkpoints)
{
    VF_TRY(place_resumed_records(checkpoints));
    for (int i = 0; i < count_records(&checkpoints->format); i++)
        VF_TRY(vf_stored_record_verify(checkpoints->context, &checkpoints->latest.file,
                                       &checkpoints->format.records[i], &checkpoints->records[i]));
    return VF_OK;
}

bool vf_checkpoints_hold(const vf_checkpoints *checkpoints, int record)
{
    return !vf_stored_record_is_empty(&checkpoints->records[record]);
}

vf_status vf_checkpoints_count_items(vf_checkpoints *checkpoints, int record, size_t *count)
{
    VF_TRY(place_resumed_records(checkpoints));
    *count = (size_t)checkpoints->records[record].count;
    return VF_OK;
}

vf_status vf_checkpoints_load_array(vf_checkpoints *checkpoints, int record, void *items)
{
    VF_TRY(place_resumed_records(checkpoints));
    return vf_stored_record_load_array(checkpoints->context, &checkpoints->latest.file,
                                       &checkpoints->format.records[record],
                                       &checkpoints->records[record], items);
}

vf_status vf_checkpoints_load_snapshot(vf_checkpoints *checkpoints, int record,
                                       const vf_cell_field *field)
{
    VF_TRY(place_resumed_records(checkpoints));
    return vf_stored_record_load_snapshot(checkpoints->context, &checkpoints->latest.file,
                                          &checkpoints->format.records[record],
                                          &checkpoints->records[record], field);
}

/* ---- Writing ---- */

typedef struct {
    json_t *identity;
    void *progress;
    const vf_record_source *sources;
    vf_stored_record records[VF_MAX_RECORDS];
    vf_checkpoint_file file;
} next_checkpoint;

double vf_checkpoints_seconds_left(const vf_checkpoints *checkpoints)
{
    return vf_checkpoints_are_wanted(checkpoints)
               ? checkpoints->written_at + checkpoints->options.seconds - vf_seconds()
               : INFINITY;
}

void vf_checkpoints_reset_clock(vf_checkpoints *checkpoints)
{
    checkpoints->written_at = vf_seconds();
}

/* Returns NULL if memory runs out. */
static json_t *make_header(const vf_checkpoint_format *format, const next_checkpoint *next)
{
    json_t *header = json_pack("{ss ss}", "study", format->study, "voxflow", vf_version());
    header = format->has_identity_at_top
                 ? vf_json_merged(header, json_incref(next->identity))
                 : vf_json_with(header, "case", json_incref(next->identity));
    if (format->progress) {
        json_t *object = vf_record_write(format->progress, next->progress);
        for (int i = 0; i < count_records(format); i++)
            object = vf_stored_record_describe(&format->records[i], &next->records[i], object);
        header = vf_json_with(header, "progress", object);
    }
    return format->write_top
               ? vf_json_merged(header, format->write_top(next->progress, next->records))
               : header;
}

static vf_status measure_record(vf_checkpoints *checkpoints, next_checkpoint *next, int i)
{
    const vf_record_kind *kind = &checkpoints->format.records[i];
    if (!next->sources[i].is_kept)
        return vf_stored_record_measure(kind, &next->sources[i], &next->records[i]);
    VF_TRY(place_resumed_records(checkpoints));
    next->records[i] = checkpoints->records[i];
    return VF_OK;
}

static vf_status write_record(const vf_checkpoints *checkpoints, const next_checkpoint *next, int i)
{
    const vf_snapshot *from = &checkpoints->records[i].snapshot, *to = &next->records[i].snapshot;
    if (!next->sources[i].is_kept)
        return vf_stored_record_write(checkpoints->context, &next->file.file, &next->sources[i],
                                      &next->records[i]);
    return vf_shared_file_copy(checkpoints->context, &checkpoints->latest.file,
                               (uint64_t)from->offset, &next->file.file, (uint64_t)to->offset,
                               (uint64_t)to->bytes);
}

static vf_status write_file(vf_checkpoints *checkpoints, next_checkpoint *next)
{
    const int count = count_records(&checkpoints->format);
    for (int i = 0; i < count; i++)
        VF_TRY(measure_record(checkpoints, next, i));
    VF_TRY(vf_checkpoint_file_create(checkpoints->context, checkpoints->target.path.text,
                                     make_header(&checkpoints->format, next), &next->file));
    place_records(&next->file, next->records);
    for (int i = 0; i < count; i++)
        VF_TRY(write_record(checkpoints, next, i));
    return vf_shared_file_commit(checkpoints->context, &next->file.file);
}

vf_status vf_checkpoints_write(vf_checkpoints *checkpoints, json_t *identity, void *progress,
                               const vf_record_source *sources)
{
    vf_context *context = checkpoints->context;
    if (!vf_checkpoints_are_wanted(checkpoints))
        return VF_OK;
    VF_TRY(vf_comm_check(context));
    next_checkpoint next = {identity, progress, .sources = sources};
    const vf_status status = vf_context_agree(context, write_file(checkpoints, &next));
    vf_checkpoints_reset_clock(checkpoints);
    checkpoints->has_failed = status == VF_DISK_FAILURE;
    if (status == VF_OK) {
        vf_checkpoint_file_close(&checkpoints->latest);
        checkpoints->latest = next.file;
        memcpy(checkpoints->records, next.records, sizeof next.records);
        checkpoints->are_records_placed = checkpoints->has_written = true;
        return VF_OK;
    }
    vf_checkpoint_file_close(&next.file);
    if (!checkpoints->has_failed)
        return status;
    if (strcmp(checkpoints->failure, context->message) != 0)
        vf_warn(context, "%s; any earlier checkpoint is kept", context->message);
    memcpy(checkpoints->failure, context->message, sizeof checkpoints->failure);
    return VF_OK;
}

vf_status vf_checkpoints_conclude(vf_checkpoints *checkpoints, vf_status status)
{
    vf_context *context = checkpoints->context;
    const bool unfinished = status == VF_CANCELLED || status == VF_NOT_CONVERGED;
    if (checkpoints->has_failed && (status == VF_OK || unfinished))
        return VF_FAIL(context, VF_DISK_FAILURE, "%s%s%s", unfinished ? context->message : "",
                       unfinished ? "; and " : "", checkpoints->failure);
    if (checkpoints->has_written && (status == VF_OK || status == VF_NOT_CONVERGED)) {
        VF_TRY(vf_comm_check(context));
        VF_TRY(
            vf_context_agree(context, vf_checkpoint_target_settle(context, &checkpoints->target)));
    }
    if (unfinished && checkpoints->has_written)
        return VF_FAIL(context, status, "%s; --resume %s goes on from here", context->message,
                       checkpoints->target.path.text);
    return status;
}

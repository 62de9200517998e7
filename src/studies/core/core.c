/* A core analysis runs the parts that its folder lacks, and reports on them all. The folder's
 * parts.json tells what each finished part was made from, and has a checksum of its result. */
#include "backends/keeper.h"
#include "base/arena.h"
#include "base/system.h"
#include "studies/common/out_folder.h"
#include "studies/common/pore_space.h"
#include "studies/common/relay.h"
#include "studies/core/parts.h"
#include "studies/core/summary.h"
#include "studies/drain/schema.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

typedef struct {
    vf_core_plan plan;
    vf_out_folder folder;
    json_t *sample; /* This identifies the sample. */
    /* The first rank alone has these: parts.json, and each part's result. */
    json_t *record, *results;
    int resumed;
} core_study;

static vf_status out_of_memory(vf_context *context)
{
    return VF_FAIL(context, VF_NO_MEMORY, "not enough memory for the results");
}

static vf_status identify(core_study *study, vf_pore_space *space)
{
    vf_core_plan *plan = &study->plan;
    vf_context *context = plan->context;
    const vf_sample_summary *summary = NULL;
    uint64_t fingerprint = 0;
    VF_TRY(vf_pore_space_read(context, plan->image, plan->drainage.sample, plan->drainage.axis, 0,
                              space));
    if (isnan(vf_pore_space_voxel(space)))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s does not give the size of its voxels, which a core analysis needs; give "
                       "--voxel",
                       plan->image->name);
    plan->drainage.axis = 1U << __builtin_ctz(space->axes);
    plan->has_tensor = !vf_sample_has_outside(&space->sample);
    VF_TRY(vf_part_fingerprint(context, &space->masks.pores, &fingerprint));
    void *arena = vf_arena_create(context, 1);
    if (arena &&
        vf_sample_summarise(context, arena, &space->sample, space->masks.cells, &summary) == VF_OK)
        study->sample = vf_json_merged(vf_result_sample((const void *)&summary),
                                       json_pack("{ss so so}", "version", vf_version(), "image",
                                                 vf_json_text(plan->image->name), "pores",
                                                 json_sprintf("%016" PRIx64, fingerprint)));
    vf_arena_free(arena);
    return study->sample ? VF_OK : out_of_memory(context);
}

static json_t *checksum_of(json_t *value)
{
    char *text = value ? json_dumps(value, JSON_COMPACT) : NULL;
    json_t *checksum =
        text ? json_integer((json_int_t)crc32_z(0, (Bytef *)text, strlen(text))) : NULL;
    free(text);
    return checksum;
}

/* Returns the checksums of a part's settings and of its result, or NULL if it has none. */
static json_t *take_result(core_study *study, const vf_core_part *part, const char *folder)
{
    const vf_drain_options *drainage = &study->plan.drainage;
    json_t *settings =
        json_pack("[O i f f i]", study->sample, part->needs_axis ? drainage->axis : 0,
                  part->needs_fluids * drainage->tension, part->needs_fluids * drainage->angle,
                  part->needs_fluids ? drainage->trapping : 0);
    json_t *result = json_load_file(vf_path_of(folder, "%s", part->result_file).text, 0, NULL);
    json_t *checksums = json_pack("[oo]", checksum_of(settings), checksum_of(result));
    json_decref(settings);
    study->results = vf_json_with(study->results, part->name, result ? result : json_null());
    return checksums;
}

static bool is_finished(core_study *study, const vf_core_part *part, const char *folder)
{
    json_t *checksums = take_result(study, part, folder);
    const bool is_same = json_equal(
        checksums, json_object_get(json_object_get(study->record, part->name), "checksums"));
    json_decref(checksums);
    return is_same;
}

static vf_status save_record(const core_study *study)
{
    return vf_json_save(study->plan.context, vf_path_of(study->folder.path, "parts.json").text,
                        vf_json_finish(json_incref(study->record)));
}

/* Until the new report is written, the folder has none that its parts might contradict. */
static vf_status forget(core_study *study, const vf_core_part *part)
{
    vf_kept_files kept = VF_KEEP_NOTHING;
    kept.parts = true;
    json_object_del(study->record, part->name);
    VF_TRY(vf_out_folder_clear(study->plan.context, &study->folder, kept));
    return save_record(study);
}

static vf_status remember(core_study *study, const vf_core_part *part, const char *folder,
                          vf_status status)
{
    vf_context *context = study->plan.context;
    json_t *checksums = take_result(study, part, folder);
    if (!checksums)
        return VF_FAIL(context, VF_DISK_FAILURE, "cannot read %s in %s again", part->result_file,
                       folder);
    study->record =
        vf_json_with(study->record, part->name,
                     json_pack("{so so}", "checksums", checksums, "problem",
                               vf_json_text(status == VF_OK ? NULL : context->message)));
    return save_record(study);
}

static vf_status run_part(core_study *study, int number)
{
    vf_context *context = study->plan.context;
    const vf_core_part *part = &vf_core_parts[number];
    const vf_path folder = vf_path_of(study->folder.path, "%s", part->name);
    const bool is_first = vf_context_rank(context) == 0;
    const double started = vf_seconds();
    bool is_done = is_first && is_finished(study, part, folder.text);
    VF_TRY(is_first && !is_done ? forget(study, part) : VF_OK);
    VF_TRY(vf_comm_broadcast(context, &is_done, sizeof is_done));
    study->resumed += is_done;
    if (is_done) {
        vf_note(context, "%s: already done in %s", part->name, study->folder.path);
        return VF_OK;
    }
    vf_relay relay;
    vf_relay_begin(context, &relay, "%s", part->name);
    const vf_status status = part->run(&study->plan, folder.text);
    vf_relay_end(context, &relay);
    if (status == VF_CANCELLED)
        return VF_FAIL(context, status,
                       "interrupted with %d of %d parts done; run it again to go on from there",
                       number, VF_CORE_PARTS);
    if (status != VF_OK && status != VF_NOT_CONVERGED)
        return VF_FAIL(context, status, "%s: %s", part->name, context->message);
    vf_note(context, "%s: done in %.2g s", part->name, vf_seconds() - started);
    return is_first ? remember(study, part, folder.text, status) : VF_OK;
}

/* Gives every rank the first one's copy. */
static vf_status share(vf_context *context, json_t **value)
{
    char *own = vf_context_rank(context) == 0 ? json_dumps(*value, JSON_COMPACT) : NULL;
    void *text = NULL;
    uint64_t bytes = 0;
    const vf_status status = vf_comm_gather(context, own, own ? strlen(own) : 0, 1, &text, &bytes);
    json_decref(*value);
    *value = status == VF_OK ? json_loadb(text, bytes, 0, NULL) : NULL;
    free(own);
    free(text);
    VF_TRY(status);
    return *value ? VF_OK : out_of_memory(context);
}

static vf_status prepare(core_study *study, const vf_core_options *given)
{
    vf_context *context = study->plan.context;
    vf_core_options options;
    vf_device *device = NULL;
    VF_TRY(vf_options_copy(context, given, &options, sizeof options));
    const vf_drain_options drainage = {sizeof drainage, options.sample,
                                       options.axis,    options.tension,
                                       options.angle,   .trapping = options.trapping};
    VF_TRY(vf_drain_options_take(context, &drainage, &study->plan.drainage));
    if (!options.out_folder)
        return VF_FAIL(context, VF_BAD_INPUT, "a core analysis writes a report; give --out DIR");
    VF_TRY(vf_out_folder_spare_image(context, options.out_folder, study->plan.image->name));
    VF_TRY(vf_out_folder_claim_together(context, options.out_folder, &study->folder));
    VF_TRY(vf_keeper_borrow(context, VF_PRECISION_F32, &device));
    vf_pore_space space = {0};
    const vf_status status = identify(study, &space);
    vf_pore_space_free(&space);
    VF_TRY(status);
    /* The parts are muted, so any warning about the device has to come here. */
    VF_TRY(vf_keeper_await(context));
    vf_device_announce(device);
    json_t *earlier = json_load_file(vf_path_of(options.out_folder, "parts.json").text, 0, NULL);
    study->record = vf_json_document();
    study->results = json_object();
    json_object_update_missing(study->record, earlier);
    json_decref(earlier);
    return VF_OK;
}

static vf_status run_study(core_study *study, const vf_core_options *options,
                           vf_core_result **result)
{
    vf_context *context = study->plan.context;
    VF_TRY(prepare(study, options));
    for (int number = 0; number < VF_CORE_PARTS; number++)
        VF_TRY(run_part(study, number));
    VF_TRY(share(context, &study->record));
    VF_TRY(share(context, &study->results));
    return vf_core_summarise(context, study->results, result);
}

/* A part that fell short is a warning in the report, and the status to end with. */
static vf_status recall_problems(const core_study *study, vf_core_result *result)
{
    vf_context *context = study->plan.context;
    vf_status status = VF_OK;
    for (const vf_core_part *part = vf_core_parts; part < vf_core_parts + VF_CORE_PARTS; part++) {
        const char *problem =
            vf_json_get_text(json_object_get(study->record, part->name), "problem");
        if (!problem[0])
            continue;
        status = VF_FAIL(context, VF_NOT_CONVERGED, "%s: %s", part->name, problem);
        VF_TRY(vf_warning_issue(context, context->message, result, &result->warnings,
                                &result->warning_count));
    }
    return status;
}

vf_status vf_core(vf_context *context, vf_image *image, const vf_core_options *options,
                  vf_core_result **result)
{
    const double started = vf_seconds();
    core_study study = {.plan = {context, .image = image}};
    vf_core_result *made = NULL;
    vf_status status = vf_context_agree(context, run_study(&study, options, &made));
    *result = status == VF_OK ? made : NULL;
    if (*result) {
        made->resumed_parts = study.resumed;
        made->total_seconds = vf_seconds() - started;
        status = vf_out_folder_conclude(context, &study.folder, recall_problems(&study, made),
                                        vf_core_output_write,
                                        &(vf_core_output){context, study.folder.path, made});
    } else {
        vf_arena_free(made);
    }
    vf_keeper_give_back(context, status);
    vf_out_folder_release(&study.folder);
    json_decref(study.sample);
    json_decref(study.record);
    json_decref(study.results);
    return status;
}

void vf_core_result_free(vf_core_result *result)
{
    vf_arena_free(result);
}

/* What a permeability study keeps in a checkpoint, and which checkpoints it can resume. */
#include "studies/perm/checkpoint.h"

#include "base/text.h"
#include "base/units.h"
#include "studies/perm/schema.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* These identify the sample. The rest of the identity is the options that the table marks. */
static const vf_identity_key identity_keys[] = {
    {"size", .label = "the size"},
    {"pores", .difference = "its pores differ; check the image, --pore and --crop"},
    {"resample", .label = "--resample", .default_json = "1.0"},
    {"share", .difference = "its outside differs; check --outside and --cylinder",
     .default_json = "1.0"},
    {"resistances", .difference = "its drag differs; check --micro, --depth and --voxel",
     .default_json = "[0.0]"},
    {"labels", .difference = "its phases lie elsewhere; check the image, and the order of --micro",
     .default_json = "\"0000000000000000\""},
    {0}};

static json_t *write_runs(void *user, const vf_stored_record *records)
{
    vf_perm_progress *progress = user;
    for (int number = 0; number < VF_PERM_RUNS; number++)
        progress->runs[number].snapshot = records[number].snapshot;
    return vf_perm_progress_write(progress);
}

static bool read_runs(json_t *header, void *user, vf_stored_record *records)
{
    vf_perm_progress *progress = user;
    /* Later options have defaults, but every file has had these. */
    const char *const required[] = {"refine", "ends", "sides", "solver"};
    for (size_t i = 0; i < VF_COUNT(required); i++)
        if (!json_object_get(header, required[i]))
            return false;
    if (!vf_perm_progress_read(header, progress))
        return false;
    for (int number = 0; number < VF_PERM_RUNS; number++) {
        vf_perm_run *run = &progress->runs[number];
        records[number].snapshot = run->snapshot;
        /* A blow-up leaves ripples that hardly decay, and that the aggregates cannot see. */
        if (run->was_unstable)
            run->snapshot = (vf_snapshot){0};
    }
    return true;
}

static const vf_checkpoint_format format = {.study = "perm",
                                            .commands = "`voxflow perm`",
                                            .identity = identity_keys,
                                            .records = {{.name = "x"},
                                                        {.name = "finer x"},
                                                        {.name = "y"},
                                                        {.name = "finer y"},
                                                        {.name = "z"},
                                                        {.name = "finer z"}},
                                            .has_identity_at_top = true,
                                            .write_top = write_runs,
                                            .read_top = read_runs};

/* The checkpoint must have begun an axis that is wanted, and at the viscosity if one is named. */
static vf_status require_a_wanted_run(const vf_perm_checkpoints *checkpoints)
{
    vf_context *context = checkpoints->common.context;
    const vf_perm_options *options = &checkpoints->plan->options;
    char saved[8] = "", asked[8] = "", viscosities[2][32];
    bool shares_an_axis = false;
    for (int number = 0; number < VF_PERM_RUNS; number++) {
        const vf_perm_run *run = &checkpoints->progress.runs[number];
        const bool wanted = vf_perm_plan_has_axis(checkpoints->plan, number / 2);
        if (number % 2 == 0) {
            vf_text_append(saved, sizeof saved, "%.*s", run->has_begun, &"xyz"[number / 2]);
            vf_text_append(asked, sizeof asked, "%.*s", wanted, &"xyz"[number / 2]);
        }
        shares_an_axis |= wanted && run->has_begun;
        snprintf(viscosities[0], sizeof viscosities[0], "%g", run->steady.convergence.viscosity);
        snprintf(viscosities[1], sizeof viscosities[1], "%g", options->lattice_viscosity);
        if (wanted && run->snapshot.blocks && options->lattice_viscosity > 0 &&
            strcmp(viscosities[0], viscosities[1]) != 0)
            return vf_identity_refuse(context, options->resume_path, "--lattice-viscosity",
                                      viscosities[0], viscosities[1]);
    }
    return shares_an_axis || !saved[0]
               ? VF_OK
               : vf_identity_refuse(context, options->resume_path, "--axis", saved, asked);
}

vf_status vf_perm_checkpoint_open(vf_context *context, const vf_perm_plan *plan,
                                  vf_perm_checkpoints *checkpoints)
{
    const vf_checkpoint_options options = {plan->options.checkpoint_path, plan->options.resume_path,
                                           plan->options.checkpoint_seconds};
    checkpoints->plan = plan;
    const vf_resistances drag = vf_micro_resistances(&plan->micro, 1);
    double resistances[VF_MAX_PHASES + 1];
    for (size_t label = 0; label <= plan->micro.phases.count; label++)
        resistances[label] = vf_decimal_round(drag.of_label[label] + drag.uniform, 9);
    checkpoints->identity =
        json_pack("{so sf so}", "size", vf_json_size(plan->sample.box.size), "resample",
                  plan->sample.options.resample, "resistances",
                  vf_json_numbers(resistances, plan->micro.phases.count + 1, 1));
    VF_TRY(vf_checkpoints_open(context, &format, options, &checkpoints->progress,
                               &checkpoints->common));
    if (!options.resume_path)
        return VF_OK;
    checkpoints->stored = checkpoints->progress;
    VF_TRY(vf_checkpoints_require_same(&checkpoints->common, checkpoints->identity));
    VF_TRY(vf_options_require_same(context, options.resume_path, vf_perm_option_fields,
                                   &plan->options, vf_checkpoints_identity(&checkpoints->common)));
    VF_TRY(require_a_wanted_run(checkpoints));
    return vf_checkpoints_verify(&checkpoints->common);
}

vf_status vf_perm_checkpoint_identify(vf_perm_checkpoints *checkpoints,
                                      const vf_sample_masks *masks, const vf_volume *labels)
{
    const vf_checkpoints *common = &checkpoints->common;
    if (!common->options.resume_path && !vf_checkpoints_are_wanted(common))
        return VF_OK;
    uint64_t fingerprint = 0;
    VF_TRY(vf_part_fingerprint(common->context, &masks->pores, &fingerprint));
    checkpoints->identity =
        vf_json_with(checkpoints->identity, "pores", json_sprintf("%016" PRIx64, fingerprint));
    fingerprint = 0;
    VF_TRY(labels ? vf_volume_fingerprint(common->context, labels, &fingerprint) : VF_OK);
    checkpoints->identity =
        vf_json_with(checkpoints->identity, "labels", json_sprintf("%016" PRIx64, fingerprint));
    checkpoints->identity = vf_json_with(checkpoints->identity, "share",
                                         json_real(masks->cells / vf_voxel_count(masks->box.size)));
    VF_TRY(vf_checkpoints_require_same(common, checkpoints->identity));
    checkpoints->identity = vf_json_merged(
        checkpoints->identity,
        vf_options_json(vf_perm_option_fields, &checkpoints->plan->options, VF_OPTION_IDENTITY));
    if (!checkpoints->identity)
        return VF_FAIL(common->context, VF_NO_MEMORY, "not enough memory for a checkpoint");
    /* From here on there is a file to resume, however the run ends. */
    return common->target.existed ? VF_OK : vf_perm_checkpoint_write(checkpoints, NULL, NULL);
}

void vf_perm_checkpoint_close(vf_perm_checkpoints *checkpoints)
{
    json_decref(checkpoints->identity);
    vf_checkpoints_close(&checkpoints->common);
}

bool vf_perm_checkpoint_is_done(const vf_perm_checkpoints *checkpoints, const vf_perm_run *run)
{
    const vf_perm_plan *plan = checkpoints->plan;
    return run->converged && run->error <= plan->options.tolerance &&
           (run->field_is_settled || !plan->options.settle_field) &&
           (run->has_interior_means || !vf_perm_plan_takes_interior_means(plan) ||
            (run - checkpoints->progress.runs) % 2) &&
           (run->precision == VF_PRECISION_F64 || !plan->insists_on_f64);
}

vf_status vf_perm_checkpoint_load(vf_perm_checkpoints *checkpoints, vf_perm_run *run,
                                  vf_solver *solver)
{
    VF_TRY(vf_checkpoints_load_snapshot(
        &checkpoints->common, (int)(run - checkpoints->progress.runs), &solver->populations));
    solver->steps = run->snapshot_step;
    run->snapshot = (vf_snapshot){0};
    return VF_OK;
}

vf_status vf_perm_checkpoint_write(vf_perm_checkpoints *checkpoints, const vf_perm_run *run,
                                   vf_solver *solver)
{
    if (!vf_checkpoints_are_wanted(&checkpoints->common))
        return VF_OK;
    vf_record_source sources[VF_PERM_RUNS] = {0};
    for (int number = 0; number < VF_PERM_RUNS; number++) {
        const vf_perm_run *live = &checkpoints->progress.runs[number];
        vf_perm_run *drafted = &checkpoints->drafted.runs[number];
        if (solver && live == run) {
            VF_TRY(vf_solver_advance(solver, solver->steps % 2));
            *drafted = *live;
            drafted->snapshot_step = solver->steps;
            sources[number].field = &solver->populations;
        } else {
            /* A run that is neither finished nor the current one stays as it was stored. */
            *drafted = live->converged ? *live : checkpoints->stored.runs[number];
            sources[number].is_kept = drafted->snapshot.blocks > 0;
        }
    }
    VF_TRY(vf_checkpoints_write(&checkpoints->common, checkpoints->identity, &checkpoints->drafted,
                                sources));
    if (!checkpoints->common.has_failed)
        checkpoints->stored = checkpoints->drafted;
    return VF_OK;
}

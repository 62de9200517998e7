/* The conduction study: the effective conductivity of a sample, one axis at a time. */
#include "studies/conduct/conduct.h"

#include "backends/keeper.h"
#include "base/arena.h"
#include "base/memory.h"
#include "base/system.h"
#include "domain/connectivity.h"
#include "domain/partition.h"
#include "studies/common/sample_shape.h"
#include "studies/conduct/schema.h"
#include "studies/conduct/study.h"

#include <stdlib.h>
#include <string.h>

#define LOSS_PER_WALL_FACE 0.25
#define NOTABLE_LOSS 0.05

static vf_status warn(vf_conduct_study *study)
{
    vf_conduct_result *result = study->result;
    return vf_warnings_issue(study->context, &study->plan.warnings, result, &result->warnings,
                             &result->warning_count);
}

static vf_status create_result(vf_conduct_study *study)
{
    vf_context *context = study->context;
    const vf_sample *sample = &study->plan.sample;
    vf_conduct_result *result = study->result = vf_arena_create(context, sizeof *result);
    if (!result)
        return VF_NO_MEMORY;
    vf_conduct_options *options =
        vf_arena_copy(context, result, &study->plan.options, sizeof *options);
    const double voxel = vf_sample_voxel_size(sample);
    *result = (vf_conduct_result){vf_arena_text(context, result, sample->image->name),
                                  .crop = vf_sample_crop(sample, sample->box),
                                  .voxel_size = voxel > 0 ? voxel : NAN,
                                  .has_tensor = vf_conduct_has_tensor(&study->plan),
                                  .options = options,
                                  .ranks = vf_context_ranks(context),
                                  .threads = context->threads};
    if (!options || !result->image)
        return VF_NO_MEMORY;
    for (int i = 0; i < 3; i++) {
        result->size[i] = result->crop.end[i] - result->crop.begin[i];
        result->tensor[i][0] = result->tensor[i][1] = result->tensor[i][2] = NAN;
    }
    options->struct_size = sizeof *options;
    return vf_options_keep(context, result, vf_conduct_option_fields, options);
}

static vf_status describe_sample(vf_conduct_study *study)
{
    vf_context *context = study->context;
    const vf_conduct_plan *plan = &study->plan;
    const vf_sample_masks *masks = &study->masks;
    vf_conduct_result *result = study->result;
    double shares[VF_MAX_PHASES] = {result->porosity = masks->porosity};
    VF_TRY(vf_sample_summarise(context, result, &plan->sample,
                               masks->cells / vf_voxel_count(masks->box.size), &result->sample));
    const vf_sample_options *used = ((vf_conduct_options *)result->options)->sample =
        result->sample->options;
    VF_TRY(study->labels.extents ? vf_sample_share_phases(context, masks, &study->labels, shares)
                                 : VF_OK);
    const vf_value_range *values = used->pore;
    for (size_t i = 0; i < VF_MAX(plan->phases.count, 1); i++) {
        const vf_conducting_phase phase = {
            values, plan->phases.count ? plan->phases.phases[i].range_count : used->pore_count,
            plan->conductivity[i], shares[i]};
        VF_TRY(VF_LIST_ADD(context, result, phases, phase_count, phase));
        values += phase.value_count;
    }
    return VF_OK;
}

/* docs/conduction.md has the measurements behind this estimate. */
static vf_status warn_of_staircase(vf_conduct_study *study)
{
    const vf_sample_masks *masks = &study->masks;
    vf_texture texture;
    VF_TRY(vf_sample_measure_texture(study->context, masks, &texture));
    const double faces = __builtin_popcount(vf_sample_long_axes(&study->plan.sample)) *
                         texture.walls * vf_voxel_count(masks->box.size) /
                         (masks->porosity * masks->cells);
    if (masks->porosity > 0 && LOSS_PER_WALL_FACE * faces > NOTABLE_LOSS)
        vf_warnings_add(&study->plan.warnings,
                        "if this is a scan of smooth surfaces, their staircase makes the effective "
                        "conductivity roughly %.0f%% too low; --resample %g would cut that by a "
                        "third to a half",
                        100 * fmin(LOSS_PER_WALL_FACE * faces, 0.5),
                        2 * study->plan.sample.options.resample);
    return VF_OK;
}

/* Air round a plug, and open layers, matter if they are among the best conductors. */
static vf_status inspect(vf_conduct_study *study)
{
    vf_context *context = study->context;
    vf_conduct_plan *plan = &study->plan;
    const vf_faces faces = vf_conduct_faces(plan);
    if (!study->labels.extents)
        return vf_faces_inspect(context, faces, &plan->sample, &study->masks, &plan->warnings);
    vf_sample_masks best;
    vf_phases_warn_of_coarsening(&plan->sample, &plan->warnings);
    vf_status status =
        vf_sample_select_phases(context, &study->masks, &study->labels, plan->conductivity,
                                plan->phases.count, plan->greatest / 2, &best);
    if (status == VF_OK)
        status = vf_faces_inspect(context, faces, &plan->sample, &best, &plan->warnings);
    vf_part_free(&best.pores);
    return status;
}

static vf_status read_sample(vf_conduct_study *study)
{
    vf_context *context = study->context;
    vf_conduct_plan *plan = &study->plan;
    bool may_read = false;
    VF_TRY(vf_capacity_may_read_unchecked(context, plan->sample.box.size, &may_read));
    if (!may_read && !study->shared.masks) {
        VF_TRY(vf_keeper_await(context));
        VF_TRY(vf_capacity_check_unread(study->device, &plan->sample, vf_conduct_job(plan)));
    }
    const double started = vf_seconds();
    VF_TRY(study->shared.masks
               ? vf_sample_masks_cut(context, study->shared.masks, plan->sample.box, &study->masks)
               : vf_sample_read(context, &plan->sample, &study->masks));
    if (plan->phases.count > 1)
        VF_TRY(vf_sample_read_labels(context, &plan->sample, &plan->phases, &study->labels));
    study->result->read_seconds = vf_seconds() - started;
    VF_TRY(describe_sample(study));
    VF_TRY(plan->is_part ? VF_OK : inspect(study));
    VF_TRY(vf_faces_check_sides(context, vf_conduct_faces(plan), &study->masks, &plan->warnings));
    VF_TRY(warn_of_staircase(study));
    return warn(study);
}

static void record_axis(const vf_conduct_study *study, int axis, vf_conduct_axis *out)
{
    const vf_conduct_run *run = &study->progress.runs[axis];
    const double scale = study->plan.greatest / study->masks.cells;
    const bool is_sealed = out->connected_porosity == 0,
               is_known = is_sealed || run->descent.power > 0;
    out->effective = is_known ? scale * run->descent.power : NAN;
    out->formation_factor =
        study->result->phase_count == 1 && !is_sealed ? study->plan.greatest / out->effective : NAN;
    out->tortuosity_factor = out->formation_factor * study->masks.porosity;
    out->error_estimate = is_sealed   ? 0
                          : !is_known ? 1
                                      : fmax(run->descent.error,
                                             vf_descent_error_floor(study->plan.options.precision));
    out->converged = out->error_estimate <= study->plan.options.tolerance;
    out->iterations = run->descent.iterations;
    out->cells = run->cells;
    out->device_bytes = (uint64_t)run->device_bytes;
    for (int i = 0; i < 3 && study->result->has_tensor && is_known; i++)
        study->result->tensor[i][axis] = i == axis ? out->effective : scale * run->flux[i];
}

/* `conducting` receives the cells on a path, and the caller frees it. */
static vf_status solve_axis(vf_conduct_study *study, int axis, vf_part *conducting)
{
    vf_context *context = study->context;
    const vf_faces faces = vf_conduct_faces(&study->plan);
    const vf_box box = vf_faces_box(faces, &study->plan.sample, axis);
    vf_warnings *warnings = &study->plan.warnings;
    double count = 0;
    VF_TRY(vf_progress(context, -1, "%c: finding connected voxels", 'x' + axis));
    VF_TRY(vf_connectivity_select(context, &study->masks.pores, &box, axis, VF_CONTACT_FACES,
                                  conducting));
    VF_TRY(vf_part_count(context, conducting, &count));
    if (count == 0 && !study->plan.is_part)
        VF_TRY(vf_sample_refuse_stray_values(context, &study->plan.sample, study->masks.porosity));
    VF_TRY(vf_faces_check_ends(context, faces, &study->masks, axis, warnings));
    if (count == 0)
        vf_warnings_add(warnings, "no connected path along %c, so the effective conductivity is 0",
                        'x' + axis);
    VF_TRY(warn(study));
    VF_TRY(count > 0 ? vf_partition_balance(context, conducting) : VF_OK);
    vf_conduct_axis *out = vf_arena_copy(
        context, study->result,
        &(vf_conduct_axis){.connected_porosity = count / study->masks.cells}, sizeof *out);
    if (!out)
        return VF_NO_MEMORY;
    study->result->axis[axis] = out;
    const vf_status status = count > 0 ? vf_conduct_solve(study, conducting, axis, out) : VF_OK;
    record_axis(study, axis, out);
    return status;
}

static vf_status require_convergence(const vf_conduct_study *study)
{
    const vf_conduct_options *options = &study->plan.options;
    for (int axis = 0; axis < 3; axis++) {
        const vf_conduct_axis *along = study->result->axis[axis];
        if (!along || along->converged)
            continue;
        if (!study->progress.runs[axis].descent.is_limited_by_rounding)
            return VF_FAIL(study->context, VF_NOT_CONVERGED,
                           "not converged along %c by iteration %lld, so the result is an "
                           "upper bound; raise --max-iterations or --tol",
                           'x' + axis, (long long)options->max_iterations);
        return VF_FAIL(study->context, VF_NOT_CONVERGED,
                       "not converged along %c: rounding in %s leaves an error of %.2g, so the "
                       "result is an upper bound; raise --tol%s",
                       'x' + axis, vf_precision_name(options->precision), along->error_estimate,
                       options->precision == VF_PRECISION_F64 ? "" : ", or use --precision f64");
    }
    return VF_OK;
}

static vf_status run_study(vf_conduct_study *study, vf_image *image,
                           const vf_conduct_options *options)
{
    vf_context *context = study->context;
    VF_TRY(vf_conduct_plan_make(context, image, options, study->shared.sample, &study->plan));
    VF_TRY(vf_conduct_checkpoint_open(study));
    if (!study->device)
        VF_TRY(vf_keeper_borrow(context, study->plan.options.precision, &study->device));
    VF_TRY(vf_conduct_output_prepare(study));
    VF_TRY(create_result(study));
    VF_TRY(read_sample(study));
    VF_TRY(vf_conduct_checkpoint_identify(study));
    for (int axis = 0; axis < 3; axis++) {
        vf_part conducting = {0};
        const vf_status status =
            study->plan.options.axes >> axis & 1 ? solve_axis(study, axis, &conducting) : VF_OK;
        vf_part_free(&conducting);
        VF_TRY(status);
    }
    VF_TRY(vf_conduct_await_device(study)); /* No axis may have needed it. */
    return require_convergence(study);
}

/* Gives the result if there is one worth having, and frees the rest. */
static vf_status finish_study(vf_conduct_study *study, vf_status status, double started,
                              vf_conduct_result **result)
{
    vf_conduct_result *made = study->result;
    const bool is_complete = status == VF_OK || status == VF_NOT_CONVERGED;
    if (made && (is_complete || (status == VF_CANCELLED && made->solve_seconds > 0))) {
        *result = made;
        made->precision = study->plan.options.precision;
        made->total_seconds = vf_seconds() - started;
        made->setup_seconds =
            made->total_seconds - made->read_seconds - made->solve_seconds - made->write_seconds;
    } else {
        vf_arena_free(made);
    }
    status = vf_checkpoints_conclude(&study->checkpoints, status);
    if (is_complete)
        status = vf_conduct_output_conclude(study, status);
    vf_out_folder_release(&study->folder);
    vf_checkpoints_close(&study->checkpoints);
    json_decref(study->identity);
    vf_sample_masks_free(&study->masks);
    vf_volume_free(&study->labels);
    return status;
}

vf_status vf_conduct_in_batch(vf_context *context, vf_shared_work shared, vf_image *image,
                              const vf_conduct_options *options, vf_conduct_result **result)
{
    const double started = vf_seconds();
    vf_conduct_study *study = NULL;
    *result = NULL;
    if (VF_ALLOCATE(context, study, 1, "a study") != VF_OK)
        return vf_context_agree(context, VF_NO_MEMORY);
    study->context = context;
    study->shared = shared;
    study->device = shared.device;
    vf_status status = vf_context_agree(context, run_study(study, image, options));
    status = finish_study(study, status, started, result);
    free(study);
    return status;
}

vf_status vf_conduct(vf_context *context, vf_image *image, const vf_conduct_options *options,
                     vf_conduct_result **result)
{
    const vf_status status =
        vf_conduct_in_batch(context, (vf_shared_work){0}, image, options, result);
    vf_keeper_give_back(context, status);
    return status;
}

const float *vf_conduct_result_field(const vf_conduct_result *result, int axis, bool flux)
{
    const vf_conduct_axis *along = axis >= 0 && axis < 3 ? result->axis[axis] : NULL;
    return !along ? NULL : flux ? along->flux : along->potential;
}

void vf_conduct_result_free(vf_conduct_result *result)
{
    vf_arena_free(result);
}

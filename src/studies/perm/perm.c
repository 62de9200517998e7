/* The permeability study: steady Stokes flow under a body force, one axis at a time. */
#include "studies/perm/perm.h"

#include "backends/keeper.h"
#include "base/arena.h"
#include "base/memory.h"
#include "base/system.h"
#include "base/text.h"
#include "base/units.h"
#include "domain/partition.h"
#include "studies/perm/flowing.h"
#include "studies/perm/forchheimer.h"
#include "studies/perm/resolution.h"
#include "studies/perm/result.h"
#include "studies/perm/sides.h"
#include "studies/perm/solve.h"
#include "studies/perm/tensor.h"
#include "studies/perm/uncertainty.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    vf_context *context;
    vf_perm_plan plan;
    vf_shared_work shared;
    vf_sample_masks masks;
    vf_volume labels;           /* They are read only with micro-porous phases. */
    const vf_perm_run *runs[3]; /* A run is NULL where nothing flows. */
    vf_part flowing[3];         /* These are the pores that carry flow along each axis. */
    double flowing_count[3];
    vf_perm_checkpoints checkpoints;
    vf_perm_output output;
    vf_perm_runner runner;
    vf_perm_result *result;
} perm_study;

static vf_status solve_run(perm_study *study, int axis, bool finer, const vf_perm_run **run,
                           vf_perm_axis *out)
{
    const vf_status status =
        vf_perm_run_solve(&study->runner, &study->flowing[axis], axis, finer, run);
    out->converged &= (*run)->converged;
    out->error_estimate = fmax(out->error_estimate, (*run)->error);
    out->steps += (*run)->steps;
    /* The finer run's cells are those of the finest grid. */
    if ((*run)->cells > 0)
        out->work = (out->work * (double)out->cells + (*run)->updates) / (double)(*run)->cells;
    return status;
}

/* The error is of first order in the size of a cell, so halving the size halves it. */
static vf_status extrapolate(perm_study *study, int axis, vf_perm_axis *out)
{
    const vf_perm_run *finer = NULL;
    if (out->cells > 0)
        VF_TRY(solve_run(study, axis, true, &finer, out));
    out->k_finer_voxel2 = finer ? finer->k[axis] : 0;
    const double limit = 2 * out->k_finer_voxel2 - out->k_voxel2;
    if (out->cells == 0)
        out->extrapolation_problem = "no path is connected";
    else if (!out->converged)
        out->extrapolation_problem = "a run did not converge";
    else if (limit <= 0)
        out->extrapolation_problem = "k more than halves with each refinement, so the limit is not "
                                     "positive: the throats are not resolved";
    else
        out->k_extrapolated_voxel2 = limit;
    out->k_extrapolated_m2 = out->k_extrapolated_voxel2 * pow(study->result->voxel_size, 2);
    out->k_extrapolated_mD = out->k_extrapolated_m2 / VF_M2_PER_MILLIDARCY;
    return VF_OK;
}

static vf_status solve_axis(perm_study *study, int axis)
{
    const vf_perm_axis blank = {.converged = true,
                                .k_finer_voxel2 = NAN,
                                .k_extrapolated_voxel2 = NAN,
                                .k_extrapolated_m2 = NAN,
                                .k_extrapolated_mD = NAN};
    vf_perm_axis *out = vf_arena_copy(study->context, study->result, &blank, sizeof blank);
    if (!out)
        return VF_NO_MEMORY;
    study->result->axis[axis] = out;
    const double connected = study->flowing_count[axis];
    out->connected_porosity = connected / fmax(study->masks.cells, 1);
    if (study->runner.labels && connected > 0)
        VF_TRY(vf_micro_measure(study->context, &study->plan.micro, &study->labels,
                                &study->flowing[axis], study->masks.cells, &out->connected_porosity,
                                NULL));

    static const vf_perm_run sealed = {.tortuosity = NAN, .throat_width = NAN, .viscosity = NAN};
    const vf_perm_run *run = &sealed;
    const vf_status status = connected > 0 ? solve_run(study, axis, false, &run, out) : VF_OK;
    study->runs[axis] = connected > 0 ? run : NULL;
    out->k_voxel2 = run->k[axis];
    out->k_m2 = out->k_voxel2 * (study->result->voxel_size * study->result->voxel_size);
    out->k_mD = out->k_m2 / VF_M2_PER_MILLIDARCY;
    out->k_field_voxel2 = run->k_field;
    out->tortuosity = run->tortuosity;
    out->throat_width = run->throat_width;
    out->micro_flow_share = study->runner.labels && connected > 0 ? run->porous_share : NAN;
    out->mflups = run->updates > 0 ? 1e-6 * run->updates / run->seconds : 0;
    out->lattice_viscosity = run->viscosity;
    out->velocity = study->output.velocity[axis];
    out->pressure = study->output.pressure[axis];
    out->cells = run->cells;
    out->fewest_rank_cells = run->fewest_cells;
    out->most_rank_cells = run->most_cells;
    out->device_bytes = (uint64_t)run->device_bytes;
    VF_TRY(status);
    return study->plan.options.extrapolate ? extrapolate(study, axis, out) : VF_OK;
}

static vf_status check_before_reading(perm_study *study)
{
    const vf_sample *sample = &study->plan.sample;
    bool may_read = false;
    if (!study->runner.is_in_batch)
        VF_TRY(vf_capacity_may_read_unchecked(study->context, sample->box.size, &may_read));
    if (may_read)
        return VF_OK;
    VF_TRY(vf_keeper_await(study->context));
    return vf_capacity_check_unread(study->runner.device, sample, vf_perm_plan_job(&study->plan));
}

static vf_status check_before_linking(perm_study *study)
{
    const double *counts = study->flowing_count;
    study->runner.most_pores = fmax(counts[0], fmax(counts[1], counts[2]));
    bool may_link = false;
    if (!study->runner.is_in_batch)
        VF_TRY(vf_capacity_may_link_unchecked(study->context, study->masks.pores.whole,
                                              study->runner.most_pores,
                                              vf_perm_plan_job(&study->plan), &may_link));
    return may_link ? VF_OK : vf_perm_await_device(&study->runner);
}

static vf_status read_pores(perm_study *study)
{
    vf_context *context = study->context;
    vf_sample *sample = &study->plan.sample;
    const vf_sample_masks *whole = study->shared.masks;
    VF_TRY(whole ? VF_OK : check_before_reading(study));
    const double started = vf_seconds();
    VF_TRY(whole ? vf_sample_masks_cut(context, whole, sample->box, &study->masks)
                 : vf_sample_read(context, sample, &study->masks));
    if (study->plan.micro.phases.count > 0) {
        VF_TRY(vf_sample_read_labels(context, sample, &study->plan.micro.phases, &study->labels));
        study->runner.labels = &study->labels;
    }
    study->result->read_seconds = vf_seconds() - started;
    VF_TRY(vf_perm_result_describe(context, &study->plan, &study->masks, study->runner.labels,
                                   study->result));
    vf_warnings warnings = {0};
    if (study->runner.labels)
        VF_TRY(vf_perm_phases_inspect(context, &study->plan, &study->masks, &study->labels,
                                      &warnings));
    else if (!study->plan.is_part)
        VF_TRY(vf_faces_inspect(context, vf_perm_plan_faces(&study->plan), sample, &study->masks,
                                &warnings));
    VF_TRY(vf_perm_result_warn_all(context, study->result, &warnings));
    return vf_partition_balance(context, &study->masks.pores);
}

/* A study that was left to choose its precision, and had moved to f64, stays there. */
static void adopt_resumed_precision(perm_study *study)
{
    for (int number = 0; number < VF_PERM_RUNS && study->plan.may_change_precision; number++)
        if (study->checkpoints.progress.runs[number].precision == VF_PRECISION_F64) {
            study->plan.options.precision = VF_PRECISION_F64;
            study->plan.may_change_precision = false;
        }
}

static vf_status require_convergence(const perm_study *study)
{
    char axes[16] = "";
    for (int axis = 0; axis < 3; axis++)
        if (study->result->axis[axis] && !study->result->axis[axis]->converged)
            vf_text_append(axes, sizeof axes, "%s%c", axes[0] ? ", " : "", 'x' + axis);
    if (!axes[0])
        return VF_OK;
    for (int number = 0; number < VF_PERM_RUNS; number++) {
        const vf_perm_run *run = &study->checkpoints.progress.runs[number];
        if (run->steady.convergence.is_limited_by_rounding &&
            run->steps < study->plan.options.max_steps)
            return VF_FAIL(study->context, VF_NOT_CONVERGED,
                           "not converged along %s: rounding in %s leaves an error of %.2g along "
                           "%c, so k is the estimate so far; raise --tol%s",
                           axes, vf_precision_name(run->precision), run->error, 'x' + number / 2,
                           run->precision == VF_PRECISION_F64 ? "" : ", or use --precision f64");
    }
    return VF_FAIL(study->context, VF_NOT_CONVERGED,
                   "not converged along %s within %s steps, so k is the estimate so far; raise "
                   "--max-steps or --tol",
                   axes, vf_text_count((uint64_t)study->plan.options.max_steps).text);
}

static vf_status solve_axes(perm_study *study)
{
    vf_status status = VF_OK;
    for (int axis = 0; axis < 3 && status == VF_OK; axis++)
        if (vf_perm_plan_has_axis(&study->plan, axis))
            status = solve_axis(study, axis);
    if (study->result->has_tensor && (status == VF_OK || status == VF_CANCELLED))
        VF_TRY(vf_perm_tensor_conclude(study->context, &study->plan, study->runs, study->result));
    VF_TRY(status);
    return vf_perm_await_device(&study->runner); /* No axis may have needed it. */
}

/* Says what limits the result, in warnings and, if it was asked for, in a range. */
static vf_status qualify(perm_study *study)
{
    vf_context *context = study->context;
    vf_perm_result *result = study->result;
    const vf_trial_runner trials = {context, &study->plan, study->runner.device, vf_perm_in_batch};
    vf_uncertainty_study ranges = {&trials, .masks = &study->masks};
    if (vf_micro_has_drag(&study->plan.micro)) /* The rest is calibrated for open pores. */
        return require_convergence(study);
    VF_TRY(vf_perm_resolution_measure(context, &study->plan.sample, &study->masks,
                                      &ranges.resolution));
    VF_TRY(vf_perm_resolution_warn(context, &ranges.resolution, result));
    VF_TRY(require_convergence(study));
    if (study->plan.is_part)
        return VF_OK;
    vf_grids_free(&study->runner.grids);
    const double started = vf_seconds();
    vf_status status = vf_perm_walls_measure(&trials, &study->masks, ranges.resolution.chord,
                                             result, ranges.wall_factors);
    if (status == VF_OK && study->plan.options.uncertainty)
        status = vf_perm_uncertainty_find(&ranges, result);
    result->trial_seconds = vf_seconds() - started;
    return status;
}

/* An axis that falls short does not keep the others from their curves. */
static vf_status add_inertia(perm_study *study)
{
    vf_status status = VF_OK;
    for (int axis = 0; axis < 3 && study->plan.options.reynolds_count > 0; axis++) {
        if (!study->result->axis[axis] || (status != VF_OK && status != VF_NOT_CONVERGED))
            continue;
        VF_TRY(vf_comm_check(study->context));
        const double started = vf_seconds();
        const vf_status own = vf_context_agree(
            study->context, vf_forchheimer_find(study->runner.device, &study->plan,
                                                &study->flowing[axis], axis, study->result));
        status = own == VF_OK ? status : own;
        study->result->trial_seconds += vf_seconds() - started;
    }
    return status;
}

/* Every axis is examined before any is solved, so that all refusals come before the long work. */
static vf_status run_study(perm_study *study, vf_image *image, const vf_perm_options *options)
{
    VF_TRY(vf_perm_plan_make(study->context, image, options, study->shared.sample, &study->plan));
    VF_TRY(vf_perm_checkpoint_open(study->context, &study->plan, &study->checkpoints));
    adopt_resumed_precision(study);
    if (!study->runner.device)
        VF_TRY(
            vf_keeper_borrow(study->context, study->plan.options.precision, &study->runner.device));
    VF_TRY(vf_perm_output_prepare(&study->output, &study->checkpoints.progress));
    VF_TRY(vf_perm_result_create(study->context, &study->plan, &study->result));
    study->output.result = study->result;
    VF_TRY(read_pores(study));
    VF_TRY(vf_perm_checkpoint_identify(&study->checkpoints, &study->masks, study->runner.labels));
    VF_TRY(vf_perm_flowing_find(study->context, &study->plan, &study->masks, study->result,
                                study->flowing, study->flowing_count));
    VF_TRY(check_before_linking(study));
    VF_TRY(solve_axes(study));
    VF_TRY(qualify(study));
    return add_inertia(study);
}

/* Gives the result if there is one worth having, and frees the rest. */
static vf_status finish_study(perm_study *study, vf_status status, double started,
                              vf_perm_result **result)
{
    vf_perm_result *made = study->result;
    vf_grids_free(&study->runner.grids);
    if (made && (status == VF_OK || status == VF_NOT_CONVERGED ||
                 (status == VF_CANCELLED && study->runner.solve_seconds > 0)))
        *result = made;
    else
        vf_arena_free(made);
    if (*result) {
        made->precision = study->plan.options.precision;
        made->solve_seconds = study->runner.solve_seconds;
        made->write_seconds = study->runner.write_seconds;
        made->total_seconds = vf_seconds() - started;
        made->setup_seconds =
            made->total_seconds - made->read_seconds - made->solve_seconds - made->write_seconds;
    }
    const bool complete = status == VF_OK || status == VF_NOT_CONVERGED;
    status = vf_checkpoints_conclude(&study->checkpoints.common, status);
    if (complete)
        status = vf_perm_output_conclude(&study->output, status);
    vf_out_folder_release(&study->output.folder);
    vf_perm_checkpoint_close(&study->checkpoints);
    vf_sample_masks_free(&study->masks);
    vf_volume_free(&study->labels);
    for (int axis = 0; axis < 3; axis++)
        vf_part_free(&study->flowing[axis]);
    return status;
}

vf_status vf_perm_in_batch(vf_context *context, vf_shared_work shared, vf_image *image,
                           const vf_perm_options *options, vf_perm_result **result)
{
    const double started = vf_seconds();
    perm_study *study = NULL;
    *result = NULL;
    if (VF_ALLOCATE(context, study, 1, "a study") != VF_OK)
        return vf_context_agree(context, VF_NO_MEMORY);
    study->context = context;
    study->shared = shared;
    study->output = (vf_perm_output){context, &study->plan, .pores = &study->masks.pores,
                                     .parent = shared.folder};
    study->runner =
        (vf_perm_runner){shared.device, &study->plan, &study->checkpoints, .output = &study->output,
                         .is_in_batch = shared.device != NULL};
    vf_status status = vf_context_agree(context, run_study(study, image, options));
    status = finish_study(study, status, started, result);
    free(study);
    return status;
}

vf_status vf_perm(vf_context *context, vf_image *image, const vf_perm_options *options,
                  vf_perm_result **result)
{
    const vf_status status = vf_perm_in_batch(context, (vf_shared_work){0}, image, options, result);
    vf_keeper_give_back(context, status);
    return status;
}

/* Solves one axis of the conduction study. */
#include "backends/keeper.h"
#include "base/arena.h"
#include "base/system.h"
#include "studies/conduct/study.h"

/* The error of a field or of a flux across the gradient is the root of that of the power. */
#define FIELD_TOLERANCE 1e-7

typedef struct {
    vf_conduct_study *study;
    vf_conduct_run *run;
    vf_conduct_axis *out;
    int axis;
    vf_descent_goal goal;
    vf_medium medium;
    vf_conductor conductor;
} workspace;

static vf_status check_capacity(const vf_conduct_study *study, vf_precision precision)
{
    vf_job job = vf_conduct_job(&study->plan);
    job.precision = precision;
    return vf_capacity_check(study->device, study->masks.box.size,
                             study->masks.porosity * study->masks.cells, job);
}

/* A solve may only move to f64 if that fits too. */
vf_status vf_conduct_await_device(vf_conduct_study *study)
{
    vf_context *context = study->context;
    if (study->has_device)
        return VF_OK;
    VF_TRY(vf_keeper_await(context));
    double misfits =
        !study->device->info.has_f64 || check_capacity(study, VF_PRECISION_F64) != VF_OK;
    VF_TRY(check_capacity(study, study->plan.options.precision));
    VF_TRY(vf_comm_max(context, &misfits, 1));
    study->plan.may_change_precision &= misfits == 0;
    study->result->backend = study->device->backend_name;
    if (!(study->result->device = vf_arena_text(context, study->result, study->device->info.name)))
        return VF_NO_MEMORY;
    if (!study->shared.device)
        vf_device_announce(study->device);
    study->has_device = true;
    return VF_OK;
}

/* A small medium is built while the device opens, and a large one only once it is known to fit. */
static vf_status build_medium(workspace *w, const vf_part *conducting)
{
    vf_conduct_study *study = w->study;
    const vf_conduct_plan *plan = &study->plan;
    double conductivity[UINT8_MAX + 1] = {0};
    for (size_t i = 0; i < plan->phases.count; i++)
        conductivity[i + 1] = plan->conductivity[i] / plan->greatest;
    vf_medium_plan medium = {conducting,
                             vf_faces_box(vf_conduct_faces(plan), &plan->sample, w->axis),
                             study->labels.extents ? &study->labels : NULL, conductivity};
    /* A cell that is its own neighbour would only slow relaxation. */
    for (int axis = 0; axis < 3; axis++)
        if (axis != w->axis && conducting->whole[axis] == 1)
            medium.box.face[axis] = VF_FACE_SLIP;
    bool may_build = false;
    VF_TRY(vf_capacity_may_link_unchecked(study->context, conducting->whole,
                                          study->masks.porosity * study->masks.cells,
                                          vf_conduct_job(plan), &may_build));
    VF_TRY(may_build ? VF_OK : vf_conduct_await_device(study));
    VF_TRY(vf_progress(study->context, -1, "%c: building the network", 'x' + w->axis));
    return vf_medium_build(study->context, &medium, &w->medium);
}

static vf_status start(workspace *w, const vf_part *conducting, bool may_resume)
{
    vf_conduct_study *study = w->study;
    bool is_resumed = false;
    VF_TRY(build_medium(w, conducting));
    VF_TRY(vf_conduct_await_device(study));
    VF_TRY(vf_conductor_create(study->device, study->plan.options.precision, &w->medium, w->axis,
                               &w->conductor));
    vf_medium_free_tables(&w->medium);
    VF_TRY(may_resume ? vf_conduct_checkpoint_load(study, &w->conductor, &is_resumed) : VF_OK);
    if (is_resumed)
        vf_note(study->context, "%c: going on from iteration %lld", 'x' + w->axis,
                (long long)w->run->descent.iterations);
    else
        w->run->descent = (vf_descent){.iterations = may_resume ? 0 : w->run->descent.iterations};
    w->run->descent.is_limited_by_rounding = false;
    double bytes = (double)vf_conductor_bytes(&w->conductor);
    VF_TRY(vf_comm_sum(study->context, &bytes, 1));
    w->run->device_bytes = (int64_t)bytes;
    w->run->cells = (int64_t)w->medium.domain.all_cells;
    return VF_OK;
}

static bool has_converged(const workspace *w)
{
    return w->run->descent.power > 0 && w->run->descent.error <= w->study->plan.options.tolerance;
}

static bool needs_f64(const workspace *w)
{
    return w->study->plan.may_change_precision && w->run->descent.is_limited_by_rounding &&
           !has_converged(w);
}

static vf_status advance(workspace *w)
{
    vf_conduct_study *study = w->study;
    const double started = vf_seconds();
    w->goal.seconds = vf_checkpoints_seconds_left(&study->checkpoints);
    const vf_status status = vf_context_agree(
        study->context, vf_descent_advance(&w->conductor, &w->goal, &w->run->descent));
    study->result->solve_seconds += vf_seconds() - started;
    for (int i = 0;
         i < 3 && study->result->has_tensor && (status == VF_OK || status == VF_CANCELLED); i++)
        VF_TRY(vf_conductor_total(&w->conductor, i, &w->run->flux[i]));
    return status;
}

/* Goes from one checkpoint to the next, and leaves one wherever it stops short of the answer. */
static vf_status descend(workspace *w)
{
    vf_conduct_study *study = w->study;
    for (bool is_over = false; !is_over;) {
        vf_status status = advance(w);
        if (status != VF_OK && status != VF_CANCELLED)
            return status;
        if (status == VF_OK && needs_f64(w))
            return VF_OK;
        const double started = vf_seconds();
        is_over = status == VF_OK && vf_descent_is_over(&w->run->descent, &w->goal);
        if (is_over)
            status = vf_context_agree(study->context,
                                      vf_conduct_output_take(study, &w->conductor, w->out));
        if (status != VF_OK && status != VF_CANCELLED)
            return status;
        const bool is_done = status == VF_OK && is_over && has_converged(w);
        VF_TRY(vf_conduct_checkpoint_write(study, is_done ? NULL : &w->conductor));
        study->result->write_seconds += vf_seconds() - started;
        if (status != VF_OK)
            return VF_FAIL(study->context, status, "interrupted");
    }
    return VF_OK;
}

static vf_status solve(workspace *w, const vf_part *conducting, bool may_resume)
{
    vf_status status = start(w, conducting, may_resume);
    if (status == VF_OK)
        status = descend(w);
    vf_conductor_free(&w->conductor);
    vf_medium_free(&w->medium);
    return status;
}

vf_status vf_conduct_solve(vf_conduct_study *study, const vf_part *conducting, int axis,
                           vf_conduct_axis *out)
{
    vf_conduct_plan *plan = &study->plan;
    const bool takes_fields = vf_conduct_takes_fields(plan);
    const double tolerance = fmin(plan->options.tolerance,
                                  takes_fields || study->result->has_tensor ? FIELD_TOLERANCE : 1);
    workspace w = {study, &study->progress.runs[axis], out, axis,
                   .goal = {tolerance, plan->options.max_iterations,
                            .value_per_power = plan->greatest / study->masks.cells}};
    if (w.run->descent.power > 0 && w.run->descent.error <= tolerance && !takes_fields) {
        vf_note(study->context, "%c: already done in the checkpoint", 'x' + axis);
        return VF_OK;
    }
    VF_TRY(solve(&w, conducting, true));
    if (!needs_f64(&w))
        return VF_OK;
    vf_note(study->context, "%c: starting again in f64, since the current is too weak for f32",
            'x' + axis);
    plan->options.precision = VF_PRECISION_F64;
    plan->may_change_precision = false;
    return solve(&w, conducting, false);
}

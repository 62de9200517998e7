/* The permeability study: steady Stokes flow under a body force, one axis at a time. */
#include "base/arena.h"
#include "base/system.h"
#include "base/text.h"
#include "base/units.h"
#include "domain/connectivity.h"
#include "studies/perm_run.h"

#include <math.h>
#include <string.h>

typedef struct {
    vf_context *context;
    vf_perm_plan plan;
    vf_device device;
    vf_mask pores;
    vf_mask flowing[3]; /* for each axis, the pores that carry flow along it */
    vf_perm_result *result;
} perm_study;

/* Tells the listener now, and keeps the warning in the result. `text` has an axis at each '@'. */
static vf_status warn(perm_study *study, int axis, const char *text)
{
    char line[400] = "";
    for (; *text; text++)
        vf_text_append(line, sizeof line, "%c", *text == '@' ? 'x' + axis : *text);
    vf_warn(study->context, "%s", line);
    vf_perm_result *result = study->result;
    result->warnings = vf_arena_append(study->context, result, result->warnings,
                                       &result->warning_count, line, strlen(line) + 1);
    return result->warnings ? VF_OK : VF_NO_MEMORY;
}

static vf_status require_a_wall(const perm_study *study, int axis)
{
    const vf_box box = vf_perm_plan_box(&study->plan, axis);
    if (study->result->porosity < 1 || box.face[0] == VF_FACE_WALL || box.face[1] == VF_FACE_WALL ||
        box.face[2] == VF_FACE_WALL)
        return VF_OK;
    return VF_FAIL(study->context, VF_BAD_INPUT,
                   "the sample is all pore and has no wall to resist flow along %c, so its "
                   "permeability is infinite; check --pore, or use --sides wall",
                   'x' + axis);
}

static vf_status warn_if_only_edges_connect(perm_study *study, int axis, const vf_box *box)
{
    vf_mask through_faces = {0};
    vf_status status = vf_connectivity_select(study->context, &study->flowing[axis], box, axis,
                                              VF_CONTACT_FACES, &through_faces);
    if (status == VF_OK && vf_mask_count(study->context, &through_faces) == 0)
        status = warn(study, axis,
                      "the only path along @ runs through voxel edges, where pores share no face; "
                      "this k is a leak of the grid, and the sample may be sealed");
    vf_mask_free(&through_faces);
    return status;
}

static bool fits_in_f64(perm_study *study, uint64_t pores)
{
    vf_job job = vf_perm_plan_job(&study->plan);
    job.precision = VF_PRECISION_F64;
    return study->device.info.has_f64 &&
           vf_capacity_check(&study->device, study->pores.size, (double)pores, job) == VF_OK;
}

static vf_status find_flowing_pores(perm_study *study, int axis)
{
    const vf_box box = vf_perm_plan_box(&study->plan, axis);
    VF_TRY(require_a_wall(study, axis));
    VF_TRY(vf_progress(study->context, -1, "%c: finding connected pores", 'x' + axis));
    VF_TRY(vf_connectivity_select(study->context, &study->pores, &box, axis,
                                  VF_CONTACT_FACES_AND_EDGES, &study->flowing[axis]));
    const uint64_t cells = vf_mask_count(study->context, &study->flowing[axis]);
    VF_TRY(vf_capacity_check(&study->device, study->pores.size, (double)cells,
                             vf_perm_plan_job(&study->plan)));
    if (study->plan.may_change_precision)
        study->plan.may_change_precision = fits_in_f64(study, cells);
    if (box.face[axis] == VF_FACE_PERIODIC && vf_connectivity_ends_differ(&study->pores, axis))
        VF_TRY(warn(study, axis,
                    "the end faces along @ do not match, so periodic ends block part of the flow; "
                    "use --ends mirror unless the sample is periodic"));
    return cells ? warn_if_only_edges_connect(study, axis, &box)
                 : warn(study, axis, "no connected path along @, so k = 0");
}

static void set_permeability(perm_study *study, int axis, const double k[3], vf_perm_axis *out)
{
    vf_perm_result *result = study->result;
    const double area = result->voxel_size * result->voxel_size;
    out->k_voxel2 = k[axis];
    out->k_m2 = k[axis] * area;
    out->k_mD = out->k_m2 / VF_M2_PER_MILLIDARCY;
    for (int i = 0; i < 3 && result->has_tensor; i++) {
        result->tensor_voxel2[i][axis] = k[i];
        result->tensor_m2[i][axis] = k[i] * area;
        result->tensor_mD[i][axis] = k[i] * area / VF_M2_PER_MILLIDARCY;
    }
}

/* Even between flat walls, where the scheme is at its best, a width h leaves an error of 1 / 2h².
 */
static vf_status warn_if_coarse(perm_study *study, int axis, double throat_width)
{
    const vf_perm_options *options = &study->plan.options;
    const double cells_across = throat_width * (double)options->refine;
    if (options->extrapolate || !(0.5 / (cells_across * cells_across) > options->tolerance))
        return VF_OK;
    char text[300] = "";
    vf_text_append(
        text, sizeof text,
        "throats along @ are about %.2g cells wide, so resolution limits the accuracy of "
        "k, not --tol; --extrapolate shows by how much",
        cells_across);
    return warn(study, axis, text);
}

static vf_status solve_refined(perm_study *study, int axis, int64_t refine, vf_perm_run *run,
                               vf_perm_axis *out)
{
    vf_perm_plan *plan = &study->plan;
    const vf_mask *flowing = &study->flowing[axis];
    vf_status status = vf_perm_run_solve(&study->device, plan, flowing, axis, refine, run);
    if (status == VF_OK && run->needs_f64 && run->steps < plan->options.max_steps) {
        vf_note(study->context, "%c: starting again in f64, since the flow is too slow for f32",
                'x' + axis);
        plan->options.precision = study->result->precision = VF_PRECISION_F64;
        plan->may_change_precision = false;
        vf_perm_plan rest = *plan;
        rest.options.max_steps -= run->steps;
        out->steps += run->steps;
        study->result->solve_seconds += run->seconds;
        status = vf_perm_run_solve(&study->device, &rest, flowing, axis, refine, run);
    }
    out->converged &= run->converged;
    out->error_estimate = fmax(out->error_estimate, run->error);
    out->steps += run->steps;
    study->result->solve_seconds += run->seconds;
    if (run->gave_up_correcting)
        vf_note(study->context, "%c: the acceleration backed off to plain stepping", 'x' + axis);
    return status;
}

/* The error is of first order in the size of a cell, so halving the size halves it. */
static vf_status extrapolate(perm_study *study, int axis, vf_perm_axis *out)
{
    vf_perm_run finer = {.converged = true};
    if (out->cells > 0)
        VF_TRY(solve_refined(study, axis, 2 * study->plan.options.refine, &finer, out));
    out->k_finer_voxel2 = finer.k[axis];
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
    const uint64_t connected = vf_mask_count(study->context, &study->flowing[axis]);
    out->connected_porosity = (double)connected / vf_voxel_count(study->pores.size);

    vf_perm_run run = {.tortuosity = NAN, .throat_width = NAN, .viscosity = NAN};
    const vf_status status =
        connected ? solve_refined(study, axis, study->plan.options.refine, &run, out) : VF_OK;
    set_permeability(study, axis, run.k, out);
    out->k_field_voxel2 = run.k_field;
    out->tortuosity = run.tortuosity;
    out->throat_width = run.throat_width;
    out->mflups = run.steps ? 1e-6 * (double)run.cells * (double)run.steps / run.seconds : 0;
    out->lattice_viscosity = run.viscosity;
    out->cells = run.cells;
    out->device_bytes = run.device_bytes;
    VF_TRY(status);
    if (run.converged)
        VF_TRY(warn_if_coarse(study, axis, run.throat_width));
    return study->plan.options.extrapolate ? extrapolate(study, axis, out) : VF_OK;
}

static vf_status create_result(perm_study *study)
{
    const vf_perm_options *options = &study->plan.options;
    vf_perm_result *result = study->result = vf_arena_create(study->context, sizeof *result);
    if (!result)
        return VF_NO_MEMORY;
    memcpy(result->size, study->plan.selection.size, sizeof result->size);
    result->voxel_size = options->voxel_size > 0 ? options->voxel_size : NAN;
    result->ends = options->ends;
    result->sides = options->sides;
    result->precision = options->precision;
    result->tolerance = options->tolerance;
    result->refine = options->refine;
    result->solver = options->solver;
    result->extrapolate = options->extrapolate;
    result->ranks = 1;
    result->has_tensor = vf_perm_plan_has_tensor(&study->plan);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            result->tensor_voxel2[i][j] = result->tensor_m2[i][j] = result->tensor_mD[i][j] = NAN;
    result->backend = study->device.backend_name;
    result->device = vf_arena_text(study->context, result, study->device.info.name);
    return result->device ? VF_OK : VF_NO_MEMORY;
}

static vf_status read_pores(perm_study *study)
{
    const double started = vf_seconds();
    VF_TRY(vf_capacity_check_unread(&study->device, &study->plan.selection,
                                    vf_perm_plan_job(&study->plan)));
    VF_TRY(vf_selection_read(study->context, &study->plan.selection, &study->pores));
    study->result->porosity =
        (double)vf_mask_count(study->context, &study->pores) / vf_voxel_count(study->pores.size);
    study->result->read_seconds = vf_seconds() - started;
    return VF_OK;
}

static vf_status require_convergence(const perm_study *study)
{
    char axes[16] = "";
    for (int axis = 0; axis < 3; axis++)
        if (study->result->axis[axis] && !study->result->axis[axis]->converged)
            vf_text_append(axes, sizeof axes, "%s%c", axes[0] ? ", " : "", 'x' + axis);
    if (!axes[0])
        return VF_OK;
    return VF_FAIL(study->context, VF_NOT_CONVERGED,
                   "not converged along %s within %s steps, so k is the estimate so far; raise "
                   "--max-steps or --tol",
                   axes, vf_text_count((uint64_t)study->plan.options.max_steps).text);
}

/* Every axis is examined before any is solved, so that all refusals come before the long work. */
static vf_status run_study(perm_study *study, vf_image *image, const vf_perm_options *options)
{
    VF_TRY(vf_perm_plan_make(study->context, image, options, &study->plan));
    VF_TRY(vf_device_open_chosen(study->context, study->plan.options.precision, &study->device));
    VF_TRY(create_result(study));
    VF_TRY(read_pores(study));
    for (int axis = 0; axis < 3; axis++)
        if (vf_perm_plan_has_axis(&study->plan, axis))
            VF_TRY(find_flowing_pores(study, axis));
    vf_note(study->context, "solving on %s: %s", study->result->backend, study->result->device);
    for (int axis = 0; axis < 3; axis++)
        if (vf_perm_plan_has_axis(&study->plan, axis))
            VF_TRY(solve_axis(study, axis));
    return require_convergence(study);
}

vf_status vf_perm(vf_context *context, vf_image *image, const vf_perm_options *options,
                  vf_perm_result **result)
{
    const double started = vf_seconds();
    perm_study study = {.context = context};
    const vf_status status = run_study(&study, image, options);
    vf_device_close(&study.device);
    vf_mask_free(&study.pores);
    for (int axis = 0; axis < 3; axis++)
        vf_mask_free(&study.flowing[axis]);

    vf_perm_result *made = study.result;
    if (made && (status == VF_OK || status == VF_NOT_CONVERGED ||
                 (status == VF_CANCELLED && made->solve_seconds > 0))) {
        made->total_seconds = vf_seconds() - started;
        made->setup_seconds = made->total_seconds - made->read_seconds - made->solve_seconds;
        *result = made;
    } else {
        vf_arena_free(made);
        *result = NULL;
    }
    return status;
}

void vf_perm_result_free(vf_perm_result *result)
{
    vf_arena_free(result);
}

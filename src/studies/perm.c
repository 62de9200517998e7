/* The permeability study: steady Stokes flow under a body force, one axis at a time. */
#include "base/arena.h"
#include "base/system.h"
#include "base/text.h"
#include "base/units.h"
#include "domain/connectivity.h"
#include "solver/steady.h"
#include "studies/capacity.h"
#include "studies/perm_plan.h"

#include <math.h>
#include <string.h>

/* The flow is linear in the force, so any will do; a power of two is exact in every precision. */
#define BODY_FORCE 0x1p-16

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
    char line[256] = "";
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

static vf_status find_flowing_pores(perm_study *study, int axis)
{
    const vf_box box = vf_perm_plan_box(&study->plan, axis);
    VF_TRY(require_a_wall(study, axis));
    VF_TRY(vf_progress(study->context, -1, "%c: finding connected pores", 'x' + axis));
    VF_TRY(vf_connectivity_select(study->context, &study->pores, &box, axis,
                                  VF_CONTACT_FACES_AND_EDGES, &study->flowing[axis]));
    const uint64_t cells = vf_mask_count(study->context, &study->flowing[axis]);
    VF_TRY(vf_capacity_check(&study->device, study->pores.size, (double)cells,
                             study->plan.options.precision));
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

static vf_status start_solver(perm_study *study, int axis, vf_solver *solver, vf_perm_axis *out)
{
    const vf_perm_options *options = &study->plan.options;
    const vf_box box = vf_perm_plan_box(&study->plan, axis);
    const int64_t *size = study->pores.size;
    vf_domain domain = {0};
    vf_status status = vf_domain_build(study->context, &study->flowing[axis], &box, &domain);
    vf_mask_free(&study->flowing[axis]);
    if (status == VF_OK)
        status = vf_solver_create(&study->device, &domain, options->precision, solver);
    vf_domain_free(&domain);
    VF_TRY(status);

    vf_flow flow = {.viscosity = options->lattice_viscosity};
    if (flow.viscosity == 0)
        flow.viscosity = vf_steady_viscosity(&domain, out->connected_porosity, (double)size[axis]);
    flow.force[axis] = BODY_FORCE;
    out->lattice_viscosity = flow.viscosity;
    out->device_bytes = solver->device_bytes;
    VF_TRY(vf_solver_start(solver, &flow));
    return vf_device_wait(&study->device);
}

static vf_status run_solver(perm_study *study, int axis, vf_solver *solver, vf_perm_axis *out)
{
    const vf_steady_goal goal = {.axis = axis,
                                 .watch_cross_flow = study->result->has_tensor,
                                 .tolerance = study->plan.options.tolerance,
                                 .max_steps = study->plan.options.max_steps,
                                 .k_per_velocity =
                                     out->lattice_viscosity /
                                     (BODY_FORCE * vf_voxel_count(study->pores.size))};
    vf_steady_state state;
    const double started = vf_seconds();
    const vf_status status = vf_steady_solve(solver, &goal, &state);
    const double seconds = vf_seconds() - started;

    double k[3];
    for (int i = 0; i < 3; i++)
        k[i] = goal.k_per_velocity * state.totals.velocity[i];
    set_permeability(study, axis, k, out);
    out->tortuosity = k[axis] > 0 ? state.totals.speed / state.totals.velocity[axis] : NAN;
    out->converged = state.converged;
    out->error_estimate = state.error;
    out->steps = solver->steps;
    out->mflups = 1e-6 * (double)out->cells * (double)out->steps / seconds;
    study->result->solve_seconds += seconds;
    return status;
}

static vf_status solve_axis(perm_study *study, int axis)
{
    VF_TRY(vf_progress(study->context, -1, "%c: linking cells", 'x' + axis));
    vf_perm_axis *out = vf_arena_copy(
        study->context, study->result,
        &(vf_perm_axis){.tortuosity = NAN, .converged = true, .lattice_viscosity = NAN},
        sizeof *out);
    if (!out)
        return VF_NO_MEMORY;
    study->result->axis[axis] = out;
    out->cells = (int64_t)vf_mask_count(study->context, &study->flowing[axis]);
    out->connected_porosity = (double)out->cells / vf_voxel_count(study->pores.size);
    if (out->cells == 0) {
        set_permeability(study, axis, (double[]){0, 0, 0}, out);
        return VF_OK;
    }
    vf_solver solver = {0};
    vf_status status = start_solver(study, axis, &solver, out);
    if (status == VF_OK)
        status = run_solver(study, axis, &solver, out);
    vf_solver_free(&solver);
    return status;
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
    result->ranks = 1;
    result->has_tensor = options->ends == VF_ENDS_PERIODIC && options->sides == VF_SIDES_PERIODIC;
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
                                    study->plan.options.precision));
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

/* One run of the permeability study. */
#include "studies/perm_run.h"

#include "base/system.h"
#include "solver/steady.h"

#include <math.h>

/* The flow is linear in the force, so any will do; a power of two is exact in every precision. */
#define BODY_FORCE 0x1p-16

typedef struct {
    const vf_perm_plan *plan;
    const vf_mask *pores; /* refined */
    vf_mask finer;
    vf_domain domain;
    vf_aggregates aggregates;
    vf_solver solver;
    vf_correction correction;
} workspace;

static vf_status start_solver(workspace *w, vf_device *device, int axis)
{
    const vf_box box = vf_perm_plan_box(w->plan, axis);
    vf_context *context = device->context;
    const bool accelerated = w->plan->options.solver == VF_SOLVER_ACCELERATED;
    VF_TRY(vf_progress(context, -1, "%c: linking cells", 'x' + axis));
    VF_TRY(vf_domain_build(context, w->pores, &box, &w->domain));
    VF_TRY(vf_solver_create(device, &w->domain, w->plan->options.precision, &w->solver));
    if (accelerated) {
        VF_TRY(vf_progress(context, -1, "%c: building the pore network", 'x' + axis));
        VF_TRY(vf_aggregates_build(context, w->pores, &box, &w->domain, &w->aggregates));
        VF_TRY(vf_correction_create(&w->solver, &w->aggregates, &w->correction));
    }
    vf_aggregates_free(&w->aggregates);
    vf_domain_free(&w->domain);

    const int64_t *size = w->pores->size;
    vf_flow flow = {.viscosity = w->plan->options.lattice_viscosity};
    if (flow.viscosity == 0)
        flow.viscosity =
            accelerated
                ? vf_steady_corrected_viscosity(&w->domain)
                : vf_steady_plain_viscosity(&w->domain, w->domain.cells / vf_voxel_count(size),
                                            (double)size[axis]);
    flow.force[axis] = BODY_FORCE;
    VF_TRY(vf_solver_start(&w->solver, &flow));
    return vf_device_wait(device);
}

static vf_status run_solver(workspace *w, int axis, double refine, vf_perm_run *run)
{
    const vf_perm_options *options = &w->plan->options;
    const double viscosity = w->solver.flow.viscosity;
    const bool accelerated = options->solver == VF_SOLVER_ACCELERATED;
    const vf_steady_goal goal = {
        .axis = axis,
        .settle_field = options->settle_field || !accelerated,
        .watch_cross_flow = vf_perm_plan_has_tensor(w->plan),
        .may_ask_for_f64 = w->plan->may_change_precision,
        .tolerance = options->tolerance,
        .max_steps = options->max_steps,
        .k_per_velocity =
            viscosity / (BODY_FORCE * vf_voxel_count(w->pores->size) * refine * refine)};
    vf_steady_state state;
    const double started = vf_seconds();
    const vf_status status =
        vf_steady_solve(&w->solver, accelerated ? &w->correction : NULL, &goal, &state);

    const vf_totals *field = &state.totals;
    const double along = field->velocity[axis] > 0 ? field->velocity[axis] : NAN;
    *run = (vf_perm_run){
        .k_field = goal.k_per_velocity * field->velocity[axis],
        .tortuosity = field->speed / along,
        /* Of the slit that has this flow's ratio of kinetic energy to dissipation. */
        .throat_width = sqrt(10 * viscosity * field->speed_squared / (BODY_FORCE * along)) / refine,
        .error = state.error,
        .converged = state.converged,
        .steps = w->solver.steps,
        .cells = w->solver.cells,
        .viscosity = viscosity,
        .seconds = vf_seconds() - started,
        .device_bytes = w->solver.device_bytes,
        .needs_f64 = state.needs_f64 && !state.converged,
        .gave_up_correcting = accelerated && w->correction.damper.share == 0};
    for (int i = 0; i < 3; i++)
        run->k[i] = goal.k_per_velocity * (i == axis ? state.flow : field->velocity[i]);
    return status;
}

vf_status vf_perm_run_solve(vf_device *device, const vf_perm_plan *plan, const vf_mask *flowing,
                            int axis, int64_t refine, vf_perm_run *run)
{
    *run = (vf_perm_run){.k = {NAN, NAN, NAN},
                         .k_field = NAN,
                         .tortuosity = NAN,
                         .throat_width = NAN,
                         .error = 1,
                         .viscosity = NAN};
    workspace w = {.plan = plan};
    w.pores = refine > 1 ? &w.finer : flowing;
    vf_status status =
        refine > 1 ? vf_mask_refine(device->context, flowing, refine, &w.finer) : VF_OK;
    if (status == VF_OK)
        status = start_solver(&w, device, axis);
    if (status == VF_OK)
        status = run_solver(&w, axis, (double)refine, run);
    vf_correction_free(&w.correction);
    vf_solver_free(&w.solver);
    vf_aggregates_free(&w.aggregates);
    vf_domain_free(&w.domain);
    vf_mask_free(&w.finer);
    return status;
}

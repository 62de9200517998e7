/* Solves one run of the permeability study, from its coarsest grid to its finest. */
#include "studies/perm/solve.h"

#include "base/system.h"
#include "base/text.h"
#include "models/flow/steady/darcy.h"
#include "models/flow/steady/guess.h"
#include "studies/perm/tensor.h"

#include <math.h>
#include <stdio.h>

/* The flow is linear in the force, so any will do; a power of two is exact in every precision.
 * Checkpoints hold populations for this force. */
#define BODY_FORCE 0x1p-16
/* The slowest errors are the same on every grid, and cost a sixteenth as much to remove on a
 * coarser one. */
#define COARSE_TOLERANCE 1e-3
enum { MOST_COARSE_STEPS = 2000 };

typedef struct {
    vf_perm_runner *runner;
    const vf_perm_options *options;
    vf_grid_plan plan;
    vf_perm_run *run;
    vf_guess guess; /* Unless it is zeroed, the next grid starts from this. */
    /* These describe the solve on the grid in hand. */
    vf_grid *grid;
    vf_steady_solve solve;
    char name[32];
    int64_t earlier_steps; /* The finest grid took these in f32, before a move to f64. */
} workspace;

/* Returns a run that has not begun. */
static vf_perm_run blank_run(void)
{
    return (vf_perm_run){.k = {NAN, NAN, NAN},
                         .k_field = NAN,
                         .tortuosity = NAN,
                         .throat_width = NAN,
                         .error = 1,
                         .viscosity = NAN};
}

static bool is_accelerated(const workspace *w)
{
    return w->options->solver == VF_SOLVER_ACCELERATED;
}

static void describe_solve(workspace *w, int level)
{
    const vf_perm_options *options = w->options;
    const double cell = (double)(1 << level) * vf_perm_plan_cell(w->runner->plan, w->plan.refine);
    const bool settles =
        options->settle_field || !is_accelerated(w) || vf_perm_plan_has_tensor(w->runner->plan);
    w->grid = &w->runner->grids.levels[level];
    w->run->level = level;
    snprintf(w->name, sizeof w->name, level ? "%c, binned by %d" : "%c", 'x' + w->plan.axis,
             1 << level);
    w->solve = (vf_steady_solve){
        &w->grid->solver,
        &w->grid->residual,
        {.axis = w->plan.axis,
         .settles_field = level == 0 && settles,
         .is_accelerated = is_accelerated(w),
         .keeps_viscosity = options->lattice_viscosity > 0,
         .tolerance = level ? COARSE_TOLERANCE : options->tolerance,
         .max_steps = level ? MOST_COARSE_STEPS : options->max_steps - w->earlier_steps},
        &w->run->steady,
        w->name,
        cell * cell / vf_voxel_count(w->grid->pores.whole) /
            w->runner->output->result->sample->share};
}

static double choose_viscosity(const workspace *w)
{
    const vf_domain *domain = &w->grid->domain;
    const int64_t *size = domain->pores->whole;
    if (w->options->lattice_viscosity > 0)
        return w->options->lattice_viscosity;
    if (!is_accelerated(w))
        return vf_steady_plain_viscosity(vf_grid_radius(w->grid),
                                         domain->all_cells / vf_voxel_count(size),
                                         (double)size[w->plan.axis]);
    return w->guess.states ? vf_guess_viscosity(&w->guess, domain)
                           : vf_steady_accelerated_viscosity(vf_grid_radius(w->grid));
}

static vf_status resume_flow(workspace *w, vf_flow flow)
{
    flow.viscosity = w->run->viscosity;
    VF_TRY(vf_solver_start(&w->grid->solver, &flow));
    vf_note(w->runner->device->context, "%s: going on from step %s", w->name,
            vf_text_count((uint64_t)w->run->snapshot_step).text);
    return vf_perm_checkpoint_load(w->runner->checkpoints, w->run, &w->grid->solver);
}

/* Plain steps start at rest, so that they owe nothing to the pore network. */
static vf_status start_flow(workspace *w, vf_flow flow)
{
    vf_grid *grid = w->grid;
    const double viscosity = choose_viscosity(w);
    w->run->steady = (vf_steady_state){.convergence = vf_convergence_start(viscosity)};
    w->run->snapshot_step = 0;
    flow.viscosity = is_accelerated(w) ? vf_steady_starting_viscosity(viscosity) : viscosity;
    VF_TRY(vf_solver_start(&grid->solver, &flow));
    if (!is_accelerated(w))
        return VF_OK;
    return w->guess.states ? vf_guess_start(&w->guess, &grid->solver)
                           : vf_darcy_start(&grid->aggregates, &grid->residual.multigrid,
                                            w->plan.axis, &grid->solver);
}

static vf_status start_grid(workspace *w)
{
    vf_perm_run *run = w->run;
    vf_device *device = w->runner->device;
    const vf_domain *finest = &w->runner->grids.levels[0].domain;
    vf_flow flow = {.model = w->plan.resistances ? VF_BRINKMAN : VF_STOKES};
    flow.force[w->plan.axis] = BODY_FORCE;
    VF_TRY(vf_grid_load(device, w->options->precision, w->grid));
    VF_TRY(run->snapshot.blocks ? resume_flow(w, flow) : start_flow(w, flow));
    vf_guess_free(&w->guess);
    double bytes = (double)vf_grids_bytes(&w->runner->grids);
    VF_TRY(vf_device_wait(device));
    VF_TRY(vf_comm_sum(device->context, &bytes, 1));
    run->has_begun = true;
    run->precision = w->options->precision;
    run->cells = (int64_t)finest->all_cells;
    run->fewest_cells = (int64_t)finest->fewest_cells;
    run->most_cells = (int64_t)finest->most_cells;
    run->device_bytes = (int64_t)bytes;
    return VF_OK;
}

/* A coarse grid's k is no estimate of the sample's. */
static void record_estimate(const workspace *w)
{
    vf_perm_run *run = w->run;
    const vf_estimate *estimate = &run->steady.convergence.estimate;
    run->viscosity = w->grid->solver.flow.viscosity;
    if (run->level > 0)
        return;
    run->steps = w->earlier_steps + w->grid->solver.steps;
    run->error = estimate->error;
    run->converged = vf_steady_has_converged(&w->solve);
    run->field_is_settled = w->solve.goal.settles_field;
    if (estimate->field_flow == 0)
        return;
    for (int i = 0; i < 3; i++)
        run->k[i] = w->solve.k_per_flow * estimate->flow[i];
    run->k_field = w->solve.k_per_flow * estimate->field_flow;
    run->tortuosity = estimate->tortuosity;
    run->porous_share = fmin(fmax(estimate->porous_share, 0), 1);
    if (!w->plan.resistances) /* Under a drag, the flow no longer tells the width of the throats. */
        run->throat_width =
            estimate->throat_width * vf_perm_plan_cell(w->runner->plan, w->plan.refine);
}

static bool needs_f64(const workspace *w)
{
    return w->runner->plan->may_change_precision && w->run->level == 0 &&
           w->run->steady.convergence.is_limited_by_rounding && !w->run->converged &&
           w->run->steps < w->options->max_steps;
}

static vf_status take_fields(workspace *w)
{
    const vf_perm_plan *plan = w->runner->plan;
    vf_perm_output *output = w->runner->output;
    if (vf_perm_plan_takes_interior_means(plan))
        VF_TRY(vf_perm_tensor_measure(&w->grid->solver, output->pores,
                                      vf_perm_plan_cell(plan, w->plan.refine), w->plan.axis,
                                      w->run));
    return vf_perm_output_take(output, w->plan.axis, w->run, &w->grid->solver);
}

/* The checkpoint calls a run finished only once its fields are out. */
static vf_status leave_results(workspace *w, bool over, vf_status status)
{
    vf_context *context = w->runner->device->context;
    vf_perm_run *run = w->run;
    vf_solver *solver = &w->grid->solver;
    if (status == VF_OK && over && w->plan.refine == w->options->refine) {
        VF_TRY(vf_comm_check(context));
        status = vf_context_agree(context, take_fields(w));
        if (status != VF_OK && status != VF_CANCELLED)
            return status;
        run->converged &= status == VF_OK;
    }
    VF_TRY(vf_perm_checkpoint_write(w->runner->checkpoints, run, run->converged ? NULL : solver));
    return status == VF_OK ? VF_OK : VF_FAIL(context, status, "interrupted");
}

/* Steps from one checkpoint to the next, and leaves one wherever it stops short of the answer. */
static vf_status solve_grid(workspace *w)
{
    vf_perm_run *run = w->run;
    const vf_checkpoints *checkpoints = &w->runner->checkpoints->common;
    const vf_solver *solver = &w->grid->solver;
    for (bool over = false; !over;) {
        VF_TRY(vf_comm_check(checkpoints->context));
        const double started = vf_seconds();
        const int64_t first_step = solver->steps;
        const vf_status status = vf_context_agree(
            checkpoints->context,
            vf_steady_advance(&w->solve, vf_checkpoints_seconds_left(checkpoints)));
        const double seconds = vf_seconds() - started;
        run->seconds += seconds;
        w->runner->solve_seconds += seconds;
        run->updates += solver->domain->all_cells * (double)(solver->steps - first_step);
        record_estimate(w);
        if (status != VF_OK && status != VF_CANCELLED)
            return status;
        over = status == VF_OK && vf_steady_is_over(&w->solve);
        if (over && (run->level > 0 || needs_f64(w)))
            return VF_OK;
        const vf_status left = leave_results(w, over, status);
        w->runner->write_seconds += vf_seconds() - started - seconds;
        VF_TRY(left);
    }
    return VF_OK;
}

static vf_status prepare_grids(workspace *w, int most_grids)
{
    w->plan.precision = w->options->precision;
    w->plan.most_grids = most_grids;
    return vf_grids_prepare(w->runner->device->context, &w->plan, &w->runner->grids);
}

/* Solves from the run's snapshot if it has one, and else from the coarsest grid. */
static vf_status solve_grids(workspace *w)
{
    vf_perm_run *run = w->run;
    const vf_grids *grids = &w->runner->grids;
    const int most_grids = is_accelerated(w) ? VF_MAX_GRIDS : 1;
    VF_TRY(prepare_grids(w, run->snapshot.blocks ? run->level + 1 : most_grids));
    if (run->snapshot.blocks && grids->count <= run->level)
        return VF_FAIL(w->runner->device->context, VF_BAD_INPUT,
                       "%s is damaged: it has a flow on a grid that this sample lacks",
                       w->options->resume_path);
    VF_TRY(vf_perm_await_device(w->runner));
    for (int level = grids->count - 1; level >= 0; level--) {
        describe_solve(w, level);
        VF_TRY(start_grid(w));
        VF_TRY(solve_grid(w));
        if (level > 0 || needs_f64(w))
            VF_TRY(vf_guess_take(&w->grid->solver, &w->guess));
        vf_grid_unload(w->grid, vf_perm_plan_keeps_grids(w->runner->plan, w->plan.axis));
    }
    return VF_OK;
}

/* No checkpoint can hold the flow until the new solver has it, so an interruption waits
 * for that. */
static vf_status move_to_f64(workspace *w)
{
    vf_context *context = w->runner->device->context;
    vf_perm_plan *plan = w->runner->plan;
    vf_note(context, "%c: going on in f64, since the flow is too slow for f32", 'x' + w->plan.axis);
    plan->options.precision = VF_PRECISION_F64;
    plan->may_change_precision = false;
    w->earlier_steps = w->run->steps;
    vf_interruption interruption;
    vf_interruption_defer(context, &interruption);
    vf_status status = prepare_grids(w, 1);
    if (status == VF_OK) {
        describe_solve(w, 0);
        status = start_grid(w);
    }
    vf_interruption_restore(context, &interruption);
    VF_TRY(status);
    double was_cancelled = interruption.was_cancelled;
    VF_TRY(vf_comm_max(context, &was_cancelled, 1));
    record_estimate(w);
    return was_cancelled > 0 ? leave_results(w, false, VF_CANCELLED) : VF_OK;
}

static vf_status solve_in_any_precision(workspace *w)
{
    const vf_perm_run *run = w->run;
    /* A snapshot is one step ahead of a run that stopped at an odd one. */
    w->earlier_steps = run->level ? 0 : run->steps + run->steps % 2 - run->snapshot_step;
    VF_TRY(solve_grids(w));
    if (!needs_f64(w))
        return VF_OK;
    VF_TRY(move_to_f64(w));
    VF_TRY(solve_grid(w));
    vf_grid_unload(w->grid, vf_perm_plan_keeps_grids(w->runner->plan, w->plan.axis));
    return VF_OK;
}

vf_status vf_perm_run_solve(vf_perm_runner *runner, const vf_part *flowing, int axis, bool finer,
                            const vf_perm_run **solved)
{
    const vf_perm_options *options = &runner->plan->options;
    vf_perm_run *run = &runner->checkpoints->progress.runs[2 * axis + finer];
    *solved = run;
    bool done = vf_perm_checkpoint_is_done(runner->checkpoints, run);
    if (done && !finer)
        VF_TRY(vf_perm_output_find(runner->output, axis, run, &done));
    if (done) {
        vf_note(runner->device->context, "%c: already done in the checkpoint", 'x' + axis);
        return VF_OK;
    }
    if (run->has_begun && !run->converged && run->snapshot.blocks == 0)
        vf_note(runner->device->context,
                "%c: starting again, since the checkpoint's flow had become unstable", 'x' + axis);
    if (run->snapshot.blocks == 0)
        *run = blank_run();
    if (run->steps >= options->max_steps)
        return VF_OK;
    const vf_micro *micro = &runner->plan->micro;
    const vf_resistances resistances =
        vf_micro_resistances(micro, vf_perm_plan_cell(runner->plan, options->refine << finer));
    workspace w = {runner, options,
                   .plan = {flowing, options->refine << finer, vf_perm_plan_box(runner->plan, axis),
                            .axis = axis,
                            .resistances = vf_micro_has_drag(micro) ? &resistances : NULL,
                            .labels = runner->labels},
                   .run = run};
    const vf_status status = solve_in_any_precision(&w);
    vf_guess_free(&w.guess);
    return status;
}

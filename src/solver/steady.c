/* Runs a solver to its steady state. */
#include "solver/steady.h"

#include "base/system.h"
#include "base/text.h"
#include "solver/convergence.h"

#include <float.h>
#include <math.h>

#define REPORT_SECONDS 0.1
/* An estimate must hold for this many samples in a row. */
enum { CONFIRMATIONS = 2 };
/* Even, and long enough for the flow to answer one correction before the next. */
enum { CORRECTION_INTERVAL = 20 };
/* Beside the adjoint estimate, the field's own error counts for this much. */
#define FIELD_WEIGHT 0.1
/* See blur_of(). Past the first the adjoint estimate is not used, and past the second, for more
 * than a few samples in a row, f32 is given up. */
#define RESOLVED_BLUR 0.02
#define HOPELESS_BLUR 1.0
enum { PATIENCE = 4 };

/* Momentum crosses a pore of radius r in about r²/ν steps, and pressure crosses the sample in about
 * L² ν φ / k. The two are equal at ν ~ r √(k/φ) / L, where k/φ ~ φ r² for want of the answer. The
 * factor is fitted to rock, felt, electrodes and sphere packs. */
double vf_steady_plain_viscosity(const vf_domain *domain, double porosity, double length)
{
    const double radius = domain->cells / domain->wall_area; /* hydraulic */
    return fmin(fmax(1.6 * radius * radius * sqrt(porosity) / length, 0.002), 2);
}

/* The same balance, where pressure need only cross an aggregate or, in wider pores, the pore. */
double vf_steady_corrected_viscosity(const vf_domain *domain)
{
    const double radius = domain->cells / domain->wall_area;
    return fmin(fmax(0.075 * radius * radius / (1 + radius / 4), 0.03), 4);
}

double vf_steady_error_floor(vf_precision precision)
{
    return precision == VF_PRECISION_F64 ? 1e-12 : 1e-5;
}

typedef struct {
    vf_solver *solver;
    const vf_steady_goal *goal;
    vf_steady_state *state;
    vf_convergence field_history, adjoint_history;
    vf_estimate estimate;
    int blurred_samples;
    double started;
} steady_run;

static double seconds_per_step(const steady_run *run)
{
    return (vf_seconds() - run->started) / (double)VF_MAX(run->solver->steps, 1);
}

static vf_status report(const steady_run *run)
{
    const vf_steady_goal *goal = run->goal;
    const int64_t steps = run->solver->steps;
    const double steps_left =
        fmin(run->estimate.decay_steps * fmax(log(run->state->error / goal->tolerance), 0),
             (double)(goal->max_steps - steps));
    char error[32] = "";
    if (run->state->error < 1)
        vf_text_append(error, sizeof error, " ± %.2g%%", 100 * run->state->error);
    return vf_progress(run->solver->device->context,
                       run->estimate.decay_steps > 0 ? steps_left * seconds_per_step(run) : -1,
                       "%c: step %s, k = %.5g voxel²%s", 'x' + goal->axis,
                       vf_text_count((uint64_t)steps).text, goal->k_per_velocity * run->state->flow,
                       error);
}

/* In batches short enough that progress shows and an interruption is prompt. */
static vf_status advance_to(const steady_run *run, int64_t step)
{
    vf_solver *solver = run->solver;
    while (solver->steps < step) {
        const double batch = solver->steps ? REPORT_SECONDS / seconds_per_step(run) + 1 : 1;
        VF_TRY(vf_solver_advance(solver, (int64_t)fmin(batch, (double)(step - solver->steps))));
        if (solver->steps < step) {
            VF_TRY(vf_device_wait(solver->device));
            VF_TRY(report(run));
        }
    }
    return VF_OK;
}

/* Surveys the last two steps up to `step`. Their mean cancels any oscillation of period two, and
 * the change of the pairing between them gives the excess of the field's flow over the steady one.
 */
static vf_status measure_at(const steady_run *run, int64_t step, vf_totals *mean, double *excess)
{
    vf_solver *solver = run->solver;
    vf_totals before, after;
    VF_TRY(advance_to(run, step - 2));
    VF_TRY(vf_solver_survey(solver, &before));
    after = before;
    if (solver->steps < step)
        VF_TRY(vf_solver_survey(solver, &after));
    for (int axis = 0; axis < 3; axis++)
        mean->velocity[axis] = (before.velocity[axis] + after.velocity[axis]) / 2;
    mean->speed = (before.speed + after.speed) / 2;
    mean->speed_squared = (before.speed_squared + after.speed_squared) / 2;
    mean->pairing = (before.pairing + after.pairing) / 2;
    *excess = (after.pairing - before.pairing) / (6 * solver->flow.force[run->goal->axis]);
    if (!isfinite(mean->speed + *excess))
        return VF_FAIL(solver->device->context, VF_DIVERGED,
                       "the flow along %c diverged by step %s; try --solver plain, or another "
                       "--lattice-viscosity",
                       'x' + run->goal->axis, vf_text_count((uint64_t)step).text);
    return VF_OK;
}

/* How much rounding blurs the excess, in tolerances. It is large where a high pressure drives a
 * slow flow, as through one narrow throat; the field itself then has few digits left. */
static double blur_of(const steady_run *run, const vf_totals *totals)
{
    const vf_solver *solver = run->solver;
    const int axis = run->goal->axis;
    const double epsilon = solver->precision == VF_PRECISION_F64 ? DBL_EPSILON : FLT_EPSILON;
    const double rounding =
        epsilon * fabs(totals->pairing) / sqrt(solver->arguments.integer[VF_INTEGER_SURVEY_ITEMS]);
    return rounding / (6 * solver->flow.force[axis]) /
           (run->goal->tolerance * fabs(totals->velocity[axis]));
}

/* Taking the excess off leaves an error of second order, which settles in half the steps: this is
 * the adjoint estimate. The field then counts for less, but must still be near. */
static vf_sample make_sample(const steady_run *run, const vf_totals *totals, double excess,
                             bool adjoint)
{
    const int axis = run->goal->axis;
    const double *u = totals->velocity, cross = run->goal->watch_cross_flow ? 1 : 0;
    const double flow = adjoint ? u[axis] - excess : u[axis];
    return (vf_sample){.step = run->solver->steps,
                       .signal = {flow, cross * u[(axis + 1) % 3], cross * u[(axis + 2) % 3]},
                       .companion = totals->speed / u[axis], /* the tortuosity */
                       .excess = (adjoint ? FIELD_WEIGHT : 1) * excess};
}

/* Measures at `step`, and updates the state. */
static vf_status assess(steady_run *run, int64_t step, bool corrected)
{
    const vf_steady_goal *goal = run->goal;
    vf_steady_state *state = run->state;
    const vf_totals last = state->totals;
    const int64_t interval = step - run->solver->steps;
    vf_totals totals;
    double excess = 0;
    VF_TRY(measure_at(run, step, &totals, &excess));
    const double blur = blur_of(run, &totals);
    const bool resolved = blur < RESOLVED_BLUR;
    run->blurred_samples = blur > HOPELESS_BLUR ? run->blurred_samples + 1 : 0;
    state->needs_f64 = goal->may_ask_for_f64 && run->blurred_samples > PATIENCE;
    if (!resolved) /* over a longer time rounding matters less, if only plain steps were taken */
        excess = corrected ? 0
                           : (totals.pairing - last.pairing) /
                                 (6 * run->solver->flow.force[goal->axis] * (double)interval);
    const vf_sample field = make_sample(run, &totals, excess, false);
    const vf_sample adjoint = make_sample(run, &totals, excess, true);
    const vf_estimate of_field = vf_convergence_add(&run->field_history, &field);
    const vf_estimate of_adjoint = vf_convergence_add(&run->adjoint_history, &adjoint);
    const bool by_field = !resolved || goal->settle_field || goal->watch_cross_flow;
    run->estimate = by_field ? of_field : of_adjoint;
    state->totals = totals;
    state->flow = resolved && of_adjoint.error < 1 ? adjoint.signal[0] : field.signal[0];
    state->error = fmax(run->estimate.error, vf_steady_error_floor(run->solver->precision));
    return VF_OK;
}

/* Corrects at each interval up to the last one before `due`, and gives the step that ends the next.
 */
static vf_status correct_until(steady_run *run, vf_correction *correction, int64_t due,
                               int64_t *step)
{
    vf_solver *solver = run->solver;
    const int64_t limit = run->goal->max_steps;
    for (;;) {
        /* A correction needs an ordinary step between it and the next two surveys. */
        if (solver->steps > 0 && solver->steps + 2 < limit)
            VF_TRY(vf_correction_apply(solver, correction));
        *step = VF_MIN(solver->steps + CORRECTION_INTERVAL, limit);
        if (*step >= due)
            return VF_OK;
        vf_totals totals;
        double excess = 0;
        VF_TRY(measure_at(run, *step, &totals, &excess));
    }
}

vf_status vf_steady_solve(vf_solver *solver, vf_correction *correction, const vf_steady_goal *goal,
                          vf_steady_state *state)
{
    *state = (vf_steady_state){.error = 1};
    steady_run run = {.solver = solver, .goal = goal, .state = state, .started = vf_seconds()};
    for (int confirmed = 0;
         !state->converged && !state->needs_f64 && solver->steps < goal->max_steps;) {
        int64_t step = VF_MIN(vf_convergence_next_step(solver->steps), goal->max_steps);
        const bool correcting = correction && correction->damper.share > 0;
        if (correcting)
            VF_TRY(correct_until(&run, correction, step, &step));
        VF_TRY(assess(&run, step, correcting));
        confirmed = state->error <= goal->tolerance ? confirmed + 1 : 0;
        state->converged = confirmed == CONFIRMATIONS;
        VF_TRY(report(&run));
    }
    return VF_OK;
}

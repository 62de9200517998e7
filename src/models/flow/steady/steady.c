/* Runs a solver of Stokes flow to its steady state, an interval of steps at a time. */
#include "models/flow/steady/steady.h"

#include "base/system.h"
#include "base/text.h"

#include <float.h>
#include <math.h>

#define REPORT_SECONDS 0.1
/* At this viscosity a cell's stress follows its neighbours' velocities within one step. */
#define PROMPT_VISCOSITY (1.0 / 6)
/* While the viscosity rises, it doubles after this many steps. */
enum { RAMP_INTERVAL = 4 };
/* A solve can pause once in this many intervals, since that costs two passes over the cells. */
enum { INTERVALS_PER_PAUSE = 5 };

/* Momentum diffuses across a pore of radius r in about r²/ν steps, and pressure across the sample
 * in about L² ν φ / k. The two times are equal at ν ~ r √(k/φ) / L. Since k is not yet known, k/φ ~
 * φ r² stands in for it, with r the hydraulic radius. The constant is fitted to rock, felt,
 * electrodes and sphere packs. */
double vf_steady_plain_viscosity(double radius, double porosity, double length)
{
    return fmin(fmax(1.6 * radius * radius * sqrt(porosity) / length, 0.002), 2);
}

double vf_steady_accelerated_viscosity(double radius)
{
    return VF_VISCOSITY_PER_DEPTH * radius;
}

double vf_steady_starting_viscosity(double wanted)
{
    return fmin(wanted, PROMPT_VISCOSITY);
}

double vf_steady_error_floor(vf_precision precision)
{
    return precision == VF_PRECISION_F64 ? 1e-12 : 1e-5;
}

typedef struct {
    const vf_steady_solve *solve;
    double started, seconds;
    int64_t first_step;
    double seconds_per_step; /* This is the slowest rank's time, or 0 until it is known. */
    bool time_is_up;
} steady_clock;

static vf_status report_progress(const steady_clock *clock)
{
    const vf_steady_solve *solve = clock->solve;
    const vf_estimate *estimate = &solve->state->convergence.estimate;
    const int64_t steps = solve->solver->steps;
    const double steps_left =
        fmin(estimate->decay_steps * fmax(log(estimate->error / solve->goal.tolerance), 0),
             (double)(solve->goal.max_steps - steps));
    char error[48] = "";
    if (estimate->error < 1)
        vf_text_append(error, sizeof error, ", solver error %.2g%%", 100 * estimate->error);
    return vf_progress(solve->solver->device->context,
                       estimate->decay_steps > 0 ? steps_left * clock->seconds_per_step : -1,
                       "%s: step %s, k = %.5g voxel²%s", solve->name,
                       vf_text_count((uint64_t)steps).text,
                       solve->k_per_flow * estimate->flow[solve->goal.axis], error);
}

/* The device must have caught up. All ranks come to the same decisions. */
static vf_status read_clock(steady_clock *clock)
{
    const vf_solver *solver = clock->solve->solver;
    const double elapsed = vf_seconds() - clock->started;
    double shared[] = {elapsed / (double)(solver->steps - clock->first_step),
                       elapsed >= clock->seconds, report_progress(clock) == VF_CANCELLED};
    VF_TRY(vf_comm_max(solver->device->context, shared, VF_COUNT(shared)));
    clock->seconds_per_step = shared[0];
    clock->time_is_up = shared[1] > 0;
    return shared[2] > 0 ? VF_FAIL(solver->device->context, VF_CANCELLED, "interrupted") : VF_OK;
}

/* Takes plain steps up to `step`, in batches short enough for an interruption to be prompt. */
static vf_status advance_to(steady_clock *clock, int64_t step)
{
    vf_solver *solver = clock->solve->solver;
    while (solver->steps < step) {
        const double pairs =
            clock->seconds_per_step > 0 ? REPORT_SECONDS / clock->seconds_per_step / 2 : 0;
        VF_TRY(vf_solver_advance(
            solver, (int64_t)fmin(2 * floor(pairs) + 2, (double)(step - solver->steps))));
        if (solver->steps < step) {
            VF_TRY(vf_device_wait(solver->device));
            VF_TRY(read_clock(clock));
        }
    }
    return VF_OK;
}

static vf_measurement blank_measurement(const vf_steady_solve *solve)
{
    const vf_solver *solver = solve->solver;
    return (vf_measurement){.viscosity = solver->flow.viscosity,
                            .force = solver->flow.force[solve->goal.axis],
                            .epsilon =
                                solver->precision == VF_PRECISION_F64 ? DBL_EPSILON : FLT_EPSILON,
                            .cells = solver->domain->all_cells,
                            .partial_sums = solver->all_partial_sums,
                            .drag = solver->drag};
}

static int64_t interval_end(const vf_steady_solve *solve)
{
    const vf_solver *solver = solve->solver;
    const bool is_rising = solver->flow.viscosity < solve->state->convergence.viscosity;
    const int64_t end =
        is_rising ? solver->steps + RAMP_INTERVAL
                  : vf_convergence_next_step(&solve->goal, solver->flow.viscosity, solver->steps);
    return VF_MIN(end, solve->goal.max_steps / 2 * 2);
}

/* Takes an interval of steps, and gives the density with which to correct it. */
static vf_status measure_interval(steady_clock *clock, double *density)
{
    const vf_steady_solve *solve = clock->solve;
    vf_steady_state *state = solve->state;
    vf_estimate *estimate = &state->convergence.estimate;
    vf_measurement measured = blank_measurement(solve);
    measured.step = interval_end(solve);
    measured.interval = measured.step - solve->solver->steps;
    VF_TRY(advance_to(clock, measured.step - 2));
    VF_TRY(vf_residual_measure(solve->residual, solve->solver, &measured.totals, &measured.norms));
    if (!isfinite(measured.totals.speed + measured.totals.pairing + measured.norms.pressure))
        return VF_FAIL(solve->solver->device->context, VF_DIVERGED,
                       "the flow along %c diverged by step %s; try --solver plain, or another "
                       "--lattice-viscosity",
                       'x' + solve->goal.axis, vf_text_count((uint64_t)measured.step).text);
    *density = vf_convergence_add(&state->convergence, &solve->goal, &measured);
    if (estimate->error <= solve->goal.tolerance) {
        VF_TRY(vf_residual_refine(solve->residual, &measured.norms));
        vf_convergence_verify(&state->convergence, &solve->goal, &measured);
    }
    estimate->error = fmax(estimate->error, vf_steady_error_floor(solve->solver->precision));
    state->samples[state->sample_count++ % VF_HISTORY] =
        (vf_history_point){measured.step, estimate->flow[solve->goal.axis]};
    return VF_OK;
}

/* An odd limit leaves a step over. It gives the estimate if it is the only one. */
static vf_status take_last_step(const vf_steady_solve *solve)
{
    vf_measurement measured = blank_measurement(solve);
    VF_TRY(vf_solver_survey(solve->solver, &measured.totals));
    if (solve->state->sample_count == 0)
        solve->state->convergence.estimate = vf_estimate_of_field(&measured, solve->goal.axis);
    return VF_OK;
}

bool vf_steady_has_converged(const vf_steady_solve *solve)
{
    return solve->state->convergence.estimate.error <= solve->goal.tolerance;
}

/* A tolerance below the precision's floor asks for a run to the step limit. */
bool vf_steady_is_over(const vf_steady_solve *solve)
{
    return vf_steady_has_converged(solve) || solve->solver->steps >= solve->goal.max_steps ||
           (solve->state->convergence.is_limited_by_rounding &&
            solve->goal.tolerance >= vf_steady_error_floor(solve->solver->precision));
}

/* A guess has about the right shape, but a coarser grid's k. The adjoint estimate knows this grid's
 * much better, so the first intervals scale the flow to it. */
static double scale_of_flow(const vf_steady_solve *solve)
{
    const vf_convergence *state = &solve->state->convergence;
    const double scale = state->estimate.flow[solve->goal.axis] / state->estimate.field_flow;
    return solve->solver->steps <= 3 * (int64_t)RAMP_INTERVAL && scale > 0.5 && scale < 2 ? scale
                                                                                          : 1;
}

/* Applies the correction, and tells whether the populations are then the whole state. */
static vf_status correct(const vf_steady_solve *solve, double density, bool *may_pause)
{
    vf_solver *solver = solve->solver;
    const double viscosity = fmin(solve->state->convergence.viscosity, 2 * solver->flow.viscosity);
    /* A correction that waits for the next step needs that step to be no survey. */
    *may_pause = density == 0 || viscosity != solver->flow.viscosity ||
                 solve->state->convergence.intervals % INTERVALS_PER_PAUSE == 0 ||
                 interval_end(solve) <= solver->steps + 2;
    if (!*may_pause)
        vf_residual_correct(solve->residual, solver, density);
    else if (density != 0 || viscosity != solver->flow.viscosity)
        return vf_residual_correct_now(solve->residual, solver, density, viscosity,
                                       scale_of_flow(solve));
    return VF_OK;
}

vf_status vf_steady_advance(const vf_steady_solve *solve, double seconds)
{
    vf_solver *solver = solve->solver;
    steady_clock clock = {solve, vf_seconds(), seconds, .first_step = solver->steps};
    VF_TRY(vf_residual_begin(solve->residual, solver));
    while (!vf_steady_is_over(solve)) {
        if (solver->steps + 1 == solve->goal.max_steps)
            return take_last_step(solve);
        double density = 0;
        bool may_pause = false;
        VF_TRY(measure_interval(&clock, &density));
        if (vf_steady_is_over(solve))
            break;
        VF_TRY(read_clock(&clock));
        VF_TRY(correct(solve, density, &may_pause));
        if (may_pause && clock.time_is_up)
            break;
    }
    return VF_OK;
}

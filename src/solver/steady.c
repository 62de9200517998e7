/* Runs a solver to its steady state. */
#include "solver/steady.h"

#include "base/system.h"
#include "base/text.h"
#include "solver/convergence.h"

#include <math.h>

#define REPORT_SECONDS 0.1
/* Tortuosity is wanted less exactly than k, so the total speed counts for less. */
#define SPEED_WEIGHT 0.25
/* An estimate must hold for this many samples in a row. */
enum { CONFIRMATIONS = 3 };

/* Momentum crosses a pore of radius r in about r²/ν steps, and pressure crosses the sample in about
 * L² ν φ / k. The two are equal at ν ~ r √(k/φ) / L, where k/φ ~ φ r² for want of the answer. The
 * factor is fitted to rock, felt, electrodes and sphere packs. */
double vf_steady_viscosity(const vf_domain *domain, double porosity, double length)
{
    const double radius = domain->cells / domain->wall_area; /* hydraulic */
    return fmin(fmax(1.6 * radius * radius * sqrt(porosity) / length, 0.002), 2);
}

double vf_steady_error_floor(vf_precision precision)
{
    return precision == VF_PRECISION_F64 ? 1e-12 : 1e-5;
}

typedef struct {
    vf_solver *solver;
    const vf_steady_goal *goal;
    vf_steady_state *state;
    vf_estimate estimate;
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
                       vf_text_count((uint64_t)steps).text,
                       goal->k_per_velocity * run->state->totals.velocity[goal->axis], error);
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

/* The mean over the last two steps up to `step`, which cancels any oscillation of period two. */
static vf_status measure_at(const steady_run *run, int64_t step, vf_totals *mean)
{
    VF_TRY(advance_to(run, step - 2));
    const double share = 1 / (double)(step - run->solver->steps);
    *mean = (vf_totals){0};
    while (run->solver->steps < step) {
        vf_totals totals;
        VF_TRY(vf_solver_survey(run->solver, &totals));
        for (int axis = 0; axis < 3; axis++)
            mean->velocity[axis] += share * totals.velocity[axis];
        mean->speed += share * totals.speed;
        mean->pairing += share * totals.pairing;
    }
    if (!isfinite(mean->speed))
        return VF_FAIL(run->solver->device->context, VF_DIVERGED,
                       "the flow along %c diverged by step %s; try another --lattice-viscosity",
                       'x' + run->goal->axis, vf_text_count((uint64_t)step).text);
    return VF_OK;
}

vf_status vf_steady_solve(vf_solver *solver, const vf_steady_goal *goal, vf_steady_state *state)
{
    *state = (vf_steady_state){.error = 1};
    steady_run run = {solver, goal, state, {.error = 1}, vf_seconds()};
    vf_convergence history = {0};
    const double cross = goal->watch_cross_flow ? 1 : 0;
    for (int confirmed = 0; !state->converged && solver->steps < goal->max_steps;) {
        const int64_t last_step = solver->steps;
        const int64_t step = VF_MIN(vf_convergence_next_step(last_step), goal->max_steps);
        vf_totals totals;
        VF_TRY(measure_at(&run, step, &totals));
        const double *u = totals.velocity;
        const double excess = (totals.pairing - state->totals.pairing) /
                              (6 * solver->flow.force[goal->axis] * (double)(step - last_step));
        const vf_sample sample = {step,
                                  {u[goal->axis], cross * u[(goal->axis + 1) % 3],
                                   cross * u[(goal->axis + 2) % 3], SPEED_WEIGHT * totals.speed},
                                  excess};
        run.estimate = vf_convergence_add(&history, &sample);
        state->totals = totals;
        state->error = fmax(run.estimate.error, vf_steady_error_floor(solver->precision));
        confirmed = state->error <= goal->tolerance ? confirmed + 1 : 0;
        state->converged = confirmed == CONFIRMATIONS;
        VF_TRY(report(&run));
    }
    return VF_OK;
}

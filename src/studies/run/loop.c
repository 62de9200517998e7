/* The time loop of a general flow, with all that falls due on the way. */
#include "base/system.h"
#include "base/text.h"
#include "models/flow/simulation/advance.h"
#include "studies/run/run.h"

#include <math.h>

/* At most this many steps pass between two checks for divergence. */
enum { CHECK_STEPS = 100 };
/* A flow that reaches this lattice speed has outrun a time step that was meant for 0.08. */
#define OUTRUNNING_SPEED 0.3
/* This many cell updates pass between two chances to interrupt. They take about a second, on a
 * large GPU and on any other device. */
#define LARGE_BATCH 2e10
#define SMALL_BATCH 4e8

typedef struct {
    vf_study *study;
    vf_solver *solver;
    int64_t first_step, checked_at;
    double started;
    vf_tally tally; /* It comes from the latest check. */
} loop;

static int64_t sooner(int64_t stop, int64_t now, int64_t period)
{
    return period ? VF_MIN(stop, (now / period + 1) * period) : stop;
}

static int64_t next_stop(const loop *l)
{
    const vf_study *study = l->study;
    const double batch =
        (study->device.is_large ? LARGE_BATCH : SMALL_BATCH) / study->sim.domain.most_cells;
    const int64_t now = l->solver->steps;
    int64_t stop = VF_MIN(study->end, now + 2 * (int64_t)fmin(ceil(batch / 2), CHECK_STEPS));
    stop = VF_MIN(stop, l->checked_at + CHECK_STEPS);
    for (vf_file_series series = 0; series < VF_SERIES_COUNT; series++)
        stop = sooner(stop, now, study->series[series].every);
    return sooner(stop, now, study->sample_every);
}

static const char *advice(const vf_study *study)
{
    const vf_scales *scales = &study->sim.scales;
    if (scales->top_speed / scales->velocity > 0.15)
        return "lower solver.lattice_speed";
    if (scales->collision != VF_COLLISION_REGULARISED)
        return "use more cells, or `solver: {collision: regularised, smagorinsky: 0.15}`";
    return "use more cells, or a higher solver.smagorinsky";
}

/* A shorter step helps a flow that is faster than was known, as in a narrow gap, but not one that
 * is unstable. */
static bool may_restart(const vf_study *study)
{
    return !study->problem->solver.lattice_speed && !study->inherits &&
           study->restarts < VF_MAX_RESTARTS && !vf_run_risks_instability(study);
}

static vf_status check(loop *l)
{
    vf_study *study = l->study;
    const int64_t before = l->checked_at;
    l->checked_at = l->solver->steps;
    VF_TRY(vf_solver_tally(l->solver, &l->tally));
    const vf_scales *scales = &study->sim.scales;
    const double speed = isfinite(l->tally.sum) ? sqrt(l->tally.largest) : INFINITY;
    const double now = (double)l->checked_at * scales->second;
    if (speed < VF_RUNAWAY_SPEED) {
        study->result->peak_mach = fmax(study->result->peak_mach, sqrt(3 * l->tally.largest));
        study->wants_restart = speed > OUTRUNNING_SPEED && may_restart(study);
        return study->wants_restart
                   ? VF_FAIL(study->context, VF_DIVERGED, "the flow reached %.3g m/s at %.4g s",
                             speed * scales->velocity, now)
                   : VF_OK;
    }
    study->wants_restart = study->restarts == 0 && may_restart(study);
    if (study->wants_restart)
        return VF_FAIL(study->context, VF_DIVERGED, "the flow ran away at %.4g s", now);
    double point[3];
    char place[100] = "";
    VF_TRY(vf_simulation_find_trouble(&study->sim, point));
    for (int axis = 0; axis < 3 - study->sim.bodies.grid.is_flat; axis++)
        vf_text_append(place, sizeof place, "%s%.4g", axis ? ", " : "", point[axis]);
    study->result->outcome = "diverged";
    return VF_FAIL(study->context, VF_DIVERGED,
                   "the flow diverged between steps %s and %s, at %.4g s, near (%s) m; %s%s",
                   vf_text_count((uint64_t)before).text,
                   vf_text_count((uint64_t)l->checked_at).text, now, place, advice(study),
                   study->problem->solver.lattice_speed
                       ? ". Without solver.lattice_speed, the time step follows the flow"
                       : "");
}

/* Adapts the collision and the mean density to what the latest check found. */
static vf_status adjust(const loop *l)
{
    vf_simulation *sim = &l->study->sim;
    if (vf_scales_follow(&sim->bodies, sqrt(l->tally.largest) * sim->scales.velocity, &sim->scales))
        vf_solver_change_collision(l->solver, &sim->scales.flow);
    return vf_simulation_level(sim, l->tally.mass);
}

/* This follows a check and its row of the history. */
static void judge_steadiness(const loop *l)
{
    vf_study *study = l->study;
    study->is_filling = vf_simulation_is_filling(&study->sim, l->tally.mass);
    if (study->problem->time.steady > 0 && !study->is_filling)
        study->steady_since = vf_history_steady_since(&study->history, study->problem->time.steady);
}

static vf_status sample(loop *l)
{
    vf_study *study = l->study;
    const vf_case *problem = study->problem;
    const int64_t now = l->solver->steps, since = now - study->sampled_at;
    study->sampled_at = now;
    VF_TRY(vf_history_sample(&study->history, l->tally.sum, l->tally.largest));
    if (!isfinite(study->heat.stored)) {
        study->result->outcome = "diverged";
        return VF_FAIL(study->context, VF_DIVERGED,
                       "the temperature diverged before %.4g s; use more cells, so that the Péclet "
                       "number for one cell is lower",
                       (double)now * study->sim.scales.second);
    }
    judge_steadiness(l);
    if (!l->solver->means.values ||
        (double)now * study->sim.scales.second <= problem->time.average_from)
        return VF_OK;
    study->averaged_steps += since;
    return vf_solver_average(l->solver, (double)since / (double)study->averaged_steps);
}

static double solve_seconds(const loop *l)
{
    return vf_seconds() - l->started - l->study->result->write_seconds;
}

static double mflups(const loop *l)
{
    return 1e-6 * l->study->sim.fluid_cells * (double)(l->solver->steps - l->first_step) /
           solve_seconds(l);
}

static void show_progress(const loop *l)
{
    const vf_study *study = l->study;
    const vf_history *history = &study->history;
    const double done = (double)l->solver->steps, end = (double)study->end;
    char force[80] = "";
    if (history->first_probe_column > VF_FIRST_BODY_COLUMN && history->count > 1)
        vf_text_append(force, sizeof force, ", %s %.4g",
                       history->columns[VF_FIRST_BODY_COLUMN + VF_BODY_COEFFICIENT].name,
                       vf_history_row(history, history->count -
                                                   1)[VF_FIRST_BODY_COLUMN + VF_BODY_COEFFICIENT]);
    (void)vf_progress(study->context,
                      solve_seconds(l) * (end - done) / (done - (double)l->first_step),
                      "%.4g of %.4g s%s, %.0f MFLUPS", done * study->sim.scales.second,
                      end * study->sim.scales.second, force, mflups(l));
}

/* Takes the flow to its next stop. An interruption or a checkpoint brings the next
 * sample forward. */
static vf_status advance(loop *l, const vf_interruption *interruption)
{
    vf_study *study = l->study;
    VF_TRY(vf_simulation_advance(&study->sim, &study->heat, next_stop(l) - l->solver->steps));
    show_progress(l);
    enum { INTERRUPTED, OVERDUE };
    double wishes[] = {interruption->was_cancelled,
                       vf_checkpoints_seconds_left(&study->checkpoints) < 0};
    VF_TRY(vf_comm_max(study->context, wishes, VF_COUNT(wishes)));
    const int64_t now = l->solver->steps;
    const bool samples = now % study->sample_every == 0 || now == study->end ||
                         wishes[INTERRUPTED] || wishes[OVERDUE];
    if (samples || now == l->checked_at + CHECK_STEPS) {
        VF_TRY(check(l));
        VF_TRY(adjust(l));
    }
    VF_TRY(samples ? sample(l) : VF_OK);
    VF_TRY(vf_run_series_write(study));
    if (now == study->end || study->steady_since)
        study->result->outcome = study->steady_since ? "steady" : "ended";
    else if (wishes[INTERRUPTED])
        study->result->outcome = "interrupted";
    if (study->result->outcome || wishes[OVERDUE])
        VF_TRY(vf_run_checkpoint_write(study));
    if (!wishes[INTERRUPTED] || now == study->end || study->steady_since)
        return VF_OK;
    return VF_FAIL(study->context, VF_CANCELLED, "interrupted at %.4g s",
                   (double)now * study->sim.scales.second);
}

vf_status vf_run_loop(vf_study *study, const vf_interruption *interruption)
{
    vf_solver *solver = &study->sim.solver;
    vf_run_result *result = study->result;
    loop l = {study, solver, solver->steps, solver->steps, .started = vf_seconds()};
    vf_checkpoints_reset_clock(&study->checkpoints);
    vf_status status = check(&l);
    if (status == VF_OK && study->history.count == 0)
        status = sample(&l);
    else if (status == VF_OK)
        judge_steadiness(&l);
    if (status == VF_OK && solver->steps == 0)
        status = vf_run_series_write(study);
    if (status == VF_OK && (solver->steps >= study->end || study->steady_since))
        result->outcome = study->steady_since ? "steady" : "ended";
    while (status == VF_OK && !result->outcome)
        status = advance(&l, interruption);
    result->solve_seconds = solve_seconds(&l);
    result->mflups = solver->steps > l.first_step ? mflups(&l) : NAN;
    if (status != VF_OK && status != VF_DIVERGED && status != VF_CANCELLED)
        result->outcome = NULL;
    return status;
}

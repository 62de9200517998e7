/* Steers a body force until a flow with inertia has settled at a given speed. */
#include "models/flow/inertial.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>

enum { READING_STEPS = 50, LEAST_READINGS = 12, CALM_READINGS = 3, UNSTEADY_READINGS = 200 };
/* The force is changed until the speed is this near its goal. It is judged once the speed drifts by
 * less than a part of how far off it is. */
#define SPEED_SLACK 0.02
#define DRIFT_PER_MISS 0.1
/* The speed goes as the force in slow flow, and as its root in fast flow. */
#define FORCE_POWER 1.2
#define DIVERGED_SPEED 0.5
/* The mean of a flow that stays unsteady has settled once it drifts by this share of its swing. */
#define DRIFT_PER_SWING 0.05

typedef struct {
    double *speeds; /* These are the readings since the force last changed. */
    size_t count;
    int calm;
} record;

static double mean_of(const record *r, size_t first, size_t end)
{
    double sum = 0;
    for (size_t i = first; i < end; i++)
        sum += r->speeds[i];
    return sum / (double)(end - first);
}

/* Returns the drift between the last two quarters of the readings. Means serve an unsteady flow as
 * well as a steady one. */
static double judge(const record *r, vf_inertial_flow *found)
{
    const size_t quarter = r->count / 4, half = r->count - 2 * quarter;
    const double earlier = mean_of(r, half, half + quarter),
                 later = mean_of(r, half + quarter, r->count);
    double least = INFINITY, most = -INFINITY;
    for (size_t i = half; i < r->count; i++) {
        least = fmin(least, r->speeds[i]);
        most = fmax(most, r->speeds[i]);
    }
    found->speed = later;
    found->swing = (most - least) / later;
    const double drift = fabs(earlier / later - 1);
    return r->count >= UNSTEADY_READINGS && drift < DRIFT_PER_SWING * found->swing ? 0 : drift;
}

static vf_status drive(vf_solver *solver, const vf_inertial_goal *goal, record *r,
                       vf_inertial_flow *found)
{
    vf_context *context = solver->device->context;
    double *force = &solver->flow.force[goal->axis];
    while (solver->steps < goal->max_steps && r->calm < CALM_READINGS) {
        vf_tally tally;
        VF_TRY(vf_solver_advance(solver, READING_STEPS));
        VF_TRY(vf_solver_tally(solver, &tally));
        found->steps = solver->steps;
        found->force = *force;
        found->top_speed = sqrt(tally.largest);
        found->diverged = !isfinite(tally.sum) || found->top_speed > DIVERGED_SPEED;
        if (found->diverged)
            return VF_OK;
        VF_TRY(VF_GROW(context, r->speeds, r->count, "the flow's history"));
        found->speed = r->speeds[r->count++] =
            tally.velocity[goal->axis] / solver->domain->all_cells;
        VF_TRY(vf_progress(context, -1, "%s: step %s", goal->name,
                           vf_text_count((uint64_t)solver->steps).text));
        if (r->count < LEAST_READINGS)
            continue;
        const double drift = judge(r, found), miss = fabs(found->speed / goal->speed - 1);
        r->calm = miss <= SPEED_SLACK && drift <= goal->tolerance ? r->calm + 1 : 0;
        if (miss > SPEED_SLACK && drift <= DRIFT_PER_MISS * fmin(miss, 1)) {
            *force *= pow(goal->speed / found->speed, FORCE_POWER);
            r->count = 0;
        }
    }
    found->converged = r->calm == CALM_READINGS;
    return VF_OK;
}

vf_status vf_inertial_solve(vf_solver *solver, const vf_inertial_goal *goal,
                            vf_inertial_flow *found)
{
    vf_flow flow = {.model = VF_NAVIER_STOKES, .viscosity = goal->viscosity};
    record r = {0};
    flow.force[goal->axis] = goal->force;
    *found = (vf_inertial_flow){0};
    VF_TRY(vf_solver_start(solver, &flow));
    const vf_status status = drive(solver, goal, &r, found);
    free(r.speeds);
    return status;
}

/* Steers a steady solve by its residual. */
#include "models/flow/steady/convergence.h"

#include <math.h>

/* An interval is a multiple of this, which is long enough for flow to cross an aggregate. */
enum { INTERVAL = 20 };
/* The network and the depths stand for the Stokes operator only to within a factor. The error is
 * taken as the first multiple of the residual at least, and the second at most. */
#define LEAST_FACTOR 4.0
#define MOST_FACTOR 25.0
/* An aggregate that spans a throat hides its resistance, so the pressure counts for more. */
#define PRESSURE_WEIGHT 2.5
/* The tortuosity may be this many times further from its limit than k. */
#define TORTUOSITY_ALLOWANCE 2.0
/* This share of the network's pressures is added, at a low viscosity. */
#define RELAXATION 0.9
/* The viscosity doubles when the viscous error is this many times that of the pressure, and halves
 * when it is this many times less. */
#define RAISING_RATIO 4.0
#define LOWERING_RATIO 8.0
#define LEAST_VISCOSITY 0.02

vf_convergence vf_convergence_start(double viscosity)
{
    return (vf_convergence){
        .estimate = {.error = 1, .latest_error = 1}, .viscosity = viscosity, .safe_share = 1};
}

/* Stress relaxes in 3ν steps, and the flow needs that long to answer a correction. Plain steps need
 * only be measured now and then. */
int64_t vf_convergence_next_step(const vf_steady_goal *goal, double viscosity, int64_t step)
{
    const double least =
        fmax(4 * fmin(viscosity, 1e3), goal->is_accelerated ? 0 : (double)step / 16);
    return (step + 2) / INTERVAL * INTERVAL + INTERVAL * (int64_t)ceil(least / INTERVAL);
}

vf_estimate vf_estimate_of_field(const vf_measurement *measured, int axis)
{
    const vf_totals *totals = &measured->totals;
    const double scale = measured->viscosity / measured->force;
    const double along = totals->velocity[axis] > 0 ? totals->velocity[axis] : NAN;
    /* The throat is the slit that has this flow's ratio of kinetic energy to dissipation. */
    vf_estimate estimate = {.field_flow = scale * totals->velocity[axis],
                            .tortuosity = totals->speed / along,
                            .throat_width = sqrt(10 * scale * totals->speed_squared / along),
                            .porous_share = totals->porous_work / (measured->force * along),
                            .error = 1,
                            .latest_error = 1};
    for (int i = 0; i < 3; i++)
        estimate.flow[i] = scale * totals->velocity[i];
    return estimate;
}

/* ---- The error ---- */

/* These are relative errors. */
typedef struct {
    double pressure, viscous, rounding;
    /* Under a drag, the error is judged as if no cell were tighter than this permeability, and the
     * second covers those that are. */
    double permeability, tight;
} error_parts;

/* The error of the adjoint estimate is the dissipation of the flow's own error, as a share of the
 * flow's. Rounding matters where a high pressure drives a slow flow, and where a wide pore gains
 * less in a step than its velocity can resolve. */
static error_parts find_parts(const vf_steady_goal *goal, const vf_measurement *measured)
{
    const int axis = goal->axis;
    const vf_totals *totals = &measured->totals;
    const double dissipation = measured->force * fabs(totals->velocity[axis]);
    const double scale = 1 / (dissipation * (double)(measured->interval * measured->interval));
    const double pairing = fabs(totals->pairing);
    const double of_k =
        (pairing / sqrt(measured->partial_sums) / 2 + totals->speed_squared) / dissipation;
    const double of_speed = sqrt(measured->cells * pairing) / totals->speed;
    error_parts parts = {scale * measured->viscosity * fabs(measured->norms.pressure),
                         scale * measured->norms.viscous / measured->viscosity,
                         measured->epsilon * fmax(of_k, of_speed / TORTUOSITY_ALLOWANCE),
                         measured->drag ? measured->drag->least_permeability : INFINITY, 0};
    /* Tight cells settle very slowly, and need not if they hardly dissipate. */
    const double tight = LEAST_FACTOR * measured->viscosity * totals->tight_loss / dissipation;
    if (measured->drag && measured->drag->loose_permeability > parts.permeability &&
        tight < goal->tolerance / 2) {
        parts.permeability = measured->drag->loose_permeability;
        parts.tight = tight;
    }
    return parts;
}

static double residual_of(const vf_measurement *measured, error_parts parts)
{
    const double excess =
        measured->drag ? vf_drag_network_excess(measured->drag, parts.permeability) : 1;
    return PRESSURE_WEIGHT * excess * parts.pressure + parts.viscous;
}

/* The field's own error is of first order, so it goes as the root of the residual. */
static double error_of_residual(const vf_steady_goal *goal, double residual, double factor)
{
    return fmax(factor * residual, goal->settles_field ? sqrt(residual) : 0);
}

/* The change of k for the fall of the residual shows how much error a unit of it stands for. That
 * change also covers what happens within the aggregates, which they cannot see. */
static double find_error(const vf_steady_goal *goal, const vf_measurement *measured,
                         error_parts parts, const vf_estimate *before, const vf_estimate *now)
{
    const double flow = now->flow[goal->axis], change = fabs(before->flow[goal->axis] / flow - 1);
    const double factor = 2 * change / fmax(before->residual - now->residual, 0);
    const double field_error = fabs(now->field_flow / flow - 1);
    /* Pressure diffuses across an aggregate in a typical throat, or in the tightest porous phase,
     * in about this many intervals. */
    const double squared = fmin(now->throat_width * now->throat_width, 10 * parts.permeability);
    const double diffusion = 120 * measured->viscosity / (squared * (double)measured->interval);
    const double errors[] = {
        change * fmax(diffusion, 1) +
            error_of_residual(goal, now->residual, fmax(fmin(factor, MOST_FACTOR), LEAST_FACTOR)),
        /* The field that is saved is two steps later than this one, so it needs a margin. */
        goal->settles_field ? 2 * field_error : 0,
        /* Ripples within the aggregates leave no residual, but can spoil the adjoint estimate. */
        field_error < 0.5 ? 0 : 1,
        fabs(before->tortuosity / now->tortuosity - 1) / TORTUOSITY_ALLOWANCE,
        measured->norms.drift / measured->totals.speed / TORTUOSITY_ALLOWANCE};
    double error = measured->interval < INTERVAL / 2 ? 1 : 0;
    for (size_t i = 0; i < VF_COUNT(errors); i++)
        error = errors[i] < 1 ? fmax(error, errors[i]) : 1;
    return error;
}

static void update_estimate(vf_convergence *state, const vf_steady_goal *goal,
                            const vf_measurement *measured, error_parts parts)
{
    const vf_estimate before = state->estimate;
    vf_estimate *now = &state->estimate;
    *now = vf_estimate_of_field(measured, goal->axis);
    now->residual = residual_of(measured, parts);
    if (LEAST_FACTOR * now->residual < 1)
        now->flow[goal->axis] -= measured->viscosity * measured->totals.pairing_change /
                                 (6 * measured->force * measured->force);
    now->latest_error = find_error(goal, measured, parts, &before, now);
    /* An oscillating error may pass through zero in one interval, but not in two. */
    const double error = fmax(now->latest_error, before.latest_error / 2);
    now->error = before.latest_error < 1 ? fmin(error + parts.rounding + parts.tight, 1) : 1;
    if (now->error < before.error)
        now->decay_steps = (double)measured->interval / log(before.error / now->error);
    /* The longer a solve takes, the likelier it is that rounding holds it back. */
    const double floor = parts.rounding * (1 + (double)state->intervals++ / 50);
    state->is_limited_by_rounding =
        now->error > goal->tolerance && floor > goal->tolerance / 2 && error < fmin(4 * floor, 0.1);
}

void vf_convergence_verify(vf_convergence *state, const vf_steady_goal *goal,
                           const vf_measurement *measured)
{
    const error_parts parts = find_parts(goal, measured);
    const double error = error_of_residual(goal, residual_of(measured, parts), LEAST_FACTOR);
    state->estimate.error = fmin(fmax(state->estimate.error, error + parts.rounding), 1);
}

/* ---- The next interval ---- */

/* The flow and the correction together have an energy, which cannot grow while the correction is at
 * most twice the exact one. If the correction's own part far exceeds an earlier total, and not by
 * rounding, then the network's conductances are too low, and the share is halved. */
static double choose_correction(vf_convergence *state, const vf_measurement *measured,
                                error_parts parts)
{
    const double interval = (double)measured->interval, viscosity = measured->viscosity;
    /* At a high viscosity, a narrow pore stores mass more easily than it conducts it. */
    const double share = RELAXATION / (1 + INTERVAL * viscosity / interval);
    const double own = state->safe_share * share * viscosity * measured->norms.pressure / interval;
    if (state->least_energy > 0 && own > 4 * state->least_energy &&
        parts.pressure > parts.rounding * parts.rounding) {
        state->safe_share /= 2;
        state->least_energy = 0;
    } else if (state->least_energy == 0 || own + measured->norms.energy < state->least_energy) {
        state->least_energy = own + measured->norms.energy;
    }
    return 3 * state->safe_share * share * viscosity / interval;
}

/* Pressure settles sooner at a low viscosity, and velocity at a high one, so the two parts of the
 * error are kept in balance. The changes grow ever rarer. */
static void choose_viscosity(vf_convergence *state, const vf_measurement *measured,
                             error_parts parts)
{
    state->pressure_error = state->pressure_error / 4 + parts.pressure;
    state->viscous_error = state->viscous_error / 4 + parts.viscous;
    if (measured->step - state->changed_step < VF_MAX(measured->step / 8, 2 * measured->interval))
        return;
    /* Beyond critical damping at the depth of the residual, the stress would relax too slowly. */
    const double depth = sqrt(measured->norms.viscous / measured->norms.energy);
    if (state->viscous_error > RAISING_RATIO * state->pressure_error &&
        state->viscosity < depth * VF_VISCOSITY_PER_DEPTH)
        state->viscosity *= 2;
    else if (state->pressure_error > LOWERING_RATIO * state->viscous_error &&
             state->viscosity > 2 * fmin(LEAST_VISCOSITY, sqrt(parts.permeability) / 4))
        state->viscosity /= 2;
}

double vf_convergence_add(vf_convergence *state, const vf_steady_goal *goal,
                          const vf_measurement *measured)
{
    const error_parts parts = find_parts(goal, measured);
    update_estimate(state, goal, measured, parts);
    if (!goal->is_accelerated)
        return 0;
    const double density = choose_correction(state, measured, parts);
    if (!goal->keeps_viscosity && measured->viscosity == state->viscosity)
        choose_viscosity(state, measured, parts);
    if (measured->viscosity != state->viscosity) {
        state->changed_step = measured->step;
        state->pressure_error = state->viscous_error = state->least_energy = 0;
    }
    return density;
}

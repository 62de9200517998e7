/* Runs conjugate gradients on a conductor, in rounds that each start from the true residual. */
#include "models/scalar/descent.h"

#include "base/system.h"

#include <float.h>
#include <math.h>

/* The least eigenvalue is taken as half of what the iterations have shown, and never above this. */
#define MOST_EIGENVALUE 0.02
/* A round ends once the power has fallen to this many of the precision's epsilons of its start,
 * since it is then the difference of two large numbers. */
#define LEAST_EPSILONS 1e4
enum { MOST_ROUND = 200, BISECTIONS = 40 };

/* The steps of conjugate gradients give Lanczos's tridiagonal matrix, whose eigenvalues approach
 * the extreme ones of the preconditioned matrix from within. */
typedef struct {
    double diagonal[MOST_ROUND + 1], off_squared[MOST_ROUND + 1];
    int size;
} tridiagonal;

static void add_step(tridiagonal *t, double length, double ratio)
{
    t->diagonal[t->size++] += 1 / length;
    t->diagonal[t->size] = ratio / length;
    t->off_squared[t->size] = ratio / (length * length);
}

/* A shifted matrix is positive as long as all of its pivots are. */
static double least_eigenvalue(const tridiagonal *t)
{
    double low = 0, high = t->diagonal[0];
    for (int i = 0; i < BISECTIONS; i++) {
        const double shift = (low + high) / 2;
        double pivot = 1;
        for (int row = 0; row < t->size && pivot > 0; row++)
            pivot = t->diagonal[row] - shift - t->off_squared[row] / pivot;
        *(pivot > 0 ? &low : &high) = shift;
    }
    return high;
}

double vf_descent_error_floor(vf_precision precision)
{
    return precision == VF_PRECISION_F64 ? 1e-12 : 1e-6;
}

bool vf_descent_is_over(const vf_descent *descent, const vf_descent_goal *goal)
{
    return descent->power > 0 &&
           (descent->error <= goal->tolerance || descent->is_limited_by_rounding ||
            descent->iterations >= goal->max_iterations);
}

/* The power's excess is r·A⁻¹r, which is at most r·Br over the least eigenvalue of BA. */
static void estimate_error(vf_descent *descent, double power, double residual_energy)
{
    const double shown = descent->least_eigenvalue > 0 ? descent->least_eigenvalue / 2 : INFINITY;
    const double excess = fabs(residual_energy) / fmin(shown, MOST_EIGENVALUE);
    descent->power = power;
    descent->error = 2 * excess < power ? excess / (power - excess) : 1;
}

typedef struct {
    vf_conductor *conductor;
    const vf_descent_goal *goal;
    vf_descent *descent;
    double started;
    vf_cg_result round;
    bool is_cancelled, time_is_up;
} solve;

static vf_status begin_round(solve *s)
{
    vf_conductor *c = s->conductor;
    double power = 0;
    s->round = (vf_cg_result){0};
    VF_TRY(vf_conductor_total(c, VF_POWER, &power));
    VF_TRY(vf_conductor_find_residual(c));
    VF_TRY(vf_cg_precondition(&c->cg, vf_conductor_preconditioner(c), &s->round));
    if (!(power > 0 && isfinite(power + s->round.residual_energy)))
        return VF_FAIL(c->cg.space.device->context, VF_DIVERGED,
                       "the potential along %c is no longer finite; try --precision f64",
                       'x' + c->axis);
    estimate_error(s->descent, power, s->round.residual_energy);
    return VF_OK;
}

static vf_status report_progress(solve *s)
{
    vf_context *context = s->conductor->cg.space.device->context;
    const vf_status status = vf_progress(
        context, -1, "%c: iteration %lld, effective conductivity %.5g", 'x' + s->conductor->axis,
        (long long)s->descent->iterations, s->goal->value_per_power * s->descent->power);
    double shared[] = {status == VF_CANCELLED, vf_seconds() - s->started >= s->goal->seconds};
    VF_TRY(vf_comm_max(context, shared, VF_COUNT(shared)));
    s->is_cancelled = shared[0] > 0;
    s->time_is_up = shared[1] > 0;
    return VF_OK;
}

/* A round aims below the tolerance, so that the true residual at its end seldom asks for another.
 */
static vf_status finish_round(solve *s)
{
    vf_conductor *c = s->conductor;
    vf_descent *descent = s->descent;
    vf_cg_result *round = &s->round;
    const double first = descent->power;
    const double epsilon = c->cg.space.precision == VF_PRECISION_F64 ? DBL_EPSILON : FLT_EPSILON;
    tridiagonal lanczos = {0};
    do {
        VF_TRY(vf_cg_step(&c->cg, vf_conductor_matrix(c), &c->potential.buffers[0], round));
        descent->iterations++;
        if (round->length == 0)
            return VF_OK;
        VF_TRY(vf_cg_precondition(&c->cg, vf_conductor_preconditioner(c), round));
        add_step(&lanczos, round->length, fabs(round->residual_energy / round->earlier_energy));
        descent->least_eigenvalue =
            fmin(least_eigenvalue(&lanczos),
                 descent->least_eigenvalue > 0 ? descent->least_eigenvalue : 1);
        estimate_error(descent, first - round->energy, round->residual_energy);
        VF_TRY(report_progress(s));
    } while (descent->error > 0.8 * s->goal->tolerance &&
             descent->power > LEAST_EPSILONS * epsilon * first && lanczos.size < MOST_ROUND &&
             descent->iterations < s->goal->max_iterations && !s->is_cancelled && !s->time_is_up);
    return VF_OK;
}

/* A whole round that lowers neither the power nor the residual has met the potential's rounding. */
vf_status vf_descent_advance(vf_conductor *conductor, const vf_descent_goal *goal,
                             vf_descent *descent)
{
    solve s = {conductor, goal, descent, .started = vf_seconds()};
    VF_TRY(begin_round(&s));
    while (!vf_descent_is_over(descent, goal) && !s.is_cancelled && !s.time_is_up) {
        const double power = descent->power, residual = fabs(s.round.residual_energy);
        VF_TRY(finish_round(&s));
        const bool is_whole =
            !s.is_cancelled && !s.time_is_up && descent->iterations < goal->max_iterations;
        VF_TRY(begin_round(&s));
        descent->is_limited_by_rounding = is_whole && descent->error > goal->tolerance &&
                                          descent->power > power / 2 &&
                                          fabs(s.round.residual_energy) > residual / 2;
    }
    return s.is_cancelled
               ? VF_FAIL(conductor->cg.space.device->context, VF_CANCELLED, "interrupted")
               : VF_OK;
}

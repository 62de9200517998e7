/* Solves Brenner's closure problem (1980). Far from its start, a solute has the profile
 * c = x − Ut + B, with B periodic, and the coefficient is the mean of |∇c|² times the diffusivity.
 *
 * In the sample and its mirror image, B is the sum of a part E that is even about the end faces and
 * a part O that is odd. With a unit diffusivity,
 *
 *   S E + Gᵀ O = U − u_x   and   G E − S′ O = −∇²x,
 *
 * where S and S′ are −∇² with insulated and with earthed ends, and G is −u·∇. This system is
 * symmetric, so MINRES solves it, with a conductor's cycle for each part. For any guess y with the
 * residual r, the sum of |∇c|² is the free links plus (b + r)·y, but for r·A⁻¹r. That is no larger
 * than r·S⁻¹r, whatever the flow, since A is diffusion plus a part that does no work. */
#include "models/scalar/closure.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>

/* The bound's own solves stop at this residual, where they lack at most about 1% of it. */
#define BOUND_TOLERANCE 0.01
/* Between two readings, r·Br falls to a share between these. */
#define LEAST_FALL 0.01
#define MOST_FALL 0.5
enum { EVEN, ODD };
enum { MOST_BOUND_ITERATIONS = 200, MOST_RESTARTS = 3 };

double vf_closure_estimate_bytes(double cells, vf_precision precision)
{
    return 2 * (vf_conductor_estimate_bytes(cells, precision, false) +
                (VF_MINRES_PAIRS + 2) * cells * (double)vf_precision_bytes(precision));
}

/* Advection in conservative form is −Gᵀ exactly, even where the flow has not quite settled. */
static vf_status apply_matrix(void *self, const vf_buffer *x, const vf_buffer *y)
{
    vf_closure *c = self;
    const double flow_scale = c->speed / c->solute->speed;
    for (int part = EVEN; part <= ODD; part++) {
        const double sign = part == EVEN ? 1 : -1;
        const vf_advection advection = {-sign * flow_scale, .kept = sign,
                                        .is_conservative = part == EVEN};
        VF_TRY(vf_operator_apply(vf_conductor_matrix(&c->conductors[part]), &x[part], &y[part]));
        VF_TRY(vf_scalar_advect(&c->solute->field, &advection, &x[1 - part], &y[part]));
    }
    return VF_OK;
}

static vf_status apply_cycles(void *self, const vf_buffer *x, const vf_buffer *y)
{
    vf_closure *c = self;
    for (int part = EVEN; part <= ODD; part++)
        VF_TRY(vf_operator_apply(vf_conductor_preconditioner(&c->conductors[part]), &x[part],
                                 &y[part]));
    return VF_OK;
}

/* Sets a vector to 1 in each cell, and to 0 in the padding. */
static vf_status write_ones(const vf_closure *c, const vf_buffer *vector)
{
    const vf_cells *cells = &c->solute->solver->domain->numbers;
    const vf_vector_space *space = &c->minres.space;
    float *ones = NULL;
    VF_TRY(VF_ALLOCATE(space->device->context, ones, space->owned, "the solute"));
    for (int range = 0; range < VF_RANGES; range++)
        for (uint32_t i = 0; i < cells->ranges[range].count; i++)
            ones[cells->first[range] + i] = 1;
    const vf_status status = vf_vector_write(space, ones, vector);
    free(ones);
    return status;
}

/* A conductor's potential falls along the axis, so its residual is −∇²x. */
static vf_status find_sources(vf_closure *c)
{
    const vf_buffer *sources = c->sources.parts;
    vf_conductor *earthed = &c->conductors[ODD];
    const vf_advection slope = {1 / c->solute->speed, .slope = 1, .kept = 1};
    VF_TRY(write_ones(c, &sources[EVEN]));
    VF_TRY(vf_scalar_advect(&c->solute->field, &slope, &c->solution.parts[EVEN], &sources[EVEN]));
    VF_TRY(vf_conductor_total(earthed, VF_POWER, &c->free_links));
    VF_TRY(vf_conductor_find_residual(earthed));
    return vf_vector_combine(&c->minres.space, 1, &earthed->cg.residual, 0, &sources[ODD]);
}

vf_status vf_closure_create(vf_solute *solute, const vf_box *box, vf_closure *closure)
{
    vf_closure *c = closure;
    const vf_solver *solver = solute->solver;
    vf_vector_space space = {solver->device, solver->precision, solver->domain->padded_cells,
                             (uint32_t)solute->field.values.halo.routes.received};
    *c = (vf_closure){.solute = solute};
    for (int part = EVEN; part <= ODD; part++) {
        vf_medium_plan plan = {solver->domain->pores, .box = *box};
        plan.box.face[solute->axis] = part == EVEN ? VF_FACE_WALL : VF_FACE_MIRROR;
        VF_TRY(vf_medium_build(solver->device->context, &plan, &c->media[part]));
        VF_TRY(vf_conductor_create(space.device, space.precision, &c->media[part], solute->axis,
                                   &c->conductors[part]));
        vf_medium_free_tables(&c->media[part]);
        space.ghosts = VF_MAX(space.ghosts, c->conductors[part].cg.space.ghosts);
    }
    VF_TRY(vf_minres_create(&space, (vf_operator){apply_matrix, c}, (vf_operator){apply_cycles, c},
                            &c->minres));
    VF_TRY(vf_pair_create(&space, &c->solution));
    VF_TRY(vf_pair_create(&space, &c->sources));
    return find_sources(c);
}

void vf_closure_free(vf_closure *closure)
{
    vf_minres_free(&closure->minres);
    vf_pair_free(&closure->solution);
    vf_pair_free(&closure->sources);
    for (int part = EVEN; part <= ODD; part++) {
        vf_conductor_free(&closure->conductors[part]);
        vf_medium_free(&closure->media[part]);
    }
}

/* Leaves the true residual in MINRES's spare pair. `bound` is on the ratio's absolute error. */
static vf_status read_ratio(vf_closure *c, double *ratio, double *bound)
{
    vf_minres *m = &c->minres;
    const vf_buffer *residual = m->spare.parts, *y = c->solution.parts, *b = c->sources.parts;
    const double cells = c->solute->solver->domain->all_cells;
    double sums[4];
    *bound = 0;
    VF_TRY(apply_matrix(c, y, residual));
    for (int part = EVEN; part <= ODD; part++) {
        vf_conductor *conductor = &c->conductors[part];
        vf_cg_result diffused;
        VF_TRY(vf_vector_combine(&m->space, part == EVEN ? c->speed : 1, &b[part], -1,
                                 &residual[part]));
        VF_TRY(vf_sums_dot(&m->sums, part, m->space.owned, &b[part], &y[part]));
        VF_TRY(vf_sums_dot(&m->sums, 2 + part, m->space.owned, &residual[part], &y[part]));
        VF_TRY(vf_cg_solve(&conductor->cg, vf_conductor_matrix(conductor),
                           vf_conductor_preconditioner(conductor), &residual[part], NULL,
                           (vf_cg_goal){MOST_BOUND_ITERATIONS, BOUND_TOLERANCE}, &diffused));
        *bound += diffused.energy / cells;
    }
    VF_TRY(vf_sums_read(&m->sums, 4, sums));
    *ratio = (c->free_links + c->speed * sums[EVEN] + sums[ODD] + sums[2] + sums[3]) / cells;
    return VF_OK;
}

/* Iterates until r·Br has fallen to a share of what it is. */
static vf_status iterate(vf_closure *c, const vf_solute_goal *goal, double fall,
                         vf_dispersion *found)
{
    vf_minres *m = &c->minres;
    const double due = sqrt(fall) * fabs(m->residual);
    while (fabs(m->residual) > due && found->iterations < goal->max_steps) {
        VF_TRY(vf_minres_step(m, &c->solution));
        VF_TRY(vf_progress(m->space.device->context, -1, "%s: iteration %s", goal->name,
                           vf_text_count((uint64_t)++found->iterations).text));
    }
    return VF_OK;
}

/* If the true residual no longer follows MINRES's own, rounding has parted them. A new start from
 * the true one mends that, until the solution itself lacks digits. */
vf_status vf_closure_solve(vf_closure *closure, const vf_solute_goal *goal, vf_dispersion *found)
{
    vf_closure *c = closure;
    double earlier_bound = 0;
    *found = (vf_dispersion){0};
    c->speed = goal->speed / VF_SOLUTE_DIFFUSIVITY;
    for (int part = EVEN; part <= ODD; part++)
        VF_TRY(vf_buffer_fill(&c->solution.parts[part], 0));
    for (int restarts = 0;;) {
        double bound = 0;
        VF_TRY(read_ratio(c, &found->ratio, &bound));
        if (!isfinite(found->ratio + bound))
            return VF_FAIL(c->minres.space.device->context, VF_DIVERGED,
                           "at %s, the coefficient is no longer finite; try --precision f64",
                           goal->name);
        found->error = 2 * bound < found->ratio ? bound / (found->ratio - bound) : 1;
        const bool has_stalled = bound >= sqrt(MOST_FALL) * earlier_bound;
        if (found->error <= goal->tolerance || found->iterations >= goal->max_steps ||
            (has_stalled && restarts++ > MOST_RESTARTS))
            return VF_OK;
        VF_TRY(has_stalled ? vf_minres_start(&c->minres) : VF_OK);
        const double needed = goal->tolerance * found->ratio / bound;
        VF_TRY(iterate(c, goal, fmax(MOST_FALL * fmin(needed, 1), LEAST_FALL), found));
        earlier_bound = bound;
    }
}

/* Solves a sample's flow with inertia, and fits Forchheimer's law, G = μu/k + βρu². */
#include "studies/perm/forchheimer.h"

#include "base/arena.h"
#include "base/text.h"
#include "domain/partition.h"
#include "models/flow/inertial.h"
#include "models/flow/steady/steady.h"
#include "studies/perm/result.h"

#include <math.h>

/* The fastest cell of a rock has about ten times the pores' mean speed. */
#define MOST_PORE_SPEED 0.012
#define FAST_SPEED 0.25
/* Above this Reynolds number for the fastest cell, the grid no longer resolves the inertia. */
#define UNRESOLVED_CELL_REYNOLDS 25
/* Inertia must add this many tolerances to the gradient for a point to have a β. */
#define LEAST_EXCESS 10
#define WEAK_EXCESS 0.05
#define UNSTEADY_SWING 0.02

/* Lengths are in cells here. */
typedef struct {
    vf_context *context;
    const vf_perm_plan *plan;
    vf_perm_result *result;
    vf_forchheimer *curve;
    int axis;
    double cell; /* This is a cell's side in voxels. */
    double k, porosity, length;
    vf_part refined, pores;
    vf_domain domain;
    vf_solver solver;
    double products, squares; /* These are the sums of the least-squares fit. */
    double most_excess;
} workspace;

/* With inertia, the flow in a mirror image is no reflection, so the image is really built. */
static vf_status build_flow(workspace *w, vf_device *device, const vf_part *flowing)
{
    const vf_perm_options *options = &w->plan->options;
    vf_box box = vf_perm_plan_box(w->plan, w->axis);
    const bool is_mirrored = box.face[w->axis] == VF_FACE_MIRROR;
    VF_TRY(vf_part_refine(w->context, flowing, options->refine,
                          is_mirrored ? &w->refined : &w->pores));
    VF_TRY(is_mirrored ? vf_part_mirror(w->context, &w->refined, w->axis, &w->pores) : VF_OK);
    box.face[w->axis] = VF_FACE_PERIODIC;
    double cells = 0;
    VF_TRY(vf_part_count(w->context, &w->pores, &cells));
    if (vf_capacity_check(device, w->pores.whole, cells,
                          (vf_job){.precision = options->precision}) != VF_OK)
        return VF_FAIL(w->context, VF_NOT_CONVERGED,
                       "k has no β, since the sample and its mirror image do not fit: %s",
                       w->context->message);
    VF_TRY(vf_partition_balance(w->context, &w->pores));
    VF_TRY(vf_domain_build(w->context, &w->pores, &box, &w->domain));
    VF_TRY(vf_solver_create(device, &w->domain, options->precision, &w->solver));
    vf_domain_free_tables(&w->domain);
    return VF_OK;
}

/* The viscosity is as high as the speed allows, up to the one that settles soonest. */
static vf_inertial_goal goal_of(const workspace *w, double reynolds, const char *name)
{
    const vf_perm_options *options = &w->plan->options;
    const double quickest = vf_steady_plain_viscosity(w->length / 2, w->porosity,
                                                      (double)w->result->sample->grid[w->axis] *
                                                          (double)options->refine);
    const double viscosity = options->lattice_viscosity > 0
                                 ? options->lattice_viscosity
                                 : fmin(quickest, MOST_PORE_SPEED * w->length / reynolds);
    const double speed = reynolds * viscosity / w->length, darcy = speed * w->porosity;
    const double beta = w->squares > 0 ? fmax(w->products / w->squares, 0) : 0;
    return (vf_inertial_goal){w->axis,
                              speed,
                              viscosity,
                              viscosity * darcy / w->k + beta * darcy * darcy,
                              options->tolerance,
                              options->max_steps,
                              name};
}

static vf_status add_point(workspace *w, const vf_inertial_goal *goal, const vf_inertial_flow *flow)
{
    const vf_perm_result *result = w->result;
    const double metres = w->cell * result->voxel_size, density = w->plan->options.density;
    const double darcy = flow->speed * w->porosity, inertia = darcy / goal->viscosity;
    const double resistance = flow->force / (goal->viscosity * darcy),
                 excess = resistance * w->k - 1;
    const int64_t *size = result->sample->grid;
    const double refine = (double)w->plan->options.refine,
                 length = (double)size[w->axis] * refine * metres;
    const double section = result->sample->share * (double)size[(w->axis + 1) % 3] *
                           (double)size[(w->axis + 2) % 3] * pow(refine * metres, 2);
    vf_forchheimer_point point = {.reynolds = flow->speed * w->length / goal->viscosity,
                                  .k_apparent_voxel2 = w->cell * w->cell / resistance,
                                  .beta_per_voxel = excess > LEAST_EXCESS * goal->tolerance
                                                        ? excess / w->k / inertia / w->cell
                                                        : NAN,
                                  .velocity = inertia * result->fluid_viscosity / density / metres,
                                  .lattice_viscosity = goal->viscosity,
                                  .steps = flow->steps,
                                  .converged = flow->converged,
                                  .is_steady = flow->swing < UNSTEADY_SWING};
    point.beta_per_m = point.beta_per_voxel / result->voxel_size;
    point.flow_rate = vf_sample_long_axes(&w->plan->sample) == (VF_AXIS_X | VF_AXIS_Y | VF_AXIS_Z)
                          ? point.velocity * section
                          : NAN;
    point.gradient = result->fluid_viscosity * point.velocity * resistance / (metres * metres);
    point.pressure_drop = point.gradient * length;
    if (flow->converged) {
        w->products += excess / w->k * inertia;
        w->squares += inertia * inertia;
        w->most_excess = fmax(w->most_excess, excess);
    }
    vf_forchheimer *curve = w->curve;
    curve->points =
        vf_arena_append(w->context, w->result, curve->points, &curve->count, &point, sizeof point);
    return curve->points ? VF_OK : VF_NO_MEMORY;
}

/* A flow that is faster than was allowed for is solved again, with a shorter step. */
static vf_status solve_point(workspace *w, double reynolds, vf_warnings *warnings, bool *converged)
{
    char name[40] = "";
    vf_text_append(name, sizeof name, "%c at Re %g", 'x' + w->axis, reynolds);
    vf_inertial_goal goal = goal_of(w, reynolds, name);
    vf_inertial_flow flow;
    VF_TRY(vf_inertial_solve(&w->solver, &goal, &flow));
    if ((flow.diverged || flow.top_speed > FAST_SPEED) && w->plan->options.lattice_viscosity == 0) {
        goal.viscosity /= 3;
        goal.speed /= 3;
        goal.force /= 9;
        VF_TRY(vf_inertial_solve(&w->solver, &goal, &flow));
    }
    *converged &= flow.converged;
    if (flow.diverged) {
        vf_warnings_add(warnings, "the flow along %s diverged, and is left out; %s", name,
                        w->plan->options.lattice_viscosity > 0
                            ? "leave out --lattice-viscosity, or --resample it finer"
                            : "a finer --resample resolves it");
        return VF_OK;
    }
    if (flow.top_speed / goal.viscosity > UNRESOLVED_CELL_REYNOLDS)
        vf_warnings_add(
            warnings,
            "along %s, the Reynolds number is %s for the fastest cell, so β depends on the "
            "grid; compare a finer --resample",
            name, vf_text_number(flow.top_speed / goal.viscosity, 2).text);
    return add_point(w, &goal, &flow);
}

static vf_status find_curve(workspace *w)
{
    const vf_perm_options *options = &w->plan->options;
    vf_warnings warnings = {0};
    bool converged = true;
    for (size_t i = 0; i < options->reynolds_count; i++) {
        VF_TRY(solve_point(w, options->reynolds[i], &warnings, &converged));
        VF_TRY(vf_perm_result_warn_all(w->context, w->result, &warnings));
        warnings.count = 0;
        if (w->most_excess > LEAST_EXCESS * options->tolerance) {
            w->curve->beta_per_voxel = w->products / w->squares / w->cell;
            w->curve->beta_per_m = w->curve->beta_per_voxel / w->result->voxel_size;
        }
    }
    if (w->squares > 0 && w->most_excess < WEAK_EXCESS)
        vf_warnings_add(
            &warnings,
            "along %c, inertia adds only %.1f%% to the gradient, so β is %s; raise --reynolds",
            'x' + w->axis, 100 * fmax(w->most_excess, 0),
            isnan(w->curve->beta_per_voxel) ? "unknown" : "lower than at higher speeds");
    VF_TRY(vf_perm_result_warn_all(w->context, w->result, &warnings));
    return converged ? VF_OK
                     : VF_FAIL(w->context, VF_NOT_CONVERGED,
                               "a flow with inertia along %c diverged or did not settle within "
                               "--max-steps, so β leaves it out",
                               'x' + w->axis);
}

vf_status vf_forchheimer_find(vf_device *device, const vf_perm_plan *plan, const vf_part *flowing,
                              int axis, vf_perm_result *result)
{
    vf_perm_axis *out = (vf_perm_axis *)result->axis[axis];
    workspace w = {device->context,
                   plan,
                   result,
                   .axis = axis,
                   .cell = vf_perm_plan_cell(plan, plan->options.refine),
                   .porosity = out->connected_porosity};
    w.k = out->k_voxel2 / (w.cell * w.cell);
    w.length = vf_slit_width(w.k, w.porosity);
    const vf_forchheimer blank = {NAN, NAN, w.length * w.cell,
                                  .length_m = w.length * w.cell * result->voxel_size};
    if (!(out->forchheimer = w.curve = vf_arena_copy(w.context, result, &blank, sizeof blank)))
        return VF_NO_MEMORY;
    vf_status status = w.k > 0 ? build_flow(&w, device, flowing) : VF_OK;
    if (status == VF_OK && w.k > 0)
        status = find_curve(&w);
    vf_solver_free(&w.solver);
    vf_domain_free(&w.domain);
    vf_part_free(&w.pores);
    vf_part_free(&w.refined);
    return status;
}

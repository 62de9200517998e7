/* Finds how much side walls lower k. */
#include "studies/perm/sides.h"

#include "studies/perm/result.h"

/* The estimate falls short for coarse media, so a small one is already worth measuring. */
#define WORTH_A_TRIAL 1.1
#define WORTH_A_WARNING 1.25
/* The trial's grid keeps so many cells across the throats, and across the solid. */
#define TRIAL_THROAT 12.0
#define TRIAL_SOLID 4.0
/* Past this factor the walls hide the medium, so the estimate stops there. */
#define MOST_FACTOR 20.0
enum { TERMS = 200, BISECTIONS = 30 };

/* Returns the mean flow in a duct over that in the endless medium, as a Fourier series across the
 * first side. Walls are felt within `length`, and either side may be infinite. */
static double duct_share(double length, const double sides[2])
{
    double share = 0;
    for (int m = 1; m < 2 * TERMS; m += 2) {
        const double stiffness = 1 + pow(M_PI * m * length / sides[0], 2);
        const double half = sides[1] * sqrt(stiffness) / (2 * length);
        share += 8 / (M_PI * M_PI * m * m) * (1 - tanh(half) / half) / stiffness;
    }
    return share;
}

/* Solves Brinkman's equation for the medium that would give this k in the sample's duct. */
static double estimate_factor(const vf_perm_plan *plan, const vf_perm_result *result, int axis)
{
    const vf_perm_axis *along = result->axis[axis];
    const vf_sample *sample = &plan->sample;
    const vf_box box = vf_perm_plan_box(plan, axis);
    double sides[2];
    for (int i = 0; i < 2; i++) {
        const int side = (axis + 1 + i) % 3;
        sides[i] = box.face[side] == VF_FACE_WALL || vf_sample_has_outside(sample)
                       ? (double)sample->box.size[side] / sample->options.resample *
                             sqrt(result->sample->share)
                       : INFINITY;
        sides[i] = sample->box.size[side] > 1 ? sides[i] : INFINITY;
    }
    if (!(along->k_voxel2 > 0) || (isinf(sides[0]) && isinf(sides[1])))
        return 1;
    double low = 1, high = MOST_FACTOR;
    for (int i = 0; i < BISECTIONS; i++) {
        const double factor = sqrt(low * high);
        const double length = sqrt(factor * along->k_voxel2 / along->connected_porosity);
        *(factor * duct_share(length, sides) < 1 ? &low : &high) = factor;
    }
    return high;
}

static vf_status solve_with_slip(const vf_trial_runner *trials, const vf_sample_masks *masks,
                                 double coarsening, unsigned axes, vf_trial_result *found)
{
    vf_trial trial = {"slip sides", trials->plan->sample, masks, axes, .has_slip_sides = true};
    if (coarsening < 0.75) {
        trial.masks = NULL;
        VF_TRY(vf_sample_regrid(trials->context, coarsening, &trial.sample));
    }
    return vf_trial_solve(trials, &trial, found);
}

static vf_status warn(const vf_trial_runner *trials, const double factors[3], bool is_measured,
                      vf_perm_result *result)
{
    char list[120] = "", text[400] = "";
    for (int axis = 0; axis < 3; axis++)
        if (factors[axis] >= WORTH_A_WARNING)
            vf_text_append(list, sizeof list, "%s%s along %c", list[0] ? ", " : "",
                           vf_text_number(factors[axis], 2).text, 'x' + axis);
    if (!list[0])
        return VF_OK;
    vf_text_append(text, sizeof text,
                   "the sample is narrow for its pores, so the side walls cut k by a factor of "
                   "about %s%s; if the walls are not real, %s",
                   list, is_measured ? "" : ", or more",
                   vf_sample_has_outside(&trials->plan->sample)
                       ? "--crop a box from within the sample and use `perm --sides slip`"
                       : "use `perm --sides slip` or a wider sample");
    return vf_perm_result_warn(trials->context, result, text);
}

/* An empty duct is what it is meant to be. Where the walls are those of a plug, or the trial does
 * not converge within the user's limit of steps, the estimate stands. */
vf_status vf_perm_walls_measure(const vf_trial_runner *trials, const vf_sample_masks *masks,
                                double solid_chord, vf_perm_result *result, double factors[3])
{
    const vf_sample *sample = &trials->plan->sample;
    unsigned axes = 0;
    double throat = INFINITY;
    vf_trial_result slip = {0};
    for (int axis = 0; axis < 3; axis++) {
        const bool has_medium = result->axis[axis] && result->porosity < 1;
        factors[axis] = has_medium ? estimate_factor(trials->plan, result, axis) : 1;
        if (has_medium && factors[axis] >= WORTH_A_TRIAL) {
            axes |= 1U << axis;
            throat = fmin(throat, result->axis[axis]->throat_width * sample->options.resample);
        }
    }
    bool is_measured = axes && !vf_sample_has_outside(sample);
    if (is_measured) {
        const double coarsening = fmax(TRIAL_THROAT / throat, TRIAL_SOLID / solid_chord);
        const vf_status status = solve_with_slip(trials, masks, coarsening, axes, &slip);
        VF_TRY(status == VF_NOT_CONVERGED ? VF_OK : status);
        is_measured = status == VF_OK;
    }
    for (int axis = 0; axis < 3 && is_measured; axis++)
        if (axes >> axis & 1)
            factors[axis] = fmax(slip.k[axis] / result->axis[axis]->k_voxel2, 1);
    return warn(trials, factors, is_measured, result);
}

/* Finds a low and a high k. docs/uncertainty.md gives the method and its calibration. */
#include "studies/perm/uncertainty.h"

#include "base/arena.h"
#include "base/units.h"

/* A mask's wall moves this many voxels. Smoothed, it rises by about 0.6 in a voxel. */
#define WALL_SHIFT 0.1
#define SMOOTHED_SLOPE 0.6
/* A grey scan's threshold moves this share of the contrast. */
#define THRESHOLD_SHIFT 0.06
/* A sharp scan's values rise across this many voxels at a wall, since each is a mean over one. */
#define SHARP_EDGE 0.8
/* Noise of less than this share of the contrast leaves no specks. */
#define HARMLESS_NOISE 0.05
/* By Student's t, so many standard errors of the mean of four columns cover 95%. */
#define STANDARD_ERRORS 3.18

static const vf_factors exact = {1, 1};

static vf_factors widened(vf_factors factors, double factor)
{
    return (vf_factors){fmin(factors.low, factor), fmax(factors.high, factor)};
}

/* A trial's k is kept as it is, since the sample's own may be 0. */
typedef struct {
    double least[3], most[3];
    double porosity; /* This is the latest trial's. */
    bool is_grey;
    double blur; /* This is the width of the scan's edges over that of sharp ones. */
} spread;

static vf_status try_sample(const vf_uncertainty_study *study, const vf_trial *trial, spread *s)
{
    vf_trial_result found;
    VF_TRY(vf_trial_solve(study->trials, trial, &found));
    for (int axis = 0; axis < 3; axis++) {
        s->least[axis] = fmin(s->least[axis], found.k[axis]);
        s->most[axis] = fmax(s->most[axis], found.k[axis]);
    }
    s->porosity = found.porosity;
    return VF_OK;
}

/* Noise roughens the walls and leaves specks in the pores, which no shift of the level undoes. */
static vf_status try_denoised(const vf_uncertainty_study *study, spread *s)
{
    vf_trial trial = {"no noise", study->trials->plan->sample,
                      .axes = study->trials->plan->options.axes};
    vf_threshold *threshold = &trial.sample.threshold;
    VF_TRY(vf_sample_examine(study->trials->context, &trial.sample));
    if (!threshold->is_grey || trial.sample.options.denoise)
        return VF_OK;
    VF_TRY(vf_sample_measure_noise(study->trials->context, &trial.sample));
    if (threshold->noise < HARMLESS_NOISE * threshold->contrast)
        return VF_OK;
    trial.sample.options.denoise = true;
    trial.sample.level_on_grid = NAN;
    threshold->is_examined = false;
    VF_TRY(vf_sample_examine(study->trials->context, &trial.sample));
    return try_sample(study, &trial, s);
}

/* The volume between two thresholds, over the walls' area, is the distance that they moved. */
static double measure_blur(const vf_uncertainty_study *study, double porosities, double shift)
{
    const vf_sample *sample = &study->trials->plan->sample;
    const int64_t *size = sample->box.size;
    const double volume = porosities * study->masks->cells / vf_voxel_count(size);
    const double area = study->resolution.texture.walls *
                        (VF_MIN(size[0], VF_MIN(size[1], size[2])) > 1 ? 2 : M_PI / 2);
    const double cells = sample->options.resample * vf_sample_coarsest_side(sample);
    return area > 0 ? fmax(volume / area / cells / (2 * shift) / SHARP_EDGE, 1) : 1;
}

static vf_status move_threshold(const vf_uncertainty_study *study, spread *s)
{
    vf_trial trial = {"narrower pores", .axes = study->trials->plan->options.axes};
    VF_TRY(vf_sample_shift(study->trials->context, &study->trials->plan->sample, 0, &trial.sample));
    const double resample = trial.sample.options.resample;
    s->is_grey = trial.sample.threshold.is_grey;
    trial.sample.shift = s->is_grey ? -THRESHOLD_SHIFT * fmin(resample, 1)
                                    : -WALL_SHIFT * fmin(resample, SMOOTHED_SLOPE);
    VF_TRY(try_sample(study, &trial, s));
    const double narrower = s->porosity;
    trial.name = "wider pores";
    trial.sample.shift *= -1;
    VF_TRY(try_sample(study, &trial, s));
    s->blur = s->is_grey ? measure_blur(study, s->porosity - narrower, trial.sample.shift) : 1;
    return s->is_grey ? try_denoised(study, s) : VF_OK;
}

/* Walls along the grid move only by whole voxels, so a slit's cubic law gives a least effect. */
static vf_factors threshold_part(const spread *s, const vf_perm_axis *along, int axis)
{
    const double shift = s->is_grey ? THRESHOLD_SHIFT : WALL_SHIFT;
    const double slit = pow(1 + 2 * shift / along->throat_width, 3);
    return widened(widened((vf_factors){1 / slit, slit}, s->least[axis] / along->k_voxel2),
                   s->most[axis] / along->k_voxel2);
}

static bool is_split(const vf_uncertainty_study *study, int axis, int side)
{
    const vf_perm_plan *plan = study->trials->plan;
    return side != axis && plan->sample.box.size[side] > 3 &&
           (plan->options.sides != VF_SIDES_PERIODIC || vf_sample_has_outside(&plan->sample));
}

/* Returns false if the sample has no such column. */
static bool find_column(const vf_uncertainty_study *study, int axis, int column, vf_extent *box)
{
    for (int side = 0; side < 3; side++)
        if (is_split(study, axis, side)) {
            const int64_t half = box->size[side] / 2;
            box->begin[side] += column % 2 * half;
            box->size[side] = column % 2 ? box->size[side] - half : half;
            column /= 2;
        }
    return column == 0;
}

/* Sides cost their friction, and the paths that they cut. Columns with slip sides cut twice as
 * many, and so show the second. They also show how much the medium varies across the sample. */
static vf_status sides_part(const vf_uncertainty_study *study, const vf_perm_result *result,
                            int axis, vf_factors *factors)
{
    double count = 0, area = 0, sum = 0, squares = 0;
    *factors = exact;
    for (int column = 0; result->porosity < 1; column++) {
        vf_trial trial = {"a part of its width", study->trials->plan->sample, study->masks,
                          .axes = 1U << axis, .has_slip_sides = true};
        vf_trial_result found;
        if (!find_column(study, axis, column, &trial.sample.box) ||
            vf_voxel_count(trial.sample.box.size) == vf_voxel_count(study->masks->box.size))
            break;
        const vf_status status = vf_trial_solve(study->trials, &trial, &found);
        if (status == VF_NOT_CONVERGED) { /* The column has next to no solid. */
            factors->high = INFINITY;
            return VF_OK;
        }
        VF_TRY(status);
        const double weight = found.share * vf_voxel_count(trial.sample.box.size);
        count += weight > 0;
        area += weight;
        sum += weight * found.k[axis];
        squares += weight * found.k[axis] * found.k[axis];
    }
    if (count < 2)
        return VF_OK;
    const double own = result->axis[axis]->k_voxel2, mean = sum / area;
    const double error = sqrt(fmax(squares / area - mean * mean, 0) / (count - 1)) / own;
    const double walls = study->wall_factors[axis];
    const double margin = 1 + STANDARD_ERRORS * error;
    *factors = (vf_factors){1 / margin, margin * walls * fmax(walls * own / mean, 1)};
    return VF_OK;
}

static double size_of(vf_factors factors)
{
    return log(factors.high / factors.low);
}

static const char *advise(const vf_uncertainty *u, bool is_grey, const char **dominant)
{
    const struct {
        const char *name, *advice;
        vf_factors factors;
    } parts[] = {{"solver", "A tighter tolerance would reduce it.", u->solver},
                 {"grid", "Only a sharper scan, with smaller voxels, would reduce it.", u->grid},
                 {"threshold",
                  is_grey ? "A sharper or less noisy scan would reduce it, and a measured porosity "
                            "would show which threshold is right."
                          : "Smaller voxels would reduce it, and so may the grey scan in place of "
                            "this segmented one.",
                  u->threshold},
                 {"sides", "A wider sample would reduce it.", u->sides}};
    size_t largest = 0;
    for (size_t i = 1; i < VF_COUNT(parts); i++)
        largest = size_of(parts[i].factors) > size_of(parts[largest].factors) ? i : largest;
    *dominant = parts[largest].name;
    return parts[largest].advice;
}

static double in_quadrature(double a, double b, double c)
{
    return exp(sqrt(pow(log(a), 2) + pow(log(b), 2) + pow(log(c), 2)));
}

/* Three parts are independent errors. The sides' is mostly a bias, and multiplies their total. */
static vf_status find_range(const vf_uncertainty_study *study, const vf_perm_result *result,
                            int axis, const spread *s, vf_uncertainty *u)
{
    const vf_perm_axis *along = result->axis[axis];
    const vf_factors unknown = {NAN, NAN};
    *u = (vf_uncertainty){
        .k_high_voxel2 = s->most[axis],
        .solver = unknown,
        .grid = unknown,
        .threshold = unknown,
        .sides = unknown,
        .dominant = "threshold",
        .advice = "The scan shows no path, so the range covers only paths that open when the walls "
                  "move. The medium may have throats that are too narrow for the scan."};
    if (along->k_voxel2 == 0)
        return VF_OK;
    u->solver = (vf_factors){1 / (1 + along->error_estimate), 1 + along->error_estimate};
    u->grid = vf_perm_grid_factors(&study->resolution, along->throat_width, s->blur);
    u->threshold = threshold_part(s, along, axis);
    VF_TRY(sides_part(study, result, axis, &u->sides));
    u->k_low_voxel2 = along->k_voxel2 * u->sides.low /
                      in_quadrature(u->solver.low, u->grid.low, u->threshold.low);
    u->k_high_voxel2 = along->k_voxel2 * u->sides.high *
                       in_quadrature(u->solver.high, u->grid.high, u->threshold.high);
    u->advice = advise(u, s->is_grey, &u->dominant);
    return VF_OK;
}

vf_status vf_perm_uncertainty_find(const vf_uncertainty_study *study, vf_perm_result *result)
{
    const double area = result->voxel_size * result->voxel_size;
    spread s = {.least = {INFINITY, INFINITY, INFINITY}};
    VF_TRY(move_threshold(study, &s));
    for (int axis = 0; axis < 3; axis++) {
        vf_perm_axis *along = (vf_perm_axis *)result->axis[axis];
        vf_uncertainty u;
        if (!along)
            continue;
        VF_TRY(find_range(study, result, axis, &s, &u));
        u.k_low_m2 = u.k_low_voxel2 * area;
        u.k_high_m2 = u.k_high_voxel2 * area;
        u.k_low_mD = u.k_low_m2 / VF_M2_PER_MILLIDARCY;
        u.k_high_mD = u.k_high_m2 / VF_M2_PER_MILLIDARCY;
        if (!(along->uncertainty = vf_arena_copy(study->trials->context, result, &u, sizeof u)))
            return VF_NO_MEMORY;
    }
    return VF_OK;
}

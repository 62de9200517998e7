/* Bounds the grid error, and warns of it. The bounds are fitted to scans of smooth shapes, as
 * docs/uncertainty.md describes. */
#include "studies/perm/resolution.h"

#include "base/text.h"
#include "studies/perm/result.h"

#include <math.h>

/* There is no warning if the throats and the solid are at least this many voxels across. */
#define RESOLVED_WIDTH 12.0
/* The k of smooth shapes stays a few percent low long after they are resolved, so no smaller error
 * is promised. */
#define MIN_GRID_ERROR 0.05
/* Past this error, shapes differ too much for one figure to hold. */
#define UNRESOLVED_ERROR 0.7
/* A flow with a larger solver error says little about its throats. */
#define MAX_SOLVER_ERROR 0.05
/* Where films are one voxel thick, thinner ones have been lost, and their holes raise k. Each film
 * counts this many times, up to a limit. */
#define FILM_WEIGHT 80.0
#define MOST_FILM_ERROR 2.0
/* Specks are warned of if they lower k by this share. */
#define MOST_SPECK_LOSS 0.05
/* The filter that makes a coarser grid blurs its edges by this factor. */
#define BLUR_OF_COARSENING 1.25
enum { CLOSER_SIDE = 256 };

/* Resampling hides films and specks. So they are sought in the middle of the sample, on the scan's
 * voxels or, if those are much smaller than the cells, on cells of half the size. */
static vf_status look_closer(vf_context *context, vf_sample sample, vf_texture *texture)
{
    const double *aspect = sample.aspect, longest = fmax(aspect[0], fmax(aspect[1], aspect[2]));
    const double factor = fmin(1 / (longest * sample.options.resample), 2);
    if (fabs(factor - 1) < 0.1 ||
        vf_voxel_count(sample.box.size) < vf_voxel_count(sample.grid.size))
        return VF_OK;
    VF_TRY(vf_sample_regrid(context, factor, &sample));
    for (int axis = 0; axis < 3; axis++) {
        sample.box.size[axis] = VF_MIN(sample.grid.size[axis], CLOSER_SIDE);
        sample.box.begin[axis] = (sample.grid.size[axis] - sample.box.size[axis]) / 2;
    }
    vf_sample_masks masks = {0};
    vf_texture closer = {0};
    vf_status status = vf_sample_read(context, &sample, &masks);
    if (status == VF_OK)
        status = vf_texture_measure(context, &masks.pores, &closer);
    vf_sample_masks_free(&masks);
    texture->films = fmax(closer.films, factor > 1 ? texture->films : 0);
    texture->specks = factor > 1 ? texture->specks : closer.specks;
    /* The middle of a hollow sample may hold nothing of it. */
    return status == VF_BAD_INPUT ? VF_OK : status;
}

vf_status vf_perm_resolution_measure(vf_context *context, const vf_sample *sample,
                                     const vf_sample_masks *masks, vf_resolution *resolution)
{
    const double solid = (1 - masks->porosity) * masks->cells / vf_voxel_count(masks->box.size);
    vf_texture *texture = &resolution->texture;
    *resolution = (vf_resolution){sample, .chord = INFINITY};
    VF_TRY(vf_sample_measure_texture(context, masks, texture));
    if (texture->walls > 0 && solid > 0)
        resolution->chord = 2 * solid / texture->walls;
    return look_closer(context, *sample, texture);
}

/* The width is infinite if no axis is known to flow. */
static double narrowest_throat(const vf_perm_result *result)
{
    double narrowest = INFINITY;
    for (int i = 0; i < 3; i++) {
        const vf_perm_axis *axis = result->axis[i];
        if (axis && (axis->converged || axis->error_estimate < MAX_SOLVER_ERROR))
            narrowest = fmin(narrowest, axis->throat_width);
    }
    return narrowest;
}

/* The exact flow through the voxels' staircase is slower than that past the smooth surface, by up
 * to this fraction. */
static double staircase_loss(double throat)
{
    return 2.1 / (throat + 1);
}

/* A finer grid shows nothing that the scan did not, so widths count the scan's voxels, or the cells
 * if those are larger. */
static double solid_width(const vf_resolution *resolution)
{
    const vf_sample *sample = resolution->sample;
    return resolution->chord / sample->options.resample / vf_sample_coarsest_side(sample);
}

/* The error grows quickly once the throats or the solid are under five voxels across. Thin solids
 * show as films too, and must not count twice. */
static double coarseness(const vf_resolution *resolution, double throat, double blur, double films)
{
    blur = fmax(blur, resolution->sample->options.resample < 1 ? BLUR_OF_COARSENING : 1);
    const double of_throats = pow(blur * vf_sample_coarsest_side(resolution->sample) / throat, 2);
    return fmax(of_throats + films, 4 * blur * blur / pow(solid_width(resolution), 3));
}

static double film_error(const vf_resolution *resolution, double blur)
{
    return fmin(FILM_WEIGHT * resolution->texture.films * blur * blur, MOST_FILM_ERROR);
}

vf_factors vf_perm_grid_factors(const vf_resolution *resolution, double throat, double blur)
{
    const double too_high = coarseness(resolution, throat, blur, film_error(resolution, blur));
    const double too_low = coarseness(resolution, throat, blur, 0);
    return (vf_factors){1 / (1 + fmax(too_high, MIN_GRID_ERROR)),
                        1 + fmax(too_low, MIN_GRID_ERROR)};
}

/* With one cell per voxel, the scheme overestimates the staircase's flow by about its loss. That
 * error is of first order, so refining uncovers the loss. It brings back no film. */
static double grid_error(const vf_resolution *resolution, double throat, double refine)
{
    const double loss = staircase_loss(throat / vf_sample_coarsest_side(resolution->sample));
    return fmax(coarseness(resolution, throat, 1, refine * film_error(resolution, 1)) / refine,
                MIN_GRID_ERROR / refine + loss * (1 - 1 / refine));
}

/* Rounds up to a multiple of 5%, since the bounds are no more exact than that. */
static int percent_of(double error)
{
    return 5 * (int)ceil(20 * error - 1e-9);
}

static vf_status warn_of_grid(vf_context *context, const vf_resolution *resolution,
                              vf_perm_result *result)
{
    const vf_sample *sample = resolution->sample;
    const double voxel = vf_sample_coarsest_side(sample), cell = 1 / sample->options.resample;
    const double throat = narrowest_throat(result) / voxel, solid = solid_width(resolution);
    const bool has_films = film_error(resolution, 1) > MIN_GRID_ERROR;
    const bool shows_staircase =
        (result->refine > 1 || result->extrapolate) && staircase_loss(throat) > MIN_GRID_ERROR;
    if (!isfinite(throat) ||
        (fmin(throat, solid) >= RESOLVED_WIDTH && !shows_staircase && !has_films))
        return VF_OK;

    char text[500] = "";
    vf_text_append(text, sizeof text, "throats are about %s %s wide",
                   vf_text_number(throat, 2).text,
                   voxel == 1      ? "voxels"
                   : voxel == cell ? "resampled cells"
                                   : "of a voxel's longest sides");
    if (solid < throat)
        vf_text_append(text, sizeof text, " and the solid is about %s thick",
                       vf_text_number(solid, 2).text);
    if (has_films)
        vf_text_append(text, sizeof text, ", and some walls are too thin to be seen whole");
    const double error = grid_error(resolution, throat * voxel, (double)result->refine);
    if (error > UNRESOLVED_ERROR)
        vf_text_append(text, sizeof text, ", so the grid error in k may be a factor of 2 or more");
    else
        vf_text_append(
            text, sizeof text,
            ", so expect a grid error in k of up to %d%% (more for one slit or a regular array)",
            percent_of(error));
    vf_text_append(text, sizeof text, ", besides that of the segmentation");
    if (result->refine > 1)
        vf_text_append(text, sizeof text,
                       "; --refine lowers k towards that of an object made of boxes, which is "
                       "below a smooth one's");
    if (result->extrapolate) {
        vf_text_append(text, sizeof text, "; the extrapolated k is for an object made of boxes, ");
        if (staircase_loss(throat) > UNRESOLVED_ERROR)
            vf_text_append(text, sizeof text, "and may be several times too low for a smooth one");
        else
            vf_text_append(text, sizeof text, "and up to %d%% too low for a smooth one",
                           percent_of(staircase_loss(throat)));
    }
    return vf_perm_result_warn(context, result, text);
}

/* A voxel has Stokes's drag 6πμau, with a near 0.55. In a throat of width t the flow dissipates
 * 10μu²/t², so n specks in each cell of it take a share of about nt². */
static vf_status warn_of_specks(vf_context *context, const vf_resolution *resolution,
                                vf_perm_result *result)
{
    const vf_sample_options *options = &resolution->sample->options;
    const double throat = narrowest_throat(result) / vf_sample_coarsest_side(resolution->sample);
    const double loss = isfinite(throat) ? resolution->texture.specks * throat * throat : 0;
    char text[300] = "";
    vf_text_append(text, sizeof text,
                   "single solid voxels float in the pores, and lower k by roughly %.0f%%; if they "
                   "are noise, %s",
                   100 * fmin(loss, 0.9),
                   options->denoise ? "check the threshold" : "give the grey scan with --denoise");
    return loss >= MOST_SPECK_LOSS ? vf_perm_result_warn(context, result, text) : VF_OK;
}

vf_status vf_perm_resolution_warn(vf_context *context, const vf_resolution *resolution,
                                  vf_perm_result *result)
{
    VF_TRY(warn_of_grid(context, resolution, result));
    return warn_of_specks(context, resolution, result);
}

/* Warns of the grid error. The bounds are fitted to scans of smooth shapes, and
 * tests/validation/test_resolution.c checks them against those. */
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

/* Counts the pairs of neighbours along an axis of which one is pore and one is solid. */
static double count_wall_faces(const vf_context *context, const vf_mask *mask, int axis)
{
    const int64_t last = mask->row_words - 1;
    uint64_t faces = 0;
#pragma omp parallel for num_threads(context->threads) reduction(+ : faces)
    for (int64_t z = axis == 2; z < mask->size[2]; z++)
        for (int64_t y = axis == 1; y < mask->size[1]; y++) {
            const uint64_t *row = vf_mask_row(mask, y, z),
                           *before = vf_mask_row(mask, y - (axis == 1), z - (axis == 2));
            for (int64_t word = 0; word <= last; word++) {
                /* Along x, the first voxel of a row stands in for its own neighbour. */
                const uint64_t carry = word > 0 ? row[word - 1] >> 63 : row[0] & 1;
                const uint64_t neighbours = axis == 0 ? row[word] << 1 | carry : before[word];
                const int64_t unused = word == last ? 64 * mask->row_words - mask->size[0] : 0;
                faces += (uint64_t)__builtin_popcountll((row[word] ^ neighbours) << unused);
            }
        }
    return (double)faces;
}

/* Pairs of voxels that straddle two ranks are assumed to be like the rest. */
vf_status vf_perm_solid_measure(vf_context *context, const vf_sample_masks *masks, double *chord)
{
    const vf_part *pores = &masks->pores;
    const double solid = (1 - masks->porosity) * masks->cells / vf_voxel_count(pores->whole);
    const int64_t *size = pores->own.size;
    double counts[3][2] = {{0}}; /* For each axis, these are the wall faces and all the pairs. */
    for (int axis = 0; axis < 3 && vf_voxel_count(size) > 0; axis++) {
        counts[axis][0] = count_wall_faces(context, &pores->mask, axis);
        counts[axis][1] = vf_voxel_count(size) / (double)size[axis] * (double)(size[axis] - 1);
    }
    VF_TRY(vf_comm_sum(context, (double *)counts, 6));
    double faces_per_voxel = 0, axes = 0;
    for (int axis = 0; axis < 3; axis++)
        if (counts[axis][1] > 0) {
            faces_per_voxel += counts[axis][0] / counts[axis][1];
            axes++;
        }
    *chord = faces_per_voxel > 0 ? 2 * solid * axes / faces_per_voxel : INFINITY;
    return VF_OK;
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

/* With one cell per voxel, the scheme overestimates the staircase's flow by about that loss. Its
 * error is of first order, so refining uncovers the loss. On top of that, the error grows quickly
 * once the throats or the solid are under five voxels across. */
static double grid_error(double throat, double solid, double refine)
{
    const double coarseness = fmax(1 / pow(throat, 2), 4 / pow(solid, 3));
    return fmax(coarseness / refine,
                MIN_GRID_ERROR / refine + staircase_loss(throat) * (1 - 1 / refine));
}

/* Rounds up to a multiple of 5%, since the bounds are no more exact than that. */
static int percent_of(double error)
{
    return 5 * (int)ceil(20 * error - 1e-9);
}

/* A finer grid shows nothing that the scan did not, so its widths still count the scan's voxels. */
vf_status vf_perm_resolution_warn(vf_context *context, const vf_sample *sample, double chord,
                                  vf_perm_result *result)
{
    const double voxel = vf_sample_coarsest_side(sample), cell = 1 / sample->options.resample;
    const double throat = narrowest_throat(result) / voxel, solid = chord * cell / voxel;
    const bool shows_staircase =
        (result->refine > 1 || result->extrapolate) && staircase_loss(throat) > MIN_GRID_ERROR;
    if (!isfinite(throat) || (fmin(throat, solid) >= RESOLVED_WIDTH && !shows_staircase))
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
    const double error = grid_error(throat, solid, (double)result->refine);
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

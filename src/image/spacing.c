/* The voxel size that a file's header gives. */
#include "base/text.h"
#include "base/units.h"
#include "image/image.h"

#include <math.h>
#include <string.h>

/* MetaImage has no units, and ITK writes none to NRRD. Their readers take millimetres. */
#define ASSUMED_PER_METRE 1e3
/* Scans that resolve pores have voxels within a factor of about 30 of this. */
#define USUAL_VOXEL_METRES 5e-6
/* Sides that differ by more than this are likelier to come from a spacing that nobody set. */
#define MOST_ASPECT 10.0

void vf_image_reject_spacing(vf_image *image, const char *key, const char *text)
{
    image->voxel = (vf_voxel_size){0};
    vf_text_append(
        image->voxel.problem, sizeof image->voxel.problem,
        "%s is '%.80s', which is not a length for each axis with a decimal point and a known unit",
        key, text);
}

/* The likely unit is the one that brings the voxel nearest to the usual size. */
static void warn_of_assumed_unit(vf_image *image)
{
    static const char *const names[] = {"metres", "mm", "µm", "nm"};
    static const char *const typed[] = {"m", "mm", "um", "nm"};
    vf_voxel_size *voxel = &image->voxel;
    const double number = voxel->metres * ASSUMED_PER_METRE;
    const int likely = (int)fmin(fmax(round(log10(number / USUAL_VOXEL_METRES) / 3), 0), 3);
    vf_text_append(voxel->warning, sizeof voxel->warning,
                   "%s is %g with no unit, and is taken as mm, which makes the sample %g mm long "
                   "in x; ",
                   image->spacing.key, number, number * (double)image->size[0]);
    if (likely == 1)
        vf_text_append(voxel->warning, sizeof voxel->warning, "if that is wrong, give --voxel");
    else
        vf_text_append(voxel->warning, sizeof voxel->warning,
                       "the likely unit is %s: if so, give --voxel %g%s", names[likely], number,
                       typed[likely]);
}

void vf_image_set_spacing(vf_image *image, vf_spacing spacing)
{
    vf_voxel_size *voxel = &image->voxel;
    double low = INFINITY, high = 0, metres = 0, sides[3] = {0};
    bool is_default = true, has_unit = true;
    char listed[120] = "";
    for (int axis = 0; axis < spacing.axes; axis++) {
        if (axis > 0 && image->size[axis] == 1)
            continue;
        const double length = spacing.lengths[axis], per_metre = spacing.per_metre[axis];
        sides[axis] = metres = fabs(length) / (per_metre > 0 ? per_metre : ASSUMED_PER_METRE);
        low = isnan(metres) ? 0 : fmin(low, metres);
        high = fmax(high, metres);
        is_default &= fabs(length) == 1 && per_metre == 0;
        has_unit &= per_metre > 0;
        vf_text_append(listed, sizeof listed, "%s%.6g", axis ? " x " : "", length);
    }
    image->spacing = spacing;
    *voxel = (vf_voxel_size){0};
    if (is_default)
        return;
    const bool are_cubes = high <= (1 + VF_SPACINGS_EQUAL_WITHIN) * low;
    const bool lacks_a_side = spacing.axes == 2 && image->size[2] > 1;
    const bool is_credible = !spacing.is_only_a_ratio && !lacks_a_side && high <= MOST_ASPECT * low;
    if (!(low > 1e-50 && high < 1e50)) {
        vf_image_reject_spacing(image, spacing.key, listed);
    } else if (!are_cubes && !is_credible) {
        vf_text_append(voxel->problem, sizeof voxel->problem, "by %s its voxels are %s, which %s",
                       spacing.key, listed,
                       spacing.is_only_a_ratio ? "tells their shape but not their size"
                       : lacks_a_side          ? "leaves their depth open"
                                               : "is far from any scan's");
    } else if (!spacing.is_only_a_ratio) {
        voxel->metres = vf_decimal_round(are_cubes ? metres : low, 15);
        for (int axis = 0; axis < 3; axis++)
            voxel->sides[axis] =
                are_cubes || sides[axis] == 0 ? voxel->metres : vf_decimal_round(sides[axis], 15);
        vf_text_append(voxel->source, sizeof voxel->source, "%s%s%s", spacing.key,
                       has_unit ? "" : ", taken as mm",
                       lacks_a_side ? ", with z taken to equal x" : "");
        if (!has_unit)
            warn_of_assumed_unit(image);
    }
}

void vf_image_set_sides(vf_image *image, const char *key, const double sides[3], const char *unit)
{
    const double per_metre = unit ? vf_units_per_metre(unit, strlen(unit)) : 0;
    if (unit && per_metre == 0)
        vf_image_reject_spacing(image, "the unit of the spacing", unit);
    else
        vf_image_set_spacing(image, (vf_spacing){key,
                                                 3,
                                                 {sides[0], sides[1], sides[2]},
                                                 .per_metre = {per_metre, per_metre, per_metre}});
}

void vf_image_set_resolution(vf_image *image, double across, double down)
{
    if (across > 0 && down > 0)
        vf_image_set_spacing(image, (vf_spacing){"its resolution in x and y",
                                                 2,
                                                 {1, across / down},
                                                 .is_only_a_ratio = true});
}

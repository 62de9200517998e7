/* Finds where a sample lies in its image, and the grid that covers it. */
#include "image/sample/sample.h"

#include "base/units.h"
#include "image/reading.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_RESAMPLE 20.0

vf_status vf_cylinder_parse(vf_context *context, const char *text, vf_cylinder *cylinder)
{
    char *rest = (char *)text + strspn(text, " ");
    *cylinder = (vf_cylinder){.axis = tolower((unsigned char)*rest)};
    bool is_valid = cylinder->axis >= 'x' && cylinder->axis <= 'z';
    rest += is_valid;
    const bool is_inscribed = !rest[strspn(rest, " ")];
    double *const numbers[] = {&cylinder->centre[0], &cylinder->centre[1], &cylinder->radius};
    for (int i = 0; i < 3 && is_valid && !is_inscribed; i++) {
        const char *start = rest + strspn(rest, " ");
        is_valid = *start == (i ? ',' : ':');
        *numbers[i] = is_valid ? strtod_l(start + 1, &rest, vf_plain_locale()) : 0;
        is_valid = is_valid && rest != start + 1 && isfinite(*numbers[i]);
    }
    if (is_valid && !rest[strspn(rest, " ")] && (is_inscribed || cylinder->radius > 0))
        return VF_OK;
    return VF_FAIL(context, VF_BAD_INPUT,
                   "is '%.60s'; give an axis such as z, or with it a centre and a radius in "
                   "voxels, as in z:200,200,180",
                   text);
}

static vf_status check_voxel_sides(vf_context *context, const double sides[3])
{
    const bool is_given = sides[0] != 0 || sides[1] != 0 || sides[2] != 0;
    for (int axis = 0; axis < 3 && is_given; axis++)
        if (!(sides[axis] > 1e-100 && sides[axis] < 1e100))
            return VF_FAIL(context, VF_BAD_INPUT, "--voxel is %g m; give a length such as 5.345um",
                           sides[axis]);
    const double ratio =
        fmax(sides[0], fmax(sides[1], sides[2])) / fmin(sides[0], fmin(sides[1], sides[2]));
    if (is_given && ratio > MOST_RESAMPLE)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--voxel has sides that differ by a factor of %.3g, and the limit is %g; "
                       "check that each has its unit",
                       ratio, MOST_RESAMPLE);
    return VF_OK;
}

vf_status vf_sample_check_options(vf_context *context, const vf_sample_options *options)
{
    const vf_cylinder *cylinder = &options->cylinder;
    const bool is_chosen = options->pore_count == 1 && vf_range_is_open(options->pore[0]);
    for (size_t i = 0; i < options->pore_count && !is_chosen; i++)
        if (vf_range_is_open(options->pore[i]))
            return VF_FAIL(context, VF_BAD_INPUT,
                           "--pore has dark or bright among other items; give one of them alone");
    VF_TRY(vf_ranges_check_order(context, "--pore", options->pore,
                                 is_chosen ? 0 : options->pore_count));
    VF_TRY(vf_ranges_check_order(context, "--outside", options->outside, options->outside_count));
    if (!(options->porosity >= 0 && options->porosity < 1))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--porosity is %g; give a share between 0 and 1, such as 0.2 for 20%%",
                       options->porosity);
    if (options->porosity > 0 && !is_chosen)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--porosity chooses a threshold, so it needs --pore dark or --pore bright");
    if (options->resample != 0 &&
        !(options->resample >= VF_LEAST_RESAMPLE && options->resample <= MOST_RESAMPLE))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--resample is %g; give a factor from %g to %g, such as 2 for a finer grid "
                       "or 0.5 for a coarser one",
                       options->resample, VF_LEAST_RESAMPLE, MOST_RESAMPLE);
    if (cylinder->axis &&
        !(cylinder->axis >= 'x' && cylinder->axis <= 'z' && cylinder->radius >= 0 &&
          isfinite(cylinder->centre[0] + cylinder->centre[1] + cylinder->radius)))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--cylinder needs the axis x, y or z, and a radius above 0");
    return check_voxel_sides(context, options->voxel_sides);
}

/* The side along an axis of one voxel tells nothing, and counts as the smallest. */
static void find_aspect(vf_sample *sample)
{
    double *sides = sample->options.voxel_sides, smallest = INFINITY;
    if (sides[0] == 0)
        memcpy(sides, sample->image->voxel.sides, sizeof sample->image->voxel.sides);
    for (int axis = 0; axis < 3; axis++)
        if (sample->region.size[axis] > 1)
            smallest = fmin(smallest, sides[axis]);
    smallest = isfinite(smallest) ? smallest : sides[0];
    for (int axis = 0; axis < 3; axis++) {
        const bool is_longer = sample->region.size[axis] > 1 &&
                               sides[axis] > (1 + VF_SPACINGS_EQUAL_WITHIN) * smallest;
        sides[axis] = is_longer ? sides[axis] : smallest;
        sample->aspect[axis] = is_longer ? sides[axis] / smallest : 1;
    }
}

/* Returns the largest radius about the cylinder's centre that stays within a box. */
static double room_in(const vf_sample *sample, vf_extent box)
{
    const vf_cylinder *cylinder = &sample->options.cylinder;
    double room = INFINITY;
    for (int axis = 0, i = 0; axis < 3; axis++) {
        if (axis == cylinder->axis - 'x')
            continue;
        const double from_low = cylinder->centre[i++] - (double)box.begin[axis];
        room = fmin(room, fmin(from_low, (double)box.size[axis] - from_low) * sample->aspect[axis]);
    }
    return room;
}

static vf_status place_cylinder(vf_context *context, vf_sample *sample)
{
    vf_cylinder *cylinder = &sample->options.cylinder;
    const vf_image *image = sample->image;
    const bool is_inscribed = cylinder->radius == 0;
    for (int axis = 0, i = 0; axis < 3; axis++) {
        if (axis == cylinder->axis - 'x')
            continue;
        if (sample->region.size[axis] == 1)
            return VF_FAIL(context, VF_BAD_INPUT,
                           "--cylinder is along %c, but the sample is one voxel thick along %c",
                           cylinder->axis, 'x' + axis);
        if (is_inscribed)
            cylinder->centre[i++] =
                (double)sample->region.begin[axis] + (double)sample->region.size[axis] / 2;
    }
    if (is_inscribed)
        cylinder->radius = room_in(sample, sample->region);
    const double room = room_in(sample, vf_extent_at((int64_t[3]){0}, image->size));
    if (cylinder->radius <= room + 0.5)
        return VF_OK;
    char advice[80] = "its centre lies outside";
    if (room > 0)
        snprintf(advice, sizeof advice, "about that centre, a radius of up to %g fits", room);
    return VF_FAIL(context, VF_BAD_INPUT,
                   "--cylinder %c:%g,%g,%g reaches outside %s, which is %s; it is given in voxels, "
                   "and %s",
                   cylinder->axis, cylinder->centre[0], cylinder->centre[1], cylinder->radius,
                   image->name, vf_text_size(image->size).text, advice);
}

/* A tangent layer has so few voxels that it may be trimmed by chance, which changes nothing. */
vf_status vf_sample_inscribe_again(vf_context *context, vf_sample *sample)
{
    if (room_in(sample, sample->region) > sample->options.cylinder.radius - 1.5)
        return VF_OK;
    sample->options.cylinder.radius = 0;
    return place_cylinder(context, sample);
}

/* A rest of less than a cell is left out, so that cells are cubes. */
vf_status vf_sample_cover_region(vf_context *context, vf_sample *sample)
{
    vf_resampling *grid = &sample->grid;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t voxels = sample->region.size[axis];
        grid->step[axis] = voxels > 1 ? 1 / (sample->options.resample * sample->aspect[axis]) : 1;
        grid->step[axis] = fabs(grid->step[axis] - 1) < 1e-9 ? 1 : grid->step[axis];
        grid->size[axis] = (int64_t)((double)voxels / grid->step[axis] + 1e-6);
        if (voxels > 1 && grid->size[axis] < 2)
            return VF_FAIL(context, VF_BAD_INPUT,
                           "--resample %g leaves fewer than 2 cells along %c, which has %" PRId64
                           " voxels",
                           sample->options.resample, 'x' + axis, voxels);
    }
    sample->box = vf_extent_at((int64_t[3]){0}, grid->size);
    sample->options.crop = vf_crop_of_extent(sample->region);
    return vf_size_check(context, "the resampled image", grid->size);
}

vf_status vf_sample_locate(vf_context *context, vf_image *image, const vf_sample_options *options,
                           vf_sample *sample)
{
    *sample = (vf_sample){image, *options, .level_on_grid = NAN};
    VF_TRY(vf_sample_check_options(context, options));
    VF_TRY(vf_image_find_region(context, image, &options->crop, &sample->region));
    sample->untrimmed = sample->region;
    sample->options.resample = options->resample > 0 ? options->resample : 1;
    find_aspect(sample);
    VF_TRY(options->cylinder.axis ? place_cylinder(context, sample) : VF_OK);
    return vf_sample_cover_region(context, sample);
}

double vf_sample_voxel_size(const vf_sample *sample)
{
    const double *sides = sample->options.voxel_sides;
    return fmin(sides[0], fmin(sides[1], sides[2]));
}

double vf_sample_place(const vf_sample *sample, int axis, int64_t face)
{
    return (double)sample->region.begin[axis] + (double)sample->region.size[axis] / 2 +
           sample->grid.step[axis] * ((double)face - (double)sample->grid.size[axis] / 2);
}

vf_crop vf_sample_crop(const vf_sample *sample, vf_extent box)
{
    vf_crop crop = sample->options.crop;
    for (int axis = 0; axis < 3; axis++)
        if (box.size[axis] < sample->grid.size[axis]) {
            crop.begin[axis] = llround(vf_sample_place(sample, axis, box.begin[axis]));
            crop.end[axis] =
                llround(vf_sample_place(sample, axis, box.begin[axis] + box.size[axis]));
        }
    return crop;
}

vf_status vf_sample_filter(vf_context *context, const vf_sample *sample, vf_shown shown,
                           vf_image **chain)
{
    vf_region_filter plan = {sample->region, shown, .options = sample->options};
    plan.options.pore = vf_sample_pore(sample);
    memcpy(plan.aspect, sample->aspect, sizeof plan.aspect);
    return vf_filter_region(context, sample->image, &plan, chain);
}

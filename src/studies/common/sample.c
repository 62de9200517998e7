/* The options of a sample, and the checks of its voxel size. */
#include "studies/common/sample.h"

#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Scans of pores have voxels from an atom's size to a medical scanner's, in metres. */
#define MIN_USUAL_VOXEL 1e-10
#define MAX_USUAL_VOXEL 1e-3

#define OPTION(kind, member) VF_OPTION_FIELD(kind, vf_sample_options, member)

const vf_option vf_pore_option_rows[] = {
    {"--pore", "pore", "VALUES|dark|bright", "stored values that are pore: 0, or 1,2, or 0:89",
     OPTION(VF_OPTION_VALUE_LIST, pore), .count_offset = offsetof(vf_sample_options, pore_count)},
    {0}};

const vf_option vf_sample_option_rows[] = {
    {"--porosity", "porosity", "P", "set the threshold of dark or bright pores by it",
     OPTION(VF_OPTION_POSITIVE, porosity)},
    {"--denoise", "denoise", NULL, "smooth a grey scan's noise, and keep its edges",
     OPTION(VF_OPTION_SWITCH, denoise)},
    {"--voxel", "voxel_size", "LENGTH", "a voxel's side, such as 5.345um, or all three",
     OPTION(VF_OPTION_VOXEL_SIDES, voxel_sides)},
    {"--crop", "crop", "X0:X1,Y0:Y1,Z0:Z1", "take a part; half-open, from 0",
     OPTION(VF_OPTION_CROP, crop)},
    {"--cylinder", "cylinder", "x|y|z[:C1,C2,R]", "the sample is a round plug (default: inscribed)",
     OPTION(VF_OPTION_CYLINDER, cylinder)},
    {"--outside", "outside", "VALUES", "stored values that are no part of the sample",
     OPTION(VF_OPTION_VALUE_LIST, outside),
     .count_offset = offsetof(vf_sample_options, outside_count)},
    {"--trim", "trim", NULL, "cut off open layers at the faces", OPTION(VF_OPTION_SWITCH, trim)},
    {"--resample", "resample", "F", "make the grid F times finer, for the same surface",
     OPTION(VF_OPTION_POSITIVE, resample)},
    {0}};

vf_status vf_sample_options_take(vf_context *context, const vf_sample_options *given,
                                 vf_sample_options defaults, vf_sample_options *options)
{
    VF_TRY(vf_options_copy(context, given, options, sizeof *options));
    options->struct_size = sizeof *options;
    if (!options->pore || options->pore_count == 0) {
        options->pore = defaults.pore;
        options->pore_count = defaults.pore ? defaults.pore_count : 0;
    }
    options->outside_count = options->outside ? options->outside_count : 0;
    if (memcmp(&options->crop, &(vf_crop){0}, sizeof options->crop) == 0)
        options->crop = defaults.crop;
    const double *sides = options->voxel_sides;
    if (sides[0] == 0 && sides[1] == 0 && sides[2] == 0)
        memcpy(options->voxel_sides, defaults.voxel_sides, sizeof options->voxel_sides);
    return vf_sample_check_options(context, options);
}

void vf_warnings_add(vf_warnings *warnings, const char *format, ...)
{
    if (warnings->count == VF_COUNT(warnings->texts))
        return;
    va_list values;
    va_start(values, format);
    vsnprintf(warnings->texts[warnings->count++], sizeof warnings->texts[0], format, values);
    va_end(values);
}

vf_status vf_warning_issue(vf_context *context, const char *text, void *result,
                           const char *const **list, size_t *count)
{
    vf_warn(context, "%s", text);
    *list = vf_arena_append(context, result, *list, count, text, strlen(text) + 1);
    return *list ? VF_OK : VF_NO_MEMORY;
}

vf_status vf_warnings_issue(vf_context *context, vf_warnings *warnings, void *result,
                            const char *const **list, size_t *count)
{
    for (size_t i = 0; i < warnings->count; i++)
        VF_TRY(vf_warning_issue(context, warnings->texts[i], result, list, count));
    warnings->count = 0;
    return VF_OK;
}

static void question_voxel_size(const vf_image *image, const vf_sample_options *options,
                                vf_warnings *warnings)
{
    const double *sides = options->voxel_sides, voxel = fmin(sides[0], fmin(sides[1], sides[2]));
    double longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t end = options->crop.end[axis] ? options->crop.end[axis] : image->size[axis];
        longest = fmax(longest, sides[axis] * (double)(end - options->crop.begin[axis]));
    }
    if (voxel < MIN_USUAL_VOXEL || voxel > MAX_USUAL_VOXEL)
        vf_warnings_add(
            warnings,
            "the voxel size is %g m, which makes the sample %.3g m long; if that is wrong, so is "
            "k: a plain number is in metres, so give one such as 5e-6, or a length such as 5um",
            voxel, longest);
}

static bool are_alike(const double a[3], const double b[3])
{
    for (int axis = 0; axis < 3; axis++)
        if (fabs(a[axis] / b[axis] - 1) > VF_SPACINGS_EQUAL_WITHIN)
            return false;
    return true;
}

static bool is_cube(const double sides[3])
{
    return are_alike(sides, (double[]){sides[0], sides[0], sides[0]});
}

vf_status vf_sample_vet_voxel(vf_context *context, const vf_image *image,
                              const vf_sample_options *options, const char **source,
                              vf_warnings *warnings)
{
    const vf_voxel_size *header = &image->voxel;
    *source = options->voxel_sides[0] > 0 ? "--voxel" : header->metres > 0 ? header->source : NULL;
    if (image->warning[0])
        vf_warnings_add(warnings, "%s", image->warning);
    if (options->voxel_sides[0] == 0) {
        if (header->warning[0])
            vf_warnings_add(warnings, "%s", header->warning);
        return header->problem[0]
                   ? VF_FAIL(context, VF_BAD_INPUT,
                             "%s: %s. If the header is wrong, give --voxel, with one side or three",
                             image->name, header->problem)
                   : VF_OK;
    }
    question_voxel_size(image, options, warnings);
    if (header->problem[0])
        vf_warnings_add(warnings, "--voxel overrides the header, though %s", header->problem);
    else if (header->metres > 0 && is_cube(options->voxel_sides) && !is_cube(header->sides))
        vf_warnings_add(
            warnings, "--voxel overrides the header, though by %s its voxels are %g x %g x %g µm",
            header->source, 1e6 * header->sides[0], 1e6 * header->sides[1], 1e6 * header->sides[2]);
    else if (header->metres > 0 && !are_alike(header->sides, options->voxel_sides))
        vf_note(context, "--voxel overrides the %g µm of %s", 1e6 * header->metres, header->source);
    return VF_OK;
}

vf_status vf_phases_check_sample(vf_context *context, const vf_sample_options *options,
                                 const char *option)
{
    if (!options->denoise && !options->trim)
        return VF_OK;
    return VF_FAIL(context, VF_BAD_INPUT,
                   "%s tells only pore from solid, and not the phases of %s%s",
                   options->trim ? "--trim" : "--denoise", option,
                   options->trim ? "; cut off any open layers with --crop" : "");
}

void vf_phases_warn_of_coarsening(const vf_sample *sample, vf_warnings *warnings)
{
    if (sample->options.resample < 1)
        vf_warnings_add(
            warnings,
            "on this coarser grid, a layer of any phase that is under %.2g voxels thick "
            "may be lost or thickened; check the phases' shares",
            2 / sample->options.resample);
}

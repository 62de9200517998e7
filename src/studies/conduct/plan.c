/* Checks a conduction study's options, and reads its phases. */
#include "studies/conduct/plan.h"

#include "base/memory.h"
#include "base/units.h"
#include "image/census.h"
#include "image/reading.h"
#include "models/scalar/descent.h"
#include "studies/common/checkpoint.h"
#include "studies/conduct/schema.h"

#include <stdlib.h>
#include <string.h>

#define EXAMPLE "stored values and their conductivity, as in 1=0.5 or 2,3=1e-3 or 0:89=1"
/* The best phase has the smallest differences of potential, and past these they are lost. */
#define MOST_CONTRAST_F32 1e4
#define MOST_CONTRAST_F64 1e12

static vf_status add_phase(vf_context *context, const char *text, vf_conduct_plan *plan)
{
    const char *rest = NULL;
    char number[64], *end = number;
    VF_TRY(vf_phase_list_parse(context, &plan->phases, "--phase", text, EXAMPLE, &rest));
    const double value = vf_signs_simplify(rest, number, sizeof number)
                             ? strtod_l(number, &end, vf_plain_locale())
                             : 0;
    if (end == number || *end || !isfinite(value))
        return VF_FAIL(context, VF_BAD_INPUT, "--phase is '%.60s'; give %s, with no unit", text,
                       EXAMPLE);
    if (value < 0)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--phase %.60s has a negative conductivity; give 0 or more", text);
    plan->conductivity[plan->phases.count - 1] = value;
    plan->greatest = fmax(plan->greatest, value);
    return VF_OK;
}

/* Without an image, the phases are only parsed. With one, those that insulate are checked against
 * it like the others, and then left out. */
static vf_status read_phases(vf_context *context, vf_image *image, const vf_crop *crop,
                             vf_conduct_plan *plan)
{
    const vf_conduct_options *options = &plan->options;
    vf_phase_list *list = &plan->phases;
    for (size_t i = 0; i < options->phase_count; i++)
        VF_TRY(add_phase(context, options->phases[i], plan));
    if (plan->greatest == 0)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "no --phase conducts; give one a conductivity above 0");
    if (image && !plan->is_part) {
        VF_TRY(vf_phases_check(context, image, list->phases, list->count));
        vf_extent region;
        VF_TRY(vf_image_find_region(context, image, crop, &region));
        VF_TRY(vf_phases_require_present(context, image, region, list->phases, list->count));
    }
    list->count = list->range_count = 0;
    for (size_t i = 0; i < options->phase_count; i++) {
        VF_TRY(add_phase(context, options->phases[i], plan));
        if (plan->conductivity[list->count - 1] == 0)
            vf_phase_list_drop(list);
    }
    return VF_OK;
}

static vf_status choose_precision(vf_context *context, bool announces, vf_conduct_plan *plan)
{
    vf_conduct_options *options = &plan->options;
    double contrast = 1;
    for (size_t i = 0; i < plan->phases.count; i++)
        contrast = fmax(contrast, vf_decimal_round(plan->greatest / plan->conductivity[i], 12));
    const bool is_tight = options->tolerance < vf_descent_error_floor(VF_PRECISION_F32);
    if (options->precision == VF_PRECISION_DEFAULT) {
        plan->may_change_precision = !is_tight && contrast <= MOST_CONTRAST_F32;
        options->precision = plan->may_change_precision ? VF_PRECISION_F32 : VF_PRECISION_F64;
        if (announces && !plan->may_change_precision)
            vf_note(context, "using f64, since f32 cannot %s %g",
                    is_tight ? "reach --tol" : "hold a contrast of",
                    is_tight ? options->tolerance : contrast);
    }
    const bool is_single = options->precision == VF_PRECISION_F32;
    const char *name = vf_precision_name(options->precision);
    if (contrast > (is_single ? MOST_CONTRAST_F32 : MOST_CONTRAST_F64))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "the conductivities differ by a factor of %.3g, and %s holds %g; %s",
                       contrast, name, is_single ? MOST_CONTRAST_F32 : MOST_CONTRAST_F64,
                       is_single ? "use --precision f64"
                                 : "leave the poorest phase out, so that it insulates");
    if (options->tolerance < vf_descent_error_floor(options->precision))
        return VF_FAIL(context, VF_BAD_INPUT, "%s cannot reach --tol %g; give %g or more%s", name,
                       options->tolerance, vf_descent_error_floor(options->precision),
                       is_single ? ", or --precision f64" : "");
    return VF_OK;
}

static vf_status check_values(vf_context *context, const vf_conduct_options *options)
{
    if (!vf_ends_name(options->ends) || !vf_sides_name(options->sides) ||
        !vf_precision_name(options->precision) ||
        options->axes > (VF_AXIS_X | VF_AXIS_Y | VF_AXIS_Z))
        return VF_FAIL(context, VF_BAD_INPUT, "ends, sides, precision or axes has no such value");
    if (options->precision == VF_PRECISION_F16)
        return VF_FAIL(context, VF_BAD_INPUT, "f16 cannot hold a potential; use --precision f32");
    if (!(options->tolerance >= 0 && options->tolerance < 1))
        return VF_FAIL(context, VF_BAD_INPUT, "--tol is %g; give a relative error such as 1e-4",
                       options->tolerance);
    if (options->max_iterations < 0)
        return VF_FAIL(context, VF_BAD_INPUT, "--max-iterations is below 1");
    return vf_checkpoint_options_check(context, options->checkpoint_path,
                                       options->checkpoint_seconds);
}

static vf_status take_options(vf_context *context, vf_image *image, const vf_conduct_options *given,
                              vf_conduct_plan *plan, vf_sample_options *sample)
{
    vf_conduct_options *options = &plan->options;
    VF_TRY(vf_options_copy(context, given, options, sizeof *options));
    options->phase_count = options->phases ? options->phase_count : 0;
    VF_TRY(check_values(context, options));
    vf_options_fill_defaults(vf_conduct_option_fields, options);
    VF_TRY(vf_sample_options_take(context, options->sample, (vf_sample_options){0}, sample));
    if (options->phase_count > 0 && sample->pore_count > 0)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "give --pore or --phase, not both; --pore 0 is the same as --phase 0=1");
    if (options->phase_count > 0) {
        VF_TRY(read_phases(context, image, &sample->crop, plan));
        sample->pore = plan->phases.ranges;
        sample->pore_count = plan->phases.range_count;
    } else {
        plan->conductivity[0] = plan->greatest = 1;
    }
    VF_TRY(plan->phases.count > 1 ? vf_phases_check_sample(context, sample, "--phase") : VF_OK);
    return choose_precision(context, image && !plan->is_part, plan);
}

vf_status vf_conduct_check_options(vf_context *context, const vf_conduct_options *options,
                                   vf_precision *precision)
{
    vf_conduct_plan *plan = NULL;
    vf_sample_options sample;
    VF_TRY(VF_ALLOCATE(context, plan, 1, "a study"));
    const vf_status status = take_options(context, NULL, options, plan, &sample);
    *precision = plan->options.precision;
    free(plan);
    return status;
}

vf_status vf_conduct_plan_make(vf_context *context, vf_image *image,
                               const vf_conduct_options *given, const vf_sample *sample,
                               vf_conduct_plan *plan)
{
    vf_sample_options wanted;
    const char *voxel_source = NULL;
    memset(plan, 0, sizeof *plan);
    plan->is_part = sample;
    VF_TRY(take_options(context, image, given, plan, &wanted));
    VF_TRY(vf_sample_vet_voxel(context, image, &wanted, &voxel_source, &plan->warnings));
    if (wanted.pore_count == 0) {
        vf_extent region;
        VF_TRY(vf_image_find_region(context, image, &wanted.crop, &region));
        return vf_census_refuse(context, image, region,
                                "say which stored values conduct, with --pore or --phase");
    }
    if (sample) {
        plan->sample = *sample;
    } else {
        VF_TRY(vf_sample_define(context, image, &wanted, &plan->sample));
        vf_sample_announce(context, &plan->sample, &plan->warnings);
    }
    return vf_faces_choose_axes(context, &plan->sample, &plan->options.axes);
}

vf_job vf_conduct_job(const vf_conduct_plan *plan)
{
    return (vf_job){plan->options.precision, .takes_fields = vf_conduct_takes_fields(plan),
                    .is_conduction = true, .has_phases = plan->phases.count > 1};
}

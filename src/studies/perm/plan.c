/* A permeability study's options, checked and with their defaults filled in. */
#include "studies/perm/plan.h"

#include "base/text.h"
#include "base/units.h"
#include "image/reading.h"
#include "models/flow/steady/steady.h"
#include "studies/common/checkpoint.h"
#include "studies/perm/schema.h"

#include <inttypes.h>
#include <math.h>

#define MAX_REFINE 1000
#define MIN_REYNOLDS 1e-3
#define MAX_REYNOLDS 1e4
#define MIN_VISCOSITY 1e-4
#define MAX_VISCOSITY 100.0

vf_status vf_perm_sample_options(vf_context *context, const vf_perm_options *options,
                                 vf_sample_options *sample)
{
    const double side = options->voxel_size;
    const vf_sample_options own = {.pore = options->pore,
                                   .pore_count = options->pore_count,
                                   .crop = options->crop,
                                   .voxel_sides = {side, side, side}};
    return vf_sample_options_take(context, options->sample, own, sample);
}

vf_status vf_perm_check_options(vf_context *context, const vf_perm_options *options)
{
    if (!vf_ends_name(options->ends) || !vf_sides_name(options->sides) ||
        !vf_precision_name(options->precision) || !vf_solver_name(options->solver) ||
        options->axes > (VF_AXIS_X | VF_AXIS_Y | VF_AXIS_Z))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "ends, sides, precision, solver or axes has no such value");
    if (options->precision == VF_PRECISION_F16)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "f16 cannot reach any --tol: slow flow is lost in the rounding of its "
                       "pressure; use --precision f32");
    if (!(options->tolerance >= 0 && options->tolerance < 1))
        return VF_FAIL(context, VF_BAD_INPUT, "--tol is %g; give a relative error such as 1e-3",
                       options->tolerance);
    if (options->max_steps < 0)
        return VF_FAIL(context, VF_BAD_INPUT, "--max-steps is %" PRId64 "; give 1 or more",
                       options->max_steps);
    vf_sample_options sample;
    VF_TRY(vf_perm_sample_options(context, options, &sample));
    VF_TRY(vf_micro_parse(context, options, &sample, &(vf_micro){0}));
    if (options->uncertainty && (options->refine > 1 || options->extrapolate))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--uncertainty is for the scan of a smooth surface, and %s for an object "
                       "made of boxes; to give a scan a finer grid, use --resample 2",
                       options->extrapolate ? "--extrapolate" : "--refine");
    if ((options->reynolds_count && !options->reynolds) ||
        !(options->density >= 0 && isfinite(options->density)))
        return VF_FAIL(context, VF_BAD_INPUT, "reynolds or density is not valid");
    for (size_t i = 0; i < options->reynolds_count; i++)
        if (!(options->reynolds[i] >= MIN_REYNOLDS && options->reynolds[i] <= MAX_REYNOLDS))
            return VF_FAIL(context, VF_BAD_INPUT, "--reynolds has %g; give %g to %g",
                           options->reynolds[i], MIN_REYNOLDS, MAX_REYNOLDS);
    if (options->reynolds_count && (options->micro_count || options->depth > 0))
        return VF_FAIL(
            context, VF_BAD_INPUT,
            "--reynolds is for resolved pores, and knows nothing of the inertia within %s",
            options->micro_count ? "--micro" : "--depth");
    if (options->refine < 0 || options->refine > MAX_REFINE)
        return VF_FAIL(context, VF_BAD_INPUT, "--refine is %" PRId64 "; give 1 to %d",
                       options->refine, MAX_REFINE);
    VF_TRY(vf_checkpoint_options_check(context, options->checkpoint_path,
                                       options->checkpoint_seconds));
    if (!(options->fluid_viscosity >= 0 && options->pressure_gradient >= 0 &&
          isfinite(options->fluid_viscosity + options->pressure_gradient)))
        return VF_FAIL(context, VF_BAD_INPUT, "--viscosity and --gradient must be above 0");
    const double viscosity = options->lattice_viscosity;
    if (!(viscosity == 0 || (viscosity >= MIN_VISCOSITY && viscosity <= MAX_VISCOSITY)))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--lattice-viscosity is %g; give %g to %g, or leave it out", viscosity,
                       MIN_VISCOSITY, MAX_VISCOSITY);
    return VF_OK;
}

vf_precision vf_perm_first_precision(const vf_perm_options *options)
{
    if (options->precision != VF_PRECISION_DEFAULT)
        return options->precision;
    const bool tight =
        options->tolerance > 0 && options->tolerance < vf_steady_error_floor(VF_PRECISION_F32);
    return tight ? VF_PRECISION_F64 : VF_PRECISION_F32;
}

/* A tolerance out of the precision's reach is allowed with a step limit, to run to that limit. */
static vf_status choose_precision(vf_context *context, bool has_step_limit,
                                  vf_perm_options *options)
{
    if (options->precision == VF_PRECISION_DEFAULT) {
        options->precision = vf_perm_first_precision(options);
        if (options->precision == VF_PRECISION_F64)
            vf_note(context, "using f64, since f32 cannot reach --tol %g", options->tolerance);
    }
    const double floor = vf_steady_error_floor(options->precision);
    if (options->tolerance < floor && !has_step_limit)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s cannot reach --tol %g; give %g or more%s, or a --max-steps to run to",
                       vf_precision_name(options->precision), options->tolerance, floor,
                       options->precision == VF_PRECISION_F32 ? ", or --precision f64" : "");
    return VF_OK;
}

static vf_status check_units(vf_context *context, bool names_fluid, vf_perm_plan *plan)
{
    const bool takes_fields = vf_perm_plan_takes_fields(plan);
    if (!plan->voxel_source && names_fluid)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--viscosity and --gradient need a voxel size; give --voxel");
    if (!plan->voxel_source && takes_fields)
        vf_warnings_add(&plan->warnings, "without --voxel the fields are not in SI units: the "
                                         "voxel, the viscosity and the gradient are 1");
    if (!takes_fields && names_fluid && !plan->options.reynolds_count)
        vf_warnings_add(&plan->warnings, "--viscosity and --gradient are ignored without --out: "
                                         "they scale the fields, and k does not depend on them");
    return VF_OK;
}

static vf_status choose_axes(vf_context *context, vf_perm_plan *plan)
{
    vf_perm_options *options = &plan->options;
    const int cylinder = plan->sample.options.cylinder.axis;
    if (options->tensor && vf_sample_has_outside(&plan->sample))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--tensor needs flow between all three pairs of faces, so the sample must "
                       "be a box; in place of %s, --crop one from within it",
                       cylinder ? "--cylinder" : "--outside");
    if (options->tensor && options->axes && options->axes != vf_sample_long_axes(&plan->sample))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--tensor needs the flow along every axis; leave out --axis");
    VF_TRY(vf_faces_choose_axes(context, &plan->sample, &options->axes));
    const unsigned across = options->axes & ~vf_sample_long_axes(&plan->sample);
    if (options->depth > 0 && across)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "with --depth, nothing can flow along %c, which would cross the floor and "
                       "the lid; give another --axis",
                       'x' + __builtin_ctz(across));
    return VF_OK;
}

static vf_status take_sample(vf_context *context, vf_image *image, const vf_sample *sample,
                             vf_perm_plan *plan)
{
    vf_perm_options *options = &plan->options;
    vf_sample_options wanted;
    VF_TRY(vf_perm_sample_options(context, options, &wanted));
    VF_TRY(vf_micro_parse(context, options, &wanted, &plan->micro));
    const vf_phase_list *list = &plan->micro.phases;
    if (list->count > 0 && !sample) {
        VF_TRY(vf_phases_check(context, image, list->phases, list->count));
        vf_extent region;
        VF_TRY(vf_image_find_region(context, image, &wanted.crop, &region));
        VF_TRY(vf_phases_require_present(context, image, region, list->phases, list->count));
    }
    VF_TRY(vf_sample_vet_voxel(context, image, &wanted, &plan->voxel_source, &plan->warnings));
    if (sample) {
        plan->sample = *sample;
        plan->is_part = true;
    } else {
        VF_TRY(vf_sample_define(context, image, &wanted, &plan->sample));
        vf_sample_announce(context, &plan->sample, &plan->warnings);
    }
    options->voxel_size = vf_sample_voxel_size(&plan->sample);
    options->crop = vf_sample_crop(&plan->sample, plan->sample.box);
    if (!sample && options->depth == 0 &&
        __builtin_popcount(vf_sample_long_axes(&plan->sample)) < 3)
        vf_note(context, "a 2D image is taken as infinitely deep; for a micromodel, give --depth");
    return vf_micro_scale(context, options, &plan->sample, &plan->micro);
}

static vf_status suit_precision_to_drag(vf_context *context, vf_perm_plan *plan)
{
    vf_perm_options *options = &plan->options;
    const double cell = vf_perm_plan_cell(plan, options->refine);
    const double least = vf_decimal_round(vf_micro_least_permeability(&plan->micro), 12);
    if (plan->may_change_precision && least < VF_LEAST_PERMEABILITY_F32 * cell * cell) {
        options->precision = VF_PRECISION_F64;
        plan->may_change_precision = false;
        if (!plan->is_part)
            vf_note(context, "using f64, since f32 cannot hold a permeability of %.3g voxel²",
                    least);
    }
    const bool is_single = options->precision == VF_PRECISION_F32;
    const double limit =
        cell * cell * (is_single ? VF_LEAST_PERMEABILITY_F32 : VF_LEAST_PERMEABILITY_F64);
    if (least >= limit)
        return VF_OK;
    return VF_FAIL(
        context, VF_BAD_INPUT,
        "the drag is that of a permeability of %.3g voxel², and %s holds %.3g or more; %s", least,
        vf_precision_name(options->precision), limit,
        is_single ? "use --precision f64"
                  : "check its unit, or leave so tight a phase out as solid");
}

vf_status vf_perm_plan_make(vf_context *context, vf_image *image, const vf_perm_options *given,
                            const vf_sample *sample, vf_perm_plan *plan)
{
    vf_perm_options *options = &plan->options;
    *plan = (vf_perm_plan){0};
    VF_TRY(vf_options_copy(context, given, options, sizeof *options));
    VF_TRY(vf_perm_check_options(context, options));
    const bool has_step_limit = options->max_steps > 0;
    const bool names_fluid = options->fluid_viscosity > 0 || options->pressure_gradient > 0;
    vf_options_fill_defaults(vf_perm_option_fields, options);
    const bool precision_is_open = options->precision == VF_PRECISION_DEFAULT;
    VF_TRY(choose_precision(context, has_step_limit, options));
    plan->may_change_precision = precision_is_open && options->precision == VF_PRECISION_F32;
    plan->insists_on_f64 = options->precision == VF_PRECISION_F64;
    options->settle_field |= vf_perm_plan_takes_fields(plan);
    VF_TRY(take_sample(context, image, sample, plan));
    VF_TRY(suit_precision_to_drag(context, plan));
    VF_TRY(choose_axes(context, plan));
    return check_units(context, names_fluid, plan);
}

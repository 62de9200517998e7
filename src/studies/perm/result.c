/* The result of a permeability study: its making, its warnings and its end. */
#include "studies/perm/result.h"

#include "base/arena.h"
#include "base/units.h"
#include "studies/perm/schema.h"

#include <math.h>
#include <string.h>

static void record_settings(const vf_perm_plan *plan, vf_perm_result *result)
{
    const vf_perm_options *options = &plan->options;
    const vf_image *image = plan->sample.image;
    *result = (vf_perm_result){.voxel_size = options->voxel_size > 0 ? options->voxel_size : NAN,
                               .ends = options->ends,
                               .sides = options->sides,
                               .tolerance = options->tolerance,
                               .has_tensor = vf_perm_plan_has_tensor(plan),
                               .refine = options->refine,
                               .solver = options->solver,
                               .extrapolate = options->extrapolate,
                               .format = image->format,
                               .type = image->type,
                               .big_endian = image->big_endian,
                               .offset = image->offset,
                               .crop = options->crop,
                               .max_steps = options->max_steps,
                               .settle_field = options->settle_field,
                               .has_fields = vf_perm_plan_takes_fields(plan),
                               .fluid_viscosity = options->fluid_viscosity,
                               .pressure_gradient = options->pressure_gradient,
                               .depth = options->depth > 0 ? options->depth : NAN};
    vf_size_refine(plan->sample.box.size, options->refine, result->field_size);
    if (result->has_tensor)
        result->tensor_method = vf_perm_plan_is_periodic(plan) ? "periodic" : "interior means";
    result->tensor_asymmetry = NAN;
    for (int i = 0; i < 3; i++) {
        result->size[i] = result->crop.end[i] - result->crop.begin[i];
        result->principal_voxel2[i] = result->principal_m2[i] = result->principal_mD[i] = NAN;
        for (int j = 0; j < 3; j++)
            result->tensor_voxel2[i][j] = result->tensor_m2[i][j] = result->tensor_mD[i][j] =
                result->principal_axes[i][j] = NAN;
    }
}

vf_status vf_perm_result_create(vf_context *context, const vf_perm_plan *plan,
                                vf_perm_result **made)
{
    vf_perm_result *result = *made = vf_arena_create(context, sizeof *result);
    if (!result)
        return VF_NO_MEMORY;
    record_settings(plan, result);
    result->ranks = vf_context_ranks(context);
    result->threads = context->threads;
    result->image = vf_arena_text(context, result, plan->sample.image->name);
    const char *dataset = plan->sample.image->dataset;
    if (*dataset && !(result->dataset = vf_arena_text(context, result, dataset)))
        return VF_NO_MEMORY;
    vf_perm_options *options = vf_arena_copy(context, result, &plan->options, sizeof *options);
    result->voxel_source =
        plan->voxel_source ? vf_arena_text(context, result, plan->voxel_source) : NULL;
    if (!result->image || !options || (plan->voxel_source && !result->voxel_source))
        return VF_NO_MEMORY;
    options->struct_size = sizeof *options;
    VF_TRY(vf_options_keep(context, result, vf_perm_option_fields, options));
    result->options = options;
    return vf_perm_result_warn_all(context, result, &plan->warnings);
}

/* The result's pores are the open ones alone, as they were given. */
static vf_status describe_micro(vf_context *context, const vf_micro *micro, const vf_volume *labels,
                                const vf_sample_masks *masks, vf_perm_result *result)
{
    vf_sample_options *sample = (vf_sample_options *)result->sample->options;
    const vf_value_range *values = sample->pore;
    double shares[VF_MAX_PHASES];
    VF_TRY(vf_micro_measure(context, micro, labels, &masks->pores, masks->cells, &result->porosity,
                            shares));
    sample->pore_count = micro->first ? micro->phases.phases[0].range_count : 0;
    values += sample->pore_count;
    for (size_t i = micro->first; i < micro->phases.count; i++) {
        const double k = micro->permeability[i];
        const vf_micro_phase phase = {values,
                                      micro->phases.phases[i].range_count,
                                      k,
                                      k * result->voxel_size * result->voxel_size /
                                          VF_M2_PER_MILLIDARCY,
                                      micro->porosity[i],
                                      shares[i]};
        VF_TRY(VF_LIST_ADD(context, result, micro, micro_count, phase));
        values += phase.value_count;
    }
    return VF_OK;
}

vf_status vf_perm_result_describe(vf_context *context, const vf_perm_plan *plan,
                                  const vf_sample_masks *masks, const vf_volume *labels,
                                  vf_perm_result *result)
{
    vf_perm_options *options = (vf_perm_options *)result->options;
    result->porosity = masks->porosity;
    VF_TRY(vf_sample_summarise(context, result, &plan->sample,
                               masks->cells / vf_voxel_count(masks->box.size), &result->sample));
    VF_TRY(labels ? describe_micro(context, &plan->micro, labels, masks, result) : VF_OK);
    options->sample = result->sample->options;
    result->pore = options->pore = options->sample->pore;
    result->pore_count = options->pore_count = options->sample->pore_count;
    return VF_OK;
}

vf_status vf_perm_result_warn_all(vf_context *context, vf_perm_result *result,
                                  const vf_warnings *warnings)
{
    vf_warnings copy = *warnings;
    return vf_warnings_issue(context, &copy, result, &result->warnings, &result->warning_count);
}

vf_status vf_perm_result_warn(vf_context *context, vf_perm_result *result, const char *text)
{
    return vf_warning_issue(context, text, result, &result->warnings, &result->warning_count);
}

const float *vf_perm_result_field(const vf_perm_result *result, int axis, bool velocity)
{
    const vf_perm_axis *along = axis >= 0 && axis < 3 ? result->axis[axis] : NULL;
    return !along ? NULL : velocity ? along->velocity : along->pressure;
}

void vf_perm_result_free(vf_perm_result *result)
{
    vf_arena_free(result);
}

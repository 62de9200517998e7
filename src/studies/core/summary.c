/* Picks the main figures of a core analysis out of its parts. */
#include "studies/core/summary.h"

#include "base/arena.h"
#include "studies/common/sample.h"

#include <stdlib.h>
#include <string.h>

static const json_t *axis_of(const json_t *parts, const char *part, int axis)
{
    return json_object_get(json_object_get(json_object_get(parts, part), "axes"),
                           vf_json_axis_key(axis));
}

static vf_status add_axes(vf_context *context, const json_t *parts, vf_core_result *result)
{
    for (int axis = 0; axis < 3; axis++) {
        const json_t *flow = axis_of(parts, "permeability", axis);
        const double factor =
            vf_json_get_number(axis_of(parts, "conduction", axis), "formation_factor");
        const vf_core_axis along = {
            vf_json_get_number(flow, "k_mD"),
            vf_json_get_number(flow, "k_low_mD"),
            vf_json_get_number(flow, "k_high_mD"),
            factor,
            -log(factor) / log(result->porosity),
            vf_json_get_number(axis_of(parts, "pores", axis), "critical_radius_m")};
        if (flow && !(result->axis[axis] = vf_arena_copy(context, result, &along, sizeof along)))
            return VF_NO_MEMORY;
    }
    return VF_OK;
}

/* The sub-cubes' warnings are about cubes that were made small on purpose, and are left out. */
static vf_status add_warnings(vf_context *context, const json_t *parts, vf_core_result *result)
{
    static const char *const names[] = {"pores", "permeability", "conduction", "drainage"};
    for (size_t part = 0; part < VF_COUNT(names); part++) {
        const json_t *texts = json_object_get(json_object_get(parts, names[part]), "warnings");
        for (size_t i = 0; i < json_array_size(texts); i++) {
            const char *text = json_string_value(json_array_get(texts, i));
            bool is_new = true;
            for (size_t j = 0; j < result->warning_count; j++)
                is_new &= strcmp(text, result->warnings[j]) != 0;
            if (is_new)
                VF_TRY(vf_warning_issue(context, text, result, &result->warnings,
                                        &result->warning_count));
        }
    }
    return VF_OK;
}

static double exponent_of(const json_t *drainage, const char *key)
{
    return vf_json_get_number(json_object_get(drainage, key), "exponent");
}

vf_status vf_core_summarise(vf_context *context, const json_t *parts, vf_core_result **made)
{
    const json_t *pores = json_object_get(parts, "pores"),
                 *drainage = json_object_get(parts, "drainage");
    vf_core_result *result = *made = vf_arena_create(context, sizeof *result);
    if (!result)
        return VF_NO_MEMORY;
    char *text = json_dumps(parts, JSON_COMPACT);
    *result = (vf_core_result){
        vf_arena_text(context, result, vf_json_get_text(pores, "image")),
        vf_json_get_number(pores, "voxel_m"),
        vf_json_get_number(pores, "porosity"),
        vf_json_get_number(pores, "connected_porosity"),
        vf_json_get_number(pores, "specific_surface_per_m"),
        vf_json_get_number(pores, "median_radius_m"),
        .rev_side_m =
            vf_json_get_number(json_object_get(json_object_get(parts, "rev"), "verdict"), "side_m"),
        .breakthrough_pc = vf_json_get_number(drainage, "breakthrough_pc_Pa"),
        .residual_wetting = vf_json_get_number(drainage, "residual_wetting"),
        .residual_non_wetting = vf_json_get_number(drainage, "residual_non_wetting"),
        .corey_wetting = exponent_of(drainage, "corey_wetting"),
        .corey_non_wetting = exponent_of(drainage, "corey_non_wetting"),
        .archie = exponent_of(drainage, "archie"),
        .drainage_axis = vf_json_get_text(drainage, "axis")[0] - 'x',
        .parts_json = text ? vf_arena_text(context, result, text) : NULL};
    free(text);
    if (!result->image || !result->parts_json)
        return VF_FAIL(context, VF_NO_MEMORY, "not enough memory for the results");
    VF_TRY(add_axes(context, parts, result));
    return add_warnings(context, parts, result);
}

/* The options and the results of a core analysis. Its flags, help, JSON and Python bindings follow
 * from these tables. */
#include "studies/core/schema.h"

#include "studies/drain/schema.h"

static const vf_option option_rows[] = {
    {VF_OPTION_SAMPLE(vf_core_options)},
    {"--out", "out", "DIR", "write the report there, and resume from it",
     VF_OPTION_FIELD(VF_OPTION_PATH, vf_core_options, out_folder)},
    VF_OPTION_DISPLACEMENT_ROWS(vf_core_options),
    {0}};

vf_option_table vf_core_option_table = {vf_pore_option_rows, vf_open_option_rows,
                                        vf_sample_option_rows, option_rows, NULL};

#define AXIS(member) VF_RESULT_FIELD(vf_core_axis, member)
#define RESULT(member) VF_RESULT_FIELD(vf_core_result, member)

static json_t *axes_of(const void *record)
{
    static const vf_result_row rows[] = {{"k_mD", AXIS(k_mD)},
                                         {"k_low_mD", AXIS(k_low_mD)},
                                         {"k_high_mD", AXIS(k_high_mD)},
                                         {"formation_factor", AXIS(formation_factor)},
                                         {"cementation_exponent", AXIS(cementation_exponent)},
                                         {"critical_radius_m", AXIS(critical_radius_m)},
                                         {0}};
    return vf_results_axes(rows, ((const vf_core_result *)record)->axis);
}

static json_t *warnings_of(const void *record)
{
    const vf_core_result *result = record;
    return vf_json_texts(result->warnings, result->warning_count);
}

static json_t *parts_of(const void *record)
{
    return json_loads(((const vf_core_result *)record)->parts_json, 0, NULL);
}

static const vf_result_row seconds_rows[] = {{"total", RESULT(total_seconds)}, {0}};

const vf_result_row vf_core_result_rows[] = {
    {"image", RESULT(image)},
    {"voxel_m", RESULT(voxel_size)},
    {"porosity", RESULT(porosity)},
    {"connected_porosity", RESULT(connected_porosity)},
    {"specific_surface_per_m", RESULT(specific_surface_per_m)},
    {"median_radius_m", RESULT(median_radius_m)},
    {"axes", .write = axes_of},
    {"rev_side_m", RESULT(rev_side_m)},
    {"breakthrough_pc_Pa", RESULT(breakthrough_pc)},
    {"residual_wetting", RESULT(residual_wetting)},
    {"residual_non_wetting", RESULT(residual_non_wetting)},
    {"corey_wetting_exponent", RESULT(corey_wetting)},
    {"corey_non_wetting_exponent", RESULT(corey_non_wetting)},
    {"saturation_exponent", RESULT(archie)},
    {"resumed_parts", RESULT(resumed_parts)},
    {"seconds", .rows = seconds_rows},
    {"warnings", .write = warnings_of},
    {"parts", .write = parts_of},
    {0}};

char *vf_core_result_json(const vf_core_result *result)
{
    return vf_results_document(vf_core_result_rows, result);
}

/* The options and the results of a study of pores. Its flags, help, JSON and Python bindings follow
 * from these tables. */
#include "studies/pores/schema.h"

static const vf_option option_rows[] = {
    {VF_OPTION_SAMPLE(vf_pores_options)}, VF_OPTION_FIELD_ROWS(vf_pores_options), {0}};

vf_option_table vf_pores_option_table = {vf_pore_option_rows, vf_open_option_rows,
                                         vf_sample_option_rows, option_rows, NULL};

#define AXIS(member) VF_RESULT_FIELD(vf_pores_axis, member)
#define RESULT(member) VF_RESULT_FIELD(vf_pores_result, member)

static json_t *profile_of(const void *record)
{
    const vf_pores_axis *axis = record;
    return vf_json_numbers(axis->profile, axis->profile_count, 1);
}

static json_t *axes_of(const void *record)
{
    static const vf_result_row rows[] = {{"connected_porosity", AXIS(connected_porosity)},
                                         {"critical_radius_voxels", AXIS(critical_radius)},
                                         {"critical_radius_m", AXIS(critical_radius_m)},
                                         {"profile", .write = profile_of},
                                         {0}};
    return vf_results_axes(rows, ((const vf_pores_result *)record)->axis);
}

static json_t *sizes_of(const void *record)
{
    static const vf_result_row rows[] = {{"radius_voxels", VF_RESULT_FIELD(vf_pore_size, radius)},
                                         {"radius_m", VF_RESULT_FIELD(vf_pore_size, radius_m)},
                                         {"share", VF_RESULT_FIELD(vf_pore_size, share)},
                                         {0}};
    const vf_pores_result *result = record;
    return vf_results_list(rows, result->sizes, result->size_count);
}

static json_t *values_of(const void *record)
{
    return vf_json_numbers(((const vf_label_contact *)record)->values, 2, 1);
}

static json_t *contacts_of(const void *record)
{
    static const vf_result_row rows[] = {{"values", .write = values_of},
                                         {"area_voxel2", VF_RESULT_FIELD(vf_label_contact, area)},
                                         {"area_m2", VF_RESULT_FIELD(vf_label_contact, area_m2)},
                                         {0}};
    const vf_pores_result *result = record;
    return vf_results_list(rows, result->contacts, result->contact_count);
}

static json_t *pore_of(const void *record)
{
    const vf_sample_options *options = ((const vf_pores_result *)record)->sample->options;
    return vf_json_ranges(options->pore, options->pore_count);
}

static json_t *warnings_of(const void *record)
{
    const vf_pores_result *result = record;
    return vf_json_texts(result->warnings, result->warning_count);
}

static const vf_result_row seconds_rows[] = {{"total", RESULT(total_seconds)}, {0}};

const vf_result_row vf_pores_result_rows[] = {
    VF_RESULT_SAMPLE_ROWS(vf_pores_result),
    {"pore", .write = pore_of},
    {"connected_porosity", RESULT(connected_porosity)},
    {"isolated_porosity", RESULT(isolated_porosity)},
    {"closed_porosity", RESULT(closed_porosity)},
    {"surface_voxel2", RESULT(surface)},
    {"surface_m2", RESULT(surface_m2)},
    {"specific_surface_per_voxel", RESULT(specific_surface)},
    {"specific_surface_per_m", RESULT(specific_surface_per_m)},
    {"contacts", .write = contacts_of},
    {"euler", RESULT(euler)},
    {"euler_by_corners", RESULT(euler_by_corners)},
    {"median_radius_voxels", RESULT(median_radius)},
    {"median_radius_m", RESULT(median_radius_m)},
    {"threads", RESULT(threads)},
    {"seconds", .rows = seconds_rows},
    {"sizes", .write = sizes_of},
    {"axes", .write = axes_of},
    {"warnings", .write = warnings_of},
    {0}};

char *vf_pores_result_json(const vf_pores_result *result)
{
    return vf_results_document(vf_pores_result_rows, result);
}

/* The options and the results of a drainage study. Its flags, help, defaults, JSON and Python
 * bindings follow from these tables. */
#include "studies/drain/schema.h"

/* ---- Options ---- */

/* Molten metals reach about 2 N/m. */
#define MOST_TENSION 3.0

static const vf_option sample_rows[] = {{VF_OPTION_SAMPLE(vf_drain_options)}, {0}};
static const vf_option option_rows[] = {
    VF_OPTION_DISPLACEMENT_ROWS(vf_drain_options),
    {"--relperm", "relperm", NULL, "also find kr and the resistivity index",
     VF_OPTION_FIELD(VF_OPTION_SWITCH, vf_drain_options, relperm), .marks = VF_OPTION_REPORTED},
    VF_OPTION_FIELD_ROWS(vf_drain_options),
    {0}};

vf_option_table vf_drain_option_table = {vf_pore_option_rows,   vf_open_option_rows,
                                         vf_sample_option_rows, sample_rows,
                                         option_rows,           NULL};
vf_option_table vf_drain_option_fields = {option_rows, NULL};

vf_status vf_drain_options_take(vf_context *context, const vf_drain_options *given,
                                vf_drain_options *options)
{
    VF_TRY(vf_options_copy(context, given, options, sizeof *options));
    options->struct_size = sizeof *options;
    vf_options_fill_defaults(vf_drain_option_fields, options);
    if (options->axis > VF_AXIS_Z || __builtin_popcount(options->axis) > 1)
        return VF_FAIL(context, VF_BAD_INPUT, "a drainage has one --axis; give x, y or z");
    if (!(options->tension > 0 && options->tension <= MOST_TENSION))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--tension is %g N/m, which no two fluids have; give one such as 30mN/m",
                       options->tension);
    if (!(options->angle >= 0 && options->angle < 90))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--angle is %g; it is measured through the wetting fluid, so give from 0 to "
                       "under 90 degrees",
                       options->angle);
    if (options->trapping != VF_TRAPPING_ON && options->trapping != VF_TRAPPING_OFF)
        return VF_FAIL(context, VF_BAD_INPUT, "--trapping has no such value");
    return VF_OK;
}

/* ---- Results ---- */

#define POINT(member) VF_RESULT_FIELD(vf_drain_point, member)
#define RESULT(member) VF_RESULT_FIELD(vf_drain_result, member)
#define RESULT_AS(writer, member) VF_RESULT_FIELD_AS(writer, vf_drain_result, member)

static json_t *doubts_of(const void *bits)
{
    static const char *const names[] = {"grid",   "films", "thin_wetting", "thin_non_wetting",
                                        "solver", "uneven"};
    json_t *list = json_array();
    for (size_t i = 0; i < VF_COUNT(names); i++)
        if (*(const unsigned *)bits >> i & 1)
            list = vf_json_followed_by(list, json_string(names[i]));
    return list;
}

#define DOUBTS "doubts", VF_RESULT_FIELD_AS(doubts_of, vf_drain_point, doubts)

static const vf_result_row point_rows[] = {{"radius2", POINT(radius2)},
                                           {"sw", POINT(sw)},
                                           {"pc_Pa", POINT(pc)},
                                           {"invaded_cells", POINT(invaded_cells)},
                                           {"krw", POINT(krw)},
                                           {"krn", POINT(krn)},
                                           {"resistivity_index", POINT(resistivity_index)},
                                           {DOUBTS},
                                           {0}};

static json_t *mercury_share_of(const void *point)
{
    return json_real(1 - ((const vf_drain_point *)point)->sw);
}

static json_t *curves_of(const void *record)
{
    static const vf_result_row mercury_rows[] = {{"radius2", POINT(radius2)},
                                                 {"saturation", .write = mercury_share_of},
                                                 {"pc_Pa", POINT(pc)},
                                                 {DOUBTS},
                                                 {0}};
    const vf_drain_result *result = record;
    return json_pack(
        "{so so so}", "drainage",
        vf_results_list(point_rows, result->drainage, result->drainage_count), "imbibition",
        vf_results_list(point_rows, result->imbibition, result->imbibition_count), "mercury",
        vf_results_list(mercury_rows, result->mercury, result->mercury_count));
}

static json_t *options_of(const void *record)
{
    const vf_drain_options *options = ((const vf_drain_result *)record)->options;
    return vf_json_merged(json_pack("{ss sf sf}", "axis",
                                    vf_json_axis_key(__builtin_ctz(options->axis)), "tension_N_m",
                                    options->tension, "angle_degrees", options->angle),
                          vf_options_json(vf_drain_option_fields, options, VF_OPTION_REPORTED));
}

static json_t *exponent_of(const void *value)
{
    static const vf_result_row rows[] = {{"exponent", VF_RESULT_FIELD(vf_exponent, value)},
                                         {"points", VF_RESULT_FIELD(vf_exponent, points)},
                                         {"doubtful", VF_RESULT_FIELD(vf_exponent, doubtful)},
                                         {0}};
    return ((const vf_exponent *)value)->points ? vf_results_object(rows, value) : json_null();
}

static json_t *warnings_of(const void *record)
{
    const vf_drain_result *result = record;
    return vf_json_texts(result->warnings, result->warning_count);
}

static const vf_result_row seconds_rows[] = {{"morphology", RESULT(morphology_seconds)},
                                             {"solve", RESULT(solve_seconds)},
                                             {"total", RESULT(total_seconds)},
                                             {0}};

const vf_result_row vf_drain_result_rows[] = {
    VF_RESULT_SAMPLE_ROWS(vf_drain_result),
    {NULL, .write = options_of},
    {"critical_radius_voxels", RESULT(critical_radius)},
    {"breakthrough_pc_Pa", RESULT(breakthrough_pc)},
    {"residual_wetting", RESULT(residual_wetting)},
    {"residual_non_wetting", RESULT(residual_non_wetting)},
    {"k_voxel2", RESULT(k_voxel2)},
    {"k_mD", RESULT(k_mD)},
    {"formation_factor", RESULT(formation_factor)},
    {"corey_wetting", RESULT_AS(exponent_of, corey_wetting)},
    {"corey_non_wetting", RESULT_AS(exponent_of, corey_non_wetting)},
    {"krn_end", RESULT(krn_end)},
    {"archie", RESULT_AS(exponent_of, archie)},
    {"backend", RESULT(backend)},
    {"device", RESULT(device)},
    {"ranks", RESULT(ranks)},
    {"threads", RESULT(threads)},
    {"seconds", .rows = seconds_rows},
    {NULL, .write = curves_of},
    {"warnings", .write = warnings_of},
    {0}};

char *vf_drain_result_json(const vf_drain_result *result)
{
    return vf_results_document(vf_drain_result_rows, result);
}

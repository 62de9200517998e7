/* The options and the results of a flood. Its flags, help, defaults, JSON and Python bindings
 * follow from these tables. */
#include "studies/flood/schema.h"

#include "studies/drain/schema.h"

#define OPTION(kind, member) VF_OPTION_FIELD(kind, vf_flood_options, member)
#define LIST(kind, member, count)                                                                  \
    OPTION(kind, member), .count_offset = offsetof(vf_flood_options, count)
#define SHOWN .marks = (VF_OPTION_IDENTITY | VF_OPTION_REPORTED)
#define KEPT .marks = VF_OPTION_IDENTITY

static const vf_option sample_rows[] = {{VF_OPTION_SAMPLE(vf_flood_options)}, {0}};
static const vf_option option_rows[] = {
    {"--protocol", "protocol", "capillary|steady|displace",
     "Pc (default), kr, or a flood at a rate", OPTION(VF_OPTION_CHOICE, protocol), SHOWN},
    {"--axis", "axis", "x|y|z", "direction of the flow (default x, or a cylinder's)",
     OPTION(VF_OPTION_AXES, axis), SHOWN},
    {"--sides", "sides", "wall|periodic", "default wall", OPTION(VF_OPTION_CHOICE, sides), SHOWN},
    {"--tension", "tension", "TENSION", "between the two fluids (default 30mN/m)",
     OPTION(VF_OPTION_TENSION, tension), KEPT, .default_value = 0.03},
    {"--angle", "angle", "DEGREES", "contact angle, through the wetting fluid (default 0)",
     OPTION(VF_OPTION_NUMBER, angle), KEPT},
    {"--angle-of", "angles", "VALUES=DEGREES", "that of one solid label; may be repeated",
     LIST(VF_OPTION_PHASE_LIST, angles, angle_count), SHOWN},
    {"--viscosities", "viscosities", "W,N", "wetting and other (default 1mPa.s,1mPa.s)",
     LIST(VF_OPTION_VISCOSITY_LIST, viscosities, viscosity_count), KEPT},
    {"--pressures", "pressures", "LIST", "capillary: those to hold, as in 2kPa,4kPa",
     LIST(VF_OPTION_PRESSURE_LIST, pressures, pressure_count), KEPT},
    {"--saturations", "saturations", "LIST", "steady: each Sw; displace: the first",
     LIST(VF_OPTION_NUMBER_LIST, saturations, saturation_count), KEPT},
    {"--ca", "ca", "NUMBER", "capillary number (default 1e-4)",
     OPTION(VF_OPTION_POSITIVE, capillary_number), SHOWN, .default_value = 1e-4},
    {"--inject", "inject", "wetting|non-wetting", "displace: which fluid (default wetting)",
     OPTION(VF_OPTION_CHOICE, inject), SHOWN},
    {"--pore-volumes", "pore_volumes", "NUMBER", "displace: how many (default 2)",
     OPTION(VF_OPTION_POSITIVE, pore_volumes), SHOWN, .default_value = 2},
    {"--tol", "tol", "ERROR", "in kr or in Sw, for a point to settle (default 0.02)",
     OPTION(VF_OPTION_POSITIVE, tolerance), .marks = VF_OPTION_REPORTED, .default_value = 0.02},
    {"--max-steps", "max_steps", "N", "limit for each point (default 2,000,000)",
     OPTION(VF_OPTION_COUNT, max_steps), .marks = VF_OPTION_REPORTED, .default_value = 2e6},
    {"--precision", "precision", "f32|f64|f16", "default f32; f16 is refused",
     OPTION(VF_OPTION_PRECISION, precision), .marks = VF_OPTION_REPORTED},
    VF_OPTION_FIELD_ROWS(vf_flood_options),
    VF_OPTION_CHECKPOINT_ROWS(vf_flood_options),
    {0}};

vf_option_table vf_flood_option_table = {vf_pore_option_rows,   vf_open_option_rows,
                                         vf_sample_option_rows, sample_rows,
                                         option_rows,           NULL};
vf_option_table vf_flood_option_fields = {option_rows, NULL};

#define POINT(member) VF_RESULT_FIELD(vf_flood_point, member)
#define RESULT(member) VF_RESULT_FIELD(vf_flood_result, member)

static json_t *points_of(const void *record)
{
    static const vf_result_row rows[] = {{"sw", POINT(sw)},
                                         {"pc_Pa", POINT(pc)},
                                         {"krw", POINT(krw)},
                                         {"krn", POINT(krn)},
                                         {"krw_error", POINT(krw_error)},
                                         {"krn_error", POINT(krn_error)},
                                         {"ca", POINT(capillary_number)},
                                         {"pore_volumes", POINT(pore_volumes)},
                                         {"time_s", POINT(time)},
                                         {"pressure_drop_Pa", POINT(pressure_drop)},
                                         {"recovery", POINT(recovery)},
                                         {"mass_error", POINT(mass_error)},
                                         {"steps", POINT(steps)},
                                         {"converged", POINT(converged)},
                                         {0}};
    const vf_flood_result *result = record;
    return vf_results_list(rows, result->points, result->count);
}

static json_t *options_of(const void *record)
{
    const vf_flood_options *options = ((const vf_flood_result *)record)->options;
    return vf_json_merged(vf_options_json(vf_flood_option_fields, options, VF_OPTION_REPORTED),
                          json_pack("{sf sf so}", "tension_N_m", options->tension, "angle_degrees",
                                    options->angle, "viscosities_Pa_s",
                                    vf_json_numbers(options->viscosities, 2, 1)));
}

static json_t *quasi_static_of(const void *record)
{
    const vf_drain_result *drainage = ((const vf_flood_result *)record)->quasi_static;
    return drainage ? vf_results_object(vf_drain_result_rows, drainage) : json_null();
}

static json_t *warnings_of(const void *record)
{
    const vf_flood_result *result = record;
    return vf_json_texts(result->warnings, result->warning_count);
}

static const vf_result_row lattice_rows[] = {
    {"tension", RESULT(lattice_tension)},
    {"wetting_viscosity", RESULT(lattice_viscosities[0])},
    {"non_wetting_viscosity", RESULT(lattice_viscosities[1])},
    {"step_s", RESULT(step_seconds)},
    {0}};
static const vf_result_row seconds_rows[] = {
    {"solve", RESULT(solve_seconds)}, {"total", RESULT(total_seconds)}, {0}};

const vf_result_row vf_flood_result_rows[] = {VF_RESULT_SAMPLE_ROWS(vf_flood_result),
                                              {NULL, .write = options_of},
                                              {"k_voxel2", RESULT(k_voxel2)},
                                              {"k_mD", RESULT(k_mD)},
                                              {"breakthrough_pore_volumes", RESULT(breakthrough)},
                                              {"trapped", RESULT(trapped)},
                                              {"points", .write = points_of},
                                              {"lattice", .rows = lattice_rows},
                                              {"backend", RESULT(backend)},
                                              {"device", RESULT(device)},
                                              {"ranks", RESULT(ranks)},
                                              {"threads", RESULT(threads)},
                                              {"cells", RESULT(cells)},
                                              {"device_bytes", RESULT(device_bytes)},
                                              {"mflups", RESULT(mflups)},
                                              {"seconds", .rows = seconds_rows},
                                              {"warnings", .write = warnings_of},
                                              {"quasi_static", .write = quasi_static_of},
                                              {0}};

char *vf_flood_result_json(const vf_flood_result *result)
{
    return vf_results_document(vf_flood_result_rows, result);
}

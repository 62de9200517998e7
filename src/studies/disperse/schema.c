/* The options and the results of a dispersion study. Its flags, help, defaults, JSON and Python
 * bindings follow from these tables. */
#include "studies/disperse/schema.h"

#include "base/units.h"

#define OPTION(kind, member) VF_OPTION_FIELD(kind, vf_disperse_options, member)
#define SHOWN .marks = (VF_OPTION_IDENTITY | VF_OPTION_REPORTED)

static const vf_option sample_rows[] = {{VF_OPTION_SAMPLE(vf_disperse_options)}, {0}};
static const vf_option option_rows[] = {
    {"--peclet", "peclet", "LIST", "Péclet numbers (default 0.1,0.3,1,3)",
     OPTION(VF_OPTION_NUMBER_LIST, peclets),
     .count_offset = offsetof(vf_disperse_options, peclet_count), .marks = VF_OPTION_IDENTITY},
    {"--length", "length", "LENGTH", "that they refer to (default: a slit of the same k)",
     OPTION(VF_OPTION_LENGTH, length), .marks = VF_OPTION_IDENTITY},
    {"--diffusivity", "diffusivity", "D", "molecular (default 1e-9m2/s)",
     OPTION(VF_OPTION_KINEMATIC_VISCOSITY, diffusivity), .default_value = 1e-9},
    {"--pore-volumes", "pore_volumes", "NUMBER", "the length of each curve, up to 10 (default 3)",
     OPTION(VF_OPTION_POSITIVE, pore_volumes), SHOWN, .default_value = 3},
    {"--axis", "axis", "x|y|z", "direction of the flow (default x, or a cylinder's)",
     OPTION(VF_OPTION_AXES, axis), SHOWN},
    {"--sides", "sides", "wall|slip|periodic", "the other four faces (default wall)",
     OPTION(VF_OPTION_CHOICE, sides), SHOWN},
    {"--tol", "tol", "ERROR", "bound on the coefficient's error (default 0.01)",
     OPTION(VF_OPTION_POSITIVE, tolerance), SHOWN, .default_value = 0.01},
    {"--max-steps", "max_steps", "N", "limit for each solve (default 2,000,000)",
     OPTION(VF_OPTION_COUNT, max_steps), SHOWN, .default_value = 2e6},
    {"--precision", "precision", "f32|f64|f16", "default f32; f16 is refused",
     OPTION(VF_OPTION_PRECISION, precision), .marks = VF_OPTION_REPORTED},
    {"--out", "out", "DIR", "write a report and the tables there",
     OPTION(VF_OPTION_PATH, out_folder)},
    {"--checkpoint", "checkpoint", "FILE", "save each finished Péclet number there",
     OPTION(VF_OPTION_PATH, checkpoint_path)},
    {"--resume", "resume", "FILE", "go on from a checkpoint of this case",
     OPTION(VF_OPTION_PATH, resume_path)},
    {0}};

vf_option_table vf_disperse_option_table = {vf_pore_option_rows,   vf_open_option_rows,
                                            vf_sample_option_rows, sample_rows,
                                            option_rows,           NULL};
vf_option_table vf_disperse_option_fields = {option_rows, NULL};

#define POINT(member) VF_RESULT_FIELD(vf_disperse_point, member)
#define RESULT(member) VF_RESULT_FIELD(vf_disperse_result, member)

const vf_result_row vf_disperse_point_rows[] = {{"peclet", POINT(peclet)},
                                                {"dispersion_ratio", POINT(ratio)},
                                                {"error", POINT(error)},
                                                {"fitted_ratio", POINT(fitted_ratio)},
                                                {"dispersion_m2_s", POINT(dispersion)},
                                                {"speed_m_s", POINT(speed)},
                                                {"pore_volume_s", POINT(volume_time)},
                                                {"mass_error", POINT(mass_error)},
                                                {"iterations", POINT(iterations)},
                                                {"steps", POINT(steps)},
                                                {"converged", POINT(converged)},
                                                {0}};

static json_t *curve_of(const void *record)
{
    const vf_disperse_point *point = record;
    json_t *volumes = json_array();
    for (size_t i = 0; i < point->count; i++)
        volumes = vf_json_followed_by(volumes,
                                      json_real(vf_decimal_round((double)i * point->interval, 12)));
    return json_pack("{so so}", "pore_volumes", volumes, "concentration",
                     vf_json_numbers(point->outlet, point->count, 1));
}

static json_t *numbers_of(const void *record)
{
    return vf_results_object(vf_disperse_point_rows, record);
}

static json_t *points_of(const void *record)
{
    static const vf_result_row rows[] = {
        {NULL, .write = numbers_of}, {"breakthrough", .write = curve_of}, {0}};
    const vf_disperse_result *result = record;
    return vf_results_list(rows, result->points, result->count);
}

static json_t *options_of(const void *record)
{
    const vf_disperse_options *options = ((const vf_disperse_result *)record)->options;
    return vf_json_with(vf_options_json(vf_disperse_option_fields, options, VF_OPTION_REPORTED),
                        "diffusivity_m2_s", json_real(options->diffusivity));
}

static json_t *warnings_of(const void *record)
{
    const vf_disperse_result *result = record;
    return vf_json_texts(result->warnings, result->warning_count);
}

static const vf_result_row seconds_rows[] = {{"total", RESULT(total_seconds)}, {0}};

const vf_result_row vf_disperse_result_rows[] = {VF_RESULT_SAMPLE_ROWS(vf_disperse_result),
                                                 {NULL, .write = options_of},
                                                 {"connected_porosity", RESULT(connected_porosity)},
                                                 {"k_voxel2", RESULT(k_voxel2)},
                                                 {"length_voxels", RESULT(length_voxels)},
                                                 {"points", .write = points_of},
                                                 {"backend", RESULT(backend)},
                                                 {"device", RESULT(device)},
                                                 {"ranks", RESULT(ranks)},
                                                 {"seconds", .rows = seconds_rows},
                                                 {"warnings", .write = warnings_of},
                                                 {0}};

char *vf_disperse_result_json(const vf_disperse_result *result)
{
    return vf_results_document(vf_disperse_result_rows, result);
}

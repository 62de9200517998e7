/* The options and the results of a conduction study. Its flags, help, defaults, JSON and Python
 * bindings follow from these tables. */
#include "studies/conduct/schema.h"

/* ---- Options ---- */

#define OPTION(kind, member) VF_OPTION_FIELD(kind, vf_conduct_options, member)

const vf_option vf_conduct_phase_rows[] = {
    {"--phase", "phases", "VALUES=SIGMA", "a phase and its conductivity; may be repeated",
     OPTION(VF_OPTION_PHASE_LIST, phases),
     .count_offset = offsetof(vf_conduct_options, phase_count)},
    {0}};

const vf_option vf_conduct_sample_rows[] = {{VF_OPTION_SAMPLE(vf_conduct_options)}, {0}};

const vf_option vf_conduct_solve_rows[] = {
    {"--axis", "axis", "x|y|z|all", "direction of the gradient (default all)",
     OPTION(VF_OPTION_AXES, axes)},
    {"--ends", "ends", "mirror|periodic", "default mirror, which fixes the potential",
     OPTION(VF_OPTION_CHOICE, ends), .marks = VF_OPTION_REPORTED},
    {"--sides", "sides", "wall|slip|periodic", "default wall; it and slip are both sealed",
     OPTION(VF_OPTION_CHOICE, sides), .marks = VF_OPTION_REPORTED},
    {"--tol", "tol", "ERROR", "solver error to stop at (default 1e-4)",
     OPTION(VF_OPTION_POSITIVE, tolerance), .default_value = 1e-4},
    {"--max-iterations", "max_iterations", "N", "limit for each axis (default 1000)",
     OPTION(VF_OPTION_COUNT, max_iterations), .marks = VF_OPTION_REPORTED, .default_value = 1000},
    {"--precision", "precision", "f32|f64|f16", "default: f32 where that will do; f16 is refused",
     OPTION(VF_OPTION_PRECISION, precision)},
    {0}};

const vf_option vf_conduct_output_rows[] = {VF_OPTION_FIELD_ROWS(vf_conduct_options), {0}};
static const vf_option checkpoint_rows[] = {VF_OPTION_CHECKPOINT_ROWS(vf_conduct_options), {0}};

vf_option_table vf_conduct_option_table = {
    vf_pore_option_rows,    vf_conduct_phase_rows,  vf_open_option_rows,
    vf_sample_option_rows,  vf_conduct_sample_rows, vf_conduct_solve_rows,
    vf_conduct_output_rows, checkpoint_rows,        NULL};
vf_option_table vf_conduct_option_fields = {vf_conduct_phase_rows, vf_conduct_solve_rows,
                                            vf_conduct_output_rows, checkpoint_rows, NULL};

/* ---- Results ---- */

#define AXIS(member) VF_RESULT_FIELD(vf_conduct_axis, member)
#define RESULT(member) VF_RESULT_FIELD(vf_conduct_result, member)
#define RESULT_AS(writer, member) VF_RESULT_FIELD_AS(writer, vf_conduct_result, member)

static const vf_result_row axis_rows[] = {{"effective", AXIS(effective)},
                                          {"formation_factor", AXIS(formation_factor)},
                                          {"tortuosity_factor", AXIS(tortuosity_factor)},
                                          {"connected_porosity", AXIS(connected_porosity)},
                                          {"converged", AXIS(converged)},
                                          {"error_estimate", AXIS(error_estimate)},
                                          {"iterations", AXIS(iterations)},
                                          {"cells", AXIS(cells)},
                                          {"device_bytes", AXIS(device_bytes)},
                                          {0}};

static json_t *axes_of(const void *record)
{
    return vf_results_axes(axis_rows, ((const vf_conduct_result *)record)->axis);
}

static json_t *values_of(const void *record)
{
    const vf_conducting_phase *phase = record;
    return vf_json_ranges(phase->values, phase->value_count);
}

static json_t *phases_of(const void *record)
{
    static const vf_result_row rows[] = {
        {"values", .write = values_of},
        {"conductivity", VF_RESULT_FIELD(vf_conducting_phase, conductivity)},
        {"share", VF_RESULT_FIELD(vf_conducting_phase, share)},
        {0}};
    const vf_conduct_result *result = record;
    return vf_results_list(rows, result->phases, result->phase_count);
}

static json_t *options_of(const void *record)
{
    const vf_conduct_options *options = ((const vf_conduct_result *)record)->options;
    return vf_json_with(vf_options_json(vf_conduct_option_fields, options, VF_OPTION_REPORTED),
                        "tolerance", json_real(options->tolerance));
}

static bool has_tensor(const void *record)
{
    return ((const vf_conduct_result *)record)->has_tensor;
}

static json_t *warnings_of(const void *record)
{
    const vf_conduct_result *result = record;
    return vf_json_texts(result->warnings, result->warning_count);
}

static const vf_result_row seconds_rows[] = {
    {"read", RESULT(read_seconds)},   {"setup", RESULT(setup_seconds)},
    {"solve", RESULT(solve_seconds)}, {"write", RESULT(write_seconds)},
    {"total", RESULT(total_seconds)}, {0}};

const vf_result_row vf_conduct_result_rows[] = {
    VF_RESULT_SAMPLE_ROWS(vf_conduct_result),
    {"phases", .write = phases_of},
    {NULL, .write = options_of},
    {"precision", RESULT_AS(vf_result_precision, precision)},
    {"backend", RESULT(backend)},
    {"device", RESULT(device)},
    {"ranks", RESULT(ranks)},
    {"threads", RESULT(threads)},
    {"seconds", .rows = seconds_rows},
    {"axes", .write = axes_of},
    {"tensor", RESULT_AS(vf_result_tensor, tensor), .null_unless = has_tensor},
    {"warnings", .write = warnings_of},
    {0}};

char *vf_conduct_result_json(const vf_conduct_result *result)
{
    return vf_results_document(vf_conduct_result_rows, result);
}

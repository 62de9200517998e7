/* The options and the results of a permeability study. Its flags, help, defaults, checkpoint
 * identity, JSON and Python bindings follow from these tables. */
#include "studies/perm/schema.h"

#include <math.h>

/* ---- Options ---- */

#define OPTION(kind, member) VF_OPTION_FIELD(kind, vf_perm_options, member)

const vf_option vf_perm_sample_rows[] = {{VF_OPTION_SAMPLE(vf_perm_options)}, {0}};

const vf_option vf_perm_solve_rows[] = {
    {"--micro", "micro", "VALUES=K[,POROSITY]",
     "a phase of unresolved pores, as in 1=10mD; may be repeated",
     OPTION(VF_OPTION_PHASE_LIST, micro), .count_offset = offsetof(vf_perm_options, micro_count)},
    {"--depth", "depth", "LENGTH", "of a 2D micromodel (default: infinite)",
     OPTION(VF_OPTION_LENGTH, depth)},
    {"--axis", "axis", "x|y|z|all", "direction of flow (default all)",
     OPTION(VF_OPTION_AXES, axes)},
    {"--ends", "ends", "mirror|periodic", "faces that the flow crosses (default mirror)",
     OPTION(VF_OPTION_CHOICE, ends), .marks = VF_OPTION_IDENTITY},
    {"--sides", "sides", "wall|slip|periodic", "the other four faces (default wall)",
     OPTION(VF_OPTION_CHOICE, sides), .marks = VF_OPTION_IDENTITY},
    {"--tol", "tol", "ERROR", "solver error of k to stop at (default 1e-3)",
     OPTION(VF_OPTION_POSITIVE, tolerance), .default_value = 1e-3},
    {"--max-steps", "max_steps", "N", "step limit for each axis (default 1e6)",
     OPTION(VF_OPTION_COUNT, max_steps), .marks = VF_OPTION_REPORTED, .default_value = 1e6},
    {"--refine", "refine", "N", "split each voxel, as a box, into N x N x N cells",
     OPTION(VF_OPTION_COUNT, refine), .marks = VF_OPTION_IDENTITY, .default_value = 1},
    {"--extrapolate", "extrapolate", NULL, "also give the limit for an object made of boxes",
     OPTION(VF_OPTION_SWITCH, extrapolate), .marks = VF_OPTION_REPORTED},
    {"--solver", "solver", "accelerated|plain", "same k either way (default accelerated)",
     OPTION(VF_OPTION_CHOICE, solver), .marks = VF_OPTION_IDENTITY},
    {"--settle-field", "settle_field", NULL, "hold the velocity field to --tol too",
     OPTION(VF_OPTION_SWITCH, settle_field), .marks = VF_OPTION_REPORTED},
    {"--lattice-viscosity", "lattice_viscosity", "NU",
     "affects time, not k (default: from the pores)",
     OPTION(VF_OPTION_POSITIVE, lattice_viscosity)},
    {"--precision", "precision", "f32|f64|f16",
     "default: f32 where it can reach --tol; f16 is refused",
     OPTION(VF_OPTION_PRECISION, precision)},
    {0}};

const vf_option vf_perm_extra_rows[] = {
    {"--uncertainty", "uncertainty", NULL, "also give a low and a high k, and their causes",
     OPTION(VF_OPTION_SWITCH, uncertainty)},
    {"--tensor", "tensor", NULL, "also give the tensor and its principal axes",
     OPTION(VF_OPTION_SWITCH, tensor)},
    {"--reynolds", "reynolds", "LIST", "also solve with inertia at these, for Forchheimer's β",
     OPTION(VF_OPTION_NUMBER_LIST, reynolds),
     .count_offset = offsetof(vf_perm_options, reynolds_count)},
    {"--density", "density", "RHO", "of that fluid, in kg/m3 (default 1000)",
     OPTION(VF_OPTION_POSITIVE, density), .default_value = 1000},
    {0}};

const vf_option vf_perm_output_rows[] = {
    VF_OPTION_FIELD_ROWS(vf_perm_options),
    {"--viscosity", "viscosity", "MU", "of the fields' fluid (default 1mPa.s)",
     OPTION(VF_OPTION_VISCOSITY, fluid_viscosity), .default_value = 1e-3},
    {"--gradient", "gradient", "G", "the pressure gradient (default 1kPa/m)",
     OPTION(VF_OPTION_GRADIENT, pressure_gradient), .default_value = 1e3},
    {0}};

static const vf_option checkpoint_rows[] = {VF_OPTION_CHECKPOINT_ROWS(vf_perm_options), {0}};

vf_option_table vf_perm_option_table = {
    vf_pore_option_rows, vf_open_option_rows, vf_sample_option_rows,
    vf_perm_sample_rows, vf_perm_extra_rows,  vf_perm_solve_rows,
    vf_perm_output_rows, checkpoint_rows,     NULL};
vf_option_table vf_perm_option_fields = {vf_perm_extra_rows, vf_perm_solve_rows,
                                         vf_perm_output_rows, checkpoint_rows, NULL};

/* ---- Results along one axis ---- */

#define AXIS(member) VF_RESULT_FIELD(vf_perm_axis, member)

static json_t *rank_cells_of(const void *record)
{
    const vf_perm_axis *axis = record;
    return json_pack("[II]", (json_int_t)axis->fewest_rank_cells,
                     (json_int_t)axis->most_rank_cells);
}

static const vf_result_row permeability_rows[] = {
    {"k_voxel2", AXIS(k_voxel2)}, {"k_m2", AXIS(k_m2)}, {"k_mD", AXIS(k_mD)}, {0}};

static const vf_result_row extrapolation_rows[] = {
    {"k_finer_voxel2", AXIS(k_finer_voxel2)},
    {"k_extrapolated_voxel2", AXIS(k_extrapolated_voxel2)},
    {"k_extrapolated_m2", AXIS(k_extrapolated_m2)},
    {"k_extrapolated_mD", AXIS(k_extrapolated_mD)},
    {"extrapolation_problem", AXIS(extrapolation_problem)},
    {0}};

#define RANGE(member) VF_RESULT_FIELD(vf_uncertainty, member)
#define PARTS(writer)                                                                              \
    {"solver", VF_RESULT_FIELD_AS(writer, vf_uncertainty, solver)},                                \
        {"grid", VF_RESULT_FIELD_AS(writer, vf_uncertainty, grid)},                                \
        {"threshold", VF_RESULT_FIELD_AS(writer, vf_uncertainty, threshold)},                      \
    {                                                                                              \
        "sides", VF_RESULT_FIELD_AS(writer, vf_uncertainty, sides)                                 \
    }

static json_t *largest_change_of(const void *value)
{
    const vf_factors *factors = value;
    return vf_json_number(fmax(1 - factors->low, factors->high - 1));
}

static json_t *factors_of(const void *value)
{
    const vf_factors *factors = value;
    return vf_json_numbers((double[]){factors->low, factors->high}, 2, 1);
}

static const vf_result_row change_rows[] = {PARTS(largest_change_of), {0}};
static const vf_result_row factor_rows[] = {PARTS(factors_of), {0}};
static const vf_result_row uncertainty_rows[] = {{"k_low_voxel2", RANGE(k_low_voxel2)},
                                                 {"k_high_voxel2", RANGE(k_high_voxel2)},
                                                 {"k_low_m2", RANGE(k_low_m2)},
                                                 {"k_high_m2", RANGE(k_high_m2)},
                                                 {"k_low_mD", RANGE(k_low_mD)},
                                                 {"k_high_mD", RANGE(k_high_mD)},
                                                 {"uncertainty", .rows = change_rows},
                                                 {"uncertainty_factors", .rows = factor_rows},
                                                 {"uncertainty_dominant", RANGE(dominant)},
                                                 {"uncertainty_advice", RANGE(advice)},
                                                 {0}};

static const vf_result_row axis_rows[] = {{"k_field_voxel2", AXIS(k_field_voxel2)},
                                          {"throat_width_voxels", AXIS(throat_width)},
                                          {"connected_porosity", AXIS(connected_porosity)},
                                          {"tortuosity", AXIS(tortuosity)},
                                          {"micro_flow_share", AXIS(micro_flow_share)},
                                          {"converged", AXIS(converged)},
                                          {"error_estimate", AXIS(error_estimate)},
                                          {"steps", AXIS(steps)},
                                          {"work", AXIS(work)},
                                          {"mflups", AXIS(mflups)},
                                          {"lattice_viscosity", AXIS(lattice_viscosity)},
                                          {"cells", AXIS(cells)},
                                          {"rank_cells", .write = rank_cells_of},
                                          {"device_bytes", AXIS(device_bytes)},
                                          {0}};

#define POINT(member) VF_RESULT_FIELD(vf_forchheimer_point, member)
#define CURVE(member)                                                                              \
    {                                                                                              \
#member, VF_RESULT_FIELD(vf_forchheimer, member)                                           \
    }

static json_t *points_of(const void *record)
{
    static const vf_result_row rows[] = {{"reynolds", POINT(reynolds)},
                                         {"velocity_m_s", POINT(velocity)},
                                         {"flow_rate_m3_s", POINT(flow_rate)},
                                         {"gradient_Pa_m", POINT(gradient)},
                                         {"pressure_drop_Pa", POINT(pressure_drop)},
                                         {"k_apparent_voxel2", POINT(k_apparent_voxel2)},
                                         {"beta_per_voxel", POINT(beta_per_voxel)},
                                         {"beta_per_m", POINT(beta_per_m)},
                                         {"lattice_viscosity", POINT(lattice_viscosity)},
                                         {"steps", POINT(steps)},
                                         {"converged", POINT(converged)},
                                         {"steady", POINT(is_steady)},
                                         {0}};
    const vf_forchheimer *curve = record;
    return vf_results_list(rows, curve->points, curve->count);
}

static const vf_result_row forchheimer_rows[] = {
    CURVE(beta_per_m),    CURVE(beta_per_voxel),          CURVE(length_m),
    CURVE(length_voxels), {"points", .write = points_of}, {0}};

static json_t *axes_of(const void *record)
{
    const vf_perm_result *result = record;
    json_t *axes = json_object();
    for (int i = 0; i < 3; i++) {
        const vf_perm_axis *axis = result->axis[i];
        if (!axis)
            continue;
        json_t *object = vf_results_object(permeability_rows, axis);
        if (result->extrapolate)
            object = vf_results_add(object, extrapolation_rows, axis);
        if (axis->uncertainty)
            object = vf_results_add(object, uncertainty_rows, axis->uncertainty);
        if (axis->forchheimer)
            object = vf_json_with(
                object, "forchheimer",
                vf_json_merged(vf_results_object(forchheimer_rows, axis->forchheimer),
                               json_pack("{sf sf}", "viscosity_Pa_s", result->fluid_viscosity,
                                         "density_kg_m3", result->options->density)));
        axes = vf_json_with(axes, vf_json_axis_key(i), vf_results_add(object, axis_rows, axis));
    }
    return axes;
}

/* ---- Results of the whole sample ---- */

#define RESULT(member) VF_RESULT_FIELD(vf_perm_result, member)
#define RESULT_AS(writer, member) VF_RESULT_FIELD_AS(writer, vf_perm_result, member)

static bool has_voxel_size(const void *record)
{
    return isfinite(((const vf_perm_result *)record)->voxel_size);
}

static bool has_fields(const void *record)
{
    return ((const vf_perm_result *)record)->has_fields;
}

static bool has_tensor(const void *record)
{
    return ((const vf_perm_result *)record)->has_tensor;
}

static bool has_scaled_tensor(const void *record)
{
    return has_tensor(record) && has_voxel_size(record);
}

static bool has_principal(const void *record)
{
    return isfinite(((const vf_perm_result *)record)->principal_voxel2[0]);
}

static bool has_scaled_principal(const void *record)
{
    return has_principal(record) && has_voxel_size(record);
}

static json_t *ends_of(const void *ends)
{
    return vf_json_text(vf_ends_name(*(const vf_ends *)ends));
}

static json_t *sides_of(const void *sides)
{
    return vf_json_text(vf_sides_name(*(const vf_sides *)sides));
}

static json_t *solver_of(const void *solver)
{
    return vf_json_text(vf_solver_name(*(const vf_solver_kind *)solver));
}

static json_t *pore_of(const void *record)
{
    const vf_perm_result *result = record;
    return vf_json_ranges(result->pore, result->pore_count);
}

static json_t *micro_values_of(const void *record)
{
    const vf_micro_phase *phase = record;
    return vf_json_ranges(phase->values, phase->value_count);
}

static json_t *micro_of(const void *record)
{
    static const vf_result_row rows[] = {{"values", .write = micro_values_of},
                                         {"k_voxel2", VF_RESULT_FIELD(vf_micro_phase, k_voxel2)},
                                         {"k_mD", VF_RESULT_FIELD(vf_micro_phase, k_mD)},
                                         {"porosity", VF_RESULT_FIELD(vf_micro_phase, porosity)},
                                         {"share", VF_RESULT_FIELD(vf_micro_phase, share)},
                                         {0}};
    const vf_perm_result *result = record;
    return vf_results_list(rows, result->micro, result->micro_count);
}

static json_t *reported_options_of(const void *record)
{
    const vf_perm_result *result = record;
    return vf_options_json(vf_perm_option_fields, result->options, VF_OPTION_REPORTED);
}

static json_t *field_units_of(const void *record)
{
    return json_string(has_voxel_size(record) ? "SI" : "voxel");
}

static json_t *warnings_of(const void *record)
{
    const vf_perm_result *result = record;
    return vf_json_texts(result->warnings, result->warning_count);
}

static const vf_result_row storage_rows[] = {
    {"format", RESULT(format)},         {"type", RESULT_AS(vf_result_voxel_type, type)},
    {"big_endian", RESULT(big_endian)}, {"offset", RESULT(offset)},
    {"dataset", RESULT(dataset)},       {0}};

static const vf_result_row field_rows[] = {
    {"units", .write = field_units_of},
    {"size", RESULT(field_size)},
    {"viscosity_Pa_s", RESULT(fluid_viscosity), .null_unless = has_voxel_size},
    {"gradient_Pa_m", RESULT(pressure_gradient), .null_unless = has_voxel_size},
    {0}};

static const vf_result_row seconds_rows[] = {{"read", RESULT(read_seconds)},
                                             {"setup", RESULT(setup_seconds)},
                                             {"solve", RESULT(solve_seconds)},
                                             {"write", RESULT(write_seconds)},
                                             {"trials", RESULT(trial_seconds)},
                                             {"total", RESULT(total_seconds)},
                                             {0}};

const vf_result_row vf_perm_result_rows[] = {
    {"size", RESULT(size)},
    {"voxel_m", RESULT(voxel_size)},
    {"porosity", RESULT(porosity)},
    {"ends", RESULT_AS(ends_of, ends)},
    {"sides", RESULT_AS(sides_of, sides)},
    {"refine", RESULT(refine)},
    {"solver", RESULT_AS(solver_of, solver)},
    {"tolerance", RESULT(tolerance)},
    {"image", RESULT(image)},
    {"storage", .rows = storage_rows},
    {"pore", .write = pore_of},
    {"micro", .write = micro_of},
    {"depth_m", RESULT(depth)},
    {"crop", RESULT(crop)},
    {"voxel_source", RESULT(voxel_source)},
    {NULL, RESULT_AS(vf_result_sample, sample)},
    {NULL, .write = reported_options_of},
    {"threads", RESULT(threads)},
    {"fields", .rows = field_rows, .null_unless = has_fields},
    {"precision", RESULT_AS(vf_result_precision, precision)},
    {"backend", RESULT(backend)},
    {"device", RESULT(device)},
    {"ranks", RESULT(ranks)},
    {"seconds", .rows = seconds_rows},
    {"axes", .write = axes_of},
    {"tensor_voxel2", RESULT_AS(vf_result_tensor, tensor_voxel2), .null_unless = has_tensor},
    {"tensor_m2", RESULT_AS(vf_result_tensor, tensor_m2), .null_unless = has_scaled_tensor},
    {"tensor_mD", RESULT_AS(vf_result_tensor, tensor_mD), .null_unless = has_scaled_tensor},
    {"tensor_method", RESULT(tensor_method)},
    {"tensor_asymmetry", RESULT(tensor_asymmetry)},
    {"principal_voxel2", RESULT(principal_voxel2), .null_unless = has_principal},
    {"principal_m2", RESULT(principal_m2), .null_unless = has_scaled_principal},
    {"principal_mD", RESULT(principal_mD), .null_unless = has_scaled_principal},
    {"principal_axes", RESULT_AS(vf_result_tensor, principal_axes), .null_unless = has_principal},
    {"warnings", .write = warnings_of},
    {0}};

char *vf_perm_result_json(const vf_perm_result *result)
{
    return vf_results_document(vf_perm_result_rows, result);
}

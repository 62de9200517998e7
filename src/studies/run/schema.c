/* The options and the results of a general flow, and those of the wind tunnel, whose result is a
 * general flow's with a summary. A checkpoint's identity comes from the case that they make. */
#include "studies/run/schema.h"

#include "output/results.h"

/* ---- Options ---- */

#define RUN(kind, member) VF_OPTION_FIELD(kind, vf_run_options, member)
#define TUNNEL(kind, member) VF_OPTION_FIELD(kind, vf_tunnel_options, member)

const vf_option vf_run_option_rows[] = {
    {"--out", "out", "DIR", "write the report, history, pictures and fields there",
     RUN(VF_OPTION_PATH, out_folder)},
    {NULL, "fields", NULL, "keep the last velocity and pressure in the result",
     RUN(VF_OPTION_SWITCH, keep_fields)},
    {"--set", "settings", "KEY=VALUE", "change a key of the case; may be repeated",
     RUN(VF_OPTION_SETTING_LIST, settings),
     .count_offset = offsetof(vf_run_options, setting_count)},
    {"--preview", "preview", NULL, "voxelise, draw and report, without solving",
     RUN(VF_OPTION_SWITCH, preview)},
    {"--precision", "precision", "f32|f64|f16", "default f32; f16 is faster and less exact",
     RUN(VF_OPTION_PRECISION, precision)},
    {"--checkpoint", "checkpoint", "FILE", "save progress there, also when stopped",
     RUN(VF_OPTION_PATH, checkpoint_path)},
    {"--checkpoint-every", "checkpoint_every", "SECONDS", "default 600",
     RUN(VF_OPTION_POSITIVE, checkpoint_seconds)},
    {"--resume", "resume", "FILE", "go on from a checkpoint of this case",
     RUN(VF_OPTION_PATH, resume_path)},
    {0}};

const vf_option vf_tunnel_option_rows[] = {
    {"--re", "re", "RE", "the Reynolds number", TUNNEL(VF_OPTION_POSITIVE, reynolds)},
    {"--speed", "speed", "U", "or the wind's speed, as in 20m/s", TUNNEL(VF_OPTION_SPEED, speed)},
    {"--length", "length", "L", "the body's extent along x, as in 1.2m",
     TUNNEL(VF_OPTION_LENGTH, length)},
    {"--reference-length", "reference_length", "L",
     "in the mesh's units (default: its extent along x)",
     TUNNEL(VF_OPTION_POSITIVE, reference_length)},
    {"--viscosity", "viscosity", "NU", "kinematic, as in 1e-6m2/s (default: air)",
     TUNNEL(VF_OPTION_KINEMATIC_VISCOSITY, viscosity)},
    {"--density", "density", "RHO", "in kg/m3 (default: air)", TUNNEL(VF_OPTION_POSITIVE, density)},
    {"--cells", "cells", "N", "along the reference length (default: to suit the device)",
     TUNNEL(VF_OPTION_COUNT, cells)},
    {"--aoa", "aoa", "DEG", "angle of attack, nose up; a list sweeps it",
     TUNNEL(VF_OPTION_NUMBER, attack)},
    {"--yaw", "yaw", "DEG", "anticlockwise from above", TUNNEL(VF_OPTION_NUMBER, yaw)},
    {"--up", "up", "z|y", "the direction of lift (default z)", TUNNEL(VF_OPTION_CHOICE, up)},
    {"--ground", "ground", "none|fixed|moving", "a floor under the body",
     TUNNEL(VF_OPTION_CHOICE, ground)},
    {"--clearance", "clearance", "GAP", "above the floor, in the mesh's units (default 0)",
     TUNNEL(VF_OPTION_NUMBER, clearance)},
    {"--area", "area", "A", "in the mesh's units (default: the frontal area)",
     TUNNEL(VF_OPTION_POSITIVE, reference_area)},
    {"--flow-throughs", "flow_throughs", "N", "how long to run, unless steady sooner (default 4)",
     TUNNEL(VF_OPTION_POSITIVE, flow_throughs)},
    {0}};

vf_option_table vf_run_option_table = {vf_run_option_rows, NULL};
vf_option_table vf_tunnel_option_table = {vf_tunnel_option_rows, vf_run_option_rows, NULL};

/* ---- Results of the tunnel ---- */

#define SUMMARY(member) VF_RESULT_FIELD(vf_tunnel_summary, member)

static const vf_result_row summary_rows[] = {{"cd", SUMMARY(cd)},
                                             {"cd_uncertainty", SUMMARY(cd_uncertainty)},
                                             {"cl", SUMMARY(cl)},
                                             {"cl_uncertainty", SUMMARY(cl_uncertainty)},
                                             {"cs", SUMMARY(cs)},
                                             {"cs_uncertainty", SUMMARY(cs_uncertainty)},
                                             {"drag_N", SUMMARY(drag)},
                                             {"lift_N", SUMMARY(lift)},
                                             {"strouhal", SUMMARY(strouhal)},
                                             {"reference_area", SUMMARY(reference_area)},
                                             {"blockage", SUMMARY(blockage)},
                                             {"solid_volume", SUMMARY(solid_volume)},
                                             {"metres_per_unit", SUMMARY(metres_per_unit)},
                                             {"flow_throughs", SUMMARY(flow_throughs)},
                                             {"caveat", SUMMARY(caveat)},
                                             {"cells", SUMMARY(cells)},
                                             {0}};

static json_t *summary_of(const void *record)
{
    const vf_tunnel_summary *summary = ((const vf_run_result *)record)->tunnel;
    return summary ? vf_results_object(summary_rows, summary) : json_object();
}

/* ---- Results of any flow ---- */

#define SERIES(member) VF_RESULT_FIELD(vf_run_series, member)
#define BODY(member) VF_RESULT_FIELD(vf_run_body, member)
#define RESULT(member) VF_RESULT_FIELD(vf_run_result, member)

static const vf_result_row series_rows[] = {
    {"unit", SERIES(unit)},           {"last", SERIES(last)},
    {"mean", SERIES(mean)},           {"uncertainty", SERIES(uncertainty)},
    {"min", SERIES(least)},           {"max", SERIES(most)},
    {"frequency", SERIES(frequency)}, {0}};

static const vf_result_row body_rows[] = {
    {"low", BODY(low)}, {"high", BODY(high)}, {"solid_volume", BODY(solid_volume)}, {0}};

const char *const vf_profile_columns[VF_PROFILE_COLUMNS] = {"x", "y", "z", "ux", "uy", "uz", "p"};

static json_t *series_of(const void *record)
{
    const vf_run_result *result = record;
    json_t *all = json_object();
    for (size_t i = 0; i < result->series_count; i++)
        all = vf_json_with(all, result->series[i]->name,
                           vf_results_object(series_rows, result->series[i]));
    return all;
}

static json_t *bodies_of(const void *record)
{
    const vf_run_result *result = record;
    json_t *all = json_object();
    for (size_t i = 0; i < result->body_count; i++)
        all = vf_json_with(all, result->bodies[i]->name,
                           vf_results_object(body_rows, result->bodies[i]));
    return all;
}

static json_t *ports_of(const void *record)
{
    static const vf_result_row rows[] = {
        {"area", VF_RESULT_FIELD(vf_run_port, area)},
        {"hydraulic_diameter", VF_RESULT_FIELD(vf_run_port, hydraulic_diameter)},
        {0}};
    const vf_run_result *result = record;
    json_t *all = json_object();
    for (size_t i = 0; i < result->port_count; i++)
        all = vf_json_with(all, result->ports[i]->name, vf_results_object(rows, result->ports[i]));
    return all;
}

#define TOTAL(member)                                                                              \
    {                                                                                              \
#member, VF_RESULT_FIELD(vf_run_totals, member)                                            \
    }

const vf_result_row vf_run_totals_rows[] = {TOTAL(flow_rate),
                                            TOTAL(pressure_drop),
                                            TOTAL(mass_balance),
                                            TOTAL(hydraulic_diameter),
                                            TOTAL(duct_speed),
                                            TOTAL(duct_reynolds),
                                            TOTAL(spin),
                                            TOTAL(torque),
                                            TOTAL(power),
                                            TOTAL(heat_flow),
                                            TOTAL(heat_stored),
                                            TOTAL(heat_balance),
                                            {0}};

static json_t *totals_of(const void *record)
{
    return vf_results_object(vf_run_totals_rows, ((const vf_run_result *)record)->totals);
}

static json_t *profiles_of(const void *record)
{
    const vf_run_result *result = record;
    json_t *all = json_object();
    for (size_t i = 0; i < result->profile_count; i++) {
        const vf_run_profile *profile = result->profiles[i];
        json_t *columns = json_object();
        for (size_t c = 0; c < VF_PROFILE_COLUMNS; c++)
            columns = vf_json_with(
                columns, vf_profile_columns[c],
                c < 3
                    ? vf_json_numbers((const double *)profile->points + c, profile->count, 3)
                    : vf_json_numbers((const double *)profile->values + c - 3, profile->count, 4));
        all = vf_json_with(all, profile->name, columns);
    }
    return all;
}

static json_t *warnings_of(const void *record)
{
    const vf_run_result *result = record;
    return vf_json_texts(result->warnings, result->warning_count);
}

static const vf_result_row reference_rows[] = {{"speed", RESULT(reference_speed)},
                                               {"length", RESULT(reference_length)},
                                               {"area", RESULT(reference_area)},
                                               {0}};

static const vf_result_row lattice_rows[] = {{"collision", RESULT(collision)},
                                             {"smagorinsky", RESULT(smagorinsky)},
                                             {"cell_size", RESULT(cell_size)},
                                             {"time_step", RESULT(time_step)},
                                             {"speed", RESULT(lattice_speed)},
                                             {"viscosity", RESULT(lattice_viscosity)},
                                             {"relaxation_time", RESULT(relaxation_time)},
                                             {"mach", RESULT(mach)},
                                             {"peak_mach", RESULT(peak_mach)},
                                             {0}};

static const vf_result_row seconds_rows[] = {{"setup", RESULT(setup_seconds)},
                                             {"solve", RESULT(solve_seconds)},
                                             {"write", RESULT(write_seconds)},
                                             {"total", RESULT(total_seconds)},
                                             {0}};

const vf_result_row vf_run_result_rows[] = {
    {"name", RESULT(name)},
    {NULL, .write = summary_of},
    {"outcome", RESULT(outcome)},
    {"size", RESULT(size)},
    {"flat", RESULT(is_flat)},
    {"origin", RESULT(origin)},
    {"fluid_cells", RESULT(fluid_cells)},
    {"reynolds", RESULT(reynolds)},
    {"reference", .rows = reference_rows},
    {"lattice", .rows = lattice_rows},
    {"steps", RESULT(steps)},
    {"planned_steps", RESULT(planned_steps)},
    {"time", RESULT(time)},
    {"average_from", RESULT(average_from)},
    {"rows", RESULT(row_count)},
    {NULL, .write = totals_of},
    {"series", .write = series_of},
    {"ports", .write = ports_of},
    {"bodies", .write = bodies_of},
    {"profiles", .write = profiles_of},
    {"precision", VF_RESULT_FIELD_AS(vf_result_precision, vf_run_result, precision)},
    {"backend", RESULT(backend)},
    {"device", RESULT(device)},
    {"ranks", RESULT(ranks)},
    {"device_bytes", RESULT(device_bytes)},
    {"mflups", RESULT(mflups)},
    {"seconds", .rows = seconds_rows},
    {"warnings", .write = warnings_of},
    {"case", RESULT(case_text)},
    {0}};

char *vf_run_result_json(const vf_run_result *result)
{
    return vf_results_document(vf_run_result_rows, result);
}

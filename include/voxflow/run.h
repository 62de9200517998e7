/* A run solves the flow that a case file describes. */
#ifndef VOXFLOW_RUN_H
#define VOXFLOW_RUN_H

#include "info.h"

#ifdef __cplusplus
extern "C" {
#endif

/* These are the options of vf_run(). */
typedef struct {
    size_t struct_size;
    /* Give one of these two: a case file or its text. Paths in a text are from the current
     * folder. */
    const char *case_path, *case_text;
    const char *const *settings; /* Each changes or adds a key, as in "domain.cells=256". */
    size_t setting_count;
    vf_precision precision; /* The default is the case's, or else f32. */
    /* It is made if need be, and receives the report, the history, pictures and fields. */
    const char *out_folder;
    bool preview;     /* A preview voxelises, draws and reports, without solving. */
    bool keep_fields; /* This keeps the last fields in the result, on one rank only. */
    /* The checkpoint is written at intervals, at the end and on cancellation. */
    const char *checkpoint_path;
    double checkpoint_seconds; /* This is the interval. The default is 600. */
    /* This names a checkpoint of the same case, whose end may have been moved. */
    const char *resume_path;
} vf_run_options;
#define VF_RUN_OPTIONS ((vf_run_options){.struct_size = sizeof(vf_run_options)})

/* A series is a column of the history. The statistics are over the rows from `average_from` on. */
typedef struct {
    const char *name, *unit; /* Examples are "wing.fx" and "N". */
    double last, mean, least, most;
    /* This is half of the mean's 95% interval, or the range if steady. It may be NaN. */
    double uncertainty;
    double frequency; /* It is in Hz, and NaN unless the series oscillates regularly. */
    bool is_void;     /* A void series is zero, as a force along z is in a flat case. */
} vf_run_series;

/* A body is a solid of the case. */
typedef struct {
    const char *name;
    double low[3], high[3]; /* These are the corners of its box, within the domain. */
    double solid_volume;    /* This is the volume as voxelised, or an area in a flat case. */
} vf_run_body;

/* A profile holds the last state along a line. */
typedef struct {
    const char *name;
    size_t count;
    const double (*points)[3];
    /* These are the velocity's components and the pressure, or NaN in a solid. */
    const double (*values)[4];
} vf_run_profile;

/* A port is an open face, or a patch or a plane that the case names. */
typedef struct {
    const char *name;
    double area; /* The fluid has this much of it, which is a length in a flat case. */
    double hydraulic_diameter; /* It is NaN where no wall bounds the section. */
} vf_run_port;

/* These sum up a run over the rows from `average_from` on. What does not apply is NaN. In a flat
 * case, flows, torques and powers are for a metre of depth. */
typedef struct {
    double flow_rate;     /* This enters through the faces, in the mean. */
    double pressure_drop; /* This is from the faces that it enters by to those that it leaves by. */
    double mass_balance;  /* This share of it does not leave. */
    /* These are of the face by which most enters. */
    double hydraulic_diameter, duct_speed, duct_reynolds;
    double spin;          /* The frame turns at so many radians a second. */
    double torque, power; /* These drive the bodies that turn with it. */
    double heat_flow;     /* So many watts pass through the domain. */
    /* These shares of that are being stored, and are unaccounted for. */
    double heat_stored, heat_balance;
} vf_run_totals;

/* This is what vf_tunnel() adds to a run's result. Areas and volumes are in the mesh's own units.
 * The coefficients are NaN in a preview. */
typedef struct {
    double cd, cl, cs; /* These are the coefficients of drag, lift and side force. */
    double cd_uncertainty, cl_uncertainty, cs_uncertainty;
    double drag, lift; /* The forces are in newtons. */
    double strouhal;   /* It is NaN unless the lift or the side force oscillates regularly. */
    double reference_area, blockage, solid_volume;
    double metres_per_unit;
    int64_t cells; /* They are counted along the reference length, to the nearest whole number. */
    double flow_throughs;
    /* Show this with the coefficients. It is NULL for a validated Reynolds number and grid. */
    const char *caveat;
} vf_tunnel_summary;

/* A run's result is in SI units, but for what is named after the lattice. */
typedef struct {
    const char *name, *case_text; /* The text is the case as it ran, with its settings. */
    int64_t size[3];
    bool is_flat;
    double origin[3], cell_size, time_step;
    int64_t fluid_cells;
    double reference_speed, reference_length, reference_area, reynolds;
    double lattice_speed, lattice_viscosity, relaxation_time;
    /* These lattice Mach numbers are of the top speed expected and the top speed seen. */
    double mach, peak_mach;
    const char *collision;
    double smagorinsky;
    vf_precision precision;
    const char *backend, *device;
    int ranks;
    uint64_t device_bytes;

    const char *outcome; /* It is "preview", "ended", "steady", "interrupted" or "diverged". */
    int64_t steps, planned_steps;
    double time, average_from;
    double mflups; /* The rate is over the time loop, with its measuring and without its writing. */
    double setup_seconds, solve_seconds, write_seconds, total_seconds;

    const vf_run_series *const *series; /* The first series is the time. */
    size_t series_count;
    const double *history; /* It is indexed as `[row][series]`. */
    size_t row_count;
    const vf_run_body *const *bodies;
    size_t body_count;
    const vf_run_profile *const *profiles;
    size_t profile_count;
    /* These show the cells around the first body: 0 is fluid, 255 is solid, and a value between
     * them is a cut link. Rows go down from the top. */
    const vf_info_slice *const *slices;
    size_t slice_count;
    const char *const *warnings;
    size_t warning_count;
    /* These are set with `keep_fields`, and indexed as `[z][y][x][component]` and `[z][y][x]`. */
    const float *velocity, *pressure;
    const vf_tunnel_summary *tunnel; /* It is NULL unless vf_tunnel() made this result. */
    const vf_run_port *const *ports;
    size_t port_count;
    const vf_run_totals *totals;
    const float *temperature; /* With heat it is kept as the pressure is, in conductors too. */
} vf_run_result;

/* Runs a case. `*result` is set on VF_OK, and holds what there is so far on a failure once solving
 * has begun. */
VF_API vf_status vf_run(vf_context *context, const vf_run_options *options, vf_run_result **result);

/* Frees a result. */
VF_API void vf_run_result_free(vf_run_result *result);

/* Returns `history`, for languages that do not read the structs. */
VF_API const double *vf_run_result_history(const vf_run_result *result);

/* Returns `velocity` or else `pressure`, for languages that do not read the structs. */
VF_API const float *vf_run_result_field(const vf_run_result *result, bool velocity);

/* Returns `temperature`, likewise. */
VF_API const float *vf_run_result_temperature(const vf_run_result *result);

/* Returns the text that `--json` prints, or NULL if memory runs out. Free it with
 * vf_json_free(). */
VF_API char *vf_run_result_json(const vf_run_result *result);

#ifdef __cplusplus
}
#endif

#endif

/* Two fluids move through a sample, under their viscosities, surface tension and contact angles. */
#ifndef VOXFLOW_FLOOD_H
#define VOXFLOW_FLOOD_H

#include "drain.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The first holds each pressure until the fluids rest. The second drives both fluids at each
 * saturation, and the third injects one of them. */
typedef enum { VF_PROTOCOL_CAPILLARY, VF_PROTOCOL_STEADY, VF_PROTOCOL_DISPLACE } vf_protocol;
typedef enum { VF_INJECT_WETTING, VF_INJECT_NON_WETTING } vf_injected;
typedef enum { VF_FLOOD_WALLS, VF_FLOOD_PERIODIC } vf_flood_sides;

/* These are the options of vf_flood(). Quantities are in SI units, and a 0 gives the default. */
typedef struct {
    size_t struct_size;
    const vf_sample_options *sample;
    vf_protocol protocol;
    unsigned axis; /* This is one VF_AXIS_ bit. The default is a cylinder's own axis, or x. */
    vf_flood_sides sides;
    double tension; /* The default is 0.03 N/m. */
    double angle;   /* The contact angle is in degrees, through the wetting fluid. */
    /* Each is "VALUES=DEGREES", and gives the solid of those stored values an angle of its own. */
    const char *const *angles;
    size_t angle_count;
    /* There are two, of the wetting fluid and the other, or none for 1 mPa·s each. */
    const double *viscosities;
    size_t viscosity_count;
    /* The capillary protocol holds these in turn. By default it takes eight around the
     * quasi-static breakthrough. */
    const double *pressures;
    size_t pressure_count;
    /* These are of the wetting fluid: the steady protocol's points, by default 0.2 to 0.8, or the
     * one that a displacement starts from. */
    const double *saturations;
    size_t saturation_count;
    /* This is the Darcy velocity times the viscosity of the wetting or else the injected fluid,
     * over the tension. The default is 1e-4. */
    double capillary_number;
    vf_injected inject;
    double pore_volumes; /* A displacement injects so many. The default is 2. */
    double tolerance;    /* A point settles to this in kr, or in saturation. The default is 0.02. */
    int64_t max_steps;   /* This limits each point. The default is 2,000,000. */
    vf_precision precision;
    /* It is made if need be, and receives the report, the tables, the pictures and the fields. */
    const char *out_folder;
    bool keep_fields;      /* This keeps the last state in the result. */
    bool omit_field_files; /* This leaves the fields out of the folder. */
    /* These are as for vf_perm(). */
    const char *checkpoint_path, *resume_path;
    double checkpoint_seconds;
    size_t : 0; /* Later fields start beyond the padding, which a caller may leave unset. */
} vf_flood_options;
#define VF_FLOOD_OPTIONS ((vf_flood_options){.struct_size = sizeof(vf_flood_options)})

/* This is one point of a curve. A quantity that its protocol does not give is NaN. */
typedef struct {
    double sw; /* The wetting fluid has this share of all pores. */
    double pc; /* It is held, or else is the difference of the fluids' mean pressures. */
    double krw, krn, krw_error, krn_error;
    double capillary_number; /* This one was measured. */
    double pore_volumes, time, pressure_drop;
    double recovery; /* This share of the displaced fluid has left. */
    /* This is the most that either fluid has gained or lost unaccounted, over the pore volume. */
    double mass_error;
    int64_t steps;
    bool converged;
} vf_flood_point;

/* This is the result of vf_flood(). A quantity that does not exist is NaN. */
typedef struct {
    const char *image;
    int64_t size[3]; /* This counts the image's voxels, after the crop and any trimming. */
    vf_crop crop;
    double voxel_size;
    const vf_sample_summary *sample;
    double porosity;
    const vf_flood_options *options; /* Their defaults are filled in. */
    const vf_flood_point *const *points;
    size_t count;
    double k_voxel2, k_mD; /* The steady protocol's kr are over this. */
    /* In a displacement, the injected fluid reached the outlet after so many pore volumes, and at
     * the end this saturation of the other had no path to it. */
    double breakthrough, trapped;
    const vf_drain_result *quasi_static; /* It is NULL unless one angle under 90° holds. */
    /* With `keep_fields`, this is the non-wetting fluid's share of each cell at the last point,
     * indexed as `[z][y][x]` within the sample's grid. The solid has NaN. */
    const float *field;
    double lattice_tension, lattice_viscosities[2];
    double step_seconds; /* A step stands for this time, unless the protocol is capillary. */
    const char *const *warnings;
    size_t warning_count;
    const char *backend, *device;
    int ranks, threads;
    int64_t cells;
    uint64_t device_bytes;
    double mflups, solve_seconds, total_seconds;
} vf_flood_result;

/* Floods an image, which needs a voxel size. Once the flood has begun, `*result` is set even after
 * a failure, and has the points so far. */
VF_API vf_status vf_flood(vf_context *context, vf_image *image, const vf_flood_options *options,
                          vf_flood_result **result);

/* Frees a result. */
VF_API void vf_flood_result_free(vf_flood_result *result);

/* Returns the result's `field`. It is for languages that do not read the structs. */
VF_API const float *vf_flood_result_field(const vf_flood_result *result);

/* Returns the text that `--json` prints, or NULL if memory runs out. Free it with
 * vf_json_free(). */
VF_API char *vf_flood_result_json(const vf_flood_result *result);

#ifdef __cplusplus
}
#endif

#endif

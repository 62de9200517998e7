/* The effective conductivity of an image comes from steady conduction through its voxels. The same
 * problem describes electric current, heat and diffusion. */
#ifndef VOXFLOW_CONDUCT_H
#define VOXFLOW_CONDUCT_H

#include "perm.h"

#ifdef __cplusplus
extern "C" {
#endif

/* These are the options of vf_conduct(), vf_conduct_batch() and vf_conduct_rev(). */
typedef struct {
    size_t struct_size;
    /* Its pores conduct, with a conductivity of 1. It may be NULL if there are `phases`. */
    const vf_sample_options *sample;
    /* In place of pores, each of these gives stored values a conductivity, as in "1,2=0.5". Other
     * values insulate. */
    const char *const *phases;
    size_t phase_count;
    unsigned axes;  /* These are VF_AXIS_ bits. The default is every axis longer than one voxel. */
    vf_ends ends;   /* Mirror ends hold the potential fixed on the two faces. */
    vf_sides sides; /* Walls and slip faces are both sealed. */
    vf_precision precision;
    double tolerance;       /* The solver aims for this relative error. The default is 1e-4. */
    int64_t max_iterations; /* This limits each axis. The default is 1,000. */
    /* These three are as for a permeability. */
    const char *checkpoint_path;
    double checkpoint_seconds;
    const char *resume_path;
    /* It is made if need be, and receives the report, the pictures and the fields. */
    const char *out_folder;
    bool keep_fields;      /* This keeps the fields in the result, on one rank only. */
    bool omit_field_files; /* This leaves the fields out of the folder. */
    size_t : 0; /* Later fields start beyond the padding, which a caller may leave unset. */
} vf_conduct_options;
#define VF_CONDUCT_OPTIONS ((vf_conduct_options){.struct_size = sizeof(vf_conduct_options)})

/* This is a phase that conducts. */
typedef struct {
    const vf_value_range *values;
    size_t value_count;
    double conductivity;
    double share; /* It fills this share of the sample. */
} vf_conducting_phase;

/* This is the result along one axis. A quantity that does not exist is NaN. */
typedef struct {
    double effective; /* It has the unit of the phases' conductivities. */
    /* These two exist for one phase with a path. The first is its conductivity over the effective
     * one, and the second is that times the porosity. */
    double formation_factor, tortuosity_factor;
    double connected_porosity; /* This share of the sample conducts on a path along this axis. */
    bool converged;
    double error_estimate; /* This is the relative solver error. It is 1 while nothing is known. */
    int64_t iterations;
    int64_t cells;
    uint64_t device_bytes;
    /* These are set with `keep_fields`, if there is a path. They are indexed as
     * `[z][y][x][component]` and `[z][y][x]`, within the sample's grid. The potential falls by 1
     * along the sample. */
    const float *flux, *potential;
} vf_conduct_axis;

/* This is the result of vf_conduct(). */
typedef struct {
    const char *image;
    int64_t size[3]; /* This counts the image's voxels, after the crop and any trimming. */
    vf_crop crop;
    double voxel_size; /* It is in metres, or NaN if unknown. Only the fields depend on it. */
    const vf_sample_summary *sample;
    double porosity; /* This share of the sample conducts. */
    const vf_conducting_phase *const *phases;
    size_t phase_count;
    const vf_conduct_axis *axis[3]; /* An axis that was not solved is NULL. */
    /* There is a tensor with periodic ends and sides. Element `[i][j]` is the flux along i that a
     * gradient along j drives. The columns of axes that were not solved are NaN. */
    bool has_tensor;
    double tensor[3][3];
    const char *const *warnings;
    size_t warning_count;
    const vf_conduct_options *options; /* Their defaults are filled in. */
    vf_precision precision;            /* This is the highest that was used. */
    const char *backend, *device;
    int ranks, threads;
    double read_seconds, setup_seconds, solve_seconds, write_seconds, total_seconds;
} vf_conduct_result;

/* Computes the effective conductivity of an image. `*result` is set as by vf_perm(). */
VF_API vf_status vf_conduct(vf_context *context, vf_image *image, const vf_conduct_options *options,
                            vf_conduct_result **result);

/* Frees a result. */
VF_API void vf_conduct_result_free(vf_conduct_result *result);

/* Returns an axis's `flux` or else its `potential`, or NULL. It is for languages that do not read
 * the structs. */
VF_API const float *vf_conduct_result_field(const vf_conduct_result *result, int axis, bool flux);

/* Returns the text that `--json` prints, or NULL if memory runs out. Free it with
 * vf_json_free(). */
VF_API char *vf_conduct_result_json(const vf_conduct_result *result);

#ifdef __cplusplus
}
#endif

#endif

/* A solute spreads in the steady flow through an image's pores. */
#ifndef VOXFLOW_DISPERSE_H
#define VOXFLOW_DISPERSE_H

#include "perm.h"

#ifdef __cplusplus
extern "C" {
#endif

/* These are the options of vf_disperse(). */
typedef struct {
    size_t struct_size;
    const vf_sample_options *sample;
    /* Each is the pores' mean speed times `length`, over the diffusivity. The default is 0.1, 0.3,
     * 1 and 3. */
    const double *peclets;
    size_t peclet_count;
    /* It is in metres. The default is the width of a slit with the same k and porosity. */
    double length;
    double diffusivity; /* It is the molecular one, in m²/s. The default is 1e-9. */
    unsigned axis;      /* This is one VF_AXIS_ bit. The default is a cylinder's own axis, or x. */
    vf_sides sides;
    double tolerance;  /* This bounds the coefficient's relative error. The default is 0.01. */
    int64_t max_steps; /* This limits each solve. The default is 2,000,000. */
    vf_precision precision;
    const char *out_folder; /* It is made if need be, and receives the report and the tables. */
    /* The checkpoint is written after each Péclet number. */
    const char *checkpoint_path, *resume_path;
    double pore_volumes; /* A curve runs for so many, up to 10. The default is 3. */
} vf_disperse_options;
#define VF_DISPERSE_OPTIONS ((vf_disperse_options){.struct_size = sizeof(vf_disperse_options)})

/* This is the result at one Péclet number. What needs a voxel size is NaN without one. */
typedef struct {
    double peclet;
    /* These are the coefficient along the flow over the molecular diffusivity, in the sample
     * mirrored without end, and as fitted to the front of its breakthrough curve. Either is NaN,
     * with a warning, where it has no value. */
    double ratio, fitted_ratio;
    double error;       /* The solve has left the first at most this share of error. */
    double dispersion;  /* This is the first in m²/s. */
    double speed;       /* This is the pores' mean speed along the axis, in m/s. */
    double volume_time; /* A pore volume passes in so many seconds. */
    double mass_error;  /* The curve and what the sample holds differ by so many pore volumes. */
    int64_t steps;      /* These are the curve's. */
    bool converged;
    /* These are the outlet's concentrations after a step from 0 to 1 at the inlet. They start at 0
     * pore volumes, and are `interval` apart. */
    const double *outlet;
    size_t count;
    double interval;
    int64_t iterations; /* These are the first coefficient's. */
} vf_disperse_point;

/* This is the result of vf_disperse(). */
typedef struct {
    const char *image;
    int64_t size[3];
    vf_crop crop;
    double voxel_size, porosity;
    const vf_sample_summary *sample;
    const vf_disperse_options *options; /* These have their defaults filled in. */
    double connected_porosity, k_voxel2;
    double length_voxels; /* The Péclet numbers refer to this. */
    const vf_disperse_point *const *points;
    size_t count;
    const char *backend, *device;
    int ranks;
    double total_seconds;
    const char *const *warnings;
    size_t warning_count;
} vf_disperse_result;

/* Finds the dispersion coefficient and the breakthrough curve at each Péclet number. `*result` is
 * set on VF_OK, and holds the points so far on a failure once solving has begun. */
VF_API vf_status vf_disperse(vf_context *context, vf_image *image,
                             const vf_disperse_options *options, vf_disperse_result **result);

/* Frees a result. */
VF_API void vf_disperse_result_free(vf_disperse_result *result);

/* Returns the text that `--json` prints, or NULL if memory runs out. Free it with
 * vf_json_free(). */
VF_API char *vf_disperse_result_json(const vf_disperse_result *result);

#ifdef __cplusplus
}
#endif

#endif

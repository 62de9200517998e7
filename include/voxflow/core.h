/* A core analysis runs the other studies of a scan, and gives one report of them. */
#ifndef VOXFLOW_CORE_H
#define VOXFLOW_CORE_H

#include "drain.h"

#ifdef __cplusplus
extern "C" {
#endif

/* These are the options of vf_core(). */
typedef struct {
    size_t struct_size;
    const vf_sample_options *sample; /* It or the image must have a voxel size. */
    /* It is required. It receives the report and a folder for each part. Parts that it already
     * holds, of the same sample and settings, are not done again. */
    const char *out_folder;
    /* These are as for vf_drain(). The sub-cubes are solved along that axis too. */
    unsigned axis;
    double tension, angle;
    vf_trapping trapping;
    size_t : 0; /* Later fields start beyond the padding, which a caller may leave unset. */
} vf_core_options;
#define VF_CORE_OPTIONS ((vf_core_options){.struct_size = sizeof(vf_core_options)})

/* This is the result along one axis. A quantity that does not exist is NaN. */
typedef struct {
    double k_mD, k_low_mD, k_high_mD;
    double formation_factor;
    double cementation_exponent; /* The formation factor is the porosity to minus this power. */
    double critical_radius_m;
} vf_core_axis;

/* This has the main results of vf_core(). Its JSON also has the whole result of each part. */
typedef struct {
    const char *image;
    double voxel_size;
    double porosity, connected_porosity;
    double specific_surface_per_m, median_radius_m;
    const vf_core_axis *axis[3]; /* An axis that was not solved is NULL. */
    double rev_side_m;           /* It is NaN if the sample is too small to show one. */
    double breakthrough_pc, residual_wetting, residual_non_wetting;
    double corey_wetting, corey_non_wetting, archie;
    const char *const *warnings; /* These are the parts' warnings, each once. */
    size_t warning_count;
    int resumed_parts; /* So many were taken from the folder. */
    double total_seconds;
    const char *parts_json; /* This is an object with each part's result. */
    int drainage_axis;      /* The curves and the sub-cubes are along this one, from 0 for x. */
} vf_core_result;

/* Analyses an image. `*result` is set once every part has ended, even if one did not converge or
 * the report could not be written. */
VF_API vf_status vf_core(vf_context *context, vf_image *image, const vf_core_options *options,
                         vf_core_result **result);

/* Frees a result. */
VF_API void vf_core_result_free(vf_core_result *result);

/* Returns the text that `--json` prints, or NULL if memory runs out. Free it with
 * vf_json_free(). */
VF_API char *vf_core_result_json(const vf_core_result *result);

#ifdef __cplusplus
}
#endif

#endif

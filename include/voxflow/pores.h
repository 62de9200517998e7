/* The shape of a pore space: its porosity, surface, connectivity and sizes. */
#ifndef VOXFLOW_PORES_H
#define VOXFLOW_PORES_H

#include "sample.h"

#ifdef __cplusplus
extern "C" {
#endif

/* These are the options of vf_pores(). */
typedef struct {
    size_t struct_size;
    const vf_sample_options *sample;
    /* It is made if need be, and receives the report, the tables, the pictures and the map. */
    const char *out_folder;
    bool keep_fields;      /* This keeps the map of radii in the result. */
    bool omit_field_files; /* This leaves it out of the folder. */
    size_t : 0; /* Later fields start beyond the padding, which a caller may leave unset. */
} vf_pores_options;
#define VF_PORES_OPTIONS ((vf_pores_options){.struct_size = sizeof(vf_pores_options)})

/* This share of the pores lies in a sphere of this radius, and in no larger one. */
typedef struct {
    double radius, radius_m;
    double share;
} vf_pore_size;

/* This is the surface between two stored values. */
typedef struct {
    double values[2];
    double area, area_m2;
} vf_label_contact;

/* This is the result along one axis. */
typedef struct {
    double connected_porosity; /* This share of the sample is pore on a path between the ends. */
    /* This is the largest sphere that can pass from end to end, or 0 with no path. */
    double critical_radius, critical_radius_m;
    /* Each layer of the sample's grid has its porosity here, or NaN if it lies wholly outside. */
    const double *profile;
    size_t profile_count;
} vf_pores_axis;

/* This is the result of vf_pores(). Lengths are in the image's voxels, and those in metres are NaN
 * without a voxel size. Pores are joined through their faces. */
typedef struct {
    const char *image;
    int64_t size[3]; /* This counts the image's voxels, after the crop and any trimming. */
    vf_crop crop;
    double voxel_size;
    const vf_sample_summary *sample;
    /* The connected pores lie on a path along some axis, and the isolated ones are the rest. Of
     * those, the closed ones touch no face of the sample's box. */
    double porosity, connected_porosity, isolated_porosity, closed_porosity;
    double surface, surface_m2;
    double specific_surface, specific_surface_per_m; /* This is over the sample's volume. */
    int64_t euler;
    int64_t euler_by_corners;         /* Here pores are joined through edges and corners too. */
    const vf_pore_size *const *sizes; /* The smallest comes first. */
    size_t size_count;
    double median_radius, median_radius_m;
    /* A sample of 2 to 16 different values has one for each pair, measured on the image's voxels.
     */
    const vf_label_contact *const *contacts;
    size_t contact_count;
    /* It is NULL for an axis of one voxel, and across a cylinder. */
    const vf_pores_axis *axis[3];
    /* With `keep_fields`, this has each cell's radius as in `sizes`, or NaN in the solid. It is
     * indexed as `[z][y][x]`, within the sample's grid. */
    const float *radius;
    const char *const *warnings;
    size_t warning_count;
    int threads;
    double total_seconds;
} vf_pores_result;

/* Measures the pores of an image, on the host and on the calling rank alone. `*result` is set on
 * VF_OK, and if only the folder could not be written. */
VF_API vf_status vf_pores(vf_context *context, vf_image *image, const vf_pores_options *options,
                          vf_pores_result **result);

/* Frees a result. */
VF_API void vf_pores_result_free(vf_pores_result *result);

/* Returns the result's `radius`. It is for languages that do not read the structs. */
VF_API const float *vf_pores_result_field(const vf_pores_result *result);

/* Returns the text that `--json` prints, or NULL if memory runs out. Free it with
 * vf_json_free(). */
VF_API char *vf_pores_result_json(const vf_pores_result *result);

#ifdef __cplusplus
}
#endif

#endif

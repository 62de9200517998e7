/* These functions describe an image or a mesh without solving a flow. */
#ifndef VOXFLOW_INFO_H
#define VOXFLOW_INFO_H

#include "sample.h"

#ifdef __cplusplus
extern "C" {
#endif

/* These are the options of vf_info(). */
typedef struct {
    size_t struct_size;
    /* By default each label is tried, or each side of the threshold. */
    const vf_value_range *pore;
    size_t pore_count;
    /* It is made if need be, and receives info.json, slices.png and, if grey, histogram.svg. */
    const char *out_folder;
    const vf_sample_options *sample; /* It may be NULL, and may hold the pore values. */
} vf_info_options;
#define VF_INFO_OPTIONS ((vf_info_options){.struct_size = sizeof(vf_info_options)})

/* A bin gives the share of the voxels that have a label or lie in a range of values. */
typedef struct {
    double low, high; /* They are equal for a label. */
    double share;
} vf_info_bin;

/* This tells what a run with these pore values would find, and what it would need with the default
 * options. */
typedef struct {
    const vf_value_range *values;
    size_t value_count;
    double share;
    /* This is the share on a path along each axis, or NaN for an axis of one voxel. */
    double connected[3];
    uint64_t device_bytes, host_bytes; /* A run on a GPU needs these. */
    uint64_t cpu_bytes;                /* A run without a GPU needs this. */
    double connected_share; /* This share of the phase itself is on a path along its best axis. */
} vf_info_phase;

/* A slice goes through the middle of the image, and has at most 1,024 pixels a side. */
typedef struct {
    char plane[3];    /* As in "xy", it names the axis to the right and then the one downward. */
    int64_t position; /* This is the position along the third axis. */
    int64_t width, height;
    const uint8_t *grey; /* The pixels go row by row, and low values are dark. */
    int64_t stride;      /* Neighbouring pixels are so many voxels or cells apart. */
} vf_info_slice;

/* This is the result of vf_info(). */
typedef struct {
    const char *image, *format;
    int64_t size[3];
    vf_voxel_type type;
    double voxel_size;                        /* It is the smallest side, or NaN. */
    const char *voxel_source, *voxel_problem; /* Either may be NULL. */
    bool is_grey;                             /* A grey image has more than 16 values. */
    const vf_info_bin *bins;                  /* These are the image's labels, or a histogram. */
    size_t bin_count;
    double share_not_finite;
    double threshold; /* This is the highest dark value of a grey image by Otsu's method, or NaN. */
    const vf_info_phase *const *phases;
    size_t phase_count;
    const vf_info_slice *const *slices;
    size_t slice_count;
    const vf_sample_summary *sample; /* The size, the bins and the slices are the sample's. */
    const char *dataset; /* This was chosen within the file. It is NULL if there was no choice. */
} vf_info_result;

/* Describes an image's values and pore space without solving. `options` may be NULL. */
VF_API vf_status vf_info(vf_context *context, vf_image *image, const vf_info_options *options,
                         vf_info_result **result);

/* Frees a result. */
VF_API void vf_info_result_free(vf_info_result *result);

/* Returns the text that `--json` prints, or NULL if memory runs out. Free it with
 * vf_json_free(). */
VF_API char *vf_info_result_json(const vf_info_result *result);

/* These count the defects of a mesh. */
typedef struct {
    int64_t open_edges;       /* These have one triangle, as on the rims of holes and of sheets. */
    int64_t crowded_edges;    /* These have more than two triangles. */
    int64_t flipped_faces;    /* These were wound inward. */
    int64_t wrong_normals;    /* An STL file states these against their triangle's winding. */
    int64_t degenerate_faces; /* These have no area, or are repeated. */
} vf_mesh_defects;

/* This describes a mesh. Lengths are in the file's own units. */
typedef struct {
    const char *mesh, *format;
    int64_t triangles, parts;
    double low[3], high[3];
    double volume, area; /* The volume is NaN if holes leave it undecided. */
    double frontal_area; /* This is the area seen along x. */
    const vf_mesh_defects *defects;
    double voxelised_volume;   /* It is found with 128 cells along the longest side. */
    double volume_uncertainty; /* It comes from how holes are closed, and is 0 for a closed mesh. */
} vf_mesh_info_result;

/* Tells whether the file's name ends in .stl or .obj, in either case. */
VF_API bool vf_path_is_mesh(const char *path);

/* Describes a mesh and its defects. `out_folder`, unless NULL, is made if need be and receives
 * info.json and views.png. */
VF_API vf_status vf_mesh_info(vf_context *context, const char *path, const char *out_folder,
                              vf_mesh_info_result **result);

/* Frees a result. */
VF_API void vf_mesh_info_result_free(vf_mesh_info_result *result);

/* Returns the text that `--json` prints, or NULL if memory runs out. Free it with
 * vf_json_free(). */
VF_API char *vf_mesh_info_result_json(const vf_mesh_info_result *result);

#ifdef __cplusplus
}
#endif

#endif

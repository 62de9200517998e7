/* These studies find the permeability or the conductivity of many files, or of many sub-cubes of
 * one image. */
#ifndef VOXFLOW_BATCH_H
#define VOXFLOW_BATCH_H

#include "conduct.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An entry is one file of a batch, or one sub-cube. */
typedef struct {
    const char *image;
    vf_crop crop;
    int64_t cube; /* This is the cube's side, in a study of sub-cubes. */
    vf_status status;
    const char *problem;                 /* It is NULL on VF_OK. */
    const vf_perm_result *result;        /* It is as vf_perm() gives it, so it may be NULL. */
    const vf_conduct_result *conduction; /* In a study of conduction, this takes its place. */
} vf_batch_entry;

/* A spread is a mean and a standard deviation. */
typedef struct {
    double mean, deviation; /* Each is NaN without enough samples. */
} vf_spread;

/* These statistics are over the cubes of one size that were solved. In a study of conduction, the
 * members in voxel² hold the effective conductivity, and those in mD are NaN. */
typedef struct {
    int64_t cube;
    int count;
    vf_spread porosity, k_voxel2[3], k_mD[3];
    /* These are over the cubes that have a path along the axis. The scatter is the factor of one
     * standard deviation of the logarithm, less 1. */
    double k_geometric_voxel2[3], k_geometric_mD[3], k_scatter[3];
    int sealed[3]; /* So many cubes have no path. */
    /* This is the largest scatter of k or of the porosity. It is infinite if only some cubes are
     * sealed, or all are along every axis, and NaN with fewer than four cubes. */
    double scatter;
} vf_rev_size;

/* This says from which size on a sample is representative. */
typedef struct {
    double limit;    /* The scatter has to be under this. */
    bool is_reached; /* If it is, then it is from the side `cube` on, which is `side` in metres. */
    int64_t cube;
    double side;
    double estimated_cube; /* Otherwise this side may reach it, by extrapolation; or it is NaN. */
    const char *text;      /* This says so in words. */
} vf_rev_verdict;

/* This is the result of a batch, or of a study of sub-cubes. */
typedef struct {
    const vf_batch_entry *const *entries;
    size_t count, failed;
    bool is_rev;
    const vf_rev_size *const *sizes;
    size_t size_count;
    vf_crop crop; /* Sub-cubes were taken from this region. This field and the next three are set
                     only in a study of sub-cubes. */
    double voxel_size; /* It is in metres, or NaN if unknown. */
    /* These are the image's warnings, and each kind of the cubes' once. */
    const char *const *warnings;
    size_t warning_count;
    const vf_rev_verdict *verdict; /* A study of sub-cubes has one, unless it was interrupted. */
    bool is_conduction;
} vf_batch_result;

/* Solves each file with the same options. It starts the device once, and goes on after a sample
 * that fails; the status is then the gravest sample's. `*result` is set if there is any entry.
 * `out_folder` receives a table, a plot, a report and a folder for each file. A batch takes no
 * checkpoints. */
VF_API vf_status vf_perm_batch(vf_context *context, const char *const *paths, size_t count,
                               const vf_open_options *file, const vf_perm_options *options,
                               vf_batch_result **result);

/* These options choose the sub-cubes of vf_perm_rev(). */
typedef struct {
    size_t struct_size;
    /* These are the cubes' sides. The default is seven, from an eighth of the sample to all of
     * it. */
    const int64_t *cubes;
    size_t cube_count;
    /* There are this many of each size, or as many as fit without overlap. The default is 8. */
    int64_t count;
    double scatter; /* The verdict asks for less scatter than this. The default is 0.1. */
} vf_rev_options;
#define VF_REV_OPTIONS ((vf_rev_options){.struct_size = sizeof(vf_rev_options)})

/* Studies the representative volume by solving sub-cubes of the image, or of its crop. `cubes` may
 * be NULL. Failures, `*result` and checkpoints are as for vf_perm_batch(). `out_folder` receives a
 * table, a plot and a report. */
VF_API vf_status vf_perm_rev(vf_context *context, vf_image *image, const vf_perm_options *options,
                             const vf_rev_options *cubes, vf_batch_result **result);

/* Does for conduction what vf_perm_batch() does. */
VF_API vf_status vf_conduct_batch(vf_context *context, const char *const *paths, size_t count,
                                  const vf_open_options *file, const vf_conduct_options *options,
                                  vf_batch_result **result);

/* Does for conduction what vf_perm_rev() does. */
VF_API vf_status vf_conduct_rev(vf_context *context, vf_image *image,
                                const vf_conduct_options *options, const vf_rev_options *cubes,
                                vf_batch_result **result);

/* Frees a result. */
VF_API void vf_batch_result_free(vf_batch_result *result);

/* Returns the text that `--json` prints, or NULL if memory runs out. Free it with
 * vf_json_free(). */
VF_API char *vf_batch_result_json(const vf_batch_result *result);

#ifdef __cplusplus
}
#endif

#endif

/* A filter is an image of floats that works out its slices from another as they are read, so that
 * neither is ever held whole. NaN marks what lies outside the sample, and infinity a voxel of it
 * whose stored value is not finite. A slice does not depend on which others have been read. */
#ifndef VF_IMAGE_FILTERS_FILTERS_H
#define VF_IMAGE_FILTERS_FILTERS_H

#include "image/extent.h"
#include "image/image.h"

typedef enum {
    VF_SHOWS_VALUES,
    VF_SHOWS_PHASES, /* Pore is 0, and solid 1. */
    VF_SHOWS_EXTENT  /* All of the sample is 0. */
} vf_shown;

typedef struct {
    vf_extent box;
    vf_shown shown;
    /* Its pore values, outside values and cylinder are used. The cylinder must have a radius. */
    vf_sample_options options;
    double aspect[3]; /* These are a voxel's sides over the smallest. */
} vf_region_filter;

/* Starts a chain of filters with a box of a stored image, which must outlive it. The caller frees
 * `*chain`, after a failure too. */
vf_status vf_filter_region(vf_context *context, vf_image *image, const vf_region_filter *plan,
                           vf_image **chain);

/* The others add a filter to the end of a chain. */

/* Smooths noise that has this standard deviation. */
vf_status vf_filter_denoise(vf_context *context, double noise, vf_image **chain);
/* Gives each voxel's distance from the value two further along x. */
vf_status vf_filter_differences(vf_context *context, vf_image **chain);

/* The new grid lies in the middle of the old one. */
typedef struct {
    int64_t size[3];
    double step[3];  /* A cell is so many voxels long. */
    bool smooths[3]; /* Along these axes, a Gaussian takes the place of Lanczos's kernel. */
    float fill;      /* This stands in for any value that is not finite. */
} vf_resampling;

vf_status vf_filter_resample(vf_context *context, const vf_resampling *resampling,
                             vf_image **chain);

#endif

/* A sample is an image less what lies outside it, split into pore and solid on a grid of cubes. It
 * owns no memory, so it may be copied. The image and the lists of its options must outlive it.
 * Every rank calls the functions that take a context. */
#ifndef VF_IMAGE_SAMPLE_SAMPLE_H
#define VF_IMAGE_SAMPLE_SAMPLE_H

#include "image/filters/filters.h"
#include "image/histogram.h"
#include "image/part.h"

#define VF_LEAST_RESAMPLE 0.05

typedef struct {
    bool is_examined;
    /* In a grey scan, the pores are the values on one side of `level`. Otherwise they are a mask of
     * the listed values, and the filters see 0 for pore and 1 for solid. */
    bool is_grey, is_bright;
    double level;
    vf_value_range span, bulk; /* The second leaves out outliers that are far from the rest. */
    double not_finite;         /* This share of the sample has no finite value, and is solid. */
    double solid, contrast;    /* These are the solid's mean, and its distance from the pores'. */
    double noise;
    vf_modes modes;
    bool was_chosen;       /* If the options ask for dark or bright pores, */
    vf_value_range chosen; /* these are the stored values that were found for them. */
    double pore_share;     /* The pores fill this share of the region, with its outside. */
} vf_threshold;

typedef struct {
    vf_image *image;
    /* The crop, the cylinder and `resample` are filled in, and the voxel's sides if known. */
    vf_sample_options options;
    vf_extent region;    /* This is the crop, less what was trimmed. */
    vf_extent untrimmed; /* This is the crop as it was given. */
    double aspect[3];    /* These are a voxel's sides over the smallest. */
    vf_resampling grid;  /* It covers the region. */
    vf_extent box;       /* The sample has these cells of the grid: as a rule, all of them. */
    vf_threshold threshold;
    double level_on_grid; /* It is NaN until a resampled image has been read. */
    double shift;         /* The level moves towards the solid by this share of the contrast. */
} vf_sample;

/* Refuses options that would suit no image. */
vf_status vf_sample_check_options(vf_context *context, const vf_sample_options *options);

/* Places the sample in its image. It needs no pore values, and reads nothing. */
vf_status vf_sample_locate(vf_context *context, vf_image *image, const vf_sample_options *options,
                           vf_sample *sample);
/* Fits an inscribed cylinder to a region that has been trimmed. */
vf_status vf_sample_inscribe_again(vf_context *context, vf_sample *sample);
/* Lays the grid over a region that has changed. */
vf_status vf_sample_cover_region(vf_context *context, vf_sample *sample);

static inline const vf_value_range *vf_sample_pore(const vf_sample *sample)
{
    return sample->threshold.was_chosen ? &sample->threshold.chosen : sample->options.pore;
}

static inline bool vf_sample_has_outside(const vf_sample *sample)
{
    return sample->options.outside_count > 0 || sample->options.cylinder.axis;
}

static inline bool vf_sample_is_resampled(const vf_sample *sample)
{
    const double *step = sample->grid.step;
    return step[0] != 1 || step[1] != 1 || step[2] != 1;
}

/* Returns the longest side of a voxel or a cell, over the smallest side of a voxel. */
static inline double vf_sample_coarsest_side(const vf_sample *sample)
{
    const double *aspect = sample->aspect;
    return fmax(1 / sample->options.resample, fmax(aspect[0], fmax(aspect[1], aspect[2])));
}

/* Returns the smallest side of a voxel in metres, or 0 if it is unknown. */
double vf_sample_voxel_size(const vf_sample *sample);
/* Returns the place along an axis, in the image's voxels, of a face of the grid's cells. */
double vf_sample_place(const vf_sample *sample, int axis, int64_t face);
/* Returns the voxels of the image that a box of the grid covers, to the nearest. */
vf_crop vf_sample_crop(const vf_sample *sample, vf_extent box);

/* Starts a chain of filters with the sample's region. */
vf_status vf_sample_filter(vf_context *context, const vf_sample *sample, vf_shown shown,
                           vf_image **chain);

#endif

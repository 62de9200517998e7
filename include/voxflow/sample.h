/* A sample is the part of an image that a study works on, split into pore and solid. */
#ifndef VOXFLOW_SAMPLE_H
#define VOXFLOW_SAMPLE_H

#include "image.h"

#include <math.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As the only range of pore values, each of these leaves the threshold to be chosen. */
#define VF_PORE_DARK ((vf_value_range){-INFINITY, NAN})
#define VF_PORE_BRIGHT ((vf_value_range){NAN, INFINITY})

/* A voxel belongs to a cylinder if its centre does. Voxel i reaches from i to i + 1. */
typedef struct {
    int axis; /* This is 'x', 'y' or 'z', or 0 for no cylinder. */
    /* These are the other two coordinates, in x, y, z order, in the whole image's voxels. */
    double centre[2];
    /* It counts the smallest side of a voxel. With 0, the cylinder is inscribed in the crop. */
    double radius;
} vf_cylinder;

/* Reads "z" for the inscribed cylinder, or "z:C1,C2,R". */
VF_API vf_status vf_cylinder_parse(vf_context *context, const char *text, vf_cylinder *cylinder);

/* Every study of an image takes these options. */
typedef struct {
    size_t struct_size;
    const vf_value_range *pore; /* These stored values are pore. */
    size_t pore_count;
    /* With dark or bright pores, the threshold gives this porosity. By default it is Otsu's. */
    double porosity;
    bool denoise; /* This smooths the noise of a grey scan, and keeps its edges. */
    vf_crop crop;
    /* These stored values are no part of the sample, even if they are also listed as pore. */
    const vf_value_range *outside;
    size_t outside_count;
    vf_cylinder cylinder;  /* Neither is anything outside this. */
    bool trim;             /* This cuts off the open layers at each face. */
    double voxel_sides[3]; /* They are in metres, and by default the header's. */
    /* The grid has this many cells along the smallest side of a voxel. The default is 1. */
    double resample;
} vf_sample_options;
#define VF_SAMPLE_OPTIONS ((vf_sample_options){.struct_size = sizeof(vf_sample_options)})

/* This tells how an image became a sample. A quantity that does not exist is NaN. */
typedef struct {
    /* The defaults are filled in, the crop is trimmed, and a chosen threshold is in `pore`. */
    const vf_sample_options *options;
    double threshold;             /* It is there if it was chosen. */
    const char *threshold_method; /* It is then "Otsu" or "porosity", and otherwise NULL. */
    double noise;                 /* With `denoise`, this is its standard deviation. */
    double share;                 /* This share of the crop belongs to the sample. */
    int64_t grid[3];              /* The sample has this many cells along each axis. */
    const char *description;      /* These sentences say all that in words. They may be empty. */
} vf_sample_summary;

#ifdef __cplusplus
}
#endif

#endif

/* A census tells which values an image holds, and how much of each. */
#ifndef VF_IMAGE_CENSUS_H
#define VF_IMAGE_CENSUS_H

#include "image/image.h"

#define VF_CENSUS_LISTED 16
#define VF_CENSUS_BINS 256

typedef struct {
    double total;
    uint64_t not_finite, not_a_number; /* The second is a part of the first. */
    double low, high;
    bool fractions;
    /* The values are listed in order, unless there are too many. */
    double value[VF_CENSUS_LISTED];
    uint64_t voxels[VF_CENSUS_LISTED];
    size_t listed;
    bool too_many;
    /* In that case there is a histogram, with the values that pictures show as black and white. */
    double bin_width;
    uint64_t binned[VF_CENSUS_BINS];
    double shown_low, shown_high;
} vf_census;

vf_status vf_census_take(vf_context *context, vf_image *image, vf_census *census);
/* This and the functions below that take a region look at the whole image, unless it is read in
 * parts and has more than 2³⁰ voxels. Then they keep to the region. */
vf_status vf_census_take_around(vf_context *context, vf_image *image, vf_extent region,
                                vf_census *census);
/* Returns "the image" or "the crop", whichever they look at. */
const char *vf_census_place(const vf_image *image, vf_extent region);

/* Fills in a bin for each listed value, or the histogram in at most `most` bins. Returns their
 * number. */
size_t vf_census_bins(const vf_census *census, size_t most, vf_info_bin bins[VF_CENSUS_BINS]);
/* Returns the highest value of the darker class by Otsu's method, which maximises the variance
 * between the two classes. */
double vf_census_threshold(const vf_census *census);

/* Fails with "<complaint>; IMAGE holds 0 (19.6%) and 255 (80.4%)", or with the shares of ranges if
 * there are many values. */
vf_status vf_census_refuse(vf_context *context, vf_image *image, vf_extent region,
                           const char *complaint);

/* Sets `*absent` to the first range that no voxel of the image falls in, or to NULL. Every rank
 * calls it. */
vf_status vf_census_find_absent(vf_context *context, vf_image *image, vf_extent region,
                                const vf_value_range *ranges, size_t count,
                                const vf_value_range **absent);

#endif

/* A fine histogram of a filter's values, and the thresholds that follow from it. */
#ifndef VF_IMAGE_HISTOGRAM_H
#define VF_IMAGE_HISTOGRAM_H

#include "image/image.h"

enum { VF_HISTOGRAM_BINS = 1 << 16 };

/* Edge i of a histogram lies below bin i, at the value `low` + i × `width`. */
typedef struct {
    double low, width;
    double *counts;
    double finite, total; /* The total also counts infinite values, but not NaN. */
    int first, last;      /* These are the outermost bins that are not empty. */
    int filled;           /* So many bins are not empty. */
} vf_histogram;

/* Every rank calls these two. */

/* Finds the least and the greatest finite value. If there is none, `low` is above `high`. */
vf_status vf_histogram_find_span(vf_context *context, vf_image *filter, vf_value_range *span);
/* Values beyond `span` count in the outermost bins. If they are whole numbers, each has a bin of
 * its own where there are enough. The caller frees `counts`, after a failure too. */
vf_status vf_histogram_take(vf_context *context, vf_image *filter, vf_value_range span,
                            bool are_whole, vf_histogram *histogram);

static inline double vf_histogram_value(const vf_histogram *histogram, double edge)
{
    return histogram->low + edge * histogram->width;
}

/* Returns the edge that has the nearest to `count` values below it. */
int vf_histogram_edge_above(const vf_histogram *histogram, double count);
/* Returns the edge that is nearest to a value, within the histogram. */
int vf_histogram_edge_at(const vf_histogram *histogram, double value);

typedef struct {
    double count, mean; /* The mean of an empty class is NaN. */
} vf_class;

/* Describes the values in the bins from `first` up to, but without, `end`. */
vf_class vf_histogram_class(const vf_histogram *histogram, int first, int end);

/* Returns the edge that maximises the variance between the two classes (Otsu, 1979). Where no value
 * lies between them, it takes the middle of that gap. */
int vf_otsu_edge(const double *counts, int bins);

typedef enum {
    VF_ONE_PEAK,
    VF_PEAK_AND_SHOULDER, /* There is no valley, but the values do fall into two classes. */
    VF_TWO_PEAKS
} vf_modes;

/* Returns the edge of Otsu's threshold, and the histogram's shape. A few values far from the rest,
 * as of a dense mineral, take no part. */
int vf_histogram_threshold(const vf_histogram *histogram, vf_modes *modes);

/* Tells whether nearly all values crowd into a few bins, and if so gives a span that suits them. */
bool vf_histogram_find_bulk(const vf_histogram *histogram, vf_value_range *bulk);

#endif

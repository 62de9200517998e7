/* Takes a fine histogram of a filter's values, and finds thresholds in it. */
#include "image/histogram.h"

#include "base/memory.h"
#include "comm/comm.h"
#include "image/reading.h"

#include <float.h>
#include <omp.h>
#include <stdlib.h>

/* Peaks are sought in this many bins, between the outliers at either end. */
enum { COARSE_BINS = 48 };
#define OUTLIERS 0.001
/* A valley is at most this share of the lower of its two peaks, after counting errors. */
#define VALLEY 0.9
/* Otsu's threshold explains 64% of the variance of one Gaussian, and 75% of a uniform spread. */
#define TWO_CLASSES 0.76
/* A class with a smaller share than this is no phase, if the other class has two peaks itself. */
#define STRAY_CLASS 0.03
enum { CROWDED_BINS = 256 };

static vf_status visit_all(vf_context *context, vf_image *filter, vf_slice_visitor visit,
                           void *state)
{
    const vf_extent slab = vf_region_slab(context, vf_extent_at((int64_t[3]){0}, filter->size));
    return vf_image_visit(context, filter, slab, slab.size[2], "counting values", visit, state);
}

/* The ends are kept as the largest of minus the value, and the largest value. */
static bool widen_span(const vf_slice *slice, void *state)
{
    const float *values = slice->voxels;
    float low = INFINITY, high = -INFINITY;
#pragma omp parallel for num_threads(slice->threads) reduction(min : low) reduction(max : high)
    for (int64_t i = 0; i < slice->width * slice->height; i++)
        if (fabsf(values[i]) <= FLT_MAX) {
            low = VF_MIN(low, values[i]);
            high = VF_MAX(high, values[i]);
        }
    double *ends = state;
#pragma omp critical(vf_histogram)
    {
        ends[0] = VF_MAX(ends[0], -low);
        ends[1] = VF_MAX(ends[1], high);
    }
    return true;
}

vf_status vf_histogram_find_span(vf_context *context, vf_image *filter, vf_value_range *span)
{
    double ends[2] = {-INFINITY, -INFINITY};
    VF_TRY(visit_all(context, filter, widen_span, ends));
    VF_TRY(vf_comm_max(context, ends, 2));
    *span = (vf_value_range){-ends[0], ends[1]};
    return VF_OK;
}

/* Each thread has its own bins, and after them one for infinity and one for NaN. */
enum { INFINITE = VF_HISTOGRAM_BINS, OUTSIDE, PLACES };

typedef struct {
    const vf_histogram *histogram;
    int threads;
    uint64_t *counts;
} tally;

/* The threads share either the slices or one slice's values. */
static bool count_slice(const vf_slice *slice, void *state)
{
    const tally *t = state;
    const float *values = slice->voxels;
    const double low = t->histogram->low, scale = 1 / t->histogram->width;
    const int reader = omp_get_thread_num() % t->threads;
#pragma omp parallel num_threads(slice->threads)
    {
        uint64_t *counts =
            t->counts + (size_t)(slice->threads > 1 ? omp_get_thread_num() : reader) * PLACES;
#pragma omp for
        for (int64_t i = 0; i < slice->width * slice->height; i++) {
            const double bin = VF_MIN(VF_MAX((values[i] - low) * scale, 0), VF_HISTOGRAM_BINS - 1);
            counts[fabsf(values[i]) <= FLT_MAX ? (int)bin
                   : isnan(values[i])          ? OUTSIDE
                                               : INFINITE]++;
        }
    }
    return true;
}

vf_status vf_histogram_take(vf_context *context, vf_image *filter, vf_value_range span,
                            bool are_whole, vf_histogram *histogram)
{
    vf_histogram *h = histogram;
    const double length = span.high - span.low;
    *h = (vf_histogram){span.low, length > 0 ? length / (VF_HISTOGRAM_BINS - 1) : 1,
                        .first = VF_HISTOGRAM_BINS - 1};
    h->width = are_whole ? ceil(h->width) : h->width;
    h->low -= are_whole ? 0.5 : h->width / 2;
    tally t = {h, .threads = context->threads};
    VF_TRY(VF_ALLOCATE(context, h->counts, PLACES, "a histogram"));
    VF_TRY(VF_ALLOCATE(context, t.counts, (uint64_t)t.threads * PLACES, "a histogram"));
    const vf_status status = visit_all(context, filter, count_slice, &t);
    for (int i = 0; i < t.threads * PLACES; i++)
        h->counts[i % PLACES] += (double)t.counts[i];
    free(t.counts);
    VF_TRY(status);
    VF_TRY(vf_comm_sum(context, h->counts, PLACES));
    for (int bin = 0; bin < VF_HISTOGRAM_BINS; bin++)
        if (h->counts[bin] > 0) {
            h->first = VF_MIN(h->first, bin);
            h->last = bin;
            h->filled++;
            h->finite += h->counts[bin];
        }
    h->total = h->finite + h->counts[INFINITE];
    return VF_OK;
}

/* Among empty bins it takes the middle. */
int vf_histogram_edge_above(const vf_histogram *histogram, double count)
{
    double below = 0, best = INFINITY;
    int first = 0, last = 0;
    for (int edge = histogram->first; edge <= histogram->last + 1;
         below += histogram->counts[edge++]) {
        first = fabs(below - count) < best ? edge : first;
        last = first == edge || (last == edge - 1 && histogram->counts[last] == 0) ? edge : last;
        best = fmin(best, fabs(below - count));
    }
    return (first + last) / 2;
}

int vf_histogram_edge_at(const vf_histogram *histogram, double value)
{
    return (int)fmin(fmax(round((value - histogram->low) / histogram->width), 0),
                     VF_HISTOGRAM_BINS);
}

vf_class vf_histogram_class(const vf_histogram *histogram, int first, int end)
{
    double count = 0, sum = 0;
    for (int bin = first; bin < end; bin++) {
        count += histogram->counts[bin];
        sum += histogram->counts[bin] * (bin + 0.5);
    }
    return (vf_class){count, count > 0 ? vf_histogram_value(histogram, sum / count) : NAN};
}

int vf_otsu_edge(const double *counts, int bins)
{
    double count = 0, sum = 0, dark_count = 0, dark_sum = 0, best = -1;
    int first = 0, last = 0;
    for (int i = 0; i < bins; i++) {
        count += counts[i];
        sum += i * counts[i];
    }
    for (int i = 0; i < bins && (dark_count += counts[i]) < count; i++) {
        dark_sum += i * counts[i];
        if (dark_count == 0)
            continue;
        const double distance = (sum - dark_sum) / (count - dark_count) - dark_sum / dark_count;
        const double between = dark_count * (count - dark_count) * distance * distance;
        first = between > best ? i : first;
        last = between >= best ? i : last;
        best = fmax(best, between);
    }
    return (first + last) / 2 + 1;
}

static int otsu_edge_of(const vf_histogram *h)
{
    return h->first + vf_otsu_edge(h->counts + h->first, h->last + 1 - h->first);
}

static bool has_valley(const double *counts, int bins)
{
    for (int valley = 1; valley < bins - 1; valley++) {
        double peaks[2] = {0};
        for (int bin = 0; bin < bins; bin++)
            peaks[bin > valley] = fmax(peaks[bin > valley], counts[bin]);
        const double peak = fmin(peaks[0], peaks[1]);
        if (counts[valley] < VALLEY * peak - 4 * sqrt(peak))
            return true;
    }
    return false;
}

/* A scan that was stretched to its range has empty bins between its values, like a comb. So each
 * value is spread over the gap up to the next, unless that is wider than a few coarse bins. */
static void coarsen(const vf_histogram *h, int first, int end, double coarse[COARSE_BINS])
{
    const double width = (double)(end - first) / COARSE_BINS;
    for (int bin = first, next = first + 1; bin < end; bin = next++) {
        while (next < end && h->counts[next] == 0)
            next++;
        const double from = (bin - first) / width, to = fmin((next - first) / width, from + 3);
        for (int i = (int)from; i < to && i < COARSE_BINS; i++)
            coarse[i] += h->counts[bin] * (fmin(to, i + 1) - fmax(from, i)) / (to - from);
    }
}

static vf_modes modes_of(const vf_histogram *histogram)
{
    const vf_histogram *h = histogram;
    /* A scan's outermost values hold all that was clipped, and are no peaks if that is little. */
    const int first = VF_MAX(vf_histogram_edge_above(h, OUTLIERS * h->finite),
                             h->first + (h->counts[h->first] < 10 * OUTLIERS * h->finite));
    const int end = VF_MIN(vf_histogram_edge_above(h, (1 - OUTLIERS) * h->finite),
                           h->last + (h->counts[h->last] >= 10 * OUTLIERS * h->finite));
    double coarse[COARSE_BINS] = {0}, variance = 0;
    if (end <= first)
        return VF_ONE_PEAK;
    coarsen(h, first, end, coarse);
    if (has_valley(coarse, COARSE_BINS))
        return VF_TWO_PEAKS;
    const int edge = otsu_edge_of(h);
    const vf_class all = vf_histogram_class(h, h->first, h->last + 1),
                   dark = vf_histogram_class(h, h->first, edge);
    for (int bin = h->first; bin <= h->last; bin++)
        variance += h->counts[bin] * pow(vf_histogram_value(h, bin + 0.5) - all.mean, 2);
    const double between =
        all.count * dark.count / (all.count - dark.count) * pow(dark.mean - all.mean, 2);
    return between > TWO_CLASSES * variance ? VF_PEAK_AND_SHOULDER : VF_ONE_PEAK;
}

/* Returns a view of the larger class. */
static vf_histogram larger_class(const vf_histogram *h, int edge)
{
    vf_histogram part = *h;
    const double dark = vf_histogram_class(h, h->first, edge).count;
    part.finite = fmax(dark, h->finite - dark);
    part.first = part.finite == dark ? h->first : edge;
    part.last = part.finite == dark ? edge - 1 : h->last;
    while (part.first < part.last && h->counts[part.first] == 0)
        part.first++;
    while (part.first < part.last && h->counts[part.last] == 0)
        part.last--;
    return part;
}

int vf_histogram_threshold(const vf_histogram *histogram, vf_modes *modes)
{
    vf_histogram h = *histogram;
    for (;;) {
        const int edge = otsu_edge_of(&h);
        const vf_histogram rest = larger_class(&h, edge);
        if (rest.finite == h.finite || rest.finite < (1 - STRAY_CLASS) * histogram->finite ||
            modes_of(&rest) != VF_TWO_PEAKS) {
            *modes = modes_of(&h);
            return edge;
        }
        h = rest;
    }
}

bool vf_histogram_find_bulk(const vf_histogram *histogram, vf_value_range *bulk)
{
    const vf_histogram *h = histogram;
    int first = h->first, last = h->last;
    for (double below = h->counts[first]; below < OUTLIERS * h->finite;)
        below += h->counts[++first];
    for (double above = h->counts[last]; above < OUTLIERS * h->finite;)
        above += h->counts[--last];
    const int margin = last + 1 - first;
    *bulk = (vf_value_range){vf_histogram_value(h, first - margin),
                             vf_histogram_value(h, last + 1 + margin)};
    return margin < CROWDED_BINS && h->filled > 1;
}

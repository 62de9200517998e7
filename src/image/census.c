/* Counts the values that an image holds, and describes them in messages. */
#include "image/census.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/units.h"
#include "image/decomposition.h"
#include "image/histogram.h"
#include "image/reading.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DESCRIBED_BINS = 8, CHUNK = 4096 };
/* Pictures let this share of the voxels saturate at each end. */
#define SATURATED 0.002
#define VAST_VOXELS 0x1p30

/* Converts the next chunk of a slice, and returns its length. The slices of a census are whole or
 * were read as parts, so their rows follow one another. */
static int64_t widen_chunk(const vf_slice *slice, int64_t first, double values[CHUNK])
{
    const int64_t count = VF_MIN(CHUNK, slice->width * slice->height - first);
    vf_voxels_widen(slice->type, slice->voxels, first, count, values);
    return count;
}

static vf_status visit_values(vf_context *context, vf_image *image, vf_extent slab,
                              vf_slice_visitor visit, void *state)
{
    return vf_image_visit(context, image, slab, slab.size[2], "counting values", visit, state);
}

static void count_value(vf_census *c, double value, uint64_t voxels)
{
    if (!isfinite(value)) {
        c->not_finite += voxels;
        c->not_a_number += isnan(value) ? voxels : 0;
        return;
    }
    c->low = VF_MIN(c->low, value);
    c->high = VF_MAX(c->high, value);
    c->fractions |= value != floor(value);
    size_t i = 0;
    while (!c->too_many && i < c->listed && c->value[i] < value)
        i++;
    if (i == c->listed || c->value[i] != value) {
        c->too_many |= c->listed == VF_CENSUS_LISTED;
        if (c->too_many)
            return;
        memmove(c->value + i + 1, c->value + i, (c->listed - i) * sizeof *c->value);
        memmove(c->voxels + i + 1, c->voxels + i, (c->listed++ - i) * sizeof *c->voxels);
        c->value[i] = value;
        c->voxels[i] = 0;
    }
    c->voxels[i] += voxels;
}

static void add_census(vf_census *c, const vf_census *part)
{
    c->not_finite += part->not_finite;
    c->not_a_number += part->not_a_number;
    c->low = VF_MIN(c->low, part->low);
    c->high = VF_MAX(c->high, part->high);
    c->fractions |= part->fractions;
    c->too_many |= part->too_many;
    for (size_t i = 0; i < part->listed; i++)
        count_value(c, part->value[i], part->voxels[i]);
}

/* Adding zero turns −0 into 0, so that it does not matter which of the two is met first. */
static bool count_slice(const vf_slice *slice, void *census)
{
    vf_census own = {.low = INFINITY, .high = -INFINITY};
    double values[CHUNK];
    for (int64_t done = 0, count; (count = widen_chunk(slice, done, values)) > 0; done += count)
        for (int64_t first = 0, end = 1; first < count; first = end++) {
            while (end < count && values[end] == values[first])
                end++;
            count_value(&own, values[first] + 0.0, (uint64_t)(end - first));
        }
#pragma omp critical(vf_census)
    add_census(census, &own);
    return true;
}

static bool bin_slice(const vf_slice *slice, void *census)
{
    vf_census *c = census;
    uint64_t binned[VF_CENSUS_BINS] = {0};
    double values[CHUNK];
    for (int64_t done = 0, count; (count = widen_chunk(slice, done, values)) > 0; done += count)
        for (int64_t i = 0; i < count; i++)
            if (isfinite(values[i]))
                binned[(int)fmin((values[i] - c->low) / c->bin_width, VF_CENSUS_BINS - 1)]++;
#pragma omp critical(vf_census)
    for (int bin = 0; bin < VF_CENSUS_BINS; bin++)
        c->binned[bin] += binned[bin];
    return true;
}

static bool is_confined(const vf_image *image, vf_extent region)
{
    const double voxels = vf_voxel_count(image->size);
    return image->read_part && voxels > VAST_VOXELS && vf_voxel_count(region.size) < voxels;
}

static vf_extent scope_of(const vf_image *image, vf_extent region)
{
    return is_confined(image, region) ? region : vf_part_slab(image->size, 0, 1);
}

const char *vf_census_place(const vf_image *image, vf_extent region)
{
    return is_confined(image, region) ? "the crop" : "the image";
}

vf_status vf_census_take(vf_context *context, vf_image *image, vf_census *census)
{
    return vf_census_take_around(context, image, vf_part_slab(image->size, 0, 1), census);
}

vf_status vf_census_take_around(vf_context *context, vf_image *image, vf_extent region,
                                vf_census *census)
{
    const vf_extent whole = scope_of(image, region);
    vf_census *c = census;
    *c = (vf_census){.total = vf_voxel_count(whole.size), .low = INFINITY, .high = -INFINITY};
    VF_TRY(visit_values(context, image, whole, count_slice, c));
    if (!c->too_many)
        return VF_OK;
    const double span = c->high / VF_CENSUS_BINS - c->low / VF_CENSUS_BINS;
    c->bin_width = c->fractions ? span : ceil(span + 1.0 / VF_CENSUS_BINS);
    VF_TRY(visit_values(context, image, whole, bin_slice, c));
    const double finite = c->total - (double)c->not_finite;
    double below = 0;
    for (int i = 0; i < VF_CENSUS_BINS; below += (double)c->binned[i++]) {
        if (below <= SATURATED * finite)
            c->shown_low = c->low + i * c->bin_width;
        if (below < (1 - SATURATED) * finite)
            c->shown_high = c->low + (i + 1) * c->bin_width;
    }
    return VF_OK;
}

static double last_value_before(const vf_census *c, size_t bin)
{
    return fmin(c->low + (double)bin * c->bin_width - !c->fractions, c->high);
}

size_t vf_census_bins(const vf_census *census, size_t most, vf_info_bin bins[VF_CENSUS_BINS])
{
    const vf_census *c = census;
    size_t count = 0;
    for (; !c->too_many && count < c->listed; count++)
        bins[count] =
            (vf_info_bin){c->value[count], c->value[count], (double)c->voxels[count] / c->total};
    if (!c->too_many)
        return count;
    const size_t used = (size_t)fmin((c->high - c->low) / c->bin_width + 1, VF_CENSUS_BINS);
    const size_t joined = (used + most - 1) / most;
    for (size_t i = 0; i < used; i++) {
        if (i % joined == 0)
            bins[count++] = (vf_info_bin){c->low + (double)i * c->bin_width,
                                          last_value_before(c, i + joined), 0};
        bins[count - 1].share += (double)c->binned[i] / c->total;
    }
    return count;
}

double vf_census_threshold(const vf_census *census)
{
    double counts[VF_CENSUS_BINS];
    for (size_t i = 0; i < VF_CENSUS_BINS; i++)
        counts[i] = (double)census->binned[i];
    const double threshold =
        last_value_before(census, (size_t)vf_otsu_edge(counts, VF_CENSUS_BINS));
    return census->fractions ? fmin(fmax(vf_decimal_round(threshold, 6), census->low), census->high)
                             : threshold;
}

/* Writes "0 (19.6%) and 255 (80.4%)", or the shares of ranges if there are many values. */
static vf_status describe(vf_context *context, vf_image *image, vf_extent region, char *text,
                          size_t capacity)
{
    vf_census c;
    vf_info_bin bins[VF_CENSUS_BINS];
    VF_TRY(vf_census_take_around(context, image, region, &c));
    const size_t count = vf_census_bins(&c, DESCRIBED_BINS, bins);
    const int digits = image->type == VF_FLOAT32 || c.too_many ? 9 : 17;
    snprintf(text, capacity, "%s", c.too_many ? "grey values: " : "");
    for (size_t i = 0; i < count; i++) {
        const char *joint = i + 1 == count && !c.too_many ? " and " : ", ";
        vf_text_append(text, capacity, "%s%.*g", i ? joint : "", digits, bins[i].low);
        if (c.too_many)
            vf_text_append(text, capacity, ":%.9g", bins[i].high);
        vf_text_append(text, capacity, " (%.3g%%)", 100 * bins[i].share);
    }
    if (c.not_finite)
        vf_text_append(text, capacity, "%sNaN or infinity (%.3g%%)", text[0] ? ", and " : "",
                       100 * (double)c.not_finite / c.total);
    if (c.too_many)
        vf_text_append(text, capacity, "; `voxflow info` suggests a threshold of %.9g",
                       vf_census_threshold(&c));
    return VF_OK;
}

vf_status vf_census_refuse(vf_context *context, vf_image *image, vf_extent region,
                           const char *complaint)
{
    if (vf_context_rank(context) > 0) /* Only the first rank's message is shown. */
        return VF_FAIL(context, VF_BAD_INPUT, "%s", complaint);
    char values[1024];
    VF_TRY(describe(context, image, region, values, sizeof values));
    return VF_FAIL(context, VF_BAD_INPUT, "%s; %s%s holds %s", complaint,
                   is_confined(image, region) ? "the crop of " : "", image->name, values);
}

typedef struct {
    vf_value_range range;
    atomic_bool found;
} search;

static bool look_for_range(const vf_slice *slice, void *state)
{
    search *s = state;
    double values[CHUNK];
    for (int64_t done = 0, count; (count = widen_chunk(slice, done, values)) > 0; done += count)
        for (int64_t i = 0; i < count; i++)
            if (values[i] >= s->range.low && values[i] <= s->range.high) {
                s->found = true;
                return false;
            }
    return true;
}

static vf_status look_in(vf_context *context, vf_image *image, vf_extent box, search *s)
{
    VF_TRY(visit_values(context, image, vf_region_slab(context, box), look_for_range, s));
    double found = s->found;
    VF_TRY(vf_comm_max(context, &found, 1));
    s->found = found > 0;
    return VF_OK;
}

vf_status vf_census_find_absent(vf_context *context, vf_image *image, vf_extent region,
                                const vf_value_range *ranges, size_t count,
                                const vf_value_range **absent)
{
    *absent = NULL;
    for (size_t i = 0; i < count && !*absent; i++) {
        search s = {.range = vf_range_as_stored(image->type, ranges[i])};
        if (image->read_part)
            VF_TRY(look_in(context, image, region, &s));
        if (!s.found && !is_confined(image, region))
            VF_TRY(look_in(context, image, scope_of(image, region), &s));
        if (!s.found)
            *absent = &ranges[i];
    }
    return VF_OK;
}

/* Decides which voxels of a sample are pore. */
#include "image/sample/segmentation.h"

#include "base/units.h"
#include "image/census.h"
#include "image/sample/trim.h"

#include <float.h>
#include <stdlib.h>

/* A threshold must give the porosity to within this share of it. */
#define POROSITY_WITHIN 0.05
/* A quarter of the differences between values with Gaussian noise are below this many deviations.
 * So low a quantile hardly feels the edges. */
#define QUARTILE_DEVIATIONS 0.4506
/* Each narrows the bins thousands of times, so these cover the range of a float. */
enum { MOST_NARROWINGS = 12 };

vf_value_range vf_threshold_pores(const vf_threshold *threshold, double level)
{
    return threshold->is_grey && threshold->is_bright ? (vf_value_range){level, FLT_MAX}
                                                      : (vf_value_range){-FLT_MAX, level};
}

vf_status vf_sample_open_field(vf_context *context, const vf_sample *sample, vf_image **chain)
{
    const vf_threshold *threshold = &sample->threshold;
    VF_TRY(vf_sample_filter(context, sample, threshold->is_grey ? VF_SHOWS_VALUES : VF_SHOWS_PHASES,
                            chain));
    return vf_filter_denoise(context, threshold->noise, chain);
}

static bool holds_whole_numbers(const vf_image *image)
{
    return image->type != VF_FLOAT32 && image->type != VF_FLOAT64;
}

vf_status vf_sample_refuse_emptiness(vf_context *context, const vf_sample *sample)
{
    return VF_FAIL(context, VF_BAD_INPUT, "%s",
                   vf_sample_has_outside(sample)
                       ? "nothing is left of the sample; check --outside, --cylinder and --crop"
                       : "the sample holds no finite value");
}

/* A type of up to 16 bits has a bin for each of its values, so its span need not be sought. */
static vf_status count_stored(vf_context *context, vf_sample *sample, vf_histogram *histogram)
{
    const vf_voxel_type type = sample->image->type;
    const double least = type == VF_INT8 || type == VF_INT16 ? INT16_MIN : 0;
    const bool is_narrow = vf_voxel_bytes(type) <= 2;
    vf_value_range *span = &sample->threshold.span;
    vf_image *values = NULL;
    *span = (vf_value_range){least, least + UINT16_MAX};
    vf_status status = vf_sample_filter(context, sample, VF_SHOWS_VALUES, &values);
    if (status == VF_OK && !is_narrow)
        status = vf_histogram_find_span(context, values, span);
    if (status == VF_OK && span->low <= span->high)
        status = vf_histogram_take(context, values, *span, holds_whole_numbers(sample->image),
                                   histogram);
    vf_image_free(values);
    VF_TRY(status);
    if (is_narrow)
        *span = (vf_value_range){least + histogram->first, least + histogram->last};
    sample->threshold.bulk = *span;
    sample->threshold.not_finite = 1 - histogram->finite / fmax(histogram->total, 1);
    return histogram->finite > 0 ? VF_OK : vf_sample_refuse_emptiness(context, sample);
}

/* One wild value in a wide type would leave all the others in a few bins. */
static vf_status count_bulk(vf_context *context, vf_sample *sample, vf_histogram *h)
{
    const bool are_whole = holds_whole_numbers(sample->image);
    for (int round = 0; round < MOST_NARROWINGS && !(are_whole && h->width == 1); round++) {
        vf_value_range bulk;
        if (!vf_histogram_find_bulk(h, &bulk) || h->width < FLT_EPSILON * fabs(bulk.low))
            break;
        vf_image *values = NULL;
        sample->threshold.bulk =
            are_whole ? (vf_value_range){floor(bulk.low), ceil(bulk.high)} : bulk;
        free(h->counts);
        *h = (vf_histogram){0};
        vf_status status = vf_sample_filter(context, sample, VF_SHOWS_VALUES, &values);
        if (status == VF_OK)
            status = vf_histogram_take(context, values, sample->threshold.bulk, are_whole, h);
        vf_image_free(values);
        VF_TRY(status);
    }
    return VF_OK;
}

vf_status vf_sample_measure_noise(vf_context *context, vf_sample *sample)
{
    const vf_value_range span = sample->threshold.bulk;
    vf_image *chain = NULL;
    vf_histogram h = {0};
    vf_status status = vf_sample_filter(context, sample, VF_SHOWS_VALUES, &chain);
    if (status == VF_OK)
        status = vf_filter_differences(context, &chain);
    if (status == VF_OK)
        status = vf_histogram_take(context, chain, (vf_value_range){0, span.high - span.low},
                                   holds_whole_numbers(sample->image), &h);
    double left = h.finite / 4;
    int bin = 0;
    while (status == VF_OK && h.counts[bin] < left)
        left -= h.counts[bin++];
    if (bin > 0)
        sample->threshold.noise =
            vf_histogram_value(&h, bin + left / h.counts[bin]) / QUARTILE_DEVIATIONS;
    vf_image_free(chain);
    free(h.counts);
    return status;
}

/* Replaces the histogram of the stored values by that of the field. */
static vf_status count_field(vf_context *context, const vf_sample *sample, vf_histogram *histogram)
{
    const bool is_grey = sample->threshold.is_grey;
    vf_image *field = NULL;
    free(histogram->counts);
    *histogram = (vf_histogram){0};
    vf_status status = vf_sample_open_field(context, sample, &field);
    if (status == VF_OK)
        status = vf_histogram_take(context, field,
                                   is_grey ? sample->threshold.bulk : (vf_value_range){0, 1},
                                   !is_grey, histogram);
    vf_image_free(field);
    VF_TRY(status);
    return histogram->total > 0 ? VF_OK : vf_sample_refuse_emptiness(context, sample);
}

static double pores_at(const vf_threshold *threshold, const vf_histogram *h, int edge)
{
    return threshold->is_bright ? vf_histogram_class(h, edge, VF_HISTOGRAM_BINS).count
                                : vf_histogram_class(h, 0, edge).count;
}

static vf_status find_porosity(vf_context *context, const vf_sample *sample, const vf_histogram *h,
                               int *edge)
{
    const vf_threshold *threshold = &sample->threshold;
    const double wanted = sample->options.porosity, pores = wanted * h->total;
    *edge = vf_histogram_edge_above(h, threshold->is_bright ? h->finite - pores : pores);
    const double nearest = pores_at(threshold, h, *edge) / h->total;
    if (fabs(nearest - wanted) <= POROSITY_WITHIN * fmin(wanted, 1 - wanted))
        return VF_OK;
    return VF_FAIL(context, VF_BAD_INPUT,
                   "no threshold gives --porosity %g: the sample has %d different values, and the "
                   "nearest porosity that they allow is %.4g",
                   wanted, h->filled, nearest);
}

/* The ends of the range are round, so that a user can type it. */
static void write_down(vf_sample *sample, const vf_histogram *h)
{
    vf_threshold *t = &sample->threshold;
    const bool is_whole = holds_whole_numbers(sample->image) && t->noise == 0;
    const bool is_exact = vf_voxel_bytes(sample->image->type) <= 2;
    const int digits = (int)fmin(fmax(ceil(log10(fabs(t->level) / h->width)) + 1, 3), 17);
    t->level = is_whole ? t->level : vf_decimal_round(t->level, digits);
    const double low = is_exact ? t->span.low : floor(t->span.low - 1e-6 * fabs(t->span.low));
    const double high = is_exact ? t->span.high : ceil(t->span.high + 1e-6 * fabs(t->span.high));
    t->chosen = t->is_bright ? (vf_value_range){is_whole ? ceil(t->level) : t->level, high}
                             : (vf_value_range){low, is_whole ? floor(t->level) : t->level};
}

static vf_status choose_level(vf_context *context, vf_sample *sample, const vf_histogram *h)
{
    vf_threshold *t = &sample->threshold;
    int edge = t->is_grey ? vf_histogram_threshold(h, &t->modes)
                          : vf_otsu_edge(h->counts, VF_HISTOGRAM_BINS);
    t->modes = h->filled > 1 ? t->modes : VF_ONE_PEAK;
    if (sample->options.porosity > 0)
        VF_TRY(find_porosity(context, sample, h, &edge));
    else if (t->modes == VF_ONE_PEAK)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "the histogram of %s has only one peak, so it shows no threshold between "
                       "pore and solid; %sgive a measured --porosity, or the pores' values with "
                       "--pore",
                       sample->image->name, sample->options.denoise ? "" : "try --denoise, ");
    t->level = vf_histogram_value(h, edge);
    write_down(sample, h);
    return VF_OK;
}

/* One range that holds just one end of the values is a threshold that the user chose. */
static bool take_level(vf_sample *sample)
{
    vf_threshold *t = &sample->threshold;
    const vf_value_range range = vf_range_overlap(sample->image->type, sample->options.pore[0],
                                                  (vf_value_range){-FLT_MAX, FLT_MAX});
    const double gap = holds_whole_numbers(sample->image) ? 0.5 : 0;
    t->is_bright = range.high >= t->span.high;
    t->level = t->is_bright ? range.low - gap : range.high + gap;
    return sample->options.pore_count == 1 && range.low < range.high &&
           t->is_bright != (range.low <= t->span.low) && t->level > t->span.low &&
           t->level < t->span.high;
}

static void describe_classes(vf_sample *sample, const vf_histogram *h)
{
    vf_threshold *t = &sample->threshold;
    const int edge = vf_histogram_edge_at(h, t->level);
    const vf_class dark = vf_histogram_class(h, 0, edge),
                   bright = vf_histogram_class(h, edge, VF_HISTOGRAM_BINS);
    t->solid = t->is_bright ? dark.mean : bright.mean;
    t->solid = isnan(t->solid) ? t->is_bright ? t->span.low : t->span.high : t->solid;
    t->contrast = dark.count > 0 && bright.count > 0 ? bright.mean - dark.mean : 0;
    t->pore_share = (sample->options.porosity > 0 ? sample->options.porosity * h->total
                                                  : pores_at(t, h, edge)) /
                    vf_voxel_count(sample->region.size);
}

static vf_status examine(vf_context *context, vf_sample *sample, vf_histogram *h)
{
    vf_threshold *t = &sample->threshold;
    const vf_value_range *pore = sample->options.pore;
    *t = (vf_threshold){.was_chosen = vf_range_is_open(pore[0]),
                        .is_bright = isnan(pore[0].low),
                        .modes = VF_TWO_PEAKS};
    if (pore[0].low != pore[0].high) {
        VF_TRY(count_stored(context, sample, h));
        VF_TRY(count_bulk(context, sample, h));
        t->is_grey = h->filled > VF_CENSUS_LISTED && (t->was_chosen || take_level(sample));
    }
    if (sample->options.denoise && !t->is_grey)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--denoise needs a grey scan, and as --pore either dark, bright or one "
                       "range that includes its darkest or its brightest value");
    VF_TRY(sample->options.denoise ? vf_sample_measure_noise(context, sample) : VF_OK);
    VF_TRY(t->noise > 0 ? count_field(context, sample, h) : VF_OK);
    VF_TRY(t->was_chosen ? choose_level(context, sample, h) : VF_OK);
    if (t->is_grey) {
        describe_classes(sample, h);
        return VF_OK;
    }
    VF_TRY(count_field(context, sample, h));
    t->pore_share = h->counts[0] / vf_voxel_count(sample->region.size);
    t->span = t->bulk = (vf_value_range){0, 1};
    t->level = 0.5;
    t->solid = t->contrast = 1;
    return VF_OK;
}

vf_status vf_sample_examine(vf_context *context, vf_sample *sample)
{
    vf_histogram histogram = {0};
    const vf_status status =
        sample->threshold.is_examined ? VF_OK : examine(context, sample, &histogram);
    free(histogram.counts);
    sample->threshold.is_examined = status == VF_OK;
    sample->grid.fill = (float)sample->threshold.solid;
    for (int axis = 0; axis < 3; axis++)
        sample->grid.smooths[axis] = !sample->threshold.is_grey && sample->grid.step[axis] < 1;
    return status;
}

static vf_status require_present(vf_context *context, const vf_sample *sample, const char *kind,
                                 const vf_value_range *ranges, size_t count)
{
    const vf_value_range *absent = NULL;
    VF_TRY(
        vf_census_find_absent(context, sample->image, sample->untrimmed, ranges, count, &absent));
    if (!absent)
        return VF_OK;
    char complaint[128] = "";
    vf_text_append(complaint, sizeof complaint, "the %s value %s is not in %s", kind,
                   vf_text_range(*absent).text, vf_census_place(sample->image, sample->untrimmed));
    return vf_census_refuse(context, sample->image, sample->untrimmed, complaint);
}

vf_status vf_sample_check_values(vf_context *context, const vf_sample *sample)
{
    const vf_sample_options *options = &sample->options;
    VF_TRY(require_present(context, sample, "pore", options->pore,
                           vf_range_is_open(options->pore[0]) ? 0 : options->pore_count));
    return require_present(context, sample, "outside", options->outside, options->outside_count);
}

static vf_status refuse_hidden_pores(vf_context *context, const vf_sample_options *options)
{
    for (const vf_value_range *pore = options->pore; pore < options->pore + options->pore_count;
         pore++)
        for (size_t i = 0; i < options->outside_count; i++)
            if (options->outside[i].low <= pore->low && pore->high <= options->outside[i].high)
                return VF_FAIL(context, VF_BAD_INPUT,
                               "--outside includes all of the pore value %s, so it would remove "
                               "the pores too; for a plug in air, use --cylinder",
                               vf_text_range(*pore).text);
    return VF_OK;
}

/* Open layers would spoil a threshold, so it is found again without them. Before that, no threshold
 * could give the sample's porosity, and Otsu's stands in. */
static vf_status trim(vf_context *context, vf_sample *sample, bool needs_threshold)
{
    vf_sample rough = *sample;
    vf_image *field = NULL;
    rough.options.porosity = 0;
    rough.threshold.level = 0.5;
    vf_status status = needs_threshold ? vf_sample_examine(context, &rough) : VF_OK;
    if (status == VF_OK)
        status = vf_sample_open_field(context, &rough, &field);
    if (status == VF_OK)
        status = vf_trim_open_layers(context, field,
                                     vf_threshold_pores(&rough.threshold, rough.threshold.level),
                                     &sample->region);
    vf_image_free(field);
    VF_TRY(status);
    return vf_sample_cover_region(context, sample);
}

vf_status vf_sample_define(vf_context *context, vf_image *image, const vf_sample_options *options,
                           vf_sample *sample)
{
    VF_TRY(vf_sample_locate(context, image, options, sample));
    if (!options->pore || options->pore_count == 0)
        return vf_census_refuse(context, image, sample->region,
                                "say which stored values are pore with --pore");
    VF_TRY(refuse_hidden_pores(context, options));
    const bool needs_threshold = vf_range_is_open(options->pore[0]) || options->denoise;
    VF_TRY(options->trim ? trim(context, sample, needs_threshold) : VF_OK);
    if (options->trim && options->cylinder.axis && options->cylinder.radius == 0)
        VF_TRY(vf_sample_inscribe_again(context, sample));
    return needs_threshold || vf_sample_is_resampled(sample) ? vf_sample_examine(context, sample)
                                                             : VF_OK;
}

/* Tells how an image became a sample, in words and as JSON. */
#include "base/arena.h"
#include "studies/common/sample.h"

#include <string.h>

enum { TEXT_BYTES = 1000 };
#define SAY(...) vf_text_append(text, TEXT_BYTES, __VA_ARGS__)

static bool was_trimmed(const vf_sample *sample)
{
    return memcmp(&sample->region, &sample->untrimmed, sizeof sample->region) != 0;
}

static void describe_extent(const vf_sample *sample, char *text)
{
    const vf_sample_options *options = &sample->options;
    const vf_cylinder *cylinder = &options->cylinder;
    if (cylinder->axis)
        SAY("The sample is a cylinder along %c, of radius %g voxels about (%g, %g). ",
            cylinder->axis, cylinder->radius, cylinder->centre[0], cylinder->centre[1]);
    for (size_t i = 0; i < options->outside_count && i < 4; i++)
        SAY("%s%s", i ? ", " : "Voxels with the values ", vf_text_range(options->outside[i]).text);
    if (options->outside_count)
        SAY("%s lie outside the sample. ", options->outside_count > 4 ? " and others" : "");
    if (was_trimmed(sample))
        SAY("Open layers were trimmed, which left %s. ", vf_text_crop(&options->crop).text);
    else if (options->trim)
        SAY("There were no open layers to trim. ");
}

static double threshold_of(const vf_threshold *threshold)
{
    return threshold->is_bright ? threshold->chosen.low : threshold->chosen.high;
}

static void describe_pores(const vf_sample *sample, char *text)
{
    const vf_threshold *threshold = &sample->threshold;
    if (threshold->noise > 0)
        SAY("Noise with a standard deviation of %s was smoothed by anisotropic diffusion. ",
            vf_text_number(threshold->noise, 2).text);
    if (!threshold->was_chosen)
        return;
    SAY("Values %s %.9g are pore, by ", threshold->is_bright ? "from" : "up to",
        threshold_of(threshold));
    if (sample->options.porosity > 0)
        SAY("the threshold that gives a porosity of %g. ", sample->options.porosity);
    else
        SAY("Otsu's threshold. ");
}

static void describe_grid(const vf_sample *sample, char *text)
{
    const double *aspect = sample->aspect, *sides = sample->options.voxel_sides;
    if (aspect[0] * aspect[1] * aspect[2] > 1)
        SAY("Voxels of %g x %g x %g µm are not cubes, and a length in voxels refers to their "
            "smallest side. ",
            1e6 * sides[0], 1e6 * sides[1], 1e6 * sides[2]);
    if (vf_sample_is_resampled(sample))
        SAY("The %s resampled to %s cubic cells. ",
            sample->threshold.is_grey ? "grey values were" : "mask was smoothed and",
            vf_text_size(sample->grid.size).text);
    if (sample->options.resample < 1)
        SAY("Walls and throats that are thinner than a cell may be lost. ");
}

static void describe(const vf_sample *sample, char text[TEXT_BYTES])
{
    text[0] = '\0';
    describe_extent(sample, text);
    describe_pores(sample, text);
    describe_grid(sample, text);
    text[VF_MAX(strlen(text), 1) - 1] = '\0';
}

void vf_sample_announce(vf_context *context, const vf_sample *sample, vf_warnings *warnings)
{
    const vf_threshold *threshold = &sample->threshold;
    char text[TEXT_BYTES];
    describe(sample, text);
    if (text[0])
        vf_note(context, "%s", text);
    if (threshold->not_finite > 0)
        vf_warnings_add(warnings,
                        "%.2g%% of the sample is NaN or infinite, and counts as solid; fill those "
                        "voxels in, or leave them out with --crop or --cylinder",
                        100 * threshold->not_finite);
    if (sample->options.denoise && threshold->noise == 0)
        vf_warnings_add(warnings, "--denoise changed nothing, since it finds no noise");
    if (threshold->was_chosen && threshold->modes == VF_PEAK_AND_SHOULDER &&
        sample->options.porosity == 0)
        vf_warnings_add(warnings,
                        "the histogram has no valley between pore and solid, so the threshold of "
                        "%.9g is doubtful; a measured --porosity would settle it",
                        threshold_of(threshold));
}

vf_status vf_sample_summarise(vf_context *context, void *arena, const vf_sample *sample,
                              double share, const vf_sample_summary **summary)
{
    const vf_threshold *threshold = &sample->threshold;
    const int64_t *cells = sample->box.size;
    vf_sample_options *options = vf_arena_copy(context, arena, &sample->options, sizeof *options);
    if (!options)
        return VF_NO_MEMORY;
    options->pore = vf_sample_pore(sample);
    options->crop = vf_sample_crop(sample, sample->box);
    VF_TRY(vf_options_keep(context, arena,
                           (vf_option_table){vf_pore_option_rows, vf_sample_option_rows, NULL},
                           options));
    char text[TEXT_BYTES];
    describe(sample, text);
    const vf_sample_summary made = {options,
                                    threshold->was_chosen ? threshold_of(threshold) : NAN,
                                    !threshold->was_chosen  ? NULL
                                    : options->porosity > 0 ? "porosity"
                                                            : "Otsu",
                                    options->denoise ? threshold->noise : NAN,
                                    share,
                                    {cells[0], cells[1], cells[2]},
                                    vf_arena_text(context, arena, text)};
    *summary = made.description ? vf_arena_copy(context, arena, &made, sizeof made) : NULL;
    return *summary ? VF_OK : VF_NO_MEMORY;
}

#define SUMMARY(member) VF_RESULT_FIELD(vf_sample_summary, member)

static json_t *options_of(const void *record)
{
    const vf_sample_options *options = ((const vf_sample_summary *)record)->options;
    return json_pack("{so so so sb sb sf}", "crop", vf_json_crop(&options->crop), "cylinder",
                     vf_json_cylinder(&options->cylinder), "outside",
                     vf_json_ranges(options->outside, options->outside_count), "trim",
                     options->trim, "denoise", options->denoise, "resample", options->resample);
}

static const vf_result_row summary_rows[] = {{NULL, .write = options_of},
                                             {"grid", SUMMARY(grid)},
                                             {"share", SUMMARY(share)},
                                             {"threshold", SUMMARY(threshold)},
                                             {"threshold_method", SUMMARY(threshold_method)},
                                             {"noise", SUMMARY(noise)},
                                             {"description", SUMMARY(description)},
                                             {0}};

json_t *vf_result_sample(const void *value)
{
    const vf_sample_summary *summary = *(const vf_sample_summary *const *)value;
    const double *sides = summary ? summary->options->voxel_sides : NULL;
    return json_pack("{so so}", "voxel_sides_m",
                     sides && sides[0] > 0 ? vf_json_numbers(sides, 3, 1) : json_null(), "sample",
                     summary ? vf_results_object(summary_rows, summary) : json_null());
}

/* A look at an image before it is solved. */
#include "base/arena.h"
#include "base/file.h"
#include "domain/connectivity.h"
#include "output/json.h"
#include "studies/common/capacity.h"
#include "studies/common/out_folder.h"
#include "studies/common/sample_shape.h"
#include "studies/info/pictures.h"

#include <string.h>

typedef struct {
    vf_context *context;
    vf_image *image;
    vf_info_options options;
    vf_sample_options wanted;
    vf_sample sample;
    vf_image *filter; /* Unless it is NULL, the values and the slices are this one's. */
    vf_census census;
    vf_sample_masks first_masks; /* These are the first phase's. */
    vf_warnings warnings;
    vf_info_result *result;
    vf_out_folder folder;
} inspection;

static const void *keep(const inspection *look, const void *data, size_t bytes, bool *whole)
{
    const void *copy = vf_arena_copy(look->context, look->result, data, bytes);
    *whole &= copy != NULL;
    return copy;
}

static const char *keep_text(const inspection *look, const char *text, bool *whole)
{
    return text[0] ? keep(look, text, strlen(text) + 1, whole) : NULL;
}

/* The census has few bins, so a few outliers can hide both peaks from it. */
static vf_status suggest_threshold(const inspection *look, double *threshold)
{
    vf_sample sample = look->sample;
    sample.options.pore = &VF_PORE_DARK;
    sample.options.pore_count = 1;
    sample.options.porosity = 0;
    sample.threshold.is_examined = false;
    const vf_status status = vf_sample_examine(look->context, &sample);
    *threshold = vf_census_threshold(&look->census);
    if (status == VF_OK &&
        fabs(sample.threshold.chosen.high - *threshold) > sample.threshold.contrast / 20)
        *threshold = sample.threshold.chosen.high;
    return status == VF_BAD_INPUT ? VF_OK : status; /* One peak is no reason not to look. */
}

static vf_status describe(inspection *look)
{
    const vf_image *image = look->image;
    const vf_census *census = &look->census;
    vf_info_result *result = look->result;
    const int64_t *size = look->sample.region.size;
    const double voxel = vf_sample_voxel_size(&look->sample);
    const bool is_named = look->wanted.voxel_sides[0] > 0;
    bool whole = true;
    *result = (vf_info_result){
        .image = keep_text(look, image->name, &whole),
        .format = image->format,
        .dataset = keep_text(look, image->dataset, &whole),
        .size = {size[0], size[1], size[2]},
        .type = image->type,
        .voxel_size = voxel > 0 ? voxel : NAN,
        .voxel_source = is_named ? "--voxel" : keep_text(look, image->voxel.source, &whole),
        .voxel_problem = keep_text(look, image->voxel.problem, &whole),
        .is_grey = census->too_many,
        .share_not_finite = (double)census->not_finite / census->total,
        .threshold = NAN};
    VF_TRY(census->too_many ? suggest_threshold(look, &result->threshold) : VF_OK);
    vf_info_bin bins[VF_CENSUS_BINS];
    result->bin_count = vf_census_bins(census, VF_CENSUS_BINS, bins);
    result->bins = keep(look, bins, result->bin_count * sizeof *bins, &whole);
    if (image->warning[0])
        vf_warn(look->context, "%s", image->warning);
    if (image->voxel.warning[0] && !is_named)
        vf_warn(look->context, "%s", image->voxel.warning);
    VF_TRY(vf_sample_summarise(look->context, result, &look->sample,
                               census->total / vf_voxel_count(size), &result->sample));
    return whole ? VF_OK : VF_NO_MEMORY;
}

static vf_status measure_phase(const inspection *look, const vf_sample_masks *masks,
                               vf_info_phase *phase)
{
    vf_context *context = look->context;
    const vf_part *pores = &masks->pores;
    const vf_box walled = {.face = {VF_FACE_WALL}};
    vf_part flowing[3] = {0};
    bool by_faces[3];
    unsigned axes = 0;
    double most = 0;
    for (int axis = 0; axis < 3; axis++)
        axes |= (unsigned)(pores->whole[axis] > 1) << axis;
    VF_TRY(vf_progress(context, -1, "finding connected pores"));
    const vf_status status = vf_connectivity_select_axes(
        context, pores, (vf_box[]){walled, walled, walled}, axes, flowing, by_faces);
    for (int axis = 0; axis < 3; axis++) {
        const bool is_known = status == VF_OK && axes >> axis & 1;
        const double count = is_known ? (double)vf_mask_count(context, &flowing[axis].mask) : NAN;
        phase->connected[axis] = count / masks->cells;
        most = fmax(most, count);
        vf_part_free(&flowing[axis]);
    }
    VF_TRY(status);
    phase->share = masks->porosity;
    phase->connected_share = most > 0 ? most / masks->cells / masks->porosity : 0;
    const vf_needs needs = vf_capacity_needs(
        pores->whole, most,
        (vf_job){.precision = VF_PRECISION_F32, .is_steady = true, .keeps_grids = true});
    phase->device_bytes = (uint64_t)needs.device;
    phase->host_bytes = (uint64_t)needs.host;
    phase->cpu_bytes = (uint64_t)needs.together;
    return VF_OK;
}

/* The first phase stands for the sample's shape. */
static vf_status add_phase(inspection *look, vf_sample *sample)
{
    const size_t count = sample->options.pore_count;
    const bool is_first = look->result->phase_count == 0;
    bool whole = true;
    vf_info_phase phase = {
        .values = keep(look, vf_sample_pore(sample), count * sizeof *phase.values, &whole),
        .value_count = count};
    vf_sample_masks other = {0}, *masks = is_first ? &look->first_masks : &other;
    vf_status status = whole ? vf_sample_read(look->context, sample, masks) : VF_NO_MEMORY;
    if (status == VF_OK)
        status = measure_phase(look, masks, &phase);
    vf_sample_masks_free(&other);
    VF_TRY(status);
    if (is_first)
        VF_TRY(vf_sample_inspect(look->context, sample, masks, 0, 0, &look->warnings));
    return VF_LIST_ADD(look->context, look->result, phases, phase_count, phase);
}

static vf_status try_values(inspection *look, vf_value_range range)
{
    vf_sample_options wanted = look->wanted;
    vf_sample sample;
    wanted.pore = &range;
    wanted.pore_count = 1;
    VF_TRY(vf_sample_define(look->context, look->image, &wanted, &sample));
    return add_phase(look, &sample);
}

/* Where nothing tells which values are pore, each likely choice is examined. */
static vf_status add_phases(inspection *look)
{
    const vf_census *census = &look->census;
    if (look->wanted.pore_count)
        return add_phase(look, &look->sample);
    if (census->too_many) {
        const double threshold = look->result->threshold;
        const double above = census->fractions ? threshold : threshold + 1;
        VF_TRY(try_values(look, (vf_value_range){census->low, threshold}));
        return try_values(look, (vf_value_range){above, census->high});
    }
    for (size_t i = 0; i < census->listed; i++)
        VF_TRY(try_values(look, (vf_value_range){census->value[i], census->value[i]}));
    return VF_OK;
}

/* The stored image itself is shown where that is all of the sample, so that no value is rounded. */
static vf_status choose_view(inspection *look)
{
    const vf_sample *sample = &look->sample;
    const bool is_whole = vf_voxel_count(sample->region.size) == vf_voxel_count(look->image->size);
    if (is_whole && !vf_sample_has_outside(sample) && sample->threshold.noise == 0)
        return vf_census_take(look->context, look->image, &look->census);
    VF_TRY(vf_sample_filter(look->context, sample, VF_SHOWS_VALUES, &look->filter));
    VF_TRY(vf_filter_denoise(look->context, sample->threshold.noise, &look->filter));
    VF_TRY(vf_census_take(look->context, look->filter, &look->census));
    look->census.total -= (double)look->census.not_a_number;
    look->census.not_finite -= look->census.not_a_number;
    return look->census.total > 0 ? VF_OK : vf_sample_refuse_emptiness(look->context, sample);
}

static vf_status find_sample(inspection *look)
{
    const vf_sample_options own = {.pore = look->options.pore,
                                   .pore_count = look->options.pore_count};
    vf_sample_options *wanted = &look->wanted;
    VF_TRY(vf_sample_options_take(look->context, look->options.sample, own, wanted));
    if (wanted->pore_count == 0 && !wanted->trim && !wanted->denoise)
        return vf_sample_locate(look->context, look->image, wanted, &look->sample);
    VF_TRY(vf_sample_define(look->context, look->image, wanted, &look->sample));
    vf_sample_announce(look->context, &look->sample, &look->warnings);
    return VF_OK;
}

static vf_status write_files(const inspection *look, const char *folder)
{
    vf_context *context = look->context;
    const vf_info_result *result = look->result;
    const vf_sample_masks *masks = &look->first_masks;
    const vf_path path = vf_path_of(folder, "slices.png");
    const bool has_outline = result->is_grey || look->wanted.pore_count > 0;
    VF_TRY(vf_out_folder_clear_info(context, &look->folder));
    VF_TRY(vf_info_write_slices(context, path.text, result, &look->sample,
                                has_outline ? &masks->pores.mask : NULL,
                                masks->inside.extents ? &masks->inside.mask : NULL));
    if (result->is_grey)
        VF_TRY(vf_info_write_histogram(context, vf_path_of(folder, "histogram.svg").text, result));
    VF_TRY(
        vf_json_save(context, vf_path_of(folder, "info.json").text, vf_info_result_json(result)));
    vf_note(context, "wrote %s%s and info.json", path.text,
            result->is_grey ? ", histogram.svg" : "");
    return VF_OK;
}

static vf_status inspect(inspection *look, const vf_info_options *given)
{
    vf_context *context = look->context;
    VF_TRY(vf_options_copy(context, given, &look->options, sizeof look->options));
    const char *folder = look->options.out_folder;
    if (folder)
        VF_TRY(vf_out_folder_claim(context, folder, &look->folder));
    if (!(look->result = vf_arena_create(context, sizeof *look->result)))
        return VF_NO_MEMORY;
    VF_TRY(find_sample(look));
    VF_TRY(choose_view(look));
    VF_TRY(describe(look));
    VF_TRY(vf_info_take_slices(context, look->filter ? look->filter : look->image, &look->census,
                               look->result));
    VF_TRY(add_phases(look));
    for (size_t i = 0; i < look->warnings.count; i++)
        vf_warn(context, "%s", look->warnings.texts[i]);
    return folder ? write_files(look, folder) : VF_OK;
}

vf_status vf_info(vf_context *context, vf_image *image, const vf_info_options *options,
                  vf_info_result **result)
{
    inspection look = {.context = context, .image = image};
    vf_comm *comm = vf_comm_step_aside(context);
    const vf_status status = vf_comm_step_back(context, comm, inspect(&look, options));
    vf_out_folder_release(&look.folder);
    vf_image_free(look.filter);
    vf_sample_masks_free(&look.first_masks);
    *result = status == VF_OK ? look.result : NULL;
    if (status != VF_OK)
        vf_arena_free(look.result);
    return status;
}

void vf_info_result_free(vf_info_result *result)
{
    vf_arena_free(result);
}

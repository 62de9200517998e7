/* Lists the phases of a sample, and reads their labels on its grid. */
#include "image/sample/phases.h"

#include "image/sample/segmentation.h"

#include <string.h>

vf_status vf_phase_list_add(vf_context *context, vf_phase_list *list, vf_phase_values phase)
{
    if (list->count == VF_MAX_PHASES || phase.range_count > VF_MAX_PHASE_RANGES - list->range_count)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s makes over %d phases or %d values; join some of them into ranges",
                       phase.option, VF_MAX_PHASES, VF_MAX_PHASE_RANGES);
    vf_value_range *kept = list->ranges + list->range_count;
    for (size_t i = 0; i < phase.range_count; i++)
        kept[i] = phase.ranges[i];
    list->phases[list->count++] = (vf_phase_values){phase.option, kept, phase.range_count};
    list->range_count += phase.range_count;
    return VF_OK;
}

vf_status vf_phase_list_parse(vf_context *context, vf_phase_list *list, const char *option,
                              const char *text, const char *example, const char **rest)
{
    vf_value_range ranges[VF_MAX_PARSED_RANGES];
    char values[VF_MAX_RANGES_TEXT] = "";
    size_t count = 0;
    const size_t length = text ? strcspn(text, "=") : 0;
    const bool has_both = length > 0 && length < sizeof values && text[length];
    if (has_both)
        memcpy(values, text, length);
    if (!has_both || !vf_ranges_parse(values, ranges, &count))
        return VF_FAIL(context, VF_BAD_INPUT, "%s is '%.60s'; give %s", option, text ? text : "",
                       example);
    *rest = text + length + 1;
    return vf_phase_list_add(context, list, (vf_phase_values){option, ranges, count});
}

void vf_phase_list_drop(vf_phase_list *list)
{
    list->range_count -= list->phases[--list->count].range_count;
}

static vf_status paint_first_phases(vf_context *context, vf_sample sample,
                                    const vf_phase_list *list, size_t count,
                                    const vf_volume *labels)
{
    vf_sample_masks masks = {0};
    sample.options.pore = list->ranges;
    sample.options.pore_count = (size_t)(list->phases[count].ranges - list->ranges);
    sample.threshold.is_examined = false;
    sample.level_on_grid = NAN;
    vf_status status = vf_sample_examine(context, &sample);
    if (status == VF_OK)
        status = vf_sample_read(context, &sample, &masks);
    const int64_t voxels = status == VF_OK ? (int64_t)vf_voxel_count(labels->own.size) : 0;
#pragma omp parallel for num_threads(context->threads)
    for (int64_t voxel = 0; voxel < voxels; voxel++)
        if (vf_mask_get_at(&masks.pores.mask, voxel))
            labels->labels[voxel] = (uint8_t)count;
    vf_sample_masks_free(&masks);
    return status;
}

/* Labels cannot be interpolated. So the first phase is resampled as a mask, then the first two
 * together, and so on, and each keeps its volume. */
vf_status vf_sample_read_labels(vf_context *context, const vf_sample *sample,
                                const vf_phase_list *list, vf_volume *labels)
{
    vf_extent box = sample->box;
    for (int axis = 0; axis < 3; axis++)
        box.begin[axis] += sample->region.begin[axis];
    if (!vf_sample_is_resampled(sample))
        return vf_labels_read(context, sample->image, box, list->phases, list->count, labels);
    VF_TRY(vf_volume_create(context, VF_VOLUME_LABELS, box.size, NULL, labels));
    for (int64_t voxel = 0; voxel < (int64_t)vf_voxel_count(labels->own.size); voxel++)
        labels->labels[voxel] = (uint8_t)list->count;
    for (size_t count = list->count - 1; count > 0; count--)
        VF_TRY(paint_first_phases(context, *sample, list, count, labels));
    return VF_OK;
}

vf_status vf_sample_share_phases(vf_context *context, const vf_sample_masks *masks,
                                 const vf_volume *labels, double shares[VF_MAX_PHASES])
{
    const vf_mask *mask = &masks->pores.mask;
    uint64_t counts[VF_MAX_PHASES + 1] = {0};
#pragma omp parallel for num_threads(context->threads) reduction(+ : counts[:VF_MAX_PHASES + 1])
    for (int64_t word = 0; word < vf_mask_words(mask->size); word++) {
        const int64_t first = word / mask->row_words * mask->size[0] + word % mask->row_words * 64;
        for (uint64_t bits = mask->bits[word]; bits; bits &= bits - 1)
            counts[labels->labels[first + __builtin_ctzll(bits)]]++;
    }
    for (int phase = 0; phase < VF_MAX_PHASES; phase++)
        shares[phase] = (double)counts[phase + 1];
    VF_TRY(vf_comm_sum(context, shares, VF_MAX_PHASES));
    for (int phase = 0; phase < VF_MAX_PHASES; phase++)
        shares[phase] /= masks->cells;
    return VF_OK;
}

vf_status vf_sample_select_phases(vf_context *context, const vf_sample_masks *masks,
                                  const vf_volume *labels, const double *coefficients, size_t count,
                                  double least, vf_sample_masks *selected)
{
    vf_value_range chosen[VF_MAX_PHASES];
    size_t chosen_count = 0;
    for (size_t i = 0; i < count; i++)
        if (coefficients[i] >= least)
            chosen[chosen_count++] = (vf_value_range){(double)i + 1, (double)i + 1};
    *selected = *masks;
    selected->pores = (vf_part){0};
    VF_TRY(vf_volume_select(context, labels, chosen, chosen_count, &selected->pores));
    vf_mask_intersect(&selected->pores.mask, &masks->pores.mask);
    VF_TRY(vf_part_count(context, &selected->pores, &selected->porosity));
    selected->porosity /= masks->cells;
    return VF_OK;
}

/* Measures the surface of the pores, and those between an image's labels. */
#include "base/arena.h"
#include "image/census.h"
#include "image/morphology/measures.h"
#include "image/segment.h"
#include "studies/pores/study.h"

static vf_status measure_pores(vf_pores_study *study, vf_part *solid)
{
    const vf_pore_space *space = &study->space;
    const double cell = 1 / space->sample.options.resample;
    vf_pores_result *result = study->result;
    VF_TRY(vf_part_refine(study->context, &space->gathered, 1, solid));
    vf_mask_invert(&solid->mask);
    if (space->masks.inside.extents)
        vf_mask_intersect(&solid->mask, &space->masks.inside.mask);
    VF_TRY(vf_mask_measure_contact(study->context, &space->gathered.mask, &solid->mask,
                                   (double[]){cell, cell, cell}, &result->surface));
    result->surface_m2 = result->surface * result->voxel_size * result->voxel_size;
    result->specific_surface = result->surface / (space->masks.cells * cell * cell * cell);
    result->specific_surface_per_m = result->specific_surface / result->voxel_size;
    return VF_OK;
}

/* Labels stay on the image's own voxels, since resampling leaves skins of one between two others.
 * `values` shows the sample's region, with NaN outside the sample. */
static vf_status measure_labels(vf_pores_study *study, vf_image *values, vf_part *masks)
{
    vf_context *context = study->context;
    vf_pores_result *result = study->result;
    const vf_extent box = vf_extent_at((int64_t[3]){0}, values->size);
    vf_census census;
    VF_TRY(vf_census_take(context, values, &census));
    for (size_t i = 0; i < census.listed && !census.too_many; i++) {
        const vf_value_range label = {census.value[i], census.value[i]};
        VF_TRY(vf_part_create(context, box.size, NULL, &masks[i]));
        VF_TRY(vf_selection_read(context, (vf_selection){values, &label, 1, box}, &masks[i]));
        for (size_t j = 0; j < i; j++) {
            vf_label_contact contact = {.values = {census.value[j], census.value[i]}};
            VF_TRY(vf_mask_measure_contact(context, &masks[j].mask, &masks[i].mask,
                                           study->space.sample.aspect, &contact.area));
            contact.area_m2 = contact.area * result->voxel_size * result->voxel_size;
            VF_TRY(VF_LIST_ADD(context, result, contacts, contact_count, contact));
        }
    }
    return VF_OK;
}

vf_status vf_pores_measure_surfaces(vf_pores_study *study)
{
    const vf_sample *sample = &study->space.sample;
    const bool is_whole =
        vf_voxel_count(sample->region.size) == vf_voxel_count(sample->image->size) &&
        !vf_sample_has_outside(sample);
    vf_part solid = {0}, masks[VF_CENSUS_LISTED] = {0};
    vf_image *values = NULL;
    vf_status status = measure_pores(study, &solid);
    vf_part_free(&solid);
    if (status == VF_OK && !is_whole)
        status = vf_sample_filter(study->context, sample, VF_SHOWS_VALUES, &values);
    if (status == VF_OK)
        status = measure_labels(study, is_whole ? sample->image : values, masks);
    for (size_t i = 0; i < VF_COUNT(masks); i++)
        vf_part_free(&masks[i]);
    vf_image_free(values);
    return status;
}

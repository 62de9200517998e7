/* Reads a sample as masks on its grid. */
#include "image/sample/masks.h"

#include "image/sample/segmentation.h"
#include "image/segment.h"

#include <float.h>
#include <stdlib.h>

static bool changes_grid(const vf_sample *sample)
{
    return vf_sample_is_resampled(sample) || sample->grid.smooths[0];
}

static vf_status open_on_grid(vf_context *context, const vf_sample *sample, vf_image **chain)
{
    VF_TRY(vf_sample_open_field(context, sample, chain));
    return changes_grid(sample) ? vf_filter_resample(context, &sample->grid, chain) : VF_OK;
}

/* A finer grid keeps a grey scan's own threshold. Smoothing and coarsening would shrink whatever is
 * thin, so after them the level is the one that keeps the porosity. */
static bool keeps_level(const vf_sample *sample)
{
    return !changes_grid(sample) || (sample->threshold.is_grey && sample->options.porosity == 0 &&
                                     sample->options.resample >= 1);
}

vf_status vf_sample_find_level(vf_context *context, vf_sample *sample)
{
    const vf_threshold *t = &sample->threshold;
    if (!isnan(sample->level_on_grid))
        return VF_OK;
    if (keeps_level(sample) || t->pore_share == 0 || t->pore_share == 1) {
        sample->level_on_grid = t->level;
        return VF_OK;
    }
    const double overshoot = (t->bulk.high - t->bulk.low) / 4;
    const vf_value_range span = {t->bulk.low - overshoot, t->bulk.high + overshoot};
    vf_image *field = NULL;
    vf_histogram h = {0};
    vf_status status = open_on_grid(context, sample, &field);
    if (status == VF_OK)
        status = vf_histogram_take(context, field, span, false, &h);
    const double dark = t->is_grey && t->is_bright ? 1 - t->pore_share : t->pore_share;
    if (status == VF_OK)
        sample->level_on_grid = vf_histogram_value(&h, vf_histogram_edge_above(&h, dark * h.total));
    vf_image_free(field);
    free(h.counts);
    return status;
}

vf_status vf_sample_shift(vf_context *context, const vf_sample *sample, double shift,
                          vf_sample *shifted)
{
    *shifted = *sample;
    VF_TRY(vf_sample_examine(context, shifted));
    for (int axis = 0; axis < 3 && !shifted->threshold.is_grey; axis++)
        if (shifted->grid.step[axis] == 1 && !shifted->grid.smooths[axis]) {
            shifted->grid.smooths[axis] = true;
            shifted->level_on_grid = NAN;
        }
    shifted->shift = shift;
    return vf_sample_find_level(context, shifted);
}

vf_status vf_sample_regrid(vf_context *context, double factor, vf_sample *sample)
{
    enum { FEW_CELLS = 8 };
    for (int axis = 0; axis < 3; axis++)
        if (sample->grid.size[axis] > 1)
            factor = fmax(factor, fmin(FEW_CELLS / (double)sample->grid.size[axis], 1));
    sample->options.resample = fmax(factor * sample->options.resample, VF_LEAST_RESAMPLE);
    sample->level_on_grid = NAN;
    VF_TRY(vf_sample_cover_region(context, sample));
    return vf_sample_examine(context, sample);
}

static bool needs_filters(const vf_sample *sample)
{
    return changes_grid(sample) || sample->threshold.noise > 0 || sample->shift != 0;
}

static vf_selection stored_pores(const vf_sample *sample)
{
    vf_extent box = sample->box;
    for (int axis = 0; axis < 3; axis++)
        box.begin[axis] += sample->region.begin[axis];
    return (vf_selection){sample->image, vf_sample_pore(sample), sample->options.pore_count, box};
}

static vf_status read_pores(vf_context *context, vf_sample *sample, vf_part *pores)
{
    if (!needs_filters(sample))
        return vf_selection_read(context, stored_pores(sample), pores);
    const vf_threshold *t = &sample->threshold;
    VF_TRY(vf_sample_find_level(context, sample));
    const double shift = (t->is_grey && t->is_bright ? -1 : 1) * sample->shift * t->contrast;
    const vf_value_range range = vf_threshold_pores(t, sample->level_on_grid + shift);
    vf_image *field = NULL;
    vf_status status = open_on_grid(context, sample, &field);
    if (status == VF_OK)
        status = vf_selection_read(context, (vf_selection){field, &range, 1, sample->box}, pores);
    vf_image_free(field);
    return status;
}

static vf_status read_inside(vf_context *context, const vf_sample *sample, vf_part *inside)
{
    vf_resampling grid = sample->grid;
    vf_image *extent = NULL;
    grid.fill = 1;
    for (int axis = 0; axis < 3; axis++)
        grid.smooths[axis] = grid.step[axis] < 1;
    vf_status status = vf_sample_filter(context, sample, VF_SHOWS_EXTENT, &extent);
    if (status == VF_OK && vf_sample_is_resampled(sample))
        status = vf_filter_resample(context, &grid, &extent);
    /* A cell that is half outside can be no pore, so it must not count as the sample's solid. */
    const vf_selection selection = {extent, &(vf_value_range){-FLT_MAX, 0.499}, 1, sample->box};
    if (status == VF_OK)
        status = vf_selection_read(context, selection, inside);
    vf_image_free(extent);
    return status;
}

static vf_status count(vf_context *context, vf_sample_masks *masks)
{
    double pores = 0;
    masks->cells = vf_voxel_count(masks->box.size);
    VF_TRY(masks->inside.extents ? vf_part_count(context, &masks->inside, &masks->cells) : VF_OK);
    VF_TRY(vf_part_count(context, &masks->pores, &pores));
    masks->porosity = pores / fmax(masks->cells, 1);
    return VF_OK;
}

vf_status vf_sample_read(vf_context *context, vf_sample *sample, vf_sample_masks *masks)
{
    *masks = (vf_sample_masks){.box = sample->box};
    VF_TRY(vf_sample_check_values(context, sample));
    VF_TRY(vf_part_create(context, sample->box.size, NULL, &masks->pores));
    VF_TRY(read_pores(context, sample, &masks->pores));
    if (!vf_sample_has_outside(sample))
        return count(context, masks);
    VF_TRY(vf_part_create(context, sample->box.size, NULL, &masks->inside));
    VF_TRY(read_inside(context, sample, &masks->inside));
    vf_mask_intersect(&masks->pores.mask, &masks->inside.mask);
    VF_TRY(count(context, masks));
    return masks->cells > 0 ? VF_OK : vf_sample_refuse_emptiness(context, sample);
}

vf_status vf_sample_masks_cut(vf_context *context, const vf_sample_masks *from, vf_extent box,
                              vf_sample_masks *masks)
{
    *masks = (vf_sample_masks){.box = box};
    for (int axis = 0; axis < 3; axis++)
        box.begin[axis] -= from->box.begin[axis];
    VF_TRY(vf_part_cut(context, &from->pores, box, &masks->pores));
    VF_TRY(from->inside.extents ? vf_part_cut(context, &from->inside, box, &masks->inside) : VF_OK);
    return count(context, masks);
}

vf_status vf_sample_measure_texture(vf_context *context, const vf_sample_masks *masks,
                                    vf_texture *texture)
{
    vf_texture outline = {0};
    VF_TRY(vf_texture_measure(context, &masks->pores, texture));
    VF_TRY(masks->inside.extents ? vf_texture_measure(context, &masks->inside, &outline) : VF_OK);
    texture->walls -= masks->porosity * outline.walls;
    return VF_OK;
}

void vf_sample_masks_free(vf_sample_masks *masks)
{
    vf_part_free(&masks->pores);
    vf_part_free(&masks->inside);
}

vf_status vf_sample_estimate_pores(vf_context *context, const vf_sample *sample, double *share)
{
    *share = sample->threshold.pore_share;
    if (sample->threshold.is_examined)
        return VF_OK;
    vf_image *phases = NULL;
    const vf_value_range zero = {0, 0};
    vf_status status = vf_sample_filter(context, sample, VF_SHOWS_PHASES, &phases);
    if (status == VF_OK)
        status = vf_selection_estimate_share(context, (vf_selection){phases, &zero, 1, sample->box},
                                             share);
    vf_image_free(phases);
    return status;
}

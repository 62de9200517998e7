/* Turns part of an image into a mask of its pores. */
#include "image/segment.h"

enum { SAMPLED_SLICES = 8 };

/* Returns a bit for each of up to 64 voxels, which is set if its value is in one of the ranges. */
static uint64_t compare_word(const vf_segmentation *segmentation, vf_voxel_type type,
                             const void *row, int64_t first, int64_t count)
{
    double values[64];
    vf_voxels_widen(type, row, first, count, values);
    uint64_t word = 0;
    for (size_t r = 0; r < segmentation->range_count; r++) {
        const vf_value_range range = vf_range_as_stored(type, segmentation->ranges[r]);
        for (int64_t i = 0; i < count; i++)
            word |= (uint64_t)((values[i] >= range.low) & (values[i] <= range.high)) << i;
    }
    return word;
}

/* Does the same for one-byte voxels, from a table of the answer for each of the 256 bytes. */
static uint64_t look_up_word(const uint64_t is_pore[256], const uint8_t *voxels, int64_t count)
{
    uint64_t word = 0;
    for (int64_t i = count - 1; i >= 0; i--)
        word = 2 * word + is_pore[voxels[i]];
    return word;
}

void vf_segment_slice(const vf_segmentation *segmentation, const vf_slice *slice)
{
    const bool is_bytes = vf_voxel_bytes(slice->type) == 1;
    uint64_t is_pore[256];
    for (int value = 0; value < 256 && is_bytes; value++)
        is_pore[value] = compare_word(segmentation, slice->type, &(uint8_t){(uint8_t)value}, 0, 1);
#pragma omp parallel for num_threads(slice->threads)
    for (int64_t y = 0; y < slice->height; y++) {
        const uint8_t *row = vf_slice_row(slice, y);
        uint64_t *words = vf_mask_row(segmentation->mask, y, slice->z);
        for (int64_t x = 0; x < slice->width; x += 64) {
            const int64_t count = VF_MIN(64, slice->width - x);
            words[x / 64] = is_bytes ? look_up_word(is_pore, row + x, count)
                                     : compare_word(segmentation, slice->type, row, x, count);
        }
    }
}

static bool segment_next(const vf_slice *slice, void *segmentation)
{
    vf_segment_slice(segmentation, slice);
    return true;
}

vf_status vf_selection_estimate_share(vf_context *context, vf_selection selection, double *share)
{
    const int ranks = vf_context_ranks(context);
    const vf_extent slab = vf_region_slab(context, selection.box);
    const int64_t slices = VF_MIN((SAMPLED_SLICES + ranks - 1) / ranks, slab.size[2]);
    vf_mask mask;
    VF_TRY(vf_mask_create(context, (int64_t[]){slab.size[0], slab.size[1], slices}, &mask));
    vf_segmentation segmentation = {selection.ranges, selection.range_count, &mask};
    const vf_status status = vf_image_visit(context, selection.image, slab, slices, "reading",
                                            segment_next, &segmentation);
    double counts[] = {(double)vf_mask_count(context, &mask), vf_voxel_count(mask.size)};
    vf_mask_free(&mask);
    VF_TRY(status);
    VF_TRY(vf_comm_sum(context, counts, 2));
    *share = counts[0] / counts[1];
    return VF_OK;
}

vf_status vf_selection_read(vf_context *context, vf_selection selection, const vf_part *part)
{
    vf_segmentation segmentation = {selection.ranges, selection.range_count, &part->mask};
    return vf_image_read_slab(context, selection.image, selection.box, segment_next, &segmentation);
}

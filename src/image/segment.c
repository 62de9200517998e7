/* Turns part of an image into a mask of its pores. */
#include "image/segment.h"

#include "base/memory.h"
#include "base/text.h"
#include "image/census.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SAMPLED_SLICES = 8 };

/* Fails with "<complaint>; IMAGE holds <values and shares>". */
static vf_status refuse_with_census(vf_context *context, vf_image *image, const char *complaint)
{
    if (vf_context_rank(context) > 0) /* the first rank's message is the one that counts */
        return VF_FAIL(context, VF_BAD_INPUT, "%s", complaint);
    char values[1024];
    VF_TRY(vf_census_describe(context, image, values, sizeof values));
    return VF_FAIL(context, VF_BAD_INPUT, "%s; %s holds %s", complaint, image->name, values);
}

vf_status vf_selection_make(vf_context *context, vf_image *image, const vf_value_range *pore,
                            size_t pore_count, const vf_crop *crop, vf_selection *selection)
{
    *selection = (vf_selection){.image = image, .pore = pore, .pore_count = pore_count};
    for (int axis = 0; axis < 3; axis++) {
        const int64_t begin = crop ? crop->begin[axis] : 0;
        const int64_t end = crop && crop->end[axis] ? crop->end[axis] : image->size[axis];
        if (begin < 0 || begin >= end || end > image->size[axis])
            return VF_FAIL(context, VF_BAD_INPUT,
                           "--crop asks for %" PRId64 ":%" PRId64 " along %c, but %s is %s; give "
                           "a range within 0:%" PRId64 " that is not empty",
                           begin, end, 'x' + axis, image->name, vf_text_size(image->size).text,
                           image->size[axis]);
        selection->begin[axis] = begin;
        selection->size[axis] = end - begin;
    }
    if (!pore || pore_count == 0)
        return refuse_with_census(context, image, "say which stored values are pore with --pore");
    for (size_t i = 0; i < pore_count; i++)
        if (!(pore[i].low <= pore[i].high))
            return VF_FAIL(context, VF_BAD_INPUT,
                           "--pore %g:%g is empty; put the lower value first", pore[i].low,
                           pore[i].high);
    return VF_OK;
}

/* The pore bits of up to 64 voxels. */
static uint64_t segment_word(const vf_selection *selection, const void *slice, int64_t first,
                             int64_t count)
{
    const vf_voxel_type type = selection->image->type;
    double values[64];
    vf_voxels_widen(type, slice, first, count, values);
    uint64_t word = 0;
    for (size_t r = 0; r < selection->pore_count; r++) {
        const vf_value_range range = vf_range_as_stored(type, selection->pore[r]);
        for (int64_t i = 0; i < count; i++)
            word |= (uint64_t)((values[i] >= range.low) & (values[i] <= range.high)) << i;
    }
    return word;
}

/* The same for one-byte voxels, from the answer for each of the 256 bytes. */
static uint64_t look_up_word(const uint64_t is_pore[256], const uint8_t *voxels, int64_t count)
{
    uint64_t word = 0;
    for (int64_t i = count - 1; i >= 0; i--)
        word = 2 * word + is_pore[voxels[i]];
    return word;
}

static void segment_slice(const vf_context *context, const vf_selection *selection,
                          const uint8_t *slice, vf_mask *mask, int64_t z)
{
    const bool bytes = vf_voxel_bytes(selection->image->type) == 1;
    uint64_t is_pore[256];
    for (int value = 0; value < 256 && bytes; value++)
        is_pore[value] = segment_word(selection, &(uint8_t){(uint8_t)value}, 0, 1);
#pragma omp parallel for num_threads(context->threads)
    for (int64_t y = 0; y < mask->size[1]; y++) {
        const int64_t row = (selection->begin[1] + y) * selection->image->size[0];
        for (int64_t x = 0; x < mask->size[0]; x += 64) {
            const int64_t first = row + selection->begin[0] + x;
            const int64_t count = VF_MIN(64, mask->size[0] - x);
            vf_mask_row(mask, y, z)[x / 64] = bytes ? look_up_word(is_pore, slice + first, count)
                                                    : segment_word(selection, slice, first, count);
        }
    }
}

/* Fills a mask with slices spread evenly over a slab of the selection. */
static vf_status read_slices(vf_context *context, const vf_selection *selection,
                             const vf_extent *slab, vf_mask *mask)
{
    vf_image *image = selection->image;
    const int64_t slices = mask->size[2], first = selection->begin[2] + slab->begin[2];
    uint8_t *slice = NULL;
    vf_status status = VF_ALLOCATE(context, slice, vf_image_slice_bytes(image), "an image slice");
    for (int64_t z = 0; z < slices && status == VF_OK; z++) {
        const int64_t from = first + (2 * z + 1) * slab->size[2] / (2 * slices);
        status = vf_progress(context, -1, "reading %d%%", (int)(100 * z / slices));
        if (status == VF_OK)
            status = image->read_slice(context, image, from, slice);
        if (status == VF_OK)
            segment_slice(context, selection, slice, mask, z);
    }
    free(slice);
    return status;
}

vf_status vf_selection_sample_porosity(vf_context *context, const vf_selection *selection,
                                       double *porosity)
{
    const vf_world world = vf_world_of(context);
    const vf_extent slab = vf_part_slab(selection->size, world.rank, world.ranks);
    const int64_t slices = VF_MIN((SAMPLED_SLICES + world.ranks - 1) / world.ranks, slab.size[2]);
    vf_mask mask;
    VF_TRY(vf_mask_create(context, (int64_t[]){slab.size[0], slab.size[1], slices}, &mask));
    const vf_status status = read_slices(context, selection, &slab, &mask);
    double counts[] = {(double)vf_mask_count(context, &mask), vf_voxel_count(mask.size)};
    vf_mask_free(&mask);
    VF_TRY(status);
    VF_TRY(vf_comm_sum(context, counts, 2));
    *porosity = counts[0] / counts[1];
    return VF_OK;
}

vf_status vf_selection_check_values(vf_context *context, const vf_selection *selection)
{
    const vf_value_range *absent = NULL;
    VF_TRY(vf_census_find_absent(context, selection->image, selection->pore, selection->pore_count,
                                 &absent));
    if (!absent)
        return VF_OK;
    char complaint[128] = "";
    vf_text_append(complaint, sizeof complaint, "the pore value %.9g", absent->low);
    if (absent->high != absent->low)
        vf_text_append(complaint, sizeof complaint, ":%.9g", absent->high);
    vf_text_append(complaint, sizeof complaint, " is not in the image");
    return refuse_with_census(context, selection->image, complaint);
}

vf_status vf_selection_read(vf_context *context, const vf_selection *selection, vf_part *pores)
{
    vf_image *image = selection->image;
    VF_TRY(vf_selection_check_values(context, selection));
    VF_TRY(vf_part_create(context, selection->size, NULL, pores));
    VF_TRY(read_slices(context, selection, &pores->own, &pores->mask));
    return image->finish ? image->finish(context, image) : VF_OK;
}

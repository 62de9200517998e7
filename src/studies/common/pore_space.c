/* Reads a sample for a study of its shape, and finds its narrowest throat. */
#include "studies/common/pore_space.h"

#include "base/arena.h"
#include "base/memory.h"
#include "image/morphology/bottlenecks.h"
#include "studies/common/faces.h"
#include "studies/common/sample_shape.h"

#include <stdlib.h>

/* This has three numbers of ten digits, and the masks and clusters of a search among them. */
#define BYTES_PER_CELL 5.0

static vf_status check_memory(vf_context *context, const int64_t size[3], int maps)
{
    const double needed = (BYTES_PER_CELL + maps * (double)sizeof(float)) * vf_voxel_count(size),
                 available = (double)vf_memory_available();
    if (vf_context_rank(context) > 0 || needed <= available)
        return VF_OK;
    return VF_FAIL(context, VF_NO_MEMORY,
                   "the shape of %s cells needs about %s on one computer, and %s is free; --crop "
                   "them to about %.0f cubed, or use a coarser --resample",
                   vf_text_size(size).text, vf_text_bytes(needed).text,
                   vf_text_bytes(available).text,
                   floor(cbrt(vf_voxel_count(size) * available / needed)));
}

vf_status vf_pore_space_read(vf_context *context, vf_image *image, const vf_sample_options *options,
                             unsigned axes, int maps, vf_pore_space *space)
{
    vf_sample_options wanted;
    const char *voxel_source = NULL;
    *space = (vf_pore_space){.axes = axes};
    VF_TRY(vf_sample_options_take(context, options, (vf_sample_options){0}, &wanted));
    VF_TRY(vf_sample_vet_voxel(context, image, &wanted, &voxel_source, &space->warnings));
    VF_TRY(vf_sample_define(context, image, &wanted, &space->sample));
    vf_sample_announce(context, &space->sample, &space->warnings);
    VF_TRY(vf_faces_choose_axes(context, &space->sample, &space->axes));
    VF_TRY(check_memory(context, space->sample.box.size, maps));
    VF_TRY(vf_sample_read(context, &space->sample, &space->masks));
    const bool is_open = space->masks.porosity == 1 && !space->masks.inside.extents;
    if (space->masks.porosity == 0 || is_open)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "the sample is all %s, so it has no pore sizes; check --pore and --crop",
                       is_open ? "pore" : "solid");
    return vf_sample_inspect(context, &space->sample, &space->masks, 0, 0, &space->warnings);
}

vf_status vf_pore_space_gather(vf_context *context, vf_pore_space *space)
{
    const int64_t *size = space->masks.pores.whole;
    vf_extent *extents = NULL;
    VF_TRY(VF_ALLOCATE(context, extents, (uint64_t)vf_context_ranks(context), "a list of ranks"));
    extents[0] = vf_extent_at((int64_t[3]){0}, size);
    const vf_status status = vf_part_create(context, size, extents, &space->gathered);
    free(extents);
    VF_TRY(status);
    return vf_part_redistribute(context, &space->masks.pores, &space->gathered);
}

void vf_pore_space_free(vf_pore_space *space)
{
    vf_sample_masks_free(&space->masks);
    vf_part_free(&space->gathered);
    vf_bit_planes_free(&space->distances);
}

static vf_status bisect(vf_context *context, const vf_bit_planes *distances, int axis,
                        vf_mask *centres, uint32_t *radius2)
{
    VF_TRY(vf_mask_create(context, distances->planes[0].size, centres));
    for (int digit = distances->count - 1; digit >= 0; digit--) {
        bool passes = false;
        VF_TRY(vf_progress(context, -1, "%c: finding the critical radius", 'x' + axis));
        vf_bit_planes_select(context, distances, *radius2 | 1U << digit, centres);
        VF_TRY(vf_mask_percolates(context, centres, axis, &passes));
        *radius2 |= (uint32_t)passes << digit;
    }
    return VF_OK;
}

vf_status vf_pore_space_find_throat(vf_context *context, const vf_pore_space *space, int axis,
                                    uint32_t *radius2)
{
    vf_mask centres = {0};
    *radius2 = 0;
    const vf_status status = bisect(context, &space->distances, axis, &centres, radius2);
    vf_mask_free(&centres);
    return status;
}

vf_status vf_pore_space_describe(vf_context *context, const vf_pore_space *space, void *arena,
                                 const char **image, int64_t size[3], vf_crop *crop,
                                 const vf_sample_summary **summary)
{
    const vf_sample *sample = &space->sample;
    *crop = vf_sample_crop(sample, sample->box);
    for (int axis = 0; axis < 3; axis++)
        size[axis] = crop->end[axis] - crop->begin[axis];
    if (!(*image = vf_arena_text(context, arena, sample->image->name)))
        return VF_NO_MEMORY;
    return vf_sample_summarise(context, arena, sample,
                               space->masks.cells / vf_voxel_count(sample->box.size), summary);
}

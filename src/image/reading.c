/* Reads a region of an image slice by slice. */
#include "image/reading.h"

#include "base/tasks.h"
#include "base/text.h"
#include "image/decomposition.h"

#include <inttypes.h>

vf_status vf_image_find_region(vf_context *context, const vf_image *image, const vf_crop *crop,
                               vf_extent *region)
{
    for (int axis = 0; axis < 3; axis++) {
        const int64_t begin = crop ? crop->begin[axis] : 0;
        const int64_t end = crop && crop->end[axis] ? crop->end[axis] : image->size[axis];
        if (begin < 0 || begin >= end || end > image->size[axis])
            return VF_FAIL(context, VF_BAD_INPUT,
                           "--crop asks for %" PRId64 ":%" PRId64 " along %c, but %s is %s; give "
                           "a range within 0:%" PRId64 " that is not empty",
                           begin, end, 'x' + axis, image->name, vf_text_size(image->size).text,
                           image->size[axis]);
        region->begin[axis] = begin;
        region->size[axis] = end - begin;
    }
    return VF_OK;
}

vf_extent vf_region_slab(const vf_context *context, vf_extent region)
{
    const vf_world world = vf_world_of(context);
    vf_extent slab = vf_part_slab(region.size, world.rank, world.ranks);
    for (int axis = 0; axis < 3; axis++)
        slab.begin[axis] += region.begin[axis];
    return slab;
}

uint64_t vf_image_rectangle_bytes(const vf_image *image, const vf_extent *box)
{
    const int64_t *size = image->read_part ? box->size : image->size;
    return (uint64_t)(size[0] * size[1]) * vf_voxel_bytes(image->type);
}

vf_status vf_image_read_rectangle(vf_context *context, vf_image *image, const vf_extent *box,
                                  int64_t z, void *room, vf_slice *slice)
{
    const int64_t bytes = (int64_t)vf_voxel_bytes(image->type);
    *slice = (vf_slice){image->type,          room,
                        box->size[0],         box->size[1],
                        box->size[0] * bytes, .threads = context->threads};
    if (image->read_part)
        return image->read_part(context, image, box, z, room);
    slice->row_bytes = image->size[0] * bytes;
    slice->voxels = (char *)room + box->begin[1] * slice->row_bytes + box->begin[0] * bytes;
    return image->read_slice(context, image, z, room);
}

typedef struct {
    vf_image *image;
    vf_extent box;
    int64_t slices;
    vf_slice_visitor visit;
    void *state;
} pass;

static vf_status visit_slice(vf_task *task, void *state)
{
    const pass *p = state;
    const vf_extent *box = &p->box;
    const int64_t z = box->begin[2] + (2 * task->number + 1) * box->size[2] / (2 * p->slices);
    vf_slice slice;
    VF_TRY(vf_image_read_rectangle(task->context, p->image, box, z, task->scratch, &slice));
    slice.z = task->number;
    task->is_last = !p->visit(&slice, p->state);
    return VF_OK;
}

vf_status vf_image_visit(vf_context *context, vf_image *image, vf_extent box, int64_t slices,
                         const char *activity, vf_slice_visitor visit, void *state)
{
    const vf_tasks tasks = {.run = visit_slice,
                            .state = &(pass){image, box, slices, visit, state},
                            .count = slices,
                            .is_serial = !image->reads_in_parallel,
                            .activity = activity,
                            .scratch_bytes = vf_image_rectangle_bytes(image, &box),
                            .scratch_name = "an image slice"};
    return vf_tasks_run(context, &tasks);
}

vf_status vf_image_read_slab(vf_context *context, vf_image *image, vf_extent region,
                             vf_slice_visitor visit, void *state)
{
    const vf_extent slab = vf_region_slab(context, region);
    VF_TRY(vf_image_visit(context, image, slab, slab.size[2], "reading", visit, state));
    return image->finish ? image->finish(context, image) : VF_OK;
}

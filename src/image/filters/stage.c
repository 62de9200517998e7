/* Links filters into a chain, and keeps the slices that each still needs. */
#include "image/filters/stage.h"

#include "base/memory.h"
#include "base/tasks.h"

#include <stdlib.h>
#include <string.h>

/* A window reads ahead by no more than this. */
#define MAX_BATCH_BYTES ((int64_t)256 << 20)

static vf_status finish(vf_context *context, vf_image *image)
{
    vf_image *input = ((vf_stage *)image->source)->input;
    return input->finish(context, input);
}

static void close_stage(void *source)
{
    vf_stage *stage = source;
    vf_image_free(stage->input);
    free(stage->held);
    free(stage->slices);
    free(stage->own);
    free(stage);
}

vf_status vf_stage_add(vf_context *context, vf_slice_reader *read, size_t bytes, int64_t reach,
                       vf_image **chain)
{
    vf_image *input = *chain, *made = NULL;
    vf_stage *stage = vf_allocate(context, 1, bytes, "a filter");
    if (!stage || vf_image_create(context, input->name, &made) != VF_OK) {
        vf_image_free(made);
        free(stage);
        return VF_NO_MEMORY;
    }
    memcpy(made->size, input->size, sizeof made->size);
    made->type = VF_FLOAT32;
    made->read_slice = read;
    made->finish = finish;
    made->close = close_stage;
    made->source = stage;
    *chain = made;
    const int64_t pixels = input->size[0] * input->size[1];
    const int64_t affordable = MAX_BATCH_BYTES / (int64_t)sizeof(float) / pixels + 1;
    stage->input = input;
    stage->batch = input->reads_in_parallel ? VF_MIN(context->threads, affordable) : 1;
    stage->depth = VF_MIN(reach + stage->batch - 1, input->size[2]);
    VF_TRY(VF_ALLOCATE(context, stage->held, (uint64_t)stage->depth, "a filter"));
    return VF_ALLOCATE(context, stage->slices, (uint64_t)(stage->depth * pixels), "a filter");
}

typedef struct {
    vf_stage *stage;
    int64_t first;
} batch;

static vf_status read_into_window(vf_task *task, void *state)
{
    const batch *b = state;
    vf_stage *stage = b->stage;
    const int64_t z = b->first + task->number;
    stage->held[z % stage->depth] = 0;
    VF_TRY(stage->input->read_slice(task->context, stage->input, z, vf_stage_slice(stage, z)));
    stage->held[z % stage->depth] = z + 1;
    return VF_OK;
}

/* Whoever reads the end of the chain reports the progress, so a batch reports none. */
vf_status vf_stage_hold(vf_context *context, vf_stage *stage, int64_t first, int64_t last)
{
    const int64_t end = stage->input->size[2];
    const vf_listener listener = context->listener;
    vf_status status = VF_OK;
    context->listener = NULL;
    for (int64_t z = VF_MAX(first, 0); z <= last && z < end && status == VF_OK; z++)
        if (stage->held[z % stage->depth] != z + 1)
            status = vf_tasks_run(context,
                                  &(vf_tasks){read_into_window, &(batch){stage, z},
                                              VF_MIN(stage->batch, end - z), .activity = "reading",
                                              .scratch_name = "a filter"});
    context->listener = listener;
    return status;
}

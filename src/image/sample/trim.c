/* Finds the open layers at the faces of a sample. */
#include "image/sample/trim.h"

#include "base/memory.h"
#include "comm/comm.h"
#include "image/reading.h"

#include <stdlib.h>

typedef struct {
    double solid, voxels;
} layer;

typedef struct {
    vf_value_range pore;
    int64_t first_slice;
    layer *along[3];
} profiles;

static bool count_layers(const vf_slice *slice, void *state)
{
    const profiles *p = state;
    const float low = (float)p->pore.low, high = (float)p->pore.high;
    layer *whole = &p->along[2][p->first_slice + slice->z];
#pragma omp critical(vf_trim)
    for (int64_t y = 0; y < slice->height; y++) {
        const float *row = vf_slice_row(slice, y);
        int solids = 0, voxels = 0;
        for (int64_t x = 0; x < slice->width; x++) {
            const int is_solid = (row[x] < low) | (row[x] > high), is_inside = !isnan(row[x]);
            p->along[0][x].solid += is_solid;
            p->along[0][x].voxels += is_inside;
            solids += is_solid;
            voxels += is_inside;
        }
        p->along[1][y].solid += solids;
        p->along[1][y].voxels += voxels;
        whole->solid += solids;
        whole->voxels += voxels;
    }
    return true;
}

/* The typical layer is weighted by its solid, so open ones do not count however many they are. */
static void trim_axis(const layer *layers, int64_t *begin, int64_t *size)
{
    double solid = 0, weighted = 0;
    for (int64_t i = 0; i < *size; i++) {
        solid += layers[i].solid;
        weighted += layers[i].solid * layers[i].solid / fmax(layers[i].voxels, 1);
    }
    if (solid == 0)
        return;
    const double least = VF_OPEN_LAYER * weighted / solid;
    int64_t first = 0, last = *size - 1;
    while (layers[first].solid <= least * layers[first].voxels)
        first++;
    while (layers[last].solid <= least * layers[last].voxels)
        last--;
    *begin += first;
    *size = last + 1 - first;
}

vf_status vf_trim_open_layers(vf_context *context, vf_image *field, vf_value_range pore,
                              vf_extent *region)
{
    const int64_t *size = field->size;
    const uint64_t count = (uint64_t)(size[0] + size[1] + size[2]);
    const vf_extent slab = vf_region_slab(context, vf_extent_at((int64_t[3]){0}, size));
    layer *layers = NULL;
    VF_TRY(VF_ALLOCATE(context, layers, count, "the sample's layers"));
    profiles p = {pore, slab.begin[2], {layers, layers + size[0], layers + size[0] + size[1]}};
    vf_status status =
        vf_image_visit(context, field, slab, slab.size[2], "trimming", count_layers, &p);
    if (status == VF_OK)
        status = vf_comm_sum(context, (double *)layers, 2 * count);
    for (int axis = 0; axis < 3 && status == VF_OK; axis++)
        trim_axis(p.along[axis], &region->begin[axis], &region->size[axis]);
    free(layers);
    return status;
}

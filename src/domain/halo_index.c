/* Finds a halo link by its voxel and its direction. */
#include "domain/halo_index.h"

#include "base/memory.h"

#include <stdlib.h>

static int compare_links(const vf_halo_link *a, const vf_halo_link *b)
{
    for (int axis = 2; axis >= 0; axis--)
        if (a->at[axis] != b->at[axis])
            return a->at[axis] - b->at[axis];
    return a->q - b->q;
}

static int compare_places(const void *a, const void *b, void *links)
{
    return compare_links((vf_halo_link *)links + *(const uint32_t *)a,
                         (vf_halo_link *)links + *(const uint32_t *)b);
}

vf_status vf_halo_index_create(vf_context *context, const vf_part *pores, const vf_box *box,
                               vf_halo_index *index)
{
    *index = (vf_halo_index){0};
    VF_TRY(vf_halo_links_find(context, pores, box, &index->links));
    VF_TRY(VF_ALLOCATE(context, index->order, index->links.count, "the halo"));
    for (uint64_t i = 0; i < index->links.count; i++)
        index->order[i] = (uint32_t)i;
    qsort_r(index->order, index->links.count, sizeof *index->order, compare_places,
            index->links.links);
    return VF_OK;
}

void vf_halo_index_free(vf_halo_index *index)
{
    vf_halo_links_free(&index->links);
    free(index->order);
    *index = (vf_halo_index){0};
}

int64_t vf_halo_index_find(const vf_halo_index *index, const int64_t at[3], int q)
{
    const vf_halo_link wanted = {{(int32_t)at[0], (int32_t)at[1], (int32_t)at[2]}, .q = (uint8_t)q};
    for (uint64_t low = 0, high = index->links.count; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        const int order = compare_links(&index->links.links[index->order[middle]], &wanted);
        if (order == 0)
            return index->order[middle];
        low = order < 0 ? middle + 1 : low;
        high = order < 0 ? high : middle;
    }
    return -1;
}

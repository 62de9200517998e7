/* Links that a surface cuts. They are walls even between two pores, as at a thin fin. */
#ifndef VF_DOMAIN_BARRIERS_H
#define VF_DOMAIN_BARRIERS_H

#include "image/mask.h"

typedef struct {
    int64_t voxel; /* its place in the rank's part, in x-fastest order */
    uint8_t q;
    uint16_t owner; /* whose surface it is */
    float share;    /* of the link that lies before it */
} vf_barrier;

typedef struct {
    vf_barrier *list;
    uint64_t count, room;
    vf_mask touched; /* the voxels that have any */
    vf_numbering numbers;
    uint64_t *starts; /* in the list, for each of those */
} vf_barriers;

/* They start zeroed, and are settled once all are added. Of several on one link, the nearest stays.
 * Settled barriers must not be moved. The caller frees them, after a failure too. */
vf_status vf_barriers_add(vf_context *context, vf_barriers *barriers, vf_barrier barrier);
vf_status vf_barriers_settle(vf_context *context, const int64_t size[3], vf_barriers *barriers);
void vf_barriers_free(vf_barriers *barriers);

/* These accept NULL for no barriers. */
static inline bool vf_barriers_touch(const vf_barriers *barriers, const int64_t at[3])
{
    return barriers && barriers->count && vf_mask_get(&barriers->touched, at);
}

/* The barrier on a link, or NULL. */
const vf_barrier *vf_barriers_block(const vf_barriers *barriers, const int64_t at[3], int q);

#endif

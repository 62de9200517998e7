/* This rank's part of a mask that the ranks hold between them, each a box of it. */
#ifndef VF_IMAGE_PART_H
#define VF_IMAGE_PART_H

#include "comm/comm.h"
#include "image/mask.h"

typedef struct {
    int64_t whole[3];
    vf_extent *extents; /* of each rank: as a rule they tile the whole; some may be empty */
    vf_extent own;
    vf_mask mask; /* of `own`, whose first voxel is (0, 0, 0) here */
} vf_part;

/* The slices that a rank reads: files are stored slice by slice. */
vf_extent vf_part_slab(const int64_t whole[3], int rank, int ranks);

/* The caller frees a part, after a failure too. This makes an all-solid one of these `extents`, or
 * of slabs if that is NULL. */
vf_status vf_part_create(vf_context *context, const int64_t whole[3], const vf_extent *extents,
                         vf_part *part);
/* Splits each voxel `factor` times along every axis that is longer than one voxel. */
vf_status vf_part_refine(vf_context *context, const vf_part *part, int64_t factor, vf_part *finer);
void vf_part_free(vf_part *part);

/* Every rank calls these. */

/* Fills in an all-solid part with the voxels of one that is cut differently. The extents of `to`
 * may overlap. */
vf_status vf_part_redistribute(vf_context *context, const vf_part *from, vf_part *to);
vf_status vf_part_count(vf_context *context, const vf_part *part, double *pores);
/* A hash of the whole mask, the same however it is cut; docs/checkpoints.md defines it. */
vf_status vf_part_fingerprint(vf_context *context, const vf_part *part, uint64_t *fingerprint);

#endif

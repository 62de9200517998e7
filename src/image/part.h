/* This rank's part of a mask that the ranks hold between them, each a box of it. */
#ifndef VF_IMAGE_PART_H
#define VF_IMAGE_PART_H

#include "image/decomposition.h"
#include "image/mask.h"

typedef struct {
    int64_t whole[3];
    vf_extent *extents; /* Each rank has one. As a rule they tile the whole; some may be empty. */
    vf_extent own;
    vf_mask mask; /* It covers `own`, whose first voxel is (0, 0, 0) here. */
} vf_part;

/* Makes an all-solid part with these `extents`, or with slabs if that is NULL. The caller frees a
 * part, after a failure too. */
vf_status vf_part_create(vf_context *context, const int64_t whole[3], const vf_extent *extents,
                         vf_part *part);
/* Splits each voxel `factor` times along every axis that is longer than one voxel. */
vf_status vf_part_refine(vf_context *context, const vf_part *part, int64_t factor, vf_part *finer);
void vf_part_free(vf_part *part);

/* Every rank calls the rest. */

/* Fills in an all-solid part with the voxels of one that is cut differently. The extents of `to`
 * may overlap. */
vf_status vf_part_redistribute(vf_context *context, const vf_part *from, vf_part *to);
/* Makes a part, cut into slabs, of a box of another. */
vf_status vf_part_cut(vf_context *context, const vf_part *from, vf_extent box, vf_part *to);
/* Makes a part, cut into slabs, of another followed by its mirror image along an axis. */
vf_status vf_part_mirror(vf_context *context, const vf_part *part, int axis, vf_part *doubled);
vf_status vf_part_count(vf_context *context, const vf_part *part, double *pores);
/* Finds whether two parts are cut alike and hold the same pores, on every rank. */
vf_status vf_part_compare(vf_context *context, const vf_part *a, const vf_part *b, bool *same);
/* Hashes the whole mask, to the same value however it is cut; docs/checkpoints.md defines it. */
vf_status vf_part_fingerprint(vf_context *context, const vf_part *part, uint64_t *fingerprint);

#endif

/* A halo index tells whether a link that crosses a cut leads to a pore, and which halo link it is.
 */
#ifndef VF_DOMAIN_HALO_INDEX_H
#define VF_DOMAIN_HALO_INDEX_H

#include "domain/halo_links.h"

typedef struct {
    vf_halo_links links;
    uint32_t *order; /* These are the links' places, by voxel and then by direction. */
} vf_halo_index;

/* Every rank calls it, with the box of the whole. The caller frees the index, after a failure too.
 */
vf_status vf_halo_index_create(vf_context *context, const vf_part *pores, const vf_box *box,
                               vf_halo_index *index);
void vf_halo_index_free(vf_halo_index *index);

/* Returns the place of the link that leaves a voxel of this rank's part, or −1. */
int64_t vf_halo_index_find(const vf_halo_index *index, const int64_t at[3], int q);

#endif

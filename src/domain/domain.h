/* A domain: the list of fluid cells and their links, laid out as kernels/interface.h describes. */
#ifndef VF_DOMAIN_DOMAIN_H
#define VF_DOMAIN_DOMAIN_H

#include "domain/box.h"
#include "kernels/interface.h"

/* Two arrays of cells share one 32-bit range of slots. */
#define VF_MAX_CELLS 2147000000U

typedef struct {
    uint32_t cells;
    uint32_t padded_cells; /* whole groups */
    uint32_t stride;
    double wall_area; /* in voxel faces */
    uint32_t *codes;  /* its five buffers, one after another */
    uint32_t *bases, *escapes;
    uint64_t escape_count;
    vf_quad *swaps;
    uint32_t swap_count;
} vf_domain;

/* Makes a cell of each pore voxel, of which there must be one at least, in x-fastest order. The
 * caller frees `domain`, after a failure too. */
vf_status vf_domain_build(vf_context *context, const vf_mask *pores, const vf_box *box,
                          vf_domain *domain);
/* Frees the tables. The counts stay. */
void vf_domain_free(vf_domain *domain);

/* The parts of vf_domain_build(). */
vf_status vf_links_build(vf_context *context, const vf_numbering *cells, const vf_box *box,
                         vf_domain *domain);
vf_status vf_swaps_build(vf_context *context, const vf_numbering *cells, const vf_box *box,
                         vf_domain *domain);

#endif

/* A coarse model of the pore space, for the accelerated solver: small connected groups of cells,
 * and how well fluid passes between them. */
#ifndef VF_DOMAIN_AGGREGATES_H
#define VF_DOMAIN_AGGREGATES_H

#include "domain/domain.h"
#include "domain/network.h"

/* An aggregate is a piece of pore space, joined by faces, within a block of this side. */
#define VF_BLOCK_SIDE 4

typedef struct {
    vf_grouping cells;  /* the domain's padding is in a further group with no members */
    vf_network network; /* at a viscosity of 1 */
} vf_aggregates;

/* Every rank calls it. The caller frees them, after a failure too. */
vf_status vf_aggregates_build(vf_context *context, const vf_domain *domain,
                              vf_aggregates *aggregates);
void vf_aggregates_free(vf_aggregates *aggregates);

/* The parts of vf_aggregates_build(). A cell's depth counts the layers between it and a wall. */
vf_status vf_blocks_group(vf_context *context, const vf_domain *domain, vf_grouping *grouping);
vf_status vf_depths_measure(vf_context *context, const vf_domain *domain, uint8_t *depth);

#endif

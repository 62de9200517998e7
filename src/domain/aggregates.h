/* The accelerated solver uses a coarse model of the pore space: small connected groups of cells,
 * called aggregates, and the conductances between them. */
#ifndef VF_DOMAIN_AGGREGATES_H
#define VF_DOMAIN_AGGREGATES_H

#include "domain/blocks.h"
#include "domain/depths.h"
#include "domain/drag.h"

typedef struct {
    /* The domain's padding belongs to one further group, which lists no members. */
    vf_grouping cells;
    vf_network network; /* The conductances are for a viscosity of 1. */
    /* For each aggregate, these are its number of cells and their sum of (depth + ½)². */
    float *volume, *depth_squares;

    /* The leaks are found from the members below, and from `cells.group_of`. */
    uint8_t *depth;   /* Each cell has one, as vf_depths_measure() defines it. */
    float *reach;     /* With a drag, each cell has one. It takes the place of depth + ½. */
    float *halo_leak; /* This part is through halo links. It is NULL if there are none. */
    bool is_open[3];  /* Set if the depths count neither face of the axis as a wall. */
} vf_aggregates;

/* Every rank must call one of these. The caller frees the aggregates, even after a failure. */
vf_status vf_aggregates_build(vf_context *context, const vf_domain *domain,
                              vf_aggregates *aggregates);
/* Makes edges that stay valid when vf_domain_turn() puts mirrors on any of `axes`, which has a bit
 * for each. Their faces never count as walls in the depths: a network that underestimates the
 * conductance at a mirror makes the correction diverge. It overestimates that beside a wall of the
 * box instead, which matters only if those walls are most of the sample's. `drag` may be NULL. */
vf_status vf_aggregates_build_for_turns(vf_context *context, const vf_domain *domain, unsigned axes,
                                        vf_drag *drag, vf_aggregates *aggregates);
/* Sets each aggregate's `leak` for the domain's present box, from its swaps, so it must come before
 * vf_domain_free_tables(). It fails if the aggregates were not built for that box's mirrors. */
vf_status vf_aggregates_find_leaks(vf_context *context, const vf_domain *domain,
                                   const vf_aggregates *aggregates, float *leak);
/* Frees the network and the lists of members. The leaks can still be found. */
void vf_aggregates_free_tables(vf_aggregates *aggregates);
void vf_aggregates_free(vf_aggregates *aggregates);

#endif

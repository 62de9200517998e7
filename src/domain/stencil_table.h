/* A stencil's table on the host, in the format of kernels/scalar/neighbours.h. */
#ifndef VF_DOMAIN_STENCIL_TABLE_H
#define VF_DOMAIN_STENCIL_TABLE_H

#include "domain/domain.h"
#include "kernels/scalar/neighbours.h"

typedef struct {
    uint32_t *codes[VF_STENCIL_WORDS], *bases, *far;
    uint32_t cells, far_count; /* The cells include the padding. */
} vf_stencil_table;

/* A halo link along an axis ends in a ghost cell. The ghost cells follow the padded cells, in the
 * order of those links. */
static inline bool vf_halo_link_has_ghost(const vf_halo_link *link)
{
    return link->q <= VF_LAST_FACE_DIRECTION;
}

/* Lists the cell that each ghost cell of another rank copies, and their routes. The caller frees
 * both, after a failure too. */
vf_status vf_ghost_sources_list(vf_context *context, const vf_domain *domain, vf_routes *routes,
                                uint32_t **sources);

/* This needs the domain's halo links, and the box of the whole. The padding has solid all round.
 * The caller frees the table, after a failure too. */
vf_status vf_stencil_table_build(vf_context *context, const vf_domain *domain, const vf_box *box,
                                 vf_stencil_table *table);
void vf_stencil_table_free(vf_stencil_table *table);

/* Returns the arguments with which vf_stencil_neighbour() reads the table on the host. */
vf_arguments vf_stencil_table_arguments(const vf_stencil_table *table);

#endif

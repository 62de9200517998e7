/* A domain is a rank's fluid cells and their links, laid out as kernels/lattice/layout.h
 * describes. */
#ifndef VF_DOMAIN_DOMAIN_H
#define VF_DOMAIN_DOMAIN_H

#include "domain/cells.h"
#include "kernels/lattice/layout.h"

/* Two arrays of cells share one 32-bit range of slots. */
#define VF_MAX_CELLS 2147000000U

typedef struct {
    const vf_part *pores;
    vf_box box; /* This is the box of this rank's part. */
    vf_cells numbers;
    uint32_t cells;
    uint32_t padded_cells; /* Each range of cells is padded to whole groups. */
    uint32_t stride;
    bool has_cuts; /* Set on every rank if any could have halo links. */
    /* These describe all ranks together. */
    double all_cells, wall_area;     /* The area is in voxel faces. */
    double fewest_cells, most_cells; /* These are the extremes of one rank's count. */
    /* These sum vf_wall_weight() over this rank's links that lead to no cell and no other rank, and
     * over those among them that a face reflects to a cell. */
    int64_t unlinked_weight, reflected_weight;

    /* The members from here on are the tables. */
    uint32_t *codes; /* The five buffers of codes lie one after another. */
    /* Each has this length, which is less than `padded_cells` if codes are sparse. */
    uint32_t coded_cells;
    uint32_t *bases, *escapes;
    uint64_t escape_count;
    vf_quad *swaps;
    uint32_t swap_count;
    vf_halo_links halo_links;
} vf_domain;

/* Makes a cell of each pore voxel. Every rank calls it, with the box of the whole. `pores` must
 * outlive the domain, which must not be moved. The caller frees it, after a failure too. */
vf_status vf_domain_build(vf_context *context, const vf_part *pores, const vf_box *box,
                          vf_domain *domain);
/* Does the same without the lattice's links, swaps and wall area, which scalar fields do not need.
 */
vf_status vf_domain_number(vf_context *context, const vf_part *pores, const vf_box *box,
                           vf_domain *domain);
/* Tells whether the domain's links also serve another box of the whole. They do if the two differ
 * only in which faces are walls, slip faces and mirrors, and there is no halo. Every rank gets the
 * same answer, without a message. */
bool vf_domain_can_turn(const vf_domain *domain, const vf_box *box);
/* Gives the domain a box that vf_domain_can_turn() accepts, with its swaps and its wall area. It
 * visits only the faces, and needs none of the tables. Every rank calls it. */
vf_status vf_domain_turn(vf_context *context, vf_domain *domain, const vf_box *box);
/* Frees the tables, which a solver has copies of. The cells' numbers and the counts stay. */
void vf_domain_free_tables(vf_domain *domain);
void vf_domain_free(vf_domain *domain);

/* Returns the arguments with which kernels/lattice/links.h reads the tables on the host. */
vf_arguments vf_domain_links(const vf_domain *domain);

/* A voxel face of a flat wall cuts one face link and four edge links, which weigh this much. */
#define VF_WALL_WEIGHT_PER_FACE 6

static inline int vf_wall_weight(int q)
{
    return q <= VF_LAST_FACE_DIRECTION ? 2 : 1;
}

/* These are stages of vf_domain_build(). */
vf_status vf_links_build(vf_context *context, vf_domain *domain);
vf_status vf_swaps_build(vf_context *context, vf_domain *domain);

#endif

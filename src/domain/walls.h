/* Lists the links of a domain that end at a wall, with what interpolation needs of each, and those
 * that an open face reflects. */
#ifndef VF_DOMAIN_WALLS_H
#define VF_DOMAIN_WALLS_H

#include "domain/domain.h"

typedef struct {
    int32_t at[3]; /* The cell's position is in the whole's coordinates. */
    uint32_t cell;
    uint32_t behind; /* This is the cell behind, or the link's place among the halo links. */
    uint8_t q, behind_kind;
    /* Bit 2 × axis + end is set for each wall or open face of the box that the link meets. */
    uint8_t faces;
    bool is_open;
    /* The caller fills in the rest. */
    int16_t owner;
    int16_t body; /* This body takes the link's momentum, unless it is −1. */
    float share;  /* This fraction of the link lies before the wall. */
    float speed;  /* This is the scalar product of the wall's velocity and the link. */
} vf_wall_link;

/* Returns the mass that a moving wall half-way along the link adds in a step. */
static inline double vf_wall_link_push(const vf_wall_link *link)
{
    return -(double)link->speed / (link->q <= VF_LAST_FACE_DIRECTION ? 3 : 6);
}

typedef struct {
    vf_wall_link *list;
    uint64_t count;
} vf_walls;

/* Lists the links in order of cells, and needs the domain's tables. `box` is that of the whole. The
 * caller frees the list, after a failure too. */
vf_status vf_walls_find(vf_context *context, const vf_domain *domain, const vf_box *box,
                        vf_walls *walls);
/* Sorts the links by owner and then direction, and drops those whose owner is negative. */
vf_status vf_walls_sort(vf_context *context, int owners, vf_walls *walls);
/* Returns the first link of an owner, or of a later one, among sorted links. */
uint64_t vf_walls_first_of(const vf_walls *walls, int owner);

#endif

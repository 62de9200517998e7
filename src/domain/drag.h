/* A drag gives each cell of a domain a resistance to flow, which is 1/K in cells. */
#ifndef VF_DOMAIN_DRAG_H
#define VF_DOMAIN_DRAG_H

#include "domain/domain.h"
#include "image/volume.h"

typedef struct {
    double of_label[UINT8_MAX + 1]; /* That of an open pore is 0. */
    double uniform;                 /* Every cell has this as well. */
} vf_resistances;

typedef struct {
    vf_resistances resistances;
    vf_volume labels; /* These cover the rank's part. */
    uint8_t *of_cell; /* These are the cells' labels. */
    /* vf_drag_find_reach() sets these. */
    double mean_reach, most_reach, least_permeability;
    double loose_permeability; /* This is the least, leaving out VF_TIGHT_RESISTANCE and more. */
} vf_drag;

/* Every rank calls these functions. */

/* `labels` may be cut among the ranks in any way, or be NULL if all are 0. The domain's pores are
 * `unrefined`, split `refine` times. The caller frees the drag, after a failure too. */
vf_status vf_drag_create(vf_context *context, const vf_domain *domain, const vf_part *unrefined,
                         int64_t refine, const vf_volume *labels, const vf_resistances *resistances,
                         vf_drag *drag);
void vf_drag_free(vf_drag *drag);

static inline double vf_drag_resistance(const vf_drag *drag, uint32_t cell)
{
    return drag->resistances.of_label[drag->of_cell[cell]] + drag->resistances.uniform;
}

/* A cell's reach is how far its momentum spreads, so its square is about the local permeability.
 * `depth` comes from vf_depths_measure(), and is lowered where a porous cell is nearer than a wall.
 */
vf_status vf_drag_find_reach(vf_context *context, const vf_domain *domain, const bool is_open[3],
                             vf_drag *drag, uint8_t *depth, float *reach);

/* Returns how many times too well a link of the pore network may conduct, if no cell is tighter
 * than this permeability. */
double vf_drag_network_excess(const vf_drag *drag, double permeability);

/* Returns the reach of a link between two cells. The poorer one decides, down to a limit: a link
 * into a tight cell still stores a population, and a correction would overshoot if the network took
 * that mass to have passed through the cell. */
static inline float vf_link_reach(float a, float b)
{
    const float least = 0.15F, poorer = 2 * (a < b ? a : b), mean = 0.5F * (a + b);
    const float most = poorer > least ? poorer : least;
    return mean < most ? mean : most;
}

#endif

/* The numbers of a rank's cells. The interior comes first. The rim, whose cells have a link in the
 * seam, starts at the next whole group, so it can be stepped apart. Each is in x-fastest order. */
#ifndef VF_DOMAIN_CELLS_H
#define VF_DOMAIN_CELLS_H

#include "domain/seam.h"

enum { VF_INTERIOR, VF_RIM, VF_RANGES };

typedef struct {
    const vf_mask *pores;
    vf_mask masks[VF_RANGES]; /* without a rim there are none: the interior is the pores */
    vf_numbering ranges[VF_RANGES];
    uint32_t first[VF_RANGES];
} vf_cells;

/* `pores` must outlive the cells, which must not be moved. The caller frees them, after a failure
 * too. */
vf_status vf_cells_number(vf_context *context, const vf_mask *pores, const vf_seam *seam,
                          vf_cells *cells);
void vf_cells_free(vf_cells *cells);

/* Of a pore voxel. */
static inline uint32_t vf_cells_at(const vf_cells *cells, const int64_t at[3])
{
    const int range = cells->ranges[VF_RIM].count && vf_mask_get(&cells->masks[VF_RIM], at);
    return cells->first[range] + vf_numbering_at(&cells->ranges[range], at);
}

/* The number of a range's first cell in row y of slice z, or in a later row. */
uint32_t vf_cells_before_row(const vf_cells *cells, int range, int64_t y, int64_t z);

#endif

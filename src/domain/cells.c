/* Numbers a rank's cells. */
#include "domain/cells.h"

#include "base/memory.h"
#include "kernels/interface.h"

static vf_status split_pores(vf_context *context, const vf_seam *seam, vf_cells *cells)
{
    const vf_mask *pores = cells->pores;
    vf_mask *interior = &cells->masks[VF_INTERIOR], *rim = &cells->masks[VF_RIM];
    VF_TRY(vf_mask_create(context, pores->size, interior));
    VF_TRY(vf_mask_create(context, pores->size, rim));
    for (const vf_seam_link *link = seam->links; link < seam->links + seam->count; link++)
        vf_mask_row(rim, link->at[1], link->at[2])[link->at[0] / 64] |= (uint64_t)1
                                                                        << link->at[0] % 64;
#pragma omp parallel for num_threads(context->threads)
    for (int64_t word = 0; word < vf_mask_words(pores->size); word++)
        interior->bits[word] = pores->bits[word] & ~rim->bits[word];
    VF_TRY(vf_numbering_create(context, interior, &cells->ranges[VF_INTERIOR]));
    return vf_numbering_create(context, rim, &cells->ranges[VF_RIM]);
}

vf_status vf_cells_number(vf_context *context, const vf_mask *pores, const vf_seam *seam,
                          vf_cells *cells)
{
    *cells = (vf_cells){.pores = pores};
    VF_TRY(seam->count ? split_pores(context, seam, cells)
                       : vf_numbering_create(context, pores, &cells->ranges[VF_INTERIOR]));
    cells->first[VF_RIM] = (uint32_t)vf_round_up(cells->ranges[VF_INTERIOR].count, VF_GROUP);
    return VF_OK;
}

void vf_cells_free(vf_cells *cells)
{
    for (int range = 0; range < VF_RANGES; range++) {
        vf_mask_free(&cells->masks[range]);
        vf_numbering_free(&cells->ranges[range]);
    }
}

uint32_t vf_cells_before_row(const vf_cells *cells, int range, int64_t y, int64_t z)
{
    const vf_numbering *numbering = &cells->ranges[range];
    const bool past_all = numbering->count == 0 || z >= cells->pores->size[2];
    return cells->first[range] +
           (past_all ? numbering->count : vf_numbering_at(numbering, (int64_t[]){0, y, z}));
}

/* Puts a domain together. */
#include "domain/domain.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>

enum { ARRAY_ALIGNMENT_CELLS = 1024 };

vf_status vf_domain_build(vf_context *context, const vf_mask *pores, const vf_box *box,
                          vf_domain *domain)
{
    *domain = (vf_domain){0};
    const uint64_t count = vf_mask_count(context, pores);
    if (count > VF_MAX_CELLS)
        return VF_FAIL(context, VF_NO_MEMORY,
                       "the sample has %s fluid cells and one device takes %s; use --crop",
                       vf_text_count(count).text, vf_text_count(VF_MAX_CELLS).text);
    domain->cells = (uint32_t)count;
    domain->padded_cells = (uint32_t)vf_round_up(count, VF_GROUP);
    domain->stride = (uint32_t)vf_round_up(count, ARRAY_ALIGNMENT_CELLS);

    vf_numbering cells = {0};
    vf_status status = vf_numbering_create(context, pores, &cells);
    if (status == VF_OK)
        status = vf_links_build(context, &cells, box, domain);
    if (status == VF_OK)
        status = vf_swaps_build(context, &cells, box, domain);
    vf_numbering_free(&cells);
    return status;
}

void vf_domain_free(vf_domain *domain)
{
    free(domain->bases);
    free(domain->codes);
    free(domain->escapes);
    free(domain->swaps);
    domain->bases = domain->codes = domain->escapes = NULL;
    domain->swaps = NULL;
}

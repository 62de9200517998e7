/* Puts a domain together. */
#include "domain/domain.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>

enum { ARRAY_ALIGNMENT_CELLS = 1024 };

static vf_status count_over_ranks(vf_context *context, vf_domain *domain)
{
    double sums[] = {domain->cells, (double)(domain->unlinked_weight - domain->reflected_weight)};
    double extremes[] = {domain->cells, -(double)domain->cells};
    VF_TRY(vf_comm_sum(context, sums, VF_COUNT(sums)));
    VF_TRY(vf_comm_max(context, extremes, VF_COUNT(extremes)));
    domain->all_cells = sums[0];
    domain->wall_area = sums[1] / VF_WALL_WEIGHT_PER_FACE;
    domain->most_cells = extremes[0];
    domain->fewest_cells = -extremes[1];
    return VF_OK;
}

static vf_status number(vf_context *context, const vf_part *pores, const vf_box *box,
                        vf_domain *domain)
{
    *domain = (vf_domain){.pores = pores,
                          .box = vf_box_of_part(box, pores),
                          .has_cuts = vf_context_ranks(context) > 1 || box->loops_back};
    const uint64_t count = vf_mask_count(context, &pores->mask);
    if (count > VF_MAX_CELLS)
        return VF_FAIL(context, VF_NO_MEMORY,
                       "there are %s fluid cells for one device, which takes %s; use --crop, or "
                       "more ranks",
                       vf_text_count(count).text, vf_text_count(VF_MAX_CELLS).text);
    VF_TRY(vf_halo_links_find(context, pores, box, &domain->halo_links));
    if (domain->halo_links.count > VF_MAX_CELLS)
        return VF_FAIL(context, VF_NO_MEMORY,
                       "a rank has too many links to others; use more ranks");
    VF_TRY(vf_cells_number(context, &pores->mask, &domain->halo_links, &domain->numbers));
    domain->cells = (uint32_t)count;
    domain->padded_cells =
        domain->numbers.first[VF_BOUNDARY] +
        (uint32_t)vf_round_up(domain->numbers.ranges[VF_BOUNDARY].count, VF_GROUP);
    domain->stride = (uint32_t)vf_round_up(domain->padded_cells, ARRAY_ALIGNMENT_CELLS);
    return VF_OK;
}

vf_status vf_domain_number(vf_context *context, const vf_part *pores, const vf_box *box,
                           vf_domain *domain)
{
    VF_TRY(number(context, pores, box, domain));
    return count_over_ranks(context, domain);
}

vf_status vf_domain_build(vf_context *context, const vf_part *pores, const vf_box *box,
                          vf_domain *domain)
{
    VF_TRY(number(context, pores, box, domain));
    VF_TRY(vf_links_build(context, domain));
    VF_TRY(vf_swaps_build(context, domain));
    return count_over_ranks(context, domain);
}

bool vf_domain_can_turn(const vf_domain *domain, const vf_box *box)
{
    const vf_box *now = &domain->box;
    for (int axis = 0; axis < 3; axis++)
        if ((now->face[axis] == VF_FACE_PERIODIC) != (box->face[axis] == VF_FACE_PERIODIC))
            return false;
    return !domain->has_cuts && !box->loops_back && now->barriers == box->barriers;
}

vf_status vf_domain_turn(vf_context *context, vf_domain *domain, const vf_box *box)
{
    if (!vf_domain_can_turn(domain, box))
        return VF_FAIL(context, VF_BAD_INPUT, "the cells' links do not suit the new faces");
    domain->box = vf_box_of_part(box, domain->pores);
    free(domain->swaps);
    domain->swaps = NULL;
    VF_TRY(vf_swaps_build(context, domain));
    return count_over_ranks(context, domain);
}

vf_arguments vf_domain_links(const vf_domain *domain)
{
    vf_arguments links = {0};
    links.integer[VF_POPULATIONS_STRIDE] = domain->stride;
    links.integer[VF_STATE_CELLS] = domain->padded_cells;
    links.integer[VF_LINKED_HAS_SPARSE_CODES] = domain->coded_cells < domain->padded_cells;
    links.buffer[VF_LINKED_BASES] = domain->bases;
    links.buffer[VF_LINKED_ESCAPES] = domain->escapes;
    for (int i = 0; i < VF_CODE_WORDS; i++)
        links.buffer[VF_LINKED_CODES + i] = domain->codes + (uint64_t)i * domain->coded_cells;
    return links;
}

void vf_domain_free_tables(vf_domain *domain)
{
    free(domain->bases);
    free(domain->codes);
    free(domain->escapes);
    free(domain->swaps);
    domain->bases = domain->codes = domain->escapes = NULL;
    domain->swaps = NULL;
    vf_halo_links_free(&domain->halo_links);
}

void vf_domain_free(vf_domain *domain)
{
    vf_domain_free_tables(domain);
    vf_cells_free(&domain->numbers);
}

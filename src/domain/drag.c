/* Lists the resistances of a domain's cells, and measures how far momentum spreads among them. */
#include "domain/drag.h"

#include "base/memory.h"
#include "domain/cell_values.h"
#include "domain/depths.h"
#include "kernels/lattice/layout.h"

#include <math.h>
#include <stdlib.h>

/* Below this permeability, pressure hardly evens out within an aggregate during an interval. A
 * step of pressure between two aggregates then drives four times the flow of an even fall. */
#define SLOW_PERMEABILITY 0.03

vf_status vf_drag_create(vf_context *context, const vf_domain *domain, const vf_part *unrefined,
                         int64_t refine, const vf_volume *labels, const vf_resistances *resistances,
                         vf_drag *drag)
{
    vf_volume own = {0};
    *drag = (vf_drag){.resistances = *resistances};
    double loose = 0;
    for (int label = 0; label <= UINT8_MAX; label++)
        if (resistances->of_label[label] < VF_TIGHT_RESISTANCE)
            loose = fmax(loose, resistances->of_label[label]);
    drag->loose_permeability = 1 / (loose + resistances->uniform);
    vf_status status = labels ? vf_volume_redistribute(context, labels, unrefined->extents, 0, &own)
                              : vf_volume_create(context, VF_VOLUME_LABELS, unrefined->whole,
                                                 unrefined->extents, &own);
    if (status == VF_OK)
        status = vf_volume_refine(context, &own, refine, &drag->labels);
    vf_volume_free(&own);
    VF_TRY(status);
    return vf_cell_values_list(context, domain, &drag->labels, (void **)&drag->of_cell);
}

void vf_drag_free(vf_drag *drag)
{
    vf_volume_free(&drag->labels);
    free(drag->of_cell);
    *drag = (vf_drag){0};
}

/* These are the open pores alone, with the porous cells as their walls. */
typedef struct {
    vf_part pores;
    vf_domain domain;
    uint8_t *depth;
} open_space;

static vf_status measure_open_space(vf_context *context, const vf_domain *domain,
                                    const bool is_open[3], const vf_drag *drag, open_space *open)
{
    vf_value_range labels[UINT8_MAX + 1];
    size_t count = 0;
    for (int label = 0; label <= UINT8_MAX; label++)
        if (drag->resistances.of_label[label] == 0 && count && labels[count - 1].high == label - 1)
            labels[count - 1].high = label;
        else if (drag->resistances.of_label[label] == 0)
            labels[count++] = (vf_value_range){label, label};
    VF_TRY(vf_volume_select(context, &drag->labels, labels, count, &open->pores));
    vf_mask_intersect(&open->pores.mask, &domain->pores->mask);
    double cells = 0;
    VF_TRY(vf_part_count(context, &open->pores, &cells));
    if (cells == 0)
        return VF_OK;
    VF_TRY(vf_domain_number(context, &open->pores, &domain->box, &open->domain));
    VF_TRY(VF_ALLOCATE(context, open->depth, open->domain.padded_cells, "the pore network"));
    return vf_depths_measure(context, &open->domain, is_open, open->depth);
}

static double reach_of(double distance, double resistance)
{
    const double slowness = resistance * SLOW_PERMEABILITY / (1 + resistance * SLOW_PERMEABILITY);
    return 1 / sqrt(1 / (distance * distance) + resistance / (1 + 3 * slowness));
}

/* Flow slips into a porous wall by about the root of its permeability. */
static void find_each_reach(vf_context *context, const vf_domain *domain, const open_space *open,
                            const vf_drag *drag, uint8_t *depth, float *reach)
{
    const vf_mask *mask = &domain->pores->mask;
    double slip = 0;
    for (int label = 0; label <= UINT8_MAX; label++)
        if (drag->resistances.of_label[label] > 0)
            slip = fmax(slip, 1 / sqrt(drag->resistances.of_label[label]));
#pragma omp parallel for num_threads(context->threads)
    for (int64_t word = 0; word < vf_mask_words(mask->size); word++)
        for (uint64_t bits = mask->bits[word]; bits; bits &= bits - 1) {
            const int64_t row = word / mask->row_words;
            const int64_t at[3] = {word % mask->row_words * 64 + __builtin_ctzll(bits),
                                   row % mask->size[1], row / mask->size[1]};
            const uint32_t cell = vf_cells_at(&domain->numbers, at);
            double distance = depth[cell];
            if (open->depth && vf_mask_get(&open->pores.mask, at))
                distance =
                    fmin(distance, open->depth[vf_cells_at(&open->domain.numbers, at)] + slip);
            depth[cell] = (uint8_t)distance;
            reach[cell] = (float)reach_of(distance + 0.5, vf_drag_resistance(drag, cell));
        }
}

static vf_status summarise(vf_context *context, const vf_domain *domain, const float *reach,
                           vf_drag *drag)
{
    double sum = 0, most[2] = {0};
    for (int range = 0; range < VF_RANGES; range++)
        for (uint32_t i = 0; i < domain->numbers.ranges[range].count; i++) {
            const uint32_t cell = domain->numbers.first[range] + i;
            sum += reach[cell];
            most[0] = VF_MAX(most[0], reach[cell]);
            most[1] = VF_MAX(most[1], vf_drag_resistance(drag, cell));
        }
    VF_TRY(vf_comm_sum(context, &sum, 1));
    VF_TRY(vf_comm_max(context, most, 2));
    drag->mean_reach = sum / domain->all_cells;
    drag->most_reach = most[0];
    drag->least_permeability = 1 / most[1];
    return VF_OK;
}

double vf_drag_network_excess(const vf_drag *drag, double permeability)
{
    const float least = (float)reach_of(INFINITY, fmax(1 / permeability, 1));
    return fmax(pow(vf_link_reach(least, (float)drag->most_reach) / (2 * least), 2), 1);
}

vf_status vf_drag_find_reach(vf_context *context, const vf_domain *domain, const bool is_open[3],
                             vf_drag *drag, uint8_t *depth, float *reach)
{
    open_space open = {0};
    const vf_status status = measure_open_space(context, domain, is_open, drag, &open);
    if (status == VF_OK)
        find_each_reach(context, domain, &open, drag, depth, reach);
    free(open.depth);
    vf_domain_free(&open.domain);
    vf_part_free(&open.pores);
    VF_TRY(status);
    return summarise(context, domain, reach, drag);
}

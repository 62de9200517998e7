/* Lists the links of a domain that end at a wall. */
#include "domain/walls.h"

#include "base/memory.h"
#include "kernels/lattice/links.h"

#include <stdlib.h>

typedef struct {
    const vf_domain *domain;
    const vf_box *box;
    vf_arguments links;
    /* Each boundary cell has, in each direction, 1 + its halo link's place, or 0. */
    uint32_t (*halo_places)[VF_Q];
    uint64_t *starts; /* Each group's links start at this place in the list. */
} search;

static uint32_t halo_place(const search *s, uint32_t cell, int q)
{
    const uint32_t boundary = s->domain->numbers.first[VF_BOUNDARY];
    return cell < boundary ? 0 : s->halo_places[cell - boundary][q];
}

static void look_behind(const search *s, const int64_t at[3], vf_wall_link *link)
{
    const vf_domain *domain = s->domain;
    const int back = vf_opposite(link->q);
    const uint32_t place = halo_place(s, link->cell, back);
    const vf_hop hop = vf_box_follow(&domain->box, &domain->pores->mask, at, back);
    if (place && !domain->halo_links.links[place - 1].reflected) {
        link->behind_kind = VF_BEHIND_HALO;
        link->behind = place - 1;
    } else if (hop.open && !hop.reflected) {
        link->behind_kind = VF_BEHIND_CELL;
        link->behind = vf_cells_at(&domain->numbers, hop.to);
    }
}

/* Returns a bit for each wall of the box that a link meets, or with `is_open` for each open
 * face. */
static uint8_t faces_met(const search *s, const int64_t at[3], int q, bool is_open)
{
    const vf_part *pores = s->domain->pores;
    uint8_t faces = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t to = pores->own.begin[axis] + at[axis] + vf_velocity(q, axis);
        if ((to < 0 || to == pores->whole[axis]) &&
            (is_open ? s->box->open[axis][to > 0] : vf_box_has_wall(s->box, axis, to > 0)))
            faces |= 1U << (2 * axis + (to > 0));
    }
    return faces;
}

static vf_wall_link describe(const search *s, uint32_t cell, const int64_t at[3], int q,
                             bool is_open)
{
    vf_wall_link link = {.cell = cell,
                         .q = (uint8_t)q,
                         .faces = faces_met(s, at, q, is_open),
                         .is_open = is_open,
                         .share = 0.5F};
    for (int axis = 0; axis < 3; axis++)
        link.at[axis] = (int32_t)(s->domain->pores->own.begin[axis] + at[axis]);
    look_behind(s, at, &link);
    return link;
}

/* Counts a group's walls, and writes them unless `list` is NULL. The step also takes for walls the
 * links that are reflected or that lead to another rank. */
static uint64_t list_group(const search *s, uint32_t group, vf_wall_link *list)
{
    const vf_domain *domain = s->domain;
    const vf_cells *cells = &domain->numbers;
    if (vf_links_load(&s->links, group * VF_GROUP).are_regular)
        return 0;
    const int range = group * VF_GROUP >= cells->first[VF_BOUNDARY];
    const uint32_t first = group * VF_GROUP - cells->first[range];
    const uint32_t lanes = VF_MIN(VF_GROUP, cells->ranges[range].count - first);
    int64_t at[VF_GROUP][3];
    vf_numbering_locate(&cells->ranges[range], first, lanes, at);
    uint64_t count = 0;
    for (uint32_t lane = 0, cell = group * VF_GROUP; lane < lanes; lane++, cell++) {
        const vf_links links = vf_links_load(&s->links, cell);
        for (int q = 1; q < VF_Q; q++) {
            if (VF_LINK_CODE(links.codes[(q - 1) / 4], q) != VF_CODE_WALL)
                continue;
            const bool is_open = halo_place(s, cell, q) ||
                                 vf_box_follow(&domain->box, cells->pores, at[lane], q).open;
            if (is_open && !faces_met(s, at[lane], q, true))
                continue;
            if (list)
                list[count] = describe(s, cell, at[lane], q, is_open);
            count++;
        }
    }
    return count;
}

static vf_status list_walls(vf_context *context, search *s, vf_walls *walls)
{
    const vf_domain *domain = s->domain;
    const vf_cells *cells = &domain->numbers;
    const uint32_t groups = domain->padded_cells / VF_GROUP;
    VF_TRY(VF_ALLOCATE(context, s->halo_places, cells->ranges[VF_BOUNDARY].count, "the walls"));
    for (uint32_t i = 0; i < domain->halo_links.count; i++) {
        int64_t at[3];
        vf_halo_link_locate(&domain->halo_links.links[i], at);
        s->halo_places[vf_cells_at(cells, at) - cells->first[VF_BOUNDARY]]
                      [domain->halo_links.links[i].q] = i + 1;
    }
    VF_TRY(VF_ALLOCATE(context, s->starts, groups + 1, "the walls"));
#pragma omp parallel for schedule(dynamic, 256) num_threads(context->threads)
    for (uint32_t group = 0; group < groups; group++)
        s->starts[group + 1] = list_group(s, group, NULL);
    for (uint32_t group = 0; group < groups; group++)
        s->starts[group + 1] += s->starts[group];
    VF_TRY(VF_ALLOCATE(context, walls->list, s->starts[groups], "the walls"));
    walls->count = s->starts[groups];
#pragma omp parallel for schedule(dynamic, 256) num_threads(context->threads)
    for (uint32_t group = 0; group < groups; group++)
        if (s->starts[group] < s->starts[group + 1])
            list_group(s, group, walls->list + s->starts[group]);
    return VF_OK;
}

vf_status vf_walls_find(vf_context *context, const vf_domain *domain, const vf_box *box,
                        vf_walls *walls)
{
    *walls = (vf_walls){0};
    search s = {domain, box, .links = vf_domain_links(domain)};
    const vf_status status = list_walls(context, &s, walls);
    free(s.halo_places);
    free(s.starts);
    return status;
}

vf_status vf_walls_sort(vf_context *context, int owners, vf_walls *walls)
{
    const vf_wall_link *end = walls->list + walls->count;
    const int keys = owners * VF_Q;
    uint64_t *next = NULL;
    VF_TRY(VF_ALLOCATE(context, next, (uint64_t)keys + 1, "the walls"));
    for (const vf_wall_link *link = walls->list; link < end; link++)
        if (link->owner >= 0)
            next[link->owner * VF_Q + link->q + 1]++;
    for (int key = 0; key < keys; key++)
        next[key + 1] += next[key];
    vf_walls sorted = {.count = next[keys]};
    const vf_status status = VF_ALLOCATE(context, sorted.list, sorted.count, "the walls");
    for (const vf_wall_link *link = walls->list; status == VF_OK && link < end; link++)
        if (link->owner >= 0)
            sorted.list[next[link->owner * VF_Q + link->q]++] = *link;
    free(next);
    VF_TRY(status);
    free(walls->list);
    *walls = sorted;
    return VF_OK;
}

uint64_t vf_walls_first_of(const vf_walls *walls, int owner)
{
    uint64_t low = 0, high = walls->count;
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        if (walls->list[middle].owner < owner)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

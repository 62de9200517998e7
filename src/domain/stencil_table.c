/* Finds the six neighbours of each cell, and packs them. */
#include "domain/stencil_table.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const vf_domain *domain;
    const vf_box *box;
    uint32_t (*ghosts)[VF_STENCIL_FACES]; /* Each boundary cell has a row, with 0 for no ghost. */
    vf_stencil_table *table;
} builder;

/* Both ends of a route list its links in one order, so they also agree on those with ghost cells.
 */
vf_status vf_ghost_sources_list(vf_context *context, const vf_domain *domain, vf_routes *routes,
                                uint32_t **sources)
{
    const vf_routes *all = &domain->halo_links.routes;
    const vf_halo_link *link = domain->halo_links.links;
    VF_TRY(vf_routes_create(context, routes));
    VF_TRY(VF_ALLOCATE(context, *sources, domain->halo_links.count, "the halo"));
    for (int i = 0; i < all->count; i++) {
        vf_route route = all->list[i];
        route.sent = 0;
        for (const vf_halo_link *end = link + all->list[i].sent; link < end; link++) {
            int64_t at[3];
            vf_halo_link_locate(link, at);
            if (vf_halo_link_has_ghost(link))
                (*sources)[routes->sent + route.sent++] = vf_cells_at(&domain->numbers, at);
        }
        route.received = route.sent;
        vf_routes_add(routes, route);
    }
    return VF_OK;
}

static vf_status number_ghosts(vf_context *context, builder *b)
{
    const vf_cells *cells = &b->domain->numbers;
    const vf_halo_links *halo = &b->domain->halo_links;
    uint32_t ghost = b->domain->padded_cells;
    if (ghost + halo->count >= VF_STENCIL_FAR_BASE)
        return VF_FAIL(context, VF_NO_MEMORY, "a rank has too many cells; use more ranks");
    VF_TRY(VF_ALLOCATE(context, b->ghosts, cells->ranges[VF_BOUNDARY].count, "a stencil"));
    for (const vf_halo_link *link = halo->links; link < halo->links + halo->count; link++) {
        int64_t at[3];
        vf_halo_link_locate(link, at);
        if (vf_halo_link_has_ghost(link))
            b->ghosts[vf_cells_at(cells, at) - cells->first[VF_BOUNDARY]][link->q - 1] = ghost++;
    }
    return VF_OK;
}

static uint32_t neighbour_beyond_part(const builder *b, uint32_t cell, const int64_t at[3],
                                      int face)
{
    const vf_domain *domain = b->domain;
    const vf_part *pores = domain->pores;
    const uint32_t first = domain->numbers.first[VF_BOUNDARY];
    if (cell >= first && b->ghosts[cell - first][face])
        return b->ghosts[cell - first][face];
    const vf_hop hop = vf_box_follow(&domain->box, &pores->mask, at, face + 1);
    if (hop.open && hop.reflected)
        return hop.negated ? VF_NEIGHBOUR_MIRROR : VF_NEIGHBOUR_SLIP;
    if (hop.open)
        return vf_cells_at(&domain->numbers, hop.to);
    const int axis = face / 2, end = 1 - face % 2;
    const bool is_on_face = pores->own.begin[axis] + at[axis] == (end ? pores->whole[axis] - 1 : 0);
    return is_on_face && vf_box_has_wall(b->box, axis, end) ? VF_NEIGHBOUR_WALL
                                                            : VF_NEIGHBOUR_SOLID;
}

static void find_neighbours(const builder *b, uint32_t group, uint32_t found[][VF_GROUP])
{
    const vf_cells *cells = &b->domain->numbers;
    const vf_mask *mask = cells->pores;
    const uint32_t cell = group * VF_GROUP;
    const int range = cell >= cells->first[VF_BOUNDARY];
    const uint32_t first = cell - cells->first[range];
    const uint32_t count = VF_MIN(cells->ranges[range].count - first, VF_GROUP);
    int64_t at[VF_GROUP][3];
    vf_numbering_locate(&cells->ranges[range], first, count, at);
    VF_UNROLL
    for (int face = 0; face < VF_STENCIL_FACES; face++)
        for (uint32_t lane = 0; lane < VF_GROUP; lane++) {
            found[face][lane] = VF_NEIGHBOUR_SOLID;
            if (lane >= count)
                continue;
            int64_t to[3] = {at[lane][0], at[lane][1], at[lane][2]};
            to[face / 2] += 1 - 2 * (face % 2);
            if ((uint64_t)to[face / 2] >= (uint64_t)mask->size[face / 2])
                found[face][lane] = neighbour_beyond_part(b, cell + lane, at[lane], face);
            else if (vf_mask_get(mask, to))
                found[face][lane] = vf_cells_at(cells, to);
        }
}

/* Far neighbours are coded by their lanes, and listed once their places are known. */
static void pack_group(const builder *b, uint32_t group)
{
    uint32_t found[VF_STENCIL_FACES][VF_GROUP];
    find_neighbours(b, group, found);
    for (int face = 0; face < VF_STENCIL_FACES; face++) {
        uint32_t least = VF_STENCIL_FAR_BASE - 1, most = 0;
        for (uint32_t lane = 0; lane < VF_GROUP; lane++) {
            least = VF_MIN(least, found[face][lane]);
            most = VF_MAX(most, found[face][lane] < VF_NEIGHBOUR_MIRROR ? found[face][lane] : 0);
        }
        const bool is_far = most >= least + (VF_NEIGHBOUR_MIRROR & VF_STENCIL_CODE);
        uint32_t *codes = b->table->codes[face / 3] + (uint64_t)group * VF_GROUP;
        b->table->bases[(uint64_t)group * VF_STENCIL_FACES + face] =
            is_far ? VF_STENCIL_FAR_BASE : least;
        for (uint32_t lane = 0; lane < VF_GROUP; lane++) {
            const uint32_t entry = found[face][lane];
            const uint32_t code = entry >= VF_NEIGHBOUR_MIRROR ? entry
                                  : is_far                     ? lane
                                                               : entry - least;
            codes[lane] |= (code & VF_STENCIL_CODE) << VF_STENCIL_SHIFT(face);
        }
    }
}

static void list_far_neighbours(const builder *b, uint32_t group)
{
    const uint32_t *bases = b->table->bases + (uint64_t)group * VF_STENCIL_FACES;
    uint32_t found[VF_STENCIL_FACES][VF_GROUP];
    bool is_found = false;
    for (int face = 0; face < VF_STENCIL_FACES; face++) {
        if (bases[face] < VF_STENCIL_FAR_BASE)
            continue;
        if (!is_found)
            find_neighbours(b, group, found);
        is_found = true;
        memcpy(b->table->far + (bases[face] - VF_STENCIL_FAR_BASE), found[face], sizeof *found);
    }
}

static vf_status build(vf_context *context, builder *b)
{
    vf_stencil_table *table = b->table;
    const uint32_t groups = table->cells / VF_GROUP;
    const uint64_t bases = (uint64_t)groups * VF_STENCIL_FACES;
    uint64_t far = 0;
    VF_TRY(number_ghosts(context, b));
    for (int word = 0; word < VF_STENCIL_WORDS; word++)
        VF_TRY(VF_ALLOCATE(context, table->codes[word], table->cells, "a stencil"));
    VF_TRY(VF_ALLOCATE(context, table->bases, bases, "a stencil"));
#pragma omp parallel for schedule(dynamic, vf_batch_size(context, groups))                         \
    num_threads(context->threads)
    for (uint32_t group = 0; group < groups; group++)
        pack_group(b, group);
    for (uint64_t i = 0; i < bases; i++)
        if (table->bases[i] == VF_STENCIL_FAR_BASE) {
            table->bases[i] += (uint32_t)far;
            far += VF_GROUP;
        }
    if (far >= VF_STENCIL_FAR_BASE)
        return VF_FAIL(context, VF_NO_MEMORY, "a rank has too many cells; use more ranks");
    table->far_count = (uint32_t)far;
    VF_TRY(VF_ALLOCATE(context, table->far, far, "a stencil"));
#pragma omp parallel for num_threads(context->threads)
    for (uint32_t group = 0; group < groups; group++)
        list_far_neighbours(b, group);
    return VF_OK;
}

vf_status vf_stencil_table_build(vf_context *context, const vf_domain *domain, const vf_box *box,
                                 vf_stencil_table *table)
{
    builder b = {domain, box, .table = table};
    *table = (vf_stencil_table){.cells = domain->padded_cells};
    const vf_status status = build(context, &b);
    free(b.ghosts);
    return status;
}

void vf_stencil_table_free(vf_stencil_table *table)
{
    for (int word = 0; word < VF_STENCIL_WORDS; word++)
        free(table->codes[word]);
    free(table->bases);
    free(table->far);
    *table = (vf_stencil_table){0};
}

vf_arguments vf_stencil_table_arguments(const vf_stencil_table *table)
{
    vf_arguments arguments = {0};
    for (int word = 0; word < VF_STENCIL_WORDS; word++)
        arguments.buffer[VF_STENCIL_CODES + word] = table->codes[word];
    arguments.buffer[VF_STENCIL_BASES] = table->bases;
    arguments.buffer[VF_STENCIL_FAR] = table->far;
    return arguments;
}

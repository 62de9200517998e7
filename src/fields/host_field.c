/* Moves a field's cells from the ranks' boxes to their slabs, and gives its slices. */
#include "fields/host_field.h"

#include "base/arena.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* A box's cells are in order of z, so those for each slab lie together. */
static vf_status find_routes(vf_context *context, const vf_domain *domain, const vf_field *field,
                             vf_routes *routes)
{
    const vf_extent *own = &domain->pores->own;
    uint64_t *counts = NULL;
    VF_TRY(
        VF_ALLOCATE(context, counts, (uint64_t)vf_context_ranks(context), "a list of the ranks"));
    for (int rank = 0; rank < vf_context_ranks(context); rank++) {
        const vf_extent both = vf_extent_overlap(*own, field->flowing.extents[rank]);
        const int64_t z = both.begin[2] - own->begin[2];
        for (int range = 0; range < VF_RANGES && both.size[2] > 0; range++)
            counts[rank] += vf_cells_before_row(&domain->numbers, range, 0, z + both.size[2]) -
                            vf_cells_before_row(&domain->numbers, range, 0, z);
    }
    const vf_status status = vf_routes_find(context, counts, routes);
    free(counts);
    return status;
}

static void place_received(const vf_part *boxes, const vf_routes *routes, const vf_field_cell *next,
                           vf_field *field)
{
    const vf_extent *slab = &field->flowing.own;
    for (int i = 0; i < routes->count; i++) {
        const vf_extent both = vf_extent_overlap(*slab, boxes->extents[routes->list[i].peer]);
        for (int64_t z = both.begin[2] - slab->begin[2], left = both.size[2]; left > 0; z++, left--)
            for (int64_t y = both.begin[1]; y < both.begin[1] + both.size[1]; y++) {
                const int64_t last[3] = {both.begin[0] + both.size[0] - 1, y, z};
                const uint32_t first =
                    vf_numbering_at(&field->numbers, (int64_t[]){both.begin[0], y, z});
                const uint32_t count = vf_numbering_at(&field->numbers, last) +
                                       vf_mask_get(&field->flowing.mask, last) - first;
                memcpy(field->cells + first, next, count * sizeof *next);
                next += count;
            }
    }
}

/* Moves the cells from the ranks' boxes to their slabs. */
static vf_status regroup(vf_context *context, const vf_domain *domain, vf_field *field)
{
    vf_routes routes = {0};
    vf_field_cell *received = NULL;
    vf_status status = find_routes(context, domain, field, &routes);
    if (status == VF_OK)
        status = VF_ALLOCATE(context, received, routes.received, "the flow field");
    if (status == VF_OK)
        status = vf_comm_exchange(context, &routes, field->cells, received, sizeof *received);
    free(field->cells);
    field->cells = NULL;
    if (status == VF_OK)
        status = VF_ALLOCATE(context, field->cells, routes.received, "the flow field");
    if (status == VF_OK)
        place_received(domain->pores, &routes, received, field);
    free(received);
    vf_routes_free(&routes);
    return status;
}

/* Fetches the image's pores under this rank's slab of the field, which may be refined. */
static vf_status fetch_pores(vf_context *context, const vf_part *pores, vf_field *field)
{
    const int64_t factor = field->flowing.whole[2] / pores->whole[2];
    vf_extent *extents = NULL;
    VF_TRY(
        VF_ALLOCATE(context, extents, (uint64_t)vf_context_ranks(context), "a list of the ranks"));
    for (int rank = 0; rank < vf_context_ranks(context); rank++) {
        const vf_extent *slab = &field->flowing.extents[rank];
        extents[rank] = vf_part_slab(pores->whole, 0, 1);
        extents[rank].begin[2] = slab->begin[2] / factor;
        extents[rank].size[2] =
            (slab->begin[2] + slab->size[2] + factor - 1) / factor - slab->begin[2] / factor;
    }
    const vf_status status = vf_part_create(context, pores->whole, extents, &field->pores);
    free(extents);
    VF_TRY(status);
    return vf_part_redistribute(context, pores, &field->pores);
}

vf_status vf_field_begin(vf_context *context, const vf_domain *domain, const vf_part *pores,
                         vf_field *field)
{
    *field = (vf_field){0};
    VF_TRY(vf_part_create(context, domain->pores->whole, NULL, &field->flowing));
    VF_TRY(vf_part_redistribute(context, domain->pores, &field->flowing));
    VF_TRY(vf_numbering_create(context, &field->flowing.mask, &field->numbers));
    VF_TRY(fetch_pores(context, pores, field));
    return VF_ALLOCATE(context, field->cells, domain->cells, "the flow field");
}

vf_status vf_field_finish(vf_context *context, const vf_domain *domain, vf_field *field)
{
    return vf_context_ranks(context) > 1 ? regroup(context, domain, field) : VF_OK;
}

void vf_field_free(vf_field *field)
{
    vf_part_free(&field->flowing);
    vf_part_free(&field->pores);
    vf_numbering_free(&field->numbers);
    free(field->cells);
    field->cells = NULL;
}

static size_t voxel_bytes(vf_field_array array)
{
    return array == VF_ARRAY_VELOCITY   ? 3 * sizeof(float)
           : array == VF_ARRAY_PRESSURE ? sizeof(float)
                                        : 1;
}

uint64_t vf_field_slice_bytes(const vf_field *field, vf_field_array array)
{
    return (uint64_t)(field->flowing.whole[0] * field->flowing.whole[1]) * voxel_bytes(array);
}

const vf_field_cell *vf_field_cell_at(const vf_field *field, const int64_t at[3])
{
    return vf_mask_get(&field->flowing.mask, at)
               ? &field->cells[vf_numbering_at(&field->numbers, at)]
               : NULL;
}

/* Returns the number of cells across a voxel of the image. */
static int64_t refinement(const vf_field *field, int axis)
{
    return field->flowing.whole[axis] / field->pores.whole[axis];
}

/* Returns the row of the image's pores in which a row of this rank's slab lies. */
static const uint64_t *pores_under(const vf_field *field, int64_t y, int64_t z)
{
    return vf_mask_row(&field->pores.mask, y / refinement(field, 1),
                       (z + field->flowing.own.begin[2]) / refinement(field, 2) -
                           field->pores.own.begin[2]);
}

static vf_phase phase_of(const uint64_t *flowing, int64_t x, const uint64_t *pores, int64_t voxel)
{
    const unsigned flows = flowing[x >> 6] >> (x & 63) & 1,
                   is_pore = pores[voxel >> 6] >> (voxel & 63) & 1;
    static const vf_phase phases[2][2] = {{VF_PHASE_SOLID, VF_PHASE_CLOSED},
                                          {VF_PHASE_FLOWING, VF_PHASE_FLOWING}};
    return phases[flows][is_pore];
}

vf_phase vf_field_phase_at(const vf_field *field, const int64_t at[3])
{
    return phase_of(vf_mask_row(&field->flowing.mask, at[1], at[2]), at[0],
                    pores_under(field, at[1], at[2]), at[0] / refinement(field, 0));
}

vf_status vf_field_keep(vf_context *context, const vf_field *field, vf_field_array array,
                        void *root, const float **kept)
{
    const int64_t slices = field->flowing.whole[2];
    const uint64_t bytes = vf_field_slice_bytes(field, array);
    char *values = vf_arena_add(context, root, (uint64_t)slices * bytes);
    if (!values)
        return VF_NO_MEMORY;
#pragma omp parallel for num_threads(context->threads)
    for (int64_t z = 0; z < slices; z++)
        vf_field_slice(field, array, z, values + (uint64_t)z * bytes);
    *kept = (const float *)values;
    return VF_OK;
}

static void slice_phases(const vf_field *field, int64_t z, uint8_t *phases)
{
    const vf_mask *mask = &field->flowing.mask;
    const int64_t factor = refinement(field, 0), voxels = field->pores.whole[0];
    for (int64_t y = 0; y < mask->size[1]; y++) {
        const uint64_t *flowing = vf_mask_row(mask, y, z), *pores = pores_under(field, y, z);
        for (int64_t voxel = 0, x = 0; voxel < voxels; voxel++)
            for (const int64_t end = x + factor; x < end; x++)
                *phases++ = (uint8_t)phase_of(flowing, x, pores, voxel);
    }
}

void vf_field_slice(const vf_field *field, vf_field_array array, int64_t z, void *slice)
{
    if (array == VF_ARRAY_PHASE) {
        slice_phases(field, z, slice);
        return;
    }
    const vf_mask *mask = &field->flowing.mask;
    /* A NaN of all ones compresses as well as zeros do. */
    memset(slice, array == VF_ARRAY_PRESSURE ? 0xff : 0, vf_field_slice_bytes(field, array));
    const vf_field_cell *cell =
        field->cells + vf_numbering_at(&field->numbers, (int64_t[]){0, 0, z});
    for (int64_t y = 0; y < mask->size[1]; y++)
        for (int64_t word = 0; word < mask->row_words; word++)
            for (uint64_t bits = vf_mask_row(mask, y, z)[word]; bits; bits &= bits - 1, cell++) {
                const int64_t voxel = y * mask->size[0] + 64 * word + __builtin_ctzll(bits);
                if (array == VF_ARRAY_VELOCITY)
                    memcpy((float *)slice + 3 * voxel, cell->velocity, sizeof cell->velocity);
                else
                    ((float *)slice)[voxel] = cell->pressure;
            }
}

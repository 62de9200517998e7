/* Brings a transported scalar's values to the host. */
#include "base/memory.h"
#include "models/scalar/transport.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_FETCHED = 1 << 20, MOST_STOCK_ITEMS = 1 << 15, STOCK_ITEM_WORK = 64 };

static vf_status make_room(vf_device *device, vf_element element, uint64_t count, vf_buffer *buffer)
{
    if (buffer->count >= VF_MAX(count, 1))
        return VF_OK;
    vf_buffer_free(buffer);
    return vf_buffer_create(device, element, VF_MAX(count, 1), NULL, buffer);
}

static vf_levels_arguments levels_of(const vf_scalar *t)
{
    const vf_buffer *values = t->values.buffers;
    return (vf_levels_arguments){{&values[0], &values[1]}, {&values[2], &values[3]}, &t->results};
}

static vf_status fetch_some(vf_scalar *t, const uint32_t *cells, uint32_t count, double *parts)
{
    const vf_solver *solver = t->solver;
    const uint64_t part_count = (uint64_t)VF_SCALAR_VALUES * count;
    VF_TRY(make_room(solver->device, VF_ELEMENT_INDEX, count, &t->fetched_cells));
    VF_TRY(
        make_room(solver->device, vf_element_scalar(solver->precision), part_count, &t->results));
    VF_TRY(vf_buffer_write(&t->fetched_cells, 0, count, cells));
    const vf_launch launch = VF_LAUNCH(VF_KERNEL_TRANSPORT_FETCH, solver->precision, count,
                                       &(vf_fetch_arguments){levels_of(t), &t->fetched_cells});
    VF_TRY(vf_device_launch(solver->device, &launch));
    return vf_buffer_read_values(&t->results, 0, part_count, parts);
}

vf_status vf_scalar_fetch(vf_scalar *transport, const uint32_t *cells, size_t count, double *values)
{
    double(*parts)[VF_SCALAR_VALUES] = NULL;
    vf_status status = VF_ALLOCATE(transport->solver->device->context, parts,
                                   VF_MIN(count, MOST_FETCHED), "the scalar");
    for (size_t first = 0; first < count && status == VF_OK; first += MOST_FETCHED) {
        const uint32_t some = (uint32_t)VF_MIN(count - first, MOST_FETCHED);
        status = fetch_some(transport, cells + first, some, *parts);
        for (uint32_t i = 0; i < some; i++)
            values[first + i] = (parts[i][0] + parts[i][1] + parts[i][2] + parts[i][3]) / 2;
    }
    free(parts);
    return status;
}

vf_status vf_scalar_read_intakes(const vf_scalar *transport, double *intakes)
{
    return vf_buffer_read_values(&transport->rows, (uint64_t)VF_ROW_INTAKE * transport->row_count,
                                 transport->first_solid_row, intakes);
}

/* `extremes` holds minus the least value, and the most. */
static vf_status add_stock(vf_scalar *t, bool of_rows, uint32_t first, uint32_t end, double *parts,
                           double *sum, double extremes[2])
{
    const vf_solver *solver = t->solver;
    const uint32_t items =
        VF_MIN((end - first + STOCK_ITEM_WORK - 1) / STOCK_ITEM_WORK, MOST_STOCK_ITEMS);
    const uint64_t count = (uint64_t)VF_STOCK_VALUES * items;
    VF_TRY(make_room(solver->device, vf_element_scalar(solver->precision), count, &t->results));
    vf_launch launch = VF_LAUNCH(VF_KERNEL_TRANSPORT_STOCK, solver->precision, items,
                                 &(vf_stock_arguments){levels_of(t), &t->row_cells, &t->rows,
                                                       t->row_count, of_rows, first, end, items});
    launch.item_work = (end - first) / VF_MAX(items, 1);
    VF_TRY(vf_device_launch(solver->device, &launch));
    VF_TRY(vf_buffer_read_values(&t->results, 0, count, parts));
    for (uint64_t item = 0; item < items; item++) {
        *sum += parts[item];
        extremes[0] = fmax(extremes[0], -parts[items + item]);
        extremes[1] = fmax(extremes[1], parts[2UL * items + item]);
    }
    return VF_OK;
}

vf_status vf_scalar_take_stock(vf_scalar *transport, vf_stock *stock)
{
    vf_context *context = transport->solver->device->context;
    const vf_cells *cells = &transport->solver->domain->numbers;
    double *parts = NULL, sum = 0, extremes[] = {-INFINITY, -INFINITY};
    VF_TRY(VF_ALLOCATE(context, parts, (uint64_t)VF_STOCK_VALUES * MOST_STOCK_ITEMS, "the scalar"));
    vf_status status = add_stock(transport, true, transport->first_solid_row, transport->row_count,
                                 parts, &sum, extremes);
    for (int range = 0; range < VF_RANGES && status == VF_OK; range++)
        status = add_stock(transport, false, cells->first[range],
                           cells->first[range] + cells->ranges[range].count, parts, &sum, extremes);
    free(parts);
    VF_TRY(status);
    VF_TRY(vf_comm_sum(context, &sum, 1));
    VF_TRY(vf_comm_max(context, extremes, 2));
    *stock = (vf_stock){sum, -extremes[0], extremes[1]};
    return VF_OK;
}

/* These are the cells at some voxels, with each one's place in the caller's list. */
typedef struct {
    uint32_t *cells;
    uint64_t *places;
    double *values;
    size_t count;
} selection;

static vf_status selection_create(vf_context *context, uint64_t room, selection *s)
{
    VF_TRY(VF_ALLOCATE(context, s->cells, room, "the scalar"));
    VF_TRY(VF_ALLOCATE(context, s->places, room, "the scalar"));
    return VF_ALLOCATE(context, s->values, room, "the scalar");
}

static void selection_add(const vf_scalar *t, const int64_t at[3], uint64_t place, selection *s)
{
    s->cells[s->count] = vf_scalar_cell_at(t, at);
    s->places[s->count] = place;
    s->count += s->cells[s->count] != VF_NO_CELL;
}

static void selection_free(const selection *s)
{
    free(s->cells);
    free(s->places);
    free(s->values);
}

vf_status vf_scalar_sample(vf_scalar *transport, const int64_t (*voxels)[3], uint64_t count,
                           vf_reading *readings)
{
    vf_context *context = transport->solver->device->context;
    const vf_extent *own = &transport->solver->domain->pores->own;
    selection s = {0};
    vf_status status = selection_create(context, count, &s);
    for (uint64_t i = 0; i < count && status == VF_OK; i++) {
        const int64_t *at = voxels[i], *begin = own->begin;
        readings[i] = (vf_reading){0};
        if (vf_extent_holds(own, at))
            selection_add(transport,
                          (int64_t[]){at[0] - begin[0], at[1] - begin[1], at[2] - begin[2]}, i, &s);
    }
    if (status == VF_OK)
        status = vf_scalar_fetch(transport, s.cells, s.count, s.values);
    for (size_t i = 0; i < s.count && status == VF_OK; i++)
        readings[s.places[i]] = (vf_reading){{s.values[i]}, 1};
    selection_free(&s);
    VF_TRY(status);
    return vf_comm_sum(context, (double *)readings, VF_READING_VALUES * count);
}

static vf_status fill_volume(vf_scalar *t, double datum, selection *s, const vf_volume *volume)
{
    const int64_t *size = volume->own.size, area = size[0] * size[1];
    VF_TRY(selection_create(t->solver->device->context, (uint64_t)area, s));
    for (int64_t z = 0; z < size[2]; z++) {
        float *slice = volume->grey + z * area;
        s->count = 0;
        for (int64_t i = 0; i < area; i++) {
            slice[i] = NAN;
            selection_add(t, (int64_t[]){i % size[0], i / size[0], z}, (uint64_t)i, s);
        }
        VF_TRY(vf_scalar_fetch(t, s->cells, s->count, s->values));
        for (size_t i = 0; i < s->count; i++)
            slice[s->places[i]] = (float)(datum + s->values[i]);
    }
    return VF_OK;
}

vf_status vf_scalar_gather(vf_scalar *transport, double datum, vf_volume *volume)
{
    vf_context *context = transport->solver->device->context;
    const vf_part *fluid = transport->solver->domain->pores;
    vf_volume own = {0};
    selection s = {0};
    vf_status status =
        vf_volume_create(context, VF_VOLUME_GREY, fluid->whole, fluid->extents, &own);
    if (status == VF_OK)
        status = fill_volume(transport, datum, &s, &own);
    if (status == VF_OK)
        status = vf_volume_redistribute(context, &own, NULL, 0, volume);
    selection_free(&s);
    vf_volume_free(&own);
    return status;
}

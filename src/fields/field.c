/* Makes and frees fields, and gives each kind its halo. */
#include "fields/field.h"

#include "base/memory.h"
#include "fields/stencil.h"

#include <stdlib.h>

_Static_assert(VF_COUNT((vf_populations_arguments){0}.f) == VF_POPULATION_BUFFERS,
               "the kernels' list and the layout must agree");

vf_populations_arguments vf_populations_of(const vf_cell_field *field)
{
    vf_populations_arguments arguments = {.stride = field->domain->stride};
    for (int b = 0; b < VF_POPULATION_BUFFERS; b++)
        arguments.f[b] = &field->buffers[b];
    return arguments;
}

static vf_status list_slots(vf_cell_field *field)
{
    const vf_domain *domain = field->domain;
    const vf_halo_links *halo_links = &domain->halo_links;
    vf_context *context = field->device->context;
    uint32_t(*links)[2] = NULL;
    VF_TRY(VF_ALLOCATE(context, links, halo_links->count, "the halo"));
#pragma omp parallel for num_threads(context->threads)
    for (uint64_t i = 0; i < halo_links->count; i++) {
        const int back = vf_opposite(halo_links->links[i].q);
        int64_t at[3];
        vf_halo_link_locate(&halo_links->links[i], at);
        links[i][0] = vf_first_slot(back, domain->stride) + vf_cells_at(&domain->numbers, at);
        links[i][1] = vf_buffer_bit(back) | (halo_links->links[i].negated ? VF_HALO_NEGATED : 0);
    }
    const vf_status status = vf_buffer_create(field->device, VF_ELEMENT_INDEX,
                                              2 * halo_links->count, links, &field->halo.list);
    free(links);
    return status;
}

vf_status vf_cell_field_create_populations(vf_device *device, const vf_domain *domain,
                                           vf_precision precision, const char *name,
                                           vf_cell_field *field)
{
    const vf_element element = vf_element_stored(precision);
    const uint32_t count = (uint32_t)domain->halo_links.count;
    vf_halo *halo = &field->halo;
    *field = (vf_cell_field){name, device, domain, VF_FIELD_POPULATIONS, precision, .values = VF_Q};
    for (int b = 0; b < VF_POPULATION_BUFFERS; b++)
        VF_TRY(vf_buffer_create(device, element, (b == 0 ? 1 : 2) * (uint64_t)domain->stride, NULL,
                                &field->buffers[b]));
    VF_TRY(vf_routes_copy(device->context, &domain->halo_links.routes, &halo->routes));
    VF_TRY(list_slots(field));
    VF_TRY(vf_halo_allocate(device, element, halo));
    vf_slot_halo_arguments arguments = {vf_populations_of(field), &halo->list, &halo->outgoing};
    halo->pack = VF_LAUNCH(VF_KERNEL_PACK, precision, count, &arguments);
    arguments.values = &halo->incoming;
    halo->unpack = VF_LAUNCH(VF_KERNEL_UNPACK, precision, count, &arguments);
    return VF_OK;
}

static vf_status list_ghost_sources(vf_cell_field *field)
{
    vf_halo *halo = &field->halo;
    uint32_t *sources = NULL;
    vf_status status =
        vf_ghost_sources_list(field->device->context, field->domain, &halo->routes, &sources);
    if (status == VF_OK)
        status = vf_buffer_create(field->device, VF_ELEMENT_INDEX, halo->routes.sent, sources,
                                  &halo->list);
    free(sources);
    return status;
}

vf_status vf_cell_field_create_scalar(vf_device *device, const vf_domain *domain,
                                      vf_precision precision, const char *name,
                                      vf_cell_field *field)
{
    const vf_element element = vf_element_scalar(precision);
    vf_halo *halo = &field->halo;
    *field = (vf_cell_field){
        name, device, domain, VF_FIELD_SCALARS, vf_precision_of_scalars(precision), .values = 1};
    VF_TRY(list_ghost_sources(field));
    const uint32_t ghosts = (uint32_t)halo->routes.received;
    VF_TRY(vf_buffer_create(device, element, (uint64_t)domain->padded_cells + ghosts, NULL,
                            &field->buffers[0]));
    VF_TRY(vf_halo_allocate(device, element, halo));
    vf_ghosts_arguments arguments = {&field->buffers[0], &halo->list, &halo->outgoing,
                                     domain->padded_cells};
    halo->pack = VF_LAUNCH(VF_KERNEL_PACK_GHOSTS, precision, ghosts, &arguments);
    arguments.values = &halo->incoming;
    halo->unpack = VF_LAUNCH(VF_KERNEL_UNPACK_GHOSTS, precision, ghosts, &arguments);
    VF_TRY(vf_device_prepare(device, VF_KERNEL_PACK_GHOSTS, precision));
    return vf_device_prepare(device, VF_KERNEL_UNPACK_GHOSTS, precision);
}

static vf_status list_link_sources(vf_cell_field *field)
{
    const vf_halo_links *halo_links = &field->domain->halo_links;
    uint32_t *sources = NULL;
    VF_TRY(VF_ALLOCATE(field->device->context, sources, halo_links->count, "the halo"));
    for (uint64_t i = 0; i < halo_links->count; i++) {
        int64_t at[3];
        vf_halo_link_locate(&halo_links->links[i], at);
        sources[i] = vf_cells_at(&field->domain->numbers, at);
    }
    const vf_status status = vf_buffer_create(field->device, VF_ELEMENT_INDEX, halo_links->count,
                                              sources, &field->halo.list);
    free(sources);
    return status;
}

vf_status vf_cell_field_create_linked(vf_device *device, const vf_domain *domain,
                                      vf_precision precision, const char *name, int values,
                                      vf_cell_field *field)
{
    const vf_element element = vf_element_scalar(precision);
    *field = (vf_cell_field){name,
                             device,
                             domain,
                             VF_FIELD_SCALARS,
                             vf_precision_of_scalars(precision),
                             .values = values};
    for (int i = 0; i < values; i++)
        VF_TRY(vf_buffer_create(device, element, domain->padded_cells + domain->halo_links.count,
                                NULL, &field->buffers[i]));
    VF_TRY(vf_routes_copy(device->context, &domain->halo_links.routes, &field->halo.routes));
    VF_TRY(list_link_sources(field));
    VF_TRY(vf_halo_allocate(device, element, &field->halo));
    VF_TRY(vf_device_prepare(device, VF_KERNEL_PACK_GHOSTS, precision));
    return vf_device_prepare(device, VF_KERNEL_UNPACK_GHOSTS, precision);
}

vf_status vf_cell_field_create_local(vf_device *device, const vf_domain *domain,
                                     vf_precision precision, const char *name, int values,
                                     const uint32_t *cells, uint32_t count, vf_cell_field *field)
{
    *field = (vf_cell_field){name,
                             device,
                             domain,
                             cells ? VF_FIELD_LISTED : VF_FIELD_SCALARS,
                             vf_precision_of_scalars(precision),
                             .values = values};
    if (cells) {
        VF_TRY(VF_ALLOCATE(device->context, field->listed_cells, count, name));
        memcpy(field->listed_cells, cells, count * sizeof *cells);
    }
    for (int i = 0; i < values; i++)
        VF_TRY(vf_buffer_create(device, vf_element_scalar(precision),
                                cells ? count : domain->padded_cells, NULL, &field->buffers[i]));
    return VF_OK;
}

void vf_cell_field_free(vf_cell_field *field)
{
    for (int b = 0; b < VF_POPULATION_BUFFERS; b++)
        vf_buffer_free(&field->buffers[b]);
    vf_halo_free(&field->halo);
    free(field->listed_cells);
    *field = (vf_cell_field){0};
}

uint64_t vf_cell_field_bytes(const vf_cell_field *field)
{
    uint64_t bytes = vf_halo_device_bytes(&field->halo);
    for (int b = 0; b < VF_POPULATION_BUFFERS; b++)
        bytes += vf_buffer_bytes(&field->buffers[b]);
    return bytes;
}

vf_status vf_cell_field_exchange(vf_cell_field *field)
{
    VF_TRY(vf_comm_check(field->device->context));
    return vf_halo_finish(&field->halo, vf_halo_begin(&field->halo, VF_OK));
}

vf_status vf_cells_write_by_label(const vf_buffer *buffer, uint32_t cells, const uint8_t *labels,
                                  const double *of_label)
{
    vf_context *context = buffer->device->context;
    const vf_precision precision = (vf_precision)buffer->element;
    char *values = NULL;
    VF_TRY(VF_ALLOCATE(context, values, cells * vf_precision_bytes(precision), "the phases"));
#pragma omp parallel for num_threads(context->threads)
    for (uint32_t cell = 0; cell < cells; cell++)
        vf_value_set(precision, values, cell, of_label[labels[cell]]);
    const vf_status status = vf_buffer_write(buffer, 0, cells, values);
    free(values);
    return status;
}

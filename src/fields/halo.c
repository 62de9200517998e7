/* Exchanges a field's values with other ranks. Kernels stay on the main queue, in order, and only
 * the copies use the other. */
#include "fields/halo.h"

static uint64_t both_ways(const vf_halo *halo)
{
    return halo->bytes + vf_buffer_bytes(&halo->incoming);
}

vf_status vf_halo_allocate(vf_device *device, vf_element element, vf_halo *halo)
{
    VF_TRY(vf_buffer_create(device, element, halo->routes.sent, NULL, &halo->outgoing));
    VF_TRY(vf_buffer_create(device, element, halo->routes.received, NULL, &halo->incoming));
    halo->bytes = vf_buffer_bytes(&halo->outgoing);
    if (both_ways(halo) == 0 || !vf_device_stages_halos(device))
        return VF_OK;
    void *staging = NULL;
    VF_TRY(device->backend->pin(device->context, device->self, both_ways(halo), &staging,
                                &halo->staging_handle));
    halo->staging = staging;
    return VF_OK;
}

static vf_device *device_of(const vf_halo *halo)
{
    return halo->outgoing.device;
}

void vf_halo_free(vf_halo *halo)
{
    vf_device *device = device_of(halo);
    vf_buffer_free(&halo->list);
    vf_buffer_free(&halo->outgoing);
    vf_buffer_free(&halo->incoming);
    if (halo->staging)
        device->backend->unpin(device->self, halo->staging, halo->staging_handle);
    vf_routes_free(&halo->routes);
    *halo = (vf_halo){0};
}

uint64_t vf_halo_device_bytes(const vf_halo *halo)
{
    return both_ways(halo) + vf_buffer_bytes(&halo->list);
}

static void post(const vf_halo *halo)
{
    vf_comm_post(device_of(halo)->context, &halo->routes,
                 halo->staging ? halo->staging : halo->outgoing.memory,
                 halo->staging ? halo->staging + halo->bytes : halo->incoming.memory,
                 vf_precision_bytes((vf_precision)halo->outgoing.element));
}

void vf_halo_trade(vf_halo *halo)
{
    const vf_device *device = device_of(halo);
    const bool lent = !halo->staging && device->backend->lend;
    if (lent)
        device->backend->lend(device->self, true);
    post(halo);
    vf_comm_wait(device->context);
    if (lent)
        device->backend->lend(device->self, false);
}

static vf_status queue_copy_out(const vf_halo *halo)
{
    const vf_device *device = device_of(halo);
    return halo->staging && halo->bytes
               ? device->backend->read(device->context, device->self, VF_QUEUE_SIDE,
                                       halo->outgoing.memory, 0, halo->bytes, halo->staging)
               : VF_OK;
}

static vf_status queue_copy_in(const vf_halo *halo)
{
    const vf_device *device = device_of(halo);
    const uint64_t bytes = vf_buffer_bytes(&halo->incoming);
    return halo->staging && bytes ? device->backend->write(device->context, device->self,
                                                           VF_QUEUE_SIDE, halo->incoming.memory, 0,
                                                           bytes, halo->staging + halo->bytes)
                                  : VF_OK;
}

static vf_status wait_for_copies(const vf_halo *halo)
{
    return device_of(halo)->backend->wait(device_of(halo)->context, device_of(halo)->self,
                                          VF_QUEUE_SIDE);
}

static vf_status order(const vf_halo *halo, vf_queue first, vf_queue then)
{
    return device_of(halo)->backend->order(device_of(halo)->context, device_of(halo)->self, first,
                                           then);
}

vf_status vf_halo_copy(vf_halo *halo)
{
    VF_TRY(queue_copy_out(halo));
    VF_TRY(queue_copy_in(halo));
    return wait_for_copies(halo);
}

vf_status vf_halo_begin(vf_halo *halo, vf_status status)
{
    if (both_ways(halo) == 0)
        return status;
    if (status == VF_OK)
        status = vf_device_launch(device_of(halo), &halo->pack);
    if (device_of(halo)->info.buffers == VF_BUFFERS_HOST) {
        post(halo);
        return status;
    }
    VF_TRY(status);
    VF_TRY(order(halo, VF_QUEUE_MAIN, VF_QUEUE_SIDE));
    return queue_copy_out(halo);
}

vf_status vf_halo_finish(vf_halo *halo, vf_status status)
{
    if (both_ways(halo) == 0)
        return status;
    if (status == VF_OK)
        status = wait_for_copies(halo);
    if (device_of(halo)->info.buffers == VF_BUFFERS_HOST)
        vf_comm_wait(device_of(halo)->context);
    else
        vf_halo_trade(halo);
    VF_TRY(status);
    VF_TRY(queue_copy_in(halo));
    VF_TRY(order(halo, VF_QUEUE_SIDE, VF_QUEUE_MAIN));
    return vf_device_launch(device_of(halo), &halo->unpack);
}

vf_status vf_halo_refresh_ghosts(vf_halo *halo, const vf_buffer *vector, uint32_t first_ghost,
                                 vf_status status)
{
    const vf_precision precision = (vf_precision)vector->element;
    if (halo->routes.count == 0)
        return status;
    vf_ghosts_arguments arguments = {vector, &halo->list, &halo->outgoing, first_ghost};
    halo->pack =
        VF_LAUNCH(VF_KERNEL_PACK_GHOSTS, precision, (uint32_t)halo->routes.sent, &arguments);
    arguments.values = &halo->incoming;
    halo->unpack =
        VF_LAUNCH(VF_KERNEL_UNPACK_GHOSTS, precision, (uint32_t)halo->routes.received, &arguments);
    return vf_halo_finish(halo, vf_halo_begin(halo, status));
}

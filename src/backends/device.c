/* Opens and drives a device of any back end. */
#include "backends/device.h"

#include "backends/fork.h"
#include "base/text.h"
#include "comm/comm.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

vf_status vf_device_open(vf_context *context, const vf_backend_listing *listing, int index,
                         vf_device *device)
{
    *device = (vf_device){context,          listing->name,
                          listing->backend, listing->devices[index],
                          .sharers = 1,     .is_large = vf_is_large_gpu(&listing->devices[index])};
    return listing->backend->open(context, index, &device->self);
}

/* The ranks of a node take turns among the GPUs of the same model as the fastest. */
static int default_index(const vf_context *context, const vf_backend_listing *listing)
{
    int alike = 1;
    while (alike < listing->device_count && listing->devices[alike].is_gpu &&
           strcmp(listing->devices[alike].name, listing->devices[0].name) == 0)
        alike++;
    return vf_world_of(context).node_rank % alike;
}

vf_status vf_device_choose(vf_context *context, const vf_backend_listing *listing, int *index)
{
    *index = context->device == VF_DEVICE_DEFAULT ? default_index(context, listing)
                                                  : VF_MAX(context->device, 0);
    if (context->device == VF_DEVICE_HOST) {
        while (*index < listing->device_count && !listing->devices[*index].is_host)
            ++*index;
        if (*index == listing->device_count)
            return VF_FAIL(context, VF_BAD_INPUT, "--device host: %s does not run on the processor",
                           listing->name);
    }
    if (context->device == VF_DEVICE_DEFAULT && listing->devices[0].only_on_request[0])
        return VF_FAIL(context, VF_DEVICE_FAILURE, "%s is not available: %s", listing->name,
                       listing->devices[0].only_on_request);
    if (*index >= listing->device_count)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--device is %d, but the devices of %s are 0 to %d; see `voxflow devices`",
                       *index, listing->name, listing->device_count - 1);
    return VF_OK;
}

static vf_status open_on(vf_context *context, int backend_number, vf_device *device)
{
    vf_backend_listing listing;
    VF_TRY(vf_registry_list(context, backend_number, &listing));
    int index = 0;
    VF_TRY(vf_device_choose(context, &listing, &index));
    return vf_device_open(context, &listing, index, device);
}

static vf_status open_to_solve(vf_context *context, const vf_backend_listing *listing, int index,
                               vf_precision precision, vf_device *device)
{
    VF_TRY(vf_device_open(context, listing, index, device));
    return vf_device_prepare(device, VF_KERNEL_START, precision);
}

/* Opens the first back end with a discrete GPU that works, else with an integrated one, else the
 * processor. Drivers that run on the processor are slower than our own code for it. */
static vf_status open_fastest(vf_context *context, vf_precision precision, vf_device *device)
{
    const int cpu = vf_registry_find("cpu");
    unsigned waiting = context->device == VF_DEVICE_HOST ? 0 : (1U << cpu) - 1;
    if (waiting)
        VF_TRY(vf_fork_check_gpu(context));
    for (int turn = 0; turn < 2 * cpu; turn++) {
        const int number = turn % cpu;
        vf_backend_listing listing;
        if (!(waiting >> number & 1))
            continue;
        const bool has_gpu =
            vf_registry_list(context, number, &listing) == VF_OK && listing.devices[0].is_gpu;
        if (has_gpu && listing.devices[0].shares_host_memory && turn < cpu)
            continue;
        waiting &= ~(1U << number);
        if (!has_gpu)
            continue;
        int index = 0;
        VF_TRY(vf_device_choose(context, &listing, &index));
        const vf_status status = open_to_solve(context, &listing, index, precision, device);
        if (status == VF_OK || status == VF_CANCELLED)
            return status;
        vf_device_close(device);
        vf_warn(context, "not using %s: %s", listing.name, context->message);
    }
    return open_on(context, cpu, device);
}

/* One rank that fell back to another back end would hold up all the others. */
static vf_status compare_with_other_ranks(vf_device *device)
{
    vf_context *context = device->context;
    struct seat {
        int node;
        bool is_large;
        char backend[16];
        vf_uuid uuid;
    } own = {.node = vf_world_of(context).node, .is_large = device->is_large}, *seats = NULL;
    snprintf(own.backend, sizeof own.backend, "%s", device->backend_name);
    own.uuid = device->info.uuid;
    uint64_t ranks = 0;
    vf_status status = vf_comm_gather(context, &own, 1, sizeof own, (void **)&seats, &ranks);
    int sharers = 0;
    for (int rank = 0; status == VF_OK && rank < (int)ranks; rank++) {
        sharers += seats[rank].node == own.node && vf_uuid_matches(seats[rank].uuid, own.uuid);
        device->is_large &= seats[rank].is_large;
        if (strcmp(seats[rank].backend, seats[0].backend) != 0)
            status = VF_FAIL(context, VF_DEVICE_FAILURE,
                             "rank 0 would run on %s and rank %d on %s; name one with --backend",
                             seats[0].backend, rank, seats[rank].backend);
    }
    device->sharers = VF_MAX(sharers, 1);
    free(seats);
    return status;
}

static bool is_halo_wish(const char *way)
{
    const char *wish = getenv("VOXFLOW_HALO");
    return strcmp(wish && wish[0] ? wish : "staged", way) == 0;
}

/* An MPI library that claims to take CUDA memory can still crash on it, so the user has to ask. */
static bool gives_mpi_device_pointers(const vf_device *device)
{
    return device->info.buffers == VF_BUFFERS_CUDA && device->context->comm &&
           is_halo_wish("direct");
}

static vf_status check_halo_wish(const vf_device *device)
{
    vf_context *context = device->context;
    if (!is_halo_wish("staged") && !is_halo_wish("direct"))
        return VF_FAIL(context, VF_BAD_INPUT, "VOXFLOW_HALO is '%s'; set it to staged or direct",
                       getenv("VOXFLOW_HALO"));
    if (gives_mpi_device_pointers(device) &&
        context->comm->transport->check_cuda_memory(context) != VF_OK)
        return VF_FAIL(context, VF_DEVICE_FAILURE,
                       "VOXFLOW_HALO is direct, but %s; unset VOXFLOW_HALO to send halos through "
                       "host memory",
                       context->message);
    return VF_OK;
}

vf_status vf_device_agree(vf_context *context, vf_device *device, vf_status opened)
{
    const vf_status status = opened == VF_OK ? check_halo_wish(device) : opened;
    return vf_context_agree(context, status == VF_OK ? compare_with_other_ranks(device) : status);
}

vf_status vf_device_open_on(vf_context *context, int backend_number, vf_device *device)
{
    VF_TRY(vf_comm_check(context));
    return vf_device_agree(context, device, open_on(context, backend_number, device));
}

vf_status vf_device_open_alone(vf_context *context, vf_precision precision, vf_device *device)
{
    if (vf_registry_wants_auto(context))
        return open_fastest(context, precision, device);
    const int number = vf_registry_find(context->backend);
    if (number < 0)
        return VF_FAIL(context, VF_BAD_INPUT, "--backend is %s, but this runs on one back end",
                       context->backend);
    VF_TRY(open_on(context, number, device));
    return vf_device_check_precision(device, precision);
}

vf_status vf_device_open_chosen(vf_context *context, vf_precision precision, vf_device *device)
{
    VF_TRY(vf_comm_check(context));
    return vf_device_agree(context, device, vf_device_open_alone(context, precision, device));
}

bool vf_device_stages_halos(const vf_device *device)
{
    return device->info.buffers != VF_BUFFERS_HOST && !gives_mpi_device_pointers(device);
}

const char *vf_device_halo_path(const vf_device *device)
{
    if (device->info.buffers == VF_BUFFERS_HOST)
        return "host memory";
    return vf_device_stages_halos(device) ? "pinned staging" : "device pointers";
}

void vf_device_announce(const vf_device *device)
{
    const int ranks = vf_context_ranks(device->context);
    char shared[120] = "";
    if (ranks > 1)
        vf_text_append(shared, sizeof shared, ", %d ranks with halos through %s", ranks,
                       vf_device_halo_path(device));
    if (device->sharers > 1)
        vf_text_append(shared, sizeof shared, "; %d share this GPU", device->sharers);
    vf_note(device->context, "solving on %s: %s%s", device->backend_name, device->info.name,
            shared);
}

void vf_device_close(vf_device *device)
{
    if (device->staging)
        device->backend->unpin(device->self, device->staging, device->staging_handle);
    if (device->self)
        device->backend->close(device->self);
    device->self = device->staging = NULL;
}

bool vf_device_is_same_hardware(const vf_device *a, const vf_device *b)
{
    return a->info.is_host ? b->info.is_host : strcmp(a->info.name, b->info.name) == 0;
}

vf_status vf_device_available(vf_device *device, uint64_t *bytes)
{
    VF_TRY(device->backend->available(device->context, device->self, bytes));
    *bytes /= (uint64_t)device->sharers;
    return VF_OK;
}

vf_status vf_device_allocate(vf_device *device, uint64_t bytes, void **buffer)
{
    if (device->info.max_buffer_bytes && bytes > device->info.max_buffer_bytes)
        return VF_FAIL(device->context, VF_NO_MEMORY, "%s takes buffers of up to %s, not %s",
                       device->info.name, vf_text_bytes((double)device->info.max_buffer_bytes).text,
                       vf_text_bytes((double)bytes).text);
    return device->backend->allocate(device->context, device->self, bytes, buffer);
}

void vf_device_release(vf_device *device, void *buffer)
{
    if (!buffer)
        return;
    /* A failure here must not replace the message of the one being cleaned up after. */
    vf_context quiet = *device->context;
    for (int queue = 0; queue < VF_QUEUE_COUNT; queue++)
        device->backend->wait(&quiet, device->self, (vf_queue)queue);
    device->backend->release(device->self, buffer);
}

vf_status vf_device_write(vf_device *device, void *buffer, uint64_t offset, uint64_t bytes,
                          const void *from)
{
    if (bytes == 0)
        return VF_OK;
    VF_TRY(device->backend->write(device->context, device->self, VF_QUEUE_MAIN, buffer, offset,
                                  bytes, from));
    return vf_device_wait(device);
}

vf_status vf_device_read(vf_device *device, void *buffer, uint64_t offset, uint64_t bytes, void *to)
{
    if (bytes == 0)
        return VF_OK;
    VF_TRY(device->backend->read(device->context, device->self, VF_QUEUE_MAIN, buffer, offset,
                                 bytes, to));
    return vf_device_wait(device);
}

vf_status vf_device_check_precision(const vf_device *device, vf_precision precision)
{
    const bool f64 = precision == VF_PRECISION_F64;
    if (f64 ? device->info.has_f64 : precision != VF_PRECISION_F16 || device->info.has_f16)
        return VF_OK;
    return VF_FAIL(device->context, VF_DEVICE_FAILURE, "%s has no %s; --backend cpu has it",
                   device->info.name, f64 ? "f64 arithmetic" : "f16 storage");
}

vf_status vf_device_prepare(vf_device *device, vf_kernel kernel, vf_precision precision)
{
    const vf_backend *backend = device->backend;
    VF_TRY(vf_device_check_precision(device, precision));
    return backend->prepare ? backend->prepare(device->context, device->self, kernel, precision)
                            : VF_OK;
}

int vf_device_settings(vf_device *device, vf_kernel kernel, vf_precision precision,
                       vf_launch_setting settings[VF_MAX_SETTINGS])
{
    const vf_backend *backend = device->backend;
    return backend->settings ? backend->settings(device->self, kernel, precision, settings) : 0;
}

vf_status vf_device_launch(vf_device *device, const vf_launch *launch)
{
    if (launch->first >= launch->end)
        return VF_OK;
    if (launch->bad_argument)
        return VF_FAIL(device->context, VF_DEVICE_FAILURE,
                       "%s cannot be launched in %s: its argument `%s` %s",
                       vf_kernel_name(launch->kernel), vf_precision_name(launch->precision),
                       launch->bad_argument, launch->fault);
    return device->backend->launch(device->context, device->self, VF_QUEUE_MAIN, launch);
}

vf_status vf_device_wait(vf_device *device)
{
    return device->backend->wait(device->context, device->self, VF_QUEUE_MAIN);
}

/* Lists the devices that work, and why the rest do not. */
#include "backends/device.h"
#include "base/arena.h"
#include "comm/comm.h"

static vf_status add_problem(vf_context *context, vf_devices_result *result, int number)
{
    const vf_device_entry entry = {.backend = vf_registry_name(number),
                                   .problem = vf_arena_text(context, result, context->message)};
    return entry.problem ? VF_RESULT_ADD(context, result, entry) : VF_NO_MEMORY;
}

static vf_status add_device(vf_context *context, vf_devices_result *result,
                            const vf_backend_listing *listing, int index)
{
    const vf_device_info *info = &listing->devices[index];
    vf_device_entry entry = {.backend = listing->name,
                             .index = index,
                             .name = vf_arena_text(context, result, info->name),
                             .is_gpu = info->is_gpu,
                             .memory_bytes = info->memory_bytes,
                             .shares_host_memory = info->shares_host_memory,
                             .has_f64 = info->has_f64,
                             .has_f16 = info->has_f16,
                             .compute_units = info->compute_units,
                             .unit_name = info->unit_name ? info->unit_name : "compute units",
                             .simd_width = info->simd_width,
                             .clock_mhz = info->clock_mhz};
    if (info->only_on_request[0]) {
        entry.only_on_request = vf_arena_text(context, result, info->only_on_request);
        if (!entry.only_on_request)
            return VF_NO_MEMORY;
    }
    return entry.name ? VF_RESULT_ADD(context, result, entry) : VF_NO_MEMORY;
}

static vf_status add_backend(vf_context *context, vf_devices_result *result, int number)
{
    vf_backend_listing listing;
    if (vf_registry_list(context, number, &listing) != VF_OK)
        return add_problem(context, result, number);
    int first = 0, end = listing.device_count;
    if (context->device != VF_DEVICE_DEFAULT) {
        const vf_status chosen = vf_device_choose(context, &listing, &first);
        if (chosen != VF_OK)
            return vf_registry_is_named(context, number) ? chosen
                                                         : add_problem(context, result, number);
        end = first + 1;
    }
    for (int index = first; index < end; index++) {
        vf_device device = {0};
        const vf_status opened = vf_device_open(context, &listing, index, &device);
        vf_device_close(&device);
        VF_TRY(opened == VF_OK ? add_device(context, result, &listing, index)
                               : add_problem(context, result, number));
    }
    return VF_OK;
}

vf_status vf_devices(vf_context *context, vf_devices_result **result)
{
    *result = vf_arena_create(context, sizeof **result);
    vf_status status = *result ? VF_OK : VF_NO_MEMORY;
    const bool every = vf_registry_wants_auto(context) || vf_registry_wants_all(context);
    for (int number = 0; number < vf_registry_count() && status == VF_OK; number++)
        if (every || vf_registry_is_named(context, number))
            status = add_backend(context, *result, number);
    if (status == VF_OK) {
        (*result)->mpi_problem = vf_comm_absence();
    } else {
        vf_arena_free(*result);
        *result = NULL;
    }
    return status;
}

void vf_devices_result_free(vf_devices_result *result)
{
    vf_arena_free(result);
}

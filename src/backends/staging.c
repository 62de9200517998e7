/* Copies between the host and a device through pinned memory. */
#include "backends/staging.h"

#include <string.h>

/* The pinned buffer holds two chunks, so that the host works on one while the other travels. A
 * thread takes a piece of a chunk at a time. */
enum { CHUNK = 8 << 20, PIECE = 64 << 10, LEAST_STAGED = 4 * PIECE };

static bool is_worth_staging(const vf_device *device, uint64_t bytes)
{
    const uint64_t most = device->info.max_buffer_bytes;
    return device->info.buffers != VF_BUFFERS_HOST && bytes >= LEAST_STAGED &&
           (most == 0 || most >= (uint64_t)2 * CHUNK);
}

static vf_status pin_once(vf_device *device)
{
    if (device->staging)
        return VF_OK;
    void *memory = NULL;
    VF_TRY(device->backend->pin(device->context, device->self, (uint64_t)2 * CHUNK, &memory,
                                &device->staging_handle));
    device->staging = memory;
    return VF_OK;
}

static char *chunk_at(const vf_device *device, uint64_t done)
{
    return device->staging + done / CHUNK % 2 * CHUNK;
}

static void copy_in_parallel(const vf_context *context, char *to, const char *from, uint64_t bytes)
{
#pragma omp parallel for schedule(dynamic) num_threads(context->threads)
    for (uint64_t at = 0; at < bytes; at += PIECE)
        memcpy(to + at, from + at, VF_MIN(PIECE, bytes - at));
}

vf_status vf_staging_write(vf_device *device, void *buffer, uint64_t offset, uint64_t bytes,
                           const void *from)
{
    if (!is_worth_staging(device, bytes))
        return vf_device_write(device, buffer, offset, bytes, from);
    VF_TRY(pin_once(device));
    for (uint64_t done = 0; done < bytes; done += CHUNK) {
        const uint64_t size = VF_MIN(CHUNK, bytes - done);
        copy_in_parallel(device->context, chunk_at(device, done), (const char *)from + done, size);
        if (done > 0)
            VF_TRY(vf_device_wait(device));
        VF_TRY(device->backend->write(device->context, device->self, VF_QUEUE_MAIN, buffer,
                                      offset + done, size, chunk_at(device, done)));
    }
    return vf_device_wait(device);
}

vf_status vf_staging_read(vf_device *device, void *buffer, uint64_t offset, uint64_t bytes,
                          void *to)
{
    if (!is_worth_staging(device, bytes))
        return vf_device_read(device, buffer, offset, bytes, to);
    VF_TRY(pin_once(device));
    VF_TRY(vf_device_read(device, buffer, offset, VF_MIN(CHUNK, bytes), device->staging));
    for (uint64_t done = 0; done < bytes; done += CHUNK) {
        const uint64_t next = done + CHUNK;
        if (next < bytes)
            VF_TRY(device->backend->read(device->context, device->self, VF_QUEUE_MAIN, buffer,
                                         offset + next, VF_MIN(CHUNK, bytes - next),
                                         chunk_at(device, next)));
        copy_in_parallel(device->context, (char *)to + done, chunk_at(device, done),
                         VF_MIN(CHUNK, bytes - done));
        VF_TRY(vf_device_wait(device));
    }
    return VF_OK;
}

/* Creates, reads and writes typed arrays in a device's memory. */
#include "backends/buffer.h"

#include "backends/staging.h"
#include "base/memory.h"

#include <stdlib.h>

static uint64_t element_bytes(vf_element element)
{
    if (element == VF_ELEMENT_INDEX || element == VF_ELEMENT_QUAD)
        return (element == VF_ELEMENT_QUAD ? 4 : 1) * sizeof(uint32_t);
    return vf_precision_bytes((vf_precision)element);
}

uint64_t vf_buffer_bytes(const vf_buffer *buffer)
{
    return buffer->count * element_bytes(buffer->element);
}

/* The memory is whole quads, in which it is copied and filled. */
vf_status vf_buffer_create(vf_device *device, vf_element element, uint64_t count,
                           const void *contents, vf_buffer *buffer)
{
    *buffer = (vf_buffer){device, element, count, NULL};
    if (count == 0)
        return VF_OK;
    const uint64_t bytes = vf_round_up(vf_buffer_bytes(buffer), element_bytes(VF_ELEMENT_QUAD));
    VF_TRY(vf_device_allocate(device, bytes, &buffer->memory));
    return contents ? vf_buffer_write(buffer, 0, count, contents) : VF_OK;
}

void vf_buffer_free(vf_buffer *buffer)
{
    vf_device_release(buffer->device, buffer->memory);
    *buffer = (vf_buffer){0};
}

vf_status vf_buffer_read(const vf_buffer *buffer, uint64_t first, uint64_t count, void *to)
{
    const uint64_t width = element_bytes(buffer->element);
    return vf_staging_read(buffer->device, buffer->memory, first * width, count * width, to);
}

vf_status vf_buffer_write(const vf_buffer *buffer, uint64_t first, uint64_t count, const void *from)
{
    const uint64_t width = element_bytes(buffer->element);
    return vf_staging_write(buffer->device, buffer->memory, first * width, count * width, from);
}

vf_status vf_buffer_read_values(const vf_buffer *buffer, uint64_t first, uint64_t count,
                                double *values)
{
    VF_TRY(vf_buffer_read(buffer, first, count, values));
    vf_values_widen((vf_precision)buffer->element, count, values);
    return VF_OK;
}

vf_status vf_buffer_write_values(const vf_buffer *buffer, double *values)
{
    vf_values_narrow((vf_precision)buffer->element, buffer->count, values);
    return vf_buffer_write(buffer, 0, buffer->count, values);
}

vf_status vf_buffer_write_range(const vf_buffer *buffer, uint64_t first, uint64_t count,
                                const double *values)
{
    const vf_precision precision = (vf_precision)buffer->element;
    char *stored = NULL;
    VF_TRY(VF_ALLOCATE(buffer->device->context, stored, count * vf_precision_bytes(precision),
                       "a copy to the device"));
    for (uint64_t i = 0; i < count; i++)
        vf_value_set(precision, stored, i, values[i]);
    const vf_status status = vf_buffer_write(buffer, first, count, stored);
    free(stored);
    return status;
}

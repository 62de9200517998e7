/* A buffer is a typed array in a device's memory. */
#ifndef VF_BACKENDS_BUFFER_H
#define VF_BACKENDS_BUFFER_H

#include "backends/device.h"

/* The real types are numbered as the precisions are. An index is a uint32_t. */
typedef enum {
    VF_NO_ELEMENT = VF_PRECISION_DEFAULT,
    VF_ELEMENT_F32 = VF_PRECISION_F32,
    VF_ELEMENT_F64 = VF_PRECISION_F64,
    VF_ELEMENT_F16 = VF_PRECISION_F16,
    VF_ELEMENT_INDEX,
    VF_ELEMENT_QUAD
} vf_element;

/* These are the elements of a precision's populations, and of all its other real values. */
static inline vf_element vf_element_stored(vf_precision precision)
{
    return (vf_element)precision;
}

static inline vf_element vf_element_scalar(vf_precision precision)
{
    return (vf_element)vf_precision_of_scalars(precision);
}

/* A buffer of no elements has a type but no memory. A zeroed buffer has not been made. */
typedef struct {
    vf_device *device;
    vf_element element;
    uint64_t count;
    void *memory;
} vf_buffer;

/* The buffer is filled from `contents` unless that is NULL. The caller frees it, after a failure
 * too, and before the device. Freeing a zeroed one does nothing. */
vf_status vf_buffer_create(vf_device *device, vf_element element, uint64_t count,
                           const void *contents, vf_buffer *buffer);
void vf_buffer_free(vf_buffer *buffer);
uint64_t vf_buffer_bytes(const vf_buffer *buffer);

/* These two move elements as they are stored, and wait for the device. */
vf_status vf_buffer_read(const vf_buffer *buffer, uint64_t first, uint64_t count, void *to);
vf_status vf_buffer_write(const vf_buffer *buffer, uint64_t first, uint64_t count,
                          const void *from);
/* These two move real elements as doubles. The second fills the buffer, and overwrites `values`. */
vf_status vf_buffer_read_values(const vf_buffer *buffer, uint64_t first, uint64_t count,
                                double *values);
vf_status vf_buffer_write_values(const vf_buffer *buffer, double *values);
/* This writes some of them, and leaves `values` as they are. */
vf_status vf_buffer_write_range(const vf_buffer *buffer, uint64_t first, uint64_t count,
                                const double *values);

#endif

/* What a back end provides: devices, buffers, kernel launches and queues. It holds no physics and
 * no time loop, and a new kernel does not change this interface. */
#ifndef VF_BACKENDS_BACKEND_H
#define VF_BACKENDS_BACKEND_H

#include "base/context.h"
#include "dialect/arguments.h"
#include "kernels/list.h"

/* Raise this whenever a module built before the change must not be loaded after it. */
#define VF_BACKEND_VERSION 1
#define VF_MAX_DEVICES 32

#define VF_KERNEL_ID(id, function) id,
typedef enum { VF_KERNELS(VF_KERNEL_ID) VF_KERNEL_COUNT } vf_kernel;

/* Work on one queue runs in order. Different queues may overlap. */
typedef enum { VF_QUEUE_MAIN, VF_QUEUE_SIDE, VF_QUEUE_COUNT } vf_queue;

typedef struct {
    char name[128];
    char hardware[48]; /* the same for one chip under any back end; "host" for the processor */
    bool is_gpu;
    bool has_f64;
    bool shares_host_memory;
    uint64_t memory_bytes;
} vf_device_info;

typedef struct {
    vf_kernel kernel;
    vf_precision precision;
    uint32_t first, end;    /* the work items; not empty */
    bool backward;          /* a hint: visit the range from its end */
    vf_arguments arguments; /* with this back end's buffers; NULL where the kernel uses none */
} vf_launch;

/* `self` is what open() made, and a buffer is what allocate() made. Calls that fail leave a
 * message on `context`. A failure of queued work may surface in any later call. */
typedef struct {
    int version;

    /* Fastest first. Finding none is a failure, with the reason. */
    vf_status (*list)(vf_context *context, vf_device_info devices[VF_MAX_DEVICES], int *count);
    /* `*self` is closed afterwards if it is set, even when open() fails. */
    vf_status (*open)(vf_context *context, int index, void **self);
    void (*close)(void *self);

    vf_status (*available)(vf_context *context, void *self, uint64_t *bytes);
    vf_status (*allocate)(vf_context *context, void *self, uint64_t bytes, void **buffer);
    void (*release)(void *self, void *buffer);
    /* Queued. The host's memory is in use until the queue has been waited for. */
    vf_status (*write)(vf_context *context, void *self, vf_queue queue, void *buffer,
                       uint64_t offset, uint64_t bytes, const void *from);
    vf_status (*read)(vf_context *context, void *self, vf_queue queue, void *buffer,
                      uint64_t offset, uint64_t bytes, void *to);

    /* Comes before the first launch of a kernel in a precision, and may be repeated. */
    vf_status (*prepare)(vf_context *context, void *self, vf_kernel kernel, vf_precision precision);
    vf_status (*launch)(vf_context *context, void *self, vf_queue queue, const vf_launch *launch);

    /* Makes later work on `then` follow all that is on `first` now. */
    vf_status (*order)(vf_context *context, void *self, vf_queue first, vf_queue then);
    vf_status (*wait)(vf_context *context, void *self, vf_queue queue);
} vf_backend;

extern const vf_backend vf_reference_backend, vf_cpu_backend;
/* The one symbol that a module exports. */
VF_API extern const vf_backend vf_module_backend;

#endif

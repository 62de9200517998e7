/* A back end provides devices, buffers, kernel launches and queues. It holds no physics and no time
 * loop, and a new kernel does not change this interface. */
#ifndef VF_BACKENDS_BACKEND_H
#define VF_BACKENDS_BACKEND_H

#include "base/context.h"
#include "dialect/arguments.h"
#include "kernels/kinds.h"

#include <string.h>

/* Raise this whenever a module built before the change must not be loaded after it. A change to the
 * kernels' lists needs no raise, since a module also carries their hash. */
#define VF_BACKEND_VERSION 7
#define VF_BACKEND_IDENTITY .version = VF_BACKEND_VERSION, .kernels_hash = VF_KERNELS_HASH
#define VF_MAX_DEVICES 32
#define VF_MAX_SETTINGS 24

#define VF_KERNEL_ID(id, function) id,
typedef enum { VF_EVERY_KERNEL(VF_KERNEL_ID) VF_KERNEL_COUNT } vf_kernel;

/* Tables of kernels have a place for each vf_precision. */
enum { VF_PRECISIONS = VF_PRECISION_F16 + 1 };
#define VF_EACH_PRECISION(name) name##_f32, name##_f64, name##_f16

/* Work on one queue runs in order. Different queues may overlap. */
typedef enum { VF_QUEUE_MAIN, VF_QUEUE_SIDE, VF_QUEUE_COUNT } vf_queue;

/* The kind says how other code may use a buffer. Work on buffers in host memory is done when its
 * call returns. */
typedef enum { VF_BUFFERS_OPAQUE, VF_BUFFERS_HOST, VF_BUFFERS_CUDA } vf_buffer_kind;

/* A UUID tells apart GPUs of one name, and the MIG instances of one card. All zero is unknown. */
typedef struct {
    uint8_t bytes[16];
} vf_uuid;

static inline bool vf_uuid_is_known(vf_uuid uuid)
{
    return memcmp(&uuid, &(vf_uuid){0}, sizeof uuid) != 0;
}

static inline bool vf_uuid_matches(vf_uuid a, vf_uuid b)
{
    return vf_uuid_is_known(a) && memcmp(&a, &b, sizeof a) == 0;
}

/* A figure that the device does not tell is 0. */
typedef struct {
    char name[128];
    char driver[64];
    vf_uuid uuid; /* Only a GPU has one. */
    /* Unless empty, this says why the device is never its back end's default. */
    char only_on_request[160];
    bool is_gpu, is_host;
    bool has_f64, has_f16;
    bool shares_host_memory;
    vf_buffer_kind buffers;
    uint64_t memory_bytes, max_buffer_bytes;
    uint64_t cache_bytes; /* This is a GPU's second-level cache. */
    int compute_units;
    const char *unit_name; /* This is the maker's name for the compute units. */
    int simd_width;        /* The width is in f32 lanes. */
    double clock_mhz;
    /* These are the whole device's theoretical multiply-adds per clock, and its GB/s. */
    double fma_f32_per_clock, fma_f64_per_clock, imad_per_clock, bandwidth_gbs;
} vf_device_info;

/* A large GPU has over 5 GB of its own memory. Others may be no faster than the processor. */
static inline bool vf_is_large_gpu(const vf_device_info *info)
{
    return info->is_gpu && !info->shares_host_memory && (double)info->memory_bytes > 5e9;
}

/* A setting divides a launch among threads. It changes the speed and never the result. All zero is
 * the default. */
typedef struct {
    uint32_t block; /* This is the size of a block or a work group, or OpenACC's vector length. */
    /* Each thread takes this many work items, which sets OpenACC's number of gangs. */
    uint32_t repeat;
} vf_launch_setting;

typedef struct {
    vf_kernel kernel;
    vf_precision precision;
    uint32_t first, end; /* This range of work items must not be empty. */
    bool backward;       /* This hints that the range should be visited from its end. */
    /* An item costs about this many cell updates in its precision, if more than one. */
    uint32_t item_work;
    vf_launch_setting setting;
    vf_arguments arguments; /* These have the back end's buffers, and NULL for an empty one. */
    /* Unless the first is NULL, an argument of that name is at fault, and the launch is refused. */
    const char *bad_argument, *fault;
} vf_launch;

/* `self` is what open() made, and a buffer is what allocate() made. Calls that fail leave a
 * message on `context`. A failure of queued work may surface in any later call. */
typedef struct {
    int version;
    const char *kernels_hash;

    /* Lists the devices, fastest first. If there are none, it fails with the reason. */
    vf_status (*list)(vf_context *context, vf_device_info devices[VF_MAX_DEVICES], int *count);
    /* `*self` is closed afterwards if it is set, even when open() fails. */
    vf_status (*open)(vf_context *context, int index, void **self);
    void (*close)(void *self);

    vf_status (*available)(vf_context *context, void *self, uint64_t *bytes);
    vf_status (*allocate)(vf_context *context, void *self, uint64_t bytes, void **buffer);
    void (*release)(void *self, void *buffer);
    /* Allocates host memory that the device can copy to and from directly. unpin() needs
     * `*handle`. */
    vf_status (*pin)(vf_context *context, void *self, uint64_t bytes, void **memory, void **handle);
    void (*unpin)(void *self, void *memory, void *handle);
    /* These copies are queued. The host's memory is in use until the queue has been waited for. */
    vf_status (*write)(vf_context *context, void *self, vf_queue queue, void *buffer,
                       uint64_t offset, uint64_t bytes, const void *from);
    vf_status (*read)(vf_context *context, void *self, vf_queue queue, void *buffer,
                      uint64_t offset, uint64_t bytes, void *to);

    /* This is called before a kernel's first launch in a precision, perhaps more than once. It may
     * be NULL. */
    vf_status (*prepare)(vf_context *context, void *self, vf_kernel kernel, vf_precision precision);
    /* Lists the settings that suit a prepared kernel, the default first, and returns their number.
     * It is NULL in a back end without settings. */
    int (*settings)(void *self, vf_kernel kernel, vf_precision precision,
                    vf_launch_setting settings[VF_MAX_SETTINGS]);
    vf_status (*launch)(vf_context *context, void *self, vf_queue queue, const vf_launch *launch);

    /* Makes later work on `then` follow all that is on `first` now. */
    vf_status (*order)(vf_context *context, void *self, vf_queue first, vf_queue then);
    vf_status (*wait)(vf_context *context, void *self, vf_queue queue);

    /* Begins or ends a period in which another library uses buffers on this thread. It may be
     * NULL. */
    void (*lend)(void *self, bool begin);
} vf_backend;

static inline const char *vf_kernel_name(vf_kernel kernel)
{
#define VF_KERNEL_NAME(id, function) [id] = #function,
    static const char *const names[] = {VF_EVERY_KERNEL(VF_KERNEL_NAME)};
    return names[kernel];
}

/* Returns the number of buffers that a kernel takes. */
static inline uint32_t vf_kernel_buffers(vf_kernel kernel)
{
#define VF_KERNEL_BUFFERS(id, set, buffers) [id] = (buffers),
    static const uint32_t counts[] = {VF_KERNEL_SETS(VF_KERNEL_BUFFERS)};
    return counts[kernel];
}

static inline bool vf_kernel_exists(vf_kernel kernel, vf_precision precision)
{
    static const vf_kernel common[] = {VF_COMMON_KERNELS(VF_KERNEL_ID)};
    return precision != VF_PRECISION_F16 || (size_t)kernel < VF_COUNT(common);
}

static inline bool vf_setting_equals(vf_launch_setting a, vf_launch_setting b)
{
    return a.block == b.block && a.repeat == b.repeat;
}

static inline vf_range vf_launch_range(const vf_launch *launch)
{
    return (vf_range){launch->first, launch->end, VF_MAX(launch->setting.repeat, 1),
                      launch->backward};
}

/* Returns how many blocks, work groups or gangs of `block` threads a launch needs. */
static inline uint32_t vf_launch_blocks(const vf_launch *launch, uint32_t block)
{
    const uint32_t share = block * vf_launch_range(launch).repeat;
    return (launch->end - launch->first + share - 1) / share;
}

/* Lists the settings for a device that takes any block size up to `limit`, and returns their
 * number. */
static inline int vf_block_settings(uint32_t usual, uint32_t limit,
                                    vf_launch_setting settings[VF_MAX_SETTINGS])
{
    static const vf_launch_setting choices[] = {{128, 1}, {256, 1}, {512, 1},  {64, 1}, {384, 1},
                                                {192, 1}, {768, 1}, {1024, 1}, {32, 1}, {64, 2},
                                                {128, 2}, {256, 2}, {64, 4},   {128, 4}};
    int count = 0;
    settings[count++] = (vf_launch_setting){VF_MIN(usual, limit), 1};
    for (size_t i = 0; i < VF_COUNT(choices); i++)
        if (choices[i].block <= limit && !vf_setting_equals(choices[i], settings[0]))
            settings[count++] = choices[i];
    return count;
}

extern const vf_backend vf_reference_backend, vf_cpu_backend;
/* This is the one symbol that a module exports. */
VF_API extern const vf_backend vf_module_backend;

#endif

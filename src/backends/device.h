/* Opens and drives a device of any back end. backend.h says what each operation promises. */
#ifndef VF_BACKENDS_DEVICE_H
#define VF_BACKENDS_DEVICE_H

#include "backends/registry.h"
#include "base/precision.h"

enum { VF_TUNED_LAUNCHES = 64 };

/* The tuner has chosen `setting` for the launches whose description has this hash. */
typedef struct {
    uint64_t hash;
    vf_launch_setting setting;
} vf_tuned_launch;

typedef struct {
    vf_context *context;
    const char *backend_name;
    const vf_backend *backend;
    vf_device_info info;
    void *self;
    int sharers;   /* This many ranks are known to use the GPU. It is 1 for a processor. */
    bool is_large; /* Set when every rank has a large GPU. Default sizes depend on it. */
    vf_tuned_launch tuned[VF_TUNED_LAUNCHES];
    int tuned_count;
    char *staging; /* backends/staging.c pins this memory when it first needs it. */
    void *staging_handle;
} vf_device;

/* The caller closes the device, after a failure too. Closing a zeroed one does nothing. */
vf_status vf_device_open(vf_context *context, const vf_backend_listing *listing, int index,
                         vf_device *device);
/* Every rank calls these two, and all fail or none. This opens the context's device on one back
 * end. By default, the ranks of a computer take its GPUs in turn. */
vf_status vf_device_open_on(vf_context *context, int backend_number, vf_device *device);
/* Opens the one device that the context names, or for `auto` the fastest that works in this
 * precision. A named device that lacks the precision is refused. */
vf_status vf_device_open_chosen(vf_context *context, vf_precision precision, vf_device *device);
/* These are the two halves of that. The first makes no call to MPI, so any thread may run it. Every
 * rank then gives its status to the second, straight after a collective error check. */
vf_status vf_device_open_alone(vf_context *context, vf_precision precision, vf_device *device);
vf_status vf_device_agree(vf_context *context, vf_device *device, vf_status opened);
/* Tells the listener where the work will run. */
void vf_device_announce(const vf_device *device);
void vf_device_close(vf_device *device);

/* Finds the index, in a listing, of the device that the context asks for. */
vf_status vf_device_choose(vf_context *context, const vf_backend_listing *listing, int *index);

/* These tell how halos travel. The path is "host memory", "pinned staging" or "device pointers". */
bool vf_device_stages_halos(const vf_device *device);
const char *vf_device_halo_path(const vf_device *device);

/* Tells whether two back ends drive the same model of chip. */
bool vf_device_is_same_hardware(const vf_device *a, const vf_device *b);

/* Finds this rank's share of the device's free memory. */
vf_status vf_device_available(vf_device *device, uint64_t *bytes);
vf_status vf_device_allocate(vf_device *device, uint64_t bytes, void **buffer);
/* Waits for queued work, and then frees the buffer, which may be NULL. */
void vf_device_release(vf_device *device, void *buffer);

/* These use the main queue. The two transfers wait for it. */
vf_status vf_device_write(vf_device *device, void *buffer, uint64_t offset, uint64_t bytes,
                          const void *from);
vf_status vf_device_read(vf_device *device, void *buffer, uint64_t offset, uint64_t bytes,
                         void *to);
vf_status vf_device_launch(vf_device *device, const vf_launch *launch);
vf_status vf_device_wait(vf_device *device);

/* Fails, saying so, if the device lacks the precision. */
vf_status vf_device_check_precision(const vf_device *device, vf_precision precision);
vf_status vf_device_prepare(vf_device *device, vf_kernel kernel, vf_precision precision);
int vf_device_settings(vf_device *device, vf_kernel kernel, vf_precision precision,
                       vf_launch_setting settings[VF_MAX_SETTINGS]);

#endif

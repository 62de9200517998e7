/* A driver copies ordinary host memory through a pinned buffer on one thread, at a sixth of the
 * bus's rate. These copies use the device's own pinned buffer, and all of the context's threads. */
#ifndef VF_BACKENDS_STAGING_H
#define VF_BACKENDS_STAGING_H

#include "backends/device.h"

/* They have the effect of vf_device_write() and vf_device_read(). */
vf_status vf_staging_write(vf_device *device, void *buffer, uint64_t offset, uint64_t bytes,
                           const void *from);
vf_status vf_staging_read(vf_device *device, void *buffer, uint64_t offset, uint64_t bytes,
                          void *to);

#endif

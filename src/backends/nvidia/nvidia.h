/* What NVIDIA's driver knows about a GPU and the programming models do not tell. The driver is
 * looked up at run time, so a back end that uses this needs no CUDA toolkit. */
#ifndef VF_BACKENDS_NVIDIA_NVIDIA_H
#define VF_BACKENDS_NVIDIA_NVIDIA_H

#include "backends/backend.h"

/* Fills in the units, clock and theoretical rates of the GPU with `info`'s name, if there is one.
 */
void vf_nvidia_describe(vf_device_info *devices, int index);

/* Pinned memory in the calling thread's CUDA context. Returns NULL if there is none to be had. */
void *vf_nvidia_pin(uint64_t bytes);
void vf_nvidia_unpin(void *memory);

#endif

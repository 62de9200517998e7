/* Asks NVIDIA's driver about a GPU. The numbers and signatures are its stable binary interface. */
#include "backends/nvidia/nvidia.h"

#include "base/memory.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WARP_SIZE = 10,
    CLOCK_KHZ = 13,
    MULTIPROCESSORS = 16,
    INTEGRATED = 18,
    MEMORY_CLOCK_KHZ = 36,
    MEMORY_BUS_BITS = 37,
    L2_CACHE_BYTES = 38,
    CAPABILITY_MAJOR = 75,
    CAPABILITY_MINOR = 76,
    F32_TO_F64_RATIO = 87
};

/* Each function of the driver returns 0 for success. */
static void *driver_function(const char *name)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    return driver ? dlsym(driver, name) : NULL;
}

static int attribute(int device, int which)
{
    int (*get)(int *, int, int) = driver_function("cuDeviceGetAttribute");
    int value = 0;
    return get && get(&value, which, device) == 0 ? value : 0;
}

static bool find_device(int ordinal, int *device)
{
    int (*start)(unsigned) = driver_function("cuInit");
    int (*get)(int *, int) = driver_function("cuDeviceGet");
    return ordinal >= 0 && start && get && start(0) == 0 && get(device, ordinal) == 0;
}

static vf_uuid uuid_by(const char *function, int device)
{
    int (*get)(vf_uuid *, int) = driver_function(function);
    vf_uuid uuid;
    return get && get(&uuid, device) == 0 ? uuid : (vf_uuid){0};
}

static vf_uuid uuid_of_card(int device)
{
    return uuid_by("cuDeviceGetUuid", device);
}

/* Only this version of the call, from CUDA 11.4 on, tells a MIG instance from its card. */
static vf_uuid uuid_of_instance(int device)
{
    const vf_uuid uuid = uuid_by("cuDeviceGetUuid_v2", device);
    return vf_uuid_is_known(uuid) ? uuid : uuid_of_card(device);
}

int vf_nvidia_find(vf_uuid uuid)
{
    for (int ordinal = 0, device = 0; find_device(ordinal, &device); ordinal++)
        if (vf_uuid_matches(uuid, uuid_of_instance(device)) ||
            vf_uuid_matches(uuid, uuid_of_card(device)))
            return ordinal;
    return -1;
}

/* OpenCL drivers too old to tell a UUID obey the variable by themselves. */
bool vf_nvidia_is_hidden(vf_uuid uuid)
{
    return getenv("CUDA_VISIBLE_DEVICES") && vf_uuid_is_known(uuid) && vf_nvidia_find(uuid) < 0;
}

void vf_nvidia_describe(int ordinal, vf_device_info *info)
{
    int device = 0, version = 0;
    if (!find_device(ordinal, &device))
        return;
    info->uuid = uuid_of_instance(device);
    int (*get_version)(int *) = driver_function("cuDriverGetVersion");
    if (!info->driver[0] && get_version && get_version(&version) == 0)
        snprintf(info->driver, sizeof info->driver, "CUDA %d.%d", version / 1000,
                 version % 1000 / 10);
    info->shares_host_memory = attribute(device, INTEGRATED);
    info->compute_units = attribute(device, MULTIPROCESSORS);
    info->cache_bytes = (uint64_t)attribute(device, L2_CACHE_BYTES);
    info->unit_name = "SMs";
    info->simd_width = attribute(device, WARP_SIZE);
    info->clock_mhz = 1e-3 * attribute(device, CLOCK_KHZ);
    info->bandwidth_gbs = /* Memory makes two transfers in each clock. */
        2e-6 * attribute(device, MEMORY_CLOCK_KHZ) * attribute(device, MEMORY_BUS_BITS) / 8;

    /* An SM's results per clock come from the CUDA programming guide's table of throughputs. */
    const int capability =
        10 * attribute(device, CAPABILITY_MAJOR) + attribute(device, CAPABILITY_MINOR);
    if (capability < 70 || capability > 121)
        return;
    info->fma_f32_per_clock = info->compute_units * (capability <= 80 ? 64 : 128);
    info->imad_per_clock = capability <= 90 ? info->compute_units * 64 : 0;
    if (attribute(device, F32_TO_F64_RATIO))
        info->fma_f64_per_clock = info->fma_f32_per_clock / attribute(device, F32_TO_F64_RATIO);
}

uint64_t vf_nvidia_available(int ordinal, uint64_t free_bytes)
{
    int device = 0;
    return find_device(ordinal, &device) && attribute(device, INTEGRATED) ? vf_memory_available()
                                                                          : free_bytes;
}

void *vf_nvidia_pin(uint64_t bytes)
{
    int (*allocate)(void **, size_t, unsigned) = driver_function("cuMemHostAlloc");
    void *memory = NULL;
    return allocate && allocate(&memory, bytes, 0) == 0 ? memory : NULL;
}

void vf_nvidia_unpin(void *memory)
{
    int (*release)(void *) = driver_function("cuMemFreeHost");
    if (release)
        release(memory);
}

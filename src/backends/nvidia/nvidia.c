/* What NVIDIA's driver knows about a GPU. The numbers and signatures are its stable binary
 * interface. */
#include "backends/nvidia/nvidia.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum {
    WARP_SIZE = 10,
    CLOCK_KHZ = 13,
    MULTIPROCESSORS = 16,
    INTEGRATED = 18,
    MEMORY_CLOCK_KHZ = 36,
    MEMORY_BUS_BITS = 37,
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

static bool find_gpu(const char *wanted, int namesakes_before, int *device)
{
    int (*start)(unsigned) = driver_function("cuInit");
    int (*get)(int *, int) = driver_function("cuDeviceGet");
    int (*get_name)(char *, int, int) = driver_function("cuDeviceGetName");
    if (!start || !get || !get_name || start(0) != 0)
        return false;
    char name[128];
    for (int index = 0; get(device, index) == 0; index++)
        if (get_name(name, sizeof name, *device) == 0 && strcmp(name, wanted) == 0 &&
            namesakes_before-- == 0)
            return true;
    return false;
}

void vf_nvidia_describe(vf_device_info *devices, int index)
{
    vf_device_info *info = &devices[index];
    int device = 0, version = 0, namesakes = 0;
    for (int i = 0; i < index; i++)
        namesakes += strcmp(devices[i].name, info->name) == 0;
    if (!find_gpu(info->name, namesakes, &device))
        return;
    int (*get_location)(char *, int, int) = driver_function("cuDeviceGetPCIBusId");
    if (get_location && get_location(info->location, sizeof info->location, device) != 0)
        info->location[0] = '\0';
    int (*get_version)(int *) = driver_function("cuDriverGetVersion");
    if (!info->driver[0] && get_version && get_version(&version) == 0)
        snprintf(info->driver, sizeof info->driver, "CUDA %d.%d", version / 1000,
                 version % 1000 / 10);
    info->shares_host_memory = attribute(device, INTEGRATED);
    info->compute_units = attribute(device, MULTIPROCESSORS);
    info->unit_name = "SMs";
    info->simd_width = attribute(device, WARP_SIZE);
    info->clock_mhz = 1e-3 * attribute(device, CLOCK_KHZ);
    info->bandwidth_gbs = /* two transfers in each clock */
        2e-6 * attribute(device, MEMORY_CLOCK_KHZ) * attribute(device, MEMORY_BUS_BITS) / 8;

    /* Results in each clock of an SM, from the CUDA programming guide's table of throughputs. */
    const int capability =
        10 * attribute(device, CAPABILITY_MAJOR) + attribute(device, CAPABILITY_MINOR);
    if (capability < 70 || capability > 121)
        return;
    info->fma_f32_per_clock = info->compute_units * (capability <= 80 ? 64 : 128);
    info->imad_per_clock = capability <= 90 ? info->compute_units * 64 : 0;
    if (attribute(device, F32_TO_F64_RATIO))
        info->fma_f64_per_clock = info->fma_f32_per_clock / attribute(device, F32_TO_F64_RATIO);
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

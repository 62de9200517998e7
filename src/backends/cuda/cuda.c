/* The cuda back end. It uses the driver API and carries its kernels, so it needs no toolkit to run.
 */
#include "backends/backend.h"
#include "base/embed.h"
#include "base/memory.h"
#include "base/text.h"

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>

VF_EMBED(vf_cuda_kernels_f32, VF_KERNELS_F32_FILE);
VF_EMBED(vf_cuda_kernels_f64, VF_KERNELS_F64_FILE);

enum { OLDEST_CAPABILITY = 75, BLOCK_SIZE = 256 };

typedef struct {
    CUdevice device;
    CUcontext context;
    CUstream streams[VF_QUEUE_COUNT];
    CUevent event;
    CUmodule modules[2]; /* f32, f64 */
    CUfunction kernels[2][VF_KERNEL_COUNT];
} cuda_device;

static vf_status check(vf_context *context, CUresult result, const char *doing)
{
    if (result == CUDA_SUCCESS)
        return VF_OK;
    const char *reason = "unknown error";
    cuGetErrorString(result, &reason);
    return VF_FAIL(context, result == CUDA_ERROR_OUT_OF_MEMORY ? VF_NO_MEMORY : VF_DEVICE_FAILURE,
                   "CUDA could not %s: %s", doing, reason ? reason : "unknown error");
}

/* The caller's thread, or its use of CUDA, may have changed since the last call. */
static vf_status enter(vf_context *context, const cuda_device *cuda)
{
    return check(context, cuCtxSetCurrent(cuda->context), "select the GPU");
}

static int attribute(CUdevice device, CUdevice_attribute which)
{
    int value = 0;
    cuDeviceGetAttribute(&value, which, device);
    return value;
}

static vf_status describe(vf_context *context, int index, vf_device_info *info)
{
    CUdevice device;
    size_t bytes = 0;
    *info = (vf_device_info){.is_gpu = true, .has_f64 = true};
    VF_TRY(check(context, cuDeviceGet(&device, index), "find the GPU"));
    VF_TRY(check(context, cuDeviceGetName(info->name, sizeof info->name, device), "name the GPU"));
    VF_TRY(check(context, cuDeviceTotalMem(&bytes, device), "size the GPU's memory"));
    info->memory_bytes = bytes;
    info->shares_host_memory = attribute(device, CU_DEVICE_ATTRIBUTE_INTEGRATED);
    snprintf(info->hardware, sizeof info->hardware, "pci %x:%x:%x",
             attribute(device, CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID),
             attribute(device, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID),
             attribute(device, CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID));
    return VF_OK;
}

static vf_status list(vf_context *context, vf_device_info devices[VF_MAX_DEVICES], int *count)
{
    int driver = 0;
    VF_TRY(check(context, cuInit(0), "start"));
    VF_TRY(check(context, cuDriverGetVersion(&driver), "start"));
    if (driver / 1000 < CUDA_VERSION / 1000)
        return VF_FAIL(context, VF_DEVICE_FAILURE,
                       "the driver runs CUDA %d but voxflow was built with CUDA %d; update the "
                       "driver, or build with the older toolkit",
                       driver / 1000, CUDA_VERSION / 1000);
    VF_TRY(check(context, cuDeviceGetCount(count), "count the GPUs"));
    if (*count == 0)
        return VF_FAIL(context, VF_DEVICE_FAILURE, "the driver finds no GPU");
    *count = VF_MIN(*count, VF_MAX_DEVICES);
    for (int i = 0; i < *count; i++)
        VF_TRY(describe(context, i, &devices[i]));
    return VF_OK;
}

static vf_status open_device(vf_context *context, int index, void **self)
{
    cuda_device *cuda = NULL;
    VF_TRY(VF_ALLOCATE(context, cuda, 1, "a device"));
    *self = cuda;
    VF_TRY(check(context, cuDeviceGet(&cuda->device, index), "find the GPU"));
    const int major = attribute(cuda->device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    const int minor = attribute(cuda->device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    if (10 * major + minor < OLDEST_CAPABILITY)
        return VF_FAIL(context, VF_DEVICE_FAILURE,
                       "GPU %d has compute capability %d.%d; voxflow needs 7.5 (Turing) or later",
                       index, major, minor);
    VF_TRY(check(context, cuDevicePrimaryCtxRetain(&cuda->context, cuda->device), "open the GPU"));
    VF_TRY(enter(context, cuda));
    for (int queue = 0; queue < VF_QUEUE_COUNT; queue++)
        VF_TRY(check(context, cuStreamCreate(&cuda->streams[queue], CU_STREAM_NON_BLOCKING),
                     "make a stream"));
    return check(context, cuEventCreate(&cuda->event, CU_EVENT_DISABLE_TIMING), "make an event");
}

static void close_device(void *self)
{
    cuda_device *cuda = self;
    if (cuda->context) {
        cuCtxSetCurrent(cuda->context);
        for (size_t i = 0; i < VF_COUNT(cuda->modules); i++)
            if (cuda->modules[i])
                cuModuleUnload(cuda->modules[i]);
        for (int queue = 0; queue < VF_QUEUE_COUNT; queue++)
            if (cuda->streams[queue])
                cuStreamDestroy(cuda->streams[queue]);
        if (cuda->event)
            cuEventDestroy(cuda->event);
        cuDevicePrimaryCtxRelease(cuda->device);
    }
    free(cuda);
}

static vf_status available(vf_context *context, void *self, uint64_t *bytes)
{
    size_t free_bytes = 0, total = 0;
    VF_TRY(enter(context, self));
    VF_TRY(check(context, cuMemGetInfo(&free_bytes, &total), "size the GPU's memory"));
    *bytes = free_bytes;
    return VF_OK;
}

static vf_status allocate(vf_context *context, void *self, uint64_t bytes, void **buffer)
{
    CUdeviceptr address = 0;
    char doing[100];
    snprintf(doing, sizeof doing, "allocate %s", vf_text_bytes((double)bytes).text);
    VF_TRY(enter(context, self));
    VF_TRY(check(context, cuMemAlloc(&address, bytes), doing));
    *buffer = (void *)address;
    return VF_OK;
}

static void release(void *self, void *buffer)
{
    cuCtxSetCurrent(((cuda_device *)self)->context);
    cuMemFree((CUdeviceptr)buffer);
}

static vf_status write_buffer(vf_context *context, void *self, vf_queue queue, void *buffer,
                              uint64_t offset, uint64_t bytes, const void *from)
{
    const cuda_device *cuda = self;
    VF_TRY(enter(context, cuda));
    return check(context,
                 cuMemcpyHtoDAsync((CUdeviceptr)buffer + offset, from, bytes, cuda->streams[queue]),
                 "copy to the GPU");
}

static vf_status read_buffer(vf_context *context, void *self, vf_queue queue, void *buffer,
                             uint64_t offset, uint64_t bytes, void *to)
{
    const cuda_device *cuda = self;
    VF_TRY(enter(context, cuda));
    return check(context,
                 cuMemcpyDtoHAsync(to, (CUdeviceptr)buffer + offset, bytes, cuda->streams[queue]),
                 "copy from the GPU");
}

static vf_status prepare(vf_context *context, void *self, vf_kernel kernel, vf_precision precision)
{
#define ENTRY_NAME(id, function) [id] = #function "_entry",
    static const char *const names[] = {VF_KERNELS(ENTRY_NAME)};
    cuda_device *cuda = self;
    const bool f64 = precision == VF_PRECISION_F64;
    VF_TRY(enter(context, cuda));
    if (!cuda->modules[f64])
        VF_TRY(check(
            context,
            cuModuleLoadData(&cuda->modules[f64], f64 ? vf_cuda_kernels_f64 : vf_cuda_kernels_f32),
            "load the kernels"));
    return check(
        context,
        cuModuleGetFunction(&cuda->kernels[f64][kernel], cuda->modules[f64], names[kernel]),
        "find a kernel");
}

static vf_status launch(vf_context *context, void *self, vf_queue queue, const vf_launch *work)
{
    const cuda_device *cuda = self;
    const unsigned backward = work->backward;
    const void *parameters[] = {&work->arguments, &work->first, &work->end, &backward};
    const unsigned blocks = (work->end - work->first + BLOCK_SIZE - 1) / BLOCK_SIZE;
    CUfunction kernel = cuda->kernels[work->precision == VF_PRECISION_F64][work->kernel];
    VF_TRY(enter(context, cuda));
    return check(context,
                 cuLaunchKernel(kernel, blocks, 1, 1, BLOCK_SIZE, 1, 1, 0, cuda->streams[queue],
                                (void **)parameters, NULL),
                 "launch a kernel");
}

static vf_status order(vf_context *context, void *self, vf_queue first, vf_queue then)
{
    const cuda_device *cuda = self;
    VF_TRY(enter(context, cuda));
    VF_TRY(check(context, cuEventRecord(cuda->event, cuda->streams[first]), "order its streams"));
    return check(context, cuStreamWaitEvent(cuda->streams[then], cuda->event, 0),
                 "order its streams");
}

static vf_status wait_for(vf_context *context, void *self, vf_queue queue)
{
    const cuda_device *cuda = self;
    VF_TRY(enter(context, cuda));
    return check(context, cuStreamSynchronize(cuda->streams[queue]), "finish its work");
}

const vf_backend vf_module_backend = {
    .version = VF_BACKEND_VERSION,
    .list = list,
    .open = open_device,
    .close = close_device,
    .available = available,
    .allocate = allocate,
    .release = release,
    .write = write_buffer,
    .read = read_buffer,
    .prepare = prepare,
    .launch = launch,
    .order = order,
    .wait = wait_for,
};

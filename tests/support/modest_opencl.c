/* Preloaded, this makes any OpenCL device report no f64 and buffers of at most 1 MB. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

__attribute__((visibility("default"))) cl_int
clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                void *param_value, size_t *param_value_size_ret)
{
    __typeof__(clGetDeviceInfo) *real =
        dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "clGetDeviceInfo");
    const cl_int result =
        real(device, param_name, param_value_size, param_value, param_value_size_ret);
    if (param_value && param_name == CL_DEVICE_DOUBLE_FP_CONFIG)
        *(cl_device_fp_config *)param_value = 0;
    if (param_value && param_name == CL_DEVICE_MAX_MEM_ALLOC_SIZE)
        *(cl_ulong *)param_value = 1000000;
    return result;
}

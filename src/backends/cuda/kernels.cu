/* The shared kernels as CUDA entry points, compiled once for each precision. */
#include "kernels/kernels.h"

#define DEFINE_ENTRY(id, kernel)                                                                   \
    extern "C" __global__ void kernel##_entry(const vf_arguments arguments, uint first, uint end,  \
                                              uint backward)                                       \
    {                                                                                              \
        const uint block = backward ? gridDim.x - 1 - blockIdx.x : blockIdx.x;                     \
        const uint item = first + block * blockDim.x + threadIdx.x;                                \
        if (item < end)                                                                            \
            kernel(&arguments, item);                                                              \
    }

VF_KERNELS(DEFINE_ENTRY)

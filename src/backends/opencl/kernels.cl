/* The shared kernels as OpenCL entry points, compiled once for each precision. */
#define VF_OPENCL
#include "kernels/kernels.h"

#ifdef VF_F64
typedef double8 vf_numbers;
#else
typedef float8 vf_numbers;
#endif

/* clang-format off */
#define DEFINE_ENTRY(id, body)                                                                     \
    __kernel void body##_entry(                                                                    \
        __global uint *b0, __global uint *b1, __global uint *b2, __global uint *b3,                \
        __global uint *b4, __global uint *b5, __global uint *b6, __global uint *b7,                \
        __global uint *b8, __global uint *b9, __global uint *b10, __global uint *b11,              \
        __global uint *b12, __global uint *b13, __global uint *b14, __global uint *b15,            \
        vf_numbers n, uint4 i, uint first, uint end, uint backward)                                \
    {                                                                                              \
        const vf_arguments arguments = {                                                           \
            {b0, b1, b2, b3, b4, b5, b6, b7, b8, b9, b10, b11, b12, b13, b14, b15},                \
            {n.s0, n.s1, n.s2, n.s3, n.s4, n.s5, n.s6, n.s7},                                      \
            {i.s0, i.s1, i.s2, i.s3}};                                                             \
        const uint group = backward ? get_num_groups(0) - 1 - get_group_id(0) : get_group_id(0);   \
        const uint item = first + group * (uint)get_local_size(0) + (uint)get_local_id(0);         \
        if (item < end)                                                                            \
            body(&arguments, item);                                                                \
    }
/* clang-format on */

VF_KERNELS(DEFINE_ENTRY)

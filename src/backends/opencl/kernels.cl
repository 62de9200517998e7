/* The shared kernels as OpenCL entry points, compiled once for each precision. */
#define VF_OPENCL
#include "kernels/block.h"
#include "kernels/kernels.h"

#ifdef VF_F64
typedef double8 vf_numbers;
#else
typedef float8 vf_numbers;
#endif

/* clang-format off */
#define EACH_BUFFER(X)                                                                             \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16)    \
    X(17) X(18) X(19) X(20) X(21) X(22) X(23)
#define AS_PARAMETER(index) __global uint *buffer##index,
#define AS_ARGUMENT(index) buffer##index,

#define DEFINE_ENTRY(id, body)                                                                     \
    __kernel void body##_entry(EACH_BUFFER(AS_PARAMETER) vf_numbers n, uint4 i, vf_range range)    \
    {                                                                                              \
        const vf_arguments arguments = {{EACH_BUFFER(AS_ARGUMENT)},                                \
                                        {n.s0, n.s1, n.s2, n.s3, n.s4, n.s5, n.s6, n.s7},          \
                                        {i.s0, i.s1, i.s2, i.s3}};                                 \
        VF_RUN_THREAD(body, &arguments, range, (uint)get_group_id(0), (uint)get_num_groups(0),     \
                      (uint)get_local_id(0), (uint)get_local_size(0))                              \
    }
/* clang-format on */

VF_KERNELS(DEFINE_ENTRY)

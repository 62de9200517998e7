/* Defines the dialect for C11 with GCC's extensions. */
#ifndef VF_DIALECT_C_H
#define VF_DIALECT_C_H

#include <stdbool.h>
#include <stddef.h>

typedef unsigned uint;
typedef struct {
    _Alignas(16) uint x;
    uint y, z, w;
} vf_quad;

#define VF_FN static inline __attribute__((always_inline))
#define VF_UNROLL _Pragma("GCC unroll 32")
#define VF_ROLLED _Pragma("GCC unroll 1")
#define VF_GLOBAL
#define VF_EXACT
#define VF_RARELY(test) __builtin_expect(test, 0)
#define VF_SCALAR_SQRT(x) _Generic((x), float : __builtin_sqrtf, default : __builtin_sqrt)(x)
#define VF_FLOAT_OF_BITS(x)                                                                        \
    (((union {                                                                                     \
         uint bits;                                                                                \
         float value;                                                                              \
     }){x})                                                                                        \
         .value)

#include "dialect/pointers.h"

#ifndef _OPENACC
#define VF_INDEXES_BUFFERS /* A processor can pick a buffer by a variable index. */
#endif

/* GCC's PTX is too old for a load that asks for a whole line, so kernels/lattice/prefetch.h uses
 * this. Only an optimising GCC removes the branch from the host's version. */
#if defined(_OPENACC) && defined(__OPTIMIZE__) && !defined(__NVCOMPILER) && !defined(__clang__)
#include <openacc.h>

#define VF_ON_NVIDIA __builtin_acc_on_device(acc_device_nvidia)

VF_FN void vf_gpu_prefetch(const void *from)
{
    if (VF_ON_NVIDIA)
        __asm__ volatile("prefetch.L2 [%0];" : : "r"(from));
}
#define VF_PREFETCH_LINE vf_gpu_prefetch

/* GCC would load the four words one at a time. */
VF_FN vf_quad vf_quad_load(const vf_quad *from)
{
    if (!VF_ON_NVIDIA)
        return *from;
    vf_quad quad;
    __asm__("ld.global.v4.u32 {%0, %1, %2, %3}, [%4];"
            : "=r"(quad.x), "=r"(quad.y), "=r"(quad.z), "=r"(quad.w)
            : "r"(from), "m"(*from));
    return quad;
}
#define VF_LOAD_QUAD(args, b, at) vf_quad_load(&VF_QUADS(args, b)[at])
#endif

#endif

/* Defines the dialect for CUDA. */
#ifndef VF_DIALECT_CUDA_H
#define VF_DIALECT_CUDA_H

typedef unsigned uint;
typedef uint4 vf_quad;

#define VF_FN static __device__ __forceinline__
#define VF_UNROLL _Pragma("unroll")
#define VF_ROLLED _Pragma("unroll 1")
#define VF_GLOBAL
#define VF_EXACT
#define VF_RARELY(test) __builtin_expect(test, 0)
#define VF_SCALAR_SQRT(x) sqrt(x)
#define VF_FLOAT_OF_BITS(x) __uint_as_float(x)

#include "dialect/pointers.h"

VF_FN scalar vf_load_line(const scalar *from)
{
    scalar value;
#ifdef VF_F64
    asm volatile("ld.global.L2::128B.f64 %0, [%1];" : "=d"(value) : "l"(from));
#else
    asm volatile("ld.global.L2::128B.f32 %0, [%1];" : "=f"(value) : "l"(from));
#endif
    return value;
}
#define VF_PREFETCH_LINE(from) asm volatile("prefetch.global.L2 [%0];" : : "l"(from))
#define VF_GATHER(args, b, at) vf_load_line(&VF_SCALARS(args, b)[at])

#endif

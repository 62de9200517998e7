/* The dialect for CUDA. */
#ifndef VF_DIALECT_CUDA_H
#define VF_DIALECT_CUDA_H

typedef unsigned uint;
typedef uint4 vf_quad;

#define VF_FN static __device__ __forceinline__
#define VF_UNROLL _Pragma("unroll")
#define VF_ROLLED _Pragma("unroll 1")
#define VF_GLOBAL
#define VF_RARELY(test) __builtin_expect(test, 0)
#define VF_SCALAR_SQRT(x) sqrt(x)

#include "dialect/pointers.h"

#endif

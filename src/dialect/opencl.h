/* Defines the dialect for OpenCL C 1.2. */
#ifndef VF_DIALECT_OPENCL_H
#define VF_DIALECT_OPENCL_H

#ifdef VF_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef uint4 vf_quad;

/* A kernel cannot be passed pointers in a struct, so its entry point fills this in. */
typedef struct {
    __global void *buffer[VF_MAX_BUFFERS];
#ifdef VF_F64
    double number_f64[VF_MAX_NUMBERS];
#else
    float number_f32[VF_MAX_NUMBERS];
#endif
    uint integer[VF_MAX_INTEGERS];
} vf_arguments;

#define VF_FN static inline __attribute__((always_inline))
#define VF_UNROLL _Pragma("unroll")
#define VF_ROLLED _Pragma("unroll 1")
#define VF_GLOBAL __global
#define VF_EXACT
#define VF_RARELY(test) (test)
#define VF_SCALAR_SQRT(x) sqrt(x)
#define VF_FLOAT_OF_BITS(x) as_float(x)

#include "dialect/pointers.h"

/* The macros are those of backends/opencl/prelude.cl. */
VF_FN scalar vf_load_line(__global const scalar *from)
{
    scalar value;
#ifdef VF_F64
    VF_LOAD_LINE_F64(value, from);
#else
    VF_LOAD_LINE_F32(value, from);
#endif
    return value;
}
#define VF_GATHER(args, b, at) vf_load_line(&VF_SCALARS(args, b)[at])

#endif

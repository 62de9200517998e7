/* These few words let src/physics and src/kernels compile as C, CUDA, OpenCL C and GLSL.
 *
 * A work item handles VF_LANES neighbouring cells: several on a CPU's vector unit, one elsewhere.
 *
 *   scalar, uint     one number, the same for every lane; VF_F64 makes `scalar` a double
 *   real, vf_index   a scalar or a uint for each lane
 *   vf_quad          four uints: x, y, z, w
 *   vf_args          a launch's buffers and numbers, reached only through the macros below
 *
 *   VF_FN, VF_STRUCT(name)             start a function; a struct type
 *   VF_INOUT, VF_OUT                   mark an array parameter that the function changes
 *   VF_EXACT                           marks a variable whose sum must not be rearranged
 *   VF_UNROLL, VF_CAST(type, x), VF_RARELY(test)
 *   VF_FLOAT_OF_BITS(x)                the 32-bit float whose bits are those of a uint
 *   VF_REAL_OF_INDEX(x)                the real of a vf_index that is under 2³¹
 *   VF_LANE, VF_FIRST_LANE(x)          each lane's number; the first lane of a vf_index
 *   VF_SPREAD(x), VF_SQRT(x)           a scalar in every lane; the root of each lane
 *   VF_LARGER(a, b)                    of two reals, in each lane
 *   VF_SELECT(test, a, b), VF_ANY(test)   for comparisons of vf_index values
 *
 *   VF_INTEGER(args, i), VF_NUMBER(args, i)       the launch's uints and scalars
 *   VF_LOAD, VF_STORE, and both with _INDEX       consecutive values, one for each lane
 *   VF_GATHER, VF_SCATTER, VF_GATHER_INDEX        each lane at its own vf_index
 *   VF_LOAD_QUAD                                  one vf_quad for all lanes; item kernels also
 *                                                 have VF_STORE_QUAD
 *
 * A gather's lanes use parts of cache lines whose other parts are needed soon. On NVIDIA's GPUs it
 * therefore asks for whole lines, which spares the memory many small reads.
 *
 * The last three rows take (args, buffer, where[, value]), and `buffer` must be a constant once
 * loops are unrolled. Decimal literals differ in type between the languages: use vf_ratio(). */
#ifndef VF_DIALECT_DIALECT_H
#define VF_DIALECT_DIALECT_H

#include "dialect/arguments.h"

#if defined(VF_GLSL)
#include "dialect/glsl.h"
#elif defined(VF_OPENCL)
#include "dialect/opencl.h"
#elif defined(__CUDACC__)
#include "dialect/cuda.h"
#else
#include "dialect/c.h"
#endif

#ifdef VF_VECTOR_BYTES
#include "dialect/vector.h"
#else
#include "dialect/one_lane.h"
#endif

VF_FN scalar vf_ratio(int numerator, int denominator)
{
    return VF_CAST(scalar, numerator) / VF_CAST(scalar, denominator);
}

/* A sum starts from minus zero. Compilers may drop an addition of that, but not one of plus
 * zero. */
#define VF_EMPTY_SUM VF_SPREAD(-VF_CAST(scalar, 0))

#endif

/* The lane operations for a CPU's vector registers of VF_VECTOR_BYTES, as GCC vectors. */
#ifndef VF_DIALECT_VECTOR_H
#define VF_DIALECT_VECTOR_H

#ifdef __AVX512F__
#include <immintrin.h>
#endif

#define VF_LANES ((uint)(VF_VECTOR_BYTES / sizeof(scalar)))
#define VF_EACH_LANE(lane)                                                                         \
    VF_UNROLL                                                                                      \
    for (uint lane = 0; (lane) < VF_LANES; (lane)++)

typedef scalar real __attribute__((vector_size(VF_VECTOR_BYTES)));
typedef uint vf_index __attribute__((vector_size(VF_LANES * sizeof(uint))));
typedef real vf_real_in_memory __attribute__((aligned(sizeof(scalar))));
typedef vf_index vf_index_in_memory __attribute__((aligned(sizeof(uint))));

VF_FN vf_index vf_lane_numbers(void)
{
    vf_index numbers = {0};
    VF_EACH_LANE(lane) numbers[lane] = lane;
    return numbers;
}

VF_FN real vf_lanes_sqrt(real x)
{
    VF_EACH_LANE(lane) x[lane] = VF_SCALAR_SQRT(x[lane]);
    return x;
}

VF_FN bool vf_lanes_any(vf_index test)
{
    uint any = 0;
    VF_EACH_LANE(lane) any |= test[lane];
    return any != 0;
}

VF_FN vf_index vf_lanes_select(vf_index test, vf_index a, vf_index b)
{
    return (test & a) | (~test & b);
}

VF_FN vf_index vf_lanes_gather_index(const uint *from, vf_index at)
{
    vf_index value = {0};
    VF_EACH_LANE(lane) value[lane] = from[at[lane]];
    return value;
}

#ifdef __AVX512F__
/* The instructions take signed indices, so they count from 2³¹ values further on. */
#define VF_MIDDLE(pointer) ((void *)((size_t)(pointer) + (sizeof(scalar) << 31)))
#define VF_SIGNED(at) ((at) ^ 0x80000000U)
#ifdef VF_F64
#define vf_lanes_gather(from, at) _mm512_i32gather_pd((__m256i)VF_SIGNED(at), VF_MIDDLE(from), 8)
#define vf_lanes_scatter(to, at, x)                                                                \
    _mm512_i32scatter_pd(VF_MIDDLE(to), (__m256i)VF_SIGNED(at), x, 8)
#else
#define vf_lanes_gather(from, at) _mm512_i32gather_ps((__m512i)VF_SIGNED(at), VF_MIDDLE(from), 4)
#define vf_lanes_scatter(to, at, x)                                                                \
    _mm512_i32scatter_ps(VF_MIDDLE(to), (__m512i)VF_SIGNED(at), x, 4)
#endif
#else
/* The indices come as an lvalue, and are read from memory: that is cheaper than taking a register
 * apart, and than AVX2's gather instruction on most processors. */
VF_FN real vf_lanes_gather_at(const scalar *from, const volatile uint *at)
{
    real value = {0};
    VF_EACH_LANE(lane) value[lane] = from[at[lane]];
    return value;
}

VF_FN void vf_lanes_scatter_at(scalar *to, const volatile uint *at, real value)
{
    VF_EACH_LANE(lane) to[at[lane]] = value[lane];
}
#define vf_lanes_gather(from, at) vf_lanes_gather_at(from, (const uint *)&(at))
#define vf_lanes_scatter(to, at, x) vf_lanes_scatter_at(to, (const uint *)&(at), x)
#endif

#define VF_LANE vf_lane_numbers()
#define VF_SPREAD(x) ((x) - (real){0})
#define VF_SQRT(x) vf_lanes_sqrt(x)
#define VF_SELECT(test, a, b) vf_lanes_select((vf_index)(test), a, b)
#define VF_ANY(test) vf_lanes_any((vf_index)(test))

#define VF_LOAD(args, b, at) (*(const vf_real_in_memory *)&VF_SCALARS(args, b)[at])
#define VF_STORE(args, b, at, value) (*(vf_real_in_memory *)&VF_SCALARS(args, b)[at] = (value))
#define VF_LOAD_INDEX(args, b, at) (*(const vf_index_in_memory *)&VF_UINTS(args, b)[at])
#define VF_LOAD_QUAD(args, b, at) (VF_QUADS(args, b)[at])
#define VF_GATHER(args, b, at) vf_lanes_gather(VF_SCALARS(args, b), at)
#define VF_SCATTER(args, b, at, value) vf_lanes_scatter(VF_SCALARS(args, b), at, value)
#define VF_GATHER_INDEX(args, b, at) vf_lanes_gather_index(VF_UINTS(args, b), at)

#endif

/* Defines the lane operations as GCC vectors, for a CPU's registers of VF_VECTOR_BYTES. */
#ifndef VF_DIALECT_VECTOR_H
#define VF_DIALECT_VECTOR_H

#ifdef __AVX2__
#include <immintrin.h>
#endif

#define VF_LANES ((uint)(VF_VECTOR_BYTES / sizeof(scalar)))
#define VF_EACH_LANE(lane)                                                                         \
    VF_UNROLL                                                                                      \
    for (uint lane = 0; (lane) < VF_LANES; (lane)++)

typedef scalar real __attribute__((vector_size(VF_VECTOR_BYTES)));
typedef uint vf_index __attribute__((vector_size(VF_LANES * sizeof(uint))));
typedef int vf_signed_index __attribute__((vector_size(VF_LANES * sizeof(int))));
typedef real vf_real_in_memory __attribute__((aligned(sizeof(scalar))));
typedef vf_index vf_index_in_memory __attribute__((aligned(sizeof(uint))));

VF_FN vf_index vf_lane_numbers(void)
{
    vf_index numbers = {0};
    VF_EACH_LANE(lane)
        numbers[lane] = lane;
    return numbers;
}

VF_FN real vf_lanes_sqrt(real x)
{
    VF_EACH_LANE(lane)
        x[lane] = VF_SCALAR_SQRT(x[lane]);
    return x;
}

VF_FN real vf_lanes_larger(real a, real b)
{
    VF_EACH_LANE(lane)
        a[lane] = a[lane] > b[lane] ? a[lane] : b[lane];
    return a;
}

VF_FN bool vf_lanes_any(vf_index test)
{
#if defined(__AVX512F__) && !defined(VF_F64)
    return _mm512_test_epi32_mask((__m512i)test, (__m512i)test) != 0;
#elif defined(__AVX512F__) || (defined(__AVX2__) && !defined(VF_F64))
    return _mm256_movemask_epi8((__m256i)test) != 0;
#else
    uint any = 0;
    VF_EACH_LANE(lane)
        any |= test[lane];
    return any != 0;
#endif
}

VF_FN vf_index vf_lanes_select(vf_index test, vf_index a, vf_index b)
{
#if defined(__AVX2__) && !defined(__AVX512F__) && !defined(VF_F64)
    return (vf_index)_mm256_blendv_ps((__m256)b, (__m256)a, (__m256)test);
#else
    return (test & a) | (~test & b);
#endif
}

VF_FN vf_index vf_lanes_gather_index(const uint *from, vf_index at)
{
    vf_index value = {0};
    VF_EACH_LANE(lane)
        value[lane] = from[at[lane]];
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

/* Where lanes form a few runs of consecutive values, a masked access gathers or scatters each
 * run. */
#define VF_HAS_RUNS

/* Returns the lanes in one run with the first lane of `left`. `*start` is where lane 0 would be in
 * that run. */
VF_FN __mmask16 vf_lanes_run(vf_index at, uint left, ptrdiff_t *start)
{
    const int lane = __builtin_ctz(left);
    *start = (ptrdiff_t)at[lane] - lane;
    return _mm512_cmpeq_epi32_mask((__m512i)at, (__m512i)((uint)*start + vf_lane_numbers()));
}

VF_FN real vf_runs_gather(const scalar *from, vf_index at)
{
    __m512 value = {0};
    for (uint left = 0xffffU; left;) {
        ptrdiff_t start;
        const __mmask16 run = vf_lanes_run(at, left, &start);
        value = _mm512_mask_loadu_ps(value, run, from + start);
        left &= ~(uint)run;
    }
    return value;
}

VF_FN void vf_runs_scatter(scalar *to, vf_index at, real value)
{
    for (uint left = 0xffffU; left;) {
        ptrdiff_t start;
        const __mmask16 run = vf_lanes_run(at, left, &start);
        _mm512_mask_storeu_ps(to + start, run, value);
        left &= ~(uint)run;
    }
}
#endif
#else
/* The indices come as an lvalue and are read from memory, two at a time. That is cheaper than
 * taking a register apart, and than AVX2's gather instruction on most processors. */
typedef const volatile __UINT64_TYPE__ __attribute__((may_alias)) vf_index_pair;
#define VF_EACH_PAIR(pair)                                                                         \
    VF_UNROLL                                                                                      \
    for (uint pair = 0; (pair) < VF_LANES / 2; (pair)++)
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the lower lane must be the low half");

VF_FN real vf_lanes_gather_at(const scalar *from, vf_index_pair *at)
{
    real value = {0};
    VF_EACH_PAIR(pair) {
        const __UINT64_TYPE__ both = at[pair];
        value[2 * pair] = from[(uint)both];
        value[2 * pair + 1] = from[both >> 32];
    }
    return value;
}

VF_FN void vf_lanes_scatter_at(scalar *to, vf_index_pair *at, real value)
{
    VF_EACH_PAIR(pair) {
        const __UINT64_TYPE__ both = at[pair];
        to[(uint)both] = value[2 * pair];
        to[both >> 32] = value[2 * pair + 1];
    }
}
#define vf_lanes_gather(from, at) vf_lanes_gather_at(from, (vf_index_pair *)&(at))
#define vf_lanes_scatter(to, at, x) vf_lanes_scatter_at(to, (vf_index_pair *)&(at), x)
#endif

#define VF_LANE vf_lane_numbers()
#define VF_FIRST_LANE(x) ((x)[0])
#define VF_SPREAD(x) ((x) - (real){0})
#define VF_REAL_OF_INDEX(x) __builtin_convertvector((vf_signed_index)(x), real)
#define VF_SQRT(x) vf_lanes_sqrt(x)
#define VF_LARGER(a, b) vf_lanes_larger(a, b)
#define VF_SELECT(test, a, b) vf_lanes_select((vf_index)(test), a, b)
#define VF_ANY(test) vf_lanes_any((vf_index)(test))

#define VF_PREFETCH(args, b, type, at)                                                             \
    __builtin_prefetch((const void *)((size_t)(args)->buffer[b] + sizeof(type) * (at)))
#define VF_LOAD(args, b, at) (*(const vf_real_in_memory *)&VF_SCALARS(args, b)[at])
#define VF_STORE(args, b, at, value) (*(vf_real_in_memory *)&VF_SCALARS(args, b)[at] = (value))
#define VF_LOAD_INDEX(args, b, at) (*(const vf_index_in_memory *)&VF_UINTS(args, b)[at])
#define VF_STORE_INDEX(args, b, at, value) (*(vf_index_in_memory *)&VF_UINTS(args, b)[at] = (value))
#define VF_LOAD_QUAD(args, b, at) (VF_QUADS(args, b)[at])
#define VF_GATHER(args, b, at) vf_lanes_gather(VF_SCALARS(args, b), at)
#define VF_SCATTER(args, b, at, value) vf_lanes_scatter(VF_SCALARS(args, b), at, value)
#define VF_GATHER_INDEX(args, b, at) vf_lanes_gather_index(VF_UINTS(args, b), at)

#endif

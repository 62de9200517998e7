/* VF_LOAD_HALF, VF_STORE_HALF, VF_GATHER_HALF and VF_SCATTER_HALF access buffers of IEEE
 * half-precision values. Loads widen them to `real`, and stores round to the nearest. */
#ifndef VF_DIALECT_HALF_H
#define VF_DIALECT_HALF_H

#include "dialect/dialect.h"

#if defined(VF_GLSL)
/* clang-format off */
layout(std430, binding = 0) buffer vf_halves { float16_t at[]; } halves[vf_buffer_count];
layout(std430, binding = 0) buffer vf_pairs { f16vec2 at[]; } pairs[vf_buffer_count];
/* clang-format on */
/* GLSL cannot ask for more of a cache line than it loads, so it also has these for two halves. */
#define VF_LOAD_PAIR(args, b, where, low, high)                                                    \
    {                                                                                              \
        const vec2 both = vec2(pairs[b].at[where]);                                                \
        low = both.x;                                                                              \
        high = both.y;                                                                             \
    }
#define VF_STORE_PAIR(args, b, where, low, high) (pairs[b].at[where] = f16vec2(vec2(low, high)))
#define VF_LOAD_HALF(args, b, where) float(halves[b].at[where])
#define VF_STORE_HALF(args, b, where, value) (halves[b].at[where] = float16_t(value))

#elif defined(VF_OPENCL)
VF_FN float vf_half_load(__global const half *from)
{
    float value;
    VF_LOAD_LINE_F16(value, from);
    return value;
}
#define VF_LOAD_HALF(args, b, at) vf_half_load((__global const half *)(args)->buffer[b] + (at))
#define VF_STORE_HALF(args, b, at, x) vstore_half_rte(x, at, (__global half *)(args)->buffer[b])

#else
#define VF_HALVES(args, b) ((unsigned short *)(args)->buffer[b])

#if defined(__CUDACC__)
/* A warp's halves fill only half a line, so it asks for its neighbours' too. */
#if __CUDA_ARCH__ >= 800
#define VF_HALF_LOAD "ld.global.L2::256B.b16"
#else
#define VF_HALF_LOAD "ld.global.L2::128B.b16"
#endif

VF_FN float vf_half_load(const unsigned short *from)
{
    unsigned short bits;
    float value;
    asm volatile(VF_HALF_LOAD " %0, [%1];" : "=h"(bits) : "l"(from));
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
}

VF_FN unsigned short vf_half_narrow(float value)
{
    unsigned short bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
}
#define VF_LOAD_HALF(args, b, at) vf_half_load(&VF_HALVES(args, b)[at])
#define VF_STORE_HALF(args, b, at, value) (VF_HALVES(args, b)[at] = vf_half_narrow(value))

#elif defined(VF_VECTOR_BYTES)
#include "base/half.h"

typedef unsigned short vf_halves __attribute__((vector_size(2 * VF_LANES), aligned(2)));

VF_FN real vf_halves_widen(vf_halves bits)
{
#if defined(__AVX512F__)
    return _mm512_cvtph_ps((__m256i)bits);
#elif defined(__AVX2__)
    return _mm256_cvtph_ps((__m128i)bits);
#else
    real value = {0};
    VF_ROLLED
    for (uint lane = 0; lane < VF_LANES; lane++)
        value[lane] = vf_half_widen(bits[lane]);
    return value;
#endif
}

VF_FN vf_halves vf_halves_narrow(real value)
{
#if defined(__AVX512F__)
    return (vf_halves)_mm512_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT);
#elif defined(__AVX2__)
    return (vf_halves)_mm256_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT);
#else
    vf_halves bits = {0};
    VF_ROLLED
    for (uint lane = 0; lane < VF_LANES; lane++)
        bits[lane] = vf_half_narrow(value[lane]);
    return bits;
#endif
}

VF_FN real vf_halves_gather(const unsigned short *from, vf_index at)
{
    vf_halves bits = {0};
    VF_EACH_LANE(lane)
        bits[lane] = from[at[lane]];
    return vf_halves_widen(bits);
}

VF_FN void vf_halves_scatter(unsigned short *to, vf_index at, real value)
{
    const vf_halves bits = vf_halves_narrow(value);
    VF_EACH_LANE(lane)
        to[at[lane]] = bits[lane];
}
#define VF_LOAD_HALF(args, b, at) vf_halves_widen(*(const vf_halves *)&VF_HALVES(args, b)[at])
#define VF_STORE_HALF(args, b, at, x) (*(vf_halves *)&VF_HALVES(args, b)[at] = vf_halves_narrow(x))
#define VF_GATHER_HALF(args, b, at) vf_halves_gather(VF_HALVES(args, b), at)
#define VF_SCATTER_HALF(args, b, at, value) vf_halves_scatter(VF_HALVES(args, b), at, value)

#else
#include "base/half.h"

VF_FN float vf_half_load(const unsigned short *from)
{
#ifdef VF_ON_NVIDIA
    if (VF_ON_NVIDIA) {
        float value;
        __asm__ volatile("{ .reg .b16 h; ld.global.b16 h, [%1]; cvt.f32.f16 %0, h; }"
                         : "=r"(value)
                         : "r"(from));
        return value;
    }
#endif
    return vf_half_widen(*from);
}

VF_FN void vf_half_store(unsigned short *to, float value)
{
#ifdef VF_ON_NVIDIA
    if (VF_ON_NVIDIA) {
        __asm__ volatile("{ .reg .b16 h; cvt.rn.f16.f32 h, %1; st.global.b16 [%0], h; }"
                         :
                         : "r"(to), "r"(value));
        return;
    }
#endif
    *to = vf_half_narrow(value);
}
#define VF_LOAD_HALF(args, b, at) vf_half_load(&VF_HALVES(args, b)[at])
#define VF_STORE_HALF(args, b, at, value) vf_half_store(&VF_HALVES(args, b)[at], value)
#endif
#endif

#ifndef VF_GATHER_HALF
#define VF_GATHER_HALF VF_LOAD_HALF
#define VF_SCATTER_HALF VF_STORE_HALF
#endif

#endif

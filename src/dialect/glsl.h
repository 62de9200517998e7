/* Defines the dialect for GLSL 4.50 under Vulkan. Buffers and numbers are global, so `vf_args` is
 * empty. */
#ifndef VF_DIALECT_GLSL_H
#define VF_DIALECT_GLSL_H

#ifdef VF_F64
#define scalar double
#else
#define scalar float
#endif
#define vf_quad uvec4
#define vf_args int

/* clang-format off */
layout(push_constant) uniform vf_launch {
    uint first, end, repeat, backward; /* These four are a vf_range. */
    uint integer[VF_MAX_INTEGERS];
    scalar number[VF_MAX_NUMBERS];
} launch;

/* The back end shortens the array of buffers to the kernel's own. These are three views of it. */
layout(constant_id = 1) const int vf_buffer_count = VF_MAX_BUFFERS;
layout(std430, binding = 0) buffer vf_scalars { scalar at[]; } scalars[vf_buffer_count];
layout(std430, binding = 0) buffer vf_uints { uint at[]; } uints[vf_buffer_count];
layout(std430, binding = 0) buffer vf_quads { uvec4 at[]; } quads[vf_buffer_count];

#define VF_UNROLL [[unroll]]
#define VF_ROLLED [[dont_unroll]]
/* clang-format on */

#define VF_FN
#define VF_STRUCT(name) struct name
#define VF_INOUT inout
#define VF_OUT out
#define VF_CAST(type, x) type(x)
#define VF_EXACT precise
#define VF_RARELY(test) (test)
#define VF_SCALAR_SQRT(x) sqrt(x)
#define VF_FLOAT_OF_BITS(x) uintBitsToFloat(x)

#define VF_INTEGER(args, i) launch.integer[i]
#define VF_NUMBER(args, i) launch.number[i]
#define VF_SCALARS(args, b) scalars[b].at
#define VF_UINTS(args, b) uints[b].at
#define VF_QUADS(args, b) quads[b].at

#endif

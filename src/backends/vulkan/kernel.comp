#version 450
/* One shared kernel, named by VF_ENTRY, as a compute shader. */
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#ifdef VF_F16
#extension GL_EXT_shader_16bit_storage : require
#endif
#define VF_GLSL
#include "kernels/kernels.h"

layout(local_size_x_id = 0) in;

void main()
{
    const uint item = launch.first + gl_GlobalInvocationID.x;
    if (item < launch.end)
        VF_ENTRY(0, item);
}

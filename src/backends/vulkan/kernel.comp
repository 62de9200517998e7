#version 450
/* One shared kernel, named by VF_ENTRY, as a compute shader. */
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#ifdef VF_F16
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_spirv_intrinsics : require
/* RoundingModeRTE and DenormPreserve for 16 bits. Left to itself a device may truncate, which would
 * drain the flow, and flush the subnormal halves that slow flow is made of. */
spirv_execution_mode(capabilities = [4467], 4462, 16);
spirv_execution_mode(capabilities = [4464], 4459, 16);
#endif
#define VF_GLSL
#include "kernels/block.h"
#include "kernels/kernels.h"

layout(local_size_x_id = 0) in;

void main()
{
    VF_RUN_THREAD(VF_ENTRY, 0, launch, gl_WorkGroupID.x, gl_NumWorkGroups.x,
                  gl_LocalInvocationID.x, gl_WorkGroupSize.x)
}

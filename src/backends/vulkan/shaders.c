/* Builds the kernels as compute pipelines, and dispatches them. */
#include "backends/vulkan/shaders.h"

#include "base/embed.h"

#include <stdlib.h>
#include <string.h>

#define EMBED(kernel, precision)                                                                   \
    VF_EMBED(kernel##_##precision, VF_SHADER_FOLDER "/" #kernel "_" #precision ".spv");
#define EMBED_WIDE(id, kernel) EMBED(kernel, F32) EMBED(kernel, F64)
#define EMBED_HALF(id, kernel) EMBED(kernel, F16)
VF_EVERY_KERNEL(EMBED_WIDE)
VF_COMMON_KERNELS(EMBED_HALF)

#define ENTRY(id, kernel, precision)                                                               \
    [VF_PRECISION_##precision][id] = {kernel##_##precision, kernel##_##precision##_end},
#define ENTRY_WIDE(id, kernel) ENTRY(id, kernel, F32) ENTRY(id, kernel, F64)
#define ENTRY_HALF(id, kernel) ENTRY(id, kernel, F16)
static const struct {
    const char *start, *end;
} spirv[VF_PRECISIONS][VF_KERNEL_COUNT] = {VF_EVERY_KERNEL(ENTRY_WIDE)
                                               VF_COMMON_KERNELS(ENTRY_HALF)};

/* An f64 update costs this many in f32: it moves twice the bytes, and on most GPUs its arithmetic
 * is far slower. */
#define F64_WORK 4

/* These are the push constants, as dialect/glsl.h declares them. */
typedef struct {
    vf_range range;
    uint32_t integer[VF_MAX_INTEGERS];
    union {
        float f32[VF_MAX_NUMBERS];
        double f64[VF_MAX_NUMBERS];
    } number;
} constants;

_Static_assert(sizeof(constants) <= 128, "Vulkan promises no more push constants than these");

static VkResult lay_out(vf_vulkan_shaders *shaders, uint32_t count)
{
    VkDevice device = shaders->stream->device;
    const VkDescriptorSetLayoutBinding buffers = {.descriptorType =
                                                      VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                                  .descriptorCount = count,
                                                  .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT};
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1,
        .pBindings = &buffers};
    const VkPushConstantRange pushed = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(constants)};
    const VkPipelineLayoutCreateInfo layout = {.sType =
                                                   VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .setLayoutCount = 1,
                                               .pSetLayouts = &shaders->set_layouts[count],
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &pushed};
    const VkResult result =
        vkCreateDescriptorSetLayout(device, &set, NULL, &shaders->set_layouts[count]);
    return result == VK_SUCCESS
               ? vkCreatePipelineLayout(device, &layout, NULL, &shaders->layouts[count])
               : result;
}

vf_status vf_vulkan_shaders_create(vf_context *context, vf_vulkan_shaders *shaders)
{
    const VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                       VF_VULKAN_SETS * VF_MAX_BUFFERS};
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = VF_VULKAN_SETS,
                                             .poolSizeCount = 1,
                                             .pPoolSizes = &size};
    VkResult result = vkCreateDescriptorPool(shaders->stream->device, &pool, NULL, &shaders->pool);
    for (int kernel = 0; kernel < VF_KERNEL_COUNT && result == VK_SUCCESS; kernel++)
        if (!shaders->layouts[vf_kernel_buffers((vf_kernel)kernel)])
            result = lay_out(shaders, vf_kernel_buffers((vf_kernel)kernel));
    return vf_vulkan_check(context, result, "lay out the kernels' arguments");
}

void vf_vulkan_shaders_destroy(vf_vulkan_shaders *shaders)
{
    VkDevice device = shaders->stream->device;
    if (!device)
        return;
    for (int precision = 0; precision < VF_PRECISIONS; precision++)
        for (int kernel = 0; kernel < VF_KERNEL_COUNT; kernel++)
            for (int i = 0; i < VF_MAX_SETTINGS; i++)
                vkDestroyPipeline(device, shaders->pipelines[precision][kernel][i].handle, NULL);
    vkDestroyDescriptorPool(device, shaders->pool, NULL);
    for (int count = 0; count <= VF_MAX_BUFFERS; count++) {
        vkDestroyPipelineLayout(device, shaders->layouts[count], NULL);
        vkDestroyDescriptorSetLayout(device, shaders->set_layouts[count], NULL);
    }
}

void vf_vulkan_shaders_forget_buffers(vf_vulkan_shaders *shaders)
{
    vkResetDescriptorPool(shaders->stream->device, shaders->pool, 0);
    shaders->set_count = 0;
}

/* SPIR-V defines these numbers. An instruction starts with its length and its code. */
enum {
    HEADER_WORDS = 5,
    MODE_WORDS = 4,
    OP_MODE = MODE_WORDS << 16 | 16,
    OP_CAPABILITY = 2 << 16 | 17
};
enum { KEEPS_SUBNORMALS = 4459, ROUNDS_TO_NEAREST = 4462, CAN_KEEP_SUBNORMALS = 4464 };

/* Copies an instruction, and returns the end of the copy. The two modes of kernel.comp are repeated
 * for each width that the chip wants them for, which may be none. */
static uint32_t *adapt(const vf_vulkan_chip *chip, const uint32_t *from, uint32_t *to)
{
    if (*from == OP_CAPABILITY && from[1] == CAN_KEEP_SUBNORMALS && !chip->subnormal_widths)
        return to;
    if (*from != OP_MODE || (from[2] != KEEPS_SUBNORMALS && from[2] != ROUNDS_TO_NEAREST))
        return mempcpy(to, from, (*from >> 16) * sizeof *from);
    const uint32_t widths =
        from[2] == KEEPS_SUBNORMALS ? chip->subnormal_widths : chip->rounding_widths;
    for (uint32_t width = 16; width <= 64; width *= 2)
        if (widths & width) {
            to = mempcpy(to, from, MODE_WORDS * sizeof *from);
            to[-1] = width;
        }
    return to;
}

static VkResult make_module(const vf_vulkan_shaders *shaders, const vf_launch *launch,
                            VkShaderModule *module)
{
    const uint32_t *from = (const uint32_t *)spirv[launch->precision][launch->kernel].start;
    const uint32_t *end = (const uint32_t *)spirv[launch->precision][launch->kernel].end;
    uint32_t *words = malloc((size_t)(end - from + 4 * MODE_WORDS) * sizeof *words);
    if (!words)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    uint32_t *to = mempcpy(words, from, HEADER_WORDS * sizeof *from);
    for (from += HEADER_WORDS; from < end; from += *from >> 16)
        to = adapt(shaders->chip, from, to);
    const VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = (size_t)(to - words) * sizeof *words,
                                           .pCode = words};
    const VkResult result = vkCreateShaderModule(shaders->stream->device, &code, NULL, module);
    free(words);
    return result;
}

static VkResult compile(const vf_vulkan_shaders *shaders, const vf_launch *launch,
                        vf_vulkan_pipeline *pipeline)
{
    VkDevice device = shaders->stream->device;
    const uint32_t sizes[] = {pipeline->group, vf_kernel_buffers(launch->kernel)};
    const VkSpecializationMapEntry entries[] = {{0, 0, sizeof *sizes},
                                                {1, sizeof *sizes, sizeof *sizes}};
    const VkSpecializationInfo special = {VF_COUNT(entries), entries, sizeof sizes, sizes};
    VkComputePipelineCreateInfo wish = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main",
                  .pSpecializationInfo = &special},
        .layout = shaders->layouts[sizes[1]]};
    VkResult result = make_module(shaders, launch, &wish.stage.module);
    if (result != VK_SUCCESS)
        return result;
    result = vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &wish, NULL, &pipeline->handle);
    vkDestroyShaderModule(device, wish.stage.module, NULL);
    return result;
}

static vf_status find_pipeline(vf_context *context, vf_vulkan_shaders *shaders,
                               const vf_launch *launch, uint32_t group, VkPipeline *found)
{
    vf_vulkan_pipeline *pipeline = shaders->pipelines[launch->precision][launch->kernel];
    /* The search ends, since there are fewer sizes than settings. */
    while (pipeline->handle && pipeline->group != group)
        pipeline++;
    pipeline->group = group;
    if (!pipeline->handle)
        VF_TRY(vf_vulkan_check(context, compile(shaders, launch, pipeline), "compile a kernel"));
    *found = pipeline->handle;
    return VF_OK;
}

vf_status vf_vulkan_shaders_compile(vf_context *context, vf_vulkan_shaders *shaders,
                                    vf_kernel kernel, vf_precision precision)
{
    VkPipeline pipeline;
    return find_pipeline(context, shaders, &(vf_launch){.kernel = kernel, .precision = precision},
                         VF_VULKAN_USUAL_GROUP, &pipeline);
}

static vf_status find_set(vf_context *context, vf_vulkan_shaders *shaders, const vf_launch *launch,
                          VkDescriptorSet *found)
{
    const vf_arguments *arguments = &launch->arguments;
    const uint32_t count = vf_kernel_buffers(launch->kernel);
    for (int i = 0; i < shaders->set_count; i++)
        if (shaders->sets[i].count == count &&
            memcmp(shaders->sets[i].buffers, arguments->buffer, sizeof arguments->buffer) == 0) {
            *found = shaders->sets[i].handle;
            return VF_OK;
        }
    if (shaders->set_count == VF_VULKAN_SETS) {
        VF_TRY(vf_vulkan_stream_drain(context, shaders->stream));
        vf_vulkan_shaders_forget_buffers(shaders);
    }
    const VkDescriptorSetAllocateInfo wish = {.sType =
                                                  VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              .descriptorPool = shaders->pool,
                                              .descriptorSetCount = 1,
                                              .pSetLayouts = &shaders->set_layouts[count]};
    VF_TRY(vf_vulkan_check(context, vkAllocateDescriptorSets(shaders->stream->device, &wish, found),
                           "pass a kernel its buffers"));
    VkDescriptorBufferInfo buffers[VF_MAX_BUFFERS];
    for (uint32_t b = 0; b < count; b++) {
        const vf_vulkan_buffer *buffer =
            arguments->buffer[b] ? arguments->buffer[b] : shaders->unused;
        buffers[b] = (VkDescriptorBufferInfo){buffer->handle, 0, VK_WHOLE_SIZE};
    }
    const VkWriteDescriptorSet contents = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                           .dstSet = *found,
                                           .descriptorCount = count,
                                           .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                           .pBufferInfo = buffers};
    vkUpdateDescriptorSets(shaders->stream->device, 1, &contents, 0, NULL);
    memcpy(shaders->sets[shaders->set_count].buffers, arguments->buffer, sizeof arguments->buffer);
    shaders->sets[shaders->set_count].count = count;
    shaders->sets[shaders->set_count++].handle = *found;
    return VF_OK;
}

static constants constants_of(const vf_launch *launch)
{
    const vf_arguments *given = &launch->arguments;
    constants pushed = {.range = vf_launch_range(launch)};
    memcpy(pushed.integer, given->integer, sizeof given->integer);
    if (launch->precision == VF_PRECISION_F64)
        memcpy(pushed.number.f64, given->number_f64, sizeof given->number_f64);
    else
        memcpy(pushed.number.f32, given->number_f32, sizeof given->number_f32);
    return pushed;
}

/* A launch is cut into equal pieces, which each fit one dispatch and one batch. */
/* Returns the launch with its range in the shader's own work items. */
static vf_launch in_work_items(vf_launch launch)
{
#define PAIRED(id, kernel) [id] = true,
    static const bool is_paired[VF_KERNEL_COUNT] = {VF_PAIRED_KERNELS(PAIRED)};
    if (launch.precision == VF_PRECISION_F16 && is_paired[launch.kernel]) {
        launch.first /= 2;
        launch.end /= 2;
        launch.item_work = 2;
    }
    return launch;
}

vf_status vf_vulkan_shaders_launch(vf_context *context, vf_vulkan_shaders *shaders, vf_queue queue,
                                   const vf_launch *launch)
{
    const vf_launch in_items = in_work_items(*launch);
    launch = &in_items;
    const uint32_t group = launch->setting.block ? launch->setting.block : VF_VULKAN_USUAL_GROUP;
    VkPipelineLayout layout = shaders->layouts[vf_kernel_buffers(launch->kernel)];
    VkPipeline pipeline;
    VkDescriptorSet set;
    VF_TRY(find_pipeline(context, shaders, launch, group, &pipeline));
    VF_TRY(find_set(context, shaders, launch, &set));

    constants pushed = constants_of(launch);
    const uint64_t share = (uint64_t)group * pushed.range.repeat;
    const uint64_t block_work = share * VF_MAX(launch->item_work, 1) *
                                (launch->precision == VF_PRECISION_F64 ? F64_WORK : 1);
    const uint64_t most = VF_MIN(VF_MAX(shaders->stream->max_work / block_work, 1),
                                 shaders->chip->limits.maxComputeWorkGroupCount[0]);
    const uint64_t blocks = vf_launch_blocks(launch, group), pieces = (blocks + most - 1) / most;
    for (uint64_t i = 0; i < pieces; i++) {
        const uint64_t piece = launch->backward ? pieces - 1 - i : i;
        const uint64_t first = blocks * piece / pieces, end = blocks * (piece + 1) / pieces;
        pushed.range.first = (uint32_t)(launch->first + first * share);
        pushed.range.end = (uint32_t)VF_MIN(launch->first + end * share, launch->end);
        VkCommandBuffer commands;
        VF_TRY(vf_vulkan_stream_append(context, shaders->stream, queue, (end - first) * block_work,
                                       &commands));
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0,
                                NULL);
        vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof pushed,
                           &pushed);
        vkCmdDispatch(commands, (uint32_t)(end - first), 1, 1);
    }
    return VF_OK;
}

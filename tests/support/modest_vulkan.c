/* Preloaded, this makes any Vulkan device a GPU with no f64 or f16 and low limits, and holds its
 * user to them. MODEST_GPU is "integrated" or "discrete". */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define EXPORTED __attribute__((visibility("default")))
#define REAL(name) ((PFN_##name)dlsym(dlopen("libvulkan.so.1", RTLD_NOW), #name))

enum { MAX_GROUPS = 37, MAX_RANGE = 1 << 22 };

static unsigned long groups, most_groups, copies;

static void require(int condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "modest: %s\n", what);
        abort();
    }
}

EXPORTED VkResult vkCreateInstance(const VkInstanceCreateInfo *pCreateInfo,
                                   const VkAllocationCallbacks *pAllocator, VkInstance *pInstance)
{
    static int instances;
    require(++instances == 1, "a second instance");
    return REAL(vkCreateInstance)(pCreateInfo, pAllocator, pInstance);
}

EXPORTED void vkGetPhysicalDeviceProperties2(VkPhysicalDevice physicalDevice,
                                             VkPhysicalDeviceProperties2 *pProperties)
{
    REAL(vkGetPhysicalDeviceProperties2)(physicalDevice, pProperties);
    const char *kind = getenv("MODEST_GPU");
    VkPhysicalDeviceProperties *basics = &pProperties->properties;
    basics->deviceType = kind && strcmp(kind, "discrete") == 0
                             ? VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU
                             : VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
    basics->limits.maxComputeWorkGroupCount[0] =
        getenv("MODEST_LONG_DISPATCH") ? 65535 : MAX_GROUPS;
    basics->limits.maxStorageBufferRange = MAX_RANGE;
}

EXPORTED void vkGetPhysicalDeviceFeatures2(VkPhysicalDevice physicalDevice,
                                           VkPhysicalDeviceFeatures2 *pFeatures)
{
    REAL(vkGetPhysicalDeviceFeatures2)(physicalDevice, pFeatures);
    pFeatures->features.shaderFloat64 = VK_FALSE;
    for (VkBaseOutStructure *next = pFeatures->pNext; next; next = next->pNext)
        if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES)
            ((VkPhysicalDeviceVulkan11Features *)next)->storageBuffer16BitAccess = VK_FALSE;
}

/* With MODEST_UNCACHED, as on an AMD APU's larger heap. */
EXPORTED void
vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice physicalDevice,
                                    VkPhysicalDeviceMemoryProperties *pMemoryProperties)
{
    REAL(vkGetPhysicalDeviceMemoryProperties)(physicalDevice, pMemoryProperties);
    for (uint32_t i = 0; i < pMemoryProperties->memoryTypeCount && getenv("MODEST_UNCACHED"); i++)
        pMemoryProperties->memoryTypes[i].propertyFlags &= ~VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
}

EXPORTED VkResult vkCreateComputePipelines(VkDevice device, VkPipelineCache pipelineCache,
                                           uint32_t createInfoCount,
                                           const VkComputePipelineCreateInfo *pCreateInfos,
                                           const VkAllocationCallbacks *pAllocator,
                                           VkPipeline *pPipelines)
{
    return getenv("MODEST_NO_COMPILER")
               ? VK_ERROR_UNKNOWN
               : REAL(vkCreateComputePipelines)(device, pipelineCache, createInfoCount,
                                                pCreateInfos, pAllocator, pPipelines);
}

EXPORTED void vkCmdDispatch(VkCommandBuffer commandBuffer, uint32_t groupCountX,
                            uint32_t groupCountY, uint32_t groupCountZ)
{
    require(groupCountX <= MAX_GROUPS || getenv("MODEST_LONG_DISPATCH"), "a dispatch is too long");
    groups += groupCountX;
    REAL(vkCmdDispatch)(commandBuffer, groupCountX, groupCountY, groupCountZ);
}

EXPORTED void vkCmdCopyBuffer(VkCommandBuffer commandBuffer, VkBuffer srcBuffer, VkBuffer dstBuffer,
                              uint32_t regionCount, const VkBufferCopy *pRegions)
{
    copies++;
    REAL(vkCmdCopyBuffer)(commandBuffer, srcBuffer, dstBuffer, regionCount, pRegions);
}

EXPORTED VkResult vkQueueSubmit(VkQueue queue, uint32_t submitCount, const VkSubmitInfo *pSubmits,
                                VkFence fence)
{
    most_groups = groups > most_groups ? groups : most_groups;
    groups = 0;
    return REAL(vkQueueSubmit)(queue, submitCount, pSubmits, fence);
}

__attribute__((destructor)) static void report(void)
{
    fprintf(stderr, "modest: %lu copies, longest submission %lu\n", copies, most_groups);
}

/* Lists the back ends that voxflow knows, loads them, and reads the user's choice among them. */
#include "backends/registry.h"

#include "backends/fork.h"
#include "base/module.h"
#include "base/text.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    const vf_backend *built_in; /* This is NULL for a module. */
    const char *to_build;       /* Building the module needs this. */
    const char *to_load;        /* The module needs this at run time. */
    /* The module is not linked to this library, which comes with a driver and cannot be in a wheel.
     */
    const char *driver;
} backends[] = {
    {"cuda", NULL, "the CUDA toolkit", "NVIDIA's driver", "libcuda.so.1"},
    {"opencl", NULL, "the OpenCL headers and loader", "an OpenCL loader", "libOpenCL.so.1"},
    {"openacc", NULL, "a compiler for OpenACC", "the compiler's OpenACC library", NULL},
    {"vulkan", NULL, "the Vulkan headers and glslang", "a Vulkan loader", NULL},
    {"cpu", &vf_cpu_backend, NULL, NULL, NULL},
    {"reference", &vf_reference_backend, NULL, NULL, NULL},
};

int vf_registry_count(void)
{
    return (int)VF_COUNT(backends);
}

const char *vf_registry_name(int number)
{
    return backends[number].name;
}

static int find_name(const char *name, size_t length)
{
    for (int i = 0; i < vf_registry_count(); i++)
        if (strlen(backends[i].name) == length && strncmp(name, backends[i].name, length) == 0)
            return i;
    return -1;
}

int vf_registry_find(const char *name)
{
    return find_name(name, strlen(name));
}

static vf_status load_module(vf_context *context, int number, const vf_backend **backend)
{
    const char *name = backends[number].name;
    if (!vf_module_exists(name))
        return VF_FAIL(
            context, VF_DEVICE_FAILURE,
            "voxflow-%s.so is not beside the library; build voxflow from source with %s installed",
            name, backends[number].to_build);
    const char *driver = backends[number].driver;
    if (driver && !dlopen(driver, RTLD_NOW | RTLD_GLOBAL))
        return VF_FAIL(context, VF_DEVICE_FAILURE, "it needs %s (%s)", backends[number].to_load,
                       dlerror());
    const void *found = NULL;
    if (vf_module_load(context, name, "vf_module_backend", &found) != VF_OK)
        return VF_FAIL(context, VF_DEVICE_FAILURE, "it needs %s (%s)", backends[number].to_load,
                       context->message);
    *backend = found;
    if ((*backend)->version != VF_BACKEND_VERSION ||
        strcmp((*backend)->kernels_hash, VF_KERNELS_HASH) != 0)
        return VF_FAIL(context, VF_DEVICE_FAILURE,
                       "voxflow-%s.so belongs to another version of voxflow; build it again", name);
    return vf_fork_claim_driver(context, number);
}

vf_status vf_registry_list(vf_context *context, int number, vf_backend_listing *listing)
{
    *listing =
        (vf_backend_listing){.name = backends[number].name, .backend = backends[number].built_in};
    vf_status status = listing->backend ? VF_OK : load_module(context, number, &listing->backend);
    if (status == VF_OK)
        status = listing->backend->list(context, listing->devices, &listing->device_count);
    if (status != VF_OK)
        return VF_FAIL(context, status, "%s is not available: %s", listing->name, context->message);
    if (listing->devices[0].is_gpu)
        vf_fork_note_gpu();
    return VF_OK;
}

bool vf_registry_is_named(const vf_context *context, int number)
{
    for (const char *item = context->backend;; item += strcspn(item, ",") + 1) {
        if (find_name(item, strcspn(item, ",")) == number)
            return true;
        if (!strchr(item, ','))
            return false;
    }
}

bool vf_registry_wants_auto(const vf_context *context)
{
    return strcmp(context->backend, "auto") == 0;
}

bool vf_registry_wants_all(const vf_context *context)
{
    return strcmp(context->backend, "all") == 0;
}

vf_status vf_context_set_backend(vf_context *context, const char *name, int device)
{
    if (device < VF_DEVICE_HOST)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--device is %d; give a number from `voxflow devices`", device);
    vf_context chosen = *context;
    snprintf(chosen.backend, sizeof chosen.backend, "%s", name ? name : "auto");
    chosen.device = device;
    if (!vf_registry_wants_auto(&chosen) && !vf_registry_wants_all(&chosen) &&
        vf_registry_is_named(&chosen, -1)) {
        char known[128] = "auto";
        for (int i = 0; i < vf_registry_count(); i++)
            vf_text_append(known, sizeof known, ", %s", backends[i].name);
        return VF_FAIL(context, VF_BAD_INPUT, "--backend %s is unknown; choose from %s",
                       chosen.backend, known);
    }
    *context = chosen;
    return VF_OK;
}

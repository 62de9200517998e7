/* Loads the modules that hold the heavier libraries of file formats. */
#ifndef VF_IMAGE_LIBRARIES_LOADING_H
#define VF_IMAGE_LIBRARIES_LOADING_H

#include "base/module.h"

#include <stdio.h>

/* Finds the functions of voxflow-NAME.so, or says that the file at `path` needs `library`. */
static inline vf_status vf_library_load(vf_context *context, const char *name, const char *library,
                                        const char *path, const void **functions)
{
    char symbol[64];
    snprintf(symbol, sizeof symbol, "vf_%s_functions", name);
    if (!vf_module_exists(name))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s is read by %s, which this voxflow was built without; install that "
                       "library's development package and build again",
                       path, library);
    if (vf_module_load(context, name, symbol, functions) != VF_OK)
        return VF_FAIL(context, VF_BAD_INPUT, "%s is read by %s, which cannot be loaded: %s", path,
                       library, context->message);
    return VF_OK;
}

#endif

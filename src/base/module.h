/* Optional parts of the library, loaded on demand. */
#ifndef VF_BASE_MODULE_H
#define VF_BASE_MODULE_H

#include "base/context.h"

/* Whether voxflow-NAME.so lies beside the library. No other folder is ever searched. */
bool vf_module_exists(const char *name);

/* Loads that module, for the life of the process, and finds `symbol` in it. */
vf_status vf_module_load(vf_context *context, const char *name, const char *symbol,
                         const void **address);

#endif

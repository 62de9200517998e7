/* While one study runs within another, a relay passes on only its progress, under a name. */
#ifndef VF_STUDIES_COMMON_RELAY_H
#define VF_STUDIES_COMMON_RELAY_H

#include "base/context.h"

typedef struct {
    vf_listener listener;
    void *user;
    char name[100];
} vf_relay;

/* The relay must not be moved between these two. */
VF_PRINTF(3) void vf_relay_begin(vf_context *context, vf_relay *relay, const char *format, ...);
void vf_relay_end(vf_context *context, const vf_relay *relay);

#endif

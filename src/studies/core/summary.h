/* What a core analysis makes of its parts' results. */
#ifndef VF_STUDIES_CORE_SUMMARY_H
#define VF_STUDIES_CORE_SUMMARY_H

#include "output/json.h"

/* Picks out the main figures, and issues each warning once. The caller frees the result, after a
 * failure too. */
vf_status vf_core_summarise(vf_context *context, const json_t *parts, vf_core_result **made);

typedef struct {
    vf_context *context;
    const char *folder;
    const vf_core_result *result;
} vf_core_output;

/* Writes result.json and report.html, given a vf_core_output. */
vf_status vf_core_output_write(void *user);

#endif

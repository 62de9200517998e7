/* Each part of a core analysis is a study of its own, with a folder of its own. */
#ifndef VF_STUDIES_CORE_PARTS_H
#define VF_STUDIES_CORE_PARTS_H

#include "output/json.h"

typedef struct {
    vf_context *context;
    vf_image *image;
    vf_drain_options drainage; /* Its axis is set, and its sample is every part's. */
    bool has_tensor;
} vf_core_plan;

typedef struct {
    const char *name;        /* This names its folder, and its key in the JSON. */
    const char *result_file; /* It is in that folder. */
    /* Every rank calls it. It leaves the result in that file on VF_OK and VF_NOT_CONVERGED. */
    vf_status (*run)(const vf_core_plan *plan, const char *folder);
    bool needs_axis, needs_fluids; /* Its result depends on these settings. */
} vf_core_part;

enum { VF_CORE_PARTS = 6 };
extern const vf_core_part vf_core_parts[VF_CORE_PARTS];

#endif

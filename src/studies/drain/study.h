/* What the parts of a drainage study share. */
#ifndef VF_STUDIES_DRAIN_STUDY_H
#define VF_STUDIES_DRAIN_STUDY_H

#include "backends/device.h"
#include "studies/common/out_folder.h"
#include "studies/common/pore_maps.h"

typedef struct {
    vf_context *context;
    vf_drain_options options;
    int axis;
    vf_pore_space space;
    /* The first rank alone has these; models/capillary/invasion.h says what they hold. */
    vf_bit_planes drainage, imbibition;
    /* These squared radii are in cells. The first is critical, and no pore holds the second. */
    uint32_t throat2, beyond2;
    vf_device *device; /* There is one only for relative permeabilities. */
    vf_out_folder folder;
    vf_drain_result *result;
} vf_drain_study;

static inline vf_pore_maps vf_drain_maps(const vf_drain_study *study)
{
    return (vf_pore_maps){&study->space,
                          {"drainage", "imbibition"},
                          .squares = {&study->drainage, &study->imbibition}};
}

/* Every rank calls these two. The first lists the states, and the second solves some of them. */
vf_status vf_drain_find_curves(vf_drain_study *study);
vf_status vf_drain_solve_states(vf_drain_study *study);

/* Fits the exponents to the states that were solved. */
void vf_drain_fit(vf_drain_result *result);

/* The first rank writes all of the folder's files. */
vf_status vf_drain_output_write(void *user);

#endif

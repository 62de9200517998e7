/* A gauge sums the flow and the density over a set of cells, with weights, on the device. */
#ifndef VF_MODELS_FLOW_GAUGES_H
#define VF_MODELS_FLOW_GAUGES_H

#include "models/flow/solver.h"

typedef struct {
    uint32_t cell;
    uint16_t gauge;
    uint8_t normal; /* The flow is along this axis, which is the same throughout a gauge. */
    double flow_weight, density_weight;
} vf_gauge_member;

typedef struct {
    double flow, density;
    double carried; /* This is the flow times the solver's warmth. */
} vf_gauge_reading;

typedef struct {
    vf_solver *solver;
    size_t count;
    vf_buffer members, weights, normals, sums;
    uint16_t *gauge_of_item;
    double *partial_sums;
} vf_gauges;

/* The members are this rank's, and those of a gauge stand together. The caller frees the gauges,
 * after a failure too, and before the solver. Freeing zeroed ones does nothing. */
vf_status vf_gauges_create(vf_solver *solver, size_t count, const vf_gauge_member *members,
                           size_t member_count, vf_gauges *gauges);
void vf_gauges_free(vf_gauges *gauges);

/* Every rank calls this, after an even number of steps, and gets the sums over all ranks. */
vf_status vf_gauges_read(const vf_gauges *gauges, vf_gauge_reading *readings);

#endif

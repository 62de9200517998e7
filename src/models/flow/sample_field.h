/* Brings the velocity and pressure of a flow to the host. */
#ifndef VF_MODELS_FLOW_SAMPLE_FIELD_H
#define VF_MODELS_FLOW_SAMPLE_FIELD_H

#include "fields/host_field.h"
#include "fields/slices.h"
#include "models/flow/solver.h"

/* A scale turns lattice values into the field's. The body force along `axis`, unless that is
 * negative, turns into a pressure that falls to zero at the far end. */
typedef struct {
    int axis;
    double velocity, pressure; /* These multiply the lattice values. */
    vf_contents contents;
    double datum; /* This is added to the pressure. */
} vf_field_scale;

/* Finds the state of one cell from the values that vf_slices_read() gave. */
void vf_slices_state(const vf_solver *solver, const vf_slices *slices, const void *values,
                     uint64_t cell, double state[VF_STATE_VALUES]);

/* Every rank calls this, after an even number of steps. The field must not be moved, and the caller
 * frees it, after a failure too. */
vf_status vf_field_take(vf_solver *solver, const vf_part *pores, vf_field_scale scale,
                        vf_field *field);

#endif

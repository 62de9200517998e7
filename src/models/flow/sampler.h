/* Reads the state of the flow at a fixed list of voxels, wherever they are held. */
#ifndef VF_MODELS_FLOW_SAMPLER_H
#define VF_MODELS_FLOW_SAMPLER_H

#include "models/flow/solver.h"

typedef struct {
    double state[VF_STATE_VALUES];
    double is_fluid; /* This is 1 in the fluid. Elsewhere it is 0, and so is the state. */
} vf_reading;
#define VF_READING_VALUES (sizeof(vf_reading) / sizeof(double))

typedef struct {
    vf_solver *solver;
    uint64_t count;
    vf_buffer cells, device_states;
    uint64_t *places; /* This rank's cells have these places in the list of voxels. */
    double *states;
} vf_sampler;

/* The solver must have started. A voxel may lie outside the whole. The caller frees the sampler,
 * after a failure too, and before the solver. Freeing a zeroed one does nothing. */
vf_status vf_sampler_create(vf_solver *solver, const int64_t (*voxels)[3], uint64_t count,
                            vf_sampler *sampler);
void vf_sampler_free(vf_sampler *sampler);

/* Every rank calls this, after an even number of steps, and gets every sample. */
vf_status vf_sampler_read(const vf_sampler *sampler, vf_reading *samples);

#endif

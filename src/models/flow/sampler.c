/* Reads the state of the flow at a fixed list of voxels. */
#include "models/flow/sampler.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static vf_status list_cells(vf_sampler *sampler, const int64_t (*voxels)[3], uint32_t *cells)
{
    vf_solver *solver = sampler->solver;
    const vf_part *pores = solver->domain->pores;
    uint32_t own = 0;
    for (uint64_t i = 0; i < sampler->count; i++) {
        int64_t at[3];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = voxels[i][axis] - pores->own.begin[axis];
        if (vf_extent_holds(&pores->own, voxels[i]) && vf_mask_get(&pores->mask, at)) {
            sampler->places[own] = i;
            cells[own++] = vf_cells_at(&solver->domain->numbers, at);
        }
    }
    const uint64_t values = (uint64_t)VF_STATE_VALUES * own;
    VF_TRY(VF_ALLOCATE(solver->device->context, sampler->states, values, "the probes"));
    VF_TRY(vf_solver_allocate(solver, VF_ELEMENT_INDEX, own, cells, &sampler->cells));
    return vf_solver_allocate(solver, vf_element_scalar(solver->precision), values, NULL,
                              &sampler->device_states);
}

vf_status vf_sampler_create(vf_solver *solver, const int64_t (*voxels)[3], uint64_t count,
                            vf_sampler *sampler)
{
    *sampler = (vf_sampler){solver, .count = count};
    uint32_t *cells = NULL;
    VF_TRY(VF_ALLOCATE(solver->device->context, sampler->places, count, "the probes"));
    VF_TRY(VF_ALLOCATE(solver->device->context, cells, count, "the probes"));
    const vf_status status = list_cells(sampler, voxels, cells);
    free(cells);
    return status;
}

void vf_sampler_free(vf_sampler *sampler)
{
    vf_buffer_free(&sampler->cells);
    vf_buffer_free(&sampler->device_states);
    free(sampler->places);
    free(sampler->states);
    *sampler = (vf_sampler){0};
}

vf_status vf_sampler_read(const vf_sampler *sampler, vf_reading *samples)
{
    const vf_solver *solver = sampler->solver;
    vf_device *device = solver->device;
    const vf_launch launch = VF_LAUNCH(
        VF_KERNEL_PROBE, solver->precision, (uint32_t)sampler->cells.count,
        &(vf_probe_arguments){vf_solver_state(solver), &sampler->cells, &sampler->device_states});
    VF_TRY(vf_device_launch(device, &launch));
    VF_TRY(vf_buffer_read_values(&sampler->device_states, 0, sampler->device_states.count,
                                 sampler->states));
    memset(samples, 0, sampler->count * sizeof *samples);
    for (uint64_t i = 0; i < launch.end; i++) {
        vf_reading *sample = &samples[sampler->places[i]];
        memcpy(sample->state, sampler->states + VF_STATE_VALUES * i, sizeof sample->state);
        sample->is_fluid = 1;
    }
    return vf_comm_sum(device->context, (double *)samples, VF_READING_VALUES * sampler->count);
}

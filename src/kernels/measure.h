/* Reads the flow without changing it, after an even number of steps. */
#ifndef VF_KERNELS_MEASURE_H
#define VF_KERNELS_MEASURE_H

#include "kernels/step.h"

VF_FN void vf_state_read(vf_args args, uint cell, VF_OUT real state[VF_STATE_VALUES])
{
    real f[VF_Q];
    vf_own_read(args, cell, f);
    const vf_fluid fluid = vf_fluid_of(args);
    vf_state_of(f, fluid.force, state);
}

/* Turns a state into its departure from a running mean, and moves the mean a share of that way. */
VF_FN void vf_mean_follow(vf_args args, uint item, VF_INOUT real state[VF_STATE_VALUES])
{
    VF_UNROLL
    for (int i = 0; i < VF_STATE_VALUES; i++) {
        const real mean =
            vf_flag(args, VF_FLAG_AFRESH) ? state[i] : VF_LOAD(args, VF_BUFFER_MEANS + i, item);
        state[i] -= mean;
        VF_STORE(args, VF_BUFFER_MEANS + i, item,
                 mean + VF_NUMBER(args, VF_NUMBER_SHARE) * state[i]);
    }
}

VF_FN void vf_kernel_average(vf_args args, uint cell)
{
    real state[VF_STATE_VALUES];
    vf_state_read(args, cell, state);
    vf_mean_follow(args, cell, state);
}

/* Each of `items` work items walks a stretch of groups and writes its own sums, so no target needs
 * atomics, shuffles or f64; the host finishes in double. */
VF_STRUCT(vf_stretch)
{
    uint first, end; /* of the cells, which are VF_GROUP apart */
};

VF_FN vf_stretch vf_stretch_of(vf_args args, uint item)
{
    const uint items = VF_INTEGER(args, VF_INTEGER_ITEMS);
    const uint cells = VF_INTEGER(args, VF_INTEGER_CELLS);
    const uint span = (cells + items - 1U) / items * VF_GROUP;
    vf_stretch stretch;
    stretch.first = item / VF_GROUP * span + item % VF_GROUP;
    stretch.end = stretch.first + span < cells ? stretch.first + span : cells;
    return stretch;
}

/* The sum and the largest of the squared speeds, and the sum of ρ − 1. */
VF_FN void vf_kernel_tally(vf_args args, uint item)
{
    const vf_stretch stretch = vf_stretch_of(args, item);
    real sum = VF_EMPTY_SUM, largest = VF_EMPTY_SUM, mass = VF_EMPTY_SUM;
    for (uint cell = stretch.first; cell < stretch.end; cell += VF_GROUP) {
        real state[VF_STATE_VALUES];
        vf_prefetch_own(args, cell);
        vf_state_read(args, cell, state);
        const real squared = state[0] * state[0] + state[1] * state[1] + state[2] * state[2];
        sum += squared;
        largest = VF_LARGER(largest, squared);
        mass += state[VF_STATE_DENSITY];
    }
    VF_STORE(args, VF_BUFFER_TOTALS, item, sum);
    VF_STORE(args, VF_BUFFER_TOTALS, VF_INTEGER(args, VF_INTEGER_ITEMS) + item, largest);
    VF_STORE(args, VF_BUFFER_TOTALS, 2U * VF_INTEGER(args, VF_INTEGER_ITEMS) + item, mass);
}

#ifndef VF_VECTOR_BYTES
VF_FN void vf_kernel_probe(vf_args args, uint item)
{
    scalar state[VF_STATE_VALUES];
    vf_state_read(args, VF_LOAD_INDEX(args, VF_BUFFER_LIST, item), state);
    VF_UNROLL
    for (int i = 0; i < VF_STATE_VALUES; i++)
        VF_STORE(args, VF_BUFFER_TOTALS, item * VF_CAST(uint, VF_STATE_VALUES) + VF_CAST(uint, i),
                 state[i]);
}
#endif

#endif

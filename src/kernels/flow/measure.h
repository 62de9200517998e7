/* Reads the flow, after an even number of steps. */
#ifndef VF_KERNELS_FLOW_MEASURE_H
#define VF_KERNELS_FLOW_MEASURE_H

#include "kernels/flow/step.h"

VF_FN void vf_state_read(vf_args args, uint cell, VF_OUT real state[VF_STATE_VALUES])
{
    real f[VF_Q], force[3];
    vf_own_read(args, cell, f);
    vf_force_of(args, force);
    vf_state_of(f, force, state);
}

/* Replaces the cell's first four populations by its state, which ends the flow. */
VF_FN void vf_kernel_states_from_populations(vf_args args, uint cell)
{
    real state[VF_STATE_VALUES];
    vf_state_read(args, cell, state);
    VF_UNROLL
    for (int i = 0; i < VF_STATE_VALUES; i++)
        VF_WRITE(args, vf_buffer_of(i), VF_OWN_SLOT(args, i, cell), state[i]);
}

/* Turns a state into its departure from a running mean, and moves the mean a share of that way.
 * The mean is in four buffers from `means` on. One that `begins` takes the state as it is. */
VF_FN void vf_mean_follow(vf_args args, int means, uint item, bool begins, scalar share,
                          VF_INOUT real state[VF_STATE_VALUES])
{
    VF_UNROLL
    for (int i = 0; i < VF_STATE_VALUES; i++) {
        const real mean = begins ? state[i] : VF_LOAD(args, means + i, item);
        state[i] -= mean;
        VF_STORE(args, means + i, item, mean + share * state[i]);
    }
}

VF_FN void vf_kernel_average(vf_args args, uint cell)
{
    real state[VF_STATE_VALUES];
    vf_state_read(args, cell, state);
    vf_mean_follow(args, VF_AVERAGE_MEANS, cell, VF_INTEGER(args, VF_AVERAGE_BEGINS_MEANS) != 0U,
                   VF_NUMBER(args, VF_AVERAGE_MEAN_SHARE), state);
}

/* Each of `items` work items walks a stretch of groups and writes its own sums, so no target needs
 * atomics, shuffles or f64; the host finishes in double. A processor's core keeps to one part of
 * the cells. A GPU's threads move through them together, since they share a cache. */
VF_STRUCT(vf_stretch)
{
    uint first, end, step;
};

VF_FN vf_stretch vf_stretch_of(vf_args args, uint item, uint items)
{
    const uint cells = VF_INTEGER(args, VF_STATE_CELLS);
    vf_stretch stretch;
#ifdef VF_VECTOR_BYTES
    const uint span = (cells + items - 1U) / items * VF_GROUP;
    stretch.first = item / VF_GROUP * span + item % VF_GROUP;
    stretch.end = stretch.first + span < cells ? stretch.first + span : cells;
    stretch.step = VF_GROUP;
#else
    stretch.first = item;
    stretch.end = cells;
    stretch.step = items;
#endif
    return stretch;
}

VF_FN void vf_kernel_tally(vf_args args, uint item)
{
    const uint items = VF_INTEGER(args, VF_TALLY_ITEMS);
    const vf_stretch stretch = vf_stretch_of(args, item, items);
    real sum = VF_EMPTY_SUM, largest = VF_EMPTY_SUM, states[VF_STATE_VALUES];
    VF_UNROLL
    for (int i = 0; i < VF_STATE_VALUES; i++)
        states[i] = VF_EMPTY_SUM;
    for (uint cell = stretch.first; cell < stretch.end; cell += stretch.step) {
        real state[VF_STATE_VALUES];
        vf_prefetch_own(args, cell);
        vf_state_read(args, cell, state);
        const real squared = state[0] * state[0] + state[1] * state[1] + state[2] * state[2];
        sum += squared;
        largest = VF_LARGER(largest, squared);
        VF_UNROLL
        for (int i = 0; i < VF_STATE_VALUES; i++)
            states[i] += state[i];
    }
    VF_STORE(args, VF_TALLY_TOTALS, item, sum);
    VF_STORE(args, VF_TALLY_TOTALS, items + item, largest);
    VF_UNROLL
    for (int i = 0; i < VF_STATE_VALUES; i++)
        VF_STORE(args, VF_TALLY_TOTALS, (2U + VF_CAST(uint, i)) * items + item, states[i]);
}

#ifndef VF_VECTOR_BYTES
VF_FN void vf_kernel_probe(vf_args args, uint item)
{
    scalar state[VF_STATE_VALUES];
    vf_state_read(args, VF_LOAD_INDEX(args, VF_PROBE_POINTS, item), state);
    VF_UNROLL
    for (int i = 0; i < VF_STATE_VALUES; i++)
        VF_STORE(args, VF_PROBE_STATES, item * VF_CAST(uint, VF_STATE_VALUES) + VF_CAST(uint, i),
                 state[i]);
}

VF_FN void vf_kernel_gauge(vf_args args, uint item)
{
    const uint normal = VF_LOAD_INDEX(args, VF_GAUGE_NORMALS, item);
    scalar flow = VF_EMPTY_SUM, density = VF_EMPTY_SUM, carried = VF_EMPTY_SUM;
    VF_ROLLED
    for (uint i = item * VF_GAUGE_CELLS; i < (item + 1U) * VF_GAUGE_CELLS; i++) {
        const uint cell = VF_LOAD_INDEX(args, VF_GAUGE_MEMBERS, i);
        scalar state[VF_STATE_VALUES];
        vf_state_read(args, cell, state);
        const scalar through =
            VF_LOAD(args, VF_GAUGE_WEIGHTS, 2U * i) * (normal == 0U   ? state[0]
                                                       : normal == 1U ? state[1]
                                                                      : state[2]);
        flow += through;
        density += VF_LOAD(args, VF_GAUGE_WEIGHTS, 2U * i + 1U) * state[VF_STATE_DENSITY];
        if (VF_INTEGER(args, VF_GAUGE_HAS_WARMTH) != 0U)
            carried += through * VF_LOAD(args, VF_GAUGE_WARMTH, cell);
    }
    VF_STORE(args, VF_GAUGE_SUMS, VF_GAUGE_VALUES * item, flow);
    VF_STORE(args, VF_GAUGE_SUMS, VF_GAUGE_VALUES * item + 1U, density);
    VF_STORE(args, VF_GAUGE_SUMS, VF_GAUGE_VALUES * item + 2U, carried);
}
#endif

#endif

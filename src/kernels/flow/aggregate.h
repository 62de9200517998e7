/* These kernels measure how the aggregates' flow changes, and correct their pressures. They are the
 * device's part of models/flow/steady/residual.h. */
#ifndef VF_KERNELS_FLOW_AGGREGATE_H
#define VF_KERNELS_FLOW_AGGREGATE_H

#include "kernels/flow/measure.h"

VF_FN real vf_density_correction(vf_args args, uint cell)
{
    const vf_index aggregate = VF_LOAD_INDEX(args, VF_CORRECTION_AGGREGATE_OF, cell);
    return VF_NUMBER(args, VF_CORRECTION_DENSITY) *
           VF_GATHER(args, VF_CORRECTION_PRESSURES, aggregate);
}

/* Takes an even step that first adds its aggregate's correction to each cell's density. */
VF_FN void vf_step_corrected(vf_args args, uint cell, int model)
{
    cell += vf_scout_even(args, cell);
    vf_step_even_adding(args, cell, model, vf_density_correction(args, cell));
}

/* Adds the correction and scales the velocity, without taking a step. */
VF_FN void vf_adjust(vf_args args, uint cell, int model)
{
    const real density = vf_density_correction(args, cell);
    real f[VF_Q], velocity[3];
    vf_prefetch_own(args, cell);
    vf_own_read(args, cell, f);
    vf_fluid fluid = vf_fluid_of(args);
    if (model == VF_BRINKMAN)
        fluid = vf_dragged_fluid_of(args, cell, f, velocity);
    vf_rescale_stokes(f, fluid, VF_NUMBER(args, VF_CORRECTION_VELOCITY_RATIO));
    VF_UNROLL
    for (int q = 0; q < VF_Q; q++)
        f[q] += vf_weight(q) * density;
    vf_own_write(args, cell, f);
}

VF_FN void vf_kernel_corrected_even(vf_args args, uint cell)
{
    vf_step_corrected(args, cell, VF_STOKES);
}

VF_FN void vf_kernel_adjust(vf_args args, uint cell)
{
    vf_adjust(args, cell, VF_STOKES);
}

#ifndef VF_VECTOR_BYTES
/* An aggregate's shares take its members in turn, so that a GPU's threads read neighbouring
 * cells together. */
VF_FN void vf_kernel_share_moments(vf_args args, uint item)
{
    const uint shares = VF_INTEGER(args, VF_SHARE_MOMENTS_SHARES);
    const uint aggregate = VF_INTEGER(args, VF_SHARE_MOMENTS_FIRST) + item / shares;
    const uint end = VF_LOAD_INDEX(args, VF_SHARE_MOMENTS_STARTS, aggregate + 1U);
    scalar sum[VF_STATE_VALUES];
    VF_UNROLL
    for (int i = 0; i < VF_STATE_VALUES; i++)
        sum[i] = VF_EMPTY_SUM;
    for (uint at = VF_LOAD_INDEX(args, VF_SHARE_MOMENTS_STARTS, aggregate) + item % shares;
         at < end; at += shares) {
        scalar state[VF_STATE_VALUES];
        vf_state_read(args, VF_LOAD_INDEX(args, VF_SHARE_MOMENTS_MEMBERS, at), state);
        VF_UNROLL
        for (int i = 0; i < VF_STATE_VALUES; i++)
            sum[i] += state[i];
    }
    VF_UNROLL
    for (int i = 0; i < VF_STATE_VALUES; i++)
        VF_STORE(args, VF_SHARE_MOMENTS_SUMS + i, item, sum[i]);
}

/* Finds the momentum and the mass that flow has brought to an aggregate since the last launch. */
VF_FN void vf_kernel_residuals(vf_args args, uint item)
{
    const uint shares = VF_INTEGER(args, VF_RESIDUALS_SHARES);
    const uint aggregate = VF_INTEGER(args, VF_RESIDUALS_FIRST) + item;
    scalar now[VF_STATE_VALUES], gain[VF_STATE_VALUES];
    VF_UNROLL
    for (int i = 0; i < VF_STATE_VALUES; i++) {
        now[i] = VF_EMPTY_SUM;
        for (uint share = 0U; share < shares; share++)
            now[i] += VF_LOAD(args, VF_RESIDUALS_SUMS + i, item * shares + share);
        gain[i] = now[i] - VF_LOAD(args, VF_RESIDUALS_MOMENTS + i, aggregate);
        VF_STORE(args, VF_RESIDUALS_MOMENTS + i, aggregate, now[i]);
    }
    const scalar volume = VF_LOAD(args, VF_RESIDUALS_VOLUMES, aggregate);
    const scalar mass =
        gain[VF_STATE_DENSITY] - volume * VF_NUMBER(args, VF_RESIDUALS_DENSITY) *
                                     VF_LOAD(args, VF_RESIDUALS_PRESSURES, aggregate);
    const scalar kinetic = (gain[0] * gain[0] + gain[1] * gain[1] + gain[2] * gain[2]) / volume;
    const scalar depth_square = VF_LOAD(args, VF_RESIDUALS_DEPTH_SQUARES, aggregate) / volume;
    VF_STORE(args, VF_RESIDUALS_MASS_GAINS, aggregate, mass);
    VF_STORE(args, VF_RESIDUALS_VISCOUS_TERMS, aggregate, depth_square * kinetic);
    const scalar drift =
        VF_NUMBER(args, VF_RESIDUALS_DRIFT_RATE) * depth_square * VF_SQRT(kinetic * volume);
    const scalar momentum = VF_SQRT(now[0] * now[0] + now[1] * now[1] + now[2] * now[2]);
    VF_STORE(args, VF_RESIDUALS_DRIFTS, aggregate,
             drift > 0 ? drift * (drift / (drift + momentum)) : drift);
    VF_STORE(args, VF_RESIDUALS_ENERGIES, aggregate, kinetic + mass * mass / (3 * volume));
}
#endif

#endif

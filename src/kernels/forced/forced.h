/* The steps of a flow in which each cell has its own force. */
#ifndef VF_KERNELS_FORCED_FORCED_H
#define VF_KERNELS_FORCED_FORCED_H

#include "kernels/flow/step.h"

VF_FN void vf_kernel_forced_navier_stokes_even(vf_args args, uint cell)
{
    vf_step_even_item(args, cell, VF_FORCED + VF_NAVIER_STOKES);
}

VF_FN void vf_kernel_forced_navier_stokes_odd(vf_args args, uint cell)
{
    vf_step_odd(args, cell + vf_scout_odd(args, cell), VF_FORCED + VF_NAVIER_STOKES);
}

VF_FN void vf_kernel_forced_regularised_even(vf_args args, uint cell)
{
    vf_step_even_item(args, cell, VF_FORCED + VF_REGULARISED);
}

VF_FN void vf_kernel_forced_regularised_odd(vf_args args, uint cell)
{
    vf_step_odd(args, cell + vf_scout_odd(args, cell), VF_FORCED + VF_REGULARISED);
}

/* All that reads a flow knows only of the uniform force. So half of a cell's own is added to its
 * momentum after a stretch of steps, and taken off again before the next. */
VF_FN void vf_kernel_kick(vf_args args, uint cell)
{
    real f[VF_Q], general[3], force[3];
    vf_own_read(args, cell, f);
    const bool adds = VF_INTEGER(args, VF_FORCED_KICKS_FORWARD) != 0U;
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++)
        general[axis] = force[axis] = VF_SPREAD(VF_NUMBER(args, VF_STATE_FORCE + axis));
    if (adds) {
        vf_forces_add(args, cell, f, force);
        VF_UNROLL
        for (int axis = 0; axis < 3; axis++)
            force[axis] -= general[axis];
    } else {
        real state[VF_STATE_VALUES], spin[3], velocity[3];
        vf_state_of(f, general, state);
        vf_forces_load(args, cell, force, spin);
        VF_UNROLL
        for (int axis = 0; axis < 3; axis++)
            velocity[axis] = state[axis];
        vf_coriolis_add(spin, velocity, force);
    }
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++)
        f[q] += vf_ratio(adds ? 3 : -3, 2) * vf_weight(q) * vf_along(q, force);
    vf_own_write(args, cell, f);
}

#endif

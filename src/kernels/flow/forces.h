/* Gives a cell its own force, from buoyancy and from a frame that turns. */
#ifndef VF_KERNELS_FLOW_FORCES_H
#define VF_KERNELS_FLOW_FORCES_H

#include "kernels/lattice/storage.h"
#include "physics/frame.h"

/* Gives the buoyancy and the frame's spin. */
VF_FN void vf_forces_load(vf_args args, uint cell, VF_OUT real force[3], VF_OUT real spin[3])
{
    real warmth = VF_EMPTY_SUM;
    if (VF_INTEGER(args, VF_FORCED_HAS_WARMTH) != 0U)
        warmth = VF_LOAD(args, VF_FORCED_WARMTH, cell);
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        force[axis] = VF_SCALARS(args, VF_FORCED_FACTORS)[axis] * warmth;
        spin[axis] = VF_SPREAD(VF_SCALARS(args, VF_FORCED_FACTORS)[3 + axis]);
    }
}

/* Adds the cell's own force to the uniform one, before a collision. */
VF_FN void vf_forces_add(vf_args args, uint cell, const real f[VF_Q], VF_INOUT real force[3])
{
    const vf_moments m = vf_moments_of(f);
    real buoyancy[3], spin[3], velocity[3];
    vf_forces_load(args, cell, buoyancy, spin);
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        force[axis] += buoyancy[axis];
        velocity[axis] = m.momentum[axis] + vf_ratio(1, 2) * force[axis];
    }
    vf_coriolis_turn(spin, velocity);
    vf_coriolis_add(spin, velocity, force);
}

#endif

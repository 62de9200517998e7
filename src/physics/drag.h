/* A cell of unresolved pores, with the permeability K, drags on the fluid with the force −νu/K
 * (Brinkman). Its resistance is 1/K. */
#ifndef VF_PHYSICS_DRAG_H
#define VF_PHYSICS_DRAG_H

#include "physics/collision.h"

/* Returns the fluid that collides in a cell with this resistance, and gives the cell's velocity.
 * The drag is taken at that velocity, which includes half of it, so any resistance is stable.
 *
 * At Λ = 3/16, the lattice's own error takes ν/8K from the viscosity of such a cell, and a tight
 * one would leak. So it gets that much more, at the same Λ. As K falls, it becomes a wall. */
VF_FN vf_fluid vf_fluid_with_drag(vf_fluid fluid, const real f[VF_Q], scalar viscosity,
                                  real resistance, VF_OUT real velocity[3])
{
    const scalar half_of = vf_ratio(1, 2);
    const vf_moments m = vf_moments_of(f);
    const real drag = viscosity * resistance;
    const real even_time = 3 * viscosity + vf_ratio(3, 8) * drag;
    const real kept = 1 / (1 + half_of * drag);
    fluid.relaxation_even = 1 / (even_time + half_of);
    fluid.relaxation_odd = even_time / (vf_ratio(3, 16) + half_of * even_time);
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        velocity[axis] = kept * (m.momentum[axis] + half_of * fluid.force[axis]);
        fluid.force[axis] -= drag * velocity[axis];
    }
    return fluid;
}

#endif

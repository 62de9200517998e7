/* Density and velocity of a cell, and the populations that have them.
 *
 * Populations are held less their rest weights, f − w, so that slow flow keeps its digits in f32.
 * Everything is in lattice units. */
#ifndef VF_PHYSICS_MOMENTS_H
#define VF_PHYSICS_MOMENTS_H

#include "physics/lattice.h"

VF_STRUCT(vf_moments)
{
    real excess_density; /* ρ − 1 */
    real momentum[3];    /* Σ c f, without the half force */
};

VF_FN vf_moments vf_moments_of(const real f[VF_Q])
{
    vf_moments m;
    m.excess_density = f[0];
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++)
        m.momentum[axis] = VF_EMPTY_SUM;
    VF_UNROLL
    for (int q = 1; q < VF_Q; q += 2) {
        m.excess_density += f[q] + f[q + 1];
        VF_UNROLL
        for (int axis = 0; axis < 3; axis++)
            m.momentum[axis] =
                vf_add_signed(m.momentum[axis], vf_velocity(q, axis), f[q] - f[q + 1]);
    }
    return m;
}

/* Σ before[opposite q] × after[q] / w over a collision: the energy of the pressure less that of the
 * motion. Stokes flow is self-adjoint in this pairing, so the rate at which its total changes is,
 * to first order, 6 g times the error of the total velocity along a force g. */
VF_FN real vf_pairing(const real before[VF_Q], const real after[VF_Q])
{
    real sum = VF_EMPTY_SUM;
    VF_UNROLL
    for (int q = 0; q < VF_Q; q++)
        sum += 1 / vf_weight(q) * before[vf_opposite(q)] * after[q];
    return sum;
}

/* Population q of a fluid at rest, before its collision. The velocity includes half the force, so
 * the momentum is minus that half. Any other start excites a mode of period two that never decays.
 */
VF_FN real vf_population_at_rest(int q, const real force[3])
{
    return vf_ratio(-3, 2) * vf_weight(q) * vf_along(q, force);
}

#endif

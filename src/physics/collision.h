/* This is the two-relaxation-time collision (Ginzburg), with a body force after Guo. */
#ifndef VF_PHYSICS_COLLISION_H
#define VF_PHYSICS_COLLISION_H

#include "physics/moments.h"

VF_STRUCT(vf_fluid)
{
    real relaxation_even; /* This rate relaxes f[q] + f[opposite], and sets the viscosity. */
    real relaxation_odd;  /* This rate relaxes f[q] − f[opposite], and sets where walls lie. */
    scalar eddy_factor;   /* Only the regularised collision uses this. */
    real force[3];
};

/* Relaxes `f` in place and gives the cell's velocity. Without `inertia` the equilibrium is linear,
 * which is Stokes flow. With it, it is He and Luo's for incompressible Navier-Stokes flow. */
VF_FN void vf_collide_trt(VF_INOUT real f[VF_Q], vf_fluid fluid, bool inertia,
                          VF_OUT real velocity[3])
{
    const scalar half_of = vf_ratio(1, 2);
    const vf_moments m = vf_moments_of(f);

    /* Equilibrium and force together add w (isotropic + (c·u)(c·stress)) to the even part of a
     * pair, and w c·drive to its odd part. */
    real isotropic = fluid.relaxation_even * m.excess_density;
    real drive[3], stress[3];
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        drive[axis] = 3 * (fluid.relaxation_odd * m.momentum[axis] + fluid.force[axis]);
        stress[axis] = vf_ratio(9, 2) * (fluid.relaxation_even * m.momentum[axis] +
                                         (2 - half_of * fluid.relaxation_even) * fluid.force[axis]);
        velocity[axis] = m.momentum[axis] + half_of * fluid.force[axis];
        if (inertia)
            isotropic -= vf_ratio(1, 3) * velocity[axis] * stress[axis];
    }

    real mass_moved = VF_EMPTY_SUM;
    VF_UNROLL
    for (int q = 1; q < VF_Q; q += 2) {
        real target = isotropic;
        if (inertia)
            target += vf_along(q, velocity) * vf_along(q, stress);
        /* Only the pair's sum and difference are used, as in the moments: it halves
         * the registers. */
        const real sum = f[q] + f[q + 1], difference = f[q] - f[q + 1];
        const real gain = vf_weight(q) * target - half_of * fluid.relaxation_even * sum;
        const real even = half_of * sum + gain;
        const real odd =
            vf_weight(q) * vf_along(q, drive) + half_of * (1 - fluid.relaxation_odd) * difference;
        f[q] = even + odd;
        f[q + 1] = even - odd;
        mass_moved += gain;
    }
    /* Rounded weights do not sum to one. Taking the rest population from the balance keeps that
     * from leaking mass at every step. */
    f[0] -= 2 * mass_moved;
}

/* Multiplies the velocity of Stokes flow by `ratio`, at the same pressure and stress. If the
 * viscosity is then divided by it, at the same force and Λ, a steady flow stays steady.
 *
 * Half-way through a collision, the even part holds the pressure and the stress, which stay as they
 * are, and the odd part holds the velocity, which scales. Of the collision's change it is the other
 * way round: the even part is a strain rate, and the odd part a force. */
VF_FN void vf_rescale_stokes(VF_INOUT real f[VF_Q], vf_fluid fluid, scalar ratio)
{
    real after[VF_Q], velocity[3];
    VF_UNROLL
    for (int q = 0; q < VF_Q; q++)
        after[q] = f[q];
    vf_collide_trt(after, fluid, false, velocity);
    const scalar share = (ratio - 1) * vf_ratio(1, 2);
    f[0] += share * (f[0] - after[0]);
    VF_UNROLL
    for (int q = 1; q < VF_Q; q += 2) {
        const real forward = f[q] - after[q + 1], backward = f[q + 1] - after[q];
        f[q] += share * forward;
        f[q + 1] += share * backward;
    }
}

#endif

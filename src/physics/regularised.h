/* This is the recursive regularised collision (Malaspinas, 2015) with Smagorinsky's eddy viscosity,
 * for flows that the grid does not resolve. A cell keeps its density, momentum and shear stress,
 * and its populations are built anew from those. The stress's trace is dropped, which damps
 * sound. */
#ifndef VF_PHYSICS_REGULARISED_H
#define VF_PHYSICS_REGULARISED_H

#include "physics/collision.h"

/* A symmetric tensor is its diagonal, and for each axis the entry of the two other axes. */
VF_STRUCT(vf_stress)
{
    real normal[3], shear[3];
};

/* Returns the first of the four directions in the plane across an axis. They are (+, +), (−, −),
 * (+, −) and (−, +). */
VF_FN int vf_plane_direction(int axis)
{
    return 15 - 4 * axis;
}

/* Returns the part of the momentum flux that is neither equilibrium nor force, less its trace. */
VF_FN vf_stress vf_stress_of(const real f[VF_Q], const real u[3], const real force[3])
{
    vf_stress s;
    real plane_mass[3], trace = VF_EMPTY_SUM;
    VF_UNROLL
    for (int k = 0; k < 3; k++) {
        const int q = vf_plane_direction(k), a = (k + 1) % 3, b = (k + 2) % 3;
        const real alike = f[q] + f[q + 1], unlike = f[q + 2] + f[q + 3];
        plane_mass[k] = alike + unlike;
        s.shear[k] =
            alike - unlike - u[a] * u[b] + vf_ratio(1, 2) * (u[a] * force[b] + u[b] * force[a]);
    }
    VF_UNROLL
    for (int k = 0; k < 3; k++) {
        s.normal[k] = f[2 * k + 1] + f[2 * k + 2] + plane_mass[(k + 1) % 3] +
                      plane_mass[(k + 2) % 3] + u[k] * (force[k] - u[k]);
        trace += s.normal[k];
    }
    VF_UNROLL
    for (int k = 0; k < 3; k++)
        s.normal[k] -= vf_ratio(1, 3) * trace;
    return s;
}

/* Returns the share of the stress that a collision leaves: 1 − 1/τ. The strain rate is the stress
 * over τ, so τ = τ₀ + 3 C² |S| is a quadratic. `fluid.eddy_factor` is 18 √2 C². */
VF_FN real vf_stress_kept(vf_stress s, vf_fluid fluid)
{
    const real time = 1 / fluid.relaxation_even;
    real squared = VF_EMPTY_SUM;
    VF_UNROLL
    for (int k = 0; k < 3; k++)
        squared += s.normal[k] * s.normal[k] + 2 * s.shear[k] * s.shear[k];
    return 1 - 2 / (time + VF_SQRT(time * time + fluid.eddy_factor * VF_SQRT(squared)));
}

/* Builds the populations after a step of force, with a share of the stress `s`. */
VF_FN void vf_populations_build(vf_moments m, const real u[3], const real force[3], vf_stress s,
                                real kept, VF_OUT real f[VF_Q])
{
    const scalar half_of = vf_ratio(1, 2), third = vf_ratio(1, 3), quarter = vf_ratio(1, 4);
    /* The sum and difference of each axis's two faces get what is left once the edges have taken
     * their share of the momentum and its flux. */
    real flux[3], momentum[3], face_sum[3], face_difference[3];
    VF_UNROLL
    for (int k = 0; k < 3; k++) {
        flux[k] = u[k] * (u[k] + force[k]) + kept * s.normal[k];
        momentum[k] = m.momentum[k] + force[k];
        face_sum[k] = third * m.excess_density + flux[k];
        face_difference[k] = momentum[k];
    }
    f[0] = m.excess_density;
    VF_UNROLL
    for (int k = 0; k < 3; k++) {
        const int q = vf_plane_direction(k), a = k == 0 ? 1 : 0, b = k == 2 ? 1 : 2;
        const real shear = kept * s.shear[k];
        /* These are the moments Σ f c_a c_b, Σ f c_a c_b², Σ f c_a² c_b and Σ f c_a² c_b². */
        const real ab = u[a] * u[b] + shear + half_of * (u[a] * force[b] + u[b] * force[a]);
        const real abb = third * momentum[a] + u[a] * flux[b] + 2 * u[b] * shear;
        const real aab = third * momentum[b] + u[b] * flux[a] + 2 * u[a] * shear;
        const real aabb = third * (third * m.excess_density + flux[a] + flux[b]);
        f[q] = quarter * (aabb + ab) + quarter * (abb + aab);
        f[q + 1] = quarter * (aabb + ab) - quarter * (abb + aab);
        f[q + 2] = quarter * (aabb - ab) + quarter * (abb - aab);
        f[q + 3] = quarter * (aabb - ab) - quarter * (abb - aab);
        face_sum[a] -= aabb;
        face_sum[b] -= aabb;
        face_difference[a] -= abb;
        face_difference[b] -= aab;
        f[0] -= aabb;
    }
    VF_UNROLL
    for (int k = 0; k < 3; k++) {
        f[2 * k + 1] = half_of * (face_sum[k] + face_difference[k]);
        f[2 * k + 2] = half_of * (face_sum[k] - face_difference[k]);
        f[0] -= face_sum[k];
    }
}

VF_FN void vf_collide_regularised(VF_INOUT real f[VF_Q], vf_fluid fluid, VF_OUT real u[3])
{
    const vf_moments m = vf_moments_of(f);
    VF_UNROLL
    for (int k = 0; k < 3; k++)
        u[k] = m.momentum[k] + vf_ratio(1, 2) * fluid.force[k];
    const vf_stress s = vf_stress_of(f, u, fluid.force);
    vf_populations_build(m, u, fluid.force, s, vf_stress_kept(s, fluid), f);
}

#endif

/* The force of a frame that turns with the angular velocity `spin`. The centrifugal force is a
 * gradient and is left in the pressure, so only Coriolis's remains. */
#ifndef VF_PHYSICS_FRAME_H
#define VF_PHYSICS_FRAME_H

#include "physics/lattice.h"

/* Adds −2 Ω × u. */
VF_FN void vf_coriolis_add(const real spin[3], const real u[3], VF_INOUT real force[3])
{
    VF_UNROLL
    for (int k = 0; k < 3; k++)
        force[k] -= 2 * (spin[(k + 1) % 3] * u[(k + 2) % 3] - spin[(k + 2) % 3] * u[(k + 1) % 3]);
}

/* A velocity includes half of the force, which depends on it. This solves u = v − Ω × u for u,
 * where `velocity` starts as v. */
VF_FN void vf_coriolis_turn(const real spin[3], VF_INOUT real velocity[3])
{
    real turned[3], along = VF_EMPTY_SUM, squared = VF_EMPTY_SUM;
    VF_UNROLL
    for (int k = 0; k < 3; k++) {
        turned[k] = VF_EMPTY_SUM;
        along += spin[k] * velocity[k];
        squared += spin[k] * spin[k];
    }
    vf_coriolis_add(spin, velocity, turned);
    const real shrink = 1 / (1 + squared);
    VF_UNROLL
    for (int k = 0; k < 3; k++)
        velocity[k] = shrink * (velocity[k] + vf_ratio(1, 2) * turned[k] + along * spin[k]);
}

#endif

/* Two fluids of equal density, by the colour-gradient method. One set of populations carries both,
 * and a cell's colour is the non-wetting fluid's share of it. */
#ifndef VF_PHYSICS_COLOUR_H
#define VF_PHYSICS_COLOUR_H

#include "physics/collision.h"

/* A gradient below this gives no direction, so a trace of about this much stays dissolved. */
#define VF_LEAST_GRADIENT vf_ratio(1, 1000000)

VF_FN real vf_dot(const real a[3], const real b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The stored colour is never clamped, since that would lose mass. */
VF_FN real vf_share_of(real colour)
{
    return 1 - VF_LARGER(1 - VF_LARGER(colour, VF_EMPTY_SUM), VF_EMPTY_SUM);
}

/* Returns the flux along the normal that keeps the fluids apart (Latva-Kokko and Rothman, 2005). */
VF_FN real vf_segregation(real colour)
{
    return vf_ratio(19, 20) * VF_LARGER(colour * (1 - colour), VF_EMPTY_SUM);
}

/* Returns a direction's weight over its length. */
VF_FN scalar vf_unit_weight(int q)
{
    return q <= VF_LAST_FACE_DIRECTION ? vf_weight(q)
                                       : vf_weight(q) * VF_SCALAR_SQRT(vf_ratio(1, 2));
}

/* Gives the normal of the interface, which points into the non-wetting fluid. Beside a wall it is
 * turned to the contact angle (Akai, Bijeljic and Blunt, 2018). `wall` is a unit vector into the
 * solid, or zero away from it. */
VF_FN void vf_normal_of(const real gradient[3], const real wall[3], real cosine,
                        VF_OUT real normal[3])
{
    const real into_wall = vf_dot(gradient, wall);
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = gradient[axis] - into_wall * wall[axis];
    const real sine = VF_SQRT(VF_LARGER(1 - cosine * cosine * vf_dot(wall, wall), VF_EMPTY_SUM));
    const real scale = sine / (VF_SQRT(vf_dot(normal, normal)) + VF_LEAST_GRADIENT);
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = scale * normal[axis] - cosine * wall[axis];
}

/* Returns one link's part of the curvature, −(I − nn):∇n, from the normal at its other end. */
VF_FN real vf_curvature_along(int q, const real normal[3], const real other[3])
{
    return -3 * vf_weight(q) * (vf_along(q, other) - vf_along(q, normal) * vf_dot(normal, other));
}

/* The fluidity, 1/ν, is mixed linearly, which carries shear across the interface. With Λ = 3/16 a
 * wall lies half-way along its links in both fluids. */
VF_FN vf_fluid vf_mixture_of(real colour, scalar wetting_fluidity, scalar other_fluidity)
{
    const real fluidity =
        wetting_fluidity + (other_fluidity - wetting_fluidity) * vf_share_of(colour);
    vf_fluid fluid;
    fluid.relaxation_even = fluidity / (3 + vf_ratio(1, 2) * fluidity);
    fluid.relaxation_odd = 16 / (8 + fluidity);
    fluid.eddy_factor = vf_ratio(0, 1);
    return fluid;
}

/* Rises from 0 to 1 over the last twentieth of a fluid's share, where the pressure is its own. */
VF_FN real vf_purity(real share)
{
    return VF_LARGER(20 * vf_share_of(share) - 19, VF_EMPTY_SUM);
}

#endif

/* A face with a given pressure, after Zou and He (1997) and Latt and others (2008). */
#ifndef VF_PHYSICS_OPEN_FACE_H
#define VF_PHYSICS_OPEN_FACE_H

#include "physics/regularised.h"

/* The speed along `inward`, a unit vector along an axis, that gives a cell this density. The five
 * populations that enter are unknown, and do not count. */
VF_FN real vf_open_face_speed(const real f[VF_Q], const real inward[3], real excess_density)
{
    real speed = excess_density;
    VF_UNROLL
    for (int q = 0; q < VF_Q; q++)
        speed -= (1 - vf_along(q, inward)) * f[q];
    return speed;
}

/* Gives a cell this density and speed. The populations that enter get their opposites' departure
 * from equilibrium. The cell is then regularised. Without that, or with flow along the face, it is
 * unstable at a low viscosity. */
VF_FN void vf_open_face_complete(VF_INOUT real f[VF_Q], const real inward[3], real excess_density,
                                 real speed)
{
    real no_force[3];
    vf_moments m;
    m.excess_density = excess_density;
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        m.momentum[axis] = speed * inward[axis];
        no_force[axis] = VF_EMPTY_SUM;
    }
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++)
        if (vf_along(q, inward) > 0)
            f[q] = f[vf_opposite(q)] + 6 * vf_weight(q) * speed;
    vf_populations_build(m, m.momentum, no_force, vf_stress_of(f, m.momentum, no_force),
                         vf_ratio(1, 1), f);
}

#endif

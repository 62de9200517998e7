/* A face with a given pressure, after Zou and He (1997), with the flow along it left free. */
#ifndef VF_PHYSICS_OPEN_FACE_H
#define VF_PHYSICS_OPEN_FACE_H

#include "physics/moments.h"

/* Replaces the five populations that enter a cell along `inward`, a unit vector along an axis, so
 * that it has this density. Each gets its opposite's departure from equilibrium. */
VF_FN void vf_open_face_complete(VF_INOUT real f[VF_Q], const real inward[3], real excess_density)
{
    real entering = excess_density - f[0], u[3];
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++)
        u[axis] = VF_EMPTY_SUM;
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++) {
        const real across = vf_along(q, inward);
        const real leaving = across < 0 ? 2 * f[q] : VF_EMPTY_SUM;
        const real sliding = across == 0 ? f[q] : VF_EMPTY_SUM;
        entering -= leaving + sliding;
        /* Those that slide along the face carry two thirds of the momentum along it. */
        VF_UNROLL
        for (int axis = 0; axis < 3; axis++)
            u[axis] = vf_add_signed(u[axis], vf_velocity(q, axis), vf_ratio(3, 2) * sliding);
    }
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++)
        u[axis] += entering * inward[axis];
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++)
        if (vf_along(q, inward) > 0)
            f[q] = f[vf_opposite(q)] + 6 * vf_weight(q) * vf_along(q, u);
}

#endif

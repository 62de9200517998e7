/* The scouts of two fluids fetch the colours and normals too; see kernels/lattice/scout.h. That
 * gains most under OpenACC, whose gathers cannot ask for whole cache lines. */
#ifndef VF_KERNELS_TWOPHASE_SCOUT_H
#define VF_KERNELS_TWOPHASE_SCOUT_H

#include "kernels/lattice/scout.h"

#if defined(VF_SPAN_WORDS) && !defined(VF_F16)
VF_FN uint vf_touch_fluids(vf_args args, uint cell)
{
    uint bits = VF_TOUCH_STORED(args, VF_FLUIDS_COLOUR, cell) |
                VF_TOUCH_STORED(args, VF_FLUIDS_STEEPNESS, cell) |
                VF_TOUCH_STORED(args, VF_TWO_FLUIDS_REMAINDER, cell) |
                VF_TOUCH_INDEX(args, VF_FLUIDS_PLACES, cell);
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++)
        bits |= VF_TOUCH_STORED(args, VF_FLUIDS_NORMAL + axis, cell);
    return bits;
}

VF_FN uint vf_scout_normals(vf_args args, uint cell)
{
    const uint later = vf_scouted_ahead(args, cell);
    if (later == 0U)
        return 0U;
    return vf_touch_bases(args, later + VF_SCOUT_LEAD(args)) |
           VF_TOUCH_STORED(args, VF_NORMALS_MEAN, later) |
           VF_TOUCH_STORED(args, VF_NORMALS_COSINES, later) |
           VF_TOUCH_INDEX(args, VF_FLUIDS_PLACES, later) | vf_touch_codes(args, later);
}

/* Unlike one fluid's even step, this one needs the links. */
VF_FN uint vf_scout_two_fluids_even(vf_args args, uint cell)
{
    if (!vf_is_scout(args, cell) || cell < 2U * VF_SCOUT_LEAD(args))
        return 0U;
    const uint later = vf_scouted_cell(cell) - VF_SCOUT_LEAD(args);
    return vf_touch_bases(args, later - VF_SCOUT_LEAD(args)) | vf_touch_own(args, later) |
           vf_touch_fluids(args, later) | vf_touch_codes(args, later);
}

VF_FN uint vf_scout_two_fluids_odd(vf_args args, uint cell)
{
    const uint later = vf_scouted_ahead(args, cell);
    return later == 0U ? 0U : vf_touch_fluids(args, later) | vf_scout_odd(args, cell);
}
#else
#define vf_scout_normals(args, cell) 0U
#define vf_scout_two_fluids_even vf_scout_even
#define vf_scout_two_fluids_odd vf_scout_odd
#endif

#endif

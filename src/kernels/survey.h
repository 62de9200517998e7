/* A time step that also sums the velocity. Each work item walks a stretch of groups and writes its
 * own sums, so no target needs atomics, shuffles or f64; the host finishes in double. */
#ifndef VF_KERNELS_SURVEY_H
#define VF_KERNELS_SURVEY_H

#include "kernels/step.h"

VF_FN void vf_survey(vf_args args, uint item, bool odd)
{
    const uint items = VF_INTEGER(args, VF_INTEGER_SURVEY_ITEMS);
    const uint cells = VF_INTEGER(args, VF_INTEGER_CELLS);
    const uint flags = VF_INTEGER(args, VF_INTEGER_FLAGS);
    const bool inertia = (flags & VF_FLAG_INERTIA) != 0U;
    const uint stretch = (cells + items - 1U) / items * VF_GROUP;
    const uint first = item / VF_GROUP * stretch + item % VF_GROUP;

    real total[VF_TOTAL_COUNT];
    VF_UNROLL
    for (int i = 0; i < VF_TOTAL_COUNT; i++)
        total[i] = VF_EMPTY_SUM;
    for (uint cell = first; cell < first + stretch && cell < cells; cell += VF_GROUP) {
        const vf_cell_report report =
            odd ? vf_step_odd(args, cell, inertia) : vf_step_even(args, cell, inertia);
        real speed_squared = VF_EMPTY_SUM;
        VF_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            total[VF_TOTAL_VELOCITY + axis] += report.velocity[axis];
            speed_squared += report.velocity[axis] * report.velocity[axis];
        }
        total[VF_TOTAL_SPEED] += VF_SQRT(speed_squared);
        total[VF_TOTAL_SPEED_SQUARED] += speed_squared;
        total[VF_TOTAL_PAIRING] += report.pairing;
        if ((flags & VF_FLAG_GAINS) != 0U)
            VF_STORE(args, VF_BUFFER_GAINS, cell,
                     odd ? report.excess_density - VF_LOAD(args, VF_BUFFER_GAINS, cell)
                         : report.excess_density);
    }
    VF_UNROLL
    for (int i = 0; i < VF_TOTAL_COUNT; i++)
        VF_STORE(args, VF_BUFFER_TOTALS, VF_CAST(uint, i) * items + item, total[i]);
}

VF_FN void vf_kernel_survey_even(vf_args args, uint item)
{
    vf_survey(args, item, false);
}

VF_FN void vf_kernel_survey_odd(vf_args args, uint item)
{
    vf_survey(args, item, true);
}

#endif

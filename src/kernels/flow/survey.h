/* A survey is a step of Stokes flow that also sums the velocity. */
#ifndef VF_KERNELS_FLOW_SURVEY_H
#define VF_KERNELS_FLOW_SURVEY_H

#include "kernels/flow/measure.h"

VF_FN real vf_length(const real v[3])
{
    return VF_SQRT(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

/* An oscillation of period two cancels in the velocity of two steps, but not in their speeds. This
 * returns how much it adds to those, in a sample of the groups that stands for them all. */
VF_FN real vf_ripple(vf_args args, uint cell, const real velocity[3])
{
    const uint spacing = VF_INTEGER(args, VF_SURVEY_GROUP_SPACING), group = cell / VF_GROUP;
    if (group % spacing != 0U)
        return VF_EMPTY_SUM;
    const uint place = group / spacing * VF_GROUP + cell % VF_GROUP;
    if (VF_INTEGER(args, VF_SURVEY_ADDS_TO_TOTALS) == 0U) {
        VF_UNROLL
        for (int axis = 0; axis < 3; axis++)
            VF_STORE(args, VF_SURVEY_VELOCITIES + axis, place, velocity[axis]);
        return VF_EMPTY_SUM;
    }
    real before[3], sum[3];
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        before[axis] = VF_LOAD(args, VF_SURVEY_VELOCITIES + axis, place);
        sum[axis] = before[axis] + velocity[axis];
    }
    return VF_CAST(scalar, spacing) * (vf_length(before) + vf_length(velocity) - vf_length(sum));
}

/* The two weights rise smoothly from 0 to 1, since a vector of cells cannot branch. */
VF_FN void vf_survey_drag(vf_args args, uint cell, const real velocity[3], real speed_squared,
                          VF_INOUT real total[VF_TOTAL_COUNT])
{
    const real resistance = VF_LOAD(args, VF_STEP_RESISTANCES, cell);
    const real porous = resistance / (resistance + VF_CAST(scalar, 1e-30F));
    const real ratio = resistance * vf_ratio(1, VF_TIGHT_RESISTANCE);
    const real tight = ratio * ratio / (ratio * ratio + 1);
    real force[3];
    vf_force_of(args, force);
    total[VF_TOTAL_POROUS_WORK] +=
        porous * (force[0] * velocity[0] + force[1] * velocity[1] + force[2] * velocity[2]);
    total[VF_TOTAL_TIGHT_LOSS] += tight * resistance * speed_squared;
}

VF_FN void vf_survey(vf_args args, uint item, bool odd, int model)
{
    const uint items = VF_INTEGER(args, VF_SURVEY_ITEMS);
    const vf_stretch stretch = vf_stretch_of(args, item, items);
    real total[VF_TOTAL_COUNT];
    VF_UNROLL
    for (int i = 0; i < VF_TOTAL_COUNT; i++)
        total[i] = VF_EMPTY_SUM;
    for (uint cell = stretch.first; cell < stretch.end; cell += stretch.step) {
        const vf_cell_report report =
            odd ? vf_step_odd(args, cell, model) : vf_step_even(args, cell, model);
        real speed_squared = VF_EMPTY_SUM;
        VF_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            total[VF_TOTAL_VELOCITY + axis] += report.velocity[axis];
            speed_squared += report.velocity[axis] * report.velocity[axis];
        }
        total[VF_TOTAL_SPEED] += VF_SQRT(speed_squared);
        total[VF_TOTAL_SPEED_SQUARED] += speed_squared;
        total[VF_TOTAL_PAIRING] += report.pairing;
        if (model == VF_BRINKMAN)
            vf_survey_drag(args, cell, report.velocity, speed_squared, total);
        total[VF_TOTAL_RIPPLE] += vf_ripple(args, cell, report.velocity);
    }
    if (VF_INTEGER(args, VF_SURVEY_ADDS_TO_TOTALS) != 0U) {
        total[VF_TOTAL_PAIRING_CHANGE] =
            total[VF_TOTAL_PAIRING] -
            VF_LOAD(args, VF_SURVEY_TOTALS, VF_CAST(uint, VF_TOTAL_PAIRING) * items + item);
        VF_UNROLL
        for (int i = 0; i < VF_TOTAL_PAIRING_CHANGE; i++)
            total[i] += VF_LOAD(args, VF_SURVEY_TOTALS, VF_CAST(uint, i) * items + item);
    }
    VF_UNROLL
    for (int i = 0; i < VF_TOTAL_COUNT; i++)
        VF_STORE(args, VF_SURVEY_TOTALS, VF_CAST(uint, i) * items + item, total[i]);
}

VF_FN void vf_kernel_survey_even(vf_args args, uint item)
{
    vf_survey(args, item, false, VF_STOKES);
}

VF_FN void vf_kernel_survey_odd(vf_args args, uint item)
{
    vf_survey(args, item, true, VF_STOKES);
}

#endif

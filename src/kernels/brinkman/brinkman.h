/* These are the kernels of steady Stokes flow again, with a drag in each cell. */
#ifndef VF_KERNELS_BRINKMAN_BRINKMAN_H
#define VF_KERNELS_BRINKMAN_BRINKMAN_H

#include "kernels/flow/aggregate.h"
#include "kernels/flow/survey.h"

VF_FN void vf_kernel_brinkman_even(vf_args args, uint cell)
{
    vf_step_even_item(args, cell, VF_BRINKMAN);
}

VF_FN void vf_kernel_brinkman_odd(vf_args args, uint cell)
{
    vf_step_odd(args, cell + vf_scout_odd(args, cell), VF_BRINKMAN);
}

VF_FN void vf_kernel_brinkman_survey_even(vf_args args, uint item)
{
    vf_survey(args, item, false, VF_BRINKMAN);
}

VF_FN void vf_kernel_brinkman_survey_odd(vf_args args, uint item)
{
    vf_survey(args, item, true, VF_BRINKMAN);
}

VF_FN void vf_kernel_brinkman_corrected_even(vf_args args, uint cell)
{
    vf_step_corrected(args, cell, VF_BRINKMAN);
}

VF_FN void vf_kernel_brinkman_adjust(vf_args args, uint cell)
{
    vf_adjust(args, cell, VF_BRINKMAN);
}

#endif

/* Fills a cell with fluid at rest, plus noise for tests and benchmarks. */
#ifndef VF_KERNELS_START_H
#define VF_KERNELS_START_H

#include "kernels/step.h"

/* From −1 to 1, and the same on every target and in every precision. */
VF_FN scalar vf_noise(uint cell, int q)
{
    uint bits = (cell * VF_CAST(uint, VF_Q) + VF_CAST(uint, q)) * 0x9e3779b1U;
    bits = (bits ^ (bits >> 15)) * 0x85ebca6bU;
    return vf_ratio(VF_CAST(int, bits >> 16) - 32768, 32768);
}

VF_FN void vf_kernel_start(vf_args args, uint cell)
{
    const uint stride = VF_INTEGER(args, VF_INTEGER_STRIDE);
    const vf_fluid fluid = vf_fluid_of(args);
    VF_UNROLL
    for (int q = 0; q < VF_Q; q++) {
        const scalar noise = VF_NUMBER(args, VF_NUMBER_NOISE) * vf_weight(q) * vf_noise(cell, q);
        VF_STORE(args, vf_buffer_of(q), vf_first_slot(q, stride) + cell,
                 vf_population_at_rest(q, fluid.force) + noise);
    }
}

#endif

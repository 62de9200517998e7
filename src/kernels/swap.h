/* Serves links that are reflected at a face of the box.
 *
 * The step treats such a link as a wall, so at either parity the population that leaves rests in
 * the slot from which the entering one will be read. Reflection pairs these links, and exchanging
 * the two slots between steps completes it. A link may be its own partner. */
#ifndef VF_KERNELS_SWAP_H
#define VF_KERNELS_SWAP_H

#include "kernels/interface.h"

VF_FN void vf_kernel_swap(vf_args args, uint item)
{
    const vf_quad swap = VF_LOAD_QUAD(args, VF_BUFFER_SWAPS, item);
    const int first_buffer = VF_CAST(int, swap.z & 255U), second_buffer = VF_CAST(int, swap.z >> 8);
    const scalar factor = vf_ratio(swap.w != 0U ? -1 : 1, 1);

    scalar first = VF_EMPTY_SUM, second = VF_EMPTY_SUM;
    VF_UNROLL
    for (int b = 1; b < VF_POPULATION_BUFFERS; b++) {
        if (b == first_buffer)
            first = VF_LOAD(args, b, swap.x);
        if (b == second_buffer)
            second = VF_LOAD(args, b, swap.y);
    }
    VF_UNROLL
    for (int b = 1; b < VF_POPULATION_BUFFERS; b++) {
        if (b == first_buffer)
            VF_STORE(args, b, swap.x, factor * second);
        if (b == second_buffer)
            VF_STORE(args, b, swap.y, factor * first);
    }
}

#endif

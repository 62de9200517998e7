/* Puts the shared kernels under OpenACC's directives. GCC wants a constant vector length, so the
 * build compiles this file for each VF_VECTOR_LENGTH and precision, and names the table
 * VF_VARIANT. */
#include "kernels/kernels.h"
#include "backends/openacc/kernels.h"
#include "kernels/block.h"

#define PRAGMA(text) _Pragma(#text)
#define PRAGMA_EXPANDED(text) PRAGMA(text)

/* GCC would read every argument before a lane's loop and hold them all in registers, so each item
 * gets a pointer that it cannot recognise. */
VF_FN vf_args unrecognised(vf_args args)
{
    __asm__ volatile("" : "+r"(args));
    return args;
}

/* All that a lane needs is read inside the vector loop: a value from outside would be broadcast to
 * it through shared memory. */
/* clang-format off */
#define DEFINE_REGION(id, kernel)                                                                  \
    static void kernel##_region(int gangs, int queue)                                              \
    {                                                                                              \
        (void)gangs, (void)queue;                                                                  \
        PRAGMA_EXPANDED(acc parallel num_gangs(gangs) vector_length(VF_VECTOR_LENGTH) async(queue))         \
        PRAGMA(acc loop gang)                                                                      \
        for (uint gang = 0; gang < vf_openacc_launches[id].gangs; gang++) {                        \
            PRAGMA(acc loop vector)                                                                \
            for (uint lane = 0; lane < VF_VECTOR_LENGTH; lane++) {                                 \
                const vf_openacc_launch *launch = &vf_openacc_launches[id];                        \
                VF_RUN_THREAD(kernel, unrecognised(&launch->arguments), launch->range, gang,       \
                              launch->gangs, lane, VF_VECTOR_LENGTH)                               \
            }                                                                                      \
        }                                                                                          \
    }
/* clang-format on */
#define TABLE_ROW(id, kernel) [id] = kernel##_region,

#if VF_VECTOR_LENGTH == VF_USUAL_VECTOR_LENGTH
#define KERNELS_HERE VF_KERNELS
#else
#define KERNELS_HERE VF_STEP_KERNELS
#endif

KERNELS_HERE(DEFINE_REGION)

const vf_openacc_kernels VF_VARIANT = {{KERNELS_HERE(TABLE_ROW)}};

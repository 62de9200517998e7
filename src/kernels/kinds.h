/* Lists the kernels by kind, from which the back ends make their entry points. Each row is X(id,
 * function). Every folder here has a kernels.list, and the build turns those into
 * kernels/list.h. */
#ifndef VF_KERNELS_KINDS_H
#define VF_KERNELS_KINDS_H

#include "kernels/list.h"

/* The common kernels exist in every precision, and the wide ones only in f32 and f64. */
#define VF_COMMON_KERNELS(X) VF_COMMON_STEPS(X) VF_COMMON_LANES(X) VF_COMMON_ITEMS(X)
#define VF_EVERY_KERNEL(X) VF_COMMON_KERNELS(X) VF_WIDE_STEPS(X) VF_WIDE_LANES(X) VF_WIDE_ITEMS(X)

/* In f16, a dialect that has VF_LOAD_PAIR gives these kernels two cells for each work item. */
#define VF_PAIRED_KERNELS(X)                                                                       \
    X(VF_KERNEL_NAVIER_STOKES_EVEN, vf_kernel_navier_stokes_even)                                  \
    X(VF_KERNEL_REGULARISED_EVEN, vf_kernel_regularised_even)

/* These are the kernels of the precision that is being compiled. */
#ifdef VF_F16
#define VF_STEP_KERNELS(X) VF_COMMON_STEPS(X)
#define VF_LANE_KERNELS(X) VF_STEP_KERNELS(X) VF_COMMON_LANES(X)
#define VF_KERNELS(X) VF_COMMON_KERNELS(X)
#else
#define VF_STEP_KERNELS(X) VF_COMMON_STEPS(X) VF_WIDE_STEPS(X)
#define VF_LANE_KERNELS(X) VF_STEP_KERNELS(X) VF_COMMON_LANES(X) VF_WIDE_LANES(X)
#define VF_KERNELS(X) VF_EVERY_KERNEL(X)
#endif

#endif

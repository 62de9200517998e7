/* The list of kernels. Back ends make their entry points from it; see docs/extending.md. */
#ifndef VF_KERNELS_LIST_H
#define VF_KERNELS_LIST_H

/* Where the time goes, so a back end may build these in several variants for the tuner. */
#define VF_STEP_KERNELS(X)                                                                         \
    X(VF_KERNEL_STOKES_EVEN, vf_kernel_stokes_even)                                                \
    X(VF_KERNEL_STOKES_ODD, vf_kernel_stokes_odd)                                                  \
    X(VF_KERNEL_NAVIER_STOKES_EVEN, vf_kernel_navier_stokes_even)                                  \
    X(VF_KERNEL_NAVIER_STOKES_ODD, vf_kernel_navier_stokes_odd)

/* Written for any number of lanes. Their ranges start and end on a multiple of VF_GROUP. */
#define VF_LANE_KERNELS(X)                                                                         \
    VF_STEP_KERNELS(X)                                                                             \
    X(VF_KERNEL_CORRECTED_EVEN, vf_kernel_corrected_even)                                          \
    X(VF_KERNEL_SURVEY_EVEN, vf_kernel_survey_even)                                                \
    X(VF_KERNEL_SURVEY_ODD, vf_kernel_survey_odd)                                                  \
    X(VF_KERNEL_BANDWIDTH, vf_kernel_bandwidth)                                                    \
    X(VF_KERNEL_FMA, vf_kernel_fma)                                                                \
    X(VF_KERNEL_IMAD_LOW, vf_kernel_imad_low)                                                      \
    X(VF_KERNEL_IMAD_HIGH, vf_kernel_imad_high)                                                    \
    X(VF_KERNEL_IMAD_WIDE, vf_kernel_imad_wide)

/* Written for one lane, with any range. */
#define VF_ITEM_KERNELS(X)                                                                         \
    X(VF_KERNEL_START, vf_kernel_start)                                                            \
    X(VF_KERNEL_SUM_GAINS, vf_kernel_sum_gains)                                                    \
    X(VF_KERNEL_SWAP, vf_kernel_swap)                                                              \
    X(VF_KERNEL_PACK, vf_kernel_pack)                                                              \
    X(VF_KERNEL_UNPACK, vf_kernel_unpack)

#define VF_KERNELS(X) VF_LANE_KERNELS(X) VF_ITEM_KERNELS(X)

#endif

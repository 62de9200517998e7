/* These kernels are the stages of the multigrid (linear/multigrid.h). Each work item writes only
 * its own node or group, in a buffer that no other item of the launch reads. */
#ifndef VF_KERNELS_LINEAR_NETWORK_H
#define VF_KERNELS_LINEAR_NETWORK_H

#include "dialect/dialect.h"
#include "kernels/linear/layout.h"

VF_FN scalar vf_first_conductance(uint both)
{
    return VF_CAST(scalar, VF_FLOAT_OF_BITS(both << 16U));
}

VF_FN scalar vf_second_conductance(uint both)
{
    return VF_CAST(scalar, VF_FLOAT_OF_BITS(both & VF_UPPER_HALF));
}

/* Jacobi's method is damped by 4/5 on the edges, so that it reduces every error. A node without
 * edges is solved exactly, and stays at 0 if it has no leak either. */
VF_FN void vf_kernel_invert_diagonal(vf_args args, uint node)
{
    const uint end = VF_LOAD_INDEX(args, VF_NETWORK_STARTS, node + 1U);
    scalar sum = VF_EMPTY_SUM;
    for (uint i = VF_LOAD_INDEX(args, VF_NETWORK_STARTS, node); i < end; i += VF_PAIR_WORDS) {
        const uint both = VF_LOAD_INDEX(args, VF_NETWORK_EDGES, i + 2U);
        sum += vf_first_conductance(both) + vf_second_conductance(both);
    }
    const scalar diagonal = vf_ratio(5, 4) * sum + VF_LOAD(args, VF_NETWORK_LEAK, node);
    const scalar zero = VF_CAST(scalar, 0);
    VF_STORE(args, VF_NETWORK_RESULT, node, diagonal > zero ? VF_CAST(scalar, 1) / diagonal : zero);
}

/* Pressures are subtracted before they are multiplied. Both ends of an edge then find the same
 * flow, and rounding cannot drown a weak edge in the level of the pressure. */
VF_FN scalar vf_network_outflow(vf_args args, uint node)
{
    const uint end = VF_LOAD_INDEX(args, VF_NETWORK_STARTS, node + 1U);
    const scalar here = VF_LOAD(args, VF_OUTFLOW_PRESSURE, node);
    scalar sum = VF_LOAD(args, VF_NETWORK_LEAK, node) * here;
    for (uint i = VF_LOAD_INDEX(args, VF_NETWORK_STARTS, node); i < end; i += VF_PAIR_WORDS) {
        const uint first = VF_LOAD_INDEX(args, VF_NETWORK_EDGES, i);
        const uint second = VF_LOAD_INDEX(args, VF_NETWORK_EDGES, i + 1U);
        const uint both = VF_LOAD_INDEX(args, VF_NETWORK_EDGES, i + 2U);
        sum += vf_first_conductance(both) * (here - VF_LOAD(args, VF_OUTFLOW_PRESSURE, first)) +
               vf_second_conductance(both) * (here - VF_LOAD(args, VF_OUTFLOW_PRESSURE, second));
    }
    return sum;
}

VF_FN void vf_kernel_outflow(vf_args args, uint node)
{
    VF_STORE(args, VF_NETWORK_RESULT, node, vf_network_outflow(args, node));
}

VF_FN scalar vf_network_imbalance(vf_args args, uint node)
{
    return VF_LOAD(args, VF_BALANCE_INFLOW, node) - vf_network_outflow(args, node);
}

VF_FN void vf_kernel_imbalance(vf_args args, uint node)
{
    VF_STORE(args, VF_NETWORK_RESULT, node, vf_network_imbalance(args, node));
}

VF_FN void vf_kernel_relax(vf_args args, uint node)
{
    const scalar change =
        VF_LOAD(args, VF_BALANCE_INVERSE_DIAGONAL, node) * vf_network_imbalance(args, node);
    VF_STORE(args, VF_NETWORK_RESULT, node,
             VF_NUMBER(args, VF_BALANCE_SCALE) *
                 (VF_LOAD(args, VF_OUTFLOW_PRESSURE, node) + change));
}

VF_FN scalar vf_group_total(vf_args args, uint group)
{
    const uint end = VF_LOAD_INDEX(args, VF_GROUPED_STARTS, group + 1U);
    scalar sum = VF_EMPTY_SUM;
    for (uint i = VF_LOAD_INDEX(args, VF_GROUPED_STARTS, group); i < end; i++)
        sum += VF_LOAD(args, VF_GROUPED_FINE, VF_LOAD_INDEX(args, VF_GROUPED_MEMBERS, i));
    return sum;
}

VF_FN void vf_kernel_group_sum(vf_args args, uint group)
{
    VF_STORE(args, VF_GROUPED_COARSE, group, vf_group_total(args, group));
}

/* Sums a group's inflow, and also takes the coarse level's first step of relaxation, from zero. */
VF_FN void vf_kernel_restriction(vf_args args, uint group)
{
    const uint node = VF_INTEGER(args, VF_RESTRICTION_FIRST_GROUP) + group;
    const scalar sum = vf_group_total(args, group);
    VF_STORE(args, VF_GROUPED_COARSE, node, sum);
    VF_STORE(args, VF_RESTRICTION_GUESS, node,
             VF_LOAD(args, VF_RESTRICTION_INVERSE_DIAGONAL, node) * sum);
}

VF_FN void vf_kernel_prolongation(vf_args args, uint node)
{
    const uint group = VF_LOAD_INDEX(args, VF_PROLONGATION_GROUP_OF, node);
    if (group != VF_NO_GROUP)
        VF_STORE(args, VF_PROLONGATION_FINE, node,
                 VF_LOAD(args, VF_PROLONGATION_FINE, node) +
                     VF_NUMBER(args, VF_PROLONGATION_SCALE) *
                         VF_LOAD(args, VF_PROLONGATION_COARSE, group));
}

#endif

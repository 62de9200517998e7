/* These kernels apply the finite-volume operator of conduction, and relax towards its solution.
 *
 * A cell stores the potential's departure from a uniform fall of 1 in each cell along the driven
 * axis. That departure is periodic between periodic ends, and is 0 on a mirror face. */
#ifndef VF_KERNELS_SCALAR_CONDUCTION_H
#define VF_KERNELS_SCALAR_CONDUCTION_H

#include "kernels/scalar/neighbours.h"
#include "physics/conduction.h"

VF_STRUCT(vf_cell_face)
{
    scalar conductance;
    scalar drop;   /* The potential falls by this from the cell to its neighbour. */
    scalar weight; /* This is the face's part in the matrix's diagonal. */
};

VF_FN scalar vf_conductance_between(vf_args args, uint cell, uint other)
{
    if (VF_INTEGER(args, VF_CONDUCTION_HAS_PHASES) == 0U)
        return VF_CAST(scalar, 1);
    return vf_face_conductance(VF_LOAD(args, VF_CONDUCTION_RESISTIVITY, cell),
                               VF_LOAD(args, VF_CONDUCTION_RESISTIVITY, other));
}

/* Potentials are subtracted before they are multiplied, so both sides of a face find one flux. */
VF_FN vf_cell_face vf_cell_face_of(vf_args args, uint cell, int face)
{
    const uint neighbour = vf_stencil_neighbour(args, cell, face);
    const bool is_mirror = neighbour == VF_NEIGHBOUR_MIRROR;
    const uint other = neighbour < VF_NEIGHBOUR_MIRROR ? neighbour : cell;
    const scalar behind = VF_LOAD(args, VF_CONDUCTION_POTENTIAL, other);
    const bool is_driven = VF_INTEGER(args, VF_CONDUCTION_AXIS) == VF_CAST(uint, face / 2);
    vf_cell_face found;
    found.conductance = neighbour <= VF_NEIGHBOUR_MIRROR ? vf_conductance_between(args, cell, other)
                                                         : VF_CAST(scalar, 0);
    found.drop = VF_LOAD(args, VF_CONDUCTION_POTENTIAL, cell) - (is_mirror ? -behind : behind) +
                 VF_CAST(scalar, is_driven ? 1 - 2 * (face % 2) : 0);
    found.weight = is_mirror ? 2 * found.conductance : found.conductance;
    return found;
}

VF_STRUCT(vf_cell_balance)
{
    scalar outflow, inverse_diagonal;
};

/* A cell without neighbours, as in the padding, stays at 0. */
VF_FN vf_cell_balance vf_cell_balance_of(vf_args args, uint cell)
{
    vf_cell_balance balance;
    scalar diagonal = VF_EMPTY_SUM;
    balance.outflow = VF_EMPTY_SUM;
    VF_UNROLL
    for (int face = 0; face < VF_STENCIL_FACES; face++) {
        const vf_cell_face found = vf_cell_face_of(args, cell, face);
        balance.outflow += found.conductance * found.drop;
        diagonal += found.weight;
    }
    const scalar zero = VF_CAST(scalar, 0);
    balance.inverse_diagonal = diagonal > zero ? VF_CAST(scalar, 1) / diagonal : zero;
    return balance;
}

VF_FN void vf_kernel_conduction_outflow(vf_args args, uint cell)
{
    VF_STORE(args, VF_CONDUCTION_RESULT, cell, vf_cell_balance_of(args, cell).outflow);
}

VF_FN void vf_kernel_conduction_imbalance(vf_args args, uint cell)
{
    VF_STORE(args, VF_CONDUCTION_RESULT, cell,
             VF_LOAD(args, VF_SMOOTHING_INFLOW, cell) - vf_cell_balance_of(args, cell).outflow);
}

VF_FN void vf_kernel_conduction_relax_from_zero(vf_args args, uint cell)
{
    VF_STORE(args, VF_CONDUCTION_RESULT, cell,
             VF_NUMBER(args, VF_SMOOTHING_WEIGHT) *
                 vf_cell_balance_of(args, cell).inverse_diagonal *
                 VF_LOAD(args, VF_SMOOTHING_INFLOW, cell));
}

VF_FN void vf_kernel_conduction_relax(vf_args args, uint cell)
{
    const vf_cell_balance balance = vf_cell_balance_of(args, cell);
    VF_STORE(args, VF_CONDUCTION_RESULT, cell,
             VF_LOAD(args, VF_CONDUCTION_POTENTIAL, cell) +
                 VF_NUMBER(args, VF_SMOOTHING_WEIGHT) * balance.inverse_diagonal *
                     (VF_LOAD(args, VF_SMOOTHING_INFLOW, cell) - balance.outflow));
}

/* A component from 0 to 2 gives that of the cell's flux, and any other its dissipated power. The
 * cell has half of each of its faces. */
VF_FN void vf_kernel_conduction_measure(vf_args args, uint cell)
{
    const uint component = VF_INTEGER(args, VF_MEASURING_COMPONENT);
    scalar sum = VF_EMPTY_SUM;
    VF_UNROLL
    for (int face = 0; face < VF_STENCIL_FACES; face++) {
        const vf_cell_face found = vf_cell_face_of(args, cell, face);
        const int along = component == VF_CAST(uint, face / 2) ? 1 - 2 * (face % 2) : 0;
        sum +=
            found.conductance * found.drop * (component < 3U ? VF_CAST(scalar, along) : found.drop);
    }
    VF_STORE(args, VF_CONDUCTION_RESULT, cell, vf_ratio(1, 2) * sum);
}

#endif

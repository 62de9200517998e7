/* A step of two fluids moves the colour with the populations that arrive, and then collides them.
 * It streams in place, as kernels/flow/step.h describes. */
#ifndef VF_KERNELS_TWOPHASE_STEP_H
#define VF_KERNELS_TWOPHASE_STEP_H

#include "kernels/flow/measure.h"
#include "kernels/twophase/neighbours.h"

/* A plate can always supply its own fluid, but can take it back only where that is pure. */
VF_FN real vf_through_plate(real wanted, real share)
{
    const real supplied = VF_LARGER(wanted, VF_EMPTY_SUM);
    return supplied + (wanted - supplied) * vf_purity(share);
}

/* The ends of the box are walls, and the cells beside them add or remove mass in place of a flow
 * through them. The outlet holds ρ at 1. Returns the change of the colour. */
VF_FN real vf_reservoirs_serve(vf_args args, uint cell, vf_index role, real colour,
                               real excess_density, VF_INOUT real f[VF_Q])
{
    const uint feed = VF_INTEGER(args, VF_TWO_FLUIDS_FEED);
    real entering = VF_ONE_IF(role == VF_ROLE_INLET);
    real returning = VF_ONE_IF(role == VF_ROLE_OUTLET) * -excess_density;
    real coloured;
    if (feed == VF_FEED_PLATES) {
        entering *= vf_through_plate(VF_NUMBER(args, VF_TWO_FLUIDS_INLET) - excess_density, colour);
        returning = vf_through_plate(returning, 1 - colour);
        coloured = entering;
    } else {
        entering *= VF_NUMBER(args, VF_TWO_FLUIDS_INLET);
        coloured = VF_CAST(scalar, feed) * entering + colour * returning;
    }
    const real gain = entering + returning;
    VF_UNROLL
    for (int q = 0; q < VF_Q; q++)
        f[q] += vf_weight(q) * gain;
    VF_STORE(args, VF_TWO_FLUIDS_GAINS, cell, VF_LOAD(args, VF_TWO_FLUIDS_GAINS, cell) + gain);
    VF_STORE(args, VF_TWO_FLUIDS_GAINS + 1, cell,
             VF_LOAD(args, VF_TWO_FLUIDS_GAINS + 1, cell) + coloured);
    return (coloured - colour * gain) / (1 + excess_density + gain);
}

VF_FN void vf_two_fluids_collide(vf_args args, uint cell, const vf_index slot[VF_Q],
                                 VF_INOUT real f[VF_Q])
{
    const vf_arrivals a = vf_arrivals_at(args, cell, slot, f);
    const vf_index role = VF_LOAD_INDEX(args, VF_FLUIDS_PLACES, cell) >> VF_ROLE_SHIFT;
    const real excess_density = vf_moments_of(f).excess_density;
    real change = a.change / (1 + excess_density) + VF_LOAD(args, VF_TWO_FLUIDS_REMAINDER, cell);
    if (VF_RARELY(VF_ANY(role >= VF_ROLE_INLET)))
        change += vf_reservoirs_serve(args, cell, role, a.colour + change, excess_density, f);
    /* A colour near 1 loses small changes, always of one sign, so they are carried to the next
     * step. */
    VF_EXACT real colour = a.colour + change;
    VF_EXACT real remainder = change - (colour - a.colour);
    VF_STORE(args, VF_TWO_FLUIDS_REMAINDER, cell, remainder);
    VF_STORE(args, VF_TWO_FLUIDS_NEXT, cell, colour);
    VF_STORE(args, VF_TWO_FLUIDS_MEAN, cell, vf_ratio(1, 2) * (colour + a.colour));

    vf_fluid fluid = vf_mixture_of(colour, VF_NUMBER(args, VF_TWO_FLUIDS_FLUIDITY),
                                   VF_NUMBER(args, VF_TWO_FLUIDS_FLUIDITY + 1));
    real velocity[3];
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++)
        fluid.force[axis] = a.force[axis];
    vf_collide_trt(f, fluid, false, velocity);
}

VF_FN void vf_kernel_two_fluids_even(vf_args args, uint cell)
{
    vf_index slot[VF_Q];
    real f[VF_Q];
    cell += vf_scout_two_fluids_even(args, cell);
    vf_prefetch_own(args, cell);
    vf_own_read(args, cell, f);
    vf_links_unpack(args, vf_links_load(args, cell), cell, slot);
    vf_two_fluids_collide(args, cell, slot, f);
    vf_even_write(args, cell, f);
}

VF_FN void vf_kernel_two_fluids_odd(vf_args args, uint cell)
{
    vf_index slot[VF_Q];
    real f[VF_Q];
    cell += vf_scout_two_fluids_odd(args, cell);
    const vf_links links = vf_links_load(args, cell);
    vf_prefetch_linked(args, links, cell);
    vf_odd_read(args, cell, links, slot, f);
    vf_two_fluids_collide(args, cell, slot, f);
    vf_odd_write(args, cell, slot, f, 0U);
}

/* Adds one cell to the sums, after an even number of steps, and empties its gains. */
VF_FN void vf_fluid_sums_add(vf_args args, uint cell, VF_INOUT real sum[VF_SUM_COUNT])
{
    vf_index slot[VF_Q];
    real f[VF_Q], axis[3], state[VF_STATE_VALUES];
    vf_links_unpack(args, vf_links_load(args, cell), cell, slot);
    vf_own_read(args, cell, f);
    const vf_arrivals a = vf_arrivals_at(args, cell, slot, f);
    vf_state_of(f, a.force, state);
    const real excess_density = state[VF_STATE_DENSITY];
    const vf_index role = VF_LOAD_INDEX(args, VF_FLUIDS_PLACES, cell) >> VF_ROLE_SHIFT;
    const real in_sample = VF_ONE_IF(role == VF_ROLE_SAMPLE);
    VF_UNROLL
    for (int i = 0; i < 3; i++)
        axis[i] = in_sample * VF_NUMBER(args, VF_FLUID_SUMS_AXIS + i);
    sum[VF_SUM_COLOUR] += in_sample * a.colour;
    sum[VF_SUM_FLUX] += vf_dot(a.flux, axis);
    sum[VF_SUM_COLOUR_FLUX] += vf_dot(a.colour_flux, axis);
    VF_UNROLL
    for (int i = 0; i < 2; i++) {
        const real purity = vf_purity(i == 0 ? 1 - a.colour : a.colour);
        sum[VF_SUM_EXIT_PURITY + i] += VF_ONE_IF(role == VF_ROLE_EXIT) * purity;
        sum[VF_SUM_PURITY + i] += in_sample * purity;
        sum[VF_SUM_PURE_DENSITY + i] += in_sample * purity * excess_density;
        sum[VF_SUM_GAIN + i] += VF_LOAD(args, VF_FLUID_SUMS_GAINS + i, cell);
        VF_STORE(args, VF_FLUID_SUMS_GAINS + i, cell, VF_EMPTY_SUM);
    }
    sum[VF_SUM_MASS] += excess_density;
    sum[VF_SUM_COLOUR_MASS] += a.colour * (1 + excess_density) + a.change;
    sum[VF_SUM_DENSITY_DROP] +=
        (VF_ONE_IF(role == VF_ROLE_INLET_GAUGE) - VF_ONE_IF(role == VF_ROLE_OUTLET_GAUGE)) *
        excess_density;
    sum[VF_SUM_LARGEST_SPEED] = VF_LARGER(
        sum[VF_SUM_LARGEST_SPEED], state[0] * state[0] + state[1] * state[1] + state[2] * state[2]);
}

VF_FN void vf_kernel_fluid_sums(vf_args args, uint item)
{
    const uint items = VF_INTEGER(args, VF_FLUID_SUMS_ITEMS);
    const vf_stretch stretch = vf_stretch_of(args, item, items);
    real sum[VF_SUM_COUNT];
    VF_UNROLL
    for (int i = 0; i < VF_SUM_COUNT; i++)
        sum[i] = VF_EMPTY_SUM;
    for (uint cell = stretch.first; cell < stretch.end; cell += stretch.step)
        vf_fluid_sums_add(args, cell, sum);
    VF_UNROLL
    for (int i = 0; i < VF_SUM_COUNT; i++)
        VF_STORE(args, VF_FLUID_SUMS_SUMS, VF_CAST(uint, i) * items + item, sum[i]);
}

#endif

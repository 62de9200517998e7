/* Steps a scalar in the fluid, after an even number of the flow's steps. Each slot then holds the
 * population that has just crossed a link, so the two slots of a link give the mass that did. */
#ifndef VF_KERNELS_TRANSPORT_CARRY_H
#define VF_KERNELS_TRANSPORT_CARRY_H

#include "kernels/flow/step.h"
#include "kernels/transport/layout.h"
#include "physics/transport.h"

#define VF_ROW_PLACE(args, quantity, row)                                                          \
    ((quantity)*VF_INTEGER(args, VF_TRANSPORT_ROW_COUNT) + (row))

/* The slope lies along one axis. */
VF_FN scalar vf_slope_of(vf_args args)
{
    return VF_NUMBER(args, VF_TRANSPORT_SLOPE) + VF_NUMBER(args, VF_TRANSPORT_SLOPE + 1) +
           VF_NUMBER(args, VF_TRANSPORT_SLOPE + 2);
}

/* A step changes a value by far less than its last digit once it is nearly steady, so what rounding
 * loses is kept for the next. */
VF_FN void vf_value_advance(vf_args args, uint cell, real before, real rest, real change)
{
    VF_EXACT real owed = rest + change;
    VF_EXACT real value = before + owed;
    VF_EXACT real lost = owed - (value - before);
    VF_STORE(args, VF_TRANSPORT_OTHER, cell, value);
    VF_STORE(args, VF_TRANSPORT_OTHER_REST, cell, lost);
}

VF_FN vf_exchange vf_link_carry(vf_args args, vf_exchange sum, int q, real is_open, real inflow,
                                real rise)
{
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++)
        rise = vf_add_signed(rise, vf_velocity(q, axis),
                             VF_SPREAD(VF_NUMBER(args, VF_TRANSPORT_SLOPE + axis)));
    return vf_exchange_add(sum,
                           q <= VF_LAST_FACE_DIRECTION
                               ? VF_NUMBER(args, VF_TRANSPORT_DIFFUSIVITY) * is_open
                               : VF_EMPTY_SUM,
                           VF_NUMBER(args, VF_TRANSPORT_FLOW_SCALE) * inflow, rise);
}

/* A link at a wall leads to the cell's own arriving population, so it carries nothing. */
VF_FN vf_exchange vf_links_carry(vf_args args, uint cell, vf_links links, real own, vf_exchange sum)
{
    const uint stride = VF_INTEGER(args, VF_POPULATIONS_STRIDE);
    if (vf_links_are_consecutive(links)) {
        VF_UNROLL
        for (int q = 1; q < VF_Q; q++) {
            const uint slot = vf_links_first_slot(links, q);
            sum = vf_link_carry(
                args, sum, q, VF_SPREAD(vf_ratio(1, 1)),
                VF_READ(args, vf_buffer_of(q), VF_OWN_SLOT(args, vf_opposite(q), cell)) -
                    VF_READ(args, vf_buffer_of(q), slot),
                VF_LOAD(args, VF_TRANSPORT_NOW, slot - vf_first_slot(q, stride)) - own);
        }
        return sum;
    }
    vf_index slot[VF_Q];
    vf_links_unpack(args, links, cell, slot);
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++) {
        const vf_index end = vf_link_end(slot[q], stride);
        sum = vf_link_carry(
            args, sum, q, q % 2 == 0 ? VF_ONE_IF(slot[q] >= stride) : VF_ONE_IF(slot[q] < stride),
            VF_READ(args, vf_buffer_of(q), VF_OWN_SLOT(args, vf_opposite(q), cell)) -
                VF_READ_EACH(args, vf_buffer_of(q), slot[q]),
            VF_READ_EACH(args, VF_TRANSPORT_NOW, end) - own);
    }
    return sum;
}

VF_FN real vf_row_gather(vf_args args, uint quantity, vf_index row)
{
    const vf_index place = VF_ROW_PLACE(args, quantity, row);
    return VF_GATHER(args, VF_TRANSPORT_ROWS, place);
}

/* What the links do not account for has come through the cell's open face. It leaves with the
 * cell's own value. */
VF_FN vf_exchange vf_row_carry(vf_args args, vf_index row, real own, vf_exchange sum)
{
    sum.gain += vf_row_gather(args, VF_ROW_GAIN, row);
    sum.coupling += vf_row_gather(args, VF_ROW_COUPLING, row);
    const real opening = vf_row_gather(args, VF_ROW_OPENING, row), is_open = opening * opening;
    const real intake = -is_open * (sum.inflow + vf_row_gather(args, VF_ROW_INFLOW, row));
    const vf_index place = VF_ROW_PLACE(args, VF_ROW_INTAKE, row);
    VF_SCATTER(args, VF_TRANSPORT_ROWS, place, intake);
    return vf_exchange_add(sum, VF_LARGER(intake, VF_EMPTY_SUM), VF_EMPTY_SUM,
                           vf_row_gather(args, VF_ROW_ENTERING, row) - own);
}

#ifdef VF_SPAN_WORDS
VF_FN uint vf_scout_carry(vf_args args, uint cell)
{
    const uint later = vf_scouted_ahead(args, cell);
    if (later == 0U)
        return 0U;
    return VF_TOUCH_STORED(args, VF_TRANSPORT_OTHER, later) |
           VF_TOUCH_STORED(args, VF_TRANSPORT_OTHER_REST, later) | vf_scout_odd(args, cell);
}
#else
#define vf_scout_carry(args, cell) 0U
#endif

VF_FN void vf_kernel_carry(vf_args args, uint cell)
{
    cell += vf_scout_carry(args, cell);
    const vf_links links = vf_links_load(args, cell);
    vf_prefetch_linked(args, links, cell);
    const real own = VF_LOAD(args, VF_TRANSPORT_NOW, cell);
    const real before = VF_LOAD(args, VF_TRANSPORT_OTHER, cell);
    const real rest = VF_LOAD(args, VF_TRANSPORT_OTHER_REST, cell);
    vf_exchange sum;
    sum.gain = sum.coupling = sum.inflow = VF_EMPTY_SUM;
    sum = vf_links_carry(args, cell, links, own, sum);
    if (!links.are_regular) {
        const vf_index row = VF_LOAD_INDEX(args, VF_CARRY_ROW_OF, cell);
        if (VF_ANY(row != 0U))
            sum = vf_row_carry(args, row, own, sum);
    }
    vf_value_advance(
        args, cell, before, rest,
        vf_leapfrog_change(sum, own - before, VF_SPREAD(VF_NUMBER(args, VF_TRANSPORT_INERTIA))));
}

/* An open face is taken as a mirror, so what enters there has come half a cell along the slope. */
VF_FN void vf_kernel_advect(vf_args args, uint cell)
{
    const vf_links links = vf_links_load(args, cell);
    const real own = VF_LOAD(args, VF_TRANSPORT_NOW, cell);
    vf_exchange sum;
    sum.coupling = sum.inflow = VF_EMPTY_SUM;
    sum.gain = VF_NUMBER(args, VF_ADVECT_KEPT) * VF_LOAD(args, VF_TRANSPORT_OTHER, cell);
    sum = vf_links_carry(args, cell, links, own, sum);
    if (!links.are_regular) {
        const vf_index row = VF_LOAD_INDEX(args, VF_CARRY_ROW_OF, cell);
        if (VF_ANY(row != 0U)) {
            sum.inflow += vf_row_gather(args, VF_ROW_INFLOW, row);
            sum.gain += vf_row_gather(args, VF_ROW_GAIN, row) -
                        vf_ratio(1, 2) * vf_slope_of(args) * sum.inflow *
                            vf_row_gather(args, VF_ROW_OPENING, row);
        }
    }
    if (VF_INTEGER(args, VF_ADVECT_IS_CONSERVATIVE) != 0U)
        sum.gain += sum.inflow * own;
    VF_STORE(args, VF_TRANSPORT_OTHER, cell, sum.gain);
}

#endif

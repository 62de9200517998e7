/* Serves the cells of a scalar that have a row, and reads its values. */
#ifndef VF_KERNELS_TRANSPORT_ROWS_H
#define VF_KERNELS_TRANSPORT_ROWS_H

#include "kernels/lattice/swap.h"
#include "kernels/transport/carry.h"

#define VF_ROW_LOAD(args, quantity, row)                                                           \
    VF_LOAD(args, VF_TRANSPORT_ROWS, VF_ROW_PLACE(args, quantity, row))
#define VF_ROW_STORE(args, quantity, row, value)                                                   \
    VF_STORE(args, VF_TRANSPORT_ROWS, VF_ROW_PLACE(args, quantity, row), value)

VF_FN scalar vf_entry_inflow(vf_args args, vf_quad entry)
{
    if (entry.z == 0U)
        return VF_EMPTY_SUM;
    const scalar left = entry.z >> 16 == 0U ? VF_READ(args, VF_ROW_STEP_HALO_VALUES, entry.y)
                                            : vf_slot_load(args, entry.z >> 16, entry.y);
    return VF_NUMBER(args, VF_TRANSPORT_FLOW_SCALE) * (vf_slot_load(args, entry.z, entry.x) - left);
}

/* It steps a solid cell, and leaves a fluid cell's sums for vf_kernel_carry(). Within a metal,
 * neighbours differ by only a few digits, so the rests count here. */
VF_FN void vf_kernel_transport_rows(vf_args args, uint row)
{
    const uint cell = VF_LOAD_INDEX(args, VF_ROW_STEP_ROW_CELLS, row);
    const uint end = VF_LOAD_INDEX(args, VF_ROW_STEP_STARTS, row + 1U);
    const scalar own = VF_LOAD(args, VF_TRANSPORT_NOW, cell);
    const scalar own_rest = VF_LOAD(args, VF_TRANSPORT_NOW_REST, cell);
    vf_exchange sum;
    sum.gain = VF_ROW_LOAD(args, VF_ROW_SOURCE, row);
    sum.coupling = sum.inflow = VF_EMPTY_SUM;
    VF_EXACT scalar rise = VF_ROW_LOAD(args, VF_ROW_HELD, row) - own;
    sum =
        vf_exchange_add(sum, VF_ROW_LOAD(args, VF_ROW_ANCHOR, row), VF_EMPTY_SUM, rise - own_rest);
    for (uint i = VF_LOAD_INDEX(args, VF_ROW_STEP_STARTS, row); i < end; i++) {
        const vf_quad entry = VF_LOAD_QUAD(args, VF_ROW_STEP_ENTRIES, i);
        rise = VF_LOAD(args, VF_TRANSPORT_NOW, entry.w) - own;
        scalar conductance = VF_LOAD(args, VF_ROW_STEP_CONDUCTANCES, i);
        if (entry.z == 0U) {
            rise += VF_LOAD(args, VF_TRANSPORT_NOW_REST, entry.w) - own_rest;
        } else {
            rise += VF_LOAD(args, VF_ROW_STEP_ADVANCES, i) * vf_slope_of(args);
            conductance *= VF_NUMBER(args, VF_TRANSPORT_DIFFUSIVITY);
        }
        sum = vf_exchange_add(sum, conductance, vf_entry_inflow(args, entry), rise);
    }
    if (row < VF_INTEGER(args, VF_ROW_STEP_FIRST_SOLID_ROW)) {
        VF_ROW_STORE(args, VF_ROW_GAIN, row, sum.gain);
        VF_ROW_STORE(args, VF_ROW_COUPLING, row, sum.coupling);
        VF_ROW_STORE(args, VF_ROW_INFLOW, row, sum.inflow);
        return;
    }
    const scalar before = VF_LOAD(args, VF_TRANSPORT_OTHER, cell);
    const scalar rest = VF_LOAD(args, VF_TRANSPORT_OTHER_REST, cell);
    VF_EXACT scalar lag = (own - before) + (own_rest - rest);
    vf_value_advance(args, cell, before, rest,
                     vf_leapfrog_change(sum, lag,
                                        VF_ROW_LOAD(args, VF_ROW_CAPACITY, row) *
                                            VF_NUMBER(args, VF_TRANSPORT_INERTIA)));
}

/* The host adds the four parts of a cell's value in double. */
VF_FN void vf_kernel_transport_fetch(vf_args args, uint item)
{
    const uint cell = VF_LOAD_INDEX(args, VF_FETCH_CELLS, item);
    VF_UNROLL
    for (int i = 0; i < 2; i++) {
        const uint place = 4U * item + 2U * VF_CAST(uint, i);
        VF_STORE(args, VF_LEVELS_RESULTS, place, VF_LOAD(args, VF_LEVELS_VALUES + i, cell));
        VF_STORE(args, VF_LEVELS_RESULTS, place + 1U, VF_LOAD(args, VF_LEVELS_RESTS + i, cell));
    }
}

VF_FN void vf_kernel_transport_stock(vf_args args, uint item)
{
    const uint items = VF_INTEGER(args, VF_STOCK_ITEMS), first = VF_INTEGER(args, VF_STOCK_FIRST);
    const bool of_rows = VF_INTEGER(args, VF_STOCK_OF_ROWS) != 0U;
    const uint capacities = VF_ROW_CAPACITY * VF_INTEGER(args, VF_STOCK_ROW_COUNT);
    scalar sum = VF_EMPTY_SUM, least = VF_EMPTY_SUM, most = VF_EMPTY_SUM;
    for (uint i = first + item; i < VF_INTEGER(args, VF_STOCK_END); i += items) {
        const uint cell = of_rows ? VF_LOAD_INDEX(args, VF_STOCK_ROW_CELLS, i) : i;
        const scalar value = vf_ratio(1, 2) * (VF_LOAD(args, VF_LEVELS_VALUES, cell) +
                                               VF_LOAD(args, VF_LEVELS_VALUES + 1, cell));
        sum += of_rows ? VF_LOAD(args, VF_STOCK_ROWS, capacities + i) * value : value;
        least = i == first + item || value < least ? value : least;
        most = i == first + item || value > most ? value : most;
    }
    VF_STORE(args, VF_LEVELS_RESULTS, item, sum);
    VF_STORE(args, VF_LEVELS_RESULTS, items + item, least);
    VF_STORE(args, VF_LEVELS_RESULTS, 2U * items + item, most);
}

#endif

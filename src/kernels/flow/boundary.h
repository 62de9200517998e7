/* Serves curved and moving walls, inlets, pressure faces and absorbing layers, between steps.
 *
 * The step treats all of their links as plain walls, so at either parity the population that leaves
 * rests in the slot from which the entering one will be read. */
#ifndef VF_KERNELS_FLOW_BOUNDARY_H
#define VF_KERNELS_FLOW_BOUNDARY_H

#include "kernels/flow/measure.h"
#include "kernels/lattice/swap.h"
#include "physics/open_face.h"

/* The reflection at the face has put the population that left into the slot already.
 *
 * The lattice conserves a momentum that changes sign from cell to cell and from step to step, and
 * any jolt leaves some. To drain it, what enters moves only part of the way from its last value.
 * That amplifies no frequency, and needs nothing that a checkpoint lacks. */
VF_FN void vf_open_link_serve(vf_args args, uint item, vf_quad link, scalar weight,
                              scalar excess_density)
{
    const scalar leaving = vf_slot_load(args, link.z, link.x);
    const scalar entering =
        vf_open_face_return(leaving, weight, vf_open_face_speed(leaving, weight, excess_density));
    const scalar memory = VF_NUMBER(args, VF_WALLS_MEMORY);
    vf_slot_store(args, link.z, link.x,
                  (1 - memory) * entering + memory * VF_LOAD(args, VF_WALLS_MOMENTA, item));
    VF_STORE(args, VF_WALLS_MOMENTA, item, vf_slot_load(args, link.z, link.x));
}

/* This runs before the first step from a flow that has been set or loaded. */
VF_FN void vf_kernel_recall_links(vf_args args, uint item)
{
    const vf_quad link = VF_LOAD_QUAD(args, VF_WALLS_LINKS, item);
    const uint first = VF_INTEGER(args, VF_WALLS_FIRST_MEMORY);
    const uint place = link.w == VF_LINK_IS_OPEN ? item : first + item;
    VF_STORE(args, VF_WALLS_MOMENTA, place, vf_slot_load(args, link.z, link.x));
}

/* Interpolated bounce-back adds to the population that met the wall a share of the difference of
 * the two on the link behind it: the one arriving at the cell, less the one departing. Those trade
 * places at each step. */
VF_FN void vf_kernel_walls(vf_args args, uint item)
{
    const uint stride = VF_INTEGER(args, VF_POPULATIONS_STRIDE);
    const vf_quad link = VF_LOAD_QUAD(args, VF_WALLS_LINKS, item);
    const scalar weight = VF_LOAD(args, VF_WALLS_WEIGHTS, item);
    const scalar push = VF_NUMBER(args, VF_WALLS_RAMP) * VF_LOAD(args, VF_WALLS_PUSHES, item);
    if (link.w == VF_LINK_IS_OPEN) {
        vf_open_link_serve(args, item, link, weight, push);
        return;
    }
    const scalar met = vf_slot_load(args, link.z, link.x);
    scalar back = met + push;
    if (link.w != VF_BEHIND_NOTHING) {
        const scalar own =
            vf_slot_load(args, link.z, link.x < stride ? link.x + stride : link.x - stride);
        const scalar other = link.w == VF_BEHIND_HALO ? VF_READ(args, VF_WALLS_HALO_VALUES, link.y)
                                                      : vf_slot_load(args, link.z, link.y);
        const bool own_arrives =
            link.w == VF_BEHIND_HALO || VF_INTEGER(args, VF_WALLS_IS_AFTER_EVEN) == 0U;
        back += weight * (own_arrives ? own - other : other - own);
    }
    /* The walls of a frame feed the momentum that open faces drain, so they drain it likewise. */
    const uint first = VF_INTEGER(args, VF_WALLS_FIRST_MEMORY);
    if (first != 0U) {
        const uint place = first + item;
        back += VF_NUMBER(args, VF_WALLS_MEMORY) * (VF_LOAD(args, VF_WALLS_MOMENTA, place) - back);
        VF_STORE(args, VF_WALLS_MOMENTA, place, back);
    }
    vf_slot_store(args, link.z, link.x, back);
    const scalar before = VF_INTEGER(args, VF_WALLS_BEGINS_SUMS) != 0U
                              ? VF_EMPTY_SUM
                              : VF_LOAD(args, VF_WALLS_MOMENTA, item);
    VF_STORE(args, VF_WALLS_MOMENTA, item, before + (met + back));
}

/* Draws a cell's density and velocity toward their running means, so a steady flow is unchanged.
 * Both are drawn at one rate, which keeps the layer from reflecting sound.
 * It comes after an odd step. */
VF_FN void vf_kernel_absorb(vf_args args, uint item)
{
    const uint cell = VF_LOAD_INDEX(args, VF_ABSORB_LAYER, item);
    const scalar strength = VF_LOAD(args, VF_ABSORB_STRENGTHS, item);
    scalar f[VF_Q], departure[VF_STATE_VALUES], drift[3], force[3];
    vf_own_read(args, cell, f);
    vf_force_of(args, force);
    vf_state_of(f, force, departure);
    vf_mean_follow(args, VF_ABSORB_MEANS, item, VF_INTEGER(args, VF_ABSORB_BEGINS_MEANS) != 0U,
                   VF_NUMBER(args, VF_ABSORB_MEAN_SHARE), departure);
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++)
        drift[axis] = 3 * departure[axis];
    VF_UNROLL
    for (int q = 0; q < VF_Q; q++)
        f[q] -= strength * vf_weight(q) * (departure[VF_STATE_DENSITY] + vf_along(q, drift));
    vf_own_write(args, cell, f);
}

/* Adds a little density to a cell's rest population, at either parity. */
VF_FN void vf_kernel_level(vf_args args, uint cell)
{
    VF_WRITE(args, VF_LEVEL_REST, cell,
             VF_READ(args, VF_LEVEL_REST, cell) + VF_NUMBER(args, VF_LEVEL_DENSITY));
}

#endif

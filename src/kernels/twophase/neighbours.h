/* Reads colours and normals at the other ends of a cell's links. */
#ifndef VF_KERNELS_TWOPHASE_NEIGHBOURS_H
#define VF_KERNELS_TWOPHASE_NEIGHBOURS_H

#include "kernels/flow/step.h"
#include "kernels/twophase/layout.h"
#include "kernels/twophase/scout.h"
#include "physics/colour.h"

VF_STRUCT(vf_link_ends)
{
    vf_index cell[VF_Q]; /* At a wall it is the link's own cell. */
    vf_index open;       /* Bit q is clear at a wall. */
};

/* A link's slot is in its direction's half of the buffer, but at a wall in the other half. The
 * ghosts have one branch for all links, so that nothing stands between the gathers that follow. */
VF_FN vf_link_ends vf_link_ends_of(vf_args args, uint cell, const vf_index slot[VF_Q])
{
    const uint stride = VF_INTEGER(args, VF_POPULATIONS_STRIDE);
    const uint first = VF_INTEGER(args, VF_FLUIDS_FIRST_BOUNDARY);
    vf_link_ends ends;
    ends.open = 0U * VF_LANE;
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++) {
        ends.cell[q] = vf_link_end(slot[q], stride);
        ends.open |= q % 2 == 0 ? VF_INDEX_IF(slot[q] >= stride, 1U << q)
                                : VF_INDEX_IF(slot[q] < stride, 1U << q);
    }
    if (VF_RARELY(cell >= first)) {
        const uint count = VF_INTEGER(args, VF_STATE_CELLS) - first;
        VF_UNROLL
        for (int q = 1; q < VF_Q; q++) {
            const vf_index ghost =
                VF_LOAD_INDEX(args, VF_FLUIDS_GHOSTS, VF_CAST(uint, q - 1) * count + cell - first);
            ends.cell[q] = VF_SELECT(ghost != 0U, ghost, ends.cell[q]);
            ends.open |= VF_INDEX_IF(ghost != 0U, 1U << q);
        }
    }
    return ends;
}

/* Finds the normal of the interface from the mean colour of two steps. With the colour of one, a
 * ripple of period two would grow. */
VF_FN void vf_kernel_normals(vf_args args, uint cell)
{
    vf_index slot[VF_Q];
    real gradient[3], wall[3], normal[3];
    cell += vf_scout_normals(args, cell);
    vf_links_unpack(args, vf_links_load(args, cell), cell, slot);
    const vf_link_ends ends = vf_link_ends_of(args, cell, slot);
    const vf_index place = VF_LOAD_INDEX(args, VF_FLUIDS_PLACES, cell);
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        gradient[axis] = VF_EMPTY_SUM;
        wall[axis] =
            VF_REAL_OF_INDEX(place >> (VF_WALL_BITS * axis) & ((1U << VF_WALL_BITS) - 1U)) -
            VF_WALL_SCALE;
    }
    VF_UNROLL
    for (int q = 1; q < VF_Q; q += 2) {
        const real rise = 3 * vf_weight(q) *
                          (VF_GATHER(args, VF_NORMALS_MEAN, ends.cell[q]) -
                           VF_GATHER(args, VF_NORMALS_MEAN, ends.cell[q + 1]));
        VF_UNROLL
        for (int axis = 0; axis < 3; axis++)
            gradient[axis] = vf_add_signed(gradient[axis], vf_velocity(q, axis), rise);
    }
    const real shrink = 1 / VF_SQRT(VF_LARGER(vf_dot(wall, wall), VF_SPREAD(vf_ratio(1, 1))));
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++)
        wall[axis] *= shrink;
    vf_normal_of(gradient, wall, VF_LOAD(args, VF_NORMALS_COSINES, cell), normal);
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++)
        VF_STORE(args, VF_FLUIDS_NORMAL + axis, cell, normal[axis]);
    VF_STORE(args, VF_FLUIDS_STEEPNESS, cell, VF_SQRT(vf_dot(gradient, gradient)));
}

/* This is what the populations that have arrived bring to a cell. The compiler drops whatever its
 * kernel does not use. */
VF_STRUCT(vf_arrivals)
{
    real colour;                  /* This is the cell's colour before them. */
    real change;                  /* This is the change of that colour, times the new density. */
    real force[3];                /* This is the surface tension's, with the body force. */
    real flux[3], colour_flux[3]; /* Over all cells, these sum to what crosses the links. */
};

VF_FN vf_arrivals vf_arrivals_at(vf_args args, uint cell, const vf_index slot[VF_Q],
                                 const real f[VF_Q])
{
    const vf_link_ends ends = vf_link_ends_of(args, cell, slot);
    vf_arrivals a;
    a.colour = VF_LOAD(args, VF_FLUIDS_COLOUR, cell);
    a.change = VF_EMPTY_SUM;
    real own[3], curvature = VF_EMPTY_SUM;
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        own[axis] = VF_LOAD(args, VF_FLUIDS_NORMAL + axis, cell);
        a.flux[axis] = a.colour_flux[axis] = VF_EMPTY_SUM;
    }
    const real segregation = vf_segregation(a.colour);
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++) {
        const real is_open = VF_ONE_IF((ends.open & 1U << q) != 0U);
        const real colour = VF_GATHER(args, VF_FLUIDS_COLOUR, ends.cell[q]);
        const real arriving = f[vf_opposite(q)], excess = colour - a.colour;
        real normal[3];
        VF_UNROLL
        for (int axis = 0; axis < 3; axis++)
            normal[axis] = VF_GATHER(args, VF_FLUIDS_NORMAL + axis, ends.cell[q]);
        const real leaving = vf_unit_weight(q) * (vf_segregation(colour) * vf_along(q, normal) +
                                                  segregation * vf_along(q, own));
        const real net = vf_weight(q) * excess - is_open * leaving;
        a.change += net + excess * arriving;
        curvature += vf_curvature_along(q, own, normal);
        VF_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            a.flux[axis] = vf_add_signed(a.flux[axis], -vf_velocity(q, axis), is_open * arriving);
            a.colour_flux[axis] = vf_add_signed(a.colour_flux[axis], -vf_velocity(q, axis),
                                                is_open * colour * arriving + vf_ratio(1, 2) * net);
        }
    }
    const real pull =
        VF_NUMBER(args, VF_FLUIDS_TENSION) * curvature * VF_LOAD(args, VF_FLUIDS_STEEPNESS, cell);
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++)
        a.force[axis] = VF_NUMBER(args, VF_STATE_FORCE + axis) + pull * own[axis];
    return a;
}

#endif

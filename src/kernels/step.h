/* One time step, streamed in place (the AA pattern of Bailey and others, 2009).
 *
 * An even step finds a cell's populations in its own slots and leaves each in the opposite one. An
 * odd step fetches them through the links and pushes them back the same way, which restores the
 * order. Either way a cell writes just the slots that it read, so cells never race.
 *
 * The rest population is stored last: it depends on all the others, which would wait in registers.
 */
#ifndef VF_KERNELS_STEP_H
#define VF_KERNELS_STEP_H

#include "kernels/links.h"
#include "kernels/prefetch.h"
#include "physics/collision.h"

VF_FN vf_fluid vf_fluid_of(vf_args args)
{
    vf_fluid fluid;
    fluid.relaxation_even = VF_NUMBER(args, VF_NUMBER_RELAXATION_EVEN);
    fluid.relaxation_odd = VF_NUMBER(args, VF_NUMBER_RELAXATION_ODD);
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++)
        fluid.force[axis] = VF_SPREAD(VF_NUMBER(args, VF_NUMBER_FORCE + axis));
    return fluid;
}

/* What a step can tell about a cell. The compiler drops whatever its kernel does not use. */
VF_STRUCT(vf_cell_report)
{
    real velocity[3];
    real excess_density;
    real pairing;
};

VF_FN vf_cell_report vf_collide(vf_args args, VF_INOUT real f[VF_Q], bool inertia)
{
    real before[VF_Q];
    VF_UNROLL
    for (int q = 0; q < VF_Q; q++)
        before[q] = f[q];
    vf_cell_report report;
    vf_collide_trt(f, vf_fluid_of(args), inertia, report.velocity);
    report.excess_density = vf_moments_of(before).excess_density;
    report.pairing = vf_pairing(before, f);
    return report;
}

VF_FN vf_cell_report vf_step_even_adding(vf_args args, uint cell, bool inertia, real density)
{
    const uint stride = VF_INTEGER(args, VF_INTEGER_STRIDE);
    vf_prefetch_own(args, cell);
    real f[VF_Q];
    VF_UNROLL
    for (int q = 0; q < VF_Q; q++)
        f[q] = VF_LOAD(args, vf_buffer_of(q), vf_first_slot(q, stride) + cell) +
               vf_weight(q) * density;
    const vf_cell_report report = vf_collide(args, f, inertia);
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++)
        VF_STORE(args, vf_buffer_of(q), vf_first_slot(q, stride) + cell, f[vf_opposite(q)]);
    VF_STORE(args, vf_buffer_of(0), cell, f[0]);
    return report;
}

VF_FN vf_cell_report vf_step_even(vf_args args, uint cell, bool inertia)
{
    return vf_step_even_adding(args, cell, inertia, VF_EMPTY_SUM);
}

/* Away from walls, a vector of cells needs no gathering. */
VF_FN vf_cell_report vf_step_consecutive(vf_args args, uint cell, vf_links links, bool inertia)
{
    real f[VF_Q];
    f[0] = VF_LOAD(args, vf_buffer_of(0), cell);
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++)
        f[vf_opposite(q)] = VF_LOAD(args, vf_buffer_of(q), vf_links_first_slot(links, q));
    const vf_cell_report report = vf_collide(args, f, inertia);
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++)
        VF_STORE(args, vf_buffer_of(q), vf_links_first_slot(links, q), f[q]);
    VF_STORE(args, vf_buffer_of(0), cell, f[0]);
    return report;
}

VF_FN vf_cell_report vf_step_odd(vf_args args, uint cell, bool inertia)
{
    const vf_links links = vf_links_load(args, cell);
    vf_prefetch_linked(args, cell);
    if (vf_links_are_consecutive(links))
        return vf_step_consecutive(args, cell, links, inertia);
    vf_prefetch_walls(args, cell);
    vf_index slot[VF_Q];
    real f[VF_Q];
    f[0] = VF_LOAD(args, vf_buffer_of(0), cell);
    vf_links_unpack(args, links, cell, slot);
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++)
        f[vf_opposite(q)] = VF_GATHER(args, vf_buffer_of(q), slot[q]);
    const vf_cell_report report = vf_collide(args, f, inertia);
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++)
        VF_SCATTER(args, vf_buffer_of(q), slot[q], f[q]);
    VF_STORE(args, vf_buffer_of(0), cell, f[0]);
    return report;
}

VF_FN void vf_kernel_stokes_even(vf_args args, uint cell)
{
    vf_step_even(args, cell, false);
}

VF_FN void vf_kernel_stokes_odd(vf_args args, uint cell)
{
    vf_step_odd(args, cell, false);
}

VF_FN void vf_kernel_navier_stokes_even(vf_args args, uint cell)
{
    vf_step_even(args, cell, true);
}

VF_FN void vf_kernel_navier_stokes_odd(vf_args args, uint cell)
{
    vf_step_odd(args, cell, true);
}

#endif

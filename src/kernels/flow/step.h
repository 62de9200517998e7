/* A time step streams in place (the AA pattern of Bailey and others, 2009).
 *
 * An even step finds a cell's populations in its own slots and leaves each in the opposite one. An
 * odd step fetches them through the links and pushes them back the same way, which restores the
 * order. Either way a cell writes just the slots that it read, so cells never race.
 *
 * The rest population is stored last: it depends on all the others, which would wait
 * in registers. */
#ifndef VF_KERNELS_FLOW_STEP_H
#define VF_KERNELS_FLOW_STEP_H

#include "kernels/flow/forces.h"
#include "kernels/lattice/links.h"
#include "kernels/lattice/prefetch.h"
#include "kernels/lattice/scout.h"
#include "physics/drag.h"
#include "physics/regularised.h"

VF_FN void vf_force_of(vf_args args, VF_OUT real force[3])
{
    VF_UNROLL
    for (int axis = 0; axis < 3; axis++)
        force[axis] = VF_SPREAD(VF_NUMBER(args, VF_STATE_FORCE + axis));
}

VF_FN vf_fluid vf_fluid_of(vf_args args)
{
    vf_fluid fluid;
    fluid.relaxation_even = VF_SPREAD(VF_NUMBER(args, VF_STEP_RELAXATION_EVEN));
    fluid.relaxation_odd = VF_SPREAD(VF_NUMBER(args, VF_STEP_RELAXATION_ODD));
    vf_force_of(args, fluid.force);
    fluid.eddy_factor = VF_NUMBER(args, VF_STEP_EDDY_FACTOR);
    return fluid;
}

/* Returns the fluid of a cell in Brinkman's model, and gives its velocity. */
VF_FN vf_fluid vf_dragged_fluid_of(vf_args args, uint cell, const real f[VF_Q],
                                   VF_OUT real velocity[3])
{
    const real resistance =
        VF_LOAD(args, VF_STEP_RESISTANCES, cell) + VF_NUMBER(args, VF_STEP_UNIFORM_RESISTANCE);
    return vf_fluid_with_drag(vf_fluid_of(args), f, VF_NUMBER(args, VF_STEP_VISCOSITY), resistance,
                              velocity);
}

/* A step reports these values of a cell. The compiler drops whatever its kernel does not use. */
VF_STRUCT(vf_cell_report)
{
    real velocity[3];
    real pairing;
};

VF_FN vf_cell_report vf_collide(vf_args args, uint cell, VF_INOUT real f[VF_Q], int model)
{
    real before[VF_Q];
    VF_UNROLL
    for (int q = 0; q < VF_Q; q++)
        before[q] = f[q];
    vf_cell_report report;
    real rounded[3]; /* Under a strong drag, the collision's own velocity loses its digits. */
    vf_fluid fluid = vf_fluid_of(args);
    if (model >= VF_FORCED)
        vf_forces_add(args, cell, f, fluid.force);
    if (model % VF_FORCED == VF_REGULARISED)
        vf_collide_regularised(f, fluid, report.velocity);
    else if (model == VF_BRINKMAN)
        vf_collide_trt(f, vf_dragged_fluid_of(args, cell, f, report.velocity), false, rounded);
    else
        vf_collide_trt(f, fluid, model % VF_FORCED == VF_NAVIER_STOKES, report.velocity);
    report.pairing = vf_pairing(before, f);
    return report;
}

/* A GPU's speed depends on how many threads fit in its registers, above all with halves. So a step
 * works out its addresses again after the collision, from values that the compiler cannot
 * recognise. OpenACC's arguments lie in memory, where it is enough to fetch them again. */
#ifdef _OPENACC
#define VF_SAME_ARGUMENTS(args, cell) ((args) + ((cell) >> 31))
#else
#define VF_SAME_ARGUMENTS(args, cell) (args)
#endif
#if defined(VF_F16) && !defined(VF_VECTOR_BYTES) && !defined(_OPENACC)
#define VF_SAME_SLOT(args, slot) ((slot) + vf_hidden_zero(args))
#else
#define VF_SAME_SLOT(args, slot) (slot)
#endif

VF_FN void vf_even_write(vf_args args, uint cell, const real f[VF_Q])
{
    args = VF_SAME_ARGUMENTS(args, cell);
    cell = VF_SAME_SLOT(args, cell);
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++)
        VF_WRITE(args, vf_buffer_of(q), VF_OWN_SLOT(args, q, cell), f[vf_opposite(q)]);
    VF_WRITE(args, vf_buffer_of(0), cell, f[0]);
}

VF_FN void vf_odd_read(vf_args args, uint cell, vf_links links, VF_OUT vf_index slot[VF_Q],
                       VF_OUT real f[VF_Q])
{
    vf_prefetch_walls(args, cell);
    f[0] = VF_READ(args, vf_buffer_of(0), cell);
    vf_links_unpack(args, links, cell, slot);
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++)
        f[vf_opposite(q)] = VF_READ_EACH(args, vf_buffer_of(q), slot[q]);
}

/* `touched` is the result of vf_touch_walls. */
VF_FN void vf_odd_write(vf_args args, uint cell, const vf_index slot[VF_Q], const real f[VF_Q],
                        uint touched)
{
    args = VF_SAME_ARGUMENTS(args, cell);
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++)
        VF_WRITE_EACH(args, vf_buffer_of(q), VF_SAME_SLOT(args, slot[q]), f[q]);
    VF_WRITE(args, vf_buffer_of(0), VF_SAME_SLOT(args, cell) + touched, f[0]);
}

VF_FN vf_cell_report vf_step_even_adding(vf_args args, uint cell, int model, real density)
{
    vf_prefetch_own(args, cell);
    real f[VF_Q];
    VF_UNROLL
    for (int q = 0; q < VF_Q; q++)
        f[q] = VF_READ(args, vf_buffer_of(q), VF_OWN_SLOT(args, q, cell)) + vf_weight(q) * density;
    const vf_cell_report report = vf_collide(args, cell, f, model);
    vf_even_write(args, cell, f);
    return report;
}

VF_FN vf_cell_report vf_step_even(vf_args args, uint cell, int model)
{
    return vf_step_even_adding(args, cell, model, VF_EMPTY_SUM);
}

#ifdef VF_LOAD_PAIR
/* A work item of VF_PAIRED_KERNELS is two neighbouring cells, so that a warp reads whole lines. */
VF_FN void vf_step_even_item(vf_args args, uint pair, int model)
{
    const uint stride = VF_INTEGER(args, VF_POPULATIONS_STRIDE) / 2U;
    real f[VF_Q], g[VF_Q];
    VF_UNROLL
    for (int q = 0; q < VF_Q; q++)
        VF_LOAD_PAIR(args, vf_buffer_of(q), vf_first_slot(q, stride) + pair, f[q], g[q]);
    vf_collide(args, 2U * pair, f, model);
    vf_collide(args, 2U * pair + 1U, g, model);
    pair = VF_SAME_SLOT(args, pair);
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++)
        VF_STORE_PAIR(args, vf_buffer_of(q), vf_first_slot(q, stride) + pair, f[vf_opposite(q)],
                      g[vf_opposite(q)]);
    VF_STORE_PAIR(args, vf_buffer_of(0), pair, f[0], g[0]);
}
#else
VF_FN void vf_step_even_item(vf_args args, uint cell, int model)
{
    vf_step_even(args, cell + vf_scout_even(args, cell), model);
}
#endif

/* Away from walls, a vector of cells needs no gathering. */
VF_FN vf_cell_report vf_step_consecutive(vf_args args, uint cell, vf_links links, int model)
{
    real f[VF_Q];
    f[0] = VF_READ(args, vf_buffer_of(0), cell);
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++)
        f[vf_opposite(q)] = VF_READ(args, vf_buffer_of(q), vf_links_first_slot(links, q));
    const vf_cell_report report = vf_collide(args, cell, f, model);
    VF_UNROLL
    for (int q = 1; q < VF_Q; q++)
        VF_WRITE(args, vf_buffer_of(q), vf_links_first_slot(links, q), f[q]);
    VF_WRITE(args, vf_buffer_of(0), cell, f[0]);
    return report;
}

VF_FN vf_cell_report vf_step_odd(vf_args args, uint cell, int model)
{
    const uint touched = vf_touch_walls(args, cell);
    const vf_links links = vf_links_load(args, cell);
    vf_prefetch_linked(args, links, cell);
    if (vf_links_are_consecutive(links))
        return vf_step_consecutive(args, cell, links, model);
    vf_index slot[VF_Q];
    real f[VF_Q];
    vf_odd_read(args, cell, links, slot, f);
    const vf_cell_report report = vf_collide(args, cell, f, model);
    vf_odd_write(args, cell, slot, f, touched);
    return report;
}

#ifndef VF_VECTOR_BYTES
/* Completes an even step's streaming, which otherwise waits for the odd step. The two ends of each
 * link trade their slots, and the populations then lie as they do after an even number of steps. */
VF_FN void vf_kernel_stream(vf_args args, uint cell)
{
    uint slot[VF_Q];
    vf_links_unpack(args, vf_links_load(args, cell), cell, slot);
    VF_UNROLL
    for (int q = 1; q < VF_Q; q += 2) {
        const scalar leaving = VF_READ(args, vf_buffer_of(q), VF_OWN_SLOT(args, q + 1, cell));
        const scalar entering = VF_READ(args, vf_buffer_of(q), slot[q]);
        VF_WRITE(args, vf_buffer_of(q), slot[q], leaving);
        VF_WRITE(args, vf_buffer_of(q), VF_OWN_SLOT(args, q + 1, cell), entering);
    }
}
#endif

VF_FN void vf_kernel_stokes_even(vf_args args, uint cell)
{
    vf_step_even_item(args, cell, VF_STOKES);
}

VF_FN void vf_kernel_stokes_odd(vf_args args, uint cell)
{
    vf_step_odd(args, cell + vf_scout_odd(args, cell), VF_STOKES);
}

VF_FN void vf_kernel_navier_stokes_even(vf_args args, uint cell)
{
    vf_step_even_item(args, cell, VF_NAVIER_STOKES);
}

VF_FN void vf_kernel_navier_stokes_odd(vf_args args, uint cell)
{
    vf_step_odd(args, cell + vf_scout_odd(args, cell), VF_NAVIER_STOKES);
}

VF_FN void vf_kernel_regularised_even(vf_args args, uint cell)
{
    vf_step_even_item(args, cell, VF_REGULARISED);
}

VF_FN void vf_kernel_regularised_odd(vf_args args, uint cell)
{
    vf_step_odd(args, cell + vf_scout_odd(args, cell), VF_REGULARISED);
}

#endif

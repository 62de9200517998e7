/* Holds a transported scalar on a device, and advances it in time. */
#include "models/scalar/transport.h"

#include "backends/tuner.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { RESTS = 2 };

double vf_scalar_bytes(double cells, vf_precision precision)
{
    return cells * (VF_SCALAR_VALUES * (double)vf_precision_bytes(precision) + sizeof(uint32_t));
}

static vf_transport_arguments arguments_of(const vf_scalar *t, const vf_carrying *carrying)
{
    const vf_buffer *now = vf_scalar_latest(t), *other = &t->values.buffers[1 - t->steps % 2];
    vf_transport_arguments arguments = {vf_solver_links(t->solver),
                                        now,
                                        now + RESTS,
                                        other,
                                        other + RESTS,
                                        &t->rows,
                                        t->row_count,
                                        carrying->flow_scale,
                                        1 / (2 * carrying->time_step),
                                        .diffusivity = t->diffusivity};
    arguments.slope[t->axis] = carrying->slope;
    return arguments;
}

static vf_launch carry_launch(const vf_scalar *t, const vf_carrying *carrying)
{
    const vf_carry_arguments arguments = {arguments_of(t, carrying), &t->row_of};
    vf_launch launch = VF_LAUNCH(VF_KERNEL_CARRY, t->solver->precision,
                                 t->solver->domain->padded_cells, &arguments);
    launch.setting = t->setting;
    return launch;
}

vf_status vf_scalar_clear(vf_scalar *transport)
{
    transport->steps = 0;
    for (int i = 0; i < VF_SCALAR_VALUES; i++)
        VF_TRY(vf_buffer_fill(&transport->values.buffers[i], 0));
    return VF_OK;
}

vf_status vf_scalar_set_rows(const vf_scalar *transport)
{
    return vf_buffer_write_range(
        &transport->rows, 0, (uint64_t)VF_ROW_SETTINGS * transport->row_count, transport->settings);
}

vf_status vf_scalar_create(vf_solver *solver, const vf_scalar_plan *plan, vf_scalar *transport)
{
    static const vf_kernel kernels[] = {VF_KERNEL_PACK_GHOSTS, VF_KERNEL_UNPACK_GHOSTS,
                                        VF_KERNELS_OF_TRANSPORT};
    vf_device *device = solver->device;
    *transport = (vf_scalar){solver, plan->diffusivity, plan->axis,
                             .values = {"the scalar", device, solver->domain, VF_FIELD_SCALARS,
                                        solver->precision, .values = VF_SCALAR_VALUES}};
    for (size_t i = 0; i < VF_COUNT(kernels); i++)
        VF_TRY(vf_device_prepare(device, kernels[i], solver->precision));
    if (plan->conductors)
        VF_TRY(vf_domain_number(device->context, plan->conductors,
                                &(vf_box){.face = {VF_FACE_WALL}}, &transport->solids));
    VF_TRY(vf_scalar_build_rows(transport, plan));
    for (int i = 0; i < VF_SCALAR_VALUES; i++)
        VF_TRY(vf_buffer_create(device, vf_element_scalar(solver->precision),
                                transport->first_ghost + transport->values.halo.routes.received,
                                NULL, &transport->values.buffers[i]));
    solver->device_bytes += vf_cell_field_bytes(&transport->values);
    VF_TRY(vf_buffer_fill(&transport->rows, 0));
    VF_TRY(vf_scalar_set_rows(transport));
    VF_TRY(vf_scalar_clear(transport));
    bool has_run = false;
    const vf_launch carry = carry_launch(transport, &(vf_carrying){.time_step = 1});
    return vf_tuner_choose(device, &carry, solver->is_porous ? "porous" : "open",
                           &transport->setting, &has_run);
}

void vf_scalar_free(vf_scalar *transport)
{
    vf_buffer *buffers[] = {
        &transport->rows,         &transport->row_of,   &transport->row_cells,
        &transport->starts,       &transport->entries,  &transport->results,
        &transport->conductances, &transport->advances, &transport->fetched_cells};
    for (size_t i = 0; i < VF_COUNT(buffers); i++)
        vf_buffer_free(buffers[i]);
    vf_cell_field_free(&transport->values);
    vf_domain_free(&transport->solids);
    free(transport->settings);
    free(transport->contacts);
    *transport = (vf_scalar){0};
}

/* Only the conductors' links use the rests of other cells. */
static vf_status refresh_ghosts(vf_scalar *t, int level, vf_status status)
{
    const vf_buffer *values = &t->values.buffers[level];
    status = vf_halo_refresh_ghosts(&t->values.halo, values, t->first_ghost, status);
    return t->solids.pores
               ? vf_halo_refresh_ghosts(&t->values.halo, values + RESTS, t->first_ghost, status)
               : status;
}

static vf_status queue_rows(const vf_scalar *t, vf_transport_arguments transport)
{
    const vf_solver *solver = t->solver;
    const vf_row_step_arguments arguments = {transport,
                                             &t->row_cells,
                                             &t->starts,
                                             &t->entries,
                                             &t->conductances,
                                             &t->advances,
                                             &solver->populations.halo.outgoing,
                                             t->first_solid_row};
    vf_launch rows =
        VF_LAUNCH(VF_KERNEL_TRANSPORT_ROWS, solver->precision, t->row_count, &arguments);
    rows.first = 1;
    return vf_device_launch(solver->device, &rows);
}

vf_status vf_scalar_step(vf_scalar *transport, const vf_carrying *carrying)
{
    vf_scalar *t = transport;
    const vf_launch carry = carry_launch(t, carrying);
    VF_TRY(vf_comm_check(t->solver->device->context));
    vf_status status = queue_rows(t, arguments_of(t, carrying));
    if (status == VF_OK)
        status = vf_device_launch(t->solver->device, &carry);
    return refresh_ghosts(t, (int)(++t->steps % 2), status);
}

vf_status vf_scalar_advect(vf_scalar *transport, const vf_advection *advection, const vf_buffer *x,
                           const vf_buffer *y)
{
    vf_scalar *t = transport;
    const vf_solver *solver = t->solver;
    vf_transport_arguments moved =
        arguments_of(t, &(vf_carrying){1, advection->flow_scale, advection->slope});
    moved.now = x;
    moved.other = y;
    moved.diffusivity = 0;
    const vf_advect_arguments arguments = {
        {moved, &t->row_of}, advection->kept, advection->is_conservative};
    const vf_launch launch =
        VF_LAUNCH(VF_KERNEL_ADVECT, solver->precision, solver->domain->padded_cells, &arguments);
    VF_TRY(vf_comm_check(solver->device->context));
    VF_TRY(vf_halo_refresh_ghosts(&t->values.halo, x, t->first_ghost, VF_OK));
    VF_TRY(queue_rows(t, moved));
    return vf_device_launch(solver->device, &launch);
}

/* ---- Checkpoints ---- */

static vf_status move_values(const vf_buffer *from, uint64_t from_first, const vf_buffer *to,
                             uint64_t to_first, uint64_t count)
{
    double *room = NULL;
    VF_TRY(VF_ALLOCATE(from->device->context, room, count, "the solids"));
    vf_status status = vf_buffer_read(from, from_first, count, room);
    if (status == VF_OK)
        status = vf_buffer_write(to, to_first, count, room);
    free(room);
    return status;
}

vf_status vf_scalar_copy_solids(const vf_scalar *transport, vf_cell_field *solids)
{
    const vf_solver *solver = transport->solver;
    *solids = (vf_cell_field){0};
    if (transport->solids.pores)
        VF_TRY(vf_cell_field_create_local(solver->device, &transport->solids, solver->precision,
                                          "the solids", VF_SCALAR_VALUES, NULL, 0, solids));
    for (int i = 0; i < solids->values; i++)
        VF_TRY(move_values(&transport->values.buffers[i], transport->first_solid,
                           &solids->buffers[i], 0, transport->solids.padded_cells));
    return VF_OK;
}

vf_status vf_scalar_restore(vf_scalar *transport, const vf_cell_field *solids, int64_t steps)
{
    transport->steps = steps;
    for (int i = 0; i < solids->values; i++)
        VF_TRY(move_values(&solids->buffers[i], 0, &transport->values.buffers[i],
                           transport->first_solid, transport->solids.padded_cells));
    VF_TRY(vf_comm_check(transport->solver->device->context));
    return refresh_ghosts(transport, 1, refresh_ghosts(transport, 0, VF_OK));
}

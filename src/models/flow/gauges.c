/* Sums the flow and the density over sets of cells. */
#include "models/flow/gauges.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t *cells, *normals;
    double *weights;
} tables;

/* Each gauge starts a new work item. The places that are left over have no weight. */
static vf_status lay_out(vf_gauges *gauges, const vf_gauge_member *members, size_t count, tables *t)
{
    vf_solver *solver = gauges->solver;
    vf_context *context = solver->device->context;
    const vf_element scalars = vf_element_scalar(solver->precision);
    const uint64_t most_items = count / VF_GAUGE_CELLS + gauges->count;
    VF_TRY(VF_ALLOCATE(context, t->cells, most_items * VF_GAUGE_CELLS, "the ports"));
    VF_TRY(VF_ALLOCATE(context, t->weights, 2 * most_items * VF_GAUGE_CELLS, "the ports"));
    VF_TRY(VF_ALLOCATE(context, t->normals, most_items, "the ports"));
    VF_TRY(VF_ALLOCATE(context, gauges->gauge_of_item, most_items, "the ports"));
    VF_TRY(VF_ALLOCATE(context, gauges->partial_sums, most_items * VF_GAUGE_VALUES, "the ports"));
    uint64_t place = 0;
    for (size_t i = 0; i < count; i++, place++) {
        if (i > 0 && members[i].gauge != members[i - 1].gauge)
            place = vf_round_up(place, VF_GAUGE_CELLS);
        t->cells[place] = members[i].cell;
        t->weights[2 * place] = members[i].flow_weight;
        t->weights[2 * place + 1] = members[i].density_weight;
        t->normals[place / VF_GAUGE_CELLS] = members[i].normal;
        gauges->gauge_of_item[place / VF_GAUGE_CELLS] = members[i].gauge;
    }
    const uint64_t places = vf_round_up(place, VF_GAUGE_CELLS), items = places / VF_GAUGE_CELLS;
    VF_TRY(vf_solver_allocate(solver, VF_ELEMENT_INDEX, places, t->cells, &gauges->members));
    VF_TRY(vf_solver_allocate(solver, VF_ELEMENT_INDEX, items, t->normals, &gauges->normals));
    VF_TRY(vf_solver_allocate(solver, scalars, items * VF_GAUGE_VALUES, NULL, &gauges->sums));
    VF_TRY(vf_solver_allocate(solver, scalars, 2 * places, NULL, &gauges->weights));
    return vf_buffer_write_values(&gauges->weights, t->weights);
}

vf_status vf_gauges_create(vf_solver *solver, size_t count, const vf_gauge_member *members,
                           size_t member_count, vf_gauges *gauges)
{
    tables t = {0};
    *gauges = (vf_gauges){solver, .count = count};
    const vf_status status = lay_out(gauges, members, member_count, &t);
    free(t.cells);
    free(t.normals);
    free(t.weights);
    return status;
}

void vf_gauges_free(vf_gauges *gauges)
{
    vf_buffer *buffers[] = {&gauges->members, &gauges->weights, &gauges->normals, &gauges->sums};
    for (size_t i = 0; i < VF_COUNT(buffers); i++)
        vf_buffer_free(buffers[i]);
    free(gauges->gauge_of_item);
    free(gauges->partial_sums);
    *gauges = (vf_gauges){0};
}

vf_status vf_gauges_read(const vf_gauges *gauges, vf_gauge_reading *readings)
{
    const vf_solver *solver = gauges->solver;
    const uint32_t items = (uint32_t)gauges->normals.count;
    const vf_gauge_arguments arguments = {vf_solver_state(solver),
                                          &gauges->members,
                                          &gauges->weights,
                                          &gauges->normals,
                                          solver->warmth ? solver->warmth : &gauges->weights,
                                          solver->warmth != NULL,
                                          &gauges->sums};
    vf_launch launch = VF_LAUNCH(VF_KERNEL_GAUGE, solver->precision, items, &arguments);
    launch.item_work = VF_GAUGE_CELLS;
    if (gauges->count == 0)
        return VF_OK;
    VF_TRY(vf_device_launch(solver->device, &launch));
    VF_TRY(vf_buffer_read_values(&gauges->sums, 0, gauges->sums.count, gauges->partial_sums));
    memset(readings, 0, gauges->count * sizeof *readings);
    for (size_t item = 0; item < items; item++) {
        const double *sums = gauges->partial_sums + item * VF_GAUGE_VALUES;
        vf_gauge_reading *reading = &readings[gauges->gauge_of_item[item]];
        reading->flow += sums[0];
        reading->density += sums[1];
        reading->carried += sums[2];
    }
    return vf_comm_sum(solver->device->context, (double *)readings,
                       VF_GAUGE_VALUES * gauges->count);
}

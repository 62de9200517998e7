/* What happens between the steps of a flow for walls, inlets, pressure faces and
 * absorbing layers. */
#include "models/flow/boundaries.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Overwrites `values` unless that is NULL. */
static vf_status add_scalars(const vf_cell_field *populations, double *values, uint64_t count,
                             vf_buffer *buffer)
{
    VF_TRY(vf_buffer_create(populations->device, vf_element_scalar(populations->precision), count,
                            NULL, buffer));
    return values ? vf_buffer_write_values(buffer, values) : VF_OK;
}

/* This is Ginzburg's central linear rule. Unlike that of Bouzidi, Firdaouss and Lallemand, it
 * leaves a steady flow independent of the viscosity. A link with a wall behind it too bounces back
 * half-way. */
static vf_quad encode_link(const vf_boundaries *b, const vf_wall_link *link, double *weight,
                           double *push)
{
    const int back = vf_opposite(link->q);
    const double share = link->behind_kind == VF_BEHIND_NOTHING ? 0.5 : link->share;
    const uint32_t first = vf_first_slot(back, b->populations->domain->stride);
    vf_quad quad = {first + link->cell,
                    link->behind + (link->behind_kind == VF_BEHIND_CELL ? first : 0),
                    vf_buffer_bit(back), share == 0.5 ? VF_BEHIND_NOTHING : link->behind_kind};
    if (link->is_open) {
        quad.w = VF_LINK_IS_OPEN;
        *weight = link->q <= VF_LAST_FACE_DIRECTION ? 1.0 / 18 : 1.0 / 36;
        *push = b->faces[link->owner].density;
    } else {
        *weight = (1 - 2 * share) / (1 + 2 * share);
        *push = (1 + *weight) * vf_wall_link_push(link);
    }
    return quad;
}

/* `values` has room for the weights and the pushes. */
static vf_status write_walls(vf_boundaries *b, const vf_walls *walls, vf_quad *quads,
                             double *values)
{
    vf_device *device = b->populations->device;
    double *pushes = values + walls->count;
#pragma omp parallel for num_threads(device->context->threads)
    for (uint64_t i = 0; i < walls->count; i++)
        quads[i] = encode_link(b, &walls->list[i], &values[i], &pushes[i]);
    VF_TRY(vf_buffer_create(device, VF_ELEMENT_QUAD, walls->count, quads, &b->links));
    VF_TRY(add_scalars(b->populations, values, walls->count, &b->weights));
    VF_TRY(add_scalars(b->populations, pushes, walls->count, &b->pushes));
    return add_scalars(b->populations, NULL, (b->walls_remember ? 2 : 1) * walls->count,
                       &b->momenta);
}

vf_status vf_boundaries_add_walls(vf_boundaries *boundaries, const vf_cell_field *populations,
                                  const vf_walls *walls, const vf_face_rule faces[VF_FACES])
{
    vf_context *context = populations->device->context;
    if (walls->count > VF_MAX_CELLS)
        return VF_FAIL(
            context, VF_NO_MEMORY,
            "there are too many wall links for one device; use more ranks, or `forces: false`");
    boundaries->populations = populations;
    memcpy(boundaries->faces, faces, sizeof boundaries->faces);
    for (uint32_t owner = 0, i = 0; owner < VF_FACE_OWNERS; boundaries->face_ends[owner++] = i)
        while (i < walls->count && walls->list[i].owner == (int32_t)owner)
            i++;
    vf_quad *quads = NULL;
    double *values = NULL;
    vf_status status = VF_ALLOCATE(context, quads, walls->count, "the walls");
    if (status == VF_OK)
        status = VF_ALLOCATE(context, values, 2 * walls->count, "the walls");
    if (status == VF_OK)
        status = write_walls(boundaries, walls, quads, values);
    free(quads);
    free(values);
    return status;
}

vf_status vf_boundaries_renew(const vf_boundaries *boundaries, const vf_walls *walls,
                              uint64_t first, uint64_t end)
{
    double *pushes = NULL, weight = 0;
    VF_TRY(VF_ALLOCATE(boundaries->pushes.device->context, pushes, end - first, "the walls"));
    for (uint64_t i = first; i < end; i++)
        encode_link(boundaries, &walls->list[i], &weight, &pushes[i - first]);
    const vf_status status = vf_buffer_write_range(&boundaries->pushes, first, end - first, pushes);
    free(pushes);
    return status;
}

vf_status vf_boundaries_add_absorber(vf_boundaries *boundaries, const vf_cell_field *populations,
                                     vf_state_arguments state, const uint32_t *cells, double *rates,
                                     uint32_t count, double memory)
{
    vf_absorber *absorber = &boundaries->absorber;
    vf_device *device = populations->device;
    boundaries->populations = populations;
    for (uint32_t i = 0; i < count; i++)
        rates[i] = -expm1(-VF_ABSORBING_PERIOD * rates[i]);
    VF_TRY(vf_buffer_create(device, VF_ELEMENT_INDEX, count, cells, &absorber->layer));
    VF_TRY(add_scalars(populations, rates, count, &absorber->strengths));
    VF_TRY(vf_cell_field_create_local(device, populations->domain, populations->precision,
                                      "the absorbing layer", VF_STATE_VALUES, cells, count,
                                      &absorber->means));
    vf_absorb_arguments arguments = {state, &absorber->layer, &absorber->strengths,
                                     .mean_share = -expm1(-VF_ABSORBING_PERIOD / memory)};
    for (int i = 0; i < VF_STATE_VALUES; i++)
        arguments.means[i] = &absorber->means.buffers[i];
    absorber->launch = VF_LAUNCH(VF_KERNEL_ABSORB, populations->precision, count, &arguments);
    arguments.begins_means = true;
    const vf_launch first = VF_LAUNCH(VF_KERNEL_ABSORB, populations->precision, count, &arguments);
    return vf_device_launch(device, &first);
}

void vf_boundaries_free(vf_boundaries *boundaries)
{
    vf_buffer *buffers[] = {&boundaries->links,          &boundaries->weights,
                            &boundaries->pushes,         &boundaries->momenta,
                            &boundaries->absorber.layer, &boundaries->absorber.strengths};
    for (size_t i = 0; i < VF_COUNT(buffers); i++)
        vf_buffer_free(buffers[i]);
    vf_cell_field_free(&boundaries->absorber.means);
    *boundaries = (vf_boundaries){0};
}

uint64_t vf_boundaries_bytes(const vf_boundaries *boundaries)
{
    const vf_absorber *absorber = &boundaries->absorber;
    return vf_buffer_bytes(&boundaries->links) + vf_buffer_bytes(&boundaries->weights) +
           vf_buffer_bytes(&boundaries->pushes) + vf_buffer_bytes(&boundaries->momenta) +
           vf_buffer_bytes(&absorber->layer) + vf_buffer_bytes(&absorber->strengths) +
           vf_cell_field_bytes(&absorber->means);
}

vf_status vf_boundaries_read_momenta(const vf_boundaries *boundaries, uint64_t first,
                                     uint64_t count, double *momenta)
{
    VF_TRY(vf_buffer_read_values(&boundaries->momenta, first, count, momenta));
    const double per_step = 1 / (double)boundaries->summed_steps;
    for (uint64_t i = 0; i < count; i++)
        momenta[i] *= per_step;
    return VF_OK;
}

void vf_boundaries_restart_sums(vf_boundaries *boundaries)
{
    boundaries->summed_steps = 0;
}

/* An open link with a memory m lags as if its face had m / (2 − 2m) cells more of fluid to
 * accelerate. That is nothing to a steady flow, but it weakens one that pulsates. */
#define USUAL_MEMORY 0.5
#define SHORT_MEMORY 0.0625

static vf_status launch_on_links(const vf_boundaries *b, vf_kernel kernel, uint32_t first,
                                 uint32_t end, bool is_after_even, double ramp)
{
    if (first == end)
        return VF_OK;
    const vf_cell_field *populations = b->populations;
    const vf_walls_arguments arguments = {
        vf_populations_of(populations),
        .links = &b->links,
        .weights = &b->weights,
        .pushes = &b->pushes,
        .momenta = &b->momenta,
        .halo_values = &populations->halo.outgoing,
        .is_after_even = is_after_even,
        .begins_sums = b->summed_steps == 0,
        .first_memory = b->walls_remember ? (uint32_t)b->links.count : 0,
        .ramp = ramp,
        .memory = b->follows_time && !b->walls_remember ? SHORT_MEMORY : USUAL_MEMORY};
    vf_launch launch = VF_LAUNCH(kernel, populations->precision, end, &arguments);
    launch.first = first;
    return vf_device_launch(populations->device, &launch);
}

static vf_status recall_links(const vf_boundaries *b)
{
    const uint32_t end = b->walls_remember ? (uint32_t)b->links.count : b->face_ends[VF_FACES - 1];
    return launch_on_links(b, VF_KERNEL_RECALL_LINKS, 0, end, false, 1);
}

vf_status vf_boundaries_prepare(vf_boundaries *boundaries)
{
    const bool had_stepped = boundaries->has_stepped;
    boundaries->has_stepped = true;
    return had_stepped ? VF_OK : recall_links(boundaries);
}

/* A ramp starts and ends without a jolt. */
double vf_ramp_share(double ramp, double time)
{
    return time < ramp ? 0.5 - 0.5 * cos(M_PI * time / ramp) : 1;
}

static double ramp_share(const vf_boundaries *b, int owner, int64_t steps)
{
    return vf_ramp_share(owner < VF_FACE_OWNERS ? b->faces[owner % VF_FACES].ramp : 0,
                         (double)steps - 0.5);
}

/* The walls take one launch, unless a face's speed or pressure is still rising. */
vf_status vf_boundaries_apply(vf_boundaries *boundaries, int64_t steps)
{
    uint32_t first = 0;
    for (int owner = 0; owner <= VF_FACE_OWNERS; owner++) {
        const double share = ramp_share(boundaries, owner, steps);
        if (owner < VF_FACE_OWNERS && share == ramp_share(boundaries, owner + 1, steps))
            continue;
        const uint32_t end = owner < VF_FACE_OWNERS ? boundaries->face_ends[owner]
                                                    : (uint32_t)boundaries->links.count;
        VF_TRY(launch_on_links(boundaries, VF_KERNEL_WALLS, first, end, steps % 2, share));
        first = end;
    }
    boundaries->summed_steps++;
    const vf_absorber *absorber = &boundaries->absorber;
    if (steps % VF_ABSORBING_PERIOD || absorber->layer.count == 0)
        return VF_OK;
    VF_TRY(vf_device_launch(absorber->layer.device, &absorber->launch));
    /* The open links must remember what a checkpoint would hold. */
    return recall_links(boundaries);
}

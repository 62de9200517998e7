/* Measures the sections of ports, and what flows through them. */
#include "models/flow/simulation/ports.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* Returns the share of a cell's side that lies within the port's rectangle. */
static double cover_of(const vf_port *port, const vf_grid *grid, const int32_t at[3])
{
    double cover = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double low = vf_grid_coordinate(grid, axis, port->given.low[axis]) - at[axis],
                     high = vf_grid_coordinate(grid, axis, port->given.high[axis]) - at[axis];
        cover *= fmax(fmin(high, 0.5) - fmax(low, -0.5), 0);
    }
    return cover;
}

double vf_port_weight(const vf_port *port, const vf_grid *grid, const int32_t at[3])
{
    const int64_t layer = at[port->given.axis] - port->layer;
    const double share = fmin(fmax(port->share, 0), 1);
    return layer == 0 || layer == 1 ? (layer ? share : 1 - share) * cover_of(port, grid, at) : 0;
}

/* Walks this rank's fluid cells in the port's two layers. `*place` starts at 0. */
static bool next_cell(const vf_simulation *sim, const vf_port *port, int64_t *place, int64_t at[3])
{
    const vf_extent *own = &sim->fluid.own;
    vf_extent layers = *own;
    layers.begin[port->given.axis] = port->layer;
    layers.size[port->given.axis] = 2;
    layers = vf_extent_overlap(layers, *own);
    if (layers.size[0] == 0 || layers.size[1] == 0 || layers.size[2] == 0)
        return false;
    while ((double)*place < vf_voxel_count(layers.size)) {
        int64_t left = (*place)++;
        for (int axis = 0; axis < 3; left /= layers.size[axis++])
            at[axis] = layers.begin[axis] - own->begin[axis] + left % layers.size[axis];
        if (vf_mask_get(&sim->fluid.mask, at))
            return true;
    }
    return false;
}

/* The rows of cells and their columns each measure the area, and the walls' normals weigh the
 * two. */
static vf_status measure_section(const vf_simulation *sim, vf_port *port)
{
    const vf_grid *grid = &sim->bodies.grid;
    enum { AREA, PERIMETER, LAYERS };
    double sums[LAYERS + 2] = {0};
    for (int64_t place = 0, at[3]; next_cell(sim, port, &place, at);) {
        const vf_wall_link link = vf_simulation_link(sim, at, 0);
        const double weight = vf_port_weight(port, grid, link.at);
        sums[LAYERS + link.at[port->given.axis] - port->layer]++;
        sums[AREA] += weight;
        for (int q = 1; q <= VF_LAST_FACE_DIRECTION && weight > 0; q++) {
            double share = 0;
            if (vf_velocity(q, port->given.axis) ||
                vf_simulation_find_surface(sim, at, q, &share) < 0)
                continue;
            const double facing = vf_simulation_facing(sim, at, q, port->given.axis);
            sums[AREA] += weight * (share - 0.5) * facing * facing;
            sums[PERIMETER] += weight * facing;
        }
    }
    VF_TRY(vf_comm_sum(sim->context, sums, VF_COUNT(sums)));
    port->widening = sums[LAYERS + 1] / sums[LAYERS];
    port->area = sums[AREA] * pow(grid->cell, 2 - grid->is_flat);
    port->hydraulic_diameter =
        sums[PERIMETER] > 0 ? 4 * grid->cell * sums[AREA] / sums[PERIMETER] : NAN;
    return VF_OK;
}

static vf_status add_port(vf_ports *ports, const vf_case_port *given, bool is_face)
{
    const vf_simulation *sim = ports->sim;
    const vf_grid *grid = &sim->bodies.grid;
    const int axis = given->axis;
    const double last = (double)grid->size[axis] - 1;
    const double place = given->face < 0   ? vf_grid_coordinate(grid, axis, given->position)
                         : given->face % 2 ? last + 0.5
                                           : -0.5;
    if (place < -1 || place > last + 1)
        return VF_CASE_FAIL(sim->context, sim->problem, given->line,
                            "%s is at %c = %g m, but the domain is from %g to %g m", given->name,
                            'x' + axis, given->position, grid->origin[axis],
                            grid->origin[axis] + vf_grid_length(grid, axis));
    vf_port *port = &ports->list[ports->count++];
    *port = (vf_port){*given, is_face, .layer = (int64_t)fmax(fmin(floor(place), last - 1), 0)};
    port->share = last > 0 ? fmin(fmax(place, -0.5), last + 0.5) - (double)port->layer : 0;
    VF_TRY(measure_section(sim, port));
    return port->area > 0 || is_face
               ? VF_OK
               : VF_CASE_FAIL(sim->context, sim->problem, given->line,
                              "no fluid lies in the port %s; check its place", given->name);
}

vf_status vf_ports_create(vf_simulation *sim, vf_ports *ports)
{
    const vf_case *problem = sim->problem;
    *ports = (vf_ports){.sim = sim};
    VF_TRY(VF_ALLOCATE(sim->context, ports->list, VF_FACES + problem->port_count, "the ports"));
    VF_TRY(VF_ALLOCATE(sim->context, ports->readings, VF_FACES + problem->port_count, "the ports"));
    for (int face = 0; face < VF_FACES; face++) {
        const vf_case_port whole = {vf_case_face_name(face), face / 2, face,
                                    .low = {-INFINITY, -INFINITY, -INFINITY},
                                    .high = {INFINITY, INFINITY, INFINITY}};
        if (vf_case_face_is_open(vf_case_face_at(problem, face)))
            VF_TRY(add_port(ports, &whole, true));
    }
    for (size_t i = 0; i < problem->port_count; i++)
        VF_TRY(add_port(ports, &problem->ports[i], false));
    return VF_OK;
}

static bool holds_pressure(const vf_simulation *sim, const vf_port *port)
{
    return port->given.face >= 0 &&
           vf_case_face_at(sim->problem, port->given.face)->kind == VF_BOUNDARY_PRESSURE;
}

/* The pressure is interpolated between the layers' means. It is extrapolated to a face only where
 * they have the same section. */
static vf_status weigh_layers(const vf_simulation *sim, const vf_port *port, double weights[2])
{
    double cells[2] = {0};
    for (int64_t place = 0, at[3]; next_cell(sim, port, &place, at);) {
        const vf_wall_link link = vf_simulation_link(sim, at, 0);
        cells[link.at[port->given.axis] - port->layer] +=
            cover_of(port, &sim->bodies.grid, link.at);
    }
    VF_TRY(vf_comm_sum(sim->context, cells, 2));
    const double share = cells[0] == 0 || cells[1] == 0 ? cells[0] == 0
                         : fabs(cells[0] - cells[1]) < 1e-9 * cells[0]
                             ? port->share
                             : fmin(fmax(port->share, 0), 1);
    for (int i = 0; i < 2; i++)
        weights[i] =
            cells[i] > 0 && !holds_pressure(sim, port) ? (i ? share : 1 - share) / cells[i] : 0;
    return VF_OK;
}

static vf_status list_members(const vf_ports *ports, vf_gauge_member **members, size_t *count)
{
    const vf_simulation *sim = ports->sim;
    const vf_grid *grid = &sim->bodies.grid;
    for (const vf_port *port = ports->list; port < ports->list + ports->count; port++) {
        const int axis = port->given.axis, inward = port->given.face % 2 == 1 ? -1 : 1;
        double layers[2];
        VF_TRY(weigh_layers(sim, port, layers));
        for (int64_t place = 0, at[3]; next_cell(sim, port, &place, at);) {
            const vf_wall_link link = vf_simulation_link(sim, at, 0);
            const vf_gauge_member member = {
                vf_cells_at(&sim->domain.numbers, at), (uint16_t)(port - ports->list),
                (uint8_t)axis, inward * vf_port_weight(port, grid, link.at),
                layers[link.at[axis] - port->layer] * cover_of(port, grid, link.at)};
            if (member.flow_weight == 0 && member.density_weight == 0)
                continue;
            VF_TRY(VF_GROW(sim->context, *members, *count, "the ports"));
            (*members)[(*count)++] = member;
        }
    }
    return VF_OK;
}

vf_status vf_ports_start(vf_ports *ports)
{
    vf_gauge_member *members = NULL;
    size_t count = 0;
    vf_status status = list_members(ports, &members, &count);
    if (status == VF_OK)
        status =
            vf_gauges_create(&ports->sim->solver, ports->count, members, count, &ports->gauges);
    free(members);
    return status;
}

void vf_ports_stop(vf_ports *ports)
{
    vf_gauges_free(&ports->gauges);
}

void vf_ports_free(vf_ports *ports)
{
    vf_ports_stop(ports);
    free(ports->list);
    free(ports->readings);
    *ports = (vf_ports){0};
}

vf_status vf_ports_read(vf_ports *ports)
{
    const vf_simulation *sim = ports->sim;
    const vf_scales *scales = &sim->scales;
    const vf_grid *grid = &sim->bodies.grid;
    VF_TRY(vf_gauges_read(&ports->gauges, ports->readings));
    for (size_t i = 0; i < ports->count; i++) {
        const vf_gauge_reading *reading = &ports->readings[i];
        vf_port *port = &ports->list[i];
        port->flow_rate = reading->flow * scales->velocity * pow(grid->cell, 2 - grid->is_flat);
        port->pressure = port->area == 0 ? NAN
                         : holds_pressure(sim, port)
                             ? vf_simulation_face_pressure(sim, port->given.face)
                             : vf_scales_pascals(scales, reading->density);
        port->temperature = sim->problem->heat.initial + reading->carried / reading->flow;
    }
    return VF_OK;
}

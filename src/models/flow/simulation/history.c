/* Records what is measured as a flow runs. */
#include "models/flow/simulation/history.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOADS = 6, CHUNKS = 64, MOST_LATER_COLUMNS = 4 };

static void add_column(vf_history *history, const char *owner, const char *name, const char *unit)
{
    vf_column *column = &history->columns[history->width++];
    snprintf(column->name, sizeof column->name, "%s%s%s", owner, *owner ? "." : "", name);
    column->unit = unit;
    column->is_void =
        history->sim->bodies.grid.is_flat && strstr("fz mx my cz uz", name) && strlen(name) == 2;
}

static void add_later_column(vf_history *history, const char *owner, const char *name,
                             const char *unit, const double *source)
{
    vf_column *column = &history->columns[history->width];
    add_column(history, owner, name, unit);
    column->source = source;
    for (const vf_column *earlier = history->columns; earlier < column; earlier++)
        column->is_hidden |= strcmp(earlier->name, column->name) == 0;
}

static void name_heat_columns(vf_history *history)
{
    const vf_heat *heat = history->heat;
    const vf_case *problem = history->sim->problem;
    const bool is_flat = problem->domain.is_flat;
    add_later_column(history, "", "stored_heat", is_flat ? "J/m" : "J", &heat->stored);
    add_later_column(history, "", "least_temperature", "K", &heat->least);
    add_later_column(history, "", "top_temperature", "K", &heat->most);
    for (size_t i = 0; i < problem->probe_count; i++)
        add_later_column(history, problem->probes[i].name, "temperature", "K",
                         &history->probe_temperatures[i]);
    for (int owner = 0; owner < heat->owner_count; owner++) {
        const vf_heat_reading *reading = &heat->readings[owner];
        const bool is_insulated = !heat->owners[owner].has_contacts;
        const char *name =
            owner < VF_FACES ? vf_case_face_name(owner) : problem->bodies[owner - VF_FACES].name;
        if (owner < VF_FACES && vf_case_face_at(problem, owner)->kind == VF_BOUNDARY_PERIODIC)
            continue;
        add_later_column(history, name, "heat_flow", is_flat ? "W/m" : "W", &reading->heat_flow);
        history->columns[history->width - 1].is_void = is_insulated;
        if (!is_insulated)
            add_later_column(history, name, "temperature", "K", &reading->temperature);
        if (!is_insulated && !heat->owners[owner].is_open)
            add_later_column(history, name, "nusselt", "", &reading->nusselt);
    }
    for (size_t i = 0; i < history->ports->count; i++) {
        const vf_port *port = &history->ports->list[i];
        if (!port->is_face)
            add_later_column(history, port->given.name, "temperature", "K", &port->temperature);
        if (port->given.face < 0)
            add_later_column(history, port->given.name, "nusselt", "",
                             &heat->readings[(size_t)heat->owner_count + i].nusselt);
    }
}

size_t vf_history_column_of(const vf_history *history, const double *source)
{
    for (size_t column = history->released_width; column < history->width; column++)
        if (history->columns[column].source == source)
            return column;
    return 0;
}

static void name_columns(vf_history *history)
{
    static const char *const loads[] = {"fx", "fy", "fz", "mx", "my", "mz", "cx", "cy", "cz"};
    static const char *const units[2][3] = {{"N", "N m", ""}, {"N/m", "N m/m", ""}};
    static const char *const states[] = {"ux", "uy", "uz", "p"};
    const vf_case *problem = history->sim->problem;
    add_column(history, "", "time", "s");
    add_column(history, "", "kinetic_energy", "J/kg");
    add_column(history, "", "top_speed", "m/s");
    for (size_t body = 0; body < problem->body_count; body++)
        for (int i = 0; i < VF_BODY_COLUMNS && !problem->bodies[body].omits_forces; i++)
            add_column(history, problem->bodies[body].name, loads[i],
                       units[history->sim->bodies.grid.is_flat][i / 3]);
    history->first_probe_column = history->width;
    for (size_t probe = 0; probe < problem->probe_count; probe++)
        for (int i = 0; i < VF_STATE_VALUES; i++)
            add_column(history, problem->probes[probe].name, states[i], i < 3 ? "m/s" : "Pa");
    history->released_width = history->width;
    for (size_t i = 0; i < history->ports->count; i++) {
        const vf_port *port = &history->ports->list[i];
        add_later_column(history, port->given.name, "flow_rate",
                         problem->domain.is_flat ? "m2/s" : "m3/s", &port->flow_rate);
        add_later_column(history, port->given.name, "p", "Pa", &port->pressure);
    }
    if (history->heat->sim)
        name_heat_columns(history);
}

vf_status vf_history_create(vf_simulation *sim, vf_ports *ports, vf_heat *heat, vf_history *history)
{
    const vf_case *problem = sim->problem;
    *history = (vf_history){.sim = sim,
                            .ports = ports,
                            .heat = heat,
                            .first_body_link = sim->solver.boundaries.face_ends[VF_FACES - 1]};
    VF_TRY(VF_ALLOCATE(sim->context, history->columns,
                       VF_FIRST_BODY_COLUMN + VF_BODY_COLUMNS * problem->body_count +
                           VF_STATE_VALUES * problem->probe_count +
                           MOST_LATER_COLUMNS * (1 + VF_FACES + problem->body_count +
                                                 problem->probe_count + ports->count),
                       "the history"));
    VF_TRY(VF_ALLOCATE(sim->context, history->probe_temperatures, problem->probe_count,
                       "the history"));
    name_columns(history);
    VF_TRY(VF_ALLOCATE(sim->context, history->momenta, sim->walls.count - history->first_body_link,
                       "the forces"));
    return vf_probes_create(sim, problem->probes, problem->probe_count, &history->probes);
}

void vf_history_free(vf_history *history)
{
    vf_probes_free(&history->probes);
    free(history->columns);
    free(history->rows);
    free(history->momenta);
    free(history->probe_temperatures);
    *history = (vf_history){0};
}

vf_status vf_history_reserve(vf_history *history, size_t rows)
{
    if (rows <= history->room)
        return VF_OK;
    double *longer = NULL;
    VF_TRY(VF_ALLOCATE(history->sim->context, longer, 2 * rows * history->width, "the history"));
    if (history->rows)
        memcpy(longer, history->rows, history->count * history->width * sizeof *longer);
    free(history->rows);
    history->rows = longer;
    history->room = 2 * rows;
    return VF_OK;
}

/* A link's momentum lies along it, and acts at its middle.
 *
 * Where a body meets a face, a slanted link also carries the pressure on a strip of that face. The
 * link along the face from the same cell carries twice that pressure, so it takes it off again. */
static void add_load(const vf_simulation *sim, const vf_wall_link *link, double momentum,
                     const double pivot[3], double loads[LOADS])
{
    double force[3], arm[3];
    for (int axis = 0; axis < 3; axis++) {
        const int step = vf_velocity(link->q, axis);
        force[axis] = momentum * step;
        arm[axis] = link->at[axis] + 0.5 * step - pivot[axis];
        if (link->q <= VF_LAST_FACE_DIRECTION && step == 0 &&
            sim->box.face[axis] != VF_FACE_PERIODIC)
            force[axis] = momentum / 2 *
                          ((link->at[axis] == 0) - (link->at[axis] == sim->fluid.whole[axis] - 1));
    }
    for (int k = 0; k < 3; k++) {
        const int a = (k + 1) % 3, b = (k + 2) % 3;
        loads[VF_BODY_FORCE + k] += force[k];
        loads[VF_BODY_MOMENT + k] += arm[a] * force[b] - arm[b] * force[a];
    }
}

/* Adds the loads of the links from `first` to `end` that bear on a body. The chunks make the sum
 * the same on any number of threads. */
static void add_loads(const vf_history *history, int body, uint64_t first, uint64_t end,
                      double loads[LOADS])
{
    const vf_simulation *sim = history->sim;
    const uint64_t count = end - first;
    double pivot[3], sums[CHUNKS][LOADS];
    for (int axis = 0; axis < 3; axis++)
        pivot[axis] =
            vf_grid_coordinate(&sim->bodies.grid, axis, sim->bodies.list[body].pivot[axis]);
#pragma omp parallel for num_threads(sim->context->threads) if (count > 20000)
    for (uint64_t chunk = 0; chunk < CHUNKS; chunk++) {
        double sum[LOADS] = {0};
        for (uint64_t i = first + count * chunk / CHUNKS; i < first + count * (chunk + 1) / CHUNKS;
             i++)
            if (sim->walls.list[i].body == body)
                add_load(sim, &sim->walls.list[i], history->momenta[i - history->first_body_link],
                         pivot, sum);
        memcpy(sums[chunk], sum, sizeof sum);
    }
    for (int i = 0; i < LOADS; i++)
        for (int chunk = 0; chunk < CHUNKS; chunk++)
            loads[i] += sums[chunk][i];
}

static vf_status measure_loads(vf_history *history, double *row)
{
    vf_simulation *sim = history->sim;
    const vf_scales *scales = &sim->scales;
    const size_t columns = history->first_probe_column - VF_FIRST_BODY_COLUMN;
    if (columns == 0)
        return VF_OK;
    VF_TRY(vf_boundaries_read_momenta(&sim->solver.boundaries, history->first_body_link,
                                      sim->walls.count - history->first_body_link,
                                      history->momenta));
    const double dynamic =
        sim->problem->fluid.density * scales->speed * scales->speed * scales->area / 2;
    double *loads = row + VF_FIRST_BODY_COLUMN;
    for (int i = 0; i < sim->bodies.count; i++) {
        if (sim->problem->bodies[i].omits_forces)
            continue;
        memset(loads, 0, LOADS * sizeof *loads);
        add_loads(history, i, history->first_body_link,
                  vf_walls_first_of(&sim->walls, VF_FACE_OWNERS), loads);
        add_loads(history, i, vf_walls_first_of(&sim->walls, VF_FACE_OWNERS + i),
                  vf_walls_first_of(&sim->walls, VF_FACE_OWNERS + i + 1), loads);
        for (int k = 0; k < 3; k++) {
            loads[VF_BODY_FORCE + k] *= scales->force;
            loads[VF_BODY_MOMENT + k] *= scales->force * sim->bodies.grid.cell;
            loads[VF_BODY_COEFFICIENT + k] = loads[VF_BODY_FORCE + k] / dynamic;
        }
        loads += VF_BODY_COLUMNS;
    }
    return vf_comm_sum(sim->context, row + VF_FIRST_BODY_COLUMN, columns);
}

vf_status vf_history_sample(vf_history *history, double sum, double largest)
{
    vf_simulation *sim = history->sim;
    const double velocity = sim->scales.velocity;
    VF_TRY(vf_history_reserve(history, history->count + 1));
    double *row = history->rows + history->count * history->width;
    for (size_t column = 0; column < history->width; column++)
        row[column] = NAN;
    row[VF_COLUMN_TIME] = (double)sim->solver.steps * sim->scales.second;
    row[VF_COLUMN_ENERGY] = sum / 2 / fmax(sim->fluid_cells, 1) * velocity * velocity;
    row[VF_COLUMN_TOP_SPEED] = sqrt(largest) * velocity;
    if (history->count > 0)
        VF_TRY(measure_loads(history, row));
    vf_boundaries_restart_sums(&sim->solver.boundaries);
    VF_TRY(vf_probes_read(&history->probes,
                          (double(*)[VF_STATE_VALUES])(row + history->first_probe_column)));
    VF_TRY(vf_ports_read(history->ports));
    VF_TRY(vf_heat_read(history->heat, history->ports));
    VF_TRY(vf_probes_read_temperatures(&history->probes, history->probe_temperatures));
    for (size_t column = history->released_width; column < history->width; column++)
        row[column] = *history->columns[column].source;
    history->count++;
    return VF_OK;
}

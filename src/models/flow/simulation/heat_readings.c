/* Finds the heat flows, the mean temperatures and the Nusselt numbers of a case. */
#include "base/memory.h"
#include "models/flow/simulation/heat.h"

#include <math.h>
#include <stdlib.h>

/* These are sums over contacts, in the lattice's units. An open face's temperature is weighted by
 * its flow, and any other by its area. */
typedef struct {
    double heat_flow, weight, weighted_temperature;
} sums;

typedef struct {
    uint32_t *cells;
    double *values, *intakes;
    /* The owners' come first, then the ports', and then the owners' again, for where two conductors
     * meet. */
    sums *totals;
} workspace;

static sums read_contact(const vf_heat *heat, size_t number, const workspace *w)
{
    const vf_contact_side *c = &heat->transport.contacts[number];
    const double own = w->values[2 * number], imposed = heat->imposed[number],
                 area = heat->areas[number];
    const double conducted = vf_heat_heating(heat, c->owner)->kind == VF_HEATING_FLUX
                                 ? imposed * area
                                 : vf_heat_anchor(heat, c) * (imposed - own) +
                                       c->conductance * (w->values[2 * number + 1] - own);
    if (!heat->owners[c->owner].is_open)
        return (sums){conducted, area, area * (own + conducted * c->share / c->conductivity)};
    const double intake = c->is_opening ? w->intakes[c->row] : 0;
    const double carried = intake * (intake > 0 ? imposed : own);
    return (sums){conducted + carried, intake, carried};
}

static void add(sums *total, sums part, double weight)
{
    total->heat_flow += weight * part.heat_flow;
    total->weight += weight * part.weight;
    total->weighted_temperature += weight * part.weighted_temperature;
}

static vf_status sum_contacts(vf_heat *heat, const vf_ports *ports, workspace *w)
{
    const vf_simulation *sim = heat->sim;
    vf_scalar *t = &heat->transport;
    const uint64_t first_buried = (uint64_t)heat->owner_count + ports->count,
                   totals = first_buried + (uint64_t)heat->owner_count;
    VF_TRY(VF_ALLOCATE(sim->context, w->cells, 2 * t->contact_count, "the heat flows"));
    VF_TRY(VF_ALLOCATE(sim->context, w->values, 2 * t->contact_count, "the heat flows"));
    VF_TRY(VF_ALLOCATE(sim->context, w->intakes, t->first_solid_row, "the heat flows"));
    VF_TRY(VF_ALLOCATE(sim->context, w->totals, totals, "the heat flows"));
    for (size_t i = 0; i < t->contact_count; i++) {
        const vf_contact_side *c = &t->contacts[i];
        w->cells[2 * i] = c->cell;
        w->cells[2 * i + 1] = c->other == VF_NO_CELL ? c->cell : c->other;
    }
    VF_TRY(vf_scalar_fetch(t, w->cells, 2 * t->contact_count, w->values));
    VF_TRY(vf_scalar_read_intakes(t, w->intakes));
    for (size_t i = 0; i < t->contact_count; i++) {
        const vf_contact_side *c = &t->contacts[i];
        const sums part = read_contact(heat, i, w);
        const bool is_buried = !c->is_fluid && heat->owners[c->owner].conductivity > 0;
        add(&w->totals[is_buried * first_buried + c->owner], part, 1);
        if (!c->is_fluid || heat->owners[c->owner].is_open)
            continue;
        const vf_wall_link link =
            vf_simulation_link(sim, (int64_t[]){c->at[0], c->at[1], c->at[2]}, 0);
        for (size_t p = 0; p < ports->count; p++)
            if (!ports->list[p].is_face)
                add(&w->totals[(size_t)heat->owner_count + p], part,
                    vf_port_weight(&ports->list[p], &sim->bodies.grid, link.at));
    }
    return vf_comm_sum(sim->context, (double *)w->totals, totals * sizeof(sums) / sizeof(double));
}

/* `difference` is in kelvins, and `length` in metres. */
static vf_heat_reading reading_of(const vf_heat *heat, sums total, double length, double difference)
{
    const vf_simulation *sim = heat->sim;
    const double gradient =
        total.heat_flow / total.weight / heat->transport.diffusivity / sim->bodies.grid.cell;
    return (vf_heat_reading){total.heat_flow * vf_heat_unit(sim),
                             sim->problem->heat.initial + total.weighted_temperature / total.weight,
                             fabs(gradient * length / difference)};
}

/* Returns the difference of temperature in an owner's Nusselt number. The initial temperature has a
 * part in it only where the case has no other. */
static double difference_of(const vf_heat *heat, int owner, sums total)
{
    const vf_speeds *speeds = &heat->sim->speeds;
    const double *range = speeds->held[1] > speeds->held[0] ? speeds->held : speeds->temperatures;
    if (vf_heat_heating(heat, owner)->kind == VF_HEATING_TEMPERATURE)
        return range[1] - range[0];
    return heat->sim->problem->heat.initial + total.weighted_temperature / total.weight -
           speeds->held[total.heat_flow < 0];
}

static void take_readings(vf_heat *heat, const vf_ports *ports, const sums *totals)
{
    const vf_simulation *sim = heat->sim;
    const sums *buried = totals + heat->owner_count + ports->count;
    for (int owner = 0; owner < heat->owner_count; owner++) {
        const sums total = totals[owner];
        vf_heat_reading *reading = &heat->readings[owner];
        *reading = reading_of(heat, total, sim->scales.length, difference_of(heat, owner, total));
        if (total.weight == 0)
            reading->temperature = reading_of(heat, buried[owner], 0, 1).temperature;
    }
    for (size_t p = 0; p < ports->count; p++) {
        const vf_port *port = &ports->list[p];
        const sums total = totals[(size_t)heat->owner_count + p];
        const double wall = sim->problem->heat.initial + total.weighted_temperature / total.weight;
        heat->readings[(size_t)heat->owner_count + p] =
            reading_of(heat, total, port->hydraulic_diameter, wall - port->temperature);
    }
}

vf_status vf_heat_read(vf_heat *heat, const vf_ports *ports)
{
    if (!heat->sim)
        return VF_OK;
    const vf_simulation *sim = heat->sim;
    workspace w = {0};
    const vf_status status = sum_contacts(heat, ports, &w);
    if (status == VF_OK)
        take_readings(heat, ports, w.totals);
    free(w.cells);
    free(w.values);
    free(w.intakes);
    free(w.totals);
    VF_TRY(status);
    vf_stock stock;
    VF_TRY(vf_scalar_take_stock(&heat->transport, &stock));
    heat->stored = stock.sum * vf_heat_unit(sim) * sim->scales.second;
    heat->least = sim->problem->heat.initial + stock.least;
    heat->most = sim->problem->heat.initial + stock.most;
    return VF_OK;
}

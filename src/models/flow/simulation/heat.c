/* Turns a case's heat into a transported scalar. */
#include "models/flow/simulation/heat.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* The temperature takes one step for two of the flow's. */
static const vf_carrying carrying = {.time_step = 2, .flow_scale = 1};

const vf_case_heating *vf_heat_heating(const vf_heat *heat, int owner)
{
    const vf_case *problem = heat->sim->problem;
    return owner < VF_FACES ? &vf_case_face_at(problem, owner)->heating
                            : &problem->bodies[owner - VF_FACES].heating;
}

double vf_heat_unit(const vf_simulation *sim)
{
    const vf_grid *grid = &sim->bodies.grid;
    return sim->problem->heat.capacity * pow(grid->cell, 3 - grid->is_flat) / sim->scales.second;
}

static double lattice_conductivity(const vf_simulation *sim, double conductivity)
{
    return conductivity / sim->problem->heat.capacity * sim->scales.second /
           pow(sim->bodies.grid.cell, 2);
}

static vf_status describe_owners(vf_heat *heat)
{
    const vf_simulation *sim = heat->sim;
    VF_TRY(VF_ALLOCATE(sim->context, heat->owners, (uint64_t)heat->owner_count, "the heat"));
    for (int owner = 0; owner < heat->owner_count; owner++) {
        vf_owner *own = &heat->owners[owner];
        if (owner < VF_FACES) {
            own->is_open = vf_case_face_is_open(vf_case_face_at(sim->problem, owner));
        } else {
            const vf_case_body *body = &sim->problem->bodies[owner - VF_FACES];
            own->conductivity = lattice_conductivity(sim, body->conductivity);
            own->capacity = body->capacity ? body->capacity / sim->problem->heat.capacity : 1;
        }
        own->has_contacts =
            own->is_open || own->conductivity > 0 || vf_heat_heating(heat, owner)->kind;
    }
    return VF_OK;
}

/* Where bodies overlap, the later one has the cell. */
static vf_status label_body(vf_heat *heat, int body, vf_part *slabs, vf_part *own)
{
    vf_simulation *sim = heat->sim;
    VF_TRY(vf_bodies_fill(&sim->bodies, &sim->bodies.list[body], slabs));
    VF_TRY(vf_part_create(sim->context, sim->fluid.whole, sim->fluid.extents, own));
    VF_TRY(vf_part_redistribute(sim->context, slabs, own));
    const uint64_t conducts = heat->owners[VF_FACES + body].conductivity > 0 ? UINT64_MAX : 0;
    for (int64_t word = 0; word < vf_mask_words(own->mask.size); word++) {
        const int64_t first =
            word / own->mask.row_words * own->mask.size[0] + word % own->mask.row_words * 64;
        uint64_t *conductors = &heat->conductors.mask.bits[word], bits = own->mask.bits[word];
        *conductors = (*conductors & ~bits) | (bits & conducts);
        for (; bits; bits &= bits - 1)
            heat->labels[first + __builtin_ctzll(bits)] = (uint16_t)(VF_FACES + body);
    }
    return VF_OK;
}

static vf_status label_bodies(vf_heat *heat)
{
    const vf_simulation *sim = heat->sim;
    VF_TRY(vf_part_create(sim->context, sim->fluid.whole, sim->fluid.extents, &heat->conductors));
    vf_status status = VF_ALLOCATE(sim->context, heat->labels,
                                   (uint64_t)vf_voxel_count(sim->fluid.own.size), "the solids");
    for (int body = 0; body < sim->bodies.count && status == VF_OK; body++) {
        vf_part slabs = {0}, own = {0};
        status = label_body(heat, body, &slabs, &own);
        vf_part_free(&slabs);
        vf_part_free(&own);
    }
    return status;
}

/* A cell's power is that of its body, over the body's cells on all ranks. */
static vf_status spread_powers(vf_heat *heat, double *cells)
{
    const vf_simulation *sim = heat->sim;
    const int64_t voxels = (int64_t)vf_voxel_count(sim->fluid.own.size);
    for (int64_t voxel = 0; voxel < voxels; voxel++)
        cells[heat->labels[voxel]]++;
    VF_TRY(vf_comm_sum(sim->context, cells, (uint64_t)heat->owner_count));
    for (int owner = VF_FACES; owner < heat->owner_count; owner++) {
        const vf_case_body *body = &sim->problem->bodies[owner - VF_FACES];
        if (body->power != 0 && cells[owner] == 0)
            return VF_CASE_FAIL(sim->context, sim->problem, body->line,
                                "%s fills no cell, so its power would be lost; use more cells, or "
                                "list it after the body that covers it",
                                body->name);
        if (heat->owners[owner].has_contacts && cells[owner] == 0 &&
            sim->bodies.list[owner - VF_FACES].solid_cells > 0)
            return VF_CASE_FAIL(sim->context, sim->problem, body->line,
                                "a later body covers all of %s, so it has no part in the heat; "
                                "list it after that one",
                                body->name);
        heat->owners[owner].source = body->power / vf_heat_unit(sim) / fmax(cells[owner], 1);
    }
    return VF_OK;
}

static vf_status find_conductors(vf_heat *heat)
{
    double *cells = NULL;
    VF_TRY(label_bodies(heat));
    VF_TRY(VF_ALLOCATE(heat->sim->context, cells, (uint64_t)heat->owner_count, "the solids"));
    const vf_status status = spread_powers(heat, cells);
    free(cells);
    return status;
}

static vf_status evaluate(vf_heat *heat, size_t number, double time)
{
    const vf_simulation *sim = heat->sim;
    const vf_contact_side *contact = &heat->transport.contacts[number];
    const vf_case_heating *heating = vf_heat_heating(heat, contact->owner);
    vf_wall_link link = vf_simulation_link(
        sim, (int64_t[]){contact->at[0], contact->at[1], contact->at[2]}, contact->q);
    double point[3];
    link.share = contact->share;
    vf_wall_link_locate(&sim->bodies.grid, &link, point);
    const double value = vf_formula_when(&heating->value, point, time);
    heat->imposed[number] = heating->kind == VF_HEATING_TEMPERATURE
                                ? value - sim->problem->heat.initial
                                : value / sim->problem->heat.capacity / sim->scales.velocity;
    return isfinite(value)
               ? VF_OK
               : vf_simulation_refuse_value(
                     sim, vf_simulation_line_of(sim, contact->owner),
                     heating->kind == VF_HEATING_FLUX ? "heat flux" : "temperature", point, time);
}

/* Adds a contact to its row, or with a `sign` of −1 takes it out again. */
static void add_to_row(const vf_heat *heat, size_t number, double sign)
{
    const vf_scalar *t = &heat->transport;
    const vf_contact_side *contact = &t->contacts[number];
    if (vf_heat_heating(heat, contact->owner)->kind == VF_HEATING_FLUX)
        *vf_scalar_setting(t, VF_ROW_SOURCE, contact->row) +=
            sign * heat->imposed[number] * heat->areas[number];
    if (contact->is_opening)
        *vf_scalar_setting(t, VF_ROW_ENTERING, contact->row) = heat->imposed[number];
    const double anchor = vf_heat_anchor(heat, contact);
    if (anchor > 0)
        *vf_scalar_setting(t, VF_ROW_HELD, contact->row) +=
            sign * heat->imposed[number] * anchor /
            *vf_scalar_setting(t, VF_ROW_ANCHOR, contact->row);
}

/* A pressure face's temperature is only that of what enters. */
double vf_heat_anchor(const vf_heat *heat, const vf_contact_side *contact)
{
    const bool is_outlet =
        contact->owner < VF_FACES &&
        vf_case_face_at(heat->sim->problem, contact->owner)->kind == VF_BOUNDARY_PRESSURE;
    const bool is_inlet_wall = heat->owners[contact->owner].is_open && !contact->is_fluid;
    return vf_heat_heating(heat, contact->owner)->kind == VF_HEATING_TEMPERATURE && !is_outlet &&
                   !is_inlet_wall
               ? contact->conductivity / contact->share
               : 0;
}

static vf_status impose(vf_heat *heat)
{
    const double time = (double)heat->sim->solver.steps * heat->sim->scales.second;
    for (size_t i = 0; i < heat->transport.contact_count; i++) {
        add_to_row(heat, i, -1);
        VF_TRY(evaluate(heat, i, time));
        add_to_row(heat, i, 1);
    }
    return vf_scalar_set_rows(&heat->transport);
}

static vf_status describe_contacts(vf_heat *heat)
{
    const vf_simulation *sim = heat->sim;
    const vf_scalar *t = &heat->transport;
    VF_TRY(VF_ALLOCATE(sim->context, heat->areas, t->contact_count, "the heat"));
    VF_TRY(VF_ALLOCATE(sim->context, heat->imposed, t->contact_count, "the heat"));
    for (size_t i = 0; i < t->contact_count; i++) {
        const vf_contact_side *c = &t->contacts[i];
        const int64_t at[3] = {c->at[0], c->at[1], c->at[2]};
        heat->areas[i] = c->is_fluid ? vf_simulation_facing(sim, at, c->q, -1) : 1;
        *vf_scalar_setting(t, VF_ROW_ANCHOR, c->row) += vf_heat_anchor(heat, c);
    }
    for (int owner = 0; owner < heat->owner_count; owner++)
        heat->varies_in_time |= vf_heat_heating(heat, owner)->value.varies & VF_IN_TIME;
    return impose(heat);
}

static int find_wall(const void *sim, const int64_t at[3], int q, double *share)
{
    return vf_simulation_find_wall(sim, at, q, share);
}

vf_status vf_heat_start(vf_simulation *sim, size_t port_count, vf_heat *heat)
{
    *heat = (vf_heat){0};
    if (!sim->problem->heat.is_on)
        return VF_OK;
    heat->sim = sim;
    heat->owner_count = VF_FACES + sim->bodies.count;
    VF_TRY(VF_ALLOCATE(sim->context, heat->readings, (uint64_t)heat->owner_count + port_count,
                       "the heat"));
    VF_TRY(describe_owners(heat));
    VF_TRY(vf_case_has_conductors(sim->problem) ? find_conductors(heat) : VF_OK);
    const vf_scalar_plan plan = {&sim->box,
                                 lattice_conductivity(sim, sim->problem->heat.conductivity),
                                 .owners = heat->owners,
                                 .conductors = heat->labels ? &heat->conductors : NULL,
                                 .labels = heat->labels,
                                 .find_wall = find_wall,
                                 .user = sim};
    VF_TRY(vf_scalar_create(&sim->solver, &plan, &heat->transport));
    free(heat->labels);
    heat->labels = NULL;
    sim->temperature = &heat->transport;
    sim->solver.warmth = vf_scalar_latest(&heat->transport);
    return describe_contacts(heat);
}

void vf_heat_free(vf_heat *heat)
{
    vf_scalar_free(&heat->transport);
    vf_part_free(&heat->conductors);
    free(heat->labels);
    free(heat->owners);
    free(heat->areas);
    free(heat->imposed);
    free(heat->readings);
    *heat = (vf_heat){0};
}

vf_status vf_heat_advance(vf_heat *heat)
{
    if (!heat->sim)
        return VF_OK;
    VF_TRY(vf_scalar_step(&heat->transport, &carrying));
    heat->sim->solver.warmth = vf_scalar_latest(&heat->transport);
    return heat->varies_in_time ? impose(heat) : VF_OK;
}

vf_status vf_heat_restore(vf_heat *heat, const vf_cell_field *solids)
{
    VF_TRY(vf_scalar_restore(&heat->transport, solids, heat->sim->solver.steps / 2));
    heat->sim->solver.warmth = vf_scalar_latest(&heat->transport);
    return impose(heat);
}

/* What tells one case from another in a checkpoint, and what a run takes over from one. */
#include "base/text.h"
#include "base/units.h"
#include "output/record.h"
#include "studies/run/run.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* Room for the most bodies, each with a name and fourteen numbers. */
#define TEXT_BYTES 70000

static void append_numbers(char *text, const double *values, int count)
{
    for (int i = 0; i < count; i++)
        vf_text_append(text, TEXT_BYTES, "%s%s", *text ? " " : "",
                       vf_text_number(values[i], 7).text);
}

/* Release 0.1.0 knew a formula only by its value at this point, and its checkpoints still do. */
static void append_velocity(char *text, const vf_grid *grid, const vf_formula velocity[3])
{
    double point[3];
    for (int axis = 0; axis < 3; axis++)
        point[axis] = grid->origin[axis] + (0.3719 + 0.0713 * axis) * vf_grid_length(grid, axis);
    for (int axis = 0; axis < 3; axis++)
        append_numbers(text, (double[]){vf_formula_at(&velocity[axis], point)}, 1);
}

static json_t *with_text(json_t *identity, const char *key, char *text)
{
    identity = vf_json_with(identity, key, json_string(text));
    *text = '\0';
    return identity;
}

static json_t *with_boundaries(json_t *identity, const vf_simulation *sim, char *text)
{
    const vf_case *problem = sim->problem;
    for (int face = 0; face < VF_FACES; face++) {
        const vf_case_face *f = vf_case_face_at(problem, face);
        append_numbers(text,
                       (double[]){f->kind, f->profile, f->ramp, f->pressure.constant,
                                  vf_simulation_absorbing(sim, face)},
                       5);
        append_velocity(text, &sim->bodies.grid, f->velocity);
    }
    identity = with_text(identity, "faces", text);
    for (const vf_body *body = sim->bodies.list; body < sim->bodies.list + sim->bodies.count;
         body++) {
        vf_text_append(text, TEXT_BYTES, " %s", body->given->name);
        append_numbers(text, (double[]){body->given->is_staircase, body->given->omits_forces}, 2);
        append_numbers(text, body->low, 3);
        append_numbers(text, body->high, 3);
        append_numbers(text, body->pivot, 3);
        append_velocity(text, &sim->bodies.grid, body->given->velocity);
    }
    identity = with_text(identity, "bodies", text);
    for (size_t i = 0; i < problem->probe_count; i++) {
        vf_text_append(text, TEXT_BYTES, " %s", problem->probes[i].name);
        append_numbers(text, problem->probes[i].from, 3);
    }
    return with_text(identity, "probes", text);
}

static json_t *with_checksum(json_t *identity, const char *key, uint32_t checksum)
{
    return vf_json_with(identity, key, json_sprintf("%08" PRIx32, checksum));
}

static uint32_t add_velocity(const vf_formula velocity[3], uint32_t checksum)
{
    for (int axis = 0; axis < 3; axis++)
        checksum = vf_formula_checksum(&velocity[axis], checksum);
    return checksum;
}

/* A mesh that is thinner than a cell may fill none, so the solid cells do not tell it. */
static json_t *with_details(json_t *identity, const vf_simulation *sim, char *text)
{
    const vf_case *problem = sim->problem;
    uint32_t velocities = 0, shapes = 0;
    for (int face = 0; face < VF_FACES; face++)
        velocities = add_velocity(vf_case_face_at(problem, face)->velocity, velocities);
    for (const vf_body *body = sim->bodies.list; body < sim->bodies.list + sim->bodies.count;
         body++) {
        velocities = add_velocity(body->given->velocity, velocities);
        append_numbers(
            text, (double[]){body->given->kind, (double)body->mesh.triangle_count, body->mesh.area},
            3);
        append_numbers(text, body->given->rotation, 3);
        shapes = (uint32_t)crc32_z(shapes, (const Bytef *)text, strlen(text));
        *text = '\0';
    }
    const vf_formula at_rest = {.constant = sim->scales.datum};
    const vf_formula *pressure =
        problem->initial.has_pressure ? &problem->initial.pressure : &at_rest;
    identity = with_checksum(with_checksum(identity, "velocities", velocities), "shapes", shapes);
    identity =
        with_checksum(identity, "initial field",
                      vf_formula_checksum(pressure, add_velocity(problem->initial.velocity, 0)));
    append_numbers(text,
                   (double[]){problem->solver.collision, fmax(problem->solver.smagorinsky, -1),
                              problem->solver.magic},
                   3);
    identity = with_text(identity, "collision", text);
    append_numbers(text, sim->bodies.grid.origin, 3);
    return with_text(identity, "origin", text);
}

static void append_formula(char *text, const vf_formula *formula, bool is_used)
{
    if (is_used)
        vf_text_append(text, TEXT_BYTES, " %08" PRIx32, vf_formula_checksum(formula, 0));
}

/* Each of these texts but the ports' is empty for a case that an earlier release could run. */
static json_t *with_later_keys(json_t *identity, const vf_case *problem, char *text)
{
    for (int face = 0; face < VF_FACES; face++) {
        const vf_case_face *f = vf_case_face_at(problem, face);
        append_formula(text, &f->flow_rate, f->has_flow_rate);
        append_formula(text, &f->pressure, f->pressure.varies);
        append_formula(text, &problem->fluid.acceleration[face / 2],
                       problem->fluid.acceleration[face / 2].varies);
    }
    identity = with_text(identity, "flow rates and formulas of time", text);
    for (size_t i = 0; i < VF_FACES + problem->body_count && problem->frame.spin != 0; i++)
        append_numbers(text,
                       (double[]){i < VF_FACES ? vf_case_face_at(problem, (int)i)->turns
                                               : problem->bodies[i - VF_FACES].turns},
                       1);
    if (problem->frame.spin != 0) {
        append_numbers(text, (double[]){problem->frame.spin, problem->frame.axis}, 2);
        append_numbers(text, problem->frame.centre, 3);
    }
    identity = with_text(identity, "frame", text);
    for (size_t i = 0; i < VF_FACES + problem->body_count && problem->heat.is_on; i++) {
        const vf_case_body *body = i < VF_FACES ? NULL : &problem->bodies[i - VF_FACES];
        const vf_case_heating *heating =
            body ? &body->heating : &vf_case_face_at(problem, (int)i)->heating;
        append_numbers(text, (double[]){heating->kind}, 1);
        append_formula(text, &heating->value, heating->kind);
        if (body)
            append_numbers(text, (double[]){body->conductivity, body->capacity, body->power}, 3);
    }
    if (problem->heat.is_on) {
        append_numbers(text,
                       (double[]){problem->heat.conductivity, problem->heat.capacity,
                                  problem->heat.initial, problem->heat.expansion},
                       4);
        append_numbers(text, problem->heat.gravity, 3);
    }
    identity = with_text(identity, "heat", text);
    for (const vf_case_port *port = problem->ports; port < problem->ports + problem->port_count;
         port++) {
        vf_text_append(text, TEXT_BYTES, " %s", port->name);
        append_numbers(text, (double[]){port->axis, port->face, port->position}, 3);
        append_numbers(text, port->low, 3);
        append_numbers(text, port->high, 3);
    }
    return with_text(identity, "ports", text);
}

vf_status vf_run_identity_write(vf_study *study, json_t **identity)
{
    const vf_simulation *sim = &study->sim;
    const vf_scales *scales = &sim->scales;
    uint64_t fingerprint = 0;
    VF_TRY(vf_part_fingerprint(study->context, &sim->fluid, &fingerprint));
    char text[TEXT_BYTES] = "";
    vf_text_append(text, sizeof text, "%s", vf_text_size(sim->fluid.whole).text);
    append_numbers(text, &sim->bodies.grid.cell, 1);
    *identity = with_text(json_object(), "domain", text);
    append_numbers(text, (double[]){sim->problem->fluid.viscosity, sim->problem->fluid.density}, 2);
    append_velocity(text, &sim->bodies.grid, sim->problem->fluid.acceleration);
    *identity = with_boundaries(with_text(*identity, "fluid", text), sim, text);
    vf_text_append(text, sizeof text, "%016" PRIx64, fingerprint);
    *identity = with_text(*identity, "solid cells", text);
    append_numbers(text, (double[]){scales->speed, scales->area}, 2);
    *identity = with_text(*identity, "reference", text);
    append_numbers(
        text,
        (double[]){scales->second, scales->collision, scales->flow.smagorinsky, scales->flow.magic},
        4);
    *identity = with_text(*identity, "solver", text);
    *identity = with_later_keys(with_details(*identity, sim, text), sim->problem, text);
    return *identity ? VF_OK
                     : VF_FAIL(study->context, VF_NO_MEMORY, "not enough memory for a checkpoint");
}

/* Reads back what append_numbers() wrote. */
static bool read_numbers(const json_t *identity, const char *key, double *values, int count)
{
    const char *text = json_string_value(json_object_get(identity, key));
    char plain[200] = "", *at = plain;
    for (size_t length = 0; text && *text && length + 1 < sizeof plain; text++)
        if (*text != ',')
            plain[length++] = *text;
    for (int i = 0; i < count; i++) {
        const char *before = at;
        values[i] = strtod_l(before, &at, vf_plain_locale());
        if (at == before || !(values[i] >= 0 && isfinite(values[i])))
            return false;
    }
    return true;
}

bool vf_run_identity_read_choices(const json_t *identity, vf_choices *choices)
{
    double speed = 0, solver[4];
    if (!read_numbers(identity, "reference", &speed, 1) ||
        !read_numbers(identity, "solver", solver, 4) || speed == 0 || solver[0] == 0 ||
        solver[1] < VF_COLLISION_BGK || solver[1] > VF_COLLISION_REGULARISED)
        return false;
    *choices = (vf_choices){speed, solver[0], solver[2], solver[3], (vf_collision_choice)solver[1]};
    return true;
}

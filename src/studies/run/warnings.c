/* Warns the user of a general flow about its case, its cells and how it ran. */
#include "base/arena.h"
#include "base/text.h"
#include "studies/common/sample.h"
#include "studies/common/sheet.h"
#include "studies/run/run.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define RISKY_MACH 0.3
#define RISKY_SOUND_PHASE 0.2
#define RISKY_RELAXATION_TIME 2
/* Above the first cell Reynolds number, BGK and TRT tend to diverge. Above the second, the grid
 * resolves no boundary layer. */
#define UNSTABLE_CELL_REYNOLDS 25
#define UNRESOLVED_CELL_REYNOLDS 60
/* Above this cell Reynolds number, a channel between two pressure faces is off by over 2%. */
#define INFLOW_CELL_REYNOLDS 2
/* A force moves an f16 population by its last digit once it is this much of the speed. */
#define F16_FORCE 1e-3
/* These limit the shares in vf_wetting. A turning cylinder of 16 facets has 0.1 of the last. */
#define UNMET_SHARE 0.02
#define LOOSE_SHARE 0.5
#define THROUGH_SHARE 0.15
#define LARGE_IMBALANCE 0.01
/* Where a face grazes a round wall, the next layer of cells has √3 times the fluid. */
#define GRAZING_GROWTH 1.3
/* A sine then has under six rows a cycle. */
#define ALIASING_PACE 1.5
enum { FEW_CELLS = 8 };

vf_status vf_run_warn(vf_study *study, const char *format, ...)
{
    char text[VF_MESSAGE_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    vf_warn(study->context, "%s", text);
    vf_run_result *result = study->result;
    result->warnings = vf_arena_append(study->context, result, result->warnings,
                                       &result->warning_count, text, strlen(text) + 1);
    return result->warnings ? VF_OK : VF_NO_MEMORY;
}

bool vf_run_risks_instability(const vf_study *study)
{
    const vf_scales *scales = &study->sim.scales;
    return scales->flow.smagorinsky == 0 &&
           vf_scales_expected_reynolds(scales) > (scales->collision == VF_COLLISION_REGULARISED
                                                      ? UNRESOLVED_CELL_REYNOLDS
                                                      : UNSTABLE_CELL_REYNOLDS);
}

static vf_status warn_of_boundary_layers(vf_study *study, double reynolds)
{
    study->was_unresolved = true;
    return vf_run_warn(study,
                       "the Reynolds number is %s for one cell, so the grid resolves no boundary "
                       "layer. There is no wall model: take forces as qualitative",
                       vf_text_number(reynolds, 3).text);
}

static vf_status warn_of_lattice(vf_study *study)
{
    const vf_run_result *r = study->result;
    const vf_scales *scales = &study->sim.scales;
    const double reynolds = vf_scales_expected_reynolds(scales), *force = scales->flow.force;
    if (r->mach > RISKY_MACH)
        VF_TRY(vf_run_warn(study,
                           "the lattice's Mach number is %.2g, so the flow will be compressible "
                           "and may diverge; lower solver.lattice_speed",
                           r->mach));
    const double phase =
        vf_scales_sound_phase(&study->sim.bodies, &study->sim.speeds, scales->second);
    if (phase > RISKY_SOUND_PHASE)
        VF_TRY(vf_run_warn(study,
                           "the lattice's sound is too slow for this pulsation, so the flow will "
                           "differ by %s from end to end; "
                           "lower solver.lattice_speed, or leave it out",
                           phase < 1 ? vf_text_percent(1 / cos(phase) - 1).text : "half or more"));
    const double interval = (double)study->sample_every * scales->second;
    if (study->sim.speeds.pace * interval > ALIASING_PACE)
        VF_TRY(vf_run_warn(
            study,
            "a row every %.3g s is too few for the case's formulas of t, so means and frequencies "
            "may be false; leave out time.sample and solver.lattice_speed, or lower them",
            interval));
    if (r->relaxation_time > RISKY_RELAXATION_TIME)
        VF_TRY(vf_run_warn(
            study, "the relaxation time is %.3g, which costs accuracy; lower solver.lattice_speed",
            r->relaxation_time));
    if (vf_run_risks_instability(study))
        VF_TRY(vf_run_warn(
            study,
            "the Reynolds number is high for this grid: %.3g for one cell, with a relaxation time "
            "of %.6g. The run may diverge; use more cells, or the regularised collision with "
            "solver.smagorinsky",
            reynolds, r->relaxation_time));
    else if (reynolds > UNRESOLVED_CELL_REYNOLDS)
        VF_TRY(warn_of_boundary_layers(study, reynolds));
    if (r->precision == VF_PRECISION_F16 && (force[0] || force[1] || force[2]) &&
        hypot(hypot(force[0], force[1]), force[2]) < F16_FORCE * r->lattice_speed)
        VF_TRY(vf_run_warn(study, "the body force is below what f16 resolves, so the flow will "
                                  "stall short of its speed; use f32"));
    return VF_OK;
}

/* Users expect a body to come back in at the other end. One that is there already is its image. */
static vf_status warn_of_cut_bodies(vf_study *study, int axis)
{
    const vf_bodies *bodies = &study->sim.bodies;
    const vf_grid *grid = &bodies->grid;
    const double margin = grid->cell / 2, end = grid->origin[axis] + vf_grid_length(grid, axis);
    const vf_body *below = NULL, *above = NULL;
    for (const vf_body *body = bodies->list; body < bodies->list + bodies->count; body++) {
        below = body->low[axis] < grid->origin[axis] - margin ? body : below;
        above = body->high[axis] > end + margin ? body : above;
    }
    if (study->problem->faces[axis][0].kind != VF_BOUNDARY_PERIODIC || !below == !above)
        return VF_OK;
    return vf_run_warn(
        study, "%s is cut off at the periodic face %c%c; to wrap it, add it again one period away",
        (below ? below : above)->given->name, 'x' + axis, below ? '-' : '+');
}

static vf_status warn_of_case(vf_study *study)
{
    const vf_case *problem = study->problem;
    const vf_grid *grid = &study->sim.bodies.grid;
    for (int axis = 0; axis < 3 - grid->is_flat; axis++)
        if (problem->domain.size[axis] &&
            fabs(vf_grid_length(grid, axis) - problem->domain.size[axis]) > 1e-3 * grid->cell)
            VF_TRY(vf_run_warn(study,
                               "the domain is %g m along %c instead of %g m, to hold whole cells",
                               vf_grid_length(grid, axis), 'x' + axis, problem->domain.size[axis]));
    for (int axis = 0; axis < 3 - grid->is_flat; axis++)
        VF_TRY(warn_of_cut_bodies(study, axis));
    int inlets = 0, pressures = 0;
    for (int face = 0; face < VF_FACES; face++) {
        inlets += vf_case_face_at(problem, face)->kind == VF_BOUNDARY_INLET;
        pressures += vf_case_face_at(problem, face)->kind == VF_BOUNDARY_PRESSURE;
    }
    if (inlets == 1 && pressures == 0)
        VF_TRY(vf_run_warn(
            study, "there is an inlet but no outlet, so the pressure will rise without end"));
    if (!study->options.out_folder && !study->options.preview &&
        (problem->output.fields || problem->output.frames || problem->output.mean_field))
        vf_note(study->context, "the case's fields and frames need --out DIR, and are left out");
    return VF_OK;
}

static vf_status describe_mesh(vf_study *study, const vf_body *body)
{
    char defects[500];
    vf_note(study->context, "%s: %s triangles, %.4g x %.4g x %.4g m%s", body->given->path,
            vf_text_count(body->mesh.triangle_count).text, body->high[0] - body->low[0],
            body->high[1] - body->low[1], body->high[2] - body->low[2],
            body->given->has_unit ? "" : ", with its units taken as metres");
    vf_mesh_describe_defects(&body->mesh, defects, sizeof defects);
    return defects[0] ? vf_run_warn(study, "%s: %s", body->given->name, defects) : VF_OK;
}

static vf_status describe_image(vf_study *study, const vf_body *body)
{
    const char *path = body->given->path;
    const vf_image *image = body->image;
    const double *sides = body->given->sample.voxel_sides, *header = image->voxel.sides;
    vf_warnings warnings = {0};
    vf_sample_announce(study->context, &body->sample, &warnings);
    for (size_t i = 0; i < warnings.count; i++)
        VF_TRY(vf_run_warn(study, "%s: %s", path, warnings.texts[i]));
    if (sides[0] > 0 && sides[0] == sides[1] && sides[1] == sides[2] &&
        (header[0] != header[1] || header[1] != header[2]))
        VF_TRY(vf_run_warn(study,
                           "%s: `voxel` overrides the header, though by %s its voxels are "
                           "not cubes",
                           path, image->voxel.source));
    if (image->warning[0])
        VF_TRY(vf_run_warn(study, "%s: %s", path, image->warning));
    if (sides[0] > 0 && image->voxel.problem[0])
        VF_TRY(vf_run_warn(study, "%s: `voxel` overrides the header, though %s", path,
                           image->voxel.problem));
    if (sides[0] == 0 && image->voxel.warning[0])
        VF_TRY(vf_run_warn(study, "%s: %s (in a case, the image's key is `voxel`)", path,
                           image->voxel.warning));
    return VF_OK;
}

vf_status vf_run_warn_of_plan(vf_study *study)
{
    const vf_bodies *bodies = &study->sim.bodies;
    for (const vf_body *body = bodies->list; body < bodies->list + bodies->count; body++) {
        VF_TRY(body->given->kind == VF_BODY_MESH ? describe_mesh(study, body) : VF_OK);
        VF_TRY(body->image ? describe_image(study, body) : VF_OK);
    }
    return warn_of_case(study);
}

static vf_status warn_of_body(vf_study *study, const vf_body *body)
{
    const vf_grid *grid = &study->sim.bodies.grid;
    const vf_case_body *given = body->given;
    double across = given->diameter;
    for (int axis = 0; axis < 3 - grid->is_flat && !given->diameter; axis++)
        across = fmax(across, body->high[axis] - body->low[axis]);
    if (across < (FEW_CELLS - 0.01) * grid->cell)
        VF_TRY(vf_run_warn(study, "%s is only %.2g cells across; check its size, or use more cells",
                           given->name, across / grid->cell));
    vf_wetting wetting;
    VF_TRY(vf_simulation_examine_surface(&study->sim, body, &wetting));
    if (wetting.unmet > UNMET_SHARE)
        VF_TRY(vf_run_warn(study,
                           "no link meets %.0f%% of the surface of %s, so the flow does not feel "
                           "it: those parts are thinner than a cell; use more cells",
                           100 * wetting.unmet, given->name));
    else if (wetting.loose > LOOSE_SHARE)
        VF_TRY(vf_run_warn(study,
                           "%.0f%% of the surface of %s is of wires or grains thinner than a cell. "
                           "Their drag depends on which links meet them; use more cells",
                           100 * wetting.loose, given->name));
    if (wetting.through > THROUGH_SHARE && vf_motion_of_body(&study->sim, body).is_still &&
        vf_vector_is_zero(given->velocity))
        return VF_CASE_FAIL(study->context, study->problem, given->line,
                            "%s stands still but is not round about the frame's axis, so no "
                            "rotating frame can hold it; "
                            "check frame.centre, or add it to frame.turning",
                            given->name);
    if (wetting.through > THROUGH_SHARE)
        VF_TRY(vf_run_warn(study,
                           "%s does not move: only its surface has the velocity, %.0f%% of which "
                           "is through it. So it blows and sucks fluid, unlike a moving body",
                           given->name, 100 * wetting.through));
    if (body->image &&
        (!vf_vector_is_zero(given->velocity) || vf_motion_of_body(&study->sim, body).is_still))
        VF_TRY(vf_run_warn(study,
                           "%s does not move: only its surface has the velocity. Where that is "
                           "through the surface, it blows or sucks fluid",
                           given->name));
    return VF_OK;
}

static vf_status warn_of_face(vf_study *study, int face)
{
    const vf_case_face *given = vf_case_face_at(study->problem, face);
    const bool moves = !vf_vector_is_zero(given->velocity);
    if (study->sim.is_sealed[face] && (moves || given->kind == VF_BOUNDARY_PRESSURE))
        return vf_run_warn(study, "no fluid touches the face %s, so its %s has no effect",
                           vf_case_face_name(face), moves ? "velocity" : "pressure");
    if (moves && study->sim.speeds.faces[face] == 0)
        return vf_run_warn(study,
                           "the velocity of the face %s is 0 wherever fluid touches it; check its "
                           "formula, whose x, y and z are in metres",
                           vf_case_face_name(face));
    return VF_OK;
}

/* A box that is fitted to a mesh touches it on every side, so any face finds some fluid. */
static vf_status warn_of_opening(vf_study *study, const vf_port *port)
{
    const double growth = port->given.face % 2 ? 1 / port->widening : port->widening;
    if (!port->is_face || port->area == 0 || study->problem->domain.size[0] > 0 ||
        study->sim.bodies.list->image || !(growth > GRAZING_GROWTH))
        return VF_OK;
    return vf_run_warn(
        study,
        "the fluid's section grows by %.0f%% within a cell of the face %s, which seems to graze a "
        "wall and not to cut a duct; check which faces the mesh's ends lie on",
        100 * (growth - 1), port->given.name);
}

vf_status vf_run_warn_of_cells(vf_study *study)
{
    const vf_bodies *bodies = &study->sim.bodies;
    for (const vf_body *body = bodies->list; body < bodies->list + bodies->count; body++)
        VF_TRY(warn_of_body(study, body));
    for (int face = 0; face < VF_FACES; face++)
        VF_TRY(warn_of_face(study, face));
    for (size_t i = 0; i < study->ports.count; i++)
        VF_TRY(warn_of_opening(study, &study->ports.list[i]));
    if (study->sim.scales.area <= 0)
        VF_TRY(vf_run_warn(study, "the first body has no area across x, so there are no force "
                                  "coefficients; give reference.area"));
    return warn_of_lattice(study);
}

static void append_change(char text[VF_MESSAGE_SIZE], const char *name, double kept, double fresh,
                          const char *unit)
{
    if (fabs(kept - fresh) > 1e-5 * kept + 1e-5 * fresh)
        vf_text_append(text, VF_MESSAGE_SIZE, "; %s %.4g%s and not %.4g", name, kept, unit, fresh);
}

vf_status vf_run_warn_of_inheritance(vf_study *study)
{
    const vf_simulation *sim = &study->sim;
    const vf_scales *kept = &sim->scales;
    vf_scales fresh;
    char changes[VF_MESSAGE_SIZE] = "";
    /* A case whose speeds were all in the solid has no fresh choices. */
    if (vf_scales_choose(&sim->bodies, &sim->speeds, 0, NULL, &fresh) == VF_OK) {
        append_change(changes, "the reference speed is", kept->speed, fresh.speed, " m/s");
        append_change(changes, "the time step is", kept->second, fresh.second, " s");
        append_change(changes, "Λ is", kept->flow.magic, fresh.flow.magic, "");
        if (kept->collision != fresh.collision ||
            (kept->is_driven && !study->problem->solver.collision))
            vf_text_append(changes, sizeof changes, "; the collision stays %s, whatever the flow",
                           study->result->collision);
    }
    for (int face = 0; face < VF_FACES && sim->bodies.count; face++)
        if (vf_case_face_at(study->problem, face)->profile)
            vf_text_append(changes, sizeof changes, "; the profile of %s ignores the bodies",
                           vf_case_face_name(face));
    return vf_run_warn(study,
                       "%s was started by an earlier release, and goes on with its choices%s. "
                       "Curved walls and pressure faces follow today's rules from here, so forces "
                       "may take a step; a fresh run is more accurate",
                       study->options.resume_path, changes);
}

vf_status vf_run_warn_of_flow(vf_study *study)
{
    const vf_run_result *r = study->result;
    const vf_scales *scales = &study->sim.scales;
    const bool has_ended = strcmp(r->outcome, "ended") == 0;
    if (r->peak_mach > 1.25 * RISKY_MACH && r->mach <= RISKY_MACH)
        VF_TRY(vf_run_warn(
            study,
            "the flow reached a Mach number of %.2g on the lattice, which costs accuracy; "
            "raise reference.speed, or lower solver.lattice_speed",
            r->peak_mach));
    const double fastest =
        vf_history_row(&study->history, study->history.count - 1)[VF_COLUMN_TOP_SPEED];
    const double reynolds = vf_scales_cell_reynolds(scales, vf_scales_flow_speed(scales, fastest));
    if (reynolds > UNRESOLVED_CELL_REYNOLDS && !study->was_unresolved)
        VF_TRY(warn_of_boundary_layers(study, reynolds));
    if (scales->has_pressure_drop && reynolds > INFLOW_CELL_REYNOLDS)
        VF_TRY(
            vf_run_warn(study,
                        "fluid enters through a pressure face at a Reynolds number of up to %.3g "
                        "for one cell. The flow rate then depends on how it enters, and may be "
                        "off by several per cent or more; use more cells, or an inlet",
                        reynolds));
    const vf_domain *domain = &study->sim.domain;
    const double width = 4 * domain->all_cells / domain->wall_area;
    if (scales->collision == VF_COLLISION_REGULARISED && width < FEW_CELLS)
        VF_TRY(vf_run_warn(study,
                           "the fluid's hydraulic diameter is %.2g cells, where the regularised "
                           "collision may give a flow that is a quarter too low; use more cells",
                           width));
    if (study->is_filling && has_ended)
        VF_TRY(vf_run_warn(
            study,
            "the inlets and walls move far more fluid than passes through, so the pressure is "
            "still running away; check that a way is open from inlet to outlet, or run longer"));
    if (study->steady_since && fabs(r->totals->mass_balance) > LARGE_IMBALANCE)
        VF_TRY(vf_run_warn(study,
                           "the flows through the faces balance only to %.3g%%; use more cells, or "
                           "a lower time.steady",
                           100 * fabs(r->totals->mass_balance)));
    if (study->problem->time.steady > 0 && has_ended && !study->hook.summarise)
        VF_TRY(vf_run_warn(study, "the flow was not steady to %g by the end",
                           study->problem->time.steady));
    return VF_OK;
}

/* Warns the user of a general flow about its heat. */
#include "base/text.h"
#include "studies/run/run.h"

#include <math.h>

/* Above this Péclet number for one cell, the temperature ripples where it changes along the flow.
 */
#define RIPPLING_PECLET 10
#define LARGE_OVERSHOOT 0.05
#define LARGE_IMBALANCE 0.01
#define THIN_CELLS 2
/* A temperature above this is surely absolute, so that a start at 0 is an oversight. */
#define ABSOLUTE_KELVINS 200
/* Beside such a temperature, one below this was probably meant in degrees Celsius. */
#define CELSIUS_KELVINS 101
/* A specific heat above this is surely in SI, where a density of 1 is an oversight. */
#define SI_CAPACITY 100

/* Returns a conductor's thickness in metres, or infinity where that is not known. */
static double thickness_of(const vf_grid *grid, const vf_body *body)
{
    const vf_case_body *given = body->given;
    double least = given->diameter > 0 ? given->diameter : INFINITY;
    for (int axis = 0; axis < 3 - grid->is_flat && given->kind == VF_BODY_BOX; axis++)
        least = fmin(least, given->high[axis] - given->low[axis]);
    if (given->kind == VF_BODY_MESH && !grid->is_flat)
        least =
            2 * body->solid_cells * pow(grid->cell, 3) / (body->mesh.area * pow(given->unit, 2));
    return given->holds_fluid ? INFINITY : least;
}

static vf_status warn_of_conductor(vf_study *study, const vf_body *body)
{
    const vf_grid *grid = &study->sim.bodies.grid;
    const double cells = thickness_of(grid, body) / grid->cell;
    if (cells < THIN_CELLS - 0.01)
        VF_TRY(vf_run_warn(study,
                           "%s is about %.2g cells thick, and heat runs along it only through "
                           "the cells that it fills; use more cells",
                           body->given->name, cells));
    return VF_OK;
}

static const vf_case_body *conductor_without_capacity(const vf_case *problem)
{
    for (size_t i = 0; i < problem->body_count; i++)
        if (problem->bodies[i].conductivity > 0 && problem->bodies[i].capacity == 0)
            return &problem->bodies[i];
    return NULL;
}

/* A metal that stores as little as a gas is far too quick for the time step, and rings. */
static vf_status warn_of_ringing(vf_study *study, const vf_case_body *body)
{
    return vf_run_warn(study,
                       "%s has no capacity and density, so its temperature may swing to and fro on "
                       "the way, and only a steady result is right",
                       body->name);
}

vf_status vf_run_warn_before_heat(vf_study *study)
{
    const vf_simulation *sim = &study->sim;
    const vf_case *problem = study->problem;
    const vf_scales *scales = &sim->scales;
    if (!problem->heat.is_on)
        return VF_OK;
    const double peclet = vf_scales_expected_reynolds(scales) * problem->fluid.viscosity *
                          problem->heat.capacity / problem->heat.conductivity;
    if (peclet > RIPPLING_PECLET)
        VF_TRY(vf_run_warn(study,
                           "the Péclet number is up to %s for one cell, and above %d the "
                           "temperature may ripple and its boundary layers are not resolved; "
                           "use %.2g times the cells along each side, or compare two grids",
                           vf_text_number(peclet, 3).text, RIPPLING_PECLET,
                           peclet / RIPPLING_PECLET));
    if (sim->speeds.temperatures[0] == sim->speeds.temperatures[1] && !sim->speeds.may_pass[0] &&
        !sim->speeds.may_pass[1])
        VF_TRY(vf_run_warn(
            study, "no face or body heats or cools, so the temperature will stay at heat.initial"));
    if (problem->heat.initial == 0 && sim->speeds.temperatures[1] > ABSOLUTE_KELVINS)
        VF_TRY(vf_run_warn(study, "the fluid starts at 0 K, and buoyancy and the Nusselt numbers "
                                  "count from that; give heat.initial"));
    else if (sim->speeds.temperatures[0] < CELSIUS_KELVINS &&
             sim->speeds.temperatures[1] > ABSOLUTE_KELVINS)
        VF_TRY(vf_run_warn(study,
                           "the case's temperatures are from %g to %g K; one without a unit is in "
                           "kelvins, so write 20 C for Celsius",
                           sim->speeds.temperatures[0], sim->speeds.temperatures[1]));
    if (problem->fluid.density == 1 && problem->heat.capacity > SI_CAPACITY)
        VF_TRY(vf_run_warn(study, "the fluid's density is 1 kg/m³, the default, and the heat that "
                                  "it carries depends on that; give fluid.density"));
    for (const vf_body *body = sim->bodies.list; body < sim->bodies.list + sim->bodies.count;
         body++)
        VF_TRY(body->given->conductivity > 0 ? warn_of_conductor(study, body) : VF_OK);
    const vf_case_body *ringing = problem->time.steady ? NULL : conductor_without_capacity(problem);
    return ringing ? warn_of_ringing(study, ringing) : VF_OK;
}

vf_status vf_run_warn_after_heat(vf_study *study)
{
    const vf_heat *heat = &study->heat;
    const vf_speeds *speeds = &study->sim.speeds;
    const vf_run_totals *totals = study->result->totals;
    if (!heat->sim)
        return VF_OK;
    const double *range = speeds->temperatures,
                 *last = vf_history_row(&study->history, study->history.count - 1);
    const double least = last[vf_history_column_of(&study->history, &heat->least)],
                 most = last[vf_history_column_of(&study->history, &heat->most)];
    const double overshoot =
        fmax(speeds->may_pass[0] ? 0 : range[0] - least, speeds->may_pass[1] ? 0 : most - range[1]);
    const bool fell_short = study->problem->time.steady > 0 && !study->steady_since;
    const vf_case_body *ringing = fell_short ? conductor_without_capacity(study->problem) : NULL;
    VF_TRY(ringing ? warn_of_ringing(study, ringing) : VF_OK);
    if (!ringing && overshoot > LARGE_OVERSHOOT * (fmax(most, range[1]) - fmin(least, range[0])))
        VF_TRY(vf_run_warn(study,
                           "the temperature ripples by %.2g K beyond what the case imposes, "
                           "which no real flow does; use more cells",
                           overshoot));
    if (fabs(totals->heat_balance) > LARGE_IMBALANCE && totals->heat_flow > 0 && !ringing)
        VF_TRY(vf_run_warn(study, "the heat balances only to %.3g%%; %s",
                           100 * fabs(totals->heat_balance),
                           study->steady_since ? "use more cells"
                                               : "so fast a change needs more cells, or a lower "
                                                 "solver.lattice_speed and time.sample"));
    for (size_t i = 0; i < study->problem->body_count; i++)
        if (fell_short && study->problem->bodies[i].capacity > 0 &&
            fabs(totals->heat_stored) > study->problem->time.steady)
            return vf_run_warn(study,
                               "%s is still warming or cooling; without its capacity and "
                               "density, it reaches the same steady state sooner",
                               study->problem->bodies[i].name);
    return VF_OK;
}

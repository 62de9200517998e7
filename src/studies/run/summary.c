/* Sums up a general flow: what passes through it, what turns it, and its balance of heat. */
#include "base/arena.h"
#include "studies/run/run.h"

#include <math.h>

/* A mean flow below this share of the largest is only what an oscillation leaves over. */
#define LEAST_MEAN_FLOW 0.15

vf_status vf_run_describe_ports(vf_study *study)
{
    for (const vf_port *port = study->ports.list; port < study->ports.list + study->ports.count;
         port++) {
        const vf_run_port entry = {vf_arena_text(study->context, study->result, port->given.name),
                                   port->area, port->hydraulic_diameter};
        VF_TRY(entry.name ? VF_LIST_ADD(study->context, study->result, ports, port_count, entry)
                          : VF_NO_MEMORY);
    }
    return VF_OK;
}

static vf_run_series series_of(const vf_study *study, size_t column, size_t first)
{
    vf_run_series series;
    vf_history_summarise(&study->history, column, first, &series);
    return series;
}

/* The faces' means must be over one time, though a cycle may be plain only at the one that drives.
 */
static size_t first_row_of_cycles(const vf_study *study, size_t first)
{
    if (!study->problem->timed_count || study->steady_since)
        return first;
    for (const vf_port *port = study->ports.list; port < study->ports.list + study->ports.count;
         port++) {
        const double frequency =
            series_of(study, vf_history_column_of(&study->history, &port->flow_rate), first)
                .frequency;
        if (isfinite(frequency))
            return vf_history_whole_cycles(&study->history, first, frequency);
    }
    return first;
}

/* The pressures of the faces that the fluid enters by, and of those that it leaves by, are weighted
 * by their flows. The duct is the face by which most enters. */
static void sum_up_faces(const vf_study *study, size_t first, vf_run_totals *totals)
{
    const vf_history *history = &study->history;
    double flows[2] = {0}, work[2] = {0}, largest = 0, duct_flow = 0;
    const vf_port *duct = NULL;
    for (const vf_port *port = study->ports.list; port < study->ports.list + study->ports.count;
         port++) {
        if (!port->is_face || port->area == 0)
            continue;
        const vf_run_series flow =
            series_of(study, vf_history_column_of(history, &port->flow_rate), first);
        flows[flow.mean < 0] += fabs(flow.mean);
        work[flow.mean < 0] +=
            fabs(flow.mean) *
            series_of(study, vf_history_column_of(history, &port->pressure), first).mean;
        largest = fmax(largest, fmax(flow.most, -flow.least));
        duct = flow.mean > duct_flow ? port : duct;
        duct_flow = fmax(duct_flow, flow.mean);
    }
    if (!duct || !(flows[0] > LEAST_MEAN_FLOW * largest))
        return;
    totals->flow_rate = flows[0];
    totals->pressure_drop = work[0] / flows[0] - work[1] / flows[1];
    totals->mass_balance = 1 - flows[1] / flows[0];
    totals->hydraulic_diameter = duct->hydraulic_diameter;
    totals->duct_speed = duct_flow / duct->area;
    totals->duct_reynolds =
        totals->duct_speed * duct->hydraulic_diameter / study->problem->fluid.viscosity;
}

/* Returns the name of something that turns in the fluid and has no measured force, or NULL. */
static const char *unmeasured_turner(const vf_simulation *sim)
{
    for (int face = 0; face < VF_FACES; face++) {
        const vf_case_face *given = vf_case_face_at(sim->problem, face);
        if (given->turns && given->kind == VF_BOUNDARY_WALL && !sim->is_sealed[face])
            return vf_case_face_name(face);
    }
    for (size_t i = 0; i < sim->problem->body_count; i++)
        if (sim->problem->bodies[i].turns && sim->problem->bodies[i].omits_forces)
            return sim->problem->bodies[i].name;
    return NULL;
}

/* The torque that drives the turning bodies is minus the fluid's moment about the frame's axis. */
static vf_status sum_up_frame(vf_study *study, size_t first, vf_run_totals *totals)
{
    const vf_case *problem = study->problem;
    const int axis = problem->frame.axis, a = (axis + 1) % 3, b = (axis + 2) % 3;
    size_t column = VF_FIRST_BODY_COLUMN;
    const char *unmeasured = unmeasured_turner(&study->sim);
    totals->spin = problem->frame.spin;
    if (unmeasured)
        return vf_run_warn(study,
                           "%s turns, but its torque is not measured, so there is no total; that "
                           "needs all that turns to be bodies, without `forces: false`",
                           unmeasured);
    for (const vf_body *body = study->sim.bodies.list;
         body < study->sim.bodies.list + study->sim.bodies.count; body++) {
        if (body->given->turns) {
            const size_t force = column + VF_BODY_FORCE;
            const double moment =
                series_of(study, column + VF_BODY_MOMENT + (size_t)axis, first).mean +
                (body->pivot[a] - problem->frame.centre[a]) *
                    series_of(study, force + (size_t)b, first).mean -
                (body->pivot[b] - problem->frame.centre[b]) *
                    series_of(study, force + (size_t)a, first).mean;
            totals->torque = (isnan(totals->torque) ? 0 : totals->torque) - moment;
        }
        column += body->given->omits_forces ? 0 : VF_BODY_COLUMNS;
    }
    totals->power = totals->torque * totals->spin;
    return VF_OK;
}

vf_status vf_run_sum_up(vf_study *study, size_t first)
{
    vf_run_totals totals = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    const size_t last = study->history.count - 1;
    if (first)
        sum_up_faces(study, first_row_of_cycles(study, first), &totals);
    if (first && study->problem->frame.spin != 0)
        VF_TRY(sum_up_frame(study, first, &totals));
    if (first && first < last && study->heat.sim) {
        const vf_heat_budget budget = vf_history_heat_budget(&study->history, first, last);
        totals.heat_flow = budget.gross;
        totals.heat_stored = budget.stored / budget.gross;
        totals.heat_balance = (budget.net - budget.stored) / budget.gross;
    }
    study->result->totals = vf_arena_copy(study->context, study->result, &totals, sizeof totals);
    return study->result->totals ? VF_OK : VF_NO_MEMORY;
}

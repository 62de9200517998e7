/* Fills in a general flow's result. */
#include "base/arena.h"
#include "base/text.h"
#include "studies/run/run.h"

#include <math.h>
#include <string.h>

vf_status vf_run_describe_plan(vf_study *study)
{
    vf_context *context = study->context;
    const vf_grid *grid = &study->sim.bodies.grid;
    vf_run_result *r = study->result;
    r->name = vf_arena_text(context, r, study->problem->name);
    r->case_text = vf_arena_text(context, r, study->problem->text);
    r->device = vf_arena_text(context, r, study->device.info.name);
    if (!r->name || !r->case_text || !r->device)
        return VF_NO_MEMORY;
    memcpy(r->size, grid->size, sizeof r->size);
    memcpy(r->origin, grid->origin, sizeof r->origin);
    r->is_flat = grid->is_flat;
    r->cell_size = grid->cell;
    r->backend = study->device.backend_name;
    r->ranks = vf_context_ranks(context);
    return vf_run_warn_of_plan(study);
}

static const char *collision_name(const vf_scales *scales)
{
    return (const char *[]){"", "BGK", "TRT", "regularised"}[scales->collision];
}

void vf_run_describe_lattice(vf_study *study)
{
    const vf_scales *scales = &study->sim.scales;
    vf_run_result *r = study->result;
    r->time_step = scales->second;
    r->reference_speed = scales->speed;
    r->reference_length = scales->length;
    r->reference_area = scales->area;
    r->reynolds = scales->speed * scales->length / study->problem->fluid.viscosity;
    r->lattice_speed = scales->speed / scales->velocity;
    r->lattice_viscosity = scales->flow.viscosity;
    r->relaxation_time = 3 * scales->flow.viscosity + 0.5;
    r->mach = sqrt(3) * scales->top_speed / scales->velocity;
    r->peak_mach = r->average_from = r->mflups = NAN;
    r->collision = collision_name(scales);
    r->smagorinsky = scales->flow.smagorinsky;
    r->planned_steps = study->end;
    vf_note(study->context,
            "%s cells of %.4g m, %s steps of %.4g s; lattice speed %.3g, Mach %.2g, relaxation "
            "time %.6g, %s collision",
            vf_text_size(r->size).text, r->cell_size, vf_text_count((uint64_t)study->end).text,
            r->time_step, r->lattice_speed, r->mach, r->relaxation_time, r->collision);
}

vf_status vf_run_describe_cells(vf_study *study)
{
    const vf_bodies *bodies = &study->sim.bodies;
    const vf_grid *grid = &bodies->grid;
    study->result->fluid_cells = (int64_t)study->sim.fluid_cells;
    for (const vf_body *body = bodies->list; body < bodies->list + bodies->count; body++) {
        vf_run_body entry = {vf_arena_text(study->context, study->result, body->given->name),
                             .solid_volume =
                                 body->solid_cells * pow(grid->cell, 3 - grid->is_flat)};
        vf_body_bounds(grid, body, entry.low, entry.high);
        VF_TRY(entry.name ? VF_LIST_ADD(study->context, study->result, bodies, body_count, entry)
                          : VF_NO_MEMORY);
    }
    return vf_views_draw_cells(&study->sim, study->result);
}

static size_t first_averaged_row(const vf_study *study)
{
    const vf_history *history = &study->history;
    const double from = study->problem->time.average_from;
    if (study->steady_since || isnan(from))
        return study->steady_since ? study->steady_since : vf_history_transient_end(history);
    size_t row = history->count - 1;
    while (row > 1 && vf_history_row(history, row - 1)[VF_COLUMN_TIME] > from)
        row--;
    return row;
}

static vf_status keep_rows(vf_study *study)
{
    const vf_history *history = &study->history;
    double *next =
        vf_arena_add(study->context, study->result, history->count * history->width * sizeof *next);
    if (!(study->result->history = next))
        return VF_NO_MEMORY;
    for (size_t i = 0; i < history->count * history->width; i++)
        if (!history->columns[i % history->width].is_hidden)
            *next++ = history->rows[i];
    return VF_OK;
}

static vf_status describe_series(vf_study *study, bool is_sound)
{
    const vf_history *history = &study->history;
    vf_run_result *result = study->result;
    const size_t first = is_sound ? first_averaged_row(study) : 0;
    result->row_count = history->count;
    VF_TRY(keep_rows(study));
    if (first)
        result->average_from = vf_history_row(history, first - 1)[VF_COLUMN_TIME];
    for (size_t c = 0; c < history->width; c++) {
        const vf_column *column = &history->columns[c];
        if (column->is_hidden)
            continue;
        vf_run_series series = {vf_arena_text(study->context, result, column->name),
                                column->unit,
                                NAN,
                                NAN,
                                NAN,
                                NAN,
                                NAN,
                                NAN,
                                column->is_void};
        if (first)
            vf_history_summarise(history, c, first, &series);
        if (study->steady_since) { /* What still moves is neither a cycle nor scatter. */
            series.frequency = NAN;
            series.uncertainty = series.most - series.least;
        }
        VF_TRY(series.name ? VF_LIST_ADD(study->context, result, series, series_count, series)
                           : VF_NO_MEMORY);
        if (first && c >= history->first_probe_column && c < history->released_width &&
            (c - history->first_probe_column) % VF_STATE_VALUES == 0 && isnan(series.last) &&
            !(study->heat.sim &&
              isfinite(history->probe_temperatures[(c - history->first_probe_column) /
                                                   VF_STATE_VALUES])))
            VF_TRY(vf_run_warn(study, "the probe %.*s lies in a solid",
                               (int)strcspn(series.name, "."), series.name));
    }
    return vf_run_sum_up(study, first);
}

static vf_status describe_profile(vf_study *study, const vf_case_probe *given, vf_probes *probes)
{
    vf_context *context = study->context;
    vf_run_result *result = study->result;
    VF_TRY(vf_probes_create(&study->sim, given, 1, probes));
    double(*values)[VF_STATE_VALUES] =
        vf_arena_add(context, result, probes->count * sizeof *values);
    const vf_run_profile profile = {
        vf_arena_text(context, result, given->name), probes->count,
        vf_arena_copy(context, result, probes->points, probes->count * sizeof *probes->points),
        (const double(*)[VF_STATE_VALUES])values};
    if (!profile.name || !profile.points || !values)
        return VF_NO_MEMORY;
    VF_TRY(vf_probes_read(probes, values));
    return VF_LIST_ADD(context, result, profiles, profile_count, profile);
}

vf_status vf_run_describe_flow(vf_study *study)
{
    vf_run_result *r = study->result;
    const bool is_sound = strcmp(r->outcome, "diverged") != 0;
    double bytes = (double)study->sim.solver.device_bytes;
    VF_TRY(vf_comm_sum(study->context, &bytes, 1));
    r->device_bytes = (uint64_t)bytes;
    const vf_scales *scales = &study->sim.scales;
    if (strcmp(r->collision, collision_name(scales)) != 0 ||
        r->smagorinsky != scales->flow.smagorinsky)
        vf_note(study->context, "the flow's own speed chose the %s collision%s",
                collision_name(scales),
                scales->flow.smagorinsky > 0 ? ", with an eddy viscosity" : "");
    r->collision = collision_name(scales);
    r->smagorinsky = scales->flow.smagorinsky;
    r->steps = study->sim.solver.steps;
    r->time = (double)r->steps * r->time_step;
    VF_TRY(describe_series(study, is_sound));
    for (size_t i = 0; i < study->problem->profile_count && is_sound; i++) {
        vf_probes probes;
        const vf_status status = describe_profile(study, &study->problem->profiles[i], &probes);
        vf_probes_free(&probes);
        VF_TRY(status);
    }
    VF_TRY(is_sound ? vf_run_warn_of_flow(study) : VF_OK);
    VF_TRY(is_sound ? vf_run_warn_after_heat(study) : VF_OK);
    return study->hook.summarise ? study->hook.summarise(study, study->hook.user) : VF_OK;
}

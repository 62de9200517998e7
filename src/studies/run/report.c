/* Writes the report of a general flow as one HTML page. */
#include "studies/run/report.h"

#include "base/path.h"
#include "base/text.h"
#include "models/flow/simulation/history.h"
#include "output/html.h"
#include "output/plot.h"

#include <math.h>
#include <string.h>

enum { MAX_PLOTS = 16 };

static const char *kind_of_uncertainty(const vf_run_result *result)
{
    return strcmp(result->outcome, "steady") == 0 ? "range" : "95%";
}

static void write_summary(FILE *page, const vf_run_result *r)
{
    fprintf(page,
            "<p>Reynolds number %s, for %s m/s and %s m. %s cells of %s m, of which %s are fluid. ",
            vf_text_number(r->reynolds, 4).text, vf_text_number(r->reference_speed, 4).text,
            vf_text_number(r->reference_length, 4).text, vf_text_size(r->size).text,
            vf_text_number(r->cell_size, 4).text, vf_text_count((uint64_t)r->fluid_cells).text);
    if (r->row_count == 0)
        fprintf(page, "This is a preview; the run would take up to %s steps.</p>\n",
                vf_text_count((uint64_t)r->planned_steps).text);
    else
        fprintf(page, "The run %s at %s s, after %s steps.</p>\n",
                strcmp(r->outcome, "steady") == 0        ? "was steady"
                : strcmp(r->outcome, "interrupted") == 0 ? "was interrupted"
                                                         : r->outcome,
                vf_text_number(r->time, 4).text, vf_text_count((uint64_t)r->steps).text);
}

static void write_totals(FILE *page, const vf_run_result *r)
{
    const vf_run_totals *t = r->totals;
    const struct {
        const char *name, *unit, *flat_unit;
        double value;
    } rows[] = {{"Flow rate", "m³/s", "m²/s", t->flow_rate},
                {"Pressure drop", "Pa", "Pa", t->pressure_drop},
                {"Hydraulic diameter of the entry", "m", "m", t->hydraulic_diameter},
                {"Reynolds number on that diameter", "", "", t->duct_reynolds},
                {"Mass that does not leave", "%", "%", 100 * t->mass_balance},
                {"Torque that turns the bodies", "N m", "N m/m", t->torque},
                {"Power that turns them", "W", "W/m", t->power},
                {"Heat through the domain", "W", "W/m", t->heat_flow},
                {"Of that, being stored", "%", "%", 100 * t->heat_stored},
                {"Of that, unaccounted for", "%", "%", 100 * t->heat_balance}};
    fputs("<table>\n", page);
    for (size_t i = 0; i < VF_COUNT(rows); i++)
        if (isfinite(rows[i].value))
            vf_html_fact(page, rows[i].name, "%s %s",
                         vf_text_number(rows[i].value, *rows[i].unit == '%' ? 2 : 4).text,
                         r->is_flat ? rows[i].flat_unit : rows[i].unit);
    fputs("</table>\n", page);
    if (isfinite(t->spin))
        fprintf(page,
                "<p>Velocities are relative to a frame that turns at %s rad/s, and pressures and "
                "forces leave out the centrifugal part.</p>\n",
                vf_text_number(t->spin, 4).text);
}

static void write_tunnel(FILE *page, const vf_run_result *result)
{
    const vf_tunnel_summary *t = result->tunnel;
    const double rows[][2] = {
        {t->cd, t->cd_uncertainty}, {t->cl, t->cl_uncertainty}, {t->cs, t->cs_uncertainty}};
    static const char *const names[] = {"Drag", "Lift", "Side force"};
    if (isfinite(t->cd))
        fprintf(page, "<table><tr><th><th>Coefficient<th>± (%s)\n", kind_of_uncertainty(result));
    for (size_t i = 0; i < VF_COUNT(rows) && isfinite(t->cd); i++) {
        fprintf(page, "<tr><td class=name>%s", names[i]);
        vf_html_cell(page, 4, rows[i][0]);
        vf_html_cell(page, 2, rows[i][1]);
        if (t->caveat)
            fprintf(page, "<td class=name><strong>%s</strong>", i ? "likewise" : t->caveat);
    }
    fprintf(page,
            "%s<p>In the mesh's units, the reference area is %s and the solid cells have a volume "
            "of %s. "
            "The body blocks %s%% of the tunnel. The uncertainty is that of the average in time "
            "alone, not of the grid.</p>\n",
            isfinite(t->cd) ? "</table>\n" : "", vf_text_number(t->reference_area, 4).text,
            vf_text_number(t->solid_volume, 4).text, vf_text_number(100 * t->blockage, 2).text);
}

static vf_status write_geometry(vf_context *context, FILE *page, const vf_flow_report *report)
{
    const vf_run_result *result = report->result;
    if (result->slice_count == 0)
        return VF_OK;
    fputs("<h2>Geometry</h2>\n", page);
    if (report->has_mesh_views)
        VF_TRY(vf_html_picture(context, page, vf_path_of(report->folder, "views.png").text,
                               "the mesh"));
    if (report->has_surface)
        VF_TRY(vf_html_figure(
            context, page, vf_path_of(report->folder, "surface_3d.png").text,
            "The surface as the lattice has it%s, and on the right turned half-way round z. A thin "
            "part "
            "that is missing here is missing from the flow. A wall around the fluid is cut open.",
            report->has_flow_pictures ? ", with its pressure at the end" : ""));
    fputs("<p>The cells around the first body. Solid is dark, and orange marks fluid cells with a "
          "thin "
          "wall between them.</p>\n<div class=slices>",
          page);
    for (size_t i = 0; i < result->slice_count; i++) {
        const vf_info_slice *slice = result->slices[i];
        fprintf(page, "<figure style='flex:%lld 1 0;max-width:%lldpx'>", (long long)slice->width,
                (long long)VF_MAX(500 * slice->width / VF_MAX(slice->width, slice->height), 60));
        VF_TRY(vf_html_picture(context, page, vf_cell_picture_path(report->folder, slice).text,
                               "cells"));
        fprintf(page, "<figcaption>%c →, %c ↑</figcaption></figure>\n", slice->plane[0],
                slice->plane[1]);
    }
    fputs("</div>\n", page);
    return VF_OK;
}

static vf_status write_flow(vf_context *context, FILE *page, const vf_flow_report *report)
{
    const vf_run_result *result = report->result;
    const vf_view *view = &report->view;
    fputs("<h2>The flow at the end</h2>\n<p>", page);
    if (!result->is_flat)
        fprintf(page, "In the plane %c = %s m. ", 'x' + view->normal,
                vf_text_number(result->origin[view->normal] +
                                   ((double)view->position + 0.5) * result->cell_size,
                               3)
                    .text);
    fprintf(page,
            "%c is to the right and %c is up. Solid is light grey%s.</p>\n<div class=slices "
            "style='flex-wrap:wrap'>",
            'x' + view->across, 'x' + view->up,
            report->picture_count == VF_PICTURED_COUNT
                ? ", but shows its temperature if it conducts"
                : "");
    for (int quantity = 0; quantity < report->picture_count; quantity++) {
        const char *name = vf_pictured_name((vf_pictured)quantity);
        fprintf(page, "<figure style='width:%s'>",
                view->width > 2 * view->height ? "100%"
                : report->picture_count == 3   ? "calc(33% - 8px)"
                                               : "calc(50% - 8px)");
        VF_TRY(
            vf_html_picture(context, page, vf_path_of(report->folder, "%s.png", name).text, name));
        fputs("</figure>\n", page);
    }
    fputs("</div>\n", page);
    return VF_OK;
}

/* Each range of rows is plotted by its minimum and its maximum, so no peak is lost. */
static void add_column(vf_plot *plot, const vf_run_result *result, size_t column, size_t first,
                       int colour)
{
    const char *name = strchr(result->series[column]->name, '.');
    vf_curve *series = vf_plot_add(plot, name ? name + 1 : NULL, VF_CURVE_LINE, colour);
    const size_t width = result->series_count,
                 stretch = (result->row_count - first) / (VF_PLOT_POINTS / 2) + 1;
    for (size_t row = first; row < result->row_count; row += stretch) {
        const double *least = result->history + row * width, *most = least;
        for (size_t i = row; i < VF_MIN(row + stretch, result->row_count); i++) {
            const double *values = result->history + i * width;
            least = values[column] < least[column] ? values : least;
            most = values[column] > most[column] ? values : most;
        }
        vf_curve_add(series, least[VF_COLUMN_TIME], least[column]);
        if (most != least)
            vf_curve_add(series, most[VF_COLUMN_TIME], most[column]);
    }
}

/* A face's series that the case holds fixed is not, nor is any of the tunnel's faces. */
static bool is_worth_a_plot(const vf_run_result *result, size_t column)
{
    const vf_run_series *series = result->series[column];
    const bool is_face =
        strchr("xyz", series->name[0]) && strchr("-+", series->name[1]) && series->name[2] == '.';
    return !series->is_void && !(is_face && (result->tunnel || series->least == series->most));
}

/* The starting transient would dwarf the rest of a force, so the first twentieth is left out. */
static void write_histories(FILE *page, const vf_run_result *result)
{
    static const struct {
        const char *first_column, *title, *label;
        bool is_vector, skips_start;
    } kinds[] = {{"kinetic_energy", "Mean kinetic energy", "J/kg", false, false},
                 {".cx", "Force coefficients of ", "coefficient", true, true},
                 {".ux", "Velocity at ", "m/s", true, false},
                 {".p", "Pressure at ", "Pa", false, true},
                 {".flow_rate", "Flow rate at ", NULL, false, true},
                 {"top_temperature", "Top temperature", "K", false, false},
                 {".heat_flow", "Heat flow from ", NULL, false, true}};
    fputs("<h2>History</h2>\n", page);
    for (size_t column = 0, plots = 0; column < result->series_count && plots < MAX_PLOTS; column++)
        for (size_t k = 0; k < VF_COUNT(kinds); k++) {
            const char *name = result->series[column]->name;
            if (!vf_has_suffix(name, kinds[k].first_column) || !is_worth_a_plot(result, column))
                continue;
            vf_plot plot = {.x = {"time, s", .is_free = true},
                            .y = {kinds[k].label ? kinds[k].label : result->series[column]->unit,
                                  .is_free = true}};
            snprintf(plot.title, sizeof plot.title, "%s%.*s", kinds[k].title,
                     (int)(strlen(name) - strlen(kinds[k].first_column)), name);
            for (int i = 0; i < (kinds[k].is_vector ? 3 - result->is_flat : 1); i++)
                add_column(&plot, result, column + (size_t)i,
                           kinds[k].skips_start ? result->row_count / 20 + 1 : 0, i);
            vf_plot_write(page, &plot);
            plots++;
        }
}

static void write_profiles(FILE *page, const vf_run_result *result)
{
    static const char *const names[] = {"ux", "uy", "uz"};
    if (result->profile_count)
        fputs("<h2>Profiles at the end</h2>\n", page);
    for (size_t p = 0; p < VF_MIN(result->profile_count, MAX_PLOTS); p++) {
        const vf_run_profile *profile = result->profiles[p];
        vf_plot plot = {.x = {"distance along the line, m", .is_free = true},
                        .y = {"m/s", .is_free = true}};
        snprintf(plot.title, sizeof plot.title, "Velocity along %s", profile->name);
        for (int axis = 0; axis < (result->is_flat ? 2 : 3); axis++) {
            vf_curve *series = vf_plot_add(&plot, names[axis], VF_CURVE_LINE, axis);
            for (size_t i = 0; i < profile->count; i += (profile->count - 1) / VF_PLOT_POINTS + 1) {
                const double *from = profile->points[0], *to = profile->points[i];
                vf_curve_add(series,
                             hypot(hypot(to[0] - from[0], to[1] - from[1]), to[2] - from[2]),
                             profile->values[i][axis]);
            }
        }
        vf_plot_write(page, &plot);
    }
}

static void write_statistics(FILE *page, const vf_run_result *result)
{
    fprintf(page,
            "<h2>Statistics from %s s on</h2>\n<table><tr><th class=name>Series<th "
            "class=name>Unit<th>Last<th>Mean"
            "<th>± (%s)<th>Least<th>Most<th>Hz\n",
            vf_text_number(result->average_from, 4).text, kind_of_uncertainty(result));
    for (size_t i = 1; i < result->series_count; i++) {
        const vf_run_series *s = result->series[i];
        if (s->is_void)
            continue;
        fprintf(page, "<tr><td class=name>%s<td class=name>%s", s->name, s->unit);
        const double cells[] = {s->last, s->mean, s->uncertainty, s->least, s->most, s->frequency};
        for (size_t c = 0; c < VF_COUNT(cells); c++)
            vf_html_cell(page, c == 2 ? 2 : 5, cells[c]);
        fputc('\n', page);
    }
    fputs("</table>\n", page);
}

static void write_method(FILE *page, const vf_run_result *r)
{
    fprintf(page, "<h2>Method</h2>\n<p>D3Q19 lattice Boltzmann in %s, with the %s collision",
            vf_precision_name(r->precision), r->collision);
    if (r->smagorinsky > 0)
        fprintf(page, " and Smagorinsky's model at %s", vf_text_number(r->smagorinsky, 3).text);
    fprintf(page, ". A step is %s s, the relaxation time %s and the lattice's Mach number %s.",
            vf_text_number(r->time_step, 4).text, vf_text_number(r->relaxation_time, 6).text,
            vf_text_number(r->mach, 2).text);
    if (r->row_count) {
        fprintf(page,
                " It took %s s at %s MFLUPS on %s: ", vf_text_number(r->total_seconds, 3).text,
                vf_text_number(r->mflups, 3).text, r->backend);
        vf_html_text(page, r->device);
        fputc('.', page);
    }
    fputs("</p>\n<pre>", page);
    vf_html_text(page, r->case_text);
    fputs("</pre>\n", page);
}

static vf_status write_page(vf_context *context, FILE *page, void *user)
{
    const vf_flow_report *report = user;
    const vf_run_result *result = report->result;
    vf_html_begin(page, result->name);
    write_summary(page, result);
    if (result->tunnel)
        write_tunnel(page, result);
    else
        write_totals(page, result);
    vf_html_warnings(page, result->warnings, result->warning_count);
    if (report->has_flow_pictures)
        VF_TRY(write_flow(context, page, report));
    if (result->row_count > 1)
        write_histories(page, result);
    write_profiles(page, result);
    if (isfinite(result->average_from))
        write_statistics(page, result);
    VF_TRY(write_geometry(context, page, report));
    write_method(page, result);
    vf_html_end(page);
    return VF_OK;
}

vf_status vf_flow_report_write(vf_context *context, const vf_flow_report *report)
{
    const vf_path path = vf_path_of(report->folder, "report.html");
    VF_TRY(vf_file_write(context, path.text, write_page, (void *)report));
    vf_note(context, "wrote %s", path.text);
    return VF_OK;
}

/* Writes the words, the tables and the plots of a report on drainage. */
#include "studies/drain/report.h"

#include "image/planes.h"
#include "output/field_view.h"
#include "output/plot.h"

#include <string.h>

enum { WETTING_COLOUR = 1, NON_WETTING_COLOUR = 5, FIT_POINTS = 50 };
/* A plot leaves out states that are closer than this to the last one that it shows. */
#define LEAST_PLOTTED_STEP 0.006

static const char *const branches[] = {"drainage", "imbibition"};

static bool is_scaled(const vf_sheet *sheet)
{
    return isfinite(vf_sheet_number(sheet, "voxel_m"));
}

static bool traps(const vf_sheet *sheet)
{
    return strcmp(vf_json_get_text(sheet->result, "trapping"), "on") == 0;
}

static double pressure_of(const vf_sheet *sheet, const json_t *point)
{
    return is_scaled(sheet) ? 1e-3 * vf_json_get_number(point, "pc_Pa")
                            : 1 / sqrt(vf_json_get_number(point, "radius2"));
}

/* The points go in by rising saturation, so that equal ones keep their order. */
static void plot_pressures(const vf_sheet *sheet, const char *name, const char *key, bool falls,
                           vf_curve *curve)
{
    const json_t *points = json_object_get(sheet->result, name);
    const size_t count = json_array_size(points);
    double shown = -1;
    for (size_t i = 0; i < count; i++) {
        const size_t at = falls ? count - 1 - i : i;
        const json_t *point = json_array_get(points, at);
        const double saturation = vf_json_get_number(point, key);
        const double next =
            vf_json_get_number(json_array_get(points, falls ? at - 1 : at + 1), key);
        if (saturation - shown < LEAST_PLOTTED_STEP && next - saturation < LEAST_PLOTTED_STEP)
            continue;
        vf_curve_add(curve, 100 * saturation, pressure_of(sheet, point));
        shown = saturation;
    }
}

static void write_pressure_plots(const vf_sheet *sheet)
{
    const vf_plot_axis pressure = {.label = is_scaled(sheet) ? "capillary pressure, kPa"
                                                             : "one over the radius, 1/voxel"};
    vf_plot plot = {"Capillary pressure", {.label = "wetting saturation, %"}, .y = pressure};
    for (int i = 0; i < 2; i++)
        plot_pressures(sheet, branches[i], "sw", i == 0,
                       vf_plot_add(&plot, branches[i], VF_CURVE_LINE,
                                   i ? WETTING_COLOUR : NON_WETTING_COLOUR));
    vf_plot_write(sheet->page, &plot);
    plot = (vf_plot){"Mercury injection", {.label = "mercury saturation, %"}, .y = pressure};
    plot_pressures(sheet, "mercury", "saturation", false,
                   vf_plot_add(&plot, NULL, VF_CURVE_LINE, 6));
    vf_plot_write(sheet->page, &plot);
    const double least =
        2 * fmax(1 / vf_json_get_number(json_object_get(sheet->result, "sample"), "resample"), 1);
    fprintf(sheet->page,
            "<p>Menisci under %s in radius are not resolved, so the high end of each curve depends "
            "on the voxels. Pores that the scan cannot see are missing altogether.</p>\n",
            vf_sheet_length(sheet, least).text);
}

static void write_facts(const vf_sheet *sheet)
{
    FILE *page = sheet->page;
    const double radius = vf_sheet_number(sheet, "critical_radius_voxels");
    fputs("<table>", page);
    vf_html_fact(page, "Fluids", "a tension of %g mN/m and a contact angle of %g°, along %s",
                 1e3 * vf_sheet_number(sheet, "tension_N_m"),
                 vf_sheet_number(sheet, "angle_degrees"),
                 vf_json_axis_key(vf_json_get_text(sheet->result, "axis")[0] - 'x'));
    if (radius > 0 && is_scaled(sheet))
        vf_html_fact(
            page, "Breakthrough", "at <b>%s</b>, with menisci of %s in radius",
            vf_text_quantity(1e-3 * vf_sheet_number(sheet, "breakthrough_pc_Pa"), 3, "kPa").text,
            vf_sheet_length(sheet, radius).text);
    else
        vf_html_fact(page, "Radius at breakthrough", "%s",
                     radius > 0 ? vf_sheet_length(sheet, radius).text : "no path");
    if (isfinite(vf_sheet_number(sheet, "residual_wetting"))) {
        vf_html_fact(page, "Wetting fluid left by drainage", "<b>%s</b> of the pore volume",
                     vf_text_percent(vf_sheet_number(sheet, "residual_wetting")).text);
        vf_html_fact(page, "Non-wetting fluid left by imbibition", "<b>%s</b> of the pore volume",
                     vf_text_percent(vf_sheet_number(sheet, "residual_non_wetting")).text);
    }
    fprintf(
        page, "</table>\n<p>%s</p>\n",
        traps(sheet)
            ? "A fluid that is cut off stays trapped. Real wetting fluid goes on draining through "
              "films that no scan resolves, and real throats snap off later than spheres do. So "
              "<b>both saturations are upper estimates</b>, and may be well above a laboratory's."
            : "No fluid is trapped, so these two saturations are only what lies in pores that a "
              "fluid cannot reach.");
}

static vf_status write_pictures(const vf_sheet *sheet)
{
    static const char *const states[][2] = {{"breakthrough", "At breakthrough"},
                                            {"drained", "After drainage"},
                                            {"imbibed", "After imbibition"}};
    const int axis = vf_json_get_text(sheet->result, "axis")[0] - 'x';
    const bool has_path = vf_sheet_number(sheet, "critical_radius_voxels") > 0;
    int64_t size[3];
    vf_sheet_grid(sheet, size);
    const vf_plane plane = vf_plane_along(size, axis);
    if (has_path && vf_view_choose_box(size, 0).size[0] > 0)
        VF_TRY(vf_html_figure(sheet->context, sheet->page,
                              vf_path_of(sheet->folder, "fluids_3d.png").text,
                              "The non-wetting fluid at breakthrough, and after imbibition."));
    fprintf(sheet->page,
            "<p>In a slice through the middle, the wetting fluid is blue and the solid grey. The "
            "non-wetting fluid is orange, and enters from the %s.</p>\n<div class='slices even'>",
            plane.across == axis ? "left" : "top");
    for (size_t i = !has_path; i < VF_COUNT(states); i++)
        VF_TRY(vf_html_figure(sheet->context, sheet->page,
                              vf_path_of(sheet->folder, "fluids_%s.png", states[i][0]).text,
                              "%s; %c →, %c ↓", states[i][1], plane.name[0], plane.name[1]));
    fputs("</div>\n", sheet->page);
    return VF_OK;
}

/* ---- Relative permeability ---- */

static void write_doubts(FILE *page, const json_t *doubts)
{
    static const char *const words[][2] = {
        {"grid", "menisci not resolved"},       {"films", "films missing"},
        {"thin_wetting", "wetting fluid thin"}, {"thin_non_wetting", "non-wetting fluid thin"},
        {"solver", "<b>not converged</b>"},     {"uneven", "uneven"}};
    fputs("<td class=name>", page);
    for (size_t i = 0; i < json_array_size(doubts); i++)
        for (size_t j = 0; j < VF_COUNT(words); j++)
            if (strcmp(json_string_value(json_array_get(doubts, i)), words[j][0]) == 0)
                fprintf(page, "%s%s", i ? ", " : "", words[j][1]);
    fputc('\n', page);
}

static void write_states(const vf_sheet *sheet)
{
    FILE *page = sheet->page;
    fprintf(page,
            "<table><tr><th>Process<th>Wetting saturation<th>%s<th>k<sub>r</sub>, "
            "wetting<th>k<sub>r</sub>, non‑wetting<th>Resistivity index<th class=name>Reasons for "
            "doubt\n",
            is_scaled(sheet) ? "Pressure (kPa)" : "1/radius (1/voxel)");
    for (int branch = 0; branch < 2; branch++) {
        const json_t *points = json_object_get(sheet->result, branches[branch]);
        for (size_t i = 0; i < json_array_size(points); i++) {
            const json_t *point = json_array_get(points, i);
            if (isnan(vf_json_get_number(point, "krw")))
                continue;
            fprintf(page, "<tr><td>%s<td>%s", branches[branch],
                    vf_text_percent(vf_json_get_number(point, "sw")).text);
            vf_html_cell(page, 3, pressure_of(sheet, point));
            vf_html_cell(page, 3, vf_json_get_number(point, "krw"));
            vf_html_cell(page, 3, vf_json_get_number(point, "krn"));
            vf_html_cell(page, 3, vf_json_get_number(point, "resistivity_index"));
            write_doubts(page, json_object_get(point, "doubts"));
        }
    }
    fputs("</table>\n<p>The relative permeabilities k<sub>r</sub> and the resistivity index are "
          "ratios to the sample that is full of one fluid, and have no unit. In an uneven state "
          "one end is much drier than the other, so both fluids flow less than they would at that "
          "saturation throughout. A thin fluid has throats under three cells wide. Where films are "
          "missing, the wetting fluid flows and conducts too little, and any of it that is trapped "
          "blocks the other.</p>\n",
          page);
}

static void plot_solved(const vf_sheet *sheet, int branch, const char *key, vf_curve *curve)
{
    const json_t *points = json_object_get(sheet->result, branches[branch]);
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);
        if (isfinite(vf_json_get_number(point, key)))
            vf_curve_add(curve, 100 * vf_json_get_number(point, "sw"),
                         vf_json_get_number(point, key));
    }
}

static double exponent_of(const vf_sheet *sheet, const char *key)
{
    return vf_json_get_number(json_object_get(sheet->result, key), "exponent");
}

static void write_flow_plots(const vf_sheet *sheet)
{
    const double residual = vf_sheet_number(sheet, "residual_wetting");
    vf_plot plot = {"Relative permeability",
                    {.label = "wetting saturation, %"},
                    .y = {.label = "relative permeability (a ratio)"}};
    for (int fluid = 0; fluid < 2; fluid++) {
        const char *key = fluid ? "krn" : "krw";
        const int colour = fluid ? NON_WETTING_COLOUR : WETTING_COLOUR;
        const double exponent = exponent_of(sheet, fluid ? "corey_non_wetting" : "corey_wetting");
        vf_curve *curve =
            vf_plot_add(&plot, fluid ? "non-wetting" : "wetting", VF_CURVE_LINE, colour);
        plot_solved(sheet, 0, key, curve);
        vf_curve_add(curve, 100, !fluid);
        plot_solved(sheet, 1, key, vf_plot_add(&plot, NULL, VF_CURVE_DOTS, colour));
        curve = vf_plot_add(&plot, NULL, VF_CURVE_GUIDE, colour);
        for (int i = 0; i <= FIT_POINTS && isfinite(exponent); i++) {
            const double mobile = (double)i / FIT_POINTS;
            vf_curve_add(curve, 100 * (residual + mobile * (1 - residual)),
                         fluid ? vf_sheet_number(sheet, "krn_end") * pow(1 - mobile, exponent)
                               : pow(mobile, exponent));
        }
    }
    vf_plot_write(sheet->page, &plot);
    plot = (vf_plot){"Resistivity index",
                     {"wetting saturation, %", .log_base = 10},
                     .y = {"resistivity index (a ratio)", .log_base = 10}};
    vf_curve *curve = vf_plot_add(&plot, NULL, VF_CURVE_LINE, WETTING_COLOUR);
    plot_solved(sheet, 0, "resistivity_index", curve);
    vf_curve_add(curve, 100, 1);
    const double driest = curve->x[0];
    plot_solved(sheet, 1, "resistivity_index",
                vf_plot_add(&plot, NULL, VF_CURVE_DOTS, WETTING_COLOUR));
    curve = vf_plot_add(&plot, NULL, VF_CURVE_GUIDE, WETTING_COLOUR);
    vf_curve_add(curve, driest, pow(driest / 100, -exponent_of(sheet, "archie")));
    vf_curve_add(curve, 100, 1);
    vf_plot_write(sheet->page, &plot);
    fprintf(sheet->page,
            "<p>Solid lines join the states of the drainage, and dashed ones are the fits.%s</p>\n",
            traps(sheet) ? " Pale dots are states of the imbibition." : "");
}

static void write_exponent(const vf_sheet *sheet, const char *name, const char *key)
{
    const json_t *fit = json_object_get(sheet->result, key);
    const double points = vf_json_get_number(fit, "points");
    if (points > 1)
        vf_html_fact(sheet->page, name, "<b>%.2f</b> (no unit), from %.0f states, %.0f doubtful",
                     exponent_of(sheet, key), points, vf_json_get_number(fit, "doubtful"));
    else
        vf_html_fact(sheet->page, name,
                     "none, since fewer than two states between the ends have a path");
}

static vf_status write_sections(const vf_sheet *sheet)
{
    fputs("<h2>Capillary pressure</h2>\n", sheet->page);
    write_facts(sheet);
    write_pressure_plots(sheet);
    VF_TRY(write_pictures(sheet));
    if (isnan(vf_sheet_number(sheet, "krn_end")))
        return VF_OK;
    fputs("<h2>Relative permeability and resistivity index</h2>\n", sheet->page);
    write_flow_plots(sheet);
    write_states(sheet);
    fputs("<table>", sheet->page);
    write_exponent(sheet, "Corey exponent, wetting", "corey_wetting");
    write_exponent(sheet, "Corey exponent, non-wetting", "corey_non_wetting");
    write_exponent(sheet, "Archie's saturation exponent", "archie");
    fputs("</table>\n", sheet->page);
    return VF_OK;
}

static void write_methods(const vf_sheet *sheet)
{
    fprintf(sheet->page,
            "<p>Drainage followed the pore-morphology method (Hilpert and Miller, 2001). At each "
            "radius r, the non-wetting fluid filled every sphere that could reach its place from "
            "the inlet face, at the pressure 2σ cos θ / r. The contact angle θ scales that "
            "pressure, and does not change the shapes. In imbibition the radius rose again, and "
            "wetting fluid from the outlet face took what no sphere could cover. %s Mercury "
            "entered through all faces, at 485 mN/m and 140°, with no trapping.</p>\n",
            traps(sheet) ? "A fluid that had lost its path to its own face stayed where it was."
                         : "Neither fluid was trapped.");
    if (isfinite(vf_sheet_number(sheet, "krn_end")))
        fputs("<p>For the relative permeabilities, Stokes flow was solved in each fluid with the "
              "other as solid, so neither drags the other along. For the resistivity index, only "
              "the wetting fluid conducted. The power laws of Corey (1954) and Archie (1942) were "
              "fitted to the drainage, by least squares in the logarithms. Corey's saturation runs "
              "from the end of drainage to 100%.</p>\n",
              sheet->page);
}

const vf_sheet_layout vf_drain_layout = {"Drainage and imbibition of", write_sections,
                                         write_methods};

/* Writes the words, the tables and the plots of a report on a flood. */
#include "studies/flood/report.h"

#include "image/planes.h"
#include "output/plot.h"

#include <string.h>
#include <unistd.h>

enum { WETTING_COLOUR = 1, NON_WETTING_COLOUR = 5, PLAIN_COLOUR = 6 };

typedef struct {
    const char *key, *heading;
    double factor;
    int digits;
} column;

static const column saturation = {"sw", "wetting saturation, %", 100, 3},
                    pressure = {"pc_Pa", "capillary pressure, kPa", 1e-3, 3},
                    volumes = {"pore_volumes", "pore volumes injected", 1, 3},
                    drop = {"pressure_drop_Pa", "pressure drop, kPa", 1e-3, 3},
                    recovery = {"recovery", "recovery, %", 100, 3},
                    mass = {"mass_error", "mass error, ppm", 1e6, 1},
                    krw = {"krw", "k<sub>r</sub>, wetting", 1, 3},
                    krn = {"krn", "k<sub>r</sub>, non‑wetting", 1, 3};

static bool is(const vf_sheet *sheet, const char *key, const char *word)
{
    return strcmp(vf_json_get_text(sheet->result, key), word) == 0;
}

static const json_t *points_of(const vf_sheet *sheet)
{
    return json_object_get(sheet->result, "points");
}

static const json_t *quasi_static_of(const vf_sheet *sheet)
{
    return json_object_get(json_object_get(sheet->result, "quasi_static"), "drainage");
}

static double value_of(const json_t *point, column c)
{
    return c.factor * vf_json_get_number(point, c.key);
}

/* The points go in from the last, so that a falling saturation keeps the order of equal ones. */
static void plot_points(vf_plot *plot, const json_t *points, column x, column y, const char *name,
                        vf_curve_style style, int colour)
{
    const size_t count = json_array_size(points), step = count / VF_PLOT_POINTS + 1;
    vf_curve *curve = count ? vf_plot_add(plot, name, style, colour) : NULL;
    for (size_t i = 0; i < count; i++) {
        const json_t *point = json_array_get(points, count - 1 - i);
        if (isfinite(value_of(point, y)) && (i % step == 0 || y.key[0] == 'k'))
            vf_curve_add(curve, value_of(point, x), value_of(point, y));
    }
}

static void write_table(const vf_sheet *sheet, const column *columns, size_t count, size_t every)
{
    FILE *page = sheet->page;
    const json_t *points = points_of(sheet);
    fputs("<table><tr>", page);
    for (size_t c = 0; c < count; c++)
        fprintf(page, "<th>%s", columns[c].heading);
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);
        if ((i + 1) % every && i + 1 < json_array_size(points))
            continue;
        fputs("\n<tr>", page);
        for (size_t c = 0; c < count; c++)
            vf_html_cell(page, columns[c].digits, value_of(point, columns[c]));
        if (!json_is_true(json_object_get(point, "converged")))
            fputs("<td><b>not settled</b>", page);
    }
    fputs("</table>\n<p>The mass error is what either fluid has gained or lost unaccounted, in "
          "millionths of the pore volume.</p>\n",
          page);
}

/* The quasi-static pressures are those of spheres. A meniscus of a 2D image has half the curvature.
 */
static void write_capillary(const vf_sheet *sheet)
{
    int64_t size[3];
    vf_sheet_grid(sheet, size);
    const bool is_flat = size[0] == 1 || size[1] == 1 || size[2] == 1;
    column static_pressure = pressure;
    static_pressure.factor /= is_flat ? 2 : 1;
    vf_plot plot = {
        "Capillary pressure", {.label = saturation.heading}, .y = {.label = pressure.heading}};
    plot_points(&plot, points_of(sheet), saturation, pressure, "at rest", VF_CURVE_POINTS,
                NON_WETTING_COLOUR);
    json_t *within = json_array(), *point;
    double highest = 0;
    size_t i;
    json_array_foreach(points_of(sheet), i, point) highest =
        fmax(highest, value_of(point, pressure));
    json_array_foreach(quasi_static_of(sheet), i,
                       point) if (value_of(point, static_pressure) <= 1.5 * highest)
        json_array_append(within, point);
    plot_points(&plot, within, saturation, static_pressure, "quasi-static", VF_CURVE_GUIDE,
                PLAIN_COLOUR);
    json_decref(within);
    fputs("<h2>Capillary pressure</h2>\n", sheet->page);
    vf_plot_write(sheet->page, &plot);
    if (is_flat && quasi_static_of(sheet))
        fputs("<p>The image is 2D, so the quasi-static pressures are those of cylindrical menisci: "
              "half those of spheres.</p>\n",
              sheet->page);
    write_table(sheet, (column[]){pressure, saturation, mass}, 3, 1);
}

static void write_steady(const vf_sheet *sheet)
{
    vf_plot plot = {"Relative permeability",
                    {.label = saturation.heading},
                    .y = {.label = "relative permeability (a ratio)"}};
    plot_points(&plot, points_of(sheet), saturation, krw, "wetting", VF_CURVE_LINE, WETTING_COLOUR);
    plot_points(&plot, points_of(sheet), saturation, krn, "non-wetting", VF_CURVE_LINE,
                NON_WETTING_COLOUR);
    plot_points(&plot, quasi_static_of(sheet), saturation, krw, NULL, VF_CURVE_GUIDE,
                WETTING_COLOUR);
    plot_points(&plot, quasi_static_of(sheet), saturation, krn, NULL, VF_CURVE_GUIDE,
                NON_WETTING_COLOUR);
    fputs("<h2>Relative permeability</h2>\n", sheet->page);
    vf_plot_write(sheet->page, &plot);
    fprintf(
        sheet->page,
        "<p>Both are ratios to the permeability of one fluid, %s.%s Each error tells how far the "
        "flow had settled, and leaves out that of the grid. A viscous fluid that is lubricated by "
        "the other may have a ratio above 1.</p>\n",
        vf_text_quantity(vf_sheet_number(sheet, "k_mD"), 4, "mD").text,
        quasi_static_of(sheet)
            ? " The dashed lines are quasi-static, with each fluid flowing alone."
            : "");
    write_table(sheet,
                (column[]){saturation,
                           krw,
                           {"krw_error", "±", 1, 1},
                           krn,
                           {"krn_error", "±", 1, 1},
                           pressure,
                           {"ca", "capillary number", 1, 2},
                           mass},
                8, 1);
}

static void write_displacement(const vf_sheet *sheet)
{
    FILE *page = sheet->page;
    const double breakthrough = vf_sheet_number(sheet, "breakthrough_pore_volumes");
    fputs("<h2>Displacement</h2>\n<table>", page);
    vf_html_fact(page, "Breakthrough", "%s%s", isnan(breakthrough) ? "" : "after ",
                 vf_text_quantity(breakthrough, 3, "pore volumes").text);
    if (isfinite(vf_sheet_number(sheet, "trapped")))
        vf_html_fact(
            page, "Trapped at the end",
            "<b>%s</b> of the pore volume, which is displaced fluid with no path to the outlet",
            vf_text_percent(vf_sheet_number(sheet, "trapped")).text);
    const double residual = vf_json_get_number(
        json_object_get(sheet->result, "quasi_static"),
        is(sheet, "inject", "wetting") ? "residual_non_wetting" : "residual_wetting");
    if (isfinite(residual))
        vf_html_fact(page, "Quasi-static residual", "%s, an upper estimate",
                     vf_text_percent(residual).text);
    fputs("</table>\n", page);
    vf_plot plot = {"Saturation and recovery", {.label = volumes.heading}, .y = {.label = "%"}};
    plot_points(&plot, points_of(sheet), volumes, saturation, "wetting saturation", VF_CURVE_LINE,
                WETTING_COLOUR);
    plot_points(&plot, points_of(sheet), volumes, recovery, "recovery", VF_CURVE_LINE,
                NON_WETTING_COLOUR);
    vf_plot_write(page, &plot);
    plot = (vf_plot){"Pressure drop", {.label = volumes.heading}, .y = {.label = drop.heading}};
    plot_points(&plot, points_of(sheet), volumes, drop, NULL, VF_CURVE_LINE, PLAIN_COLOUR);
    vf_plot_write(page, &plot);
    fputs(
        "<p>The pressure drop includes the capillary pressure, so it is negative while the sample "
        "draws the fluid in faster than it is fed.</p>\n",
        page);
    write_table(sheet,
                (column[]){volumes, {"time_s", "time, s", 1, 3}, saturation, drop, recovery, mass},
                6, 5);
}

/* The frames lie on top of each other, and a style shows each in turn. */
static vf_status write_animation(const vf_sheet *sheet)
{
    FILE *page = sheet->page;
    const size_t count = json_array_size(points_of(sheet));
    const double seconds = count > 20 ? 0.2 : 1.2;
    const int axis = vf_json_get_text(sheet->result, "axis")[0] - 'x';
    int64_t size[3];
    vf_sheet_grid(sheet, size);
    const vf_plane plane = vf_plane_along(size, axis);
    fprintf(
        page,
        "<h2>The fluids</h2>\n<p>In a slice through the middle, the wetting fluid is blue, the "
        "other orange and the solid grey. The flow is from the %s; %c →, %c ↓.</p>\n"
        "<style>.film{display:grid;max-width:640px}.film figure{grid-area:1/1;visibility:hidden;"
        "animation:frame %gs step-end infinite}.film:hover figure{animation-play-state:paused}"
        "@keyframes frame{0%%{visibility:visible}%g%%{visibility:hidden}}"
        "@media print,(prefers-reduced-motion){.film figure{animation:none}"
        ".film figure:last-of-type{visibility:visible}}",
        plane.across == axis ? "left" : "top", plane.name[0], plane.name[1],
        seconds * (double)count, 100.0 / (double)count);
    for (size_t i = 0; i < count; i++)
        fprintf(page, ".film figure:nth-of-type(%zu){animation-delay:%gs}", i + 1,
                seconds * (double)i);
    fputs("</style>\n<div class=film>", page);
    for (size_t i = 0; i < count; i++) {
        const vf_path path = vf_path_of(sheet->folder, "points/fluids_%05zu.png", i + 1);
        if (access(path.text, R_OK) == 0) /* An earlier job may have written elsewhere. */
            VF_TRY(vf_html_figure(
                sheet->context, page, path.text, "Point %zu of %zu, at a wetting saturation of %s",
                i + 1, count,
                vf_text_percent(vf_json_get_number(json_array_get(points_of(sheet), i), "sw"))
                    .text));
    }
    fputs("</div>\n", page);
    return VF_OK;
}

static vf_status write_sections(const vf_sheet *sheet)
{
    FILE *page = sheet->page;
    const json_t *viscosities = json_object_get(sheet->result, "viscosities_Pa_s");
    const json_t *angles = json_object_get(sheet->result, "angles");
    fputs("<table>", page);
    vf_html_fact(page, "Fluids", "a tension of %g mN/m and a contact angle of %g°, along %c",
                 1e3 * vf_sheet_number(sheet, "tension_N_m"),
                 vf_sheet_number(sheet, "angle_degrees"),
                 vf_json_get_text(sheet->result, "axis")[0]);
    for (size_t i = 0; i < json_array_size(angles); i++) {
        fputs("<tr><td class=name>A solid label and its angle<td class=name>", page);
        vf_html_text(page, json_string_value(json_array_get(angles, i)));
        fputs("°\n", page);
    }
    if (!is(sheet, "protocol", "capillary"))
        vf_html_fact(
            page, "Flow", "%g mPa·s wetting and %g mPa·s non-wetting, at a capillary number of %g",
            1e3 * json_number_value(json_array_get(viscosities, 0)),
            1e3 * json_number_value(json_array_get(viscosities, 1)), vf_sheet_number(sheet, "ca"));
    fputs("</table>\n", page);
    (is(sheet, "protocol", "capillary") ? write_capillary
     : is(sheet, "protocol", "steady")  ? write_steady
                                        : write_displacement)(sheet);
    return write_animation(sheet);
}

static void write_methods(const vf_sheet *sheet)
{
    fprintf(
        sheet->page,
        "<p>Creeping flow of two fluids of equal density was solved by the colour-gradient lattice "
        "Boltzmann method, with the recolouring of Latva-Kokko and Rothman (2005) and the contact "
        "angles of Akai, Bijeljic and Blunt (2018). An interface is about four cells thick, so "
        "thinner films are not resolved, and angles are kept between 10° and 170°. %s</p>\n",
        is(sheet, "protocol", "capillary")
            ? "The sample started full of wetting fluid, between a reservoir of the other and a "
              "porous plate. Each pressure was held until the saturation had nearly stopped "
              "changing."
        : is(sheet, "protocol", "steady")
            ? "The sample and its mirror image formed a periodic domain. Each point started from a "
              "quasi-static drainage, and one body force drove both fluids. The capillary number "
              "is the total Darcy velocity times the wetting viscosity, over the tension. The "
              "capillary pressure is the difference of the fluids' mean pressures, trapped parts "
              "included."
            : "One fluid was injected at a constant rate into a reservoir before the sample, and "
              "both could leave through a reservoir after it. The capillary number is the Darcy "
              "velocity times the injected viscosity, over the tension. As in a laboratory, the "
              "outlet holds back wetting fluid, and in so short a sample that end effect may be "
              "large.");
}

const vf_sheet_layout vf_flood_layout = {"Two-phase flow in", write_sections, write_methods};

/* Writes the tables and the report of a dispersion study. */
#include "studies/disperse/report.h"

#include "output/csv.h"
#include "output/plot.h"
#include "studies/common/sheet.h"
#include "studies/disperse/schema.h"

#include <math.h>

static void plot_coefficients(const vf_sheet *sheet, const json_t *points)
{
    vf_plot plot = {"Dispersion along the flow",
                    {"Péclet number", .log_base = 10},
                    .y = {"coefficient over diffusivity", .log_base = 10}};
    vf_curve *endless = vf_plot_add(&plot, "mirrored without end", VF_CURVE_LINE, 0),
             *fitted = vf_plot_add(&plot, "fitted to the front", VF_CURVE_POINTS, 1);
    size_t i;
    const json_t *point;
    json_array_foreach(points, i, point)
    {
        if (isfinite(vf_json_get_number(point, "dispersion_ratio")))
            vf_curve_add(endless, vf_json_get_number(point, "peclet"),
                         vf_json_get_number(point, "dispersion_ratio"));
        if (isfinite(vf_json_get_number(point, "fitted_ratio")))
            vf_curve_add(fitted, vf_json_get_number(point, "peclet"),
                         vf_json_get_number(point, "fitted_ratio"));
    }
    vf_plot_write(sheet->page, &plot);
}

static void plot_curves(const vf_sheet *sheet, const json_t *points)
{
    vf_plot plot = {"Breakthrough of a step",
                    {.label = "pore volumes"},
                    .y = {.label = "concentration at the outlet"}};
    vf_text names[VF_PLOT_SERIES];
    for (size_t p = 0; p < VF_MIN(json_array_size(points), VF_PLOT_SERIES); p++) {
        const json_t *point = json_array_get(points, p),
                     *curve = json_object_get(point, "breakthrough");
        const json_t *x = json_object_get(curve, "pore_volumes"),
                     *y = json_object_get(curve, "concentration");
        snprintf(names[p].text, sizeof names[p].text, "Pe %.20s",
                 vf_text_number(vf_json_get_number(point, "peclet"), 3).text);
        vf_curve *line = vf_plot_add(&plot, names[p].text, VF_CURVE_LINE, (int)p);
        for (size_t i = 0; i < VF_MIN(json_array_size(x), VF_PLOT_POINTS / 2); i++)
            vf_curve_add(line, json_number_value(json_array_get(x, i)),
                         json_number_value(json_array_get(y, i)));
    }
    vf_plot_write(sheet->page, &plot);
}

static vf_status write_sections(const vf_sheet *sheet)
{
    static const char *const keys[] = {"peclet", "dispersion_ratio", "fitted_ratio",
                                       "dispersion_m2_s", "speed_m_s"};
    const json_t *points = json_object_get(sheet->result, "points"), *point;
    size_t i;
    fprintf(sheet->page,
            "<h2>Dispersion along %s</h2>\n<p>The Péclet number is the mean speed in the pores "
            "times %s, "
            "over the molecular diffusivity, which is %s.</p>\n",
            vf_json_get_text(sheet->result, "axis"),
            vf_sheet_length(sheet, vf_sheet_number(sheet, "length_voxels")).text,
            vf_text_quantity(vf_sheet_number(sheet, "diffusivity_m2_s"), 3, "m²/s").text);
    plot_coefficients(sheet, points);
    plot_curves(sheet, points);
    fputs("<table><tr><th>Péclet number<th>coefficient over diffusivity<th>the same, "
          "fitted<th>coefficient, m²/s"
          "<th>speed, m/s<th>\n",
          sheet->page);
    json_array_foreach(points, i, point)
    {
        fputs("<tr>", sheet->page);
        for (size_t k = 0; k < VF_COUNT(keys); k++)
            vf_html_cell(sheet->page, 3, vf_json_get_number(point, keys[k]));
        fprintf(sheet->page, "<td class=name>%s\n",
                json_is_true(json_object_get(point, "converged")) ? "" : "not converged");
    }
    fputs("</table>\n", sheet->page);
    return VF_OK;
}

static void write_methods(const vf_sheet *sheet)
{
    fputs(
        "<p>The solute was carried by the sample's steady Stokes flow, by finite volumes on the "
        "voxels. The coefficient is the limit for long times in the sample and its mirror image, "
        "repeated without end (Brenner, 1980). The fitted one gives a vessel with closed ends the "
        "same rise from 0.1 to 0.9 as the breakthrough curve has, as a laboratory would find on a "
        "core of this length. Where the two differ, most of the solute has left the sample before "
        "it has sampled all of the flow.</p>\n",
        sheet->page);
}

static json_t *curves_of(const vf_disperse_result *result)
{
    json_t *rows = json_array();
    for (size_t p = 0; p < result->count; p++)
        for (size_t i = 0; i < result->points[p]->count; i++) {
            const vf_disperse_point *point = result->points[p];
            const double volumes = (double)i * point->interval;
            rows = vf_json_followed_by(
                rows, json_pack("{sf sf so so}", "peclet", point->peclet, "pore_volumes", volumes,
                                "time_s", vf_json_number(volumes * point->volume_time),
                                "concentration", vf_json_number(point->outlet[i])));
        }
    return rows;
}

vf_status vf_disperse_report_write(vf_context *context, const vf_disperse_result *result)
{
    static const vf_sheet_layout layout = {"Dispersion in", write_sections, write_methods};
    const char *folder = result->options->out_folder;
    json_t *document = vf_results_object(vf_disperse_result_rows, result),
           *curves = curves_of(result),
           *points = vf_results_list(vf_disperse_point_rows, result->points, result->count);
    vf_status status = document && curves && points
                           ? vf_json_save(context, vf_path_of(folder, "result.json").text,
                                          vf_disperse_result_json(result))
                           : VF_FAIL(context, VF_NO_MEMORY, "not enough memory for the results");
    if (status == VF_OK)
        status = vf_csv_save(context, vf_path_of(folder, "dispersion.csv").text, points);
    if (status == VF_OK)
        status = vf_csv_save(context, vf_path_of(folder, "breakthrough.csv").text, curves);
    if (status == VF_OK)
        status = vf_sheet_write(context, folder, document, &layout);
    json_decref(document);
    json_decref(curves);
    json_decref(points);
    return status;
}

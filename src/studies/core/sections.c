/* Writes the sections on the sample, its permeability, its conduction and its size. */
#include "studies/core/sections.h"

#include "output/field_pictures.h"
#include "output/plot.h"
#include "studies/batch/verdict.h"
#include "studies/perm/figures.h"

#include <string.h>

vf_text vf_text_k_range(double low, double high)
{
    vf_text text = {""};
    if (isfinite(high))
        vf_text_append(text.text, sizeof text.text, "%s to %s mD", vf_text_number(low, 2).text,
                       vf_text_number(high, 2).text);
    else if (isfinite(low))
        vf_text_append(text.text, sizeof text.text, "%s mD or more", vf_text_number(low, 2).text);
    return text.text[0] ? text : (vf_text){"unknown"};
}

vf_status vf_core_write_sample(const vf_sheet *sample, const vf_sheet *pores)
{
    FILE *page = sample->page;
    const json_t *ranges = json_object_get(pores->result, "pore");
    fputs("<h2>The sample</h2>\n", page);
    vf_sheet_describe_sample(pores);
    if (!json_is_number(json_object_get(json_object_get(pores->result, "sample"), "threshold"))) {
        fputs("<p>Voxels whose stored value is ", page);
        for (size_t i = 0; i < json_array_size(ranges); i++) {
            const double low = json_number_value(json_array_get(json_array_get(ranges, i), 0)),
                         high = json_number_value(json_array_get(json_array_get(ranges, i), 1));
            fprintf(page, "%s%.9g", i ? " or " : "", low);
            if (high != low)
                fprintf(page, " to %.9g", high);
        }
        fputs(" were taken as pore, and the rest as solid.</p>\n", page);
    }
    VF_TRY(vf_html_figure(sample->context, page, vf_path_of(sample->folder, "slices.png").text,
                          "Slices through the middle of the scan, with the pores outlined."));
    if (!json_is_true(json_object_get(sample->result, "grey")))
        return VF_OK;
    fputs("<div class='slices even'>", page);
    VF_TRY(vf_html_figure(sample->context, page, vf_path_of(sample->folder, "histogram.svg").text,
                          "The scan's grey values."));
    fputs("</div>\n", page);
    return VF_OK;
}

static void write_tensor(const vf_sheet *sheet)
{
    const json_t *values = json_object_get(sheet->result, "principal_mD");
    FILE *page = sheet->page;
    if (!json_is_array(values)) {
        fprintf(page, "<p>There is no tensor, since %s.</p>\n",
                vf_json_get_text(sheet->result, "tensor_method")[0]
                    ? "too little of the flow crosses the sample's interior"
                    : "the sample is not a box");
        return;
    }
    fputs("<p>This tensor is that of the sample's interior, away from its walls.</p>\n"
          "<table><tr><th><th>x (mD)<th>y (mD)<th>z (mD)\n",
          page);
    for (size_t i = 0; i < 3; i++) {
        const json_t *row = json_array_get(json_object_get(sheet->result, "tensor_mD"), i);
        fprintf(page, "<tr><td class=name>%c", 'x' + (int)i);
        for (size_t j = 0; j < 3; j++) {
            const json_t *value = json_array_get(row, j);
            vf_html_cell(page, 3, json_is_number(value) ? json_number_value(value) : NAN);
        }
    }
    fputs("</table>\n<table><tr><th>Principal value (mD)<th>Its direction, as a unit vector\n",
          page);
    for (size_t i = 0; json_is_number(json_array_get(values, i)); i++) {
        const json_t *direction =
            json_array_get(json_object_get(sheet->result, "principal_axes"), i);
        fputs("<tr>", page);
        vf_html_cell(page, 3, json_number_value(json_array_get(values, i)));
        for (size_t j = 0; j < 3; j++)
            fprintf(page, "%s%.2f", j ? ", " : "<td>",
                    json_number_value(json_array_get(direction, j)));
    }
    fputs("</table>\n", page);
}

static const char *cause_of(const json_t *along)
{
    static const char *const causes[][2] = {{"solver", "the solver"},
                                            {"grid", "the size of the voxels"},
                                            {"threshold", "the segmentation"},
                                            {"sides", "the sample's width"}};
    for (size_t i = 0; i < VF_COUNT(causes); i++)
        if (strcmp(vf_json_get_text(along, "uncertainty_dominant"), causes[i][0]) == 0)
            return causes[i][1];
    return "–";
}

vf_status vf_core_write_permeability(const vf_sheet *sheet)
{
    FILE *page = sheet->page;
    fputs("<h2>Permeability</h2>\n<table><tr><th class=name>Along<th>Permeability<th>Expected range"
          "<th class=name>Largest uncertainty<th>Throat width<th>Hydraulic tortuosity (a ratio)\n",
          page);
    for (int axis = 0; axis < 3; axis++) {
        const json_t *along = vf_sheet_axis(sheet, axis);
        if (!along)
            continue;
        fprintf(page, "<tr><td class=name>%c<td>%s<td>%s<td class=name>%s<td>%s", 'x' + axis,
                vf_text_quantity(vf_json_get_number(along, "k_mD"), 3, "mD").text,
                vf_text_k_range(vf_json_get_number(along, "k_low_mD"),
                                vf_json_get_number(along, "k_high_mD"))
                    .text,
                cause_of(along),
                vf_sheet_length(sheet, vf_json_get_number(along, "throat_width_voxels")).text);
        vf_html_cell(page, 3, vf_json_get_number(along, "tortuosity"));
    }
    fputs("</table>\n<p>The range covers the solver, the size of the voxels, the segmentation and "
          "the sample's width. It does not cover pores that the scan cannot see, or how the "
          "material varies beyond the sample.</p>\n",
          page);
    write_tensor(sheet);
    for (int axis = 0; axis < 3; axis++) {
        vf_figures figures;
        if (!vf_figures_read(sheet->folder, axis, &figures))
            continue;
        fprintf(page, "<p>This is the flow along %c of a fluid of %g mPa·s, under %g kPa/m.</p>\n",
                'x' + axis, 1e3 * figures.viscosity, 1e-3 * figures.gradient);
        if (figures.view.size[0] == 0)
            return vf_html_slices(sheet->context, page, sheet->folder, axis, figures.size, "speed");
        return vf_html_view(sheet->context, page, sheet->folder, axis, figures.size,
                            figures.view.size, "speed");
    }
    return VF_OK;
}

void vf_core_write_conduction(const vf_sheet *sheet, const vf_core_result *result)
{
    FILE *page = sheet->page;
    fputs("<h2>Formation factor</h2>\n<table><tr><th class=name>Along<th>Formation factor"
          "<th>Cementation exponent<th>Tortuosity factor\n",
          page);
    for (int axis = 0; axis < 3; axis++) {
        if (!result->axis[axis])
            continue;
        fprintf(page, "<tr><td class=name>%c", 'x' + axis);
        vf_html_cell(page, 3, result->axis[axis]->formation_factor);
        vf_html_cell(page, 3, result->axis[axis]->cementation_exponent);
        vf_html_cell(page, 3, vf_json_get_number(vf_sheet_axis(sheet, axis), "tortuosity_factor"));
    }
    fputs("</table>\n<p>These have no unit. The formation factor is the sample's resistivity over "
          "that of its brine, and equals the porosity to minus the cementation exponent. The "
          "tortuosity factor is the formation factor times the porosity.</p>\n",
          page);
}

/* The cubes were solved along one axis. */
static const json_t *only_axis(const json_t *record)
{
    return json_object_iter_value(json_object_iter(json_object_get(record, "axes")));
}

void vf_core_write_rev(const vf_sheet *sheet)
{
    const json_t *cubes = json_object_get(sheet->result, "results"),
                 *sizes = json_object_get(sheet->result, "sizes");
    const char *axis =
        json_object_iter_key(json_object_iter(json_object_get(json_array_get(cubes, 0), "axes")));
    const double millimetres = 1e3 * vf_sheet_number(sheet, "voxel_m");
    fputs("<h2>Representative volume</h2>\n<p>", sheet->page);
    vf_html_text(sheet->page, vf_json_get_text(json_object_get(sheet->result, "verdict"), "text"));
    fputs("</p>\n", sheet->page);
    for (int is_k = 1; is_k >= 0; is_k--) {
        vf_plot plot = {"Porosity of sub-cubes",
                        {.label = "side of the cube, mm"},
                        .y = {is_k ? "permeability, mD" : "porosity, %", .log_base = 10 * is_k}};
        if (is_k)
            snprintf(plot.title, sizeof plot.title, "Permeability of sub-cubes along %s",
                     axis ? axis : "the axis");
        vf_curve *curve = vf_plot_add(&plot, NULL, VF_CURVE_DOTS, is_k);
        for (size_t i = 0; i < json_array_size(cubes); i++) {
            const json_t *cube = json_array_get(cubes, i);
            vf_curve_add(curve, millimetres * vf_json_get_number(cube, "cube"),
                         is_k ? vf_json_get_number(only_axis(cube), "k_mD")
                              : 100 * vf_json_get_number(cube, "porosity"));
        }
        curve = vf_plot_add(&plot, NULL, VF_CURVE_LINE, is_k);
        for (size_t i = 0; i < json_array_size(sizes); i++) {
            const json_t *size = json_array_get(sizes, i);
            if (vf_json_get_number(size, "count") >= VF_LEAST_CUBES)
                vf_curve_add(
                    curve, millimetres * vf_json_get_number(size, "cube"),
                    is_k ? vf_json_get_number(only_axis(size), "k_geometric_mD")
                         : 100 * vf_json_get_number(json_object_get(size, "porosity"), "mean"));
        }
        vf_plot_write(sheet->page, &plot);
    }
    fputs("<p>Each dot is a cube, and the lines join the means of four cubes or more. A cube with "
          "no connected path has no permeability to show.</p>\n",
          sheet->page);
}

void vf_core_write_methods(const vf_sheet *permeability)
{
    fprintf(permeability->page,
            "<p>Steady Stokes flow was computed with voxflow %s, by the lattice Boltzmann method "
            "with two relaxation times (Ginzburg, Verhaeghe and d'Humières, 2008), to a solver "
            "tolerance of %g%%. The sample was joined to its mirror image along the flow, and its "
            "sides were walls. The range comes from further solves, with the pore walls moved "
            "either way and with the sample cut into columns, and from a grid error that is "
            "calibrated on scans of smooth shapes. The same flow was solved in sub-cubes for the "
            "representative volume.</p>\n"
            "<p>The formation factor comes from steady conduction through the pores, by finite "
            "volumes on the voxels, with a fixed potential on the two end faces. The solid and its "
            "surface did not conduct. The cementation exponent is that of Archie (1942), with the "
            "total porosity and a prefactor of 1.</p>\n",
            vf_version(), 100 * vf_sheet_number(permeability, "tolerance"));
}

/* Writes the words, the tables and the plots of a report on pores. */
#include "studies/pores/report.h"

#include "output/field_pictures.h"
#include "output/plot.h"

/* A plot of sizes has about so many bars, and a profile so many points at most. */
enum { BARS = 24, PROFILE_POINTS = 300 };

static vf_text text_of_area(const json_t *object, const char *in_m2, const char *in_voxel2)
{
    const double area = vf_json_get_number(object, in_m2);
    return isfinite(area) ? vf_text_quantity(1e6 * area, 4, "mm²")
                          : vf_text_quantity(vf_json_get_number(object, in_voxel2), 4, "voxel²");
}

static void write_facts(const vf_sheet *sheet)
{
    FILE *page = sheet->page;
    const double per_m = vf_sheet_number(sheet, "specific_surface_per_m");
    const vf_text specific =
        isfinite(per_m) ? vf_text_quantity(1e-3 * per_m, 3, "mm² for each mm³")
                        : vf_text_quantity(vf_sheet_number(sheet, "specific_surface_per_voxel"), 3,
                                           "voxel² for each voxel");
    fputs("<table>", page);
    vf_html_fact(page, "Total porosity", "<b>%s</b> of the sample's volume",
                 vf_text_percent(vf_sheet_number(sheet, "porosity")).text);
    vf_html_fact(page, "Connected porosity", "%s, on a path between two opposite faces",
                 vf_text_percent(vf_sheet_number(sheet, "connected_porosity")).text);
    vf_html_fact(page, "Isolated porosity", "%s; the closed pores, which touch no face, are %s",
                 vf_text_percent(vf_sheet_number(sheet, "isolated_porosity")).text,
                 vf_text_percent(vf_sheet_number(sheet, "closed_porosity")).text);
    vf_html_fact(page, "Surface of the pores", "%s, or %s of sample",
                 text_of_area(sheet->result, "surface_m2", "surface_voxel2").text, specific.text);
    vf_html_fact(page, "Euler number (a count)",
                 "%.0f, or %.0f if pores also join through edges and corners",
                 vf_sheet_number(sheet, "euler"), vf_sheet_number(sheet, "euler_by_corners"));
    vf_html_fact(page, "Median pore radius", "%s, by volume",
                 vf_sheet_length(sheet, vf_sheet_number(sheet, "median_radius_voxels")).text);
    fputs("</table>\n<table><tr><th class=name>Along<th>Connected porosity<th>Critical radius\n",
          page);
    for (int axis = 0; axis < 3; axis++) {
        const json_t *along = vf_sheet_axis(sheet, axis);
        const double radius = vf_json_get_number(along, "critical_radius_voxels");
        if (along)
            fprintf(page, "<tr><td class=name>%c<td>%s<td>%s\n", 'x' + axis,
                    vf_text_percent(vf_json_get_number(along, "connected_porosity")).text,
                    radius > 0 ? vf_sheet_length(sheet, radius).text : "no path");
    }
    fputs("</table>\n<p>The critical radius is that of the largest sphere that can pass from one "
          "face to the other.</p>\n",
          page);
}

static void write_contacts(const vf_sheet *sheet)
{
    const json_t *contacts = json_object_get(sheet->result, "contacts");
    if (json_array_size(contacts) < 2)
        return;
    fputs("<table><tr><th class=name>Between the labels<th>Area\n", sheet->page);
    for (size_t i = 0; i < json_array_size(contacts); i++) {
        const json_t *contact = json_array_get(contacts, i),
                     *values = json_object_get(contact, "values");
        fprintf(sheet->page, "<tr><td class=name>%.9g and %.9g<td>%s\n",
                json_number_value(json_array_get(values, 0)),
                json_number_value(json_array_get(values, 1)),
                text_of_area(contact, "area_m2", "area_voxel2").text);
    }
    fputs("</table>\n", sheet->page);
}

/* A bar is a whole number of cells wide, or some would hold many more radii than others. */
static void plot_sizes(const vf_sheet *sheet, vf_length_unit unit, double cell, vf_plot *plot)
{
    const json_t *sizes = json_object_get(sheet->result, "sizes");
    const size_t count = json_array_size(sizes);
    const double largest = vf_json_get_number(json_array_get(sizes, count - 1), "radius_voxels");
    const double width = cell * ceil(largest / cell / BARS);
    vf_curve *bars = vf_plot_add(plot, "in each class", VF_CURVE_STEPS, 1);
    vf_curve *sums = vf_plot_add(plot, "cumulative", VF_CURVE_LINE, 5);
    double sum = 0;
    for (size_t i = 0, bar = 0; i < count; bar++) {
        const double from = width * (double)bar + cell / 2, earlier = sum;
        if (bar == 0)
            vf_curve_add(sums, unit.per_voxel * from, 0);
        while (vf_json_get_number(json_array_get(sizes, i), "radius_voxels") < from + width)
            sum += 100 * vf_json_get_number(json_array_get(sizes, i++), "share");
        vf_curve_add(bars, unit.per_voxel * from, sum - earlier);
        vf_curve_add(sums, unit.per_voxel * (from + width), fmin(sum, 100));
    }
    vf_curve_add(bars, sums->x[sums->count - 1], 0);
}

static void plot_profile(const json_t *profile, double per_layer, vf_curve *curve)
{
    const size_t layers = json_array_size(profile), group = (layers - 1) / PROFILE_POINTS + 1;
    for (size_t first = 0; first < layers; first += group) {
        const size_t end = VF_MIN(first + group, layers);
        double sum = 0, count = 0;
        for (size_t layer = first; layer < end; layer++) {
            sum += json_number_value(json_array_get(profile, layer));
            count += json_is_number(json_array_get(profile, layer));
        }
        vf_curve_add(curve, per_layer * (double)(first + end) / 2, 100 * sum / count);
    }
}

static void write_plots(const vf_sheet *sheet)
{
    static const char *const names[] = {"along x", "along y", "along z"};
    const vf_length_unit unit = vf_length_unit_of(vf_sheet_number(sheet, "voxel_m"));
    const double cell =
        1 / vf_json_get_number(json_object_get(sheet->result, "sample"), "resample");
    char label[64] = "";
    vf_text_append(label, sizeof label, "radius, %s", unit.name);
    vf_plot plot = {"Pore sizes", {.label = label}, .y = {.label = "share of the pore volume, %"}};
    plot_sizes(sheet, unit, cell, &plot);
    vf_plot_write(sheet->page, &plot);
    snprintf(label, sizeof label, "distance from the first face, %s", unit.name);
    plot = (vf_plot){"Porosity of each layer", {.label = label}, .y = {.label = "porosity, %"}};
    for (int axis = 0; axis < 3; axis++)
        if (vf_sheet_axis(sheet, axis))
            plot_profile(json_object_get(vf_sheet_axis(sheet, axis), "profile"),
                         unit.per_voxel * cell,
                         vf_plot_add(&plot, names[axis], VF_CURVE_LINE, axis));
    vf_plot_write(sheet->page, &plot);
}

static vf_status write_sections(const vf_sheet *sheet)
{
    int64_t size[3];
    vf_sheet_grid(sheet, size);
    fputs("<h2>Porosity and pore sizes</h2>\n", sheet->page);
    write_facts(sheet);
    write_contacts(sheet);
    write_plots(sheet);
    if (vf_view_choose_box(size, 0).size[0] > 0)
        VF_TRY(vf_html_figure(sheet->context, sheet->page,
                              vf_path_of(sheet->folder, "pores_3d.png").text,
                              "All pores, and those of at least the median radius."));
    fputs("<p>Slices through the middle show the radius of the largest sphere that covers each "
          "point. The solid is grey.</p>\n",
          sheet->page);
    return vf_html_planes(sheet->context, sheet->page, sheet->folder, "radius", size);
}

static void write_methods(const vf_sheet *sheet)
{
    fputs(
        "<p>Pores were joined through the faces of their voxels. A point's pore radius is that of "
        "the largest sphere that covers it and fits the pores (Hildebrand and Rüegsegger, 1997), "
        "found from an exact Euclidean "
        "distance transform. Radii reach to the centre of the nearest solid voxel, and nothing "
        "beyond the image counts as solid. The surface was corrected for the voxels' staircase: "
        "each small patch counts with the norm of its three projections. It leaves out the "
        "sample's own faces, and any roughness that the scan does not resolve. The Euler number "
        "is the number of separate pores, less their loops, plus the grains that they "
        "enclose.</p>\n",
        sheet->page);
}

const vf_sheet_layout vf_pores_layout = {"Pores of", write_sections, write_methods};

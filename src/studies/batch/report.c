/* The plots and the page of a study of many images or many sub-cubes. */
#include "studies/batch/report.h"

#include "base/file.h"
#include "base/printable.h"
#include "base/text.h"
#include "output/html.h"
#include "output/json.h"
#include "output/plot.h"
#include "studies/batch/entry.h"
#include "studies/batch/verdict.h"
#include "studies/conduct/report.h"
#include "studies/perm/report.h"

#include <math.h>

/* k is in mD only if every sample has a voxel size. */
static bool is_scaled(const vf_batch_result *batch)
{
    for (size_t i = 0; i < batch->count; i++)
        if (batch->entries[i]->result && !isfinite(batch->entries[i]->result->voxel_size))
            return false;
    return !batch->is_conduction;
}

static const char *quantity_of(const vf_batch_result *batch)
{
    return batch->is_conduction ? "Conductivity" : "Permeability";
}

static void write_headings(FILE *page, const vf_batch_result *batch)
{
    for (int axis = 0; axis < 3; axis++)
        if (batch->is_conduction)
            fprintf(page, "<th>σ<sub>%c</sub>", 'x' + axis);
        else
            fprintf(page, "<th>k<sub>%c</sub> (%s)", 'x' + axis,
                    is_scaled(batch) ? "mD" : "voxel²");
}

/* Returns a sample's result along an axis, its porosity for axis 3, or NaN if it has none. */
static double value_of(const vf_batch_entry *entry, int axis, bool scaled)
{
    const vf_entry_view view = vf_entry_view_of(entry);
    if (axis == 3)
        return view.porosity;
    return scaled && view.has_axis[axis] ? entry->result->axis[axis]->k_mD : view.values[axis];
}

static double mean_of(const vf_rev_size *size, int axis, bool scaled)
{
    return axis == 3 ? size->porosity.mean
           : scaled  ? size->k_geometric_mD[axis]
                     : size->k_geometric_voxel2[axis];
}

/* The plot has a dot for each sample. For sub-cubes it also has a line through the means, but only
 * where there are enough cubes, since a line through single ones would look settled. */
static void add_samples(vf_plot *plot, const vf_batch_result *batch, int axis)
{
    static const char *const names[] = {"along x", "along y", "along z", NULL};
    const bool scaled = is_scaled(batch);
    vf_curve *dots = NULL, *means = NULL;
    for (size_t i = 0; i < batch->count; i++) {
        const vf_batch_entry *entry = batch->entries[i];
        const double value = value_of(entry, axis, scaled);
        if (!isfinite(value))
            continue;
        if (!dots || dots->count == VF_PLOT_POINTS)
            dots = vf_plot_add(plot, dots ? NULL : names[axis], VF_CURVE_DOTS, axis);
        vf_curve_add(dots, batch->is_rev ? (double)entry->cube : value_of(entry, 3, false), value);
    }
    for (size_t i = 0; i < batch->size_count; i++) {
        const vf_rev_size *size = batch->sizes[i];
        if (size->count < VF_LEAST_CUBES || !isfinite(mean_of(size, axis, scaled)))
            continue;
        means = means ? means : vf_plot_add(plot, NULL, VF_CURVE_LINE, axis);
        vf_curve_add(means, (double)size->cube, mean_of(size, axis, scaled));
    }
}

static void plot_results(const vf_batch_result *batch, vf_plot *plot)
{
    *plot = (vf_plot){.x = {batch->is_rev ? "side of the cube, voxels" : "porosity", .log_base = 0},
                      .y = {batch->is_conduction ? "effective conductivity σ"
                            : is_scaled(batch)   ? "k, mD"
                                                 : "k, voxel²",
                            .log_base = 10}};
    vf_text_append(plot->title, sizeof plot->title, "%s against %s", quantity_of(batch),
                   batch->is_rev ? "size" : "porosity");
    for (int axis = 0; axis < 3; axis++)
        add_samples(plot, batch, axis);
}

static vf_status write_svg(vf_context *context, FILE *stream, void *batch)
{
    (void)context;
    vf_plot plot;
    plot_results(batch, &plot);
    vf_plot_write(stream, &plot);
    return VF_OK;
}

static void write_images(FILE *page, const vf_batch_result *batch)
{
    const bool scaled = is_scaled(batch);
    fputs("<table><tr><th class=name>Image<th>Voxels<th>Crop<th>Voxel (µm)<th>Porosity", page);
    write_headings(page, batch);
    for (size_t i = 0; i < batch->count; i++) {
        const vf_batch_entry *entry = batch->entries[i];
        fputs("\n<tr><td class=name>", page);
        vf_html_text(page, entry->image);
        const vf_entry_view view = vf_entry_view_of(entry);
        fprintf(page, "<td>%s", view.size ? vf_text_size(view.size).text : "–");
        fprintf(page, "<td>%s", view.crop ? vf_text_crop(view.crop).text : "–");
        vf_html_cell(page, 6, 1e6 * view.voxel_size);
        for (int column = 0; column < 4; column++)
            vf_html_cell(page, 4, value_of(entry, (column + 3) % 4, scaled));
    }
    fputs("</table>\n", page);
}

static void write_sizes(FILE *page, const vf_batch_result *batch)
{
    const bool scaled = is_scaled(batch);
    fputs("<p>The porosity is a mean ± its standard deviation, and each result a geometric mean ×/ "
          "its geometric one: 1.10 is a scatter of 10%. Cubes that failed are left out, and so are "
          "sealed ones for the results. Fewer than four cubes show no scatter.</p>\n"
          "<table><tr><th>Side (voxels)<th>Cubes<th>Porosity",
          page);
    write_headings(page, batch);
    for (size_t i = 0; i < batch->size_count; i++) {
        const vf_rev_size *size = batch->sizes[i];
        fprintf(page, "\n<tr><td>%lld<td>%d", (long long)size->cube, size->count);
        const bool is_enough = size->count >= VF_LEAST_CUBES;
        vf_html_cell(page, 3, size->porosity.mean);
        if (is_enough)
            fprintf(page, " ± %s", vf_text_number(size->porosity.deviation, 2).text);
        for (int axis = 0; axis < 3; axis++) {
            vf_html_cell(page, 3, mean_of(size, axis, scaled));
            if (is_enough && isfinite(size->k_scatter[axis]))
                fprintf(page, " ×/ %.2f", 1 + size->k_scatter[axis]);
            if (size->sealed[axis])
                fprintf(page, " (%d sealed)", size->sealed[axis]);
        }
    }
    fputs("</table>\n", page);
}

static void write_axis_row(FILE *page, const vf_batch_entry *entry, int axis, bool is_rev,
                           bool scaled)
{
    const vf_perm_axis *along = entry->result->axis[axis];
    fputs("\n<tr><td class=name>", page);
    vf_html_text(page, is_rev ? vf_text_crop(&entry->crop).text : entry->image);
    fprintf(page, "<td>%c", 'x' + axis);
    vf_html_cell(page, 4, value_of(entry, axis, scaled));
    if (entry->result->extrapolate)
        vf_html_cell(page, 4, scaled ? along->k_extrapolated_mD : along->k_extrapolated_voxel2);
    const vf_uncertainty *u = along->uncertainty;
    if (entry->result->options->uncertainty) {
        vf_html_cell(page, 3, !u ? NAN : scaled ? u->k_low_mD : u->k_low_voxel2);
        vf_html_cell(page, 3, !u ? NAN : scaled ? u->k_high_mD : u->k_high_voxel2);
        fprintf(page, "<td>%s", u ? u->dominant : "–");
    }
    vf_html_cell(page, 3, along->tortuosity);
    vf_html_cell(page, 2, along->throat_width);
    vf_html_error_cell(page, along->k_voxel2 != 0, along->converged, along->error_estimate);
}

static void write_axes(FILE *page, const vf_batch_result *batch, const vf_perm_result *example)
{
    const bool scaled = is_scaled(batch);
    fprintf(page,
            "<h2>Each %s</h2>\n<table><tr><th class=name>%s<th>Flow along<th>k (%s)%s"
            "%s<th>Hydraulic tortuosity<th>Throat (voxels)<th>Solver error",
            batch->is_rev ? "cube" : "axis", batch->is_rev ? "Crop" : "Image",
            scaled ? "mD" : "voxel²", example->extrapolate ? "<th>Extrapolated" : "",
            example->options->uncertainty ? "<th>Low<th>High<th>Largest part" : "");
    for (size_t i = 0; i < batch->count; i++)
        for (int axis = 0; axis < 3 && batch->entries[i]->result; axis++)
            if (batch->entries[i]->result->axis[axis])
                write_axis_row(page, batch->entries[i], axis, batch->is_rev, scaled);
    fputs("</table>\n", page);
}

static void write_conduction(FILE *page, const vf_batch_result *batch,
                             const vf_conduct_result *example)
{
    fprintf(page, "<h2>Each %s</h2>\n<table><tr><th class=name>%s", batch->is_rev ? "cube" : "axis",
            batch->is_rev ? "Crop" : "Image");
    vf_conduct_headings_write(page, example);
    for (size_t i = 0; i < 3 * batch->count; i++) {
        const vf_batch_entry *entry = batch->entries[i / 3];
        if (!vf_entry_view_of(entry).has_axis[i % 3])
            continue;
        fputs("<tr><td class=name>", page);
        vf_html_text(page, batch->is_rev ? vf_text_crop(&entry->crop).text : entry->image);
        vf_conduct_cells_write(page, entry->conduction, (int)(i % 3));
    }
    fputs("</table>\n", page);
    vf_conduct_methods_write(page, example);
}

static void write_region(FILE *page, const vf_batch_result *batch)
{
    if (batch->verdict) {
        fputs("<p><b>", page);
        vf_html_text(page, batch->verdict->text);
        fputs("</b></p>\n", page);
    }
    fprintf(page, "<p>The cubes lie within the crop %s. ", vf_text_crop(&batch->crop).text);
    if (isfinite(batch->voxel_size))
        fprintf(page, "A voxel is %g µm wide.</p>\n", 1e6 * batch->voxel_size);
    else
        fputs("No voxel size was given.</p>\n", page);
}

static void write_warning(FILE *page, const char *image, const char *text)
{
    fputs("<p class=warning>", page);
    if (!vf_printable_contains(text, image)) {
        vf_html_text(page, image);
        fputs(": ", page);
    }
    vf_html_text(page, text);
    fputs("</p>\n", page);
}

/* The warnings of sub-cubes are summed up in the study's own. */
static void write_warnings(FILE *page, const vf_batch_result *batch)
{
    vf_html_warnings(page, batch->warnings, batch->warning_count);
    for (size_t i = 0; i < batch->count && !batch->is_rev; i++) {
        const vf_batch_entry *entry = batch->entries[i];
        const vf_entry_view view = vf_entry_view_of(entry);
        for (size_t j = 0; j < view.warning_count; j++)
            write_warning(page, entry->image, view.warnings[j]);
        if (entry->problem)
            write_warning(page, entry->image, entry->problem);
    }
}

static vf_status write_page(vf_context *context, FILE *page, void *user)
{
    (void)context;
    const vf_batch_result *batch = user;
    const vf_batch_entry *example = NULL;
    char title[PATH_MAX] = "";
    if (batch->is_rev)
        vf_text_append(title, sizeof title, "Representative volume of %s",
                       batch->entries[0]->image);
    else
        vf_text_append(title, sizeof title, "%s of %zu images", quantity_of(batch), batch->count);
    vf_html_begin(page, title);
    if (batch->is_rev)
        write_region(page, batch);
    vf_plot plot;
    plot_results(batch, &plot);
    vf_plot_write(page, &plot);
    if (batch->is_rev) {
        plot = (vf_plot){
            .title = "Porosity against size", .x = plot.x, .y = {"porosity", .log_base = 0}};
        add_samples(&plot, batch, 3);
        vf_plot_write(page, &plot);
    }
    fprintf(page,
            "<p>%sA sample with no connected path gives 0, which a logarithmic axis cannot "
            "show.</p>\n",
            batch->is_rev
                ? "Each dot is a cube, and the lines join the means of four cubes or more. "
                : "");
    (batch->is_rev ? write_sizes : write_images)(page, batch);
    for (size_t i = 0; i < batch->count; i++) {
        const vf_batch_entry *entry = batch->entries[i];
        example =
            vf_entry_has_result(entry) && (!example || entry->status != VF_OK) ? entry : example;
    }
    write_warnings(page, batch);
    if (example && example->conduction) {
        write_conduction(page, batch, example->conduction);
    } else if (example) {
        write_axes(page, batch, example->result);
        vf_perm_methods_write(page, example->result);
    }
    vf_html_end(page);
    return VF_OK;
}

vf_status vf_batch_report_write(vf_context *context, const vf_batch_result *result,
                                const char *folder)
{
    VF_TRY(vf_batch_table_write(context, result, folder));
    VF_TRY(vf_json_save(context, vf_path_of(folder, "results.json").text,
                        vf_batch_result_json(result)));
    VF_TRY(vf_file_write(context, vf_path_of(folder, "plot.svg").text, write_svg, (void *)result));
    const vf_path path = vf_path_of(folder, "report.html");
    VF_TRY(vf_file_write(context, path.text, write_page, (void *)result));
    vf_note(context, "wrote %s, results.csv and plot.svg", path.text);
    return VF_OK;
}

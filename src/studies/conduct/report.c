/* Writes the words and the tables of a report on conduction. */
#include "studies/conduct/report.h"

#include "base/file.h"
#include "base/text.h"
#include "output/html.h"

void vf_conduct_headings_write(FILE *page, const vf_conduct_result *result)
{
    fprintf(
        page,
        "<th>Along<th>Effective conductivity%s<th>Connected share<th>Iterations<th>Solver error\n",
        result->phase_count == 1 ? "<th>Formation factor<th>Tortuosity factor" : "");
}

void vf_conduct_cells_write(FILE *page, const vf_conduct_result *result, int axis)
{
    const vf_conduct_axis *along = result->axis[axis];
    fprintf(page, "<td>%c", 'x' + axis);
    vf_html_cell(page, 5, along->effective);
    if (result->phase_count == 1) {
        vf_html_cell(page, 4, along->formation_factor);
        vf_html_cell(page, 4, along->tortuosity_factor);
    }
    fprintf(page, "<td>%.4f<td>%lld", along->connected_porosity, (long long)along->iterations);
    vf_html_error_cell(page, along->connected_porosity != 0, along->converged,
                       along->error_estimate);
    fputc('\n', page);
}

static void write_phases(FILE *page, const vf_conduct_result *result)
{
    fputs("<h2>Phases</h2>\n<table><tr><th class=name>Stored values<th>Conductivity<th>Share of "
          "the sample\n",
          page);
    for (size_t i = 0; i < result->phase_count; i++) {
        const vf_conducting_phase *phase = result->phases[i];
        vf_html_values_row(page, phase->values, phase->value_count);
        fprintf(page, "<td>%g<td>%.4f\n", phase->conductivity, phase->share);
    }
    fprintf(page, "<tr><td class=name>all others<td>0<td>%.4f</table>\n", 1 - result->porosity);
}

void vf_conduct_page_begin(FILE *page, const vf_conduct_result *result)
{
    char title[PATH_MAX] = "";
    vf_text_append(title, sizeof title, "Conduction through %s", result->image);
    vf_html_begin(page, title);
    fprintf(
        page,
        "<p>The crop %s has %s voxels, and a share of <b>%.4f</b> conducts. Solved in %.3g s on ",
        vf_text_crop(&result->crop).text, vf_text_size(result->size).text, result->porosity,
        result->solve_seconds);
    vf_html_text(page, result->device);
    fputs(". ", page);
    vf_html_text(page, result->sample->description);
    fputs("</p>\n<table><tr>", page);
    vf_conduct_headings_write(page, result);
    for (int axis = 0; axis < 3; axis++)
        if (result->axis[axis]) {
            fputs("<tr>", page);
            vf_conduct_cells_write(page, result, axis);
        }
    fputs("</table>\n", page);
    vf_html_warnings(page, result->warnings, result->warning_count);
    write_phases(page, result);
    if (!result->has_tensor)
        return;
    fputs("<h2>The tensor</h2>\n<p>Each column is the flux that a unit gradient along one axis "
          "drives.</p>",
          page);
    vf_html_tensor(page, result->tensor);
}

void vf_conduct_methods_write(FILE *page, const vf_conduct_result *result)
{
    const vf_conduct_options *options = result->options;
    bool converged = true;
    for (int axis = 0; axis < 3; axis++)
        converged &= !result->axis[axis] || result->axis[axis]->converged;
    fprintf(page,
            "<h2>Methods</h2>\n<p>Steady conduction was computed with voxflow %s, by finite "
            "volumes on the voxels, in %s precision. "
            "Voxels were joined through their faces, by the harmonic mean of their conductivities. "
            "%s, and the other faces were %s. "
            "The effective conductivity is the current times the length, over the sample's whole "
            "section and the difference of potential. ",
            vf_version(), result->precision == VF_PRECISION_F64 ? "double" : "single",
            options->ends == VF_ENDS_MIRROR ? "The potential was fixed on the two end faces"
                                            : "The sample was taken as periodic along the gradient",
            options->sides == VF_SIDES_PERIODIC ? "periodic" : "sealed");
    if (result->phase_count == 1)
        fputs("The formation factor is the phase's conductivity over that, and the tortuosity "
              "factor is the formation factor times the total porosity. ",
              page);
    fprintf(page,
            "Conjugate gradients with a multigrid %s the estimated solver error was below %g%%. "
            "That tolerance covers neither the segmentation nor the grid error.</p>\n",
            converged ? "went on until" : "<b>were stopped before</b>", 100 * options->tolerance);
}

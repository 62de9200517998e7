/* Writes the report of a permeability study as one HTML page with its pictures embedded. */
#include "studies/perm/report.h"

#include "base/text.h"
#include "output/html.h"
#include "output/json.h"
#include "output/plot.h"
#include "studies/perm/figures.h"

#include <math.h>

typedef struct {
    const vf_perm_result *result;
    const char *folder;
    vf_figures figures[3];
    bool has_figures[3];
} report;

static bool is_scaled(const vf_perm_result *result)
{
    return isfinite(result->voxel_size);
}

static void write_summary(FILE *page, const vf_perm_result *result)
{
    const int64_t *size = result->size;
    fprintf(page, "<p>%lld × %lld × %lld voxels", (long long)size[0], (long long)size[1],
            (long long)size[2]);
    const double *sides = result->sample->options->voxel_sides;
    if (is_scaled(result) && sides[0] == sides[1] && sides[1] == sides[2])
        fprintf(page, " of %.6g µm", 1e6 * result->voxel_size);
    if (is_scaled(result))
        fprintf(page, " (%.4g × %.4g × %.4g mm)", 1e3 * sides[0] * (double)size[0],
                1e3 * sides[1] * (double)size[1], 1e3 * sides[2] * (double)size[2]);
    const int64_t *corner = result->crop.begin;
    if (corner[0] || corner[1] || corner[2])
        fprintf(page, " from voxel (%lld, %lld, %lld)", (long long)corner[0], (long long)corner[1],
                (long long)corner[2]);
    fprintf(page, ", porosity <b>%.4f</b>. Solved in %.3g s on ", result->porosity,
            result->solve_seconds);
    vf_html_text(page, result->device);
    fputs(". ", page);
    vf_html_text(page, result->sample->description);
    fputs("</p>\n", page);
}

static void write_results(FILE *page, const vf_perm_result *result)
{
    const bool scaled = is_scaled(result);
    fprintf(page,
            "<table><tr><th class=name>Flow along%s<th>k (voxel²)%s<th>Hydraulic tortuosity"
            "<th>Connected porosity<th>Throat (voxels)<th>Steps<th>Solver error\n",
            scaled ? "<th>k (mD)<th>k (m²)" : "",
            !result->extrapolate ? ""
            : scaled             ? "<th>Extrapolated for boxes (mD)"
                                 : "<th>Extrapolated for boxes (voxel²)");
    for (int i = 0; i < 3; i++) {
        const vf_perm_axis *axis = result->axis[i];
        if (!axis)
            continue;
        fprintf(page, "<tr><td class=name>%c", 'x' + i);
        if (scaled) {
            vf_html_cell(page, 4, axis->k_mD);
            vf_html_cell(page, 4, axis->k_m2);
        }
        vf_html_cell(page, 4, axis->k_voxel2);
        if (result->extrapolate)
            vf_html_cell(page, 4, scaled ? axis->k_extrapolated_mD : axis->k_extrapolated_voxel2);
        vf_html_cell(page, 3, axis->tortuosity);
        vf_html_cell(page, 4, axis->connected_porosity);
        vf_html_cell(page, 2, axis->throat_width);
        fprintf(page, "<td>%s", vf_text_count((uint64_t)axis->steps).text);
        vf_html_error_cell(page, axis->k_voxel2 != 0, axis->converged, axis->error_estimate);
        fputc('\n', page);
    }
    fputs("</table>\n", page);
    vf_html_warnings(page, result->warnings, result->warning_count);
}

static void write_plots(FILE *page, const report *r)
{
    static const char *const names[] = {"along x", "along y", "along z"};
    vf_plot speeds = {.title = "Speeds in the flowing pores",
                      .x = {"speed over the mean speed", .log_base = 10},
                      .y = {"share of the pores in each bin, %", .log_base = 0}};
    vf_plot convergence = {.title = "Convergence",
                           .x = {"step", .log_base = 0},
                           .y = {"distance from the final k, %", .log_base = 10}};
    for (int axis = 0; axis < 3; axis++) {
        const vf_figures *figures = &r->figures[axis];
        if (!r->has_figures[axis])
            continue;
        vf_curve *series = vf_plot_add(&speeds, names[axis], VF_CURVE_STEPS, axis);
        for (int bin = 0; bin <= VF_SPEED_BINS; bin++)
            vf_curve_add(series, VF_SLOWEST_BIN * pow(10, (double)bin / VF_SPEED_BINS_PER_DECADE),
                         100 * figures->speeds.shares[VF_MIN(bin, VF_SPEED_BINS - 1)]);
        series = vf_plot_add(&convergence, names[axis], VF_CURVE_LINE, axis);
        for (int i = 0; i + 1 < figures->sample_count; i++)
            vf_curve_add(
                series, (double)figures->samples[i].step,
                fmin(fmax(100 * fabs(figures->samples[i].k_voxel2 / figures->k_voxel2 - 1), 1e-4),
                     1e3));
    }
    if (speeds.count == 0)
        return;
    fputs("<h2>Velocities and convergence</h2>\n", page);
    vf_plot_write(page, &speeds);
    vf_plot_write(page, &convergence);
}

static vf_status write_page(vf_context *context, FILE *page, void *user)
{
    const report *r = user;
    const vf_perm_result *result = r->result;
    char title[PATH_MAX] = "";
    vf_text_append(title, sizeof title, "Permeability of %s", result->image);
    vf_html_begin(page, title);
    write_summary(page, result);
    write_results(page, result);
    vf_perm_micro_write(page, result);
    vf_perm_ranges_write(page, result);
    vf_perm_tensor_write(page, result);
    vf_perm_inertia_write(page, result);
    for (int axis = 0; axis < 3; axis++) {
        if (!r->has_figures[axis])
            continue;
        fprintf(page, "<h2>Flow along %c</h2>\n", 'x' + axis);
        const vf_figures *figures = &r->figures[axis];
        VF_TRY(vf_html_view(context, page, r->folder, axis, figures->size, figures->view.size,
                            "speed"));
        fputs("<p>Slices through the middle", page);
        if (is_scaled(result))
            fprintf(page, ", for a fluid of %g mPa·s under %g kPa/m", 1e3 * result->fluid_viscosity,
                    1e-3 * result->pressure_gradient);
        fputs(". Solid is light grey, and pores that carry no flow are dark grey. Values beyond a "
              "colour bar take the colour of its arrowhead.</p>\n",
              page);
        VF_TRY(vf_html_slices(context, page, r->folder, axis, figures->size, "speed"));
        VF_TRY(vf_html_slices(context, page, r->folder, axis, figures->size, "pressure"));
    }
    write_plots(page, r);
    vf_perm_methods_write(page, result);
    vf_html_end(page);
    return VF_OK;
}

vf_status vf_perm_report_write(vf_context *context, const vf_perm_result *result,
                               const char *folder, unsigned pictured)
{
    report r = {.result = result, .folder = folder};
    for (int axis = 0; axis < 3; axis++)
        r.has_figures[axis] =
            (pictured >> axis & 1) && vf_figures_read(folder, axis, &r.figures[axis]);
    VF_TRY(
        vf_json_save(context, vf_path_of(folder, "result.json").text, vf_perm_result_json(result)));
    const vf_path path = vf_path_of(folder, "report.html");
    VF_TRY(vf_file_write(context, path.text, write_page, &r));
    vf_note(context, "wrote %s", path.text);
    return VF_OK;
}

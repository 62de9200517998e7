/* Writes the sections of a report on micro-porous phases, the uncertainty and on the tensor. */
#include "base/text.h"
#include "output/html.h"
#include "output/plot.h"
#include "studies/common/sheet.h"
#include "studies/perm/report.h"

#include <math.h>

enum { PARTS = 5 };
/* Bars are drawn to this factor at most. */
#define LONGEST_BAR 64.0

void vf_perm_micro_write(FILE *page, const vf_perm_result *result)
{
    if (result->micro_count == 0)
        return;
    fputs("<h2>Micro-porous phases</h2>\n<table><tr><th class=name>Stored values<th>k (mD)"
          "<th>k (voxel²)<th>Share of the sample<th>Porosity\n",
          page);
    for (size_t i = 0; i < result->micro_count; i++) {
        const vf_micro_phase *phase = result->micro[i];
        vf_html_values_row(page, phase->values, phase->value_count);
        vf_html_cell(page, 4, phase->k_mD);
        vf_html_cell(page, 4, phase->k_voxel2);
        vf_html_cell(page, 4, phase->share);
        vf_html_cell(page, 3, phase->porosity);
    }
    fputs("</table>\n<p>", page);
    for (int i = 0; i < 3; i++)
        if (result->axis[i] && isfinite(result->axis[i]->micro_flow_share))
            fprintf(page,
                    "Along %c, they carry <b>%.1f%%</b> of the flow through an average section. ",
                    'x' + i, 100 * result->axis[i]->micro_flow_share);
    fputs("A phase without a porosity adds none to the sample's. The pictures show these phases as "
          "pores.</p>\n",
          page);
}

static void write_range_picture(FILE *page, const vf_perm_result *result)
{
    static const char *const parts[PARTS] = {"solver", "grid", "threshold", "sides", "together"};
    char names[3][PARTS][16] = {0};
    vf_plot plot = {"What each cause could do to k", .x = {"factor on k", .log_base = 2}};
    const bool has_several = !!result->axis[0] + !!result->axis[1] + !!result->axis[2] > 1;
    for (int axis = 0; axis < 3; axis++) {
        const vf_perm_axis *along = result->axis[axis];
        const vf_uncertainty *u = along && along->k_voxel2 > 0 ? along->uncertainty : NULL;
        for (int i = 0; u && i < PARTS; i++) {
            const vf_factors all = {u->k_low_voxel2 / along->k_voxel2,
                                    u->k_high_voxel2 / along->k_voxel2};
            const vf_factors part =
                (vf_factors[]){u->solver, u->grid, u->threshold, u->sides, all}[i];
            vf_text_append(names[axis][i], sizeof names[axis][i], "%.*s%s", 2 * has_several,
                           &"x y z "[2 * axis], parts[i]);
            vf_curve *bar =
                vf_plot_add(&plot, names[axis][i], VF_CURVE_LINE, i == PARTS - 1 ? 6 : axis);
            vf_curve_add(bar, fmax(part.low, 1 / LONGEST_BAR), 0);
            vf_curve_add(bar, fmin(part.high, LONGEST_BAR), 0);
        }
    }
    if (plot.count > 0)
        vf_plot_write_bars(page, &plot);
}

void vf_perm_ranges_write(FILE *page, const vf_perm_result *result)
{
    const bool scaled = isfinite(result->voxel_size);
    const char *heading = "<h2>How far to trust k</h2>\n";
    for (int axis = 0; axis < 3; axis++) {
        const vf_uncertainty *u = result->axis[axis] ? result->axis[axis]->uncertainty : NULL;
        if (!u)
            continue;
        const vf_text low = vf_text_number(scaled ? u->k_low_mD : u->k_low_voxel2, 3),
                      high = vf_text_number(scaled ? u->k_high_mD : u->k_high_voxel2, 3);
        fprintf(page, "%s<p>Along %c, the medium's k is expected to be <b>", heading, 'x' + axis);
        if (isfinite(u->k_high_voxel2))
            fprintf(page, "between %s and %s", low.text, high.text);
        else
            fprintf(page, "at least %s", low.text);
        fprintf(page, " %s</b>. ", scaled ? "mD" : "voxel²");
        if (result->axis[axis]->k_voxel2 > 0)
            fprintf(page, "The largest part is that of the <b>%s</b>. ", u->dominant);
        fprintf(page, "%s</p>\n", u->advice);
        heading = "";
    }
    if (heading[0])
        return;
    write_range_picture(page, result);
    fputs("<p>The range covers the solver, the size of the voxels, the place of the walls within "
          "them, and the sample's width. It does not cover pores that the scan cannot see, or how "
          "the material varies beyond the sample.</p>\n",
          page);
}

void vf_perm_tensor_write(FILE *page, const vf_perm_result *result)
{
    const bool scaled = isfinite(result->voxel_size);
    const char *unit = scaled ? "mD" : "voxel²";
    if (!result->has_tensor)
        return;
    fprintf(page,
            "<h2>The tensor</h2>\n<p>In %s: each column is the flow that a force along one axis "
            "drives.</p>",
            unit);
    vf_html_tensor(page, scaled ? result->tensor_mD : result->tensor_voxel2);
    if (!isfinite(result->principal_voxel2[0]))
        return;
    fprintf(page,
            "<p>As measured, it was %.2g%% from symmetric. These are its principal values and "
            "their directions.</p><table><tr><th>k (%s)<th>x<th>y<th>z\n",
            100 * result->tensor_asymmetry, unit);
    for (int i = 0; i < 3 && isfinite(result->principal_voxel2[i]); i++) {
        const double *direction = result->principal_axes[i];
        fputs("<tr>", page);
        vf_html_cell(page, 4, scaled ? result->principal_mD[i] : result->principal_voxel2[i]);
        fprintf(page, "<td>%.3f<td>%.3f<td>%.3f\n", direction[0], direction[1], direction[2]);
    }
    fputs("</table>\n", page);
}

static void write_curve(FILE *page, const vf_perm_result *result, int axis)
{
    const vf_forchheimer *curve = result->axis[axis]->forchheimer;
    const bool is_scaled = isfinite(result->voxel_size);
    vf_plot plot = {"Apparent permeability",
                    {"Reynolds number", .log_base = 10},
                    .y = {.label = "over Darcy's k"}};
    vf_curve *solved = vf_plot_add(&plot, "solved", VF_CURVE_POINTS, 0),
             *law = vf_plot_add(&plot, "Forchheimer", VF_CURVE_GUIDE, 1);
    const double k = result->axis[axis]->k_voxel2, slope = curve->beta_per_voxel * k *
                                                           result->axis[axis]->connected_porosity /
                                                           curve->length_voxels;
    fprintf(page,
            "<h2>Beyond Darcy's law, along %c</h2>\n<p>Forchheimer's β is %s. The Reynolds number "
            "is the pores' mean speed "
            "times %s, over the kinematic viscosity.",
            'x' + axis,
            vf_text_quantity(is_scaled ? curve->beta_per_m : curve->beta_per_voxel, 3,
                             is_scaled ? "per metre" : "per voxel")
                .text,
            vf_text_quantity(is_scaled ? 1e6 * curve->length_m : curve->length_voxels, 3,
                             is_scaled ? "µm" : "voxels")
                .text);
    if (is_scaled)
        fprintf(page, " The fluid has %g mPa·s and %g kg/m³.", 1e3 * result->fluid_viscosity,
                result->options->density);
    fputs("</p>\n<table><tr><th>Reynolds number<th>Darcy velocity, m/s<th>flow rate, "
          "m³/s<th>pressure drop, Pa<th>apparent k over Darcy's<th>\n",
          page);
    for (size_t i = 0; i < curve->count; i++) {
        const vf_forchheimer_point *point = curve->points[i];
        const double cells[] = {point->reynolds, point->velocity, point->flow_rate,
                                point->pressure_drop, point->k_apparent_voxel2 / k};
        fputs("<tr>", page);
        for (size_t c = 0; c < VF_COUNT(cells); c++)
            vf_html_cell(page, 3, cells[c]);
        fprintf(page, "<td class=name>%s\n",
                !point->converged  ? "not settled"
                : point->is_steady ? ""
                                   : "a mean of an unsteady flow");
        vf_curve_add(solved, point->reynolds, cells[4]);
    }
    fputs("</table>\n", page);
    for (int i = 0; i <= 40 && solved->count > 0 && isfinite(slope); i++) {
        const double reynolds =
            solved->x[0] * pow(solved->x[solved->count - 1] / solved->x[0], i / 40.0);
        vf_curve_add(law, reynolds, 1 / (1 + slope * reynolds));
    }
    vf_plot_write(page, &plot);
}

void vf_perm_inertia_write(FILE *page, const vf_perm_result *result)
{
    for (int axis = 0; axis < 3; axis++)
        if (result->axis[axis] && result->axis[axis]->forchheimer &&
            result->axis[axis]->forchheimer->count > 0)
            write_curve(page, result, axis);
}

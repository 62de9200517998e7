/* A benchmark's results as JSON, and as a page with plots. */
#include "diagnostics/bench_report.h"

#include "backends/registry.h"
#include "base/file.h"
#include "base/text.h"
#include "output/html.h"
#include "output/json.h"
#include "output/plot.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { GREY = 6 };

/* Each of these adds what belongs to one main result to a plot. */
typedef void (*plotter)(vf_plot *plot, const vf_bench_result *result, const vf_bench_entry *entry);

static vf_curve *add_series(vf_plot *plot, const vf_bench_entry *entry, vf_curve_style style)
{
    return vf_plot_add(plot, entry->backend, style, vf_registry_find(entry->backend));
}

static void plot_speed(vf_plot *plot, const vf_bench_result *result, const vf_bench_entry *entry)
{
    (void)result;
    vf_curve *bar = add_series(plot, entry, VF_CURVE_POINTS);
    bar->x[bar->count++] = entry->mflups;
    bar->x[bar->count++] = entry->mflups_low;
    bar->x[bar->count++] = entry->mflups_high;
}

static void plot_roofline(vf_plot *plot, const vf_bench_result *result, const vf_bench_entry *entry)
{
    (void)result;
    const double least = 0.25, most = 64;
    const double ridge = fmin(fmax(entry->ceiling_gflops / entry->ceiling_gbs, least), most);
    vf_curve *roof = vf_plot_add(plot, NULL, VF_CURVE_GUIDE, GREY);
    const double corners[] = {least, ridge, most};
    for (size_t i = 0; i < VF_COUNT(corners); i++)
        vf_curve_add(roof, corners[i],
                     fmin(corners[i] * entry->ceiling_gbs, entry->ceiling_gflops));
    vf_curve_add(add_series(plot, entry, VF_CURVE_POINTS), entry->flops_per_byte, entry->gflops);
}

static void plot_launches(vf_plot *plot, const vf_bench_result *result, const vf_bench_entry *entry)
{
    vf_curve *by_repeat[32] = {0};
    for (size_t i = 0; i < result->launch_sweep_count; i++) {
        const vf_bench_launch_entry *point = result->launch_sweep[i];
        if (point->precision != entry->precision || strcmp(point->backend, entry->backend) != 0)
            continue;
        vf_curve **series = &by_repeat[ilogb(point->launch.repeat)];
        if (!*series && point->launch.repeat == 1)
            *series = add_series(plot, entry, VF_CURVE_LINE);
        else if (!*series)
            *series = vf_plot_add(plot, NULL, VF_CURVE_GUIDE, vf_registry_find(entry->backend));
        vf_curve_add(*series, point->launch.block, point->mflups);
    }
}

static void plot_sizes(vf_plot *plot, const vf_bench_result *result, const vf_bench_entry *entry)
{
    vf_curve *series = add_series(plot, entry, VF_CURVE_LINE);
    for (size_t i = 0; i < result->size_sweep_count; i++) {
        const vf_bench_entry *point = result->size_sweep[i];
        if (point->precision == entry->precision && strcmp(point->backend, entry->backend) == 0)
            vf_curve_add(series, cbrt((double)(point->size[0] * point->size[1] * point->size[2])),
                         point->mflups);
    }
}

typedef struct {
    const char *heading, *explanation;
    vf_plot_axis x, y; /* A bar chart has no y axis. */
    plotter add;
} section;

static const section speed = {
    "Speed",
    "Millions of fluid-cell updates a second. Bars are medians of samples taken in turn; whiskers "
    "reach the slowest and the fastest sample.",
    {"MFLUPS", .log_base = 0},
    {NULL, .log_base = 0},
    plot_speed};
static const section roofline = {
    "Roofline",
    "The dashed roofs are each device's measured bandwidth and fused multiply-add rate. A point "
    "under the slope is limited by memory. Only the populations count as bytes.",
    {"operations for each byte", .log_base = 2},
    {"GFLOP/s", .log_base = 10},
    plot_roofline};
static const section launches = {
    "Launch settings",
    "Both steps at each setting. Dashed lines give each thread 2, 4 or 8 cells, and so start "
    "fewer blocks, work-groups or gangs.",
    {"block size, work-group size or vector length", .log_base = 2},
    {"MFLUPS", .log_base = 0},
    plot_launches};
static const section sizes = {
    "Problem size",
    "In small boxes the cost of a launch outweighs the work. Middling ones fit in a cache, and can "
    "beat the memory's limit.",
    {"side of the box, in voxels", .log_base = 2},
    {"MFLUPS", .log_base = 10},
    plot_sizes};

static void write_section(FILE *page, const vf_bench_result *result, const section *about)
{
    fprintf(page, "<h2>%s</h2>\n<p>%s</p>\n", about->heading, about->explanation);
    for (vf_precision precision = VF_PRECISION_F32; precision <= VF_PRECISION_F16; precision++) {
        vf_plot plot = {.x = about->x, .y = about->y};
        snprintf(plot.title, sizeof plot.title, "%s", vf_precision_name(precision));
        for (size_t i = 0; i < result->count; i++)
            if (result->entries[i]->precision == precision)
                about->add(&plot, result, result->entries[i]);
        if (plot.count)
            (about->y.label ? vf_plot_write : vf_plot_write_bars)(page, &plot);
    }
}

static void write_ratio(FILE *page, double value)
{
    if (isfinite(value))
        fprintf(page, "<td>%.3f</td>", value);
    else
        fputs("<td>–</td>", page);
}

static void write_table(FILE *page, const vf_bench_result *result)
{
    fputs("<table>\n<tr><th class=name>Back end</th><th class=name>Device</th><th>Precision</th>"
          "<th>MFLUPS</th><th>Spread</th><th>Ceiling, GB/s</th><th>Share of limit</th>"
          "<th>To CUDA</th><th>Tuned to best</th></tr>\n",
          page);
    for (size_t i = 0; i < result->count; i++) {
        const vf_bench_entry *entry = result->entries[i];
        fprintf(page, "<tr><td class=name>%s</td><td class=name>", entry->backend);
        vf_html_text(page, entry->device);
        fprintf(page, "</td><td>%s</td><td>%s</td><td>%.1f%%</td><td>%s</td>",
                vf_precision_name(entry->precision),
                vf_text_count((uint64_t)llround(entry->mflups)).text,
                100 * (entry->mflups_high - entry->mflups_low) / entry->mflups,
                vf_text_count((uint64_t)llround(entry->ceiling_gbs)).text);
        write_ratio(page, entry->share_of_limit);
        write_ratio(page, entry->ratio_to_cuda);
        write_ratio(page, entry->share_of_best_launch);
        fputs("</tr>\n", page);
    }
    fputs("</table>\n", page);
}

static vf_status write_page(vf_context *context, FILE *page, void *user)
{
    (void)context;
    const vf_bench_result *result = user;
    const vf_bench_entry *first = result->entries[0];
    vf_html_begin(page, "voxflow benchmark");
    fputs("<p>Case <b>", page);
    vf_html_text(page, first->case_name);
    fprintf(page,
            "</b>, %s voxels, %s fluid cells. Every back end runs the same D3Q19 %s "
            "kernels on the same cells, and their results were checked against each other. The "
            "limit is the rate at which the hardware could read and write the populations%s.</p>\n",
            vf_text_size(first->size).text, vf_text_count((uint64_t)first->cells).text,
            first->two_fluids ? "two-fluid"
            : first->heat     ? "buoyant Navier-Stokes"
                              : "Navier-Stokes",
            first->heat ? " and what the heat needs" : " alone");
    write_table(page, result);
    write_section(page, result, &speed);
    if (!first->two_fluids && !first->heat)
        write_section(page, result, &roofline);
    if (result->launch_sweep_count)
        write_section(page, result, &launches);
    if (result->size_sweep_count)
        write_section(page, result, &sizes);
    vf_html_end(page);
    return VF_OK;
}

vf_status vf_bench_report_write(vf_context *context, const vf_bench_result *result,
                                const char *folder)
{
    VF_TRY(
        vf_json_save(context, vf_path_of(folder, "bench.json").text, vf_bench_result_json(result)));
    const vf_path path = vf_path_of(folder, "bench.html");
    VF_TRY(vf_file_write(context, path.text, write_page, (void *)result));
    vf_note(context, "wrote %s and bench.json", path.text);
    return VF_OK;
}

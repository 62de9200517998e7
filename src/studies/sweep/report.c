/* Writes a sweep's table as CSV, and its report with a plot of each headline. */
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "output/csv.h"
#include "output/html.h"
#include "output/plot.h"
#include "studies/sweep/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double cell_of(const vf_sweep_result *result, size_t row, size_t column)
{
    return result->table[row * result->column_count + column];
}

static vf_status write_table(vf_context *context, FILE *table, void *user)
{
    (void)context;
    const vf_sweep_result *result = user;
    const locale_t callers = uselocale(vf_plain_locale());
    fputs("value,outcome", table);
    for (size_t column = 0; column < result->column_count; column++) {
        fputc(',', table);
        if (*result->columns[column] == '-')
            vf_csv_write_texts(table, &result->columns[column], 1);
        else
            fputs(result->columns[column], table);
    }
    for (size_t row = 0; row < result->count; row++) {
        char *end = NULL;
        fputc('\n', table);
        if (isfinite(strtod(result->values[row], &end)) && !*end)
            fputs(result->values[row], table);
        else
            vf_csv_write_texts(table, &result->values[row], 1);
        fprintf(table, ",%s", result->runs[row]->outcome);
        for (size_t column = 0; column < result->column_count; column++)
            fprintf(table, isfinite(cell_of(result, row, column)) ? ",%.10g" : ",",
                    cell_of(result, row, column));
    }
    fputc('\n', table);
    uselocale(callers);
    return VF_OK;
}

/* Returns the unit that all the values have after their numbers, or NULL if they are not so. */
static const char *common_unit(const vf_sweep_result *result)
{
    const char *unit = NULL;
    for (size_t row = 0; row < result->count; row++) {
        const char *own = vf_sweep_unit_of(result->values[row], &(double){0});
        if (!own || (unit && strcmp(unit, own) != 0))
            return NULL;
        unit = own;
    }
    return unit;
}

static void write_plot(FILE *page, const vf_sweep_result *result, size_t column)
{
    const char *unit = common_unit(result);
    char label[100] = "";
    vf_text_append(label, sizeof label, "%s%s%s", unit ? result->key : "run",
                   unit && *unit ? ", " : "", unit ? unit : "");
    vf_plot plot = {.x = {label, .is_free = true}, .y = {result->units[column], .is_free = true}};
    snprintf(plot.title, sizeof plot.title, "%s", result->columns[column]);
    vf_curve *line = vf_plot_add(&plot, NULL, unit ? VF_CURVE_LINE : VF_CURVE_POINTS, 0);
    for (size_t row = 0; row < result->count; row++)
        if (isfinite(cell_of(result, row, column)))
            vf_curve_add(line,
                         unit ? strtod_l(result->values[row], NULL, vf_plain_locale())
                              : (double)row + 1,
                         cell_of(result, row, column));
    vf_plot_write(page, &plot);
}

static void write_row(FILE *page, const vf_sweep_result *result, size_t row)
{
    const vf_run_result *run = result->runs[row];
    fprintf(page, "<tr><td><a href='run_%zu/report.html'>%zu</a><td class=name>", row + 1, row + 1);
    vf_html_text(page, result->values[row]);
    for (size_t column = 0; column < result->headline_count; column++)
        vf_html_cell(page, 4, cell_of(result, row, column));
    fprintf(page, "<td class=name>%s", run->outcome);
    if (run->warning_count)
        fprintf(page, ", with %zu warning%s", run->warning_count,
                run->warning_count > 1 ? "s" : "");
    if (run->tunnel && run->tunnel->caveat)
        fprintf(page, "; <strong>%s</strong>", run->tunnel->caveat);
    fputc('\n', page);
}

static vf_status write_page(vf_context *context, FILE *page, void *user)
{
    (void)context;
    const vf_sweep_result *result = user;
    char title[300] = "";
    vf_text_append(title, sizeof title, "%s against %s", result->runs[0]->name, result->key);
    vf_html_begin(page, title);
    vf_html_warnings(page, result->warnings, result->warning_count);
    fputs("<table><tr><th>Run<th class=name>", page);
    vf_html_text(page, result->key);
    for (size_t column = 0; column < result->headline_count; column++)
        fprintf(page, "<th>%s%s%s", result->columns[column], *result->units[column] ? ", " : "",
                result->units[column]);
    fputs("<th class=name>Outcome\n", page);
    for (size_t row = 0; row < result->count; row++)
        write_row(page, result, row);
    fputs("</table>\n<p>Each value is a run's mean in time. A run's number leads to its own "
          "report.</p>\n",
          page);
    for (size_t column = 0; column < result->headline_count; column++)
        if (!strstr(result->columns[column], "_uncertainty"))
            write_plot(page, result, column);
    vf_html_end(page);
    return VF_OK;
}

vf_status vf_sweep_report_write(vf_context *context, const char *folder,
                                const vf_sweep_result *result)
{
    const vf_path page = vf_path_of(folder, "report.html");
    VF_TRY(vf_json_save(context, vf_path_of(folder, "result.json").text,
                        vf_sweep_result_json(result)));
    VF_TRY(
        vf_file_write(context, vf_path_of(folder, "sweep.csv").text, write_table, (void *)result));
    VF_TRY(vf_file_write(context, page.text, write_page, (void *)result));
    vf_note(context, "wrote %s", page.text);
    return VF_OK;
}

/* Makes one table of a sweep's runs, and gives it as JSON. */
#include "studies/sweep/table.h"

#include "base/arena.h"
#include "base/path.h"
#include "base/units.h"
#include "studies/run/schema.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_HEADLINES = 6 };

typedef struct {
    const char *name, *unit, *flat_unit;
    bool is_headline;
} quantity;

static const quantity tunnel_keys[] = {
    {"cd", "", "", true},        {"cd_uncertainty", "", "", true},
    {"cl", "", "", true},        {"cl_uncertainty", "", "", true},
    {"drag_N", "N", "N", true},  {"lift_N", "N", "N", true},
    {"cs", "", "", false},       {"cs_uncertainty", "", "", false},
    {"strouhal", "", "", false}, {"reference_area", "", "", false},
    {"reynolds", "", "", false}, {0}};
static const quantity run_keys[] = {
    {"flow_rate", "m3/s", "m2/s", true}, {"pressure_drop", "Pa", "Pa", true},
    {"torque", "N m", "N m/m", true},    {"power", "W", "W/m", true},
    {"heat_flow", "W", "W/m", true},     {"reynolds", "", "", false},
    {"duct_reynolds", "", "", false},    {"mass_balance", "", "", false},
    {"heat_balance", "", "", false},     {0}};
/* After those, series that end so are the headlines. */
static const char *const headline_series[] = {"top_temperature", ".nusselt", ".cx", ".cy", ".ux",
                                              "kinetic_energy",  "top_speed"};

const char *vf_sweep_unit_of(const char *value, double *number)
{
    char *end = NULL;
    *number = strtod_l(value, &end, vf_plain_locale());
    const char *unit = end + strspn(end, " ");
    return end == value || (*unit && strchr("*/^+-", *unit)) ? NULL : unit;
}

/* `runs` has each run's JSON. */
static double value_of(const json_t *runs, size_t row, const char *name)
{
    const json_t *run = json_array_get(runs, row),
                 *series = json_object_get(json_object_get(run, "series"), name);
    return series ? vf_json_get_number(series, "mean") : vf_json_get_number(run, name);
}

/* A column that no run has a value for is left out. */
static vf_status add_column(vf_context *context, const json_t *runs, const char *name,
                            const char *unit, vf_sweep_result *result)
{
    bool has_value = false;
    for (size_t row = 0; row < result->count; row++)
        has_value |= isfinite(value_of(runs, row, name));
    for (size_t column = 0; column < result->column_count; column++)
        has_value &= strcmp(result->columns[column], name) != 0;
    if (!has_value)
        return VF_OK;
    size_t count = result->column_count;
    result->units = vf_arena_append(context, result, result->units, &count, unit, strlen(unit) + 1);
    result->columns = vf_arena_append(context, result, result->columns, &result->column_count, name,
                                      strlen(name) + 1);
    return result->units && result->columns ? VF_OK : VF_NO_MEMORY;
}

static vf_status add_series(vf_context *context, const json_t *runs, const char *ending,
                            vf_sweep_result *result)
{
    for (size_t row = 0; row < result->count; row++)
        for (size_t i = 1; i < result->runs[row]->series_count; i++) {
            const vf_run_series *series = result->runs[row]->series[i];
            if (!series->is_void && vf_has_suffix(series->name, ending))
                VF_TRY(add_column(context, runs, series->name, series->unit, result));
        }
    return VF_OK;
}

static vf_status add_keys(vf_context *context, const json_t *runs, bool headlines,
                          vf_sweep_result *result)
{
    const vf_run_result *first = result->runs[0];
    for (const quantity *key = first->tunnel ? tunnel_keys : run_keys; key->name; key++)
        if (key->is_headline == headlines)
            VF_TRY(add_column(context, runs, key->name, first->is_flat ? key->flat_unit : key->unit,
                              result));
    return VF_OK;
}

static vf_status fill(vf_context *context, const json_t *runs, vf_sweep_result *result)
{
    VF_TRY(add_keys(context, runs, true, result));
    for (size_t i = 0; i < VF_COUNT(headline_series) && !result->runs[0]->tunnel; i++)
        VF_TRY(add_series(context, runs, headline_series[i], result));
    result->headline_count = VF_MIN(result->column_count, MOST_HEADLINES);
    VF_TRY(add_keys(context, runs, false, result));
    VF_TRY(add_series(context, runs, "", result));
    double *table =
        vf_arena_add(context, result, (result->count * result->column_count + 1) * sizeof *table);
    if (!(result->table = table))
        return VF_NO_MEMORY;
    for (size_t row = 0; row < result->count; row++)
        for (size_t column = 0; column < result->column_count; column++)
            *table++ = value_of(runs, row, result->columns[column]);
    return VF_OK;
}

static json_t *runs_of(const void *record)
{
    const vf_sweep_result *result = record;
    return vf_results_list(vf_run_result_rows, result->runs, result->count);
}

vf_status vf_sweep_tabulate(vf_context *context, vf_sweep_result *result)
{
    json_t *runs = runs_of(result);
    const vf_status status =
        runs ? fill(context, runs, result)
             : VF_FAIL(context, VF_NO_MEMORY, "not enough memory for the results");
    json_decref(runs);
    return status;
}

static json_t *rows_of(const void *record)
{
    const vf_sweep_result *result = record;
    json_t *rows = json_array();
    for (size_t row = 0; row < result->count; row++) {
        json_t *cells = json_pack("{so ss}", "value", vf_json_text(result->values[row]), "outcome",
                                  result->runs[row]->outcome);
        for (size_t column = 0; column < result->column_count; column++)
            cells =
                vf_json_with(cells, result->columns[column],
                             vf_json_number(result->table[row * result->column_count + column]));
        rows = vf_json_followed_by(rows, cells);
    }
    return rows;
}

static json_t *warnings_of(const void *record)
{
    const vf_sweep_result *result = record;
    return vf_json_texts(result->warnings, result->warning_count);
}

char *vf_sweep_result_json(const vf_sweep_result *result)
{
    static const vf_result_row rows[] = {{"vary", VF_RESULT_FIELD(vf_sweep_result, key)},
                                         {"table", .write = rows_of},
                                         {"warnings", .write = warnings_of},
                                         {"runs", .write = runs_of},
                                         {0}};
    return vf_results_document(rows, result);
}

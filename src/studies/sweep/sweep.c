/* Runs a case or a tunnel once for each value of one setting. */
#include "base/arena.h"
#include "base/text.h"
#include "base/units.h"
#include "comm/comm.h"
#include "studies/common/out_folder.h"
#include "studies/common/relay.h"
#include "studies/common/sample.h"
#include "studies/run/schema.h"
#include "studies/sweep/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RUNS = 256 };
/* Reference areas that differ by less than this share count as one. */
#define SAME_AREA 1e-3

typedef struct {
    vf_context *context;
    bool has_tunnel;
    vf_tunnel_options tunnel;
    vf_run_options run;
    const char **settings; /* The last is the one that varies. */
    const char *values[MOST_RUNS];
    const vf_run_result **runs;
    size_t value_count;
    vf_out_folder folder;
    vf_sweep_result *result;
} sweep;

/* A comma within brackets belongs to its value. */
static vf_status split(sweep *s, const char *vary)
{
    char *text = vary ? vf_arena_copy(s->context, s->result, vary, strlen(vary) + 1) : NULL,
         *at = text ? strchr(text, '=') : NULL;
    if (!at || at == text)
        return VF_FAIL(s->context, VF_BAD_INPUT,
                       "--vary takes a key and its values, as in fluid.viscosity=1e-6,2e-6");
    s->result->key = text;
    for (bool has_more = true; has_more;) {
        *at++ = '\0';
        char *value = at += strspn(at, " ");
        for (int depth = 0; *at && (depth > 0 || *at != ','); at++)
            depth += (strchr("[{(", *at) != NULL) - (strchr("]})", *at) != NULL);
        has_more = *at == ',';
        if (at == value || s->value_count == MOST_RUNS)
            return VF_FAIL(s->context, VF_BAD_INPUT,
                           at == value ? "--vary %.100s has an empty value"
                                       : "--vary %.100s has too many values; the limit is 256",
                           text);
        s->values[s->value_count++] = value;
    }
    return VF_OK;
}

/* In 10,20,40cP the user means one unit for all, but a bare number is in SI. */
static vf_status refuse_bare_numbers(const sweep *s)
{
    const char *bare = NULL, *with_unit = NULL;
    for (size_t i = 0; i < s->value_count; i++) {
        double number = 0;
        const char *unit = vf_sweep_unit_of(s->values[i], &number);
        if (unit && *unit)
            with_unit = s->values[i];
        else if (unit && number != 0)
            bare = s->values[i];
    }
    return bare && with_unit ? VF_FAIL(s->context, VF_BAD_INPUT,
                                       "--vary has %.40s without a unit, and %.40s with one; give "
                                       "each value its unit",
                                       bare, with_unit)
                             : VF_OK;
}

/* Returns the option of the tunnel that the key names, or NULL for a setting. */
static const vf_option *tunnel_option_of(const sweep *s)
{
    const vf_option *row = vf_tunnel_option_rows;
    while (row->flag && strcmp(row->flag + 2, s->result->key) != 0)
        row++;
    return s->has_tunnel && row->flag ? row : NULL;
}

static vf_status set_option(sweep *s, const vf_option *row, const char *value)
{
    char *end = NULL, *field = (char *)&s->tunnel + row->offset;
    double number = strtod_l(value, &end, vf_plain_locale());
    if (row->kind == VF_OPTION_SPEED || row->kind == VF_OPTION_LENGTH ||
        row->kind == VF_OPTION_KINEMATIC_VISCOSITY)
        VF_TRY((row->kind == VF_OPTION_SPEED ? vf_speed_parse
                : row->kind == VF_OPTION_LENGTH
                    ? vf_length_parse
                    : vf_kinematic_viscosity_parse)(s->context, value, &number));
    else if (row->kind == VF_OPTION_CHOICE)
        return VF_FAIL(s->context, VF_BAD_INPUT, "%s is no number, so it cannot be swept",
                       row->flag);
    else if (end == value || end[strspn(end, " ")] || !(fabs(number) < 1e15) ||
             (row->kind != VF_OPTION_NUMBER && number <= 0) ||
             (row->kind == VF_OPTION_COUNT && number != floor(number)))
        return VF_FAIL(s->context, VF_BAD_INPUT, "%s has '%.60s'; give %s", row->flag, value,
                       row->kind == VF_OPTION_NUMBER  ? "numbers"
                       : row->kind == VF_OPTION_COUNT ? "whole numbers from 1"
                                                      : "numbers above 0");
    if (row->kind == VF_OPTION_COUNT)
        memcpy(field, &(int64_t){(int64_t)number}, sizeof(int64_t));
    else
        memcpy(field, &number, sizeof number);
    return VF_OK;
}

static vf_status run_one(sweep *s, const char *value, vf_run_options options, vf_run_result **run)
{
    char setting[4400] = "";
    const vf_option *row = tunnel_option_of(s);
    *run = NULL;
    VF_TRY(row ? set_option(s, row, value) : VF_OK);
    vf_text_append(setting, sizeof setting, "%s=%s", s->result->key, value);
    s->settings[options.setting_count] = setting;
    options.settings = s->settings;
    options.setting_count += !row;
    return s->has_tunnel ? vf_tunnel(s->context, &s->tunnel, &options, run)
                         : vf_run(s->context, &options, run);
}

/* Every value is previewed in silence first, so that a bad one is refused before the long work. */
static vf_status check_values(sweep *s)
{
    vf_run_options options = s->run;
    vf_status status = VF_OK;
    options.preview = true;
    options.out_folder = NULL;
    for (size_t i = 0; i < s->value_count && status == VF_OK; i++) {
        vf_relay relay;
        vf_run_result *run = NULL;
        vf_relay_begin(s->context, &relay, "checking %.60s", s->values[i]);
        status = run_one(s, s->values[i], options, &run);
        vf_relay_end(s->context, &relay);
        vf_run_result_free(run);
        if (status == VF_BAD_INPUT || status == VF_NO_MEMORY)
            status = VF_FAIL(s->context, status, "with %.100s=%.100s: %s", s->result->key,
                             s->values[i], s->context->message);
    }
    return status;
}

static vf_status prepare(sweep *s, const char *vary, const vf_tunnel_options *tunnel,
                         const vf_run_options *run)
{
    vf_context *context = s->context;
    s->run = VF_RUN_OPTIONS;
    VF_TRY(run ? vf_options_copy(context, run, &s->run, sizeof s->run) : VF_OK);
    VF_TRY(tunnel ? vf_options_copy(context, tunnel, &s->tunnel, sizeof s->tunnel) : VF_OK);
    s->run.struct_size = sizeof s->run;
    s->tunnel.struct_size = sizeof s->tunnel;
    if (s->run.checkpoint_path || s->run.resume_path || s->run.preview)
        return VF_FAIL(context, VF_BAD_INPUT, "a sweep has no %s; run one value at a time for that",
                       s->run.preview ? "--preview" : "--checkpoint and no --resume");
    if (!(s->result = vf_arena_create(context, sizeof *s->result)))
        return VF_NO_MEMORY;
    VF_TRY(split(s, vary));
    VF_TRY(refuse_bare_numbers(s));
    s->settings =
        vf_arena_add(context, s->result, (s->run.setting_count + 1) * sizeof *s->settings);
    s->result->runs = s->runs =
        vf_arena_add(context, s->result, s->value_count * sizeof(vf_run_result *));
    s->result->values =
        vf_arena_copy(context, s->result, s->values, s->value_count * sizeof *s->values);
    if (!s->settings || !s->runs || !s->result->values)
        return VF_NO_MEMORY;
    for (size_t i = 0; i < s->run.setting_count; i++)
        s->settings[i] = s->run.settings[i];
    return vf_out_folder_claim_together(context, s->run.out_folder, &s->folder);
}

static vf_status run_all(sweep *s)
{
    vf_sweep_result *result = s->result;
    size_t diverged = 0;
    vf_kept_files kept = VF_KEEP_NOTHING;
    kept.case_path = s->run.case_path;
    VF_TRY(vf_context_agree(s->context, vf_out_folder_clear(s->context, &s->folder, kept)));
    for (size_t i = 0; i < s->value_count; i++) {
        const vf_path folder =
            vf_path_of(s->run.out_folder ? s->run.out_folder : "", "run_%zu", i + 1);
        vf_run_options options = s->run;
        vf_run_result *run = NULL;
        options.out_folder = options.out_folder ? folder.text : NULL;
        vf_note(s->context, "run %zu of %zu: %s=%s", i + 1, s->value_count, result->key,
                s->values[i]);
        const vf_status status = run_one(s, s->values[i], options, &run);
        if (run) {
            vf_arena_adopt(result, run);
            s->runs[result->count++] = run;
        }
        if (status != VF_DIVERGED || !run) {
            VF_TRY(status);
            continue;
        }
        vf_warnings warnings = {0};
        vf_warnings_add(&warnings, "with %.100s=%.100s, %.280s", result->key, s->values[i],
                        s->context->message);
        VF_TRY(vf_warnings_issue(s->context, &warnings, result, &result->warnings,
                                 &result->warning_count));
        diverged++;
    }
    return diverged ? VF_FAIL(s->context, VF_DIVERGED, "%zu of %zu runs diverged", diverged,
                              s->value_count)
                    : VF_OK;
}

static vf_status write_files(void *user)
{
    const sweep *s = user;
    return vf_sweep_report_write(s->context, s->run.out_folder, s->result);
}

/* It keeps the message of a failure. */
static vf_status conclude(sweep *s, vf_status status)
{
    vf_sweep_result *result = s->result;
    vf_warnings warnings = {0};
    for (size_t i = 1; i < result->count && s->has_tunnel && warnings.count == 0; i++)
        if (fabs(result->runs[i]->reference_area / result->runs[0]->reference_area - 1) >
                SAME_AREA &&
            s->tunnel.reference_area == 0)
            vf_warnings_add(&warnings, "each run's coefficients refer to its own frontal area; for "
                                       "a curve of them, give one --area");
    if (result->count < s->value_count)
        vf_warnings_add(&warnings, "the sweep stopped after %zu of its %zu runs", result->count,
                        s->value_count);
    VF_TRY(vf_warnings_issue(s->context, &warnings, result, &result->warnings,
                             &result->warning_count));
    VF_TRY(vf_sweep_tabulate(s->context, result));
    return vf_out_folder_conclude(s->context, &s->folder, status, write_files, s);
}

vf_status vf_sweep(vf_context *context, const char *vary, const vf_tunnel_options *tunnel,
                   const vf_run_options *run, vf_sweep_result **result)
{
    sweep s = {context, .has_tunnel = tunnel};
    vf_status status = vf_context_agree(context, prepare(&s, vary, tunnel, run));
    if (status == VF_OK)
        status = check_values(&s);
    if (status == VF_OK)
        status = run_all(&s);
    if (s.result && s.result->count > 0)
        status = conclude(&s, status);
    *result = s.result && s.result->table ? s.result : NULL;
    if (!*result)
        vf_arena_free(s.result);
    vf_out_folder_release(&s.folder);
    return status;
}

void vf_sweep_result_free(vf_sweep_result *result)
{
    vf_arena_free(result);
}

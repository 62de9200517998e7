/* For tests of `voxflow run` and `tunnel`. */
#ifndef VF_TESTS_FLOWS_H
#define VF_TESTS_FLOWS_H

#include "support/support.h"

#define ON_ONE_CORE "--backend cpu --threads 1 --json"

static inline void case_write(const char *text)
{
    file_write("case.yaml", text, strlen(text));
}

/* Runs a case, with more words for the command, and requires success. */
static inline outcome run_case(const char *text, const char *words)
{
    case_write(text);
    const outcome run = shell("voxflow run case.yaml " ON_ONE_CORE " %s", words);
    if (run.status != 0)
        fail_msg("exit %d: %s", run.status, run.err);
    return run;
}

/* `statistic` is "last", "mean" and so on. */
static inline double series_at(outcome run, const char *name, const char *statistic)
{
    const json_t *value = json_object_get(json_object_get(json_at(run, "series"), name), statistic);
    if (!json_is_number(value))
        fail_msg("no %s of %s: %s", statistic, name, run.err);
    return json_number_value(value);
}

static inline double last_of(outcome run, const char *name)
{
    return series_at(run, name, "last");
}

static inline double item_at(outcome run, const char *path, size_t index)
{
    const json_t *value = json_array_get(json_at(run, path), index);
    assert_true(json_is_number(value));
    return json_number_value(value);
}

static inline const char *text_at(outcome run, const char *path)
{
    return json_string_value(json_at(run, path));
}

#endif

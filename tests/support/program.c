/* Runs the voxflow program as a user's script would. */
#include "support/support.h"

#include <sys/wait.h>

static void read_text(const char *path, char *text, size_t capacity)
{
    FILE *file = fopen(path, "re");
    assert_non_null(file);
    text[fread(text, 1, capacity - 1, file)] = '\0';
    fclose(file);
}

outcome shell(const char *format, ...)
{
    static char out[1 << 20], err[1 << 16];
    static json_t *json;
    char command[2048], script[4096];
    va_list values;
    va_start(values, format);
    vsnprintf(command, sizeof command, format, values);
    va_end(values);
    snprintf(script, sizeof script, "PATH=$(dirname '%s'):$PATH; (%s) >.out 2>.err", PROGRAM,
             command);
    const int status = system(script);
    read_text(".out", out, sizeof out);
    read_text(".err", err, sizeof err);
    json_decref(json);
    json = json_loads(out, 0, NULL);
    if (strstr(err, "Sanitizer") || strstr(err, "runtime error"))
        fail_msg("%s: %s", command, err);
    return (outcome){WEXITSTATUS(status), out, err, json};
}

json_t *json_at(outcome run, const char *path)
{
    json_t *at = run.json;
    for (const char *rest = path; at && *rest; rest += *rest == '.') {
        char key[64];
        snprintf(key, sizeof key, "%.*s", (int)strcspn(rest, "."), rest);
        rest += strlen(key);
        at = json_is_array(at) ? json_array_get(at, strtoul(key, NULL, 10))
                               : json_object_get(at, key);
    }
    if (!at)
        fail_msg("no %s in the output (exit %d): %s%s", path, run.status, run.out, run.err);
    return at;
}

double number_at(outcome run, const char *path)
{
    assert_true(json_is_number(json_at(run, path)));
    return json_number_value(json_at(run, path));
}

void check_refusal(const char *command, int status, const char *message)
{
    const outcome run = shell("%s", command);
    if (run.status != status || run.out[0] || !strstr(run.err, message))
        fail_msg("%s: expected exit %d and \"%s\", got exit %d: %s%s", command, status, message,
                 run.status, run.out, run.err);
}

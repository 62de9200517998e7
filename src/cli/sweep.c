/* The sweeps of `run` and `tunnel`. */
#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

static int wider(int width, const char *text)
{
    return (int)strlen(text) > width ? (int)strlen(text) : width;
}

static void print_table(const vf_sweep_result *result)
{
    enum { NUMBER = 11, GAP = 2 };
    int first = wider(0, cli_shown(result->key).text);
    for (size_t row = 0; row < result->count; row++)
        first = wider(first, cli_shown(result->values[row]).text);
    for (int line = 0; line < 2; line++) {
        printf("%-*s", first, line ? "" : cli_shown(result->key).text);
        for (size_t column = 0; column < result->headline_count; column++)
            printf("%*s", GAP + wider(NUMBER, result->columns[column]),
                   (line ? result->units : result->columns)[column]);
        putchar('\n');
    }
    for (size_t row = 0; row < result->count; row++) {
        const vf_run_result *run = result->runs[row];
        printf("%-*s", first, cli_shown(result->values[row]).text);
        for (size_t column = 0; column < result->headline_count; column++)
            cli_print_number(GAP + wider(NUMBER, result->columns[column]), "%.5g",
                             result->table[row * result->column_count + column]);
        printf("  %s%s%s\n", run->outcome, run->warning_count ? ", with warnings" : "",
               run->tunnel && run->tunnel->caveat ? ", unvalidated" : "");
    }
}

int cli_sweep(const cli_call *call, const char *vary, const vf_tunnel_options *tunnel,
              const vf_run_options *run)
{
    vf_sweep_result *result = NULL;
    const vf_status status = vf_sweep(call->context, vary, tunnel, run, &result);
    cli_console_clear();
    if (result && call->json) {
        cli_print_json(vf_sweep_result_json(result));
    } else if (result) {
        print_table(result);
        if (!run->out_folder)
            puts("\n--out DIR saves the whole table, its plots and each run's report.");
    }
    vf_sweep_result_free(result);
    return cli_finish(call->context, status);
}

/* voxflow selftest */
#include "cli/cli.h"

#include <stdio.h>

static void print_result(const vf_selftest_result *result)
{
    for (size_t i = 0; i < result->count; i++) {
        const vf_selftest_entry *entry = result->entries[i];
        if (i == 0 || entry->device != result->entries[i - 1]->device)
            printf("%s: %s\n", entry->backend, entry->device);
        printf("  %-6s %s  %-40s error %.1e, limit %.1e\n", entry->passed ? "ok" : "FAILED",
               vf_precision_name(entry->precision), entry->check, entry->error, entry->limit);
    }
    printf("%zu passed, %zu failed\n", result->count - result->failed, result->failed);
}

int cli_selftest(cli_call *call)
{
    const cli_syntax syntax = {
        .usage = "selftest [options]",
        .description =
            "Holds every device that works, in each precision, to the reference back end\n"
            "and to analytic flows. --backend and --device narrow it.",
        .examples = "  voxflow selftest\n  voxflow selftest --backend cuda\n",
        .computes = true};
    if (!cli_parse(call, &syntax))
        return cli_parse_exit(call);
    vf_selftest_result *result = NULL;
    const vf_status status = vf_selftest(call->context, &result);
    cli_console_clear();
    if (result && call->json)
        cli_print_json(vf_selftest_result_json(result));
    else if (result)
        print_result(result);
    vf_selftest_result_free(result);
    return cli_finish(call->context, status);
}

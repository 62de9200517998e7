/* voxflow devices */
#include "cli/cli.h"

#include <stdio.h>

static void print_result(const vf_devices_result *result)
{
    puts("--backend  --device");
    for (size_t i = 0; i < result->count; i++) {
        const vf_device_entry *entry = result->entries[i];
        if (entry->problem)
            printf("%-10s %-9s %s\n", entry->backend, "-", entry->problem);
        else
            printf("%-10s %-9d %s, %.1f GB\n", entry->backend, entry->index, entry->name,
                   1e-9 * (double)entry->memory_bytes);
    }
}

int cli_devices(cli_call *call)
{
    const cli_syntax syntax = {
        .usage = "devices [options]",
        .description = "Lists the devices that work, and why the other back ends do not.",
        .examples = "  voxflow devices\n",
        .computes = true};
    if (!cli_parse(call, &syntax))
        return cli_parse_exit(call);
    vf_devices_result *result = NULL;
    const vf_status status = vf_devices(call->context, &result);
    if (result && call->json)
        cli_print_json(vf_devices_result_json(result));
    else if (result)
        print_result(result);
    vf_devices_result_free(result);
    return cli_finish(call->context, status);
}

/* voxflow devices */
#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

static void print_device(const vf_device_entry *entry)
{
    printf("%-10s %-9d %s\n%21s", entry->backend, entry->index, entry->name, "");
    printf("%s, ", !entry->is_gpu              ? "processor"
                   : entry->shares_host_memory ? "integrated GPU"
                                               : "discrete GPU");
    if (entry->compute_units)
        printf("%d %.*s, ", entry->compute_units,
               (int)strlen(entry->unit_name) - (entry->compute_units == 1), entry->unit_name);
    if (entry->simd_width)
        printf("%s width %d, ", entry->is_gpu ? "subgroup" : "SIMD", entry->simd_width);
    if (entry->clock_mhz > 0)
        printf("%.2f GHz, ", 1e-3 * entry->clock_mhz);
    printf("%.1f GB%s, %s, %s\n", 1e-9 * (double)entry->memory_bytes,
           entry->shares_host_memory ? " of host memory" : "", entry->has_f64 ? "f64" : "no f64",
           entry->has_f16 ? "f16" : "no f16");
    if (entry->only_on_request)
        printf("%21sonly on request: %s\n", "", entry->only_on_request);
}

static void print_result(const vf_devices_result *result)
{
    puts("--backend  --device");
    for (size_t i = 0; i < result->count; i++) {
        const vf_device_entry *entry = result->entries[i];
        if (entry->problem)
            printf("%-10s %-9s %s\n", entry->backend, "-", entry->problem);
        else
            print_device(entry);
    }
    if (result->mpi_problem)
        printf("\nMPI is not available: %s\n", result->mpi_problem);
}

int cli_devices(cli_call *call)
{
    const cli_syntax syntax = {
        .usage = "devices [options]",
        .description = "Lists the devices that work, and why the other back ends do not.\n"
                       "--backend and --device narrow it.",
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

/* voxflow bench */
#include "cli/cli.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void print_result(const vf_bench_result *result)
{
    const vf_bench_entry *first = result->entries[0];
    printf("%s, %" PRId64 " x %" PRId64 " x %" PRId64 ", %s: %" PRId64
           " fluid cells of %.1f bytes\n\n",
           first->case_name, first->size[0], first->size[1], first->size[2],
           vf_precision_name(first->precision), first->cells, first->bytes_per_cell);
    puts("back end     MFLUPS  spread  ceiling GB/s  share of limit  device");
    for (size_t i = 0; i < result->count; i++) {
        const vf_bench_entry *entry = result->entries[i];
        printf("%-9s %9.1f %6.1f%% %13.1f %15.3f  %s\n", entry->backend, entry->mflups,
               100 * (entry->mflups_high - entry->mflups_low) / entry->mflups, entry->ceiling_gbs,
               entry->share_of_limit, entry->device);
    }
}

int cli_bench(cli_call *call)
{
    vf_open_options file = VF_OPEN_OPTIONS;
    vf_bench_options options = VF_BENCH_OPTIONS;
    const char *name = "pack";
    cli_ranges pore = {0};
    const cli_flag flags[] = {
        {"--case", "pack|open|IMAGE", "spheres (default), an empty box, or a file", cli_text,
         &name},
        {"--size", "N", "side of the box (default: GPU 448, CPU 200)", cli_size, file.size},
        {"--pore", "VALUES", "the pore values of an IMAGE", cli_values, &pore},
        {"--precision", "f32|f64", "default f32", cli_precision, &options.precision},
        {"--seconds", "S", "time to spend on each figure (default 1)", cli_positive,
         &options.seconds},
        {0}};
    const cli_syntax syntax = {
        .usage = "bench [options]",
        .description =
            "Times the Navier-Stokes step in millions of fluid-cell updates a second, and\n"
            "compares it with what the memory's bandwidth allows. --backend also takes\n"
            "a list, or all.",
        .examples = "  voxflow bench --case pack --size 448\n"
                    "  voxflow bench --case berea.tif --pore 0 --backend cuda,cpu\n",
        .flags = flags,
        .computes = true};
    if (!cli_parse(call, &syntax))
        return cli_parse_exit(call);
    options.pore = pore.ranges;
    options.pore_count = pore.count;

    vf_status status = VF_OK;
    if (strcmp(name, "pack") != 0 && strcmp(name, "open") != 0) {
        options.geometry = VF_BENCH_IMAGE;
        status = vf_image_open(call->context, name, &file, &options.image);
    } else if (file.size[0] == file.size[1] && file.size[0] == file.size[2]) {
        options.geometry = strcmp(name, "pack") == 0 ? VF_BENCH_PACK : VF_BENCH_OPEN;
        options.size = file.size[0];
    } else {
        cli_complain("the %s case is a cube; give one number to --size", name);
        return cli_parse_exit(call);
    }
    vf_bench_result *result = NULL;
    if (status == VF_OK)
        status = vf_bench(call->context, &options, &result);
    cli_console_clear();
    if (result && call->json)
        cli_print_json(vf_bench_result_json(result));
    else if (result)
        print_result(result);
    vf_bench_result_free(result);
    vf_image_free(options.image);
    return cli_finish(call->context, status);
}

/* voxflow bench */
#include "cli/cli.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static void print_entries(const vf_bench_result *result)
{
    for (size_t i = 0; i < result->count; i++) {
        const vf_bench_entry *entry = result->entries[i];
        if (i == 0 || entry->precision != result->entries[i - 1]->precision)
            printf("%s%s, %" PRId64 " x %" PRId64 " x %" PRId64 ", %s: %" PRId64
                   " %s cells of %.1f bytes\n"
                   "back end     MFLUPS  spread  ceiling GB/s  share of limit  to CUDA  device\n",
                   i ? "\n" : "", entry->case_name, entry->size[0], entry->size[1], entry->size[2],
                   vf_precision_name(entry->precision), entry->cells,
                   entry->two_fluids ? "two-fluid"
                   : entry->heat     ? "heated"
                                     : "fluid",
                   entry->bytes_per_cell);
        printf("%-9s %9.1f %6.1f%% %13.1f %15.3f", entry->backend, entry->mflups,
               100 * (entry->mflups_high - entry->mflups_low) / entry->mflups, entry->ceiling_gbs,
               entry->share_of_limit);
        cli_print_number(9, "%.3f", entry->ratio_to_cuda);
        printf("  %s\n", entry->device);
    }
}

static void print_halos(const vf_bench_result *result)
{
    for (size_t i = 0; i < result->count; i++) {
        const vf_bench_entry *entry = result->entries[i];
        const vf_bench_halo *halo = entry->halo;
        if (!halo)
            continue;
        if (i == 0 || entry->precision != result->entries[i - 1]->precision) {
            printf("\nµs a step in %s, with %.3g MB of halo on each of %d rank%s",
                   vf_precision_name(entry->precision), 1e-6 * (double)halo->bytes, entry->ranks,
                   entry->ranks > 1 ? "s" : "");
            if (entry->ranks_per_gpu > 1)
                printf(", %d to a GPU", entry->ranks_per_gpu);
            printf("%s\nback end      step  interior  boundary   packing  transfer   waiting    "
                   "launch  of plain  path\n",
                   halo->through_mpi ? "" : ", copied without MPI");
        }
        const double parts[] = {halo->step,
                                halo->interior,
                                halo->boundary,
                                halo->packing,
                                halo->copies + halo->messages,
                                halo->waiting,
                                halo->launch};
        printf("%-9s", entry->backend);
        for (size_t part = 0; part < CLI_COUNT(parts); part++)
            printf("%9.1f ", 1e6 * parts[part]);
        cli_print_number(9, "%.3f", entry->mflups / halo->plain_mflups);
        printf("  %s\n", halo->path);
    }
}

static void print_launch_sweep(const vf_bench_result *result)
{
    for (size_t i = 0; i < result->count; i++) {
        const vf_bench_entry *tuned = result->entries[i];
        if (!isfinite(tuned->share_of_best_launch))
            continue;
        printf("\n%s, %s: the settings in use (*) reach %.3f of the best\n"
               " block  repeat  even MFLUPS   odd MFLUPS       MFLUPS\n",
               tuned->backend, vf_precision_name(tuned->precision), tuned->share_of_best_launch);
        for (size_t j = 0; j < result->launch_sweep_count; j++) {
            const vf_bench_launch_entry *entry = result->launch_sweep[j];
            if (entry->precision != tuned->precision || strcmp(entry->backend, tuned->backend) != 0)
                continue;
            const vf_bench_launch *launch = &entry->launch;
            printf("%6d %7d %12.1f%c%12.1f%c%12.1f\n", launch->block, launch->repeat,
                   entry->even_mflups,
                   memcmp(launch, &tuned->even_launch, sizeof *launch) ? ' ' : '*',
                   entry->odd_mflups,
                   memcmp(launch, &tuned->odd_launch, sizeof *launch) ? ' ' : '*', entry->mflups);
        }
    }
}

static void print_size_sweep(const vf_bench_result *result)
{
    if (result->size_sweep_count)
        puts("\n  side  precision  back end     MFLUPS  µs a step  to CUDA");
    for (size_t i = 0; i < result->size_sweep_count; i++) {
        const vf_bench_entry *entry = result->size_sweep[i];
        printf("%6" PRId64 "  %-10s %-9s %9.1f %10.1f", entry->size[0],
               vf_precision_name(entry->precision), entry->backend, entry->mflups,
               (double)entry->cells / entry->mflups);
        cli_print_number(9, "%.3f", entry->ratio_to_cuda);
        putchar('\n');
    }
}

static void print_result(const vf_bench_result *result)
{
    print_entries(result);
    print_halos(result);
    print_launch_sweep(result);
    print_size_sweep(result);
}

static bool is_built_in(const char *name)
{
    return strcmp(name, "pack") == 0 || strcmp(name, "open") == 0;
}

static vf_status choose_case(vf_context *context, const char *name, const vf_open_options *file,
                             vf_bench_options *options)
{
    if (!is_built_in(name)) {
        options->geometry = VF_BENCH_IMAGE;
        return vf_image_open(context, name, file, &options->image);
    }
    options->geometry = strcmp(name, "pack") == 0 ? VF_BENCH_PACK : VF_BENCH_OPEN;
    memcpy(options->size, file->size, sizeof options->size);
    return VF_OK;
}

int cli_bench(cli_call *call)
{
    vf_open_options file = VF_OPEN_OPTIONS;
    vf_bench_options options = VF_BENCH_OPTIONS;
    const char *name = "pack";
    vf_sample_options sample = VF_SAMPLE_OPTIONS;
    int precision = 0, sweep = 0;
    const cli_flag flags[] = {
        {"--case", "pack|open|IMAGE", "spheres (default), an empty box, or a file", cli_text,
         &name},
        {"--size", "N", "side of the box (default 200; large GPU 448)", cli_size, file.size},
        {"--precision", "f32|f64|f16|all", "default f32; all is f32 and f64", cli_choice,
         &precision},
        {"--sweep", "none|launch|size|all", "also vary launch settings, or sizes from 32",
         cli_choice, &sweep},
        {"--two-fluids", NULL, "time the step of `voxflow flood`", cli_switch, &options.two_fluids},
        {"--heat", NULL, "time the step with heat and buoyancy", cli_switch, &options.heat},
        {"--halo", NULL, "send periodic faces through the halo path", cli_switch, &options.halo},
        {"--out", "DIR", "write bench.json and bench.html there", cli_text, &options.out_folder},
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
                    "  voxflow bench --backend all --precision all --sweep all --out study\n"
                    "  voxflow bench --case berea.tif --pore 0 --backend cuda,cpu\n"
                    "  mpirun -n 1 voxflow bench --halo --backend cuda,openacc,opencl\n",
        .study = "bench",
        .structs = {CLI_STRUCT(vf_sample_options, sample), CLI_STRUCT(vf_bench_options, options)},
        .flags = flags,
        .flags_before = "--pore",
        .computes = true};
    const char *image_flag = cli_study_first_flag(call, "bench");
    if (!cli_parse(call, &syntax))
        return cli_parse_exit(call);
    if (image_flag && is_built_in(name))
        cli_warn("%s is ignored with --case %s; it is for --case IMAGE", image_flag, name);

    options.both_precisions = precision == 3;
    options.precision = options.both_precisions ? VF_PRECISION_F32 : VF_PRECISION_F32 + precision;
    options.sweep_launch = sweep & 1;
    options.sweep_size = sweep & 2;

    vf_status status =
        vf_context_agree(call->context, choose_case(call->context, name, &file, &options));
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

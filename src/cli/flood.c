/* voxflow flood */
#include "cli/cli.h"

#include <stdio.h>

static void end_row(const vf_flood_point *point)
{
    printf("%12.0e%s\n", point->mass_error, point->converged ? "" : "  not settled");
}

static void print_capillary(const vf_flood_result *result)
{
    puts("  Pc (kPa)      Sw      steps  mass error");
    for (size_t i = 0; i < result->count; i++) {
        const vf_flood_point *point = result->points[i];
        printf("%10.4g%8.3f%11lld", 1e-3 * point->pc, point->sw, (long long)point->steps);
        end_row(point);
    }
}

static void print_steady(const vf_flood_result *result)
{
    puts("    Sw     krw       ±     krn       ±  Pc (kPa)        Ca      steps  mass error");
    for (size_t i = 0; i < result->count; i++) {
        const vf_flood_point *point = result->points[i];
        printf("%6.3f%8.3f", point->sw, point->krw);
        cli_print_number(8, "%.3f", point->krw_error);
        printf("%8.3f", point->krn);
        cli_print_number(8, "%.3f", point->krn_error);
        cli_print_number(10, "%.3g", 1e-3 * point->pc);
        printf("%10.1e%11lld", point->capillary_number, (long long)point->steps);
        end_row(point);
    }
    printf("\nkr is over k = %.4g mD; ± tells how far the flow had settled, not the grid's error\n",
           result->k_mD);
}

static void print_displacement(const vf_flood_result *result)
{
    puts("pore volumes  time (s)      Sw  drop (kPa)  recovery  mass error");
    for (size_t i = 0; i < result->count; i++) {
        const vf_flood_point *point = result->points[i];
        if (i % 5 != 4 && i + 1 < result->count)
            continue;
        printf("%12.3f%10.3g%8.3f%12.3g%10.3f", point->pore_volumes, point->time, point->sw,
               1e-3 * point->pressure_drop, point->recovery);
        end_row(point);
    }
    if (isfinite(result->breakthrough))
        printf("\nbreakthrough after %.3g pore volumes\n", result->breakthrough);
    else
        puts("\nno breakthrough yet");
    if (isfinite(result->trapped))
        printf("trapped at the end: a saturation of %.3f has no path to the outlet\n",
               result->trapped);
}

static void print_result(const vf_flood_result *result)
{
    static void (*const printers[])(const vf_flood_result *) = {print_capillary, print_steady,
                                                                print_displacement};
    const vf_flood_options *options = result->options;
    cli_print_heading(result->image, result->size, result->sample);
    printf("along %c at %g mN/m and %g°%s, porosity %.4f", 'x' + __builtin_ctz(options->axis),
           1e3 * options->tension, options->angle,
           options->angle_count ? " or a label's own angle" : "", result->porosity);
    cli_print_sample(result->sample);
    putchar('\n');
    printers[options->protocol](result);
    putchar('\n');
    cli_print_device(result->total_seconds, options->precision, result->backend, result->device,
                     result->ranks);
}

int cli_flood(cli_call *call)
{
    vf_open_options file = VF_OPEN_OPTIONS;
    vf_sample_options sample = VF_SAMPLE_OPTIONS;
    vf_flood_options options = VF_FLOOD_OPTIONS;
    const cli_syntax syntax = {
        .usage = "flood IMAGE --pore VALUES --voxel LENGTH --protocol NAME [options]",
        .description =
            "Moves two fluids through a sample, with their viscosities, tension and contact\n"
            "angles: for capillary pressure, relative permeability, or a displacement. It takes\n"
            "minutes on a GPU, where `voxflow drain` takes seconds.",
        .examples =
            "  voxflow flood berea.tif --pore 0 --voxel 5.345um --resample 2 --protocol steady\n"
            "  voxflow flood rock.tif --pore 0 --voxel 3um --protocol displace --angle 40\n",
        .study = "flood",
        .structs = {CLI_STRUCT(vf_open_options, file), CLI_STRUCT(vf_sample_options, sample),
                    CLI_STRUCT(vf_flood_options, options)},
        .operand_name = "IMAGE",
        .computes = true};
    if (!cli_parse(call, &syntax))
        return cli_parse_exit(call);
    vf_image *image = NULL;
    vf_flood_result *result = NULL;
    vf_status status = cli_open_image(call, &file, &image);
    if (status == VF_OK)
        status = vf_flood(call->context, image, &options, &result);
    cli_console_clear();
    if (result && call->json)
        cli_print_json(vf_flood_result_json(result));
    else if (result && result->count > 0)
        print_result(result);
    vf_flood_result_free(result);
    vf_image_free(image);
    return cli_finish(call->context, status);
}

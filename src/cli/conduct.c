/* voxflow conduct */
#include "cli/cli.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static void print_phases(const vf_conduct_result *result)
{
    printf("\n%12s%10s  stored values\n", "conductivity", "share");
    for (size_t i = 0; i < result->phase_count; i++) {
        const vf_conducting_phase *phase = result->phases[i];
        printf("%12g%10.4f  ", phase->conductivity, phase->share);
        for (const vf_value_range *range = phase->values;
             range < phase->values + phase->value_count; range++) {
            printf("%s%.9g", range > phase->values ? "," : "", range->low);
            if (range->high != range->low)
                printf(":%.9g", range->high);
        }
        putchar('\n');
    }
    printf("%12d%10.4f  all others\n", 0, 1 - result->porosity);
}

static void print_axes(const vf_conduct_result *result)
{
    const bool has_factors = result->phase_count == 1;
    printf("\n%18s%s%11s%12s  solver\n", "effective", has_factors ? "   formation  tortuosity" : "",
           "connected", "");
    printf("axis%14s%s%11s%12s  error\n", "conductivity",
           has_factors ? "      factor      factor" : "", "share", "iterations");
    for (int i = 0; i < 3; i++) {
        const vf_conduct_axis *axis = result->axis[i];
        if (!axis)
            continue;
        printf("%-4c", 'x' + i);
        cli_print_number(14, "%.5g", axis->effective);
        if (has_factors) {
            cli_print_number(12, "%.5g", axis->formation_factor);
            cli_print_number(12, "%.5g", axis->tortuosity_factor);
        }
        printf("%11.4f%12" PRId64 "  ", axis->connected_porosity, axis->iterations);
        if (axis->connected_porosity == 0)
            puts("no connected path");
        else if (axis->error_estimate < 1)
            printf("%.2g%%%s\n", 100 * axis->error_estimate,
                   axis->converged ? "" : ", not converged");
        else
            puts("not converged");
    }
}

static void print_result(const vf_conduct_result *result)
{
    printf("%s: %" PRId64 " x %" PRId64 " x %" PRId64 " voxels, %s, %s sides\n",
           cli_shown(result->image).text, result->size[0], result->size[1], result->size[2],
           result->options->ends == VF_ENDS_MIRROR ? "fixed potential at the ends"
                                                   : "periodic ends",
           result->options->sides == VF_SIDES_PERIODIC ? "periodic" : "sealed");
    printf("%s %.4f", result->options->phase_count ? "conducting share" : "porosity",
           result->porosity);
    cli_print_sample(result->sample);
    if (result->options->phase_count)
        print_phases(result);
    print_axes(result);
    if (result->has_tensor) {
        puts("\ntensor: rows are the flux, columns the gradient");
        cli_print_tensor(result->tensor);
    }
    cli_print_device(result->total_seconds, result->precision, result->backend, result->device,
                     result->ranks);
}

static vf_status solve_one(const cli_call *call, const vf_open_options *file,
                           const vf_conduct_options *options)
{
    vf_image *image = NULL;
    vf_conduct_result *result = NULL;
    vf_status status = cli_open_image(call, file, &image);
    if (status == VF_OK)
        status = vf_conduct(call->context, image, options, &result);
    cli_console_clear();
    if (result && call->json)
        cli_print_json(vf_conduct_result_json(result));
    else if (result)
        print_result(result);
    vf_conduct_result_free(result);
    vf_image_free(image);
    return status;
}

int cli_conduct(cli_call *call)
{
    vf_open_options file = VF_OPEN_OPTIONS;
    vf_sample_options sample = VF_SAMPLE_OPTIONS;
    vf_conduct_options options = VF_CONDUCT_OPTIONS;
    bool batch = false;
    const cli_flag flags[] = {
        {"--batch", NULL, "treat one image as a list of one", cli_switch, &batch}, {0}};
    const cli_syntax syntax = {
        .usage = "conduct IMAGE... (--pore VALUES | --phase VALUES=SIGMA...) [options]",
        .description =
            "Finds the effective conductivity of an image, for electric current, heat or\n"
            "diffusion. With one phase, it also gives the formation factor and the tortuosity\n"
            "factor. Values that are not listed insulate. Several images give a table, and\n"
            "`voxflow rev --conduct` solves sub-cubes.",
        .examples = "  voxflow conduct berea.tif --pore 0 --out berea\n"
                    "  voxflow conduct electrode.tiff --phase 85=0.1 --phase 170=100 --axis z\n"
                    "  voxflow conduct cell.npy --pore 0 --ends periodic --sides periodic\n",
        .study = "conduct",
        .structs = {CLI_STRUCT(vf_open_options, file), CLI_STRUCT(vf_sample_options, sample),
                    CLI_STRUCT(vf_conduct_options, options)},
        .flags = flags,
        .flags_before = "--checkpoint",
        .operand_name = "IMAGE",
        .takes_many = true,
        .computes = true};
    if (!cli_parse(call, &syntax))
        return cli_parse_exit(call);
    if (!batch && call->operand_count == 1)
        return cli_finish(call->context, solve_one(call, &file, &options));
    vf_batch_result *result = NULL;
    const vf_status status = vf_conduct_batch(call->context, call->operands, call->operand_count,
                                              &file, &options, &result);
    return cli_batch_finish(call, status, result, cli_print_batch);
}

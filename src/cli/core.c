/* voxflow core */
#include "cli/cli.h"

#include <stdio.h>

static void print_figure(const char *name, const char *format, double value, const char *unit)
{
    printf("%-34s", name);
    cli_print_number(10, format, value);
    printf("%s\n", isfinite(value) ? unit : "");
}

static void print_result(const vf_core_result *result, const vf_core_options *options)
{
    printf("%s: porosity %.4f, connected %.4f\n\n", cli_shown(result->image).text, result->porosity,
           result->connected_porosity);
    printf("%49s%13s%13s\naxis     k (mD)   low (mD)  high (mD)      factor     exponent  radius "
           "(µm)\n",
           "formation", "cementation", "critical");
    for (int i = 0; i < 3; i++) {
        const vf_core_axis *axis = result->axis[i];
        if (!axis)
            continue;
        printf("%-4c", 'x' + i);
        cli_print_number(11, "%.5g", axis->k_mD);
        cli_print_number(11, "%.5g", axis->k_low_mD);
        cli_print_number(11, "%.5g", axis->k_high_mD);
        cli_print_number(12, "%.4g", axis->formation_factor);
        cli_print_number(13, "%.2f", axis->cementation_exponent);
        cli_print_number(13, "%.3g", 1e6 * axis->critical_radius_m);
        putchar('\n');
    }
    puts("low and high allow for the grid, the segmentation and the side walls\n");
    const char *caveat =
        options->trapping == VF_TRAPPING_ON ? ", an upper estimate" : ", with no trapping";
    print_figure("median pore radius", "%.3g", 1e6 * result->median_radius_m, " µm");
    printf("along %c:\n", 'x' + result->drainage_axis);
    print_figure("representative side", "%.3g", 1e3 * result->rev_side_m, " mm");
    print_figure("breakthrough pressure", "%.4g", 1e-3 * result->breakthrough_pc, " kPa");
    print_figure("residual wetting saturation", "%.3f", result->residual_wetting, caveat);
    print_figure("residual non-wetting saturation", "%.3f", result->residual_non_wetting, caveat);
    printf("\n%.1f s; the curves, and how far to trust each figure, are in %s/report.html\n",
           result->total_seconds, cli_shown(options->out_folder).text);
}

int cli_core(cli_call *call)
{
    vf_open_options file = VF_OPEN_OPTIONS;
    vf_sample_options sample = VF_SAMPLE_OPTIONS;
    vf_core_options options = VF_CORE_OPTIONS;
    const cli_syntax syntax = {
        .usage = "core IMAGE --pore VALUES --voxel LENGTH --out DIR [options]",
        .description =
            "Takes a scan to one report: porosity, pore sizes, permeability with its range and\n"
            "tensor, formation factor, representative volume, capillary pressure, relative\n"
            "permeability and resistivity index. If it is interrupted, run it again, and it goes\n"
            "on after the last part that it finished.",
        .examples = "  voxflow core berea.tif --pore 0 --voxel 5.345um --out berea\n"
                    "  voxflow core plug.tif --pore dark --voxel 6um --cylinder z --out plug\n",
        .study = "core",
        .structs = {CLI_STRUCT(vf_open_options, file), CLI_STRUCT(vf_sample_options, sample),
                    CLI_STRUCT(vf_core_options, options)},
        .operand_name = "IMAGE",
        .computes = true};
    if (!cli_parse(call, &syntax))
        return cli_parse_exit(call);
    vf_image *image = NULL;
    vf_core_result *result = NULL;
    vf_status status = cli_open_image(call, &file, &image);
    if (status == VF_OK)
        status = vf_core(call->context, image, &options, &result);
    cli_console_clear();
    if (result && call->json)
        cli_print_json(vf_core_result_json(result));
    else if (result)
        print_result(result, &options);
    vf_core_result_free(result);
    vf_image_free(image);
    return cli_finish(call->context, status);
}

/* voxflow pores */
#include "cli/cli.h"

#include <inttypes.h>
#include <stdio.h>

static void print_area(double voxel2, double m2)
{
    printf("%.5g voxel²", voxel2);
    if (isfinite(m2))
        printf(" (%.4g mm²)", 1e6 * m2);
}

static void print_result(const vf_pores_result *result)
{
    cli_print_heading(result->image, result->size, result->sample);
    printf("porosity %.4f", result->porosity);
    cli_print_sample(result->sample);
    printf("  connected %.4f, isolated %.4f, of which closed %.4f\nsurface ",
           result->connected_porosity, result->isolated_porosity, result->closed_porosity);
    print_area(result->surface, result->surface_m2);
    if (isfinite(result->voxel_size))
        printf(", or %.4g mm² for each mm³ of sample\n", 1e-3 * result->specific_surface_per_m);
    else
        printf(", or %.4g for each voxel of sample\n", result->specific_surface);
    for (size_t i = 0; i < result->contact_count && result->contact_count > 1; i++) {
        const vf_label_contact *contact = result->contacts[i];
        printf("  between %.9g and %.9g: ", contact->values[0], contact->values[1]);
        print_area(contact->area, contact->area_m2);
        putchar('\n');
    }
    printf("Euler number %" PRId64 " (%" PRId64 " if pores also join through edges and corners)\n"
           "median pore radius %s\n\naxis  connected porosity  critical radius\n",
           result->euler, result->euler_by_corners,
           cli_text_of_radius(result->median_radius, result->voxel_size).text);
    for (int i = 0; i < 3; i++) {
        const vf_pores_axis *axis = result->axis[i];
        if (axis)
            printf("%-4c%20.4f  %s\n", 'x' + i, axis->connected_porosity,
                   axis->critical_radius > 0
                       ? cli_text_of_radius(axis->critical_radius, result->voxel_size).text
                       : "no connected path");
    }
    printf("\n%.2f s on %d thread%s\n", result->total_seconds, result->threads,
           result->threads > 1 ? "s" : "");
}

int cli_pores(cli_call *call)
{
    vf_open_options file = VF_OPEN_OPTIONS;
    vf_sample_options sample = VF_SAMPLE_OPTIONS;
    vf_pores_options options = VF_PORES_OPTIONS;
    const cli_syntax syntax = {
        .usage = "pores IMAGE --pore VALUES [options]",
        .description =
            "Measures the porosity, the surface, the Euler number, the pore sizes and the\n"
            "critical radius along each axis. --json and --out also give the size\n"
            "distribution and the porosity of each layer.",
        .examples = "  voxflow pores berea.tif --pore 0 --voxel 5.345um --out pores\n"
                    "  voxflow pores scan.tif --pore dark --denoise --cylinder z\n",
        .study = "pores",
        .structs = {CLI_STRUCT(vf_open_options, file), CLI_STRUCT(vf_sample_options, sample),
                    CLI_STRUCT(vf_pores_options, options)},
        .operand_name = "IMAGE"};
    if (!cli_parse(call, &syntax))
        return cli_parse_exit(call);
    vf_image *image = NULL;
    vf_pores_result *result = NULL;
    vf_status status = vf_image_open(call->context, call->operands[0], &file, &image);
    if (status == VF_OK)
        status = vf_pores(call->context, image, &options, &result);
    cli_console_clear();
    if (result && call->json)
        cli_print_json(vf_pores_result_json(result));
    else if (result)
        print_result(result);
    vf_pores_result_free(result);
    vf_image_free(image);
    return cli_finish(call->context, status);
}

/* voxflow disperse */
#include "cli/cli.h"

#include <stdio.h>

static void print_result(const vf_disperse_result *result)
{
    const vf_disperse_options *options = result->options;
    cli_print_heading(result->image, result->size, result->sample);
    printf("along %c, porosity %.4f", 'x' + __builtin_ctz(options->axis), result->porosity);
    cli_print_sample(result->sample);
    puts("\n        Pe      D/Dm         ±    fitted     D (m²/s)   speed (m/s)  mass error");
    for (size_t i = 0; i < result->count; i++) {
        const vf_disperse_point *point = result->points[i];
        printf("%10.4g", point->peclet);
        cli_print_number(10, "%.4g", point->ratio);
        cli_print_number(10, "%.3g%%", 100 * point->error);
        cli_print_number(10, "%.3g", point->fitted_ratio);
        cli_print_number(13, "%.4g", point->dispersion);
        cli_print_number(14, "%.4g", point->speed);
        printf("%12.0e%s\n", point->mass_error, point->converged ? "" : "  not converged");
    }
    printf("\nPe is the pores' mean speed times %s, over Dm = %g m²/s.\n"
           "D is the limit after a long way, in the sample mirrored without end.\n"
           "`fitted` is D/Dm from the front of the breakthrough curve, as a laboratory finds it.\n"
           "± bounds the solve's error, not the grid's.\n\n",
           cli_text_of_radius(result->length_voxels, result->voxel_size).text,
           options->diffusivity);
    cli_print_device(result->total_seconds, options->precision, result->backend, result->device,
                     result->ranks);
}

int cli_disperse(cli_call *call)
{
    vf_open_options file = VF_OPEN_OPTIONS;
    vf_sample_options sample = VF_SAMPLE_OPTIONS;
    vf_disperse_options options = VF_DISPERSE_OPTIONS;
    const cli_syntax syntax = {
        .usage = "disperse IMAGE --pore VALUES [options]",
        .description =
            "Carries a solute through a sample's steady flow, for its breakthrough curve and\n"
            "its dispersion coefficient at each Péclet number.",
        .examples =
            "  voxflow disperse berea.tif --pore 0 --voxel 5.345um --peclet 0.1,1,5 --out solute\n",
        .study = "disperse",
        .structs = {CLI_STRUCT(vf_open_options, file), CLI_STRUCT(vf_sample_options, sample),
                    CLI_STRUCT(vf_disperse_options, options)},
        .operand_name = "IMAGE",
        .computes = true};
    if (!cli_parse(call, &syntax))
        return cli_parse_exit(call);
    vf_image *image = NULL;
    vf_disperse_result *result = NULL;
    vf_status status = cli_open_image(call, &file, &image);
    if (status == VF_OK)
        status = vf_disperse(call->context, image, &options, &result);
    cli_console_clear();
    if (result && call->json)
        cli_print_json(vf_disperse_result_json(result));
    else if (result && result->count > 0)
        print_result(result);
    vf_disperse_result_free(result);
    vf_image_free(image);
    return cli_finish(call->context, status);
}

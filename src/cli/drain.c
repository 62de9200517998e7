/* voxflow drain */
#include "cli/cli.h"

#include <stdio.h>

/* The table shows a state if it was solved, or is this far from the last one shown. */
#define LEAST_SHOWN_STEP 0.04

static void print_doubts(unsigned doubts)
{
    static const char *const names[] = {
        "grid", "films", "thin wetting", "thin non-wetting", "not converged", "uneven"};
    const char *separator = "  ";
    for (size_t i = 0; i < CLI_COUNT(names); i++)
        if (doubts >> i & 1) {
            printf("%s%s", separator, names[i]);
            separator = ", ";
        }
    putchar('\n');
}

static void print_curve(const vf_drain_result *result, const char *name,
                        const vf_drain_point *const *points, size_t count, double shown)
{
    const bool has_flow = result->backend;
    printf("\n%-10s radius (voxels)  Pc (kPa)      Sw%s  doubts\n", name,
           has_flow ? "       krw       krn  resistivity index" : "");
    for (size_t i = 0; i < count; i++) {
        const vf_drain_point *point = points[i];
        const bool is_end = point->sw == points[count - 1]->sw && point->sw != shown;
        if (isnan(point->krw) && !is_end && fabs(point->sw - shown) < LEAST_SHOWN_STEP)
            continue;
        shown = point->sw;
        printf("%26.2f", sqrt(point->radius2));
        cli_print_number(10, "%.4g", 1e-3 * point->pc);
        printf("%8.3f", point->sw);
        if (has_flow) {
            cli_print_number(10, "%.3g", point->krw);
            cli_print_number(10, "%.3g", point->krn);
            cli_print_number(19, "%.4g", point->resistivity_index);
        }
        print_doubts(point->doubts);
    }
}

static void print_exponent(const char *name, vf_exponent fit)
{
    if (isfinite(fit.value))
        printf("%s %.2f, from %d states, %d doubtful\n", name, fit.value, fit.points, fit.doubtful);
}

static void print_result(const vf_drain_result *result)
{
    const vf_drain_options *options = result->options;
    cli_print_heading(result->image, result->size, result->sample);
    printf("along %c at %g mN/m and %g°, trapping %s, porosity %.4f",
           'x' + __builtin_ctz(options->axis), 1e3 * options->tension, options->angle,
           options->trapping == VF_TRAPPING_ON ? "on" : "off", result->porosity);
    cli_print_sample(result->sample);
    if (isnan(result->residual_wetting)) {
        puts("\nno path joins the two faces, so nothing drains");
        return;
    }
    print_curve(result, "drainage", result->drainage, result->drainage_count, 1);
    print_curve(result, "imbibition", result->imbibition, result->imbibition_count,
                result->residual_wetting);
    putchar('\n');
    if (result->critical_radius > 0)
        printf("breakthrough at a radius of %s\n",
               cli_text_of_radius(result->critical_radius, result->voxel_size).text);
    printf("residual saturations: %.3f wetting after drainage, %.3f non-wetting after imbibition\n",
           result->residual_wetting, result->residual_non_wetting);
    if (options->trapping == VF_TRAPPING_ON)
        puts("  both are upper estimates: spheres leave no films, and snap off too soon");
    print_exponent("Corey exponent, wetting:", result->corey_wetting);
    print_exponent("Corey exponent, non-wetting:", result->corey_non_wetting);
    print_exponent("Archie's saturation exponent:", result->archie);
    printf("\n%.2f s%s%s; --out or --json gives all %zu states, and mercury injection\n",
           result->total_seconds, result->device ? " on " : "",
           result->device ? result->device : "", result->drainage_count + result->imbibition_count);
}

int cli_drain(cli_call *call)
{
    vf_open_options file = VF_OPEN_OPTIONS;
    vf_sample_options sample = VF_SAMPLE_OPTIONS;
    vf_drain_options options = VF_DRAIN_OPTIONS;
    const cli_syntax syntax = {
        .usage = "drain IMAGE --pore VALUES [options]",
        .description =
            "Finds capillary pressure against saturation, in drainage, imbibition and mercury\n"
            "injection, from the spheres that fit the pores. --relperm also solves the flow of\n"
            "each fluid, and with --out writes a SWOF table.",
        .examples = "  voxflow drain berea.tif --pore 0 --voxel 5.345um --relperm --out drainage\n"
                    "  voxflow drain felt.tif --pore dark --axis z --tension 72mN/m --angle 40\n",
        .study = "drain",
        .structs = {CLI_STRUCT(vf_open_options, file), CLI_STRUCT(vf_sample_options, sample),
                    CLI_STRUCT(vf_drain_options, options)},
        .operand_name = "IMAGE",
        .computes = true};
    if (!cli_parse(call, &syntax))
        return cli_parse_exit(call);
    vf_image *image = NULL;
    vf_drain_result *result = NULL;
    vf_status status = cli_open_image(call, &file, &image);
    if (status == VF_OK)
        status = vf_drain(call->context, image, &options, &result);
    cli_console_clear();
    if (result && call->json)
        cli_print_json(vf_drain_result_json(result));
    else if (result)
        print_result(result);
    vf_drain_result_free(result);
    vf_image_free(image);
    return cli_finish(call->context, status);
}

/* voxflow perm */
#include "cli/cli.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static void print_axes(const vf_perm_result *result)
{
    const bool scaled = isfinite(result->voxel_size);
    printf("\n%*s   hydraulic  connected    throat           solver\n", scaled ? 40 : 16, "");
    printf("axis%s  k (voxel²)  tortuosity   porosity  (voxels)    steps  error\n",
           scaled ? "      k (mD)      k (m²)" : "");
    for (int i = 0; i < 3; i++) {
        const vf_perm_axis *axis = result->axis[i];
        if (!axis)
            continue;
        printf("%-4c", 'x' + i);
        if (scaled) {
            cli_print_number(12, axis->k_mD >= 1e4 && axis->k_mD < 1e9 ? "%.0f" : "%.5g",
                             axis->k_mD);
            cli_print_number(12, "%.5g", axis->k_m2);
        }
        cli_print_number(12, "%.5g", axis->k_voxel2);
        cli_print_number(12, "%.3f", axis->tortuosity);
        printf("%11.4f", axis->connected_porosity);
        cli_print_number(10, "%.1f", axis->throat_width);
        printf("%9" PRId64 "  ", axis->steps);
        if (axis->k_voxel2 == 0)
            printf("no connected path along %c\n", 'x' + i);
        else if (axis->error_estimate >= 1)
            puts("unknown, not converged");
        else
            printf("%.2g%%%s\n", 100 * axis->error_estimate,
                   axis->converged ? "" : ", not converged");
    }
}

static void print_micro(const vf_perm_result *result)
{
    printf("\nmicro-porous phase%12s%12s%10s%10s\n", "k (mD)", "k (voxel²)", "share", "porosity");
    for (size_t i = 0; i < result->micro_count; i++) {
        const vf_micro_phase *phase = result->micro[i];
        printf("%-18.18s", cli_shown(result->options->micro[i]).text);
        cli_print_number(12, "%.5g", phase->k_mD);
        cli_print_number(11, "%.5g", phase->k_voxel2);
        printf("%10.4f", phase->share);
        cli_print_number(10, "%.3g", phase->porosity);
        puts(isnan(phase->porosity) ? "  (counted as 0)" : "");
    }
    for (int i = 0; i < 3; i++)
        if (result->axis[i] && isfinite(result->axis[i]->micro_flow_share))
            printf("%c: %.1f%% of the flow is in micro-porous voxels\n", 'x' + i,
                   100 * result->axis[i]->micro_flow_share);
}

static void print_extrapolation(const vf_perm_result *result)
{
    const bool scaled = isfinite(result->voxel_size);
    printf("\nk (%s) at refine %" PRId64 ", at refine %" PRId64
           ", and extrapolated for an object made of boxes\n",
           scaled ? "mD" : "voxel²", result->refine, 2 * result->refine);
    for (int i = 0; i < 3; i++) {
        const vf_perm_axis *axis = result->axis[i];
        if (!axis)
            continue;
        const double unit = scaled && axis->k_voxel2 != 0 ? axis->k_mD / axis->k_voxel2 : 1;
        printf("%-4c", 'x' + i);
        cli_print_number(12, "%.5g", unit * axis->k_voxel2);
        cli_print_number(12, "%.5g", unit * axis->k_finer_voxel2);
        cli_print_number(12, "%.5g", unit * axis->k_extrapolated_voxel2);
        if (axis->extrapolation_problem)
            printf("  %s", axis->extrapolation_problem);
        putchar('\n');
    }
}

static void print_tensor(const vf_perm_result *result)
{
    const bool scaled = isfinite(result->voxel_size);
    printf("\ntensor (%s): rows are the flow, columns the force\n", scaled ? "mD" : "voxel²");
    cli_print_tensor(scaled ? result->tensor_mD : result->tensor_voxel2);
    if (isfinite(result->principal_voxel2[0]))
        printf("\nprincipal values and their directions; as measured, %.2g%% from symmetric\n",
               100 * result->tensor_asymmetry);
    for (int i = 0; i < 3 && isfinite(result->principal_voxel2[i]); i++) {
        const double *direction = result->principal_axes[i];
        cli_print_number(16, "%.5g",
                         scaled ? result->principal_mD[i] : result->principal_voxel2[i]);
        printf("   (%6.3f, %6.3f, %6.3f)\n", direction[0], direction[1], direction[2]);
    }
}

static void print_factors(vf_factors factors)
{
    char text[64] = "-";
    if (isfinite(factors.high))
        snprintf(text, sizeof text, "-%.*f/+%.*f%%", factors.low > 0.99, 100 * (1 - factors.low),
                 factors.high < 1.01, 100 * (factors.high - 1));
    else if (isinf(factors.high))
        snprintf(text, sizeof text, "no bound");
    printf("%12s", text);
}

static void print_ranges(const vf_perm_result *result)
{
    const bool scaled = isfinite(result->voxel_size);
    const vf_uncertainty *last = NULL;
    for (int i = 0; i < 3; i++) {
        const vf_uncertainty *u = result->axis[i] ? result->axis[i]->uncertainty : NULL;
        if (!u)
            continue;
        if (!last)
            printf("\nrange of k (%s), and what each cause could do to "
                   "it\naxis%12s%12s%12s%12s%12s%12s\n",
                   scaled ? "mD" : "voxel²", "low", "high", "solver", "grid", "threshold", "sides");
        printf("%-4c", 'x' + i);
        cli_print_number(12, "%.4g", scaled ? u->k_low_mD : u->k_low_voxel2);
        cli_print_number(12, "%.4g", scaled ? u->k_high_mD : u->k_high_voxel2);
        print_factors(u->solver);
        print_factors(u->grid);
        print_factors(u->threshold);
        print_factors(u->sides);
        putchar('\n');
        last = u;
    }
    for (int i = 0; i < 3; i++) {
        const vf_uncertainty *u = result->axis[i] ? result->axis[i]->uncertainty : NULL;
        if (u && result->axis[i]->k_voxel2 == 0)
            printf("%c: %s\n", 'x' + i, u->advice);
        else if (u)
            printf("%c: the largest part is the %s. %s\n", 'x' + i, u->dominant, u->advice);
    }
}

static void print_inertia(const vf_perm_result *result, int axis)
{
    const vf_forchheimer *curve = result->axis[axis]->forchheimer;
    const bool scaled = isfinite(result->voxel_size);
    printf("\n%c, with inertia\n        Re  flow (m³/s)    u (m/s)   drop (Pa)   k/k Darcy %s      "
           "steps\n",
           'x' + axis, scaled ? "    β (1/m)" : "β (1/voxel)");
    for (size_t i = 0; i < curve->count; i++) {
        const vf_forchheimer_point *point = curve->points[i];
        printf("%10.4g", point->reynolds);
        cli_print_number(13, "%.4g", point->flow_rate);
        cli_print_number(11, "%.4g", point->velocity);
        cli_print_number(12, "%.4g", point->pressure_drop);
        printf("%12.4f", point->k_apparent_voxel2 / result->axis[axis]->k_voxel2);
        cli_print_number(12, "%.4g", scaled ? point->beta_per_m : point->beta_per_voxel);
        printf("%11" PRId64 "%s\n", point->steps,
               !point->converged  ? "  not settled"
               : point->is_steady ? ""
                                  : "  unsteady");
    }
    printf("Forchheimer's β, fitted:");
    cli_print_number(11, "%.4g", scaled ? curve->beta_per_m : curve->beta_per_voxel);
    printf(" %s\nRe is the pores' mean speed times %s, over ν", scaled ? "1/m" : "1/voxel",
           cli_text_of_radius(curve->length_voxels, result->voxel_size).text);
    if (scaled)
        printf("; the fluid has %g mPa·s and %g kg/m³", 1e3 * result->fluid_viscosity,
               result->options->density);
    putchar('\n');
}

static void print_result(const vf_perm_result *result)
{
    const double *sides = result->sample->options->voxel_sides;
    printf("%s: %" PRId64 " x %" PRId64 " x %" PRId64 " voxels", cli_shown(result->image).text,
           result->size[0], result->size[1], result->size[2]);
    if (isfinite(result->voxel_size))
        printf(" of %s (from %s)", cli_text_of_voxel(sides).text,
               cli_shown(result->voxel_source).text);
    if (result->refine > 1)
        printf(", refined %" PRId64 " times", result->refine);
    if (isfinite(result->depth))
        printf(", %.4g µm deep", 1e6 * result->depth);
    else if (result->size[0] == 1 || result->size[1] == 1 || result->size[2] == 1)
        printf(", infinitely deep");
    printf(", %s ends, %s sides\n", vf_ends_name(result->ends), vf_sides_name(result->sides));
    if (isfinite(result->voxel_size))
        printf("size %.4g x %.4g x %.4g mm, ", 1e3 * sides[0] * (double)result->size[0],
               1e3 * sides[1] * (double)result->size[1], 1e3 * sides[2] * (double)result->size[2]);
    printf("porosity %.4f", result->porosity);
    cli_print_sample(result->sample);
    print_axes(result);
    if (result->micro_count > 0)
        print_micro(result);
    if (result->extrapolate)
        print_extrapolation(result);
    print_ranges(result);
    if (result->has_tensor)
        print_tensor(result);
    for (int axis = 0; axis < 3; axis++)
        if (result->axis[axis] && result->axis[axis]->forchheimer &&
            result->axis[axis]->forchheimer->count > 0)
            print_inertia(result, axis);
    cli_print_device(result->total_seconds, result->precision, result->backend, result->device,
                     result->ranks);
    if (!isfinite(result->voxel_size))
        puts("Give the voxel size, as in --voxel 5.345um, for k in mD and m².");
}

static vf_status solve_one(const cli_call *call, const vf_open_options *file,
                           const vf_perm_options *options)
{
    vf_image *image = NULL;
    vf_perm_result *result = NULL;
    vf_status status = cli_open_image(call, file, &image);
    if (status == VF_OK)
        status = vf_perm(call->context, image, options, &result);
    cli_console_clear();
    if (result && call->json)
        cli_print_json(vf_perm_result_json(result));
    else if (result)
        print_result(result);
    vf_perm_result_free(result);
    vf_image_free(image);
    return status;
}

int cli_perm(cli_call *call)
{
    vf_open_options file = VF_OPEN_OPTIONS;
    vf_sample_options sample = VF_SAMPLE_OPTIONS;
    vf_perm_options options = VF_PERM_OPTIONS;
    bool batch = false;
    const cli_flag flags[] = {
        {"--batch", NULL, "treat one image as a list of one", cli_switch, &batch}, {0}};
    const cli_syntax syntax = {
        .usage = "perm IMAGE... --pore VALUES [options]",
        .description =
            "Finds the permeability and hydraulic tortuosity of an image: TIFF, raw, .npy,\n"
            "MetaImage, NRRD, PNG, BMP or a folder of slices. Without --pore, it lists the\n"
            "values that the image holds. Several images give a table.\n"
            "For a scan, leave out --refine and --extrapolate: they approach the flow through\n"
            "an object made of boxes, which is slower than that past a smooth surface.",
        .examples = "  voxflow perm berea.tif --pore 0 --voxel 5.345um --out berea\n"
                    "  voxflow perm plug.tif --pore dark --denoise --cylinder z --uncertainty\n"
                    "  voxflow perm chalk.tif --pore 0 --micro 1=10mD --voxel 4um\n"
                    "  voxflow perm rock.raw --size 400x400x300 --pore 1,2 --axis z --json\n"
                    "  voxflow perm cores/*.nrrd --pore 0 --out cores --no-fields\n"
                    "  mpirun -n 8 voxflow perm scan.tif --pore 0 --checkpoint scan.vfc\n",
        .study = "perm",
        .structs = {CLI_STRUCT(vf_open_options, file), CLI_STRUCT(vf_sample_options, sample),
                    CLI_STRUCT(vf_perm_options, options)},
        .flags = flags,
        .flags_before = "--checkpoint",
        .operand_name = "IMAGE",
        .takes_many = true,
        .computes = true};
    if (!cli_parse(call, &syntax))
        return cli_parse_exit(call);
    if (options.omit_field_files && !options.out_folder)
        cli_warn("--no-fields is ignored without --out");
    if (!batch && call->operand_count == 1)
        return cli_finish(call->context, solve_one(call, &file, &options));
    if (options.reynolds_count && !call->json)
        cli_warn("the table of many images has no column for β; --json has it");
    vf_batch_result *result = NULL;
    const vf_status status =
        vf_perm_batch(call->context, call->operands, call->operand_count, &file, &options, &result);
    return cli_batch_finish(call, status, result, cli_print_batch);
}

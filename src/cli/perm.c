/* voxflow perm */
#include "cli/cli.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static void print_number(int width, const char *format, double value)
{
    char text[32] = "-";
    if (isfinite(value))
        snprintf(text, sizeof text, format, value);
    printf("%*s", width, text);
}

static void print_axes(const vf_perm_result *result)
{
    const bool scaled = isfinite(result->voxel_size);
    printf("\naxis%s  k (voxel²)  tortuosity  connected porosity  throat  steps  error\n",
           scaled ? "      k (mD)      k (m²)" : "");
    for (int i = 0; i < 3; i++) {
        const vf_perm_axis *axis = result->axis[i];
        if (!axis)
            continue;
        printf("%-4c", 'x' + i);
        if (scaled) {
            print_number(12, axis->k_mD >= 1e4 && axis->k_mD < 1e9 ? "%.0f" : "%.5g", axis->k_mD);
            print_number(12, "%.5g", axis->k_m2);
        }
        print_number(12, "%.5g", axis->k_voxel2);
        print_number(12, "%.3f", axis->tortuosity);
        printf("%20.4f", axis->connected_porosity);
        print_number(8, "%.1f", axis->throat_width);
        printf("%7" PRId64 "  ", axis->steps);
        if (axis->connected_porosity == 0)
            printf("no connected path along %c\n", 'x' + i);
        else if (axis->error_estimate >= 1)
            puts("unknown, not converged");
        else
            printf("%.2g%%%s\n", 100 * axis->error_estimate,
                   axis->converged ? "" : ", not converged");
    }
}

static void print_extrapolation(const vf_perm_result *result)
{
    const bool scaled = isfinite(result->voxel_size);
    printf("\nk (%s) at refine %" PRId64 ", at refine %" PRId64 ", and extrapolated\n",
           scaled ? "mD" : "voxel²", result->refine, 2 * result->refine);
    for (int i = 0; i < 3; i++) {
        const vf_perm_axis *axis = result->axis[i];
        if (!axis)
            continue;
        const double unit = scaled && axis->k_voxel2 != 0 ? axis->k_mD / axis->k_voxel2 : 1;
        printf("%-4c", 'x' + i);
        print_number(12, "%.5g", unit * axis->k_voxel2);
        print_number(12, "%.5g", unit * axis->k_finer_voxel2);
        print_number(12, "%.5g", unit * axis->k_extrapolated_voxel2);
        if (axis->extrapolation_problem)
            printf("  %s", axis->extrapolation_problem);
        putchar('\n');
    }
}

static void print_tensor(const vf_perm_result *result)
{
    const bool scaled = isfinite(result->voxel_size);
    printf("\ntensor (%s): rows are the flow, columns the force\n", scaled ? "mD" : "voxel²");
    for (int i = 0; i < 3; i++) {
        printf("%-4c", 'x' + i);
        for (int j = 0; j < 3; j++)
            print_number(12, "%.5g",
                         scaled ? result->tensor_mD[i][j] : result->tensor_voxel2[i][j]);
        putchar('\n');
    }
}

static void print_result(const char *name, const vf_perm_result *result)
{
    printf("%s: %" PRId64 " x %" PRId64 " x %" PRId64 " voxels", name, result->size[0],
           result->size[1], result->size[2]);
    if (isfinite(result->voxel_size))
        printf(" of %g µm", 1e6 * result->voxel_size);
    if (result->refine > 1)
        printf(", refined %" PRId64 " times", result->refine);
    printf(", %s ends, %s sides\nporosity %.4f\n", vf_ends_name(result->ends),
           vf_sides_name(result->sides), result->porosity);
    print_axes(result);
    if (result->extrapolate)
        print_extrapolation(result);
    if (result->has_tensor)
        print_tensor(result);
    printf("\n%.2f s in %s on %s: %s", result->total_seconds, vf_precision_name(result->precision),
           result->backend, result->device);
    if (result->ranks > 1)
        printf(", %d ranks", result->ranks);
    putchar('\n');
    if (!isfinite(result->voxel_size))
        puts("Give the voxel size, as in --voxel 5.345um, for k in mD and m².");
}

int cli_perm(cli_call *call)
{
    vf_open_options file = VF_OPEN_OPTIONS;
    vf_perm_options options = VF_PERM_OPTIONS;
    cli_ranges pore = {0};
    int axis = 3;
    const cli_flag flags[] = {
        {"--pore", "VALUES", "stored values that are pore: 0, or 1,2, or 0:89", cli_values, &pore},
        {"--voxel", "LENGTH", "a voxel's side, such as 5.345um", cli_length, &options.voxel_size},
        {"--size", "NXxNYxNZ", "the size of a raw file; x is its fastest axis", cli_size,
         file.size},
        {"--crop", "X0:X1,Y0:Y1,Z0:Z1", "solve a part; half-open, from 0", cli_crop, &options.crop},
        {"--axis", "x|y|z|all", "direction of flow (default all)", cli_choice, &axis},
        {"--ends", "mirror|periodic", "faces that the flow crosses (default mirror)", cli_choice,
         &options.ends},
        {"--sides", "wall|slip|periodic", "the other four faces (default wall)", cli_choice,
         &options.sides},
        {"--tol", "ERROR", "relative error of k to stop at (default 1e-3)", cli_positive,
         &options.tolerance},
        {"--max-steps", "N", "step limit for each axis (default 1e6)", cli_count,
         &options.max_steps},
        {"--refine", "N", "split each voxel into N x N x N cells", cli_count, &options.refine},
        {"--extrapolate", NULL, "also run at twice that, and give the limit", cli_switch,
         &options.extrapolate},
        {"--solver", "accelerated|plain", "same k either way (default accelerated)", cli_choice,
         &options.solver},
        {"--settle-field", NULL, "hold the velocity field to --tol too", cli_switch,
         &options.settle_field},
        {"--lattice-viscosity", "NU", "affects time, not k (default: from the pores)", cli_positive,
         &options.lattice_viscosity},
        {"--precision", "f32|f64", "default: f32 where it can reach --tol", cli_precision,
         &options.precision},
        {"--checkpoint", "FILE", "save progress there, also when stopped", cli_text,
         &options.checkpoint_path},
        {"--checkpoint-every", "SECONDS", "default 600", cli_positive, &options.checkpoint_seconds},
        {"--resume", "FILE", "go on from a checkpoint of this case", cli_text,
         &options.resume_path},
        {0}};
    const cli_syntax syntax = {
        .usage = "perm IMAGE --pore VALUES [options]",
        .description =
            "Finds the permeability and tortuosity of a TIFF stack or a raw 8-bit file.\n"
            "Without --pore, it lists the values that the image holds.",
        .examples = "  voxflow perm berea.tif --pore 0 --voxel 5.345um\n"
                    "  voxflow perm rock.raw --size 400x400x300 --pore 1,2 --axis z --json\n"
                    "  mpirun -n 8 voxflow perm scan.tif --pore 0 --checkpoint scan.vfc\n",
        .flags = flags,
        .operand_name = "IMAGE",
        .computes = true};
    if (!cli_parse(call, &syntax))
        return cli_parse_exit(call);
    options.axes = axis < 3 ? 1U << axis : 0;
    options.pore = pore.ranges;
    options.pore_count = pore.count;

    vf_image *image = NULL;
    vf_perm_result *result = NULL;
    vf_status status =
        vf_context_agree(call->context, vf_image_open(call->context, call->operand, &file, &image));
    if (status == VF_OK)
        status = vf_perm(call->context, image, &options, &result);
    cli_console_clear();
    if (result && call->json)
        cli_print_json(vf_perm_result_json(result));
    else if (result)
        print_result(call->operand, result);
    vf_perm_result_free(result);
    vf_image_free(image);
    return cli_finish(call->context, status);
}

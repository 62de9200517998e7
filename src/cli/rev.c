/* voxflow rev */
#include "cli/cli.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* A size with too few cubes for a verdict shows no scatter either. */
static void print_mean(const vf_rev_size *size, double mean, const char *sign, double scatter)
{
    cli_print_number(11, "%.4g", mean);
    if (!isnan(size->scatter) && isfinite(scatter))
        printf(" %s %-6.*f", sign, scatter < 1 ? 3 : 2, scatter);
    else
        printf("%10s", "");
}

static void print_size(const vf_rev_size *size, const bool solved[3], bool scaled)
{
    int sealed = 0;
    printf("%5" PRId64 " %6d", size->cube, size->count);
    print_mean(size, size->porosity.mean, " ±", size->porosity.deviation);
    for (int axis = 0; axis < 3; axis++) {
        if (solved[axis])
            print_mean(size, scaled ? size->k_geometric_mD[axis] : size->k_geometric_voxel2[axis],
                       "×/", 1 + size->k_scatter[axis]);
        sealed = size->sealed[axis] > sealed ? size->sealed[axis] : sealed;
    }
    if (sealed)
        printf("  without %d sealed", sealed);
    puts(isnan(size->scatter) ? "  too few to judge" : "");
}

static void print_result(const vf_batch_result *result)
{
    const bool scaled = isfinite(result->voxel_size);
    bool solved[3] = {false};
    for (size_t i = 0; i < result->count; i++) {
        const vf_perm_result *cube = result->entries[i]->result;
        for (int axis = 0; axis < 3 && cube; axis++)
            solved[axis] |= cube->axis[axis] != NULL;
    }
    printf("%s, crop %s", cli_shown(result->entries[0]->image).text,
           cli_text_of_crop(&result->crop).text);
    if (scaled)
        printf(", voxels of %g µm", 1e6 * result->voxel_size);
    printf(", k in %s\nThe porosity is a mean ± its deviation, and k a geometric mean ×/ a factor."
           "\n\n side  cubes   porosity",
           scaled ? "mD" : "voxel²");
    for (int axis = 0; axis < 3; axis++)
        if (solved[axis])
            printf("%20s%c", "k along ", 'x' + axis);
    putchar('\n');
    for (size_t i = 0; i < result->size_count; i++)
        print_size(result->sizes[i], solved, scaled);
    cli_print_batch_settings(result);
    if (result->failed)
        printf("%zu of %zu cubes failed, and are left out of the means.\n", result->failed,
               result->count);
    if (result->verdict)
        puts(result->verdict->text);
}

int cli_rev(cli_call *call)
{
    vf_open_options file = VF_OPEN_OPTIONS;
    vf_sample_options sample = VF_SAMPLE_OPTIONS;
    vf_perm_options options = VF_PERM_OPTIONS;
    vf_rev_options cubes = VF_REV_OPTIONS;
    const cli_syntax syntax = {
        .usage = "rev IMAGE --pore VALUES [options]",
        .description = "Solves sub-cubes of growing size, to show from which size on a sample is\n"
                       "representative. Cubes of one size do not overlap.",
        .examples = "  voxflow rev berea.tif --pore 0 --voxel 5.345um --out rev\n"
                    "  voxflow rev berea.tif --pore 0 --axis x --cubes 50,100,200 --count 20\n",
        .study = "rev",
        .structs = {CLI_STRUCT(vf_open_options, file), CLI_STRUCT(vf_sample_options, sample),
                    CLI_STRUCT(vf_perm_options, options), CLI_STRUCT(vf_rev_options, cubes)},
        .operand_name = "IMAGE",
        .computes = true};
    if (!cli_parse(call, &syntax))
        return cli_parse_exit(call);

    vf_image *image = NULL;
    vf_batch_result *result = NULL;
    vf_status status = vf_context_agree(
        call->context, vf_image_open(call->context, call->operands[0], &file, &image));
    if (status == VF_OK)
        status = vf_perm_rev(call->context, image, &options, &cubes, &result);
    cli_console_clear();
    if (result && call->json)
        cli_print_json(vf_batch_result_json(result));
    else if (result)
        print_result(result);
    vf_batch_result_free(result);
    vf_image_free(image);
    return cli_finish(call->context, status);
}

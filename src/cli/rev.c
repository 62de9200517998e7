/* voxflow rev */
#include "cli/cli.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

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
    const bool scaled = isfinite(result->voxel_size) && !result->is_conduction;
    const char *symbol = result->is_conduction ? "σ" : "k";
    bool solved[3] = {false};
    for (size_t i = 0; i < result->count; i++) {
        double porosity = NAN, values[3];
        cli_entry_values(result->entries[i], &porosity, values);
        for (int axis = 0; axis < 3; axis++)
            solved[axis] |= !isnan(values[axis]);
    }
    printf("%s, crop %s", cli_shown(result->entries[0]->image).text,
           cli_text_of_crop(&result->crop).text);
    if (isfinite(result->voxel_size))
        printf(", voxels of %g µm", 1e6 * result->voxel_size);
    printf(", %s\nThe porosity is a mean ± its deviation, and %s a geometric mean ×/ a factor.\n\n "
           "side  cubes   porosity",
           result->is_conduction ? "effective conductivity σ"
           : scaled              ? "k in mD"
                                 : "k in voxel²",
           symbol);
    for (int axis = 0; axis < 3; axis++)
        if (solved[axis])
            printf("%12s%s along %c", "", symbol, 'x' + axis);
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
    vf_conduct_options conduction = VF_CONDUCT_OPTIONS;
    vf_rev_options cubes = VF_REV_OPTIONS;
    bool conducts = false; /* It decides which other flags there are, so it is sought first. */
    for (int i = 0; i < call->argc && strcmp(call->argv[i], "--") != 0; i++)
        conducts |= strcmp(call->argv[i], "--conduct") == 0;
    const cli_flag flags[] = {{"--conduct", NULL, "study conduction, with the options of `conduct`",
                               cli_switch, &conducts},
                              {0}};
    const cli_syntax syntax = {
        .usage = "rev IMAGE --pore VALUES [options]",
        .description = "Solves sub-cubes of growing size, to show from which size on a sample is\n"
                       "representative. Cubes of one size do not overlap.",
        .examples = "  voxflow rev berea.tif --pore 0 --voxel 5.345um --out rev\n"
                    "  voxflow rev berea.tif --pore 0 --axis x --cubes 50,100,200 --count 20\n"
                    "  voxflow rev electrode.tiff --conduct --phase 85=0.1 --phase 170=100\n",
        .study = conducts ? "conduct_rev" : "rev",
        .structs = {CLI_STRUCT(vf_open_options, file), CLI_STRUCT(vf_sample_options, sample),
                    CLI_STRUCT(vf_perm_options, options),
                    CLI_STRUCT(vf_conduct_options, conduction), CLI_STRUCT(vf_rev_options, cubes)},
        .flags = flags,
        .operand_name = "IMAGE",
        .computes = true};
    if (!cli_parse(call, &syntax))
        return cli_parse_exit(call);

    vf_image *image = NULL;
    vf_batch_result *result = NULL;
    vf_status status = cli_open_image(call, &file, &image);
    if (status == VF_OK)
        status = conducts ? vf_conduct_rev(call->context, image, &conduction, &cubes, &result)
                          : vf_perm_rev(call->context, image, &options, &cubes, &result);
    vf_image_free(image);
    return cli_batch_finish(call, status, result, print_result);
}

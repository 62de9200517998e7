/* voxflow tunnel */
#include "cli/cli.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void print_coefficient(const char *name, double value, double uncertainty)
{
    printf("%-15s%9.4f ± ", name, value);
    cli_print_number(6, "%.4f", uncertainty);
}

static void print_tunnel(const vf_run_result *result)
{
    const vf_tunnel_summary *t = result->tunnel;
    printf("%.4g cells along the reference length, blockage %.2g%%\nin the mesh's units: "
           "reference length %.5g and area %.5g, volume of the solid cells %.5g\n",
           result->reference_length / result->cell_size, 100 * t->blockage,
           result->reference_length / t->metres_per_unit, t->reference_area, t->solid_volume);
    if (!isfinite(t->cd))
        return;
    putchar('\n');
    print_coefficient("drag, Cd", t->cd, t->cd_uncertainty);
    printf("%12.4g N%s%s\n", t->drag, t->caveat ? "   " : "", t->caveat ? t->caveat : "");
    print_coefficient("lift, Cl", t->cl, t->cl_uncertainty);
    printf("%12.4g N%s\n", t->lift, t->caveat ? "   likewise" : "");
    print_coefficient("side force, Cs", t->cs, t->cs_uncertainty);
    if (isfinite(t->strouhal))
        printf("\nStrouhal number%9.4f", t->strouhal);
    printf("\nmeans over the last %.2g of %.2g flow-through times, %s\n",
           t->flow_throughs * (1 - result->average_from / result->time), t->flow_throughs,
           strcmp(result->outcome, "steady") == 0 ? "with their ranges" : "with 95% intervals");
    puts("± is of the average in time alone, and leaves out the grid's error and the blockage");
}

/* A list for --aoa is a sweep. It is taken out of the words, and 0 is left in its place. */
static const char *take_angles(cli_call *call)
{
    static char zero[] = "0", flag_and_zero[] = "--aoa=0";
    const char *angles = NULL;
    for (int i = 0; i < call->argc && strcmp(call->argv[i], "--") != 0; i++) {
        char **word = &call->argv[i];
        const bool is_joined = strncmp(*word, "--aoa=", strlen("--aoa=")) == 0;
        if (!strchr(*word, ',') || !(is_joined || (i > 0 && strcmp(word[-1], "--aoa") == 0)))
            continue;
        angles = *word + (is_joined ? strlen("--aoa=") : 0);
        *word = is_joined ? flag_and_zero : zero;
    }
    return angles;
}

int cli_tunnel(cli_call *call)
{
    vf_tunnel_options options = VF_TUNNEL_OPTIONS;
    vf_run_options run = VF_RUN_OPTIONS;
    const char *vary = NULL, *angles = take_angles(call);
    const cli_flag flags[] = {CLI_VARY_FLAG(vary), {0}};
    const cli_syntax syntax = {
        .usage = "tunnel MESH (--re RE | --speed U --length L) [options]",
        .description =
            "Finds the drag and lift of an STL or OBJ mesh in a flow along +x. The Reynolds\n"
            "number and the cells refer to its extent along x, or to --reference-length.",
        .examples = "  voxflow tunnel wing.stl --re 300 --aoa 8 --out wing\n"
                    "  voxflow tunnel wing.stl --re 300 --aoa 0,4,8 --area 0.3 --out polar\n"
                    "  voxflow tunnel car.obj --speed 20m/s --length 4.2m --up y --ground moving "
                    "--preview\n",
        .study = "tunnel",
        .structs = {CLI_STRUCT(vf_tunnel_options, options), CLI_STRUCT(vf_run_options, run)},
        .flags = flags,
        .flags_before = "--preview",
        .operand_name = "MESH",
        .computes = true};
    if (!cli_parse(call, &syntax))
        return cli_parse_exit(call);
    options.mesh_path = call->operands[0];
    char swept[4096];
    if (angles && (vary || snprintf(swept, sizeof swept, "aoa=%s", angles) >= (int)sizeof swept)) {
        cli_complain(vary ? "a sweep varies one thing; give a list for --aoa or --vary, not both"
                          : "the list for --aoa is too long");
        return cli_parse_exit(call);
    }
    if (angles || vary)
        return cli_sweep(call, angles ? swept : vary, &options, &run);
    vf_run_result *result = NULL;
    const vf_status status = vf_tunnel(call->context, &options, &run, &result);
    return cli_flow_finish(call, &run, status, result, print_tunnel);
}

/* voxflow run */
#include "cli/cli.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void print_totals(const vf_run_result *result)
{
    const vf_run_totals *t = result->totals;
    const char *depth = result->is_flat ? "/m" : "";
    if (isfinite(t->flow_rate) || isfinite(t->spin) || isfinite(t->heat_balance))
        putchar('\n');
    if (isfinite(t->flow_rate)) {
        printf("flow rate %.6g m%c/s", t->flow_rate, result->is_flat ? '2' : '3');
        if (isfinite(t->pressure_drop))
            printf(", pressure drop %.6g Pa", t->pressure_drop);
        printf(", mass balanced to %.3g%%\n", 100 * fabs(t->mass_balance));
    }
    if (isfinite(t->duct_reynolds))
        printf("the entry has a mean speed of %.6g m/s and a hydraulic diameter of %.6g m: duct Re "
               "%.5g\n",
               t->duct_speed, t->hydraulic_diameter, t->duct_reynolds);
    if (isfinite(t->torque))
        printf("turning takes a torque of %.5g N m%s and a power of %.5g W%s\n", t->torque, depth,
               t->power, depth);
    if (isfinite(t->spin))
        puts("velocities are relative to the frame; pressures and forces leave out the centrifugal "
             "part");
    if (isfinite(t->heat_balance))
        printf("heat flow %.6g W%s, of which %.3g%% is being stored, balanced to %.3g%%\n",
               t->heat_flow, depth, 100 * t->heat_stored, 100 * fabs(t->heat_balance));
}

static void print_series(const vf_run_result *result)
{
    if (result->row_count == 0)
        return;
    int width = 0;
    for (size_t i = 0; i < result->series_count; i++)
        width = (int)strlen(result->series[i]->name) > width ? (int)strlen(result->series[i]->name)
                                                             : width;
    printf("\n%*s%13s%13s%10s%13s%13s%9s  from %.4g s\n", width, "", "last", "mean", "±", "least",
           "most", "Hz", result->average_from);
    for (size_t i = 1; i < result->series_count; i++) {
        const vf_run_series *s = result->series[i];
        if (s->is_void)
            continue;
        printf("%-*s", width, s->name);
        /* A pressure of about an atmosphere differs only in its last digits. */
        const char *format = strcmp(s->unit, "Pa") == 0 && s->least > 1e4 ? "%.11g" : "%.6g";
        cli_print_number(13, format, s->last);
        cli_print_number(13, format, s->mean);
        cli_print_number(9, "%.2g", s->uncertainty);
        cli_print_number(13, format, s->least);
        cli_print_number(13, format, s->most);
        cli_print_number(9, "%.5g", s->frequency);
        printf("%s%s\n", *s->unit ? "  " : "", s->unit);
    }
    print_totals(result);
}

int cli_run(cli_call *call)
{
    vf_run_options options = VF_RUN_OPTIONS;
    const char *vary = NULL;
    const cli_flag flags[] = {CLI_VARY_FLAG(vary), {0}};
    const cli_syntax syntax = {
        .usage = "run CASE.yaml [options]",
        .description =
            "Solves the unsteady flow that a case file describes in physical units, and\n"
            "gives its flow rates, forces and heat flows, and the values at its probes.",
        .examples = "  voxflow run examples/cavity.yaml --out cavity\n"
                    "  voxflow run examples/cavity.yaml --set domain.cells=256 --set "
                    "fluid.viscosity=1/400\n"
                    "  mpirun -n 4 voxflow run jet.yaml --checkpoint jet.vfc --out jet\n",
        .study = "run",
        .structs = {CLI_STRUCT(vf_run_options, options)},
        .flags = flags,
        .flags_before = "--preview",
        .operand_name = "CASE.yaml",
        .computes = true};
    if (!cli_parse(call, &syntax))
        return cli_parse_exit(call);
    options.case_path = call->operands[0];
    if (vary)
        return cli_sweep(call, vary, NULL, &options);
    vf_run_result *result = NULL;
    const vf_status status = vf_run(call->context, &options, &result);
    return cli_flow_finish(call, &options, status, result, print_series);
}

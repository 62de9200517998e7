/* The table of a study of many images, and what it shares with that of `rev`. */
#include "cli/cli.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

cli_crop_text cli_text_of_crop(const vf_crop *crop)
{
    cli_crop_text out;
    snprintf(out.text, sizeof out.text,
             "%" PRId64 ":%" PRId64 ",%" PRId64 ":%" PRId64 ",%" PRId64 ":%" PRId64, crop->begin[0],
             crop->end[0], crop->begin[1], crop->end[1], crop->begin[2], crop->end[2]);
    return out;
}

cli_crop_text cli_text_of_voxel(const double sides[3])
{
    cli_crop_text out;
    if (sides[0] == sides[1] && sides[1] == sides[2])
        snprintf(out.text, sizeof out.text, "%g µm", 1e6 * sides[0]);
    else
        snprintf(out.text, sizeof out.text, "%g x %g x %g µm", 1e6 * sides[0], 1e6 * sides[1],
                 1e6 * sides[2]);
    return out;
}

void cli_print_batch_settings(const vf_batch_result *batch)
{
    const vf_perm_result *example = NULL;
    for (size_t i = 0; i < batch->count && !example; i++)
        example = batch->entries[i]->result;
    if (!example)
        return;
    printf("\n%s ends, %s sides", vf_ends_name(example->ends), vf_sides_name(example->sides));
    if (example->refine > 1)
        printf(", refined %" PRId64 " times", example->refine);
    if (example->sample->options->resample != 1)
        printf(", resampled by %g", example->sample->options->resample);
    putchar('\n');
    if (example->options->uncertainty || example->options->tensor)
        puts("--out and --json give each image's range or tensor.");
    if (example->extrapolate)
        puts("This k is not extrapolated; --out and --json give the limits.");
}

const char *cli_entry_values(const vf_batch_entry *entry, double *porosity, double values[3])
{
    const vf_perm_result *flow = entry->result;
    const vf_conduct_result *conduction = entry->conduction;
    const bool scaled = flow && isfinite(flow->voxel_size);
    *porosity = flow ? flow->porosity : conduction ? conduction->porosity : NAN;
    for (int axis = 0; axis < 3; axis++)
        if (flow && flow->axis[axis])
            values[axis] = scaled ? flow->axis[axis]->k_mD : flow->axis[axis]->k_voxel2;
        else
            values[axis] =
                conduction && conduction->axis[axis] ? conduction->axis[axis]->effective : NAN;
    return !flow ? "      " : scaled ? "mD    " : "voxel²";
}

static void print_entry(const vf_batch_entry *entry, bool is_conduction)
{
    double porosity = NAN, values[3];
    const char *unit = cli_entry_values(entry, &porosity, values);
    const vf_crop *crop = entry->result       ? &entry->result->crop
                          : entry->conduction ? &entry->conduction->crop
                                              : NULL;
    cli_print_number(8, "%.4f", porosity);
    for (int axis = 0; axis < 3; axis++)
        cli_print_number(12, "%.5g", values[axis]);
    if (!is_conduction) {
        printf("  %s", unit);
        cli_print_number(12, "%g", entry->result ? 1e6 * entry->result->voxel_size : NAN);
    }
    printf("  %-20s  %s", crop ? cli_text_of_crop(crop).text : "-", cli_shown(entry->image).text);
    if (entry->status != VF_OK)
        printf(": %s", vf_status_text(entry->status));
    putchar('\n');
}

void cli_print_batch(const vf_batch_result *batch)
{
    printf("porosity%s  %-20s  image\n",
           batch->is_conduction ? "   σ along x   σ along y   σ along z"
                                : "   k along x   k along y   k along z  unit    voxel (µm)",
           "crop");
    for (size_t i = 0; i < batch->count; i++)
        print_entry(batch->entries[i], batch->is_conduction);
    if (batch->is_conduction)
        puts("\nσ is the effective conductivity; --out and --json give the other results.");
    cli_print_batch_settings(batch);
}

int cli_batch_finish(const cli_call *call, vf_status status, vf_batch_result *result,
                     void (*print)(const vf_batch_result *result))
{
    cli_console_clear();
    if (result && call->json)
        cli_print_json(vf_batch_result_json(result));
    else if (result)
        print(result);
    vf_batch_result_free(result);
    return cli_finish(call->context, status);
}

/* The table of `voxflow perm` for many images, and what it shares with that of `rev`. */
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

void cli_print_batch(const vf_batch_result *batch)
{
    printf("porosity%12s%12s%12s  unit    voxel (µm)  %-20s  image\n", "k along x", "k along y",
           "k along z", "crop");
    for (size_t i = 0; i < batch->count; i++) {
        const vf_batch_entry *entry = batch->entries[i];
        const vf_perm_result *result = entry->result;
        const bool scaled = result && isfinite(result->voxel_size);
        cli_print_number(8, "%.4f", result ? result->porosity : NAN);
        for (int axis = 0; axis < 3; axis++) {
            const vf_perm_axis *along = result ? result->axis[axis] : NULL;
            cli_print_number(12, "%.5g", !along ? NAN : scaled ? along->k_mD : along->k_voxel2);
        }
        printf("  %s", !result ? "      " : scaled ? "mD    " : "voxel²");
        cli_print_number(12, "%g", scaled ? 1e6 * result->voxel_size : NAN);
        printf("  %-20s  %s", result ? cli_text_of_crop(&result->crop).text : "-",
               cli_shown(entry->image).text);
        if (entry->status != VF_OK)
            printf(": %s", vf_status_text(entry->status));
        putchar('\n');
    }
    cli_print_batch_settings(batch);
}

/* Parts of the summaries that the studies of a sample print. */
#include "cli/cli.h"

#include <stdio.h>

void cli_print_heading(const char *image, const int64_t size[3], const vf_sample_summary *sample)
{
    const double *sides = sample->options->voxel_sides;
    printf("%s: %lld x %lld x %lld voxels%s%s\n", cli_shown(image).text, (long long)size[0],
           (long long)size[1], (long long)size[2], sides[0] > 0 ? " of " : "",
           sides[0] > 0 ? cli_text_of_voxel(sides).text : "");
}

cli_crop_text cli_text_of_radius(double voxels, double voxel_size)
{
    cli_crop_text text;
    if (isfinite(voxel_size))
        snprintf(text.text, sizeof text.text, "%.3g voxels (%.3g µm)", voxels,
                 1e6 * voxels * voxel_size);
    else
        snprintf(text.text, sizeof text.text, "%.3g voxels", voxels);
    return text;
}

void cli_print_sample(const vf_sample_summary *sample)
{
    if (sample->share < 1)
        printf(" of the sample, which is %.1f%% of that box", 100 * sample->share);
    if (sample->threshold_method)
        printf(", threshold %.9g", sample->threshold);
    if (sample->options->resample != 1)
        printf(", resampled by %g", sample->options->resample);
    putchar('\n');
}

void cli_print_tensor(const double tensor[3][3])
{
    for (int i = 0; i < 3; i++) {
        printf("%-4c", 'x' + i);
        for (int j = 0; j < 3; j++)
            cli_print_number(12, "%.5g", tensor[i][j]);
        putchar('\n');
    }
}

void cli_print_device(double seconds, vf_precision precision, const char *backend,
                      const char *device, int ranks)
{
    printf("\n%.2f s in %s on %s: %s", seconds, vf_precision_name(precision), backend, device);
    if (ranks > 1)
        printf(", %d ranks", ranks);
    putchar('\n');
}

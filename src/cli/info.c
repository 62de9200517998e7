/* voxflow info */
#include "cli/cli.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { HISTOGRAM_ROWS = 16, BAR_WIDTH = 40 };

static void print_values(const vf_info_result *result)
{
    const size_t joined =
        result->is_grey ? (result->bin_count + HISTOGRAM_ROWS - 1) / HISTOGRAM_ROWS : 1;
    double shares[HISTOGRAM_ROWS] = {0}, largest = 0;
    for (size_t i = 0; i < result->bin_count; i++)
        largest = fmax(largest, shares[i / joined] += result->bins[i].share);
    printf("\n%23s   share\n", result->is_grey ? "grey values" : "value");
    for (size_t i = 0; i < result->bin_count; i += joined) {
        const vf_info_bin *last =
            &result->bins[i + joined < result->bin_count ? i + joined - 1 : result->bin_count - 1];
        char label[64];
        if (result->is_grey)
            snprintf(label, sizeof label, "%.6g:%.6g", result->bins[i].low, last->high);
        else
            snprintf(label, sizeof label, "%.9g", last->low);
        printf("%23s %6.2f%% ", label, 100 * shares[i / joined]);
        for (long column = lround(BAR_WIDTH * shares[i / joined] / largest); column > 0; column--)
            fputs("█", stdout);
        putchar('\n');
    }
    if (result->share_not_finite > 0)
        printf("%23s %6.2f%%\n", "NaN or infinity", 100 * result->share_not_finite);
    if (result->is_grey)
        printf("\nThis image is grey, not segmented. Otsu's method suggests a threshold of %.9g;\n"
               "--pore dark or --pore bright uses it. Check it against the slices, since k "
               "is\nvery sensitive to it.\n",
               result->threshold);
}

static void print_bytes(uint64_t bytes)
{
    const bool large = bytes >= 1000000000;
    printf("%8.*f %s", large ? 1 : 0, large ? 1e-9 * (double)bytes : ceil(1e-6 * (double)bytes),
           large ? "GB" : "MB");
}

static void print_phases(const vf_info_result *result)
{
    if (result->phase_count == 0) {
        puts("\nGive --pore to see which axes percolate and the memory that a run needs.");
        return;
    }
    printf("\n%23s  porosity  connected  percolates  GPU memory  with host   CPU only\n",
           "with --pore");
    for (size_t i = 0; i < result->phase_count; i++) {
        const vf_info_phase *phase = result->phases[i];
        char label[64], axes[8] = "";
        const vf_value_range *first = phase->values;
        snprintf(label, sizeof label, first->low == first->high ? "%.9g" : "%.9g:%.9g", first->low,
                 first->high);
        for (int axis = 0, used = 0; axis < 3; axis++)
            if (phase->connected[axis] > 0)
                used += snprintf(axes + used, sizeof axes - (size_t)used, " %c", 'x' + axis);
        printf("%23s %9.4f %9.1f%% %11s ", phase->value_count > 1 ? "as given" : label,
               phase->share, 100 * phase->connected_share, axes[0] ? axes : "no");
        print_bytes(phase->device_bytes);
        print_bytes(phase->host_bytes);
        print_bytes(phase->cpu_bytes);
        putchar('\n');
    }
}

static void print_lengths(const vf_info_result *result)
{
    static const char *const units[] = {"m", "mm", "µm", "nm"};
    const int axes = result->size[2] > 1 ? 3 : 2;
    const double *sides = result->sample->options->voxel_sides;
    double longest = 0;
    for (int axis = 0; axis < axes; axis++)
        longest = fmax(longest, sides[axis] * (double)result->size[axis]);
    const int unit = (int)fmin(fmax(ceil(-log10(longest) / 3), 0), 3);
    printf("voxel size %s, from %s\nsample size", cli_text_of_voxel(sides).text,
           cli_shown(result->voxel_source).text);
    for (int axis = 0; axis < axes; axis++)
        printf("%s %.4g", axis ? " x" : "",
               sides[axis] * (double)result->size[axis] * pow(1000, unit));
    printf(" %s\n", units[unit]);
}

static void print_result(const vf_info_result *result)
{
    printf("%s: %" PRId64 " x %" PRId64 " x %" PRId64 " voxels of %s (%s%s%s)\n",
           cli_shown(result->image).text, result->size[0], result->size[1], result->size[2],
           vf_voxel_type_name(result->type), result->format, result->dataset ? ", " : "",
           cli_shown(result->dataset ? result->dataset : "").text);
    if (result->voxel_source)
        print_lengths(result);
    else
        printf("no voxel size: %s\n", result->voxel_problem ? cli_shown(result->voxel_problem).text
                                                            : "give one with --voxel");
    if (result->sample->share < 1)
        printf("the sample is %.1f%% of that box\n", 100 * result->sample->share);
    print_values(result);
    print_phases(result);
    cli_print_slices(result->slices, result->slice_count);
    puts("Low values are blank. --out DIR saves these slices as a picture.");
}

int cli_info(cli_call *call)
{
    vf_open_options file = VF_OPEN_OPTIONS;
    vf_sample_options sample = VF_SAMPLE_OPTIONS;
    vf_info_options options = VF_INFO_OPTIONS;
    const cli_syntax syntax = {
        .usage = "info IMAGE|MESH [options]",
        .description =
            "Shows an image's size, values and three slices, suggests a threshold if it is\n"
            "grey, and tells which axes percolate and how much memory a run needs.\n"
            "For an STL or OBJ mesh, shows its size, volume and defects.",
        .examples =
            "  voxflow info berea.tif\n  voxflow info scan.tif --pore dark --denoise --out look\n"
            "  voxflow info wing.stl --out look\n",
        .study = "info",
        .structs = {CLI_STRUCT(vf_open_options, file), CLI_STRUCT(vf_sample_options, sample),
                    CLI_STRUCT(vf_info_options, options)},
        .operand_name = "IMAGE or MESH"};
    const char *image_flag = cli_study_first_flag(call, "info");
    if (!cli_parse(call, &syntax))
        return cli_parse_exit(call);
    if (vf_path_is_mesh(call->operands[0])) {
        if (!image_flag)
            return cli_mesh_info(call, options.out_folder);
        cli_complain("%s is for images, but %s is a mesh; leave it out", image_flag,
                     call->operands[0]);
        return vf_status_exit_code(VF_BAD_INPUT);
    }

    vf_image *image = NULL;
    vf_info_result *result = NULL;
    vf_status status = vf_image_open(call->context, call->operands[0], &file, &image);
    if (status == VF_OK)
        status = vf_info(call->context, image, &options, &result);
    cli_console_clear();
    if (result && call->json)
        cli_print_json(vf_info_result_json(result));
    else if (result)
        print_result(result);
    vf_info_result_free(result);
    vf_image_free(image);
    return cli_finish(call->context, status);
}

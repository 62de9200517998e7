/* The benchmark: the time step on each back end, against the bandwidth of its hardware. */
#include "backends/timing.h"
#include "base/arena.h"
#include "image/spheres.h"
#include "solver/solver.h"
#include "studies/bandwidth.h"
#include "studies/capacity.h"
#include "studies/lineup.h"

#include <math.h>
#include <string.h>

enum { GPU_SIDE = 448, HOST_SIDE = 200, PACK_RADIUS = 14, CHECK_STEPS = 4 };
#define PACK_POROSITY 0.2

/* Noise, because hardware can be faster on uniform data. A weak force, so an open box stays slow.
 */
static const vf_flow bench_flow = {
    .inertia = true, .viscosity = 0.1, .force = {1e-9, 0, 0}, .noise = 1e-2};

typedef struct {
    vf_context *context;
    vf_bench_options options;
    vf_lineup lineup;
    vf_mask pores;
    vf_domain domain;
    vf_solver solvers[VF_MAX_LINEUP];
    double bandwidth[VF_MAX_LINEUP];
    vf_timing steps[VF_MAX_LINEUP], even_steps[VF_MAX_LINEUP];
} benchmark;

static vf_status check_options(benchmark *bench)
{
    vf_bench_options *options = &bench->options;
    if ((unsigned)options->geometry > VF_BENCH_IMAGE || !vf_precision_name(options->precision) ||
        (options->geometry == VF_BENCH_IMAGE) != (options->image != NULL))
        return VF_FAIL(bench->context, VF_BAD_INPUT, "geometry, image or precision is not valid");
    if (!(options->seconds >= 0 && options->seconds <= 600))
        return VF_FAIL(bench->context, VF_BAD_INPUT, "--seconds is %g; give up to 600",
                       options->seconds);
    if (options->geometry == VF_BENCH_PACK && options->size && options->size < 2 * PACK_RADIUS)
        return VF_FAIL(bench->context, VF_BAD_INPUT,
                       "--size must be %d or more for the pack, to hold a sphere", 2 * PACK_RADIUS);
    if (options->seconds == 0)
        options->seconds = 1;
    if (options->precision == VF_PRECISION_DEFAULT)
        options->precision = VF_PRECISION_F32;
    return VF_OK;
}

static vf_status read_image(benchmark *bench)
{
    const vf_bench_options *options = &bench->options;
    vf_selection selection;
    VF_TRY(vf_selection_make(bench->context, options->image, options->pore, options->pore_count,
                             NULL, &selection));
    VF_TRY(vf_capacity_check_unread(&bench->lineup.devices[0], &selection, options->precision));
    return vf_selection_read(bench->context, &selection, &bench->pores);
}

static vf_status make_pores(benchmark *bench)
{
    const vf_bench_options *options = &bench->options;
    if (options->geometry == VF_BENCH_IMAGE)
        return read_image(bench);
    int64_t side = options->size;
    if (side == 0)
        side = bench->lineup.devices[0].info.is_gpu ? GPU_SIDE : HOST_SIDE;
    const bool pack = options->geometry == VF_BENCH_PACK;
    const vf_spheres_options spheres = {
        .size = {side, side, side}, .radius = PACK_RADIUS, .porosity = PACK_POROSITY, .seed = 1};
    VF_TRY(vf_size_check(bench->context, "the box", spheres.size));
    for (int i = 0; i < bench->lineup.count; i++)
        VF_TRY(vf_capacity_check(&bench->lineup.devices[i], spheres.size,
                                 (pack ? PACK_POROSITY : 1) * vf_voxel_count(spheres.size),
                                 options->precision));
    return pack ? vf_spheres_generate(bench->context, &spheres, &bench->pores)
                : vf_mask_create_open(bench->context, spheres.size, &bench->pores);
}

static vf_status start_solvers(benchmark *bench)
{
    const double cells = (double)vf_mask_count(bench->context, &bench->pores);
    const vf_precision precision = bench->options.precision;
    for (int i = 0; i < bench->lineup.count; i++) {
        vf_device *device = &bench->lineup.devices[i];
        VF_TRY(vf_capacity_check(device, bench->pores.size, cells, precision));
        if (i == 0)
            VF_TRY(
                vf_domain_build(bench->context, &bench->pores, &VF_BOX_PERIODIC, &bench->domain));
        VF_TRY(vf_solver_create(device, &bench->domain, precision, &bench->solvers[i]));
        if (i + 1 == bench->lineup.count)
            vf_domain_free(&bench->domain);
        VF_TRY(vf_solver_start(&bench->solvers[i], &bench_flow));
    }
    return VF_OK;
}

/* A speed counts only if the kernels that were timed give the same flow everywhere. */
static vf_status check_agreement(benchmark *bench)
{
    const double limit = bench->options.precision == VF_PRECISION_F64 ? 1e-11 : 1e-4;
    double first = 0;
    for (int i = 0; i < bench->lineup.count; i++) {
        vf_totals totals;
        VF_TRY(vf_solver_advance(&bench->solvers[i], CHECK_STEPS - 1));
        VF_TRY(vf_solver_survey(&bench->solvers[i], &totals));
        if (i == 0)
            first = totals.speed;
        if (!(fabs(totals.speed - first) < limit * first))
            return VF_FAIL(bench->context, VF_DEVICE_FAILURE,
                           "%s gives a total speed of %.12g and %s gives %.12g; run `voxflow "
                           "selftest`",
                           bench->lineup.devices[i].backend_name, totals.speed,
                           bench->lineup.devices[0].backend_name, first);
    }
    return VF_OK;
}

static vf_status queue_two_steps(vf_device *device, void *solver)
{
    (void)device;
    return vf_solver_advance(solver, 2);
}

static vf_status time_solvers(benchmark *bench)
{
    vf_launch even[VF_MAX_LINEUP];
    for (int i = 0; i < bench->lineup.count; i++) {
        vf_device *device = &bench->lineup.devices[i];
        bench->steps[i] =
            (vf_timing){.device = device, .queue = queue_two_steps, .what = &bench->solvers[i]};
        even[i] = vf_solver_step_launch(&bench->solvers[i], false);
        even[i].backward = false;
        bench->even_steps[i] = vf_timing_of_launch(device, &even[i]);
    }
    VF_TRY(vf_timing_run(bench->steps, bench->lineup.count, bench->options.seconds));
    return vf_timing_run(bench->even_steps, bench->lineup.count, bench->options.seconds / 2);
}

static double population_gigabytes(const benchmark *bench)
{
    return 2e-9 * VF_Q * (double)vf_precision_bytes(bench->options.precision) * bench->domain.cells;
}

/* The best that any back end drew from this one's hardware, in the bandwidth test or an even step.
 */
static double ceiling_of(const benchmark *bench, int index)
{
    const vf_device *devices = bench->lineup.devices;
    double ceiling = 0;
    for (int i = 0; i < bench->lineup.count; i++)
        if (strcmp(devices[i].info.hardware, devices[index].info.hardware) == 0)
            ceiling = fmax(fmax(ceiling, bench->bandwidth[i]),
                           population_gigabytes(bench) / vf_timing_median(&bench->even_steps[i]));
    return ceiling;
}

static vf_status add_entry(const benchmark *bench, int i, vf_bench_result *result)
{
    const vf_bench_options *options = &bench->options;
    const char *generated = options->geometry == VF_BENCH_PACK ? "pack" : "open";
    const double millions = 1e-6 * bench->domain.cells;
    const vf_timing *steps = &bench->steps[i];
    vf_bench_entry entry = {
        .backend = bench->lineup.devices[i].backend_name,
        .device = vf_arena_text(bench->context, result, bench->lineup.devices[i].info.name),
        .case_name = vf_arena_text(bench->context, result,
                                   options->image ? options->image->name : generated),
        .precision = options->precision,
        .cells = bench->domain.cells,
        .bytes_per_cell = (double)bench->solvers[i].device_bytes / bench->domain.cells,
        .mflups = 2 * millions / vf_timing_median(steps),
        .mflups_low = 2 * millions / steps->seconds[VF_TIMING_SAMPLES - 1],
        .mflups_high = 2 * millions / steps->seconds[0],
        .even_mflups = millions / vf_timing_median(&bench->even_steps[i]),
        .ceiling_gbs = ceiling_of(bench, i)};
    memcpy(entry.size, bench->pores.size, sizeof entry.size);
    entry.share_of_limit =
        2 * population_gigabytes(bench) / vf_timing_median(steps) / entry.ceiling_gbs;
    return entry.device && entry.case_name ? VF_RESULT_ADD(bench->context, result, entry)
                                           : VF_NO_MEMORY;
}

static vf_status run_benchmark(benchmark *bench, vf_bench_result *result)
{
    VF_TRY(check_options(bench));
    VF_TRY(vf_lineup_open(bench->context, &bench->lineup));
    VF_TRY(make_pores(bench));
    for (int i = 0; i < bench->lineup.count; i++)
        VF_TRY(vf_bandwidth_measure(&bench->lineup.devices[i], bench->options.seconds,
                                    &bench->bandwidth[i]));
    VF_TRY(start_solvers(bench));
    VF_TRY(check_agreement(bench));
    VF_TRY(time_solvers(bench));
    for (int i = 0; i < bench->lineup.count; i++)
        VF_TRY(add_entry(bench, i, result));
    return VF_OK;
}

vf_status vf_bench(vf_context *context, const vf_bench_options *options, vf_bench_result **result)
{
    *result = NULL;
    benchmark bench = {.context = context};
    VF_TRY(vf_options_copy(context, options, &bench.options, sizeof bench.options));
    vf_bench_result *made = vf_arena_create(context, sizeof *made);
    const vf_status status = made ? run_benchmark(&bench, made) : VF_NO_MEMORY;
    for (int i = 0; i < VF_MAX_LINEUP; i++)
        vf_solver_free(&bench.solvers[i]);
    vf_domain_free(&bench.domain);
    vf_mask_free(&bench.pores);
    vf_lineup_close(&bench.lineup);
    if (status == VF_OK)
        *result = made;
    else
        vf_arena_free(made);
    return status;
}

void vf_bench_result_free(vf_bench_result *result)
{
    vf_arena_free(result);
}

/* The benchmark compares each back end's time step with the limits of its hardware. */
#include "base/arena.h"
#include "base/file.h"
#include "diagnostics/arithmetic.h"
#include "diagnostics/bandwidth.h"
#include "diagnostics/bench_report.h"
#include "diagnostics/breakdown.h"
#include "diagnostics/race.h"
#include "domain/partition.h"
#include "image/spheres.h"
#include "studies/common/capacity.h"
#include "studies/common/out_folder.h"
#include "studies/common/sample.h"

#include <math.h>
#include <string.h>

enum { LARGE_SIDE = 448, SMALL_SIDE = 200, PACK_RADIUS = 14, SMALLEST_SIDE = 32 };
#define PACK_POROSITY 0.2
/* This is the Navier-Stokes collision's count, taken from the CUDA kernel's machine code. */
#define FLOPS_PER_CELL 216
/* With heat, a step also reads the temperature. Every second one reads the 18 moving populations
 * again and three values of the temperature, and writes two. */
#define HEAT_VALUES (1 + (18 + 3 + 2) / 2.0)

typedef struct {
    vf_context *context;
    vf_bench_options options;
    vf_device_list device_list;
    double gigabytes[VF_MAX_LISTED_DEVICES],
        gigaflops[VF_MAX_LISTED_DEVICES]; /* These are rates per second, over all ranks. */
    vf_part pores;
    double plain_mflups[VF_MAX_LISTED_DEVICES]; /* Each racer has this speed without the halo. */
    vf_race race;
    vf_out_folder folder;
    vf_bench_result *result;
} benchmark;

static vf_status check_options(benchmark *bench)
{
    vf_bench_options *options = &bench->options;
    const int64_t longest = VF_MAX(options->size[0], VF_MAX(options->size[1], options->size[2]));
    if ((unsigned)options->geometry > VF_BENCH_IMAGE || !vf_precision_name(options->precision) ||
        (options->geometry == VF_BENCH_IMAGE) != (options->image != NULL))
        return VF_FAIL(bench->context, VF_BAD_INPUT, "geometry, image or precision is not valid");
    VF_TRY(vf_device_list_check_seconds(bench->context, options->seconds));
    if (options->geometry == VF_BENCH_PACK && longest && longest < 2 * PACK_RADIUS)
        return VF_FAIL(bench->context, VF_BAD_INPUT,
                       "--size must be %d or more for the pack, to hold a sphere", 2 * PACK_RADIUS);
    if (options->image && options->sweep_size)
        return VF_FAIL(bench->context, VF_BAD_INPUT,
                       "an image has one size; sweep sizes with --case pack or open");
    if (options->two_fluids && options->heat)
        return VF_FAIL(bench->context, VF_BAD_INPUT,
                       "two fluids carry no heat; give --two-fluids or --heat");
    if ((options->two_fluids || options->heat) &&
        (options->halo || options->sweep_launch || options->precision == VF_PRECISION_F16))
        return VF_FAIL(bench->context, VF_BAD_INPUT,
                       "%s goes with none of --halo, a sweep of launch settings and f16",
                       options->heat ? "--heat" : "--two-fluids");
    if (options->seconds == 0)
        options->seconds = 1;
    if (options->precision == VF_PRECISION_DEFAULT || options->both_precisions)
        options->precision = VF_PRECISION_F32;
    if (vf_context_rank(bench->context) > 0)
        options->out_folder = NULL;
    return vf_out_folder_claim(bench->context, options->out_folder, &bench->folder);
}

static vf_job largest_job(const vf_bench_options *options)
{
    return (vf_job){.precision = options->both_precisions ? VF_PRECISION_F64 : options->precision,
                    .is_open = options->geometry == VF_BENCH_OPEN,
                    .has_two_fluids = options->two_fluids,
                    .has_scalar = options->heat};
}

/* Two fluids take the ranks' slabs, and share the work out themselves. */
static vf_status balance(const benchmark *bench, vf_part *pores)
{
    return bench->options.two_fluids ? VF_OK : vf_partition_balance(bench->context, pores);
}

static vf_status generate_pores(benchmark *bench, const int64_t size[3], vf_part *pores)
{
    const vf_bench_options *options = &bench->options;
    const bool pack = options->geometry == VF_BENCH_PACK;
    const vf_spheres_options spheres = {.size = {size[0], size[1], size[2]},
                                        .radius = PACK_RADIUS,
                                        .porosity = PACK_POROSITY,
                                        .seed = 1};
    VF_TRY(vf_size_check(bench->context, "the box", size));
    for (int i = 0; i < bench->device_list.count; i++)
        VF_TRY(vf_capacity_check(&bench->device_list.devices[i], size,
                                 (pack ? PACK_POROSITY : 1) * vf_voxel_count(size),
                                 largest_job(options)));
    VF_TRY(pack ? vf_spheres_generate(bench->context, &spheres, pores)
                : vf_part_create(bench->context, size, NULL, pores));
    if (!pack)
        vf_mask_open(&pores->mask);
    return balance(bench, pores);
}

static vf_status read_pores(benchmark *bench, vf_device *device)
{
    const vf_bench_options *options = &bench->options;
    const vf_sample_options own = {.pore = options->pore, .pore_count = options->pore_count};
    vf_sample_options wanted;
    vf_sample sample;
    vf_sample_masks masks;
    VF_TRY(vf_sample_options_take(bench->context, options->sample, own, &wanted));
    VF_TRY(vf_sample_define(bench->context, options->image, &wanted, &sample));
    VF_TRY(vf_capacity_check_unread(device, &sample, largest_job(options)));
    const vf_status status = vf_sample_read(bench->context, &sample, &masks);
    bench->pores = masks.pores;
    vf_part_free(&masks.inside);
    return status;
}

static vf_status make_pores(benchmark *bench)
{
    const vf_bench_options *options = &bench->options;
    vf_device *first = &bench->device_list.devices[0];
    if (!options->image) {
        const int64_t side = first->is_large ? LARGE_SIDE : SMALL_SIDE,
                      usual[3] = {side, side, side};
        return generate_pores(bench, options->size[0] ? options->size : usual, &bench->pores);
    }
    VF_TRY(read_pores(bench, first));
    return balance(bench, &bench->pores);
}

static double population_bytes(const vf_solver *solver)
{
    return 2.0 * VF_Q * (double)vf_precision_bytes(solver->precision);
}

static double even_step_of(const vf_racer *racer)
{
    return racer->even_step.samples ? vf_timing_median(&racer->even_step) : NAN;
}

/* A ceiling is the best that any back end drew from this hardware, in a test of its own or in an
 * even step. */
static void set_ceilings(const benchmark *bench, const vf_device *device, vf_bench_entry *entry)
{
    for (int i = 0; i < bench->race.count; i++) {
        const vf_racer *other = &bench->race.racers[i];
        const ptrdiff_t place = other->solver->device - bench->device_list.devices;
        if (!vf_device_is_same_hardware(other->solver->device, device))
            continue;
        const double even_step = 1e-9 * population_bytes(other->solver) *
                                 other->solver->domain->all_cells / even_step_of(other);
        entry->ceiling_gbs = fmax(entry->ceiling_gbs, fmax(bench->gigabytes[place], even_step));
        entry->ceiling_gflops = fmax(entry->ceiling_gflops, bench->gigaflops[place]);
    }
}

static double mflups_of(const vf_racer *racer)
{
    return 2e-6 * racer->solver->domain->all_cells / vf_timing_median(&racer->two_steps);
}

static vf_bench_launch public_launch(vf_launch_setting setting)
{
    return (vf_bench_launch){(int)setting.block, (int)setting.repeat};
}

static vf_status make_entry(const benchmark *bench, const vf_racer *racer, const int64_t size[3],
                            vf_bench_entry *entry)
{
    const vf_solver *solver = racer->solver;
    const char *generated = bench->options.geometry == VF_BENCH_PACK ? "pack" : "open";
    const char *name = bench->options.image ? bench->options.image->name : generated;
    const double cells = solver->domain->all_cells, millions = 1e-6 * cells;
    const double flops = bench->options.two_fluids || bench->options.heat ? NAN : FLOPS_PER_CELL;
    double bytes = (double)solver->device_bytes, sharers = solver->device->sharers;
    VF_TRY(vf_comm_sum(bench->context, &bytes, 1));
    VF_TRY(vf_comm_max(bench->context, &sharers, 1));
    *entry = (vf_bench_entry){
        .backend = solver->device->backend_name,
        .device = vf_arena_text(bench->context, bench->result, solver->device->info.name),
        .case_name = vf_arena_text(bench->context, bench->result, name),
        .precision = solver->precision,
        .size = {size[0], size[1], size[2]},
        .cells = (int64_t)cells,
        .ranks = vf_context_ranks(bench->context),
        .ranks_per_gpu = (int)sharers,
        .bytes_per_cell = bytes / cells,
        .mflups = mflups_of(racer),
        .mflups_low = 2 * millions / racer->two_steps.seconds[racer->two_steps.samples - 1],
        .mflups_high = 2 * millions / racer->two_steps.seconds[0],
        .even_mflups = millions / even_step_of(racer),
        .ratio_to_cuda = NAN,
        .even_launch = public_launch(solver->settings[0]),
        .odd_launch = public_launch(solver->settings[1]),
        .share_of_best_launch = NAN,
        .flops_per_byte = flops / population_bytes(solver),
        .two_fluids = bench->options.two_fluids,
        .heat = bench->options.heat};
    set_ceilings(bench, solver->device, entry);
    const double moved = population_bytes(solver) +
                         entry->heat * HEAT_VALUES * (double)vf_precision_bytes(solver->precision);
    entry->share_of_limit = 1e-3 * entry->mflups * moved / entry->ceiling_gbs;
    entry->gflops = 1e-3 * entry->mflups * flops;
    const vf_racer *first = &bench->race.racers[0];
    if (strcmp(first->solver->device->backend_name, "cuda") == 0)
        entry->ratio_to_cuda =
            vf_timing_median(&first->two_steps) / vf_timing_median(&racer->two_steps);
    return entry->device && entry->case_name ? VF_OK : VF_NO_MEMORY;
}

static vf_status sweep_launch(benchmark *bench, vf_racer *racer, vf_bench_entry *tuned)
{
    vf_launch_sweep sweep;
    VF_TRY(vf_race_sweep_launch(racer, bench->options.seconds / 16, &sweep));
    tuned->share_of_best_launch = sweep.share_of_best;
    const double millions = 1e-6 * bench->race.domain.all_cells;
    for (int i = 0; i < sweep.count; i++) {
        const double *seconds = sweep.seconds[i];
        const vf_bench_launch_entry entry = {
            tuned->backend,        tuned->precision,      public_launch(sweep.settings[i]),
            millions / seconds[0], millions / seconds[1], 2 * millions / (seconds[0] + seconds[1])};
        VF_TRY(VF_LIST_ADD(bench->context, bench->result, launch_sweep, launch_sweep_count, entry));
    }
    return VF_OK;
}

static vf_status break_down(benchmark *bench, int place, double seconds, vf_bench_entry *entry)
{
    vf_racer *racer = &bench->race.racers[place];
    vf_bench_halo parts;
    VF_TRY(vf_breakdown_measure(racer->solver, vf_timing_median(&racer->two_steps) / 2, seconds,
                                &parts));
    if (entry->ranks == 1)
        parts.plain_mflups = bench->plain_mflups[place];
    entry->halo = vf_arena_copy(bench->context, bench->result, &parts, sizeof parts);
    return entry->halo ? VF_OK : VF_NO_MEMORY;
}

/* One rank that is to use a halo first races without it. */
static vf_status race(benchmark *bench, const vf_part *pores, vf_precision precision,
                      double seconds)
{
    vf_box box = VF_BOX_PERIODIC;
    vf_race_free(&bench->race);
    if (bench->options.two_fluids)
        return vf_race_run_two_fluids(&bench->device_list, pores, precision, seconds, &bench->race);
    if (bench->options.halo && vf_context_ranks(bench->context) == 1) {
        VF_TRY(vf_race_run(&bench->device_list, pores, &box, precision, bench->options.heat,
                           seconds, &bench->race));
        for (int i = 0; i < bench->race.count; i++)
            bench->plain_mflups[i] = mflups_of(&bench->race.racers[i]);
        vf_race_free(&bench->race);
    }
    box.loops_back = bench->options.halo;
    return vf_race_run(&bench->device_list, pores, &box, precision, bench->options.heat, seconds,
                       &bench->race);
}

static vf_status race_and_record(benchmark *bench, const vf_part *pores, vf_precision precision)
{
    const vf_bench_options *options = &bench->options;
    const bool is_main = pores == &bench->pores;
    const double seconds = options->seconds / (is_main ? 1 : 8);
    VF_TRY(race(bench, pores, precision, seconds));
    for (int i = 0; i < bench->race.count; i++) {
        vf_bench_entry entry;
        VF_TRY(make_entry(bench, &bench->race.racers[i], pores->whole, &entry));
        if (is_main && options->sweep_launch)
            VF_TRY(sweep_launch(bench, &bench->race.racers[i], &entry));
        if (options->halo || (entry.ranks > 1 && !options->two_fluids && !options->heat))
            VF_TRY(break_down(bench, i, seconds, &entry));
        if (is_main)
            VF_TRY(VF_RESULT_ADD(bench->context, bench->result, entry));
        if (options->sweep_size)
            VF_TRY(VF_LIST_ADD(bench->context, bench->result, size_sweep, size_sweep_count, entry));
    }
    return VF_OK;
}

/* Times cubes of side 32, 48, 64, 96, 128 and so on, below the main size. */
static vf_status sweep_size(benchmark *bench, vf_precision precision)
{
    vf_status status = VF_OK;
    for (int64_t side = SMALLEST_SIDE;
         status == VF_OK && pow((double)side, 3) < vf_voxel_count(bench->pores.whole);
         side += side % 3 ? side / 2 : side / 3) {
        vf_part pores = {0};
        double count = 0;
        status = generate_pores(bench, (int64_t[]){side, side, side}, &pores);
        if (status == VF_OK)
            status = vf_part_count(bench->context, &pores, &count);
        if (status == VF_OK && count > 0)
            status = race_and_record(bench, &pores, precision);
        vf_race_free(&bench->race);
        vf_part_free(&pores);
    }
    return status;
}

static vf_status run_precision(benchmark *bench, vf_precision precision)
{
    for (int i = 0; i < bench->device_list.count; i++) {
        vf_device *device = &bench->device_list.devices[i];
        bench->gigaflops[i] = 0;
        if (vf_device_check_precision(device, precision) == VF_OK)
            VF_TRY(vf_arithmetic_measure(device, VF_KERNEL_FMA, vf_precision_of_scalars(precision),
                                         bench->options.seconds / 8, &bench->gigaflops[i]));
    }
    VF_TRY(vf_comm_sum(bench->context, bench->gigaflops, VF_MAX_LISTED_DEVICES));
    if (bench->options.sweep_size)
        VF_TRY(sweep_size(bench, precision));
    return race_and_record(bench, &bench->pores, precision);
}

static vf_status run_benchmark(benchmark *bench, const vf_bench_options *given)
{
    const vf_bench_options *options = &bench->options;
    VF_TRY(vf_options_copy(bench->context, given, &bench->options, sizeof bench->options));
    bench->result = vf_arena_create(bench->context, sizeof *bench->result);
    if (!bench->result)
        return VF_NO_MEMORY;
    VF_TRY(check_options(bench));
    if (options->halo)
        vf_comm_join_alone(bench->context);
    VF_TRY(vf_device_list_open(bench->context, options->precision, &bench->device_list));
    VF_TRY(vf_device_list_check_precision(&bench->device_list, options->precision));
    if (options->both_precisions &&
        vf_device_list_check_precision(&bench->device_list, VF_PRECISION_F64) != VF_OK) {
        vf_warn(bench->context, "f64 is left out: %s", bench->context->message);
        bench->options.both_precisions = false;
    }
    VF_TRY(make_pores(bench));
    double count = 0;
    VF_TRY(vf_part_count(bench->context, &bench->pores, &count));
    if (count == 0)
        return VF_FAIL(bench->context, VF_BAD_INPUT, "the spheres fill this box; raise --size");
    for (int i = 0; i < bench->device_list.count; i++)
        VF_TRY(vf_bandwidth_measure(&bench->device_list.devices[i], options->seconds,
                                    &bench->gigabytes[i]));
    VF_TRY(vf_comm_sum(bench->context, bench->gigabytes, VF_MAX_LISTED_DEVICES));
    VF_TRY(run_precision(bench, options->precision));
    return options->both_precisions ? run_precision(bench, VF_PRECISION_F64) : VF_OK;
}

vf_status vf_bench(vf_context *context, const vf_bench_options *options, vf_bench_result **result)
{
    *result = NULL;
    benchmark bench = {.context = context};
    vf_status status = vf_context_agree(context, run_benchmark(&bench, options));
    vf_race_free(&bench.race);
    vf_part_free(&bench.pores);
    vf_device_list_close(&bench.device_list);
    if (status == VF_OK) {
        *result = bench.result;
        const char *folder = bench.options.out_folder;
        status = vf_context_agree(
            context, folder ? vf_bench_report_write(context, bench.result, folder) : VF_OK);
    } else {
        vf_arena_free(bench.result);
    }
    vf_out_folder_release(&bench.folder);
    return status;
}

void vf_bench_result_free(vf_bench_result *result)
{
    vf_arena_free(result);
}

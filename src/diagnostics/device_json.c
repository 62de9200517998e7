/* The results of the studies of devices, as tables from which their JSON follows. */
#include "output/results.h"

#include <math.h>

/* ---- devices ---- */

#define DEVICE(member) VF_RESULT_FIELD(vf_device_entry, member)

/* A figure that the device does not tell is 0 in the struct and null in the JSON. */
static json_t *known_count_of(const void *count)
{
    return *(const int *)count ? vf_result_int(count) : json_null();
}

static json_t *clock_of(const void *megahertz)
{
    return known_count_of(&(int){(int)lround(*(const double *)megahertz)});
}

static bool has_problem(const void *record)
{
    return ((const vf_device_entry *)record)->problem;
}

static bool works(const void *record)
{
    return !has_problem(record);
}

static json_t *availability_of(const void *record)
{
    return json_boolean(works(record));
}

static json_t *integration_of(const void *record)
{
    const vf_device_entry *entry = record;
    return json_boolean(entry->is_gpu && entry->shares_host_memory);
}

static const vf_result_row ability_rows[] = {
    {"index", DEVICE(index)},
    {"gpu", DEVICE(is_gpu)},
    {"memory_bytes", DEVICE(memory_bytes)},
    {"shares_host_memory", DEVICE(shares_host_memory)},
    {"integrated", .write = integration_of},
    {"f64", DEVICE(has_f64)},
    {"f16", DEVICE(has_f16)},
    {"compute_units", VF_RESULT_FIELD_AS(known_count_of, vf_device_entry, compute_units)},
    {"unit_name", DEVICE(unit_name)},
    {"simd_width", VF_RESULT_FIELD_AS(known_count_of, vf_device_entry, simd_width)},
    {"clock_mhz", VF_RESULT_FIELD_AS(clock_of, vf_device_entry, clock_mhz)},
    {"only_on_request", DEVICE(only_on_request)},
    {0}};

static const vf_result_row device_rows[] = {{"backend", DEVICE(backend)},
                                            {"device", DEVICE(name)},
                                            {"available", .write = availability_of},
                                            {"reason", DEVICE(problem), .only_if = has_problem},
                                            {NULL, .rows = ability_rows, .only_if = works},
                                            {0}};

char *vf_devices_result_json(const vf_devices_result *result)
{
    json_t *document = vf_json_with(vf_json_document(), "devices",
                                    vf_results_list(device_rows, result->entries, result->count));
    return vf_json_finish(vf_json_with(document, "mpi_problem", vf_json_text(result->mpi_problem)));
}

/* ---- bench ---- */

#define HALO(member) VF_RESULT_FIELD(vf_bench_halo, member)
#define BENCH(member) VF_RESULT_FIELD(vf_bench_entry, member)
#define SWEEP(member) VF_RESULT_FIELD(vf_bench_launch_entry, member)

static json_t *launch_of(const void *value)
{
    const vf_bench_launch *launch = value;
    return launch->block ? json_pack("{si si}", "block", launch->block, "repeat", launch->repeat)
                         : json_null();
}

static json_t *transfer_of(const void *record)
{
    const vf_bench_halo *halo = record;
    return vf_json_number(halo->copies + halo->messages);
}

static const vf_result_row halo_seconds_rows[] = {{"step", HALO(step)},
                                                  {"interior", HALO(interior)},
                                                  {"boundary", HALO(boundary)},
                                                  {"packing", HALO(packing)},
                                                  {"transfer", .write = transfer_of},
                                                  {"copies", HALO(copies)},
                                                  {"messages", HALO(messages)},
                                                  {"waiting", HALO(waiting)},
                                                  {"launch", HALO(launch)},
                                                  {0}};

static const vf_result_row halo_rows[] = {{"path", HALO(path)},
                                          {"mpi", HALO(through_mpi)},
                                          {"bytes", HALO(bytes)},
                                          {"seconds", .rows = halo_seconds_rows},
                                          {"plain_mflups", HALO(plain_mflups)},
                                          {0}};

static json_t *halo_of(const void *record)
{
    const vf_bench_entry *entry = record;
    if (!entry->halo)
        return json_null();
    return vf_json_with(vf_results_object(halo_rows, entry->halo), "share_of_plain",
                        vf_json_number(entry->mflups / entry->halo->plain_mflups));
}

static const vf_result_row bench_rows[] = {
    {"backend", BENCH(backend)},
    {"device", BENCH(device)},
    {"case", BENCH(case_name)},
    {"two_fluids", BENCH(two_fluids)},
    {"heat", BENCH(heat)},
    {"precision", VF_RESULT_FIELD_AS(vf_result_precision, vf_bench_entry, precision)},
    {"size", BENCH(size)},
    {"cells", BENCH(cells)},
    {"bytes_per_cell", BENCH(bytes_per_cell)},
    {"mflups", BENCH(mflups)},
    {"mflups_low", BENCH(mflups_low)},
    {"mflups_high", BENCH(mflups_high)},
    {"even_mflups", BENCH(even_mflups)},
    {"ceiling_gbs", BENCH(ceiling_gbs)},
    {"share_of_limit", BENCH(share_of_limit)},
    {"ratio_to_cuda", BENCH(ratio_to_cuda)},
    {"gflops", BENCH(gflops)},
    {"flops_per_byte", BENCH(flops_per_byte)},
    {"ceiling_gflops", BENCH(ceiling_gflops)},
    {"share_of_best_launch", BENCH(share_of_best_launch)},
    {"even_launch", VF_RESULT_FIELD_AS(launch_of, vf_bench_entry, even_launch)},
    {"odd_launch", VF_RESULT_FIELD_AS(launch_of, vf_bench_entry, odd_launch)},
    {"ranks", BENCH(ranks)},
    {"ranks_per_gpu", BENCH(ranks_per_gpu)},
    {"halo", .write = halo_of},
    {0}};

static const vf_result_row launch_sweep_rows[] = {
    {"backend", SWEEP(backend)},
    {"precision", VF_RESULT_FIELD_AS(vf_result_precision, vf_bench_launch_entry, precision)},
    {"launch", VF_RESULT_FIELD_AS(launch_of, vf_bench_launch_entry, launch)},
    {"even_mflups", SWEEP(even_mflups)},
    {"odd_mflups", SWEEP(odd_mflups)},
    {"mflups", SWEEP(mflups)},
    {0}};

char *vf_bench_result_json(const vf_bench_result *result)
{
    json_t *out = vf_json_with(vf_json_document(), "results",
                               vf_results_list(bench_rows, result->entries, result->count));
    out = vf_json_with(
        out, "launch_sweep",
        vf_results_list(launch_sweep_rows, result->launch_sweep, result->launch_sweep_count));
    out = vf_json_with(out, "size_sweep",
                       vf_results_list(bench_rows, result->size_sweep, result->size_sweep_count));
    return vf_json_finish(out);
}

/* ---- peak ---- */

#define PEAK(member) VF_RESULT_FIELD(vf_peak_entry, member)

static json_t *share_of_theoretical(const void *record)
{
    const vf_peak_entry *entry = record;
    return vf_json_number(entry->value / entry->theoretical);
}

static bool is_transfer(const void *record)
{
    return ((const vf_peak_entry *)record)->bytes > 0;
}

static json_t *memory_of(const void *record)
{
    return json_string(((const vf_peak_entry *)record)->pinned ? "pinned" : "pageable");
}

static const vf_result_row peak_rows[] = {{"backend", PEAK(backend)},
                                          {"device", PEAK(device)},
                                          {"test", PEAK(test)},
                                          {"value", PEAK(value)},
                                          {"unit", PEAK(unit)},
                                          {"theoretical", PEAK(theoretical)},
                                          {"share_of_theoretical", .write = share_of_theoretical},
                                          {"bytes", PEAK(bytes), .only_if = is_transfer},
                                          {"memory", .write = memory_of, .only_if = is_transfer},
                                          {0}};

char *vf_peak_result_json(const vf_peak_result *result)
{
    return vf_json_finish(vf_json_with(vf_json_document(), "results",
                                       vf_results_list(peak_rows, result->entries, result->count)));
}

/* ---- selftest ---- */

#define CHECK(member) VF_RESULT_FIELD(vf_selftest_entry, member)

static const vf_result_row check_rows[] = {
    {"backend", CHECK(backend)},
    {"device", CHECK(device)},
    {"precision", VF_RESULT_FIELD_AS(vf_result_precision, vf_selftest_entry, precision)},
    {"check", CHECK(check)},
    {"error", CHECK(error)},
    {"limit", CHECK(limit)},
    {"passed", CHECK(passed)},
    {0}};

char *vf_selftest_result_json(const vf_selftest_result *result)
{
    json_t *out = vf_json_with(vf_json_document(), "passed", json_boolean(result->failed == 0));
    return vf_json_finish(
        vf_json_with(out, "results", vf_results_list(check_rows, result->entries, result->count)));
}

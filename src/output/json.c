/* Results as JSON. docs/json.md lists the keys; a released key is never removed or changed. */
#include "solver/record.h"
#include "voxflow.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SCHEMA = 1 };

/* json_pack() and the _new functions accept NULL and fail, so a failed allocation reaches the top.
 */

static json_t *number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *count_or_null(int64_t count)
{
    return count ? json_integer(count) : json_null();
}

/* File and device names need not be UTF-8. Those that are not keep their ASCII. */
static json_t *text(const char *value)
{
    if (!value)
        return json_null();
    json_t *string = json_string(value);
    char *ascii = string ? NULL : strdup(value);
    for (char *c = ascii; c && *c; c++)
        if (*c & 0x80)
            *c = '?';
    if (ascii)
        string = json_string(ascii);
    free(ascii);
    return string;
}

static json_t *size_of(const int64_t size[3])
{
    return json_pack("[III]", (json_int_t)size[0], (json_int_t)size[1], (json_int_t)size[2]);
}

static json_t *new_document(void)
{
    return json_pack("{si ss}", "schema", SCHEMA, "version", vf_version());
}

static char *finish(json_t *document)
{
    char *dump = document ? json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) : NULL;
    json_decref(document);
    return dump;
}

void vf_json_free(char *json)
{
    free(json);
}

static json_t *axis_of(const vf_perm_axis *axis, bool extrapolated)
{
    json_t *out = json_object();
    out = vf_json_with(out, "k_voxel2", number(axis->k_voxel2));
    out = vf_json_with(out, "k_m2", number(axis->k_m2));
    out = vf_json_with(out, "k_mD", number(axis->k_mD));
    if (extrapolated) {
        out = vf_json_with(out, "k_finer_voxel2", number(axis->k_finer_voxel2));
        out = vf_json_with(out, "k_extrapolated_voxel2", number(axis->k_extrapolated_voxel2));
        out = vf_json_with(out, "k_extrapolated_m2", number(axis->k_extrapolated_m2));
        out = vf_json_with(out, "k_extrapolated_mD", number(axis->k_extrapolated_mD));
        out = vf_json_with(out, "extrapolation_problem", text(axis->extrapolation_problem));
    }
    out = vf_json_with(out, "k_field_voxel2", number(axis->k_field_voxel2));
    out = vf_json_with(out, "throat_width_voxels", number(axis->throat_width));
    out = vf_json_with(out, "connected_porosity", number(axis->connected_porosity));
    out = vf_json_with(out, "tortuosity", number(axis->tortuosity));
    out = vf_json_with(out, "converged", json_boolean(axis->converged));
    out = vf_json_with(out, "error_estimate", number(axis->error_estimate));
    out = vf_json_with(out, "steps", json_integer(axis->steps));
    out = vf_json_with(out, "mflups", number(axis->mflups));
    out = vf_json_with(out, "lattice_viscosity", number(axis->lattice_viscosity));
    out = vf_json_with(out, "cells", json_integer(axis->cells));
    out = vf_json_with(
        out, "rank_cells",
        json_pack("[II]", (json_int_t)axis->fewest_rank_cells, (json_int_t)axis->most_rank_cells));
    return vf_json_with(out, "device_bytes", json_integer((json_int_t)axis->device_bytes));
}

static json_t *tensor_of(bool exists, const double tensor[3][3])
{
    json_t *rows = exists ? json_array() : json_null();
    for (int i = 0; i < 3 && exists; i++)
        rows = vf_json_followed_by(rows, json_pack("[ooo]", number(tensor[i][0]),
                                                   number(tensor[i][1]), number(tensor[i][2])));
    return rows;
}

char *vf_perm_result_json(const vf_perm_result *result)
{
    json_t *axes = json_object(), *warnings = json_array(), *out = new_document();
    for (int i = 0; i < 3; i++)
        if (result->axis[i])
            axes = vf_json_with(axes, (char[]){(char)('x' + i), '\0'},
                                axis_of(result->axis[i], result->extrapolate));
    for (size_t i = 0; i < result->warning_count; i++)
        warnings = vf_json_followed_by(warnings, text(result->warnings[i]));
    const bool scaled = result->has_tensor && isfinite(result->voxel_size);

    out = vf_json_with(out, "size", size_of(result->size));
    out = vf_json_with(out, "voxel_m", number(result->voxel_size));
    out = vf_json_with(out, "porosity", number(result->porosity));
    out = vf_json_with(out, "ends", text(vf_ends_name(result->ends)));
    out = vf_json_with(out, "sides", text(vf_sides_name(result->sides)));
    out = vf_json_with(out, "refine", json_integer(result->refine));
    out = vf_json_with(out, "solver", text(vf_solver_name(result->solver)));
    out = vf_json_with(out, "tolerance", number(result->tolerance));
    out = vf_json_with(out, "precision", text(vf_precision_name(result->precision)));
    out = vf_json_with(out, "backend", text(result->backend));
    out = vf_json_with(out, "device", text(result->device));
    out = vf_json_with(out, "ranks", json_integer(result->ranks));
    out = vf_json_with(out, "seconds",
                       json_pack("{sf sf sf sf}", "read", result->read_seconds, "setup",
                                 result->setup_seconds, "solve", result->solve_seconds, "total",
                                 result->total_seconds));
    out = vf_json_with(out, "axes", axes);
    out = vf_json_with(out, "tensor_voxel2", tensor_of(result->has_tensor, result->tensor_voxel2));
    out = vf_json_with(out, "tensor_m2", tensor_of(scaled, result->tensor_m2));
    out = vf_json_with(out, "tensor_mD", tensor_of(scaled, result->tensor_mD));
    return finish(vf_json_with(out, "warnings", warnings));
}

static json_t *new_row(const char *backend, const char *device)
{
    return json_pack("{so so}", "backend", text(backend), "device", text(device));
}

char *vf_devices_result_json(const vf_devices_result *result)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < result->count; i++) {
        const vf_device_entry *entry = result->entries[i];
        json_t *row = new_row(entry->backend, entry->name);
        row = vf_json_with(row, "available", json_boolean(!entry->problem));
        if (entry->problem) {
            row = vf_json_with(row, "reason", text(entry->problem));
        } else {
            row = vf_json_with(row, "index", json_integer(entry->index));
            row = vf_json_with(row, "gpu", json_boolean(entry->is_gpu));
            row = vf_json_with(row, "memory_bytes", json_integer((json_int_t)entry->memory_bytes));
            row = vf_json_with(row, "shares_host_memory", json_boolean(entry->shares_host_memory));
            row = vf_json_with(row, "f64", json_boolean(entry->has_f64));
            row = vf_json_with(row, "compute_units", count_or_null(entry->compute_units));
            row = vf_json_with(row, "unit_name", text(entry->unit_name));
            row = vf_json_with(row, "simd_width", count_or_null(entry->simd_width));
            row = vf_json_with(row, "clock_mhz", count_or_null(lround(entry->clock_mhz)));
            row = vf_json_with(row, "only_on_request", text(entry->only_on_request));
        }
        rows = vf_json_followed_by(rows, row);
    }
    return finish(vf_json_with(new_document(), "devices", rows));
}

static json_t *launch_of(vf_bench_launch launch)
{
    return launch.block ? json_pack("{si si}", "block", launch.block, "repeat", launch.repeat)
                        : json_null();
}

static json_t *halo_of(const vf_bench_entry *entry)
{
    const vf_bench_halo *halo = entry->halo;
    if (!halo)
        return json_null();
    json_t *seconds =
        json_pack("{sf sf sf sf sf sf sf sf sf}", "step", halo->step, "interior", halo->interior,
                  "boundary", halo->boundary, "packing", halo->packing, "transfer",
                  halo->copies + halo->messages, "copies", halo->copies, "messages", halo->messages,
                  "waiting", halo->waiting, "launch", halo->launch);
    return json_pack("{ss sb sI so so so}", "path", halo->path, "mpi", halo->through_mpi, "bytes",
                     (json_int_t)halo->bytes, "seconds", seconds, "plain_mflups",
                     number(halo->plain_mflups), "share_of_plain",
                     number(entry->mflups / halo->plain_mflups));
}

static json_t *bench_rows(const vf_bench_entry *const *entries, size_t count)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < count; i++) {
        const vf_bench_entry *entry = entries[i];
        json_t *row = new_row(entry->backend, entry->device);
        row = vf_json_with(row, "case", text(entry->case_name));
        row = vf_json_with(row, "precision", text(vf_precision_name(entry->precision)));
        row = vf_json_with(row, "size", size_of(entry->size));
        row = vf_json_with(row, "cells", json_integer(entry->cells));
        row = vf_json_with(row, "bytes_per_cell", number(entry->bytes_per_cell));
        row = vf_json_with(row, "mflups", number(entry->mflups));
        row = vf_json_with(row, "mflups_low", number(entry->mflups_low));
        row = vf_json_with(row, "mflups_high", number(entry->mflups_high));
        row = vf_json_with(row, "even_mflups", number(entry->even_mflups));
        row = vf_json_with(row, "ceiling_gbs", number(entry->ceiling_gbs));
        row = vf_json_with(row, "share_of_limit", number(entry->share_of_limit));
        row = vf_json_with(row, "ratio_to_cuda", number(entry->ratio_to_cuda));
        row = vf_json_with(row, "gflops", number(entry->gflops));
        row = vf_json_with(row, "flops_per_byte", number(entry->flops_per_byte));
        row = vf_json_with(row, "ceiling_gflops", number(entry->ceiling_gflops));
        row = vf_json_with(row, "share_of_best_launch", number(entry->share_of_best_launch));
        row = vf_json_with(row, "even_launch", launch_of(entry->even_launch));
        row = vf_json_with(row, "odd_launch", launch_of(entry->odd_launch));
        row = vf_json_with(row, "ranks", json_integer(entry->ranks));
        row = vf_json_with(row, "ranks_per_gpu", json_integer(entry->ranks_per_gpu));
        row = vf_json_with(row, "halo", halo_of(entry));
        rows = vf_json_followed_by(rows, row);
    }
    return rows;
}

char *vf_bench_result_json(const vf_bench_result *result)
{
    json_t *launches = json_array(), *out = new_document();
    for (size_t i = 0; i < result->launch_sweep_count; i++) {
        const vf_bench_launch_entry *entry = result->launch_sweep[i];
        json_t *row = json_pack("{ss ss}", "backend", entry->backend, "precision",
                                vf_precision_name(entry->precision));
        row = vf_json_with(row, "launch", launch_of(entry->launch));
        row = vf_json_with(row, "even_mflups", number(entry->even_mflups));
        row = vf_json_with(row, "odd_mflups", number(entry->odd_mflups));
        row = vf_json_with(row, "mflups", number(entry->mflups));
        launches = vf_json_followed_by(launches, row);
    }
    out = vf_json_with(out, "results", bench_rows(result->entries, result->count));
    out = vf_json_with(out, "launch_sweep", launches);
    return finish(
        vf_json_with(out, "size_sweep", bench_rows(result->size_sweep, result->size_sweep_count)));
}

char *vf_peak_result_json(const vf_peak_result *result)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < result->count; i++) {
        const vf_peak_entry *entry = result->entries[i];
        json_t *row = new_row(entry->backend, entry->device);
        row = vf_json_with(row, "test", text(entry->test));
        row = vf_json_with(row, "value", number(entry->value));
        row = vf_json_with(row, "unit", text(entry->unit));
        row = vf_json_with(row, "theoretical", number(entry->theoretical));
        row = vf_json_with(row, "share_of_theoretical", number(entry->value / entry->theoretical));
        if (entry->bytes) {
            row = vf_json_with(row, "bytes", json_integer((json_int_t)entry->bytes));
            row = vf_json_with(row, "memory", text(entry->pinned ? "pinned" : "pageable"));
        }
        rows = vf_json_followed_by(rows, row);
    }
    return finish(vf_json_with(new_document(), "results", rows));
}

char *vf_selftest_result_json(const vf_selftest_result *result)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < result->count; i++) {
        const vf_selftest_entry *entry = result->entries[i];
        json_t *row = new_row(entry->backend, entry->device);
        row = vf_json_with(row, "precision", text(vf_precision_name(entry->precision)));
        row = vf_json_with(row, "check", text(entry->check));
        row = vf_json_with(row, "error", number(entry->error));
        row = vf_json_with(row, "limit", number(entry->limit));
        row = vf_json_with(row, "passed", json_boolean(entry->passed));
        rows = vf_json_followed_by(rows, row);
    }
    json_t *out = vf_json_with(new_document(), "passed", json_boolean(result->failed == 0));
    return finish(vf_json_with(out, "results", rows));
}

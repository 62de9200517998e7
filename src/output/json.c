/* Results as JSON. docs/json.md lists the keys; a released key is never removed or changed. */
#include "voxflow.h"

#include <jansson.h>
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

static json_t *with(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *followed_by(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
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
    out = with(out, "k_voxel2", number(axis->k_voxel2));
    out = with(out, "k_m2", number(axis->k_m2));
    out = with(out, "k_mD", number(axis->k_mD));
    if (extrapolated) {
        out = with(out, "k_finer_voxel2", number(axis->k_finer_voxel2));
        out = with(out, "k_extrapolated_voxel2", number(axis->k_extrapolated_voxel2));
        out = with(out, "k_extrapolated_m2", number(axis->k_extrapolated_m2));
        out = with(out, "k_extrapolated_mD", number(axis->k_extrapolated_mD));
        out = with(out, "extrapolation_problem", text(axis->extrapolation_problem));
    }
    out = with(out, "k_field_voxel2", number(axis->k_field_voxel2));
    out = with(out, "throat_width_voxels", number(axis->throat_width));
    out = with(out, "connected_porosity", number(axis->connected_porosity));
    out = with(out, "tortuosity", number(axis->tortuosity));
    out = with(out, "converged", json_boolean(axis->converged));
    out = with(out, "error_estimate", number(axis->error_estimate));
    out = with(out, "steps", json_integer(axis->steps));
    out = with(out, "mflups", number(axis->mflups));
    out = with(out, "lattice_viscosity", number(axis->lattice_viscosity));
    out = with(out, "cells", json_integer(axis->cells));
    return with(out, "device_bytes", json_integer((json_int_t)axis->device_bytes));
}

static json_t *tensor_of(bool exists, const double tensor[3][3])
{
    json_t *rows = exists ? json_array() : json_null();
    for (int i = 0; i < 3 && exists; i++)
        rows = followed_by(rows, json_pack("[ooo]", number(tensor[i][0]), number(tensor[i][1]),
                                           number(tensor[i][2])));
    return rows;
}

char *vf_perm_result_json(const vf_perm_result *result)
{
    json_t *axes = json_object(), *warnings = json_array(), *out = new_document();
    for (int i = 0; i < 3; i++)
        if (result->axis[i])
            axes = with(axes, (char[]){(char)('x' + i), '\0'},
                        axis_of(result->axis[i], result->extrapolate));
    for (size_t i = 0; i < result->warning_count; i++)
        warnings = followed_by(warnings, text(result->warnings[i]));
    const bool scaled = result->has_tensor && isfinite(result->voxel_size);

    out = with(out, "size", size_of(result->size));
    out = with(out, "voxel_m", number(result->voxel_size));
    out = with(out, "porosity", number(result->porosity));
    out = with(out, "ends", text(vf_ends_name(result->ends)));
    out = with(out, "sides", text(vf_sides_name(result->sides)));
    out = with(out, "refine", json_integer(result->refine));
    out = with(out, "solver", text(vf_solver_name(result->solver)));
    out = with(out, "tolerance", number(result->tolerance));
    out = with(out, "precision", text(vf_precision_name(result->precision)));
    out = with(out, "backend", text(result->backend));
    out = with(out, "device", text(result->device));
    out = with(out, "ranks", json_integer(result->ranks));
    out = with(out, "seconds",
               json_pack("{sf sf sf sf}", "read", result->read_seconds, "setup",
                         result->setup_seconds, "solve", result->solve_seconds, "total",
                         result->total_seconds));
    out = with(out, "axes", axes);
    out = with(out, "tensor_voxel2", tensor_of(result->has_tensor, result->tensor_voxel2));
    out = with(out, "tensor_m2", tensor_of(scaled, result->tensor_m2));
    out = with(out, "tensor_mD", tensor_of(scaled, result->tensor_mD));
    return finish(with(out, "warnings", warnings));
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
        row = with(row, "available", json_boolean(!entry->problem));
        if (entry->problem) {
            row = with(row, "reason", text(entry->problem));
        } else {
            row = with(row, "index", json_integer(entry->index));
            row = with(row, "gpu", json_boolean(entry->is_gpu));
            row = with(row, "memory_bytes", json_integer((json_int_t)entry->memory_bytes));
            row = with(row, "shares_host_memory", json_boolean(entry->shares_host_memory));
            row = with(row, "f64", json_boolean(entry->has_f64));
            row = with(row, "compute_units", count_or_null(entry->compute_units));
            row = with(row, "unit_name", text(entry->unit_name));
            row = with(row, "simd_width", count_or_null(entry->simd_width));
            row = with(row, "clock_mhz", count_or_null(lround(entry->clock_mhz)));
            row = with(row, "only_on_request", text(entry->only_on_request));
        }
        rows = followed_by(rows, row);
    }
    return finish(with(new_document(), "devices", rows));
}

static json_t *launch_of(vf_bench_launch launch)
{
    return launch.block ? json_pack("{si si}", "block", launch.block, "repeat", launch.repeat)
                        : json_null();
}

static json_t *bench_rows(const vf_bench_entry *const *entries, size_t count)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < count; i++) {
        const vf_bench_entry *entry = entries[i];
        json_t *row = new_row(entry->backend, entry->device);
        row = with(row, "case", text(entry->case_name));
        row = with(row, "precision", text(vf_precision_name(entry->precision)));
        row = with(row, "size", size_of(entry->size));
        row = with(row, "cells", json_integer(entry->cells));
        row = with(row, "bytes_per_cell", number(entry->bytes_per_cell));
        row = with(row, "mflups", number(entry->mflups));
        row = with(row, "mflups_low", number(entry->mflups_low));
        row = with(row, "mflups_high", number(entry->mflups_high));
        row = with(row, "even_mflups", number(entry->even_mflups));
        row = with(row, "ceiling_gbs", number(entry->ceiling_gbs));
        row = with(row, "share_of_limit", number(entry->share_of_limit));
        row = with(row, "ratio_to_cuda", number(entry->ratio_to_cuda));
        row = with(row, "gflops", number(entry->gflops));
        row = with(row, "flops_per_byte", number(entry->flops_per_byte));
        row = with(row, "ceiling_gflops", number(entry->ceiling_gflops));
        row = with(row, "share_of_best_launch", number(entry->share_of_best_launch));
        row = with(row, "even_launch", launch_of(entry->even_launch));
        row = with(row, "odd_launch", launch_of(entry->odd_launch));
        rows = followed_by(rows, row);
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
        row = with(row, "launch", launch_of(entry->launch));
        row = with(row, "even_mflups", number(entry->even_mflups));
        row = with(row, "odd_mflups", number(entry->odd_mflups));
        row = with(row, "mflups", number(entry->mflups));
        launches = followed_by(launches, row);
    }
    out = with(out, "results", bench_rows(result->entries, result->count));
    out = with(out, "launch_sweep", launches);
    return finish(
        with(out, "size_sweep", bench_rows(result->size_sweep, result->size_sweep_count)));
}

char *vf_peak_result_json(const vf_peak_result *result)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < result->count; i++) {
        const vf_peak_entry *entry = result->entries[i];
        json_t *row = new_row(entry->backend, entry->device);
        row = with(row, "test", text(entry->test));
        row = with(row, "value", number(entry->value));
        row = with(row, "unit", text(entry->unit));
        row = with(row, "theoretical", number(entry->theoretical));
        row = with(row, "share_of_theoretical", number(entry->value / entry->theoretical));
        if (entry->bytes) {
            row = with(row, "bytes", json_integer((json_int_t)entry->bytes));
            row = with(row, "memory", text(entry->pinned ? "pinned" : "pageable"));
        }
        rows = followed_by(rows, row);
    }
    return finish(with(new_document(), "results", rows));
}

char *vf_selftest_result_json(const vf_selftest_result *result)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < result->count; i++) {
        const vf_selftest_entry *entry = result->entries[i];
        json_t *row = new_row(entry->backend, entry->device);
        row = with(row, "precision", text(vf_precision_name(entry->precision)));
        row = with(row, "check", text(entry->check));
        row = with(row, "error", number(entry->error));
        row = with(row, "limit", number(entry->limit));
        row = with(row, "passed", json_boolean(entry->passed));
        rows = followed_by(rows, row);
    }
    json_t *out = with(new_document(), "passed", json_boolean(result->failed == 0));
    return finish(with(out, "results", rows));
}

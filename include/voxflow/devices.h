/* These functions list the devices, and check that they compute correctly. */
#ifndef VOXFLOW_DEVICES_H
#define VOXFLOW_DEVICES_H

#include "context.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An entry is a device, or a back end that has none. */
typedef struct {
    const char *backend;
    const char *problem; /* It is NULL if the device works. Otherwise only `backend` is set. */
    int index;
    const char *name;
    bool is_gpu;
    uint64_t memory_bytes;
    bool shares_host_memory; /* A GPU that does is an integrated one. */
    bool has_f64;
    /* A figure that the device does not tell is 0. */
    int compute_units;
    const char *unit_name; /* It is "SMs", "EUs", "cores" or "compute units". */
    int simd_width; /* This counts the f32 lanes of a vector, or of a GPU's subgroup (warp). */
    double clock_mhz;
    /* It is NULL, or says why this is not its back end's default device. */
    const char *only_on_request;
    bool has_f16;
} vf_device_entry;

/* This is the result of vf_devices(). */
typedef struct {
    const vf_device_entry *const *entries;
    size_t count;
    const char *mpi_problem; /* It is NULL if this voxflow was built with MPI. */
} vf_devices_result;

/* Lists every device that works, and each back end that has none with the reason. The context's
 * back end and device narrow it. */
VF_API vf_status vf_devices(vf_context *context, vf_devices_result **result);

/* Frees a result. */
VF_API void vf_devices_result_free(vf_devices_result *result);

/* Returns the text that `--json` prints, or NULL if memory runs out. Free it with
 * vf_json_free(). */
VF_API char *vf_devices_result_json(const vf_devices_result *result);

/* An entry is one check of one device, with its error and the limit on it. */
typedef struct {
    const char *backend, *device, *check;
    vf_precision precision;
    double error, limit;
    bool passed;
} vf_selftest_entry;

/* This is the result of vf_selftest(). */
typedef struct {
    const vf_selftest_entry *const *entries;
    size_t count;
    size_t failed;
} vf_selftest_result;

/* Checks the context's back ends against the reference back end and analytic flows; "auto" means
 * every device that works. If a check fails, the status is VF_DEVICE_FAILURE and `*result` is still
 * set. */
VF_API vf_status vf_selftest(vf_context *context, vf_selftest_result **result);

/* Frees a result. */
VF_API void vf_selftest_result_free(vf_selftest_result *result);

/* Returns the text that `--json` prints, or NULL if memory runs out. Free it with
 * vf_json_free(). */
VF_API char *vf_selftest_result_json(const vf_selftest_result *result);

#ifdef __cplusplus
}
#endif

#endif

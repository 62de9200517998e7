/* These functions measure the solver's speed and the hardware's peak rates. */
#ifndef VOXFLOW_BENCH_H
#define VOXFLOW_BENCH_H

#include "sample.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The benchmark runs on a pack of spheres, an open box or the caller's image. */
typedef enum { VF_BENCH_PACK, VF_BENCH_OPEN, VF_BENCH_IMAGE } vf_bench_case;

/* These are the options of vf_bench(). */
typedef struct {
    size_t struct_size;
    vf_bench_case geometry;
    vf_precision precision;
    /* It is for pack and open. The default is 448³ on a card with over 5 GB, and else 200³. */
    int64_t size[3];
    vf_image *image; /* VF_BENCH_IMAGE needs this and its pore values. */
    const vf_value_range *pore;
    size_t pore_count;
    double seconds;         /* This time is spent on each figure. The default is 1. */
    bool both_precisions;   /* This times f32 and then f64, whatever `precision` says. */
    bool sweep_launch;      /* This also times every launch setting. */
    bool sweep_size;        /* This also times smaller boxes, from 32³ up. */
    const char *out_folder; /* It is made if need be, and receives bench.json and bench.html. */
    bool halo; /* This sends periodic faces through the halo path even where one rank holds both. */
    /* Programs built against version 0.1 count the padding after `halo` in their `struct_size`, and
     * may leave anything in it. This makes later fields start beyond it. */
    size_t : 0;
    const vf_sample_options *sample; /* It may be NULL, and may hold the pore values. */
    /* This times the step of vf_flood(). Its entries have no operation counts and no even step. */
    bool two_fluids;
    size_t : 0;
    bool heat; /* This times a step that carries heat and feels its buoyancy, likewise. */
    size_t : 0;
} vf_bench_options;
#define VF_BENCH_OPTIONS ((vf_bench_options){.struct_size = sizeof(vf_bench_options)})

/* These settings launch the even or the odd step. They are 0 on a back end that has none. */
typedef struct {
    int block; /* This is CUDA's block size, OpenCL's work-group size or OpenACC's vector length. */
    /* Each thread takes this many cells, so OpenACC has cells / (block × repeat) gangs. */
    int repeat;
} vf_bench_launch;

/* This tells where a step with a halo spends its time, in seconds on the slowest rank. Each part
 * but the waiting is timed by itself. */
typedef struct {
    const char *path; /* It is "host memory", "pinned staging" or "device pointers". */
    bool through_mpi; /* If this is false, a copy stands in for the messages. */
    uint64_t bytes;   /* This is the most that a rank sends in a step. */
    double step, interior, boundary, packing;
    double copies, messages; /* Copies go to the host and back, and messages go between ranks. */
    double waiting; /* The step takes this beyond the interior, the boundary and the packing. */
    double launch;  /* The step's kernels take this with next to nothing to do. */
    /* On one rank this is the same case without a halo. Otherwise it is NaN. */
    double plain_mflups;
} vf_bench_halo;

/* An entry is the speed of one back end in one precision and at one size. */
typedef struct {
    const char *backend, *device, *case_name;
    vf_precision precision;
    int64_t size[3];
    int64_t cells;
    double bytes_per_cell;          /* This counts device memory. */
    double mflups;                  /* This is the median over the samples. */
    double mflups_low, mflups_high; /* These are the slowest and the fastest sample. */
    double even_mflups;             /* This is for the even step alone, which reads no links. */
    double ceiling_gbs;             /* This is the hardware's in-place bandwidth. */
    double share_of_limit;
    double ratio_to_cuda; /* It is NaN if cuda was not among the back ends. */
    vf_bench_launch even_launch, odd_launch;
    /* This compares with the sweep's fastest settings, and is NaN without a sweep. */
    double share_of_best_launch;
    double gflops, flops_per_byte;
    double ceiling_gflops; /* This is the hardware's rate of fused multiply-adds. */
    int ranks;
    int ranks_per_gpu;         /* It is more than 1 if some ranks are known to share a GPU. */
    const vf_bench_halo *halo; /* It is NULL without a halo. */
    bool two_fluids, heat;
} vf_bench_entry;

/* An entry of the launch sweep is the speed with one launch setting. */
typedef struct {
    const char *backend;
    vf_precision precision;
    vf_bench_launch launch;
    double even_mflups, odd_mflups, mflups;
} vf_bench_launch_entry;

/* This is the result of vf_bench(). */
typedef struct {
    const vf_bench_entry *const *entries;
    size_t count;
    const vf_bench_launch_entry *const *launch_sweep;
    size_t launch_sweep_count;
    const vf_bench_entry *const *size_sweep; /* The sweep ends with the main size. */
    size_t size_sweep_count;
} vf_bench_result;

/* Measures the speed of the flow kernels against the hardware's limits. If only the writing of
 * `out_folder` fails, `*result` is still set. */
VF_API vf_status vf_bench(vf_context *context, const vf_bench_options *options,
                          vf_bench_result **result);

/* Frees a result. */
VF_API void vf_bench_result_free(vf_bench_result *result);

/* Returns the text that `--json` prints, or NULL if memory runs out. Free it with
 * vf_json_free(). */
VF_API char *vf_bench_result_json(const vf_bench_result *result);

/* These are the options of vf_peak(). */
typedef struct {
    size_t struct_size;
    double seconds; /* This time is spent on each figure. The default is 0.2. */
} vf_peak_options;
#define VF_PEAK_OPTIONS ((vf_peak_options){.struct_size = sizeof(vf_peak_options)})

/* An entry is one measured rate of one device. */
typedef struct {
    const char *backend, *device, *test;
    double value;
    const char *unit;
    double theoretical; /* It is NaN unless the device tells enough to compute it. */
    uint64_t bytes;     /* This is the size of each transfer, or 0 for the other tests. */
    bool pinned;        /* This tells whether a transfer's host memory is pinned. */
} vf_peak_entry;

/* This is the result of vf_peak(). */
typedef struct {
    const vf_peak_entry *const *entries;
    size_t count;
} vf_peak_result;

/* Measures the peak rates of the context's devices. */
VF_API vf_status vf_peak(vf_context *context, const vf_peak_options *options,
                         vf_peak_result **result);

/* Frees a result. */
VF_API void vf_peak_result_free(vf_peak_result *result);

/* Returns the text that `--json` prints, or NULL if memory runs out. Free it with
 * vf_json_free(). */
VF_API char *vf_peak_result_json(const vf_peak_result *result);

#ifdef __cplusplus
}
#endif

#endif

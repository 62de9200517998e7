/* A sweep runs a case or a tunnel once for each value of one setting. */
#ifndef VOXFLOW_SWEEP_H
#define VOXFLOW_SWEEP_H

#include "tunnel.h"

#ifdef __cplusplus
extern "C" {
#endif

/* This is the result of vf_sweep(). It has a row for each run that was made. */
typedef struct {
    const char *key;
    size_t count;
    const char *const *values;
    const vf_run_result *const *runs;
    /* The columns are named as a run's JSON keys and series are, and the latter hold the means. The
     * first `headline_count` matter most. */
    const char *const *columns, *const *units;
    size_t column_count, headline_count;
    const double *table;         /* It is indexed as `[row][column]`. What a run lacks is NaN. */
    const char *const *warnings; /* These are the sweep's own. */
    size_t warning_count;
} vf_sweep_result;

/* `vary` is "KEY=A,B,C", with a key as a setting has it. With a `tunnel`, which may be NULL, it may
 * also be a number of its own, as its flag spells it. Each run has a folder within
 * `run->out_folder`, and no checkpoint. A run that diverges does not stop the others. `*result` is
 * set on VF_OK, and holds the runs so far on a failure after the first. */
VF_API vf_status vf_sweep(vf_context *context, const char *vary, const vf_tunnel_options *tunnel,
                          const vf_run_options *run, vf_sweep_result **result);

/* Frees a result, with its runs. */
VF_API void vf_sweep_result_free(vf_sweep_result *result);

/* Returns the text that `--json` prints, or NULL if memory runs out. Free it with
 * vf_json_free(). */
VF_API char *vf_sweep_result_json(const vf_sweep_result *result);

#ifdef __cplusplus
}
#endif

#endif

/* Creates and frees a context, and changes its settings. */
#include "base/cgroup.h"
#include "base/context.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

/* OpenMP counts the cores that the process may run on, and knows nothing of a quota on
 * their time. */
static int default_threads(int core_sharers, int node_ranks)
{
    int threads = omp_get_max_threads();
    if (!getenv("OMP_NUM_THREADS")) {
        const int own_cores = threads / VF_MAX(core_sharers, 1);
        threads = (int)fmin(own_cores, ceil(vf_cgroup_cores()) / VF_MAX(node_ranks, 1));
    }
    return VF_MIN(VF_MAX(threads, 1), VF_MAX_THREADS);
}

vf_context *vf_context_create(void)
{
    vf_context *context = malloc(sizeof *context);
    if (context)
        *context = (vf_context){.backend = "auto",
                                .device = VF_DEVICE_DEFAULT,
                                .tuning = true,
                                .node_ranks = 1,
                                .threads = default_threads(1, 1)};
    return context;
}

void vf_context_free(vf_context *context)
{
    if (context && context->keeper)
        context->free_keeper(context);
    if (context && context->comm)
        context->leave(context);
    free(context);
}

vf_status vf_context_set_threads(vf_context *context, int threads)
{
    if (threads < 0 || threads > VF_MAX_THREADS)
        return VF_FAIL(context, VF_BAD_INPUT, "--threads is %d; give 1 to %d", threads,
                       VF_MAX_THREADS);
    context->named_threads = threads;
    context->threads =
        threads ? threads : default_threads(context->core_sharers, context->node_ranks);
    return VF_OK;
}

void vf_context_set_tuning(vf_context *context, bool tuning)
{
    context->tuning = tuning;
}

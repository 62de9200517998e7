/* Finds out whether a launcher started this process, and joins the other ranks that it started. */
#include "base/memory.h"
#include "base/module.h"
#include "comm/comm.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

/* Launchers set these environment variables. MPI's own come first, since an MPI launcher may run
 * within a Slurm step. SLURM_NTASKS proves nothing, because a batch script has it too. */
static const struct {
    const char *ranks, *rank;
} launchers[] = {
    {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
    {"MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_RANK"},
    {"PMI_SIZE", "PMI_RANK"},
    {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"},
    {NULL, "PMIX_RANK"},
    {NULL, "PALS_RANKID"},
};

enum { UNKNOWN = -1, GRACE_SECONDS = 3 };

typedef struct {
    int ranks; /* This is 0 without a launcher, and UNKNOWN if the launcher does not say. */
    int rank;
} launch;

static int number_in(const char *variable)
{
    const char *text = variable ? getenv(variable) : NULL;
    return text ? (int)strtol(text, NULL, 10) : UNKNOWN;
}

static launch find_launch(void)
{
    for (size_t i = 0; i < VF_COUNT(launchers); i++)
        if (getenv(launchers[i].ranks ? launchers[i].ranks : launchers[i].rank))
            return (launch){number_in(launchers[i].ranks), number_in(launchers[i].rank)};
    return (launch){0};
}

static void leave(vf_context *context)
{
    vf_comm_leave(context);
    context->comm->transport->stop(context->comm->self);
    free(context->comm);
    context->comm = NULL;
}

const char *vf_comm_absence(void)
{
    return vf_module_exists("mpi") ? NULL
                                   : "voxflow-mpi.so is not beside the library; build voxflow from "
                                     "source with the MPI that will start it";
}

static vf_status start_module(vf_context *context)
{
    const void *address = NULL;
    if (vf_comm_absence())
        return VF_FAIL(context, VF_DEVICE_FAILURE, "%s", vf_comm_absence());
    VF_TRY(vf_module_load(context, "mpi", "vf_module_transport", &address));
    const vf_transport *transport = address;
    if (transport->version != VF_TRANSPORT_VERSION)
        return VF_FAIL(context, VF_DEVICE_FAILURE, "voxflow-mpi.so is of another version");
    vf_comm *comm = NULL;
    VF_TRY(VF_ALLOCATE(context, comm, 1, "MPI"));
    comm->transport = transport;
    const vf_status status = transport->start(context, &comm->world, &comm->self);
    if (status != VF_OK) {
        free(comm);
        return status;
    }
    context->comm = comm;
    context->leave = leave;
    return VF_OK;
}

/* Ranks that the launcher did not bind to cores of their own divide the cores between them. */
static vf_status count_core_sharers(vf_context *context)
{
    struct place {
        int node, first_core;
    } own = {context->comm->world.node, 0}, *places = NULL;
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        while (!CPU_ISSET((size_t)own.first_core, &cores))
            own.first_core++;
    uint64_t count = 0;
    const vf_status status = vf_comm_gather(context, &own, 1, sizeof own, (void **)&places, &count);
    context->node_ranks = context->comm->world.node_ranks;
    context->core_sharers = 0;
    for (uint64_t i = 0; status == VF_OK && i < count; i++)
        context->core_sharers +=
            places[i].node == own.node && places[i].first_core == own.first_core;
    free(places);
    VF_TRY(status);
    return vf_context_set_threads(context, context->named_threads);
}

static vf_status join(vf_context *context, launch launched)
{
    VF_TRY(start_module(context));
    const int found = vf_context_ranks(context);
    if (launched.ranks == UNKNOWN ? launched.rank < found : launched.ranks == found)
        return vf_context_agree(context, count_core_sharers(context));
    leave(context);
    return VF_FAIL(
        context, VF_DEVICE_FAILURE,
        "the MPI that voxflow was built with finds %d; start it with that MPI's launcher%s", found,
        getenv("SLURM_STEP_NUM_TASKS") ? ", or give srun the --mpi that it needs" : "");
}

vf_status vf_context_join_ranks(vf_context *context)
{
    const launch launched = find_launch();
    /* A single task needs no MPI. Starting it might abort under this launcher, and would work only
     * once in the task. */
    context->is_only_task = launched.ranks == 1;
    if (context->comm || launched.ranks == 0 || context->is_only_task)
        return VF_OK;
    const vf_status status = join(context, launched);
    if (status == VF_OK)
        return VF_OK;
    /* The ranks cannot communicate, so the others wait while rank 0 reports the error and the
     * launcher ends them. */
    if (launched.rank > 0)
        sleep(GRACE_SECONDS);
    return VF_FAIL(context, status,
                   "a launcher started several ranks, but they cannot work together: %s. For "
                   "separate runs, give --no-mpi",
                   context->message);
}

void vf_comm_join_alone(vf_context *context)
{
    if (context->is_only_task && !context->comm && join(context, find_launch()) != VF_OK)
        vf_warn(context, "MPI is left out: %s", context->message);
}

int vf_context_rank(const vf_context *context)
{
    return vf_world_of(context).rank;
}

int vf_context_ranks(const vf_context *context)
{
    return vf_world_of(context).ranks;
}

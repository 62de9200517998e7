/* Estimates the memory that a case needs, and refuses one that cannot fit. */
#include "studies/common/capacity.h"

#include "base/memory.h"
#include "base/text.h"
#include "models/flow/steady/residual.h"
#include "models/scalar/closure.h"
#include "models/scalar/transport.h"
#include "models/twophase/fluids.h"

#include <math.h>

/* Each word of a mask is held for the pores, those that flow and the starts of runs, with a
 * numbering. */
#define HOST_BYTES_PER_WORD 28.0
/* This covers the links while they are built, or the clusters before that. */
#define HOST_BYTES_PER_CELL 23.0
/* This covers the aggregates and their multigrid. */
#define HOST_BYTES_PER_STEADY_CELL 14.0
/* This covers the velocity and pressure, and a copy that is being compressed or sent between
 * ranks. */
#define HOST_BYTES_PER_FIELD_CELL 32.0
/* Each coarser grid has an eighth of the cells of the last. */
#define COARSE_CELLS_PER_CELL (1.0 / 7)
/* Sampled slices can overstate the pores, and not every pore carries flow. */
#define SAMPLING_MARGIN 1.5
/* In a second or so, one thread reads and connects this many voxels, or links this many cells. */
#define BRIEF_VOXELS 1e8
#define BRIEF_CELLS 1e7

typedef struct {
    const char *where;
    double needed, available;
    bool is_by_buffers; /* Set if the limit on one buffer is reached before the memory runs out. */
} demand;

static double solver_bytes(double cells, vf_job job)
{
    if (job.has_two_fluids)
        return vf_fluids_bytes(cells, job.precision);
    if (job.is_conduction)
        return vf_conductor_estimate_bytes(cells, job.precision, job.has_phases);
    return vf_solver_bytes(cells, job.precision, job.is_open) +
           job.has_scalar * vf_scalar_bytes(cells, job.precision) +
           job.has_closure * vf_closure_estimate_bytes(cells, job.precision) +
           job.has_phases * cells * (double)vf_precision_bytes(job.precision) +
           (job.is_steady ? vf_residual_estimate_bytes(cells, job.precision) : 0);
}

/* A grid that is kept has all but its populations. */
static double kept_bytes(double cells, vf_job job)
{
    const double coarse = COARSE_CELLS_PER_CELL * cells;
    return solver_bytes(coarse, job) - coarse * VF_Q * (double)vf_precision_bytes(job.precision);
}

vf_needs vf_capacity_needs(const int64_t size[3], double cells, vf_job job)
{
    const double masks =
        HOST_BYTES_PER_WORD * ceil((double)size[0] / 64) * (double)size[1] * (double)size[2] +
        2 * job.has_phases * vf_voxel_count(size);
    if (job.is_preview)
        return (vf_needs){0, masks, masks};
    const double coarse =
        job.is_steady || job.is_conduction ? HOST_BYTES_PER_STEADY_CELL * cells : 0;
    const double means = job.keeps_means * cells * VF_STATE_VALUES *
                         (double)vf_precision_bytes(vf_precision_of_scalars(job.precision));
    const double solver =
        solver_bytes(cells, job) + means + (job.keeps_grids ? kept_bytes(cells, job) : 0);
    const double fields = job.takes_fields ? HOST_BYTES_PER_FIELD_CELL * cells : 0;
    return (vf_needs){solver, masks + coarse + fmax(HOST_BYTES_PER_CELL * cells, fields),
                      masks + coarse + solver + fields};
}

/* Finds the memory that is scarcest, relative to what the case needs of it on each rank. */
static vf_status find_tightest(vf_device *device, const int64_t size[3], double cells, vf_job job,
                               demand *tightest)
{
    const vf_precision precision = job.precision;
    const vf_world world = vf_world_of(device->context);
    const vf_needs needs = vf_capacity_needs(size, cells, job);
    uint64_t device_room = 0;
    VF_TRY(vf_device_available(device, &device_room));
    const double buffers =
        job.is_conduction
            ? solver_bytes(cells, job) / (cells * (double)vf_precision_bytes(precision))
            : vf_solver_bytes(1, precision, job.is_open) / vf_solver_buffer_bytes(1, precision);
    const double usable = buffers * (double)device->info.max_buffer_bytes;
    const bool is_by_buffers = usable > 0 && usable < (double)device_room;
    const demand on_device = {device->info.name, needs.device / world.ranks,
                              is_by_buffers ? usable : (double)device_room, is_by_buffers};
    const demand on_host = {"this computer",
                            (device->info.shares_host_memory ? needs.together : needs.host) /
                                world.ranks,
                            (double)vf_memory_share(world.node_ranks), false};
    *tightest = on_device.needed * on_host.available > on_host.needed * on_device.available
                    ? on_device
                    : on_host;
    return VF_OK;
}

/* Returns the sample's size with all sides scaled alike, so that it has under `share` of its
 * voxels. */
static vf_text size_that_fits(const int64_t size[3], double share)
{
    int64_t smaller[3] = {size[0], size[1], size[2]};
    const double wanted = 0.9 * share * vf_voxel_count(size);
    while (vf_voxel_count(smaller) > fmax(wanted, 1))
        for (int axis = 0; axis < 3; axis++)
            smaller[axis] = VF_MAX(1, smaller[axis] * 99 / 100);
    return vf_text_size(smaller);
}

static vf_status check(vf_device *device, const int64_t size[3], double pores, vf_job job,
                       double margin)
{
    const vf_precision precision = job.precision;
    int64_t refined[3];
    vf_size_refine(size, VF_MAX(job.refine, 1), refined);
    const double cells = pores * vf_voxel_count(refined) / vf_voxel_count(size);
    const int ranks = vf_context_ranks(device->context);
    char each[40] = "";
    if (ranks > 1)
        vf_text_append(each, sizeof each, " on each of %d ranks", ranks);
    demand memory;
    VF_TRY(find_tightest(device, refined, cells, job, &memory));
    const bool is_refused = memory.needed > margin * memory.available;
    /* A preview that does not fit is refused with the figures of its run, which are far larger. */
    char preview[100] = "";
    if (is_refused && job.is_preview) {
        vf_text_append(preview, sizeof preview, "; even its preview takes up to %s",
                       vf_text_bytes(memory.needed).text);
        job.is_preview = false;
        VF_TRY(find_tightest(device, refined, cells, job, &memory));
    }
    const bool host_would_do = is_refused && (device->info.is_gpu || memory.is_by_buffers) &&
                               vf_capacity_needs(refined, cells, job).together / ranks <
                                   (double)vf_memory_share(vf_world_of(device->context).node_ranks);
    if (is_refused)
        return VF_FAIL(device->context, VF_NO_MEMORY,
                       "%s%s with %s %.3g fluid cells needs %s%s in %s%s, but %s has %s %s%s%s; a "
                       "size of %s would fit, or this one on %.0f times the memory%s%s",
                       vf_text_size(size).text, job.refine > 1 ? ", refined," : "",
                       job.is_lower_bound ? "at least" : "about", cells,
                       job.is_lower_bound ? "at least " : "", vf_text_bytes(memory.needed).text,
                       vf_precision_name(precision), each, memory.where,
                       vf_text_bytes(memory.available).text,
                       memory.is_by_buffers ? "within its limit on a buffer" : "free",
                       ranks > 1 ? " for each" : "", preview,
                       size_that_fits(size, memory.available / memory.needed).text,
                       ceil(memory.needed / memory.available),
                       precision == VF_PRECISION_F64 ? ", and f32 takes half as much" : "",
                       host_would_do ? "; it fits with --backend cpu" : "");
    if (!job.is_preview && cells / ranks > margin * VF_MAX_CELLS)
        return VF_FAIL(device->context, VF_NO_MEMORY,
                       "%s has about %.3g fluid cells, but one device takes %s; a size of %s "
                       "would fit, or this one on %.0f ranks",
                       vf_text_size(size).text, cells, vf_text_count(VF_MAX_CELLS).text,
                       size_that_fits(size, VF_MAX_CELLS / cells * ranks).text,
                       ceil(1.05 * cells / VF_MAX_CELLS));
    return VF_OK;
}

vf_status vf_capacity_check(vf_device *device, const int64_t size[3], double pores, vf_job job)
{
    return check(device, size, pores, job, 1);
}

vf_status vf_capacity_check_unread(vf_device *device, const vf_sample *sample, vf_job job)
{
    const double voxels = vf_voxel_count(sample->box.size);
    double may_not_fit = check(device, sample->box.size, voxels, job, 1) != VF_OK;
    VF_TRY(vf_comm_max(device->context, &may_not_fit, 1));
    if (may_not_fit == 0)
        return VF_OK;
    double porosity = 0;
    VF_TRY(vf_sample_estimate_pores(device->context, sample, &porosity));
    return check(device, sample->box.size, porosity * voxels, job, SAMPLING_MARGIN);
}

static vf_status is_brief_and_fits(vf_context *context, double thread_seconds, double bytes,
                                   bool *may)
{
    const vf_world world = vf_world_of(context);
    double doubts = thread_seconds / world.ranks > context->threads ||
                    bytes / world.ranks > (double)vf_memory_share(world.node_ranks);
    VF_TRY(vf_comm_max(context, &doubts, 1));
    *may = doubts == 0;
    return VF_OK;
}

vf_status vf_capacity_may_read_unchecked(vf_context *context, const int64_t size[3], bool *may)
{
    const double voxels = vf_voxel_count(size);
    const vf_needs needs = vf_capacity_needs(size, voxels, (vf_job){.precision = VF_PRECISION_F32});
    return is_brief_and_fits(context, voxels / BRIEF_VOXELS, needs.host, may);
}

/* The later check counts the tables as needed although they are no longer free, so there must be
 * room for them twice. */
vf_status vf_capacity_may_link_unchecked(vf_context *context, const int64_t size[3], double pores,
                                         vf_job job, bool *may)
{
    int64_t refined[3];
    vf_size_refine(size, VF_MAX(job.refine, 1), refined);
    const double cells = pores * vf_voxel_count(refined) / vf_voxel_count(size);
    const vf_needs needs = vf_capacity_needs(refined, cells, job);
    const bool has_numbers = cells / vf_context_ranks(context) <= VF_MAX_CELLS;
    return is_brief_and_fits(context, has_numbers ? cells / BRIEF_CELLS : INFINITY,
                             needs.together + needs.host, may);
}

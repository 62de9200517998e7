/* Does the part of a permeability study's set-up that needs the device. */
#include "studies/perm/runner.h"

#include "backends/keeper.h"
#include "base/arena.h"

/* A run may only move to f64 if that fits too. If it does, then so does f32. */
static vf_status check_capacity(const vf_perm_runner *runner)
{
    vf_device *device = runner->device;
    vf_perm_plan *plan = runner->plan;
    const int64_t *size = plan->sample.box.size;
    vf_job in_f64 = vf_perm_plan_job(plan);
    in_f64.precision = VF_PRECISION_F64;
    double misfits = !plan->may_change_precision || !device->info.has_f64 ||
                     vf_capacity_check(device, size, runner->most_pores, in_f64) != VF_OK;
    if (misfits > 0)
        VF_TRY(vf_capacity_check(device, size, runner->most_pores, vf_perm_plan_job(plan)));
    VF_TRY(vf_comm_max(device->context, &misfits, 1));
    plan->may_change_precision = misfits == 0;
    return VF_OK;
}

vf_status vf_perm_await_device(vf_perm_runner *runner)
{
    if (runner->has_device)
        return VF_OK;
    const vf_device *device = runner->device;
    vf_perm_result *result = runner->output->result;
    VF_TRY(vf_keeper_await(device->context));
    VF_TRY(check_capacity(runner));
    result->backend = device->backend_name;
    result->device = vf_arena_text(device->context, result, device->info.name);
    if (!result->device)
        return VF_NO_MEMORY;
    if (!runner->is_in_batch)
        vf_device_announce(device);
    runner->has_device = true;
    return VF_OK;
}

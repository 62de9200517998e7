/* Runs a trial as a permeability study of its own, which says nothing but its progress. */
#include "studies/perm/trial.h"

#include "studies/common/relay.h"

/* No part of an uncertainty is so small that a trial needs less than this. */
#define TOLERANCE 5e-3
/* Between slip sides, a sample with hardly any solid has hardly any resistance. */
enum { MOST_SLIP_STEPS = 4000 };

vf_status vf_trial_solve(const vf_trial_runner *runner, const vf_trial *trial,
                         vf_trial_result *found)
{
    vf_context *context = runner->context;
    const vf_perm_options *own = &runner->plan->options;
    const vf_perm_options options = {
        sizeof options,
        .sample = &trial->sample.options,
        .axes = trial->axes,
        .ends = own->ends,
        .sides = trial->has_slip_sides ? VF_SIDES_SLIP : own->sides,
        .precision = runner->plan->may_change_precision ? VF_PRECISION_DEFAULT : own->precision,
        .tolerance = fmax(own->tolerance, TOLERANCE),
        .max_steps =
            trial->has_slip_sides ? VF_MIN(own->max_steps, MOST_SLIP_STEPS) : own->max_steps};
    const vf_shared_work shared = {runner->device, NULL, &trial->sample, .masks = trial->masks};
    vf_relay relay;
    vf_perm_result *result = NULL;
    VF_TRY(vf_comm_check(context));
    vf_relay_begin(context, &relay, "with %s", trial->name);
    const vf_status status = runner->study(context, shared, trial->sample.image, &options, &result);
    vf_relay_end(context, &relay);
    *found = (vf_trial_result){.k = {NAN, NAN, NAN}};
    for (int axis = 0; axis < 3 && status == VF_OK; axis++) {
        found->k[axis] = result->axis[axis] ? result->axis[axis]->k_voxel2 : NAN;
        found->porosity = result->porosity;
        found->share = result->sample->share;
    }
    vf_perm_result_free(result);
    if (status == VF_OK || status == VF_CANCELLED)
        return status;
    /* The sample's own k still stands, so it is given as that of a study that fell short. */
    return VF_FAIL(context, status == VF_DEVICE_FAILURE ? status : VF_NOT_CONVERGED,
                   "k has no range, since its trial with %s failed: %s", trial->name,
                   context->message);
}

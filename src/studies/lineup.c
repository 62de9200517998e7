/* The devices that a benchmark compares. */
#include "studies/lineup.h"

vf_status vf_lineup_open(vf_context *context, vf_precision precision, vf_lineup *lineup)
{
    *lineup = (vf_lineup){0};
    if (vf_registry_wants_auto(context))
        return vf_device_open_chosen(context, precision, &lineup->devices[lineup->count++]);
    const bool all = vf_registry_wants_all(context);
    for (int number = 0; number < vf_registry_count(); number++) {
        if (all ? number == vf_registry_find("reference") : !vf_registry_is_named(context, number))
            continue;
        vf_device *device = &lineup->devices[lineup->count];
        const vf_status status = vf_device_open_on(context, number, device);
        if (status == VF_OK) {
            lineup->count++;
            continue;
        }
        vf_device_close(device);
        if (!all || status == VF_CANCELLED)
            return status;
        vf_note(context, "left out: %s", context->message);
    }
    return lineup->count ? VF_OK : VF_BAD_INPUT; /* only a --device that none has leaves none */
}

vf_status vf_lineup_check_precision(const vf_lineup *lineup, vf_precision precision)
{
    vf_status status = VF_DEVICE_FAILURE;
    for (int i = 0; i < lineup->count && status != VF_OK; i++)
        status = vf_device_check_precision(&lineup->devices[i], precision);
    return status;
}

void vf_lineup_close(vf_lineup *lineup)
{
    for (int i = 0; i < lineup->count; i++)
        vf_device_close(&lineup->devices[i]);
}

vf_status vf_lineup_check_seconds(vf_context *context, double seconds)
{
    if (!(seconds >= 0 && seconds <= 60))
        return VF_FAIL(context, VF_BAD_INPUT, "--seconds is %g; give up to 60", seconds);
    return VF_OK;
}

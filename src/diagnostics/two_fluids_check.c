/* Checks two fluids on a device against the reference back end. */
#include "diagnostics/two_fluids_check.h"

#include "models/twophase/fluids.h"

#include <string.h>

enum { NX = 14, NY = 11, NZ = 9, VOXELS = NX * NY * NZ, STEPS = 12 };

typedef struct {
    float colours[VOXELS];
    vf_fluid_reading reading;
} outcome;

static vf_status flood(vf_device *device, vf_precision precision, const vf_rig *rig, uint32_t feed,
                       outcome *out)
{
    vf_fluids fluids;
    vf_status status = vf_fluids_create(device, rig, precision, &fluids);
    if (status == VF_OK)
        status =
            vf_fluids_start(&fluids, (vf_fluid_settings){0.05, {0.1, 0.3}, 1e-4, feed, 0.02, 0.5});
    if (status == VF_OK)
        status = vf_fluids_advance(&fluids, STEPS);
    if (status == VF_OK)
        status = vf_fluids_read(&fluids, &out->reading);
    if (status == VF_OK)
        status = vf_fluids_gather(&fluids, vf_extent_at((int64_t[3]){0}, rig->size), out->colours);
    vf_fluids_free(&fluids);
    return status;
}

/* A slanted interface meets two spheres of different contact angles. */
static void shape(uint8_t *label)
{
    for (int z = 0; z < NZ; z++)
        for (int y = 0; y < NY; y++)
            for (int x = 0; x < NX; x++)
                *label++ = hypot(hypot(x - 5.3, y - 3.1), z - 3.6) < 2.5   ? VF_RIG_SOLID
                           : hypot(hypot(x - 8.2, y - 8.4), z - 5.9) < 2.2 ? VF_RIG_SOLID + 1
                                                                           : 7 * x + 2 * y + z < 58;
}

static vf_status compare(vf_device *device, vf_device *reference, vf_precision precision,
                         double *error)
{
    uint8_t labels[VOXELS];
    vf_rig rig = {
        {NX, NY, NZ}, labels, {[VF_RIG_SOLID] = 0.8, -0.4}, .reservoirs = {VF_RIG_NON_WETTING}};
    shape(labels);
    for (uint32_t feed = VF_FEED_NON_WETTING; feed <= VF_FEED_PLATES; feed++) {
        outcome own, expected;
        rig.ends = feed == VF_FEED_PLATES ? VF_RIG_PLATE : VF_RIG_OPEN;
        VF_TRY(flood(device, precision, &rig, feed, &own));
        VF_TRY(flood(reference, precision, &rig, feed, &expected));
        for (int i = 0; i < VOXELS; i++)
            if (labels[i] < VF_RIG_SOLID)
                *error = vf_error_worse(*error, fabs((double)own.colours[i] - expected.colours[i]));
        for (int i = 0; i < 2; i++) {
            const vf_fluid_reading *a = &own.reading, *b = &expected.reading;
            const double sum = fabs(a->masses[i] - b->masses[i]) + fabs(a->gains[i] - b->gains[i]) +
                               fabs(a->fluxes[i] - b->fluxes[i]);
            *error = vf_error_worse(*error, sum / VOXELS);
        }
    }
    return VF_OK;
}

vf_status vf_check_two_fluids(vf_device *device, vf_precision precision, double *error)
{
    return vf_compare_with_reference(compare, device, precision, error);
}

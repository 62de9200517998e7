/* For tests of two fluids: a rig that a function shapes, mounted on a device. */
#ifndef VF_TESTS_RIGS_H
#define VF_TESTS_RIGS_H

#include "models/twophase/fluids.h"
#include "support/support.h"

/* It gets a voxel's centre, from the middle of the sample, and one number of its own. */
typedef uint8_t rig_shape(double x, double y, double z, double size);

typedef struct {
    vf_rig rig;
    vf_fluids fluids;
} mounted;

static inline mounted *mount(vf_device *device, vf_rig rig, double degrees, rig_shape *shape,
                             double size, vf_fluid_settings settings)
{
    mounted *m = calloc(1, sizeof *m);
    uint8_t *label = rig.labels = malloc((size_t)vf_voxel_count(rig.size));
    EACH_VOXEL(rig, x, y, z)
        *label++ =
            shape((double)(2 * x + 1 - rig.size[0]) / 2, (double)(2 * y + 1 - rig.size[1]) / 2,
                  (double)(2 * z + 1 - rig.size[2]) / 2, size);
    rig.cosines[VF_RIG_SOLID] = cos(degrees * M_PI / 180);
    m->rig = rig;
    assert_ok(vf_fluids_create(device, &m->rig, VF_PRECISION_F32, &m->fluids));
    assert_ok(vf_fluids_start(&m->fluids, settings));
    return m;
}

static inline vf_fluid_reading after(mounted *m, int64_t steps)
{
    vf_fluid_reading reading;
    assert_ok(vf_fluids_advance(&m->fluids, steps));
    assert_ok(vf_fluids_read(&m->fluids, &reading));
    return reading;
}

static inline void unmount(mounted *m)
{
    vf_fluids_free(&m->fluids);
    free(m->rig.labels);
    free(m);
}

#endif

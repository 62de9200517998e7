/* Probes measure the velocity and pressure at points of a flow, in SI units. */
#ifndef VF_MODELS_FLOW_SIMULATION_PROBES_H
#define VF_MODELS_FLOW_SIMULATION_PROBES_H

#include "models/flow/sampler.h"
#include "models/flow/simulation/simulation.h"

typedef struct {
    const vf_simulation *sim;
    uint64_t count;
    double (*points)[3];
    int64_t (*voxels)[3];
    vf_sampler sampler; /* It reads the cells around each point. */
    vf_reading *samples;
} vf_probes;

/* Refuses a probe or a profile that leaves the domain. */
vf_status vf_probes_check(const vf_simulation *sim);

/* Creates probes for all the points of a list, in order. The caller frees them, even after a
 * failure. */
vf_status vf_probes_create(vf_simulation *sim, const vf_case_probe *list, size_t count,
                           vf_probes *probes);
void vf_probes_free(vf_probes *probes);

/* Reads the three components of velocity and the pressure at each point. They are NaN deep in a
 * solid. Every rank must call this. */
vf_status vf_probes_read(const vf_probes *probes, double (*values)[VF_STATE_VALUES]);
/* Reads the temperature likewise, which is NaN deep in a solid that does not conduct. */
vf_status vf_probes_read_temperatures(const vf_probes *probes, double *temperatures);

#endif

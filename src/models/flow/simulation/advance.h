/* Advances a case in time, with its heat and with whatever its formulas change. */
#ifndef VF_MODELS_FLOW_SIMULATION_ADVANCE_H
#define VF_MODELS_FLOW_SIMULATION_ADVANCE_H

#include "models/flow/simulation/heat.h"

/* Queues an even number of steps. Every rank calls it. */
vf_status vf_simulation_advance(vf_simulation *sim, vf_heat *heat, int64_t steps);

#endif

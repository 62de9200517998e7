/* Checks that a device solves a problem of conduction correctly. */
#ifndef VF_DIAGNOSTICS_CONDUCTION_CHECK_H
#define VF_DIAGNOSTICS_CONDUCTION_CHECK_H

#include "backends/device.h"

/* Solves a random medium of one phase and one of two, and finds the relative difference of their
 * currents from those of relaxation on a plain array. It runs on all the context's ranks. */
vf_status vf_check_conduction(vf_device *device, vf_precision precision, double *error);

#endif

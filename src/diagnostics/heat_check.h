/* Checks heat and a rotating frame on a device. */
#ifndef VF_DIAGNOSTICS_HEAT_CHECK_H
#define VF_DIAGNOSTICS_HEAT_CHECK_H

#include "diagnostics/comparison.h"

/* Compares a small case that has every kind of boundary with the reference back end. */
vf_comparison vf_check_heat;

#endif

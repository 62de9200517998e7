/* Checks two fluids on a device against the reference back end. */
#ifndef VF_DIAGNOSTICS_TWO_FLUIDS_CHECK_H
#define VF_DIAGNOSTICS_TWO_FLUIDS_CHECK_H

#include "diagnostics/comparison.h"

vf_comparison vf_check_two_fluids;

#endif

/* These conformance checks compare a device with the reference back end. Each raises `*error` to
 * the relative difference that it finds. */
#ifndef VF_DIAGNOSTICS_COMPARISON_H
#define VF_DIAGNOSTICS_COMPARISON_H

#include "backends/device.h"

#include <math.h>

typedef vf_status vf_comparison(vf_device *device, vf_precision precision, double *error);
vf_comparison vf_compare_navier_stokes, vf_compare_stokes, vf_compare_halo, vf_compare_aggregates,
    vf_compare_regularised, vf_compare_boundaries;

/* Opens the reference back end, whichever device the context has chosen. */
vf_status vf_reference_open(vf_context *context, vf_device *reference);

/* Runs a comparison of two devices, with the reference back end as the second. */
typedef vf_status vf_paired_comparison(vf_device *device, vf_device *reference,
                                       vf_precision precision, double *error);
vf_status vf_compare_with_reference(vf_paired_comparison *compare, vf_device *device,
                                    vf_precision precision, double *error);

/* Returns the larger of two errors, where NaN is the largest. */
static inline double vf_error_worse(double a, double b)
{
    return isnan(a) || a > b ? a : b;
}

#endif

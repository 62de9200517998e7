/* These functions read quantities with their units, and give them in SI units. */
#ifndef VOXFLOW_UNITS_H
#define VOXFLOW_UNITS_H

#include "context.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Reads a length with its unit, such as "5.345um", "5.345 µm" or "5.345e-6m". */
VF_API vf_status vf_length_parse(vf_context *context, const char *text, double *metres);

/* Reads a dynamic viscosity with its unit, such as "1.5mPa.s" or "1cP". */
VF_API vf_status vf_viscosity_parse(vf_context *context, const char *text, double *pascal_seconds);

/* Reads a pressure gradient with its unit, such as "2.5kPa/m". */
VF_API vf_status vf_gradient_parse(vf_context *context, const char *text,
                                   double *pascals_per_metre);

/* Reads an interfacial tension with its unit, such as "30mN/m" or "30 dyn/cm". */
VF_API vf_status vf_tension_parse(vf_context *context, const char *text, double *newtons_per_metre);

/* Reads a pressure with its unit, such as "2.5kPa". It may be 0 or negative. */
VF_API vf_status vf_pressure_parse(vf_context *context, const char *text, double *pascals);

/* Reads a speed with its unit, such as "30km/h". */
VF_API vf_status vf_speed_parse(vf_context *context, const char *text, double *metres_per_second);

/* Reads a kinematic viscosity with its unit, such as "1.5e-5m2/s" or "1cSt". */
VF_API vf_status vf_kinematic_viscosity_parse(vf_context *context, const char *text,
                                              double *square_metres_per_second);

#ifdef __cplusplus
}
#endif

#endif

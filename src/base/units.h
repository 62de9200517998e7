/* Converts physical units, and reads numbers the same way in every locale. */
#ifndef VF_BASE_UNITS_H
#define VF_BASE_UNITS_H

#include <locale.h>
#include <stdbool.h>
#include <stddef.h>

#define VF_M2_PER_MILLIDARCY 9.869233e-16

/* Returns the "C" locale, for strtod_l() and uselocale(), because the calling program's locale must
 * not decide what a decimal point is. */
locale_t vf_plain_locale(void);

/* Returns how many of a unit make a metre, or 0 if it is no known unit of length. The name is
 * `length` bytes long. */
double vf_units_per_metre(const char *name, size_t length);

typedef enum {
    VF_PURE_NUMBER,
    VF_LENGTH,
    VF_AREA,
    VF_TIME,
    VF_SPEED,
    VF_ACCELERATION,
    VF_DENSITY,
    VF_PRESSURE,
    VF_ANGLE,
    VF_KINEMATIC_VISCOSITY,
    VF_DYNAMIC_VISCOSITY,
    VF_FLOW_RATE,
    VF_FLAT_FLOW_RATE, /* A flat quantity is for each metre of depth. */
    VF_SPIN,
    VF_TEMPERATURE,
    VF_CONDUCTIVITY,
    VF_SPECIFIC_HEAT,
    VF_EXPANSION,
    VF_HEAT_FLUX,
    VF_HEAT_POWER,
    VF_FLAT_POWER,
    VF_QUANTITIES
} vf_quantity;

const char *vf_quantity_name(vf_quantity kind);  /* Returns a phrase such as "a length". */
const char *vf_quantity_units(vf_quantity kind); /* Returns a list such as "m, mm or um". */
/* Returns how many of a unit make the SI unit, or 0 if it is no unit of that kind. Lengths include
 * km, in and ft here. */
double vf_units_per_si(vf_quantity kind, const char *name);

/* Returns the SI value at which a unit's scale starts, which is 0 but for degrees Celsius. */
double vf_unit_zero(vf_quantity kind, const char *name);

/* Copies `text`, replacing typeset spaces, signs and powers with ASCII and trimming its ends.
 * Returns false if the result does not fit. */
bool vf_signs_simplify(const char *text, char *plain, size_t capacity);

/* Rounds to so many significant digits, so that one length written in two units gives the same
 * double. */
double vf_decimal_round(double value, int digits);

#endif

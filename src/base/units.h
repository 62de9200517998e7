/* Physical units, and numbers that are the same in every locale. */
#ifndef VF_BASE_UNITS_H
#define VF_BASE_UNITS_H

#include <locale.h>
#include <stdbool.h>
#include <stddef.h>

#define VF_M2_PER_MILLIDARCY 9.869233e-16

/* The "C" locale, for strtod_l() and uselocale(): the calling program's must not decide what a
 * point means. */
locale_t vf_plain_locale(void);

/* How many of a unit, named by `length` bytes, make a metre; 0 if it is no known length. */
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
    VF_QUANTITIES
} vf_quantity;

const char *vf_quantity_name(vf_quantity kind);  /* "a length" */
const char *vf_quantity_units(vf_quantity kind); /* "m, mm or um" */
/* How many of a unit make the SI one; 0 if it is no unit of that kind. Lengths include km, in and
 * ft here. */
double vf_units_per_si(vf_quantity kind, const char *name);

/* Copies `text` with ASCII for the spaces, signs and powers of typeset text, and no spaces at its
 * ends. Returns false if it does not fit. */
bool vf_signs_simplify(const char *text, char *plain, size_t capacity);

/* To so many digits, so that one length written in two units is one double. */
double vf_decimal_round(double value, int digits);

#endif

/* Physical units, and numbers that are the same in every locale. */
#ifndef VF_BASE_UNITS_H
#define VF_BASE_UNITS_H

#include <locale.h>
#include <stddef.h>

#define VF_M2_PER_MILLIDARCY 9.869233e-16

/* The "C" locale, for strtod_l() and uselocale(): the calling program's must not decide what a
 * point means. */
locale_t vf_plain_locale(void);

/* How many of a unit, named by `length` bytes, make a metre; 0 if it is no known length. */
double vf_units_per_metre(const char *name, size_t length);

/* To so many digits, so that one length written in two units is one double. */
double vf_decimal_round(double value, int digits);

#endif

/* Reads quantities with their units. */
#include "base/units.h"

#include "base/context.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *name; /* NULL ends a table */
    double per_si_unit;
} unit;

/* The micro sign also comes as Greek mu, in Latin-1, and as ImageJ escapes it. */
static const unit lengths[] = {{"m", 1},
                               {"cm", 1e2},
                               {"mm", 1e3},
                               {"um", 1e6},
                               {"\u00b5m", 1e6},
                               {"\u03bcm", 1e6},
                               {"\xb5m", 1e6},
                               {"\\u00B5m", 1e6},
                               {"nm", 1e9},
                               {"micron", 1e6},
                               {"meter", 1},
                               {"metre", 1},
                               {"centimeter", 1e2},
                               {"centimetre", 1e2},
                               {"millimeter", 1e3},
                               {"millimetre", 1e3},
                               {"micrometer", 1e6},
                               {"micrometre", 1e6},
                               {"nanometer", 1e9},
                               {"nanometre", 1e9},
                               {0}};

static const unit viscosities[] = {{"Pa.s", 1},      {"Pa s", 1},    {"Pa*s", 1},
                                   {"Pa\u00b7s", 1}, {"Pas", 1},     {"mPa.s", 1e3},
                                   {"mPa s", 1e3},   {"mPa*s", 1e3}, {"mPa\u00b7s", 1e3},
                                   {"mPas", 1e3},    {"cP", 1e3},    {0}};

static const unit gradients[] = {
    {"Pa/m", 1}, {"kPa/m", 1e-3}, {"bar/m", 1e-5}, {"MPa/m", 1e-6}, {0}};

/* glibc hands out this locale without allocating. */
locale_t vf_plain_locale(void)
{
    return newlocale(LC_ALL_MASK, "C", NULL);
}

/* A name that is spelled out may be plural. Case tells nothing apart among lengths. */
double vf_units_per_metre(const char *name, size_t length)
{
    for (const unit *u = lengths; u->name; u++) {
        const size_t own = strlen(u->name);
        const bool plural = own > 4 && length == own + 1 && (name[own] == 's' || name[own] == 'S');
        if ((length == own || plural) && strncasecmp(name, u->name, own) == 0)
            return u->per_si_unit;
    }
    return 0;
}

static double look_up(const unit *units, const char *name, size_t length)
{
    if (units == lengths)
        return vf_units_per_metre(name, length);
    while (units->name &&
           (strlen(units->name) != length || strncmp(units->name, name, length) != 0))
        units++;
    return units->per_si_unit;
}

/* Numbers pasted from a document may have a no-break or a thin space before their unit. */
static const char *skip_spaces(const char *text)
{
    static const char *const spaces[] = {" ", "\t", "\u00a0", "\u2009", "\u202f"};
    for (size_t i = 0; i < VF_COUNT(spaces);)
        if (strncmp(text, spaces[i], strlen(spaces[i])) == 0) {
            text += strlen(spaces[i]);
            i = 0;
        } else {
            i++;
        }
    return text;
}

typedef struct {
    const char *name, *example, *usual_units;
    const unit *units;
} quantity;

static vf_status parse(vf_context *context, const quantity *kind, const char *text, double *value)
{
    char *end = NULL;
    const double number = strtod_l(text, &end, vf_plain_locale());
    if (*end == ',')
        return VF_FAIL(context, VF_BAD_INPUT,
                       "'%s' has a comma; give one %s with a decimal point, as in %s", text,
                       kind->name, kind->example);
    const char *name = skip_spaces(end);
    size_t length = strlen(name);
    while (length > 0 && name[length - 1] == ' ')
        length--;
    if (end == text || !isnormal(number) || number < 1e-50 || number > 1e50)
        return VF_FAIL(context, VF_BAD_INPUT, "'%s' is not a positive %s such as %s", text,
                       kind->name, kind->example);
    if (length == 0)
        return VF_FAIL(context, VF_BAD_INPUT, "'%s' has no unit; add %s", text, kind->usual_units);
    const double per_si_unit = look_up(kind->units, name, length);
    if (per_si_unit == 0)
        return VF_FAIL(context, VF_BAD_INPUT, "'%s' has the unit '%s'; use %s", text, name,
                       kind->usual_units);
    *value = vf_decimal_round(number / per_si_unit, 15);
    return VF_OK;
}

double vf_decimal_round(double value, int digits)
{
    char text[40];
    snprintf(text, sizeof text, "%.*e", digits - 1, value);
    return strtod(text, NULL);
}

vf_status vf_length_parse(vf_context *context, const char *text, double *metres)
{
    return parse(context, &(quantity){"length", "5.345um", "nm, um, mm, cm or m", lengths}, text,
                 metres);
}

vf_status vf_viscosity_parse(vf_context *context, const char *text, double *pascal_seconds)
{
    return parse(context, &(quantity){"viscosity", "1.5mPa.s", "Pa.s, mPa.s or cP", viscosities},
                 text, pascal_seconds);
}

vf_status vf_gradient_parse(vf_context *context, const char *text, double *pascals_per_metre)
{
    return parse(
        context,
        &(quantity){"pressure gradient", "2.5kPa/m", "Pa/m, kPa/m, MPa/m or bar/m", gradients},
        text, pascals_per_metre);
}

/* Reads quantities with their units. */
#include "base/context.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    double per_metre;
} lengths[] = {
    {"m", 1},         {"cm", 1e2},     {"mm", 1e3},      {"um", 1e6}, {"\u00b5m", 1e6},
    {"\u03bcm", 1e6}, {"micron", 1e6}, {"microns", 1e6}, {"nm", 1e9},
};

vf_status vf_length_parse(vf_context *context, const char *text, double *metres)
{
    /* The calling program's locale must not decide what a point means. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain)
        return VF_FAIL(context, VF_NO_MEMORY, "not enough memory to read a length");
    char *unit = NULL;
    const double number = strtod_l(text, &unit, plain);
    freelocale(plain);

    if (*unit == ',')
        return VF_FAIL(context, VF_BAD_INPUT,
                       "'%s' has a comma; give one length with a decimal point, as in 5.345um",
                       text);
    if (unit == text || !isfinite(number) || number <= 0)
        return VF_FAIL(context, VF_BAD_INPUT, "'%s' is not a positive length such as 5.345um",
                       text);
    unit += strspn(unit, " ");
    if (!*unit)
        return VF_FAIL(context, VF_BAD_INPUT, "'%s' has no unit; add nm, um, mm, cm or m", text);
    for (size_t i = 0; i < VF_COUNT(lengths); i++)
        if (strcmp(unit, lengths[i].name) == 0) {
            *metres = number / lengths[i].per_metre;
            return VF_OK;
        }
    return VF_FAIL(context, VF_BAD_INPUT, "'%s' has the unit '%s'; use nm, um, mm, cm or m", text,
                   unit);
}

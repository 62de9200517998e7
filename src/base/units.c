/* Reads quantities with their units. */
#include "base/units.h"

#include "base/context.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *name; /* A NULL name ends a table. */
    double per_si_unit;
} unit;

/* The micro and ångström signs each have two code points. They also occur in Latin-1 and in
 * ImageJ's escaped form. */
static const unit lengths[] = {{"m", 1},
                               {"cm", 1e2},
                               {"mm", 1e3},
                               {"um", 1e6},
                               {"\u00b5m", 1e6},
                               {"\u03bcm", 1e6},
                               {"\xb5m", 1e6},
                               {"\\u00B5m", 1e6},
                               {"nm", 1e9},
                               {"pm", 1e12},
                               {"\u00c5", 1e10},
                               {"\u212b", 1e10},
                               {"\xc5", 1e10},
                               {"\\u00C5", 1e10},
                               {"angstrom", 1e10},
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

static const unit tensions[] = {{"N/m", 1},       {"mN/m", 1e3},     {"dyn/cm", 1e3},
                                {"dyne/cm", 1e3}, {"dynes/cm", 1e3}, {0}};

/* These do not apply to images, whose headers say "inch" when the size is unknown. */
static const unit long_lengths[] = {{"km", 1e-3}, {"in", 1 / 0.0254}, {"ft", 1 / 0.3048}, {0}};

static const unit times[] = {{"s", 1},          {"ms", 1e3},       {"us", 1e6},
                             {"min", 1.0 / 60}, {"h", 1.0 / 3600}, {0}};
static const unit speeds[] = {{"m/s", 1},           {"cm/s", 1e2},         {"mm/s", 1e3},
                              {"um/s", 1e6},        {"km/h", 3.6},         {"ft/s", 1 / 0.3048},
                              {"mph", 1 / 0.44704}, {"kn", 3600.0 / 1852}, {0}};
static const unit accelerations[] = {{"m/s2", 1},    {"cm/s2", 1e2},        {"mm/s2", 1e3},
                                     {"um/s2", 1e6}, {"ft/s2", 1 / 0.3048}, {0}};
static const unit densities[] = {{"kg/m3", 1}, {"g/cm3", 1e-3}, {0}};
static const unit pressures[] = {{"Pa", 1},     {"kPa", 1e-3},  {"MPa", 1e-6},
                                 {"bar", 1e-5}, {"mbar", 1e-2}, {0}};
static const unit angles[] = {{"rad", 1}, {"deg", 180 / M_PI}, {"\u00b0", 180 / M_PI}, {0}};
static const unit diffusivities[] = {
    {"m2/s", 1}, {"cm2/s", 1e4}, {"mm2/s", 1e6}, {"cSt", 1e6}, {0}};

static const unit flow_rates[] = {{"m3/s", 1},
                                  {"m3/h", 3600},
                                  {"cm3/s", 1e6},
                                  {"mm3/s", 1e9},
                                  {"L/s", 1e3},
                                  {"l/s", 1e3},
                                  {"L/min", 6e4},
                                  {"l/min", 6e4},
                                  {"L/h", 3.6e6},
                                  {"l/h", 3.6e6},
                                  {"mL/s", 1e6},
                                  {"ml/s", 1e6},
                                  {"mL/min", 6e7},
                                  {"ml/min", 6e7},
                                  {"uL/min", 6e10},
                                  {"ul/min", 6e10},
                                  {0}};
static const unit spins[] = {{"rad/s", 1}, {"rpm", 30 / M_PI}, {"deg/s", 180 / M_PI}, {0}};
static const unit temperatures[] = {{"K", 1}, {"C", 1}, {"degC", 1}, {"\u00b0C", 1}, {0}};
static const unit conductivities[] = {{"W/m/K", 1}, {"W/(m K)", 1}, {"W/(m.K)", 1}, {"W/(m*K)", 1},
                                      {"W/m.K", 1}, {"W/m*K", 1},   {"W/mK", 1},    {0}};
static const unit specific_heats[] = {
    {"J/kg/K", 1}, {"J/(kg K)", 1}, {"J/(kg.K)", 1},   {"J/(kg*K)", 1},     {"J/kg.K", 1},
    {"J/kg*K", 1}, {"J/kgK", 1},    {"kJ/kg/K", 1e-3}, {"kJ/(kg K)", 1e-3}, {0}};
static const unit heat_fluxes[] = {{"W/m2", 1}, {"kW/m2", 1e-3}, {"W/cm2", 1e-4}, {0}};
static const unit powers[] = {{"W", 1}, {"kW", 1e-3}, {"mW", 1e3}, {0}};

static const struct {
    const char *name, *usual_units;
    const unit *units;
} quantities[VF_QUANTITIES] = {
    [VF_PURE_NUMBER] = {"a pure number", "no unit", (const unit[]){{0}}},
    [VF_LENGTH] = {"a length", "m, cm, mm, um, nm, km, in or ft", long_lengths},
    [VF_AREA] = {"an area", "m2, cm2, mm2 or another length squared", long_lengths},
    [VF_TIME] = {"a time", "s, ms, us, min or h", times},
    [VF_SPEED] = {"a speed", "m/s, cm/s, mm/s, um/s, km/h, ft/s, mph or kn", speeds},
    [VF_ACCELERATION] = {"an acceleration", "m/s2, cm/s2, mm/s2, um/s2 or ft/s2", accelerations},
    [VF_DENSITY] = {"a density", "kg/m3 or g/cm3", densities},
    [VF_PRESSURE] = {"a pressure", "Pa, kPa, MPa, bar or mbar", pressures},
    [VF_ANGLE] = {"an angle", "deg or rad", angles},
    [VF_KINEMATIC_VISCOSITY] = {"a kinematic viscosity", "m2/s, cm2/s, mm2/s or cSt",
                                diffusivities},
    [VF_DYNAMIC_VISCOSITY] = {"a dynamic viscosity", "Pa.s, mPa.s or cP", viscosities},
    [VF_FLOW_RATE] = {"a flow rate", "m3/s, m3/h, L/s, L/min, L/h, mL/s, mL/min or uL/min",
                      flow_rates},
    [VF_FLAT_FLOW_RATE] = {"a flow rate for each metre of depth", "m2/s, cm2/s or mm2/s",
                           diffusivities},
    [VF_SPIN] = {"an angular speed", "rad/s, rpm or deg/s", spins},
    [VF_TEMPERATURE] = {"a temperature", "K or C", temperatures},
    [VF_CONDUCTIVITY] = {"a thermal conductivity", "W/m/K", conductivities},
    [VF_SPECIFIC_HEAT] = {"a specific heat capacity", "J/kg/K or kJ/kg/K", specific_heats},
    [VF_EXPANSION] = {"a thermal expansion", "1/K", (const unit[]){{"1/K", 1}, {0}}},
    [VF_HEAT_FLUX] = {"a heat flux", "W/m2, kW/m2 or W/cm2", heat_fluxes},
    [VF_HEAT_POWER] = {"a power", "W, kW or mW", powers},
    [VF_FLAT_POWER] = {"a power for each metre of depth", "W/m", (const unit[]){{"W/m", 1}, {0}}}};

double vf_unit_zero(vf_quantity kind, const char *name)
{
    return kind == VF_TEMPERATURE && strchr(name, 'C') ? 273.15 : 0;
}

const char *vf_quantity_name(vf_quantity kind)
{
    return quantities[kind].name;
}

const char *vf_quantity_units(vf_quantity kind)
{
    return quantities[kind].usual_units;
}

/* glibc returns this locale without allocating, so it need not be freed. */
locale_t vf_plain_locale(void)
{
    return newlocale(LC_ALL_MASK, "C", NULL);
}

/* A name that is spelled out may be plural. Case is ignored, since no two of these units differ
 * only in case. */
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

bool vf_signs_simplify(const char *text, char *plain, size_t capacity)
{
    static const char *const signs[][2] = {
        {"\u2212", "-"},  {"\u2013", "-"}, {"\u00d7", "*"}, {"\u00b7", "*"},  {"\u00b2", "^2"},
        {"\u00b3", "^3"}, {"\u00b5", "u"}, {"\u03bc", "u"}, {"\u03c0", "pi"}, {"\n", " "}};
    size_t used = 0;
    for (text = skip_spaces(text); *text;) {
        if (used + 3 > capacity)
            return false;
        size_t i = 0;
        while (i < VF_COUNT(signs) && strncmp(text, signs[i][0], strlen(signs[i][0])) != 0)
            i++;
        if (i < VF_COUNT(signs)) {
            used = (size_t)(stpcpy(plain + used, signs[i][1]) - plain);
            text += strlen(signs[i][0]);
        } else if (skip_spaces(text) != text) {
            plain[used++] = ' ';
            text = skip_spaces(text);
        } else {
            plain[used++] = *text++;
        }
    }
    while (used > 0 && plain[used - 1] == ' ')
        used--;
    plain[used] = '\0';
    return true;
}

double vf_units_per_si(vf_quantity kind, const char *name)
{
    char plain[32];
    if (!vf_signs_simplify(name, plain, sizeof plain))
        return 0;
    char *power = strchr(plain, '^');
    if (power && (power[1] == '2' || power[1] == '3'))
        memmove(power, power + 1, strlen(power));
    size_t length = strlen(plain);
    if (kind == VF_AREA && (length == 0 || plain[--length] != '2'))
        return 0;
    double per_si_unit = look_up(quantities[kind].units, plain, length);
    if (per_si_unit == 0 && quantities[kind].units == long_lengths)
        per_si_unit = vf_units_per_metre(plain, length);
    return kind == VF_AREA ? per_si_unit * per_si_unit : per_si_unit;
}

typedef struct {
    const char *name, *example, *usual_units;
    const unit *units; /* If this is NULL, the units are all those of `wider`. */
    vf_quantity wider;
    bool is_signed;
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
    if (end == text || !(fabs(number) <= 1e50) || (!kind->is_signed && number < 1e-50))
        return VF_FAIL(context, VF_BAD_INPUT, "'%s' is not a %s%s such as %s", text,
                       kind->is_signed ? "" : "positive ", kind->name, kind->example);
    if (length == 0)
        return VF_FAIL(context, VF_BAD_INPUT, "'%s' has no unit; add %s", text, kind->usual_units);
    const double per_si_unit =
        kind->units ? look_up(kind->units, name, length) : vf_units_per_si(kind->wider, name);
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
    return parse(context, &(quantity){"length", "5.345um", "nm, um, mm, cm or m", .units = lengths},
                 text, metres);
}

vf_status vf_viscosity_parse(vf_context *context, const char *text, double *pascal_seconds)
{
    return parse(context,
                 &(quantity){"viscosity", "1.5mPa.s", "Pa.s, mPa.s or cP", .units = viscosities},
                 text, pascal_seconds);
}

vf_status vf_gradient_parse(vf_context *context, const char *text, double *pascals_per_metre)
{
    return parse(context,
                 &(quantity){"pressure gradient", "2.5kPa/m", "Pa/m, kPa/m, MPa/m or bar/m",
                             .units = gradients},
                 text, pascals_per_metre);
}

vf_status vf_tension_parse(vf_context *context, const char *text, double *newtons_per_metre)
{
    return parse(context,
                 &(quantity){"tension", "30mN/m", "mN/m, N/m or dyn/cm", .units = tensions}, text,
                 newtons_per_metre);
}

vf_status vf_pressure_parse(vf_context *context, const char *text, double *pascals)
{
    const quantity pressure = {"pressure", "2.5kPa", vf_quantity_units(VF_PRESSURE),
                               .wider = VF_PRESSURE, .is_signed = true};
    *pascals = 0; /* Zero is the same in every unit. */
    return strcmp(text, "0") == 0 ? VF_OK : parse(context, &pressure, text, pascals);
}

vf_status vf_speed_parse(vf_context *context, const char *text, double *metres_per_second)
{
    const quantity speed = {"speed", "1.5m/s", vf_quantity_units(VF_SPEED), .wider = VF_SPEED};
    return parse(context, &speed, text, metres_per_second);
}

vf_status vf_kinematic_viscosity_parse(vf_context *context, const char *text,
                                       double *square_metres_per_second)
{
    const quantity viscosity = {"kinematic viscosity", "1.5e-5m2/s",
                                vf_quantity_units(VF_KINEMATIC_VISCOSITY),
                                .wider = VF_KINEMATIC_VISCOSITY};
    return parse(context, &viscosity, text, square_metres_per_second);
}

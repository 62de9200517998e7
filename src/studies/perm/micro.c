/* Reads and checks the options that put a drag on the flow. */
#include "studies/perm/micro.h"

#include "base/units.h"
#include "studies/common/faces.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define EXAMPLE "stored values, their permeability and perhaps their porosity, as in 1=10mD,0.3"

/* Returns how many m² a unit is, or 1 for voxel², or 0 if it is neither. */
static double unit_of(const char *name, bool *is_in_m2)
{
    *is_in_m2 = strcmp(name, "voxel2") != 0 && strcmp(name, "voxel^2") != 0;
    if (!*is_in_m2)
        return 1;
    if (strcmp(name, "mD") == 0 || strcmp(name, "md") == 0)
        return VF_M2_PER_MILLIDARCY;
    if (strcmp(name, "D") == 0)
        return 1e3 * VF_M2_PER_MILLIDARCY;
    const double per_m2 = vf_units_per_si(VF_AREA, name);
    return per_m2 > 0 ? 1 / per_m2 : 0;
}

static vf_status add_phase(vf_context *context, const char *text, vf_micro *micro)
{
    const char *rest = NULL;
    char plain[64] = "", *unit = plain, *end = NULL;
    VF_TRY(vf_phase_list_parse(context, &micro->phases, "--micro", text, EXAMPLE, &rest));
    const size_t phase = micro->phases.count - 1;
    const double value = vf_signs_simplify(rest, plain, sizeof plain)
                             ? strtod_l(plain, &unit, vf_plain_locale())
                             : NAN;
    char *comma = strchr(unit, ',');
    const double porosity = comma ? strtod_l(comma + 1, &end, vf_plain_locale()) : NAN;
    if (unit == plain || !isfinite(value) || (comma && (end == comma + 1 || *end)))
        return VF_FAIL(context, VF_BAD_INPUT, "--micro is '%.60s'; give %s", text, EXAMPLE);
    if (comma)
        *comma = 0;
    const double scale = unit_of(unit + strspn(unit, " "), &micro->is_in_m2[phase]);
    if (scale == 0)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--micro %.60s needs a unit of permeability: mD, D, m2, um2 or voxel2",
                       text);
    if (value <= 0)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--micro %.60s has %s; give one above 0, or leave a solid phase out", text,
                       value < 0 ? "a negative permeability" : "a permeability of 0");
    if (comma && !(porosity >= 0 && porosity < 1))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--micro %.60s has a porosity of %g; give a share between 0 and 1", text,
                       porosity);
    micro->permeability[phase] = value * scale;
    micro->porosity[phase] = porosity;
    return VF_OK;
}

vf_status vf_micro_parse(vf_context *context, const vf_perm_options *options,
                         vf_sample_options *sample, vf_micro *micro)
{
    const size_t count = options->micro ? options->micro_count : 0;
    if (!(options->depth >= 0 && isfinite(options->depth)))
        return VF_FAIL(context, VF_BAD_INPUT, "--depth must be above 0");
    if (options->uncertainty && (count > 0 || options->depth > 0))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--uncertainty is calibrated for open pores and solid, and not for %s",
                       count > 0 ? "--micro" : "--depth");
    if (count == 0)
        return VF_OK;
    VF_TRY(vf_phases_check_sample(context, sample, "--micro"));
    if (sample->pore_count > 0 && (isnan(sample->pore->low) || isnan(sample->pore->high)))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--micro needs the values of every phase, and no threshold of dark or "
                       "bright; give ranges, as in --pore 0:59 --micro 60:119=10mD");
    micro->first = sample->pore_count > 0;
    micro->porosity[0] = 1;
    micro->permeability[0] = INFINITY;
    if (micro->first)
        VF_TRY(vf_phase_list_add(context, &micro->phases,
                                 (vf_phase_values){.ranges = sample->pore,
                                                   .range_count = sample->pore_count,
                                                   .option = "--pore"}));
    for (size_t i = 0; i < count; i++)
        VF_TRY(add_phase(context, options->micro[i], micro));
    sample->pore = micro->phases.ranges;
    sample->pore_count = micro->phases.range_count;
    return VF_OK;
}

vf_status vf_micro_scale(vf_context *context, const vf_perm_options *options,
                         const vf_sample *sample, vf_micro *micro)
{
    const double voxel = vf_sample_voxel_size(sample);
    for (size_t i = micro->first; i < micro->phases.count; i++) {
        if (micro->is_in_m2[i] && !(voxel > 0))
            return VF_FAIL(context, VF_BAD_INPUT,
                           "--micro %.60s needs a voxel size; give --voxel, or the unit voxel2",
                           options->micro[i - micro->first]);
        micro->permeability[i] /= micro->is_in_m2[i] ? voxel * voxel : 1;
    }
    if (options->depth == 0)
        return VF_OK;
    if (__builtin_popcount(vf_sample_long_axes(sample)) == 3)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--depth is for a 2D image, and this one is 3D; leave it out, or --crop one "
                       "slice");
    if (!(voxel > 0))
        return VF_FAIL(context, VF_BAD_INPUT, "--depth needs a voxel size; give --voxel");
    micro->depth = options->depth / voxel;
    return VF_OK;
}

/* Between two plates, the mean velocity is that of a medium with the permeability h²/12. */
vf_resistances vf_micro_resistances(const vf_micro *micro, double cell)
{
    vf_resistances resistances = {.uniform =
                                      micro->depth > 0 ? 12 * pow(cell / micro->depth, 2) : 0};
    for (size_t i = micro->first; i < micro->phases.count; i++)
        resistances.of_label[i + 1] = cell * cell / micro->permeability[i];
    return resistances;
}

double vf_micro_least_permeability(const vf_micro *micro)
{
    const vf_resistances resistances = vf_micro_resistances(micro, 1);
    double most = 0;
    for (size_t label = 0; label <= micro->phases.count; label++)
        most = fmax(most, resistances.of_label[label] + resistances.uniform);
    return 1 / most;
}

vf_status vf_micro_measure(vf_context *context, const vf_micro *micro, const vf_volume *labels,
                           const vf_part *part, double cells, double *porosity, double *shares)
{
    vf_volume own = {0};
    double found[VF_MAX_PHASES];
    vf_status status = vf_volume_redistribute(context, labels, part->extents, 0, &own);
    if (status == VF_OK)
        status = vf_sample_share_phases(context, &(vf_sample_masks){.pores = *part, .cells = cells},
                                        &own, found);
    vf_volume_free(&own);
    VF_TRY(status);
    *porosity = 0;
    for (size_t i = 0; i < micro->phases.count; i++)
        *porosity += isnan(micro->porosity[i]) ? 0 : micro->porosity[i] * found[i];
    if (shares)
        memcpy(shares, found, sizeof found);
    return VF_OK;
}

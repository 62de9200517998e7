/* Mounts a sample in a rig, and puts the fluids in it. */
#include "base/memory.h"
#include "base/units.h"
#include "image/morphology/distance.h"
#include "image/sample/phases.h"
#include "models/capillary/invasion.h"
#include "studies/flood/study.h"

#include <stdlib.h>

static vf_status read_angles(vf_flood_study *study, vf_phase_list *solids)
{
    vf_context *context = study->context;
    const vf_flood_options *options = &study->options;
    const vf_sample *sample = &study->space.sample;
    if (options->angle_count >= VF_RIG_LABELS - VF_RIG_SOLID)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--angle-of is given too many times; join some labels");
    for (size_t i = 0; i < options->angle_count; i++) {
        const char *text = NULL;
        char *end = NULL;
        VF_TRY(vf_phase_list_parse(context, solids, "--angle-of", options->angles[i],
                                   "stored values and their angle, as in 2=140", &text));
        const double angle = strtod_l(text, &end, vf_plain_locale());
        if (end == text || *end || !(angle >= 0 && angle <= 180))
            return VF_FAIL(
                context, VF_BAD_INPUT,
                "--angle-of is '%.60s'; give 0 to 180 degrees after the =", options->angles[i]);
        study->rig.cosines[VF_RIG_SOLID + 1 + i] = cos(angle * M_PI / 180);
    }
    VF_TRY(vf_phases_check_sample(context, &sample->options, "--angle-of"));
    for (const vf_value_range *solid = solids->ranges; solid < solids->ranges + solids->range_count;
         solid++)
        for (size_t i = 0; i < sample->options.pore_count; i++)
            if (solid->low <= sample->options.pore[i].high &&
                sample->options.pore[i].low <= solid->high)
                return VF_FAIL(context, VF_BAD_INPUT,
                               "--angle-of lists %s, which is pore; give the solid's values",
                               vf_text_range(*solid).text);
    VF_TRY(vf_phases_check(context, sample->image, solids->phases, solids->count));
    return vf_phases_require_present(context, sample->image, sample->untrimmed, solids->phases,
                                     solids->count);
}

static vf_status label(vf_flood_study *study, vf_volume *solids)
{
    vf_phase_list list = {0};
    if (study->options.angle_count > 0) {
        VF_TRY(read_angles(study, &list));
        VF_TRY(vf_sample_read_labels(study->context, &study->space.sample, &list, solids));
    }
    return vf_rig_label(study->context, &study->rig, &study->space.masks.pores, solids->labels);
}

/* The drainage traps nothing, so that it reaches every saturation. */
static vf_status find_shape(vf_flood_study *study, uint32_t *throat2)
{
    vf_context *context = study->context;
    vf_pore_space *space = &study->space;
    const int axis = study->rig.axis;
    VF_TRY(vf_distance_transform(context, &space->gathered.mask, &space->distances));
    VF_TRY(vf_pore_space_find_throat(context, space, axis, throat2));
    if (study->options.protocol == VF_PROTOCOL_CAPILLARY)
        return VF_OK;
    const vf_invasion invasion = {&space->gathered.mask, &space->distances, VF_LOW_FACE(axis),
                                  .outlets = VF_HIGH_FACE(axis)};
    VF_TRY(vf_invasion_drain(context, &invasion, &study->drainage));
    return vf_bit_planes_count(context, &study->drainage, &study->invaded);
}

vf_status vf_flood_mount(vf_flood_study *study)
{
    static const vf_rig_ends ends[] = {VF_RIG_PLATE, VF_RIG_MIRRORED, VF_RIG_OPEN};
    vf_context *context = study->context;
    const vf_flood_options *options = &study->options;
    const int64_t *size = study->space.sample.box.size;
    const bool injects_wetting =
        options->protocol == VF_PROTOCOL_DISPLACE && options->inject == VF_INJECT_WETTING;
    study->rig = (vf_rig){{size[0], size[1], size[2]},
                          .cosines[VF_RIG_SOLID] = cos(options->angle * M_PI / 180),
                          .axis = __builtin_ctz(options->axis),
                          .ends = ends[options->protocol],
                          .has_periodic_sides = options->sides == VF_FLOOD_PERIODIC,
                          .reservoirs = {!injects_wetting, injects_wetting}};
    vf_volume solids = {0};
    uint32_t throat2 = 0;
    const vf_status status = label(study, &solids);
    vf_volume_free(&solids);
    VF_TRY(status);
    VF_TRY(vf_pore_space_gather(context, &study->space));
    VF_TRY(vf_context_rank(context) == 0 ? find_shape(study, &throat2) : VF_OK);
    vf_bit_planes_free(&study->space.distances);
    VF_TRY(vf_comm_broadcast(context, &throat2, sizeof throat2));
    study->scales.throat = sqrt(throat2);
    for (int axis = 0; axis < 3; axis++) /* The distances know nothing of the side walls. */
        if (axis != study->rig.axis && size[axis] > 1 && !study->rig.has_periodic_sides)
            study->scales.throat = fmin(study->scales.throat, (double)size[axis] / 2);
    return VF_OK;
}

/* The state that would pass the saturation is taken only up to some distance from the inlet. Over
 * 90° the fluid that is called wetting does not wet, and so it is the one that invades. */
static vf_status place_fluids(vf_flood_study *study, double saturation)
{
    const vf_rig *rig = &study->rig;
    const vf_sample_masks *masks = &study->space.masks;
    const int64_t *size = rig->size;
    int64_t wanted = llround((1 - saturation) * masks->porosity * masks->cells), *layers = NULL;
    uint32_t number = vf_bit_planes_top(&study->drainage);
    const bool is_swapped = study->options.angle > 90;
    if (is_swapped) {
        wanted = -wanted;
        for (uint32_t i = 1; i <= number; i++)
            wanted += (int64_t)study->invaded[i];
        wanted = VF_MAX(wanted, 0);
    }
    for (; number > 0 && wanted >= (int64_t)study->invaded[number]; number--)
        wanted -= (int64_t)study->invaded[number];
    VF_TRY(VF_ALLOCATE(study->context, layers, (uint64_t)size[rig->axis], "a profile"));
    for (int pass = 0; pass < 2; pass++) {
        uint8_t *label = rig->labels;
        for (int64_t at[3] = {0}; at[2] < size[2]; at[2]++)
            for (at[1] = 0; at[1] < size[1]; at[1]++)
                for (at[0] = 0; at[0] < size[0]; at[0]++, label++) {
                    if (*label >= VF_RIG_SOLID)
                        continue;
                    const uint32_t own = vf_bit_planes_get(&study->drainage, at);
                    const bool is_last = own == number && number > 0;
                    if (pass == 0)
                        layers[at[rig->axis]] += is_last;
                    else
                        *label = own > 0 &&
                                 is_swapped !=
                                     (own > number || (is_last && layers[at[rig->axis]]-- > 0));
                }
        for (int64_t layer = 0; layer < size[rig->axis] && pass == 0; layer++) {
            layers[layer] = VF_MIN(layers[layer], wanted);
            wanted -= layers[layer];
        }
    }
    free(layers);
    return VF_OK;
}

vf_status vf_flood_drain_to(vf_flood_study *study, double saturation)
{
    VF_TRY(vf_context_rank(study->context) == 0 ? place_fluids(study, saturation) : VF_OK);
    return vf_comm_broadcast(study->context, study->rig.labels,
                             (uint64_t)vf_voxel_count(study->rig.size));
}

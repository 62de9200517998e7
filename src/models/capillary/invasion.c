/* Finds all states of a displacement at once. A fluid is cut off before its turn comes exactly if
 * the best path to its reservoir has a bottleneck that goes earlier. */
#include "models/capillary/invasion.h"

#include "image/morphology/balls.h"

/* The voxels whose bottleneck is not their own number are trapped, and keep their fluid. */
static vf_status trap(vf_context *context, const vf_mask *within, unsigned reservoir,
                      vf_path_kind kind, const vf_bit_planes *displacement)
{
    vf_bit_planes escapes;
    const vf_status status =
        vf_bottlenecks_find(context, displacement, within, reservoir, kind, &escapes);
    if (status == VF_OK)
        vf_bit_planes_mark_differences(context, displacement, &escapes, kind == VF_WIDEST_PATH);
    vf_bit_planes_free(&escapes);
    return status;
}

vf_status vf_invasion_drain(vf_context *context, const vf_invasion *invasion,
                            vf_bit_planes *drainage)
{
    vf_bit_planes centres;
    *drainage = (vf_bit_planes){0};
    vf_status status = vf_bottlenecks_find(context, invasion->distances, invasion->pores,
                                           invasion->inlets, VF_WIDEST_PATH, &centres);
    if (status == VF_OK)
        status = vf_balls_fill(context, &centres, drainage);
    vf_bit_planes_free(&centres);
    VF_TRY(status);
    return invasion->traps
               ? trap(context, invasion->pores, invasion->outlets, VF_LOWEST_PATH, drainage)
               : VF_OK;
}

static vf_status imbibe(vf_context *context, const vf_invasion *invasion, const vf_mask *drained,
                        vf_bit_planes *thickness, vf_bit_planes *imbibition)
{
    vf_bit_planes_restrict(context, thickness, drained);
    VF_TRY(vf_bottlenecks_find(context, thickness, invasion->pores, invasion->outlets,
                               VF_LOWEST_PATH, imbibition));
    vf_bit_planes_free(thickness);
    vf_bit_planes_restrict(context, imbibition, drained);
    return invasion->traps ? trap(context, drained, invasion->inlets, VF_WIDEST_PATH, imbibition)
                           : VF_OK;
}

vf_status vf_invasion_imbibe(vf_context *context, const vf_invasion *invasion,
                             const vf_bit_planes *drainage, vf_bit_planes *thickness,
                             vf_bit_planes *imbibition)
{
    vf_mask drained;
    *imbibition = (vf_bit_planes){0};
    VF_TRY(vf_mask_create(context, invasion->pores->size, &drained));
    vf_bit_planes_select(context, drainage, 1, &drained);
    const vf_status status = imbibe(context, invasion, &drained, thickness, imbibition);
    vf_mask_free(&drained);
    return status;
}

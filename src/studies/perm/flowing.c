/* Finds the pores that carry flow, and warns of samples whose permeability will mislead. */
#include "studies/perm/flowing.h"

#include "base/text.h"
#include "domain/connectivity.h"
#include "domain/partition.h"
#include "studies/common/sample_shape.h"
#include "studies/perm/result.h"

typedef struct {
    vf_context *context;
    const vf_perm_plan *plan;
    vf_perm_result *result;
} search;

static vf_status require_a_wall(const search *s, int axis)
{
    const vf_box box = vf_perm_plan_box(s->plan, axis);
    if (s->result->porosity < 1 || s->plan->micro.depth > 0 || s->result->sample->share < 1 ||
        box.face[0] == VF_FACE_WALL || box.face[1] == VF_FACE_WALL || box.face[2] == VF_FACE_WALL)
        return VF_OK;
    return VF_FAIL(s->context, VF_BAD_INPUT,
                   "the sample is all pore and has no wall to resist flow along %c, so its "
                   "permeability is infinite; check --pore, or use --sides wall",
                   'x' + axis);
}

static void warn_about_path(int axis, double count, bool by_faces, vf_warnings *warnings)
{
    if (count == 0)
        vf_warnings_add(warnings, "no connected path along %c, so k = 0", 'x' + axis);
    else if (!by_faces)
        vf_warnings_add(warnings,
                        "the only path along %c runs through voxel edges, where pores share no "
                        "face; this k is a leak of the grid, and the sample may be sealed",
                        'x' + axis);
}

vf_status vf_perm_flowing_find(vf_context *context, const vf_perm_plan *plan,
                               const vf_sample_masks *masks, vf_perm_result *result,
                               vf_part flowing[3], double counts[3])
{
    const vf_part *pores = &masks->pores;
    const search s = {context, plan, result};
    const vf_faces faces = vf_perm_plan_faces(plan);
    vf_warnings warnings = {0};
    vf_box boxes[3];
    bool by_faces[3];
    for (int axis = 0; axis < 3; axis++) {
        boxes[axis] = vf_perm_plan_box(plan, axis);
        if (vf_perm_plan_has_axis(plan, axis))
            VF_TRY(require_a_wall(&s, axis));
    }
    VF_TRY(vf_progress(context, -1, "finding connected pores"));
    VF_TRY(
        vf_connectivity_select_axes(context, pores, boxes, plan->options.axes, flowing, by_faces));
    for (int axis = 0; axis < 3; axis++)
        if (vf_perm_plan_has_axis(plan, axis))
            VF_TRY(vf_part_count(context, &flowing[axis], &counts[axis]));
    if (counts[0] + counts[1] + counts[2] == 0 && !plan->is_part)
        VF_TRY(vf_sample_refuse_stray_values(context, &plan->sample, masks->porosity));
    for (int axis = 0; axis < 3; axis++) {
        if (!vf_perm_plan_has_axis(plan, axis))
            continue;
        VF_TRY(vf_faces_check_ends(context, faces, masks, axis, &warnings));
        warn_about_path(axis, counts[axis], by_faces[axis], &warnings);
        if (counts[axis] > 0)
            VF_TRY(vf_partition_balance(context, &flowing[axis]));
    }
    VF_TRY(vf_faces_check_sides(context, faces, masks, &warnings));
    return vf_perm_result_warn_all(context, result, &warnings);
}

/* Returns the greatest permeability that is not `limit` or more, or else 0. */
static double permeability_below(const vf_micro *micro, double limit)
{
    double greatest = 0;
    for (size_t i = 0; i < micro->phases.count; i++)
        if (!(micro->permeability[i] >= limit))
            greatest = fmax(greatest, micro->permeability[i]);
    return greatest;
}

/* Marks the axes along which these pores have a path, but none through faces alone. */
static vf_status find_leaks(vf_context *context, const vf_perm_plan *plan, const vf_part *pores,
                            unsigned *leaky)
{
    const vf_box boxes[3] = {vf_perm_plan_box(plan, 0), vf_perm_plan_box(plan, 1),
                             vf_perm_plan_box(plan, 2)};
    vf_part flowing[3] = {0};
    bool by_faces[3];
    vf_status status =
        vf_connectivity_select_axes(context, pores, boxes, plan->options.axes, flowing, by_faces);
    for (int axis = 0; axis < 3; axis++) {
        double count = 0;
        if (status == VF_OK && vf_perm_plan_has_axis(plan, axis))
            status = vf_part_count(context, &flowing[axis], &count);
        *leaky |= (unsigned)(count > 0 && !by_faces[axis]) << axis;
        vf_part_free(&flowing[axis]);
    }
    return status;
}

/* Air round a plug shows in the open pores alone. Tighter phases can be a barrier to any phase, so
 * those are sought at each tenfold fall of the permeability. */
vf_status vf_perm_phases_inspect(vf_context *context, const vf_perm_plan *plan,
                                 const vf_sample_masks *masks, const vf_volume *labels,
                                 vf_warnings *warnings)
{
    const vf_micro *micro = &plan->micro;
    unsigned leaky = 0;
    if (!plan->is_part)
        vf_phases_warn_of_coarsening(&plan->sample, warnings);
    double least = permeability_below(micro, NAN);
    while (permeability_below(micro, least / 10) > 0) {
        vf_sample_masks loose;
        vf_status status = vf_sample_select_phases(context, masks, labels, micro->permeability,
                                                   micro->phases.count, least / 10, &loose);
        if (status == VF_OK && isinf(least) && !plan->is_part)
            status = vf_faces_inspect(context, vf_perm_plan_faces(plan), &plan->sample, &loose,
                                      warnings);
        if (status == VF_OK)
            status = find_leaks(context, plan, &loose.pores, &leaky);
        vf_part_free(&loose.pores);
        VF_TRY(status);
        least = permeability_below(micro, least / 10);
    }
    for (int axis = 0; axis < 3; axis++)
        if (leaky >> axis & 1)
            vf_warnings_add(
                warnings,
                "along %c, flow slips past a tighter phase through voxel edges, where "
                "that phase is one voxel thin; this leak of the grid may make k far too high",
                'x' + axis);
    return VF_OK;
}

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

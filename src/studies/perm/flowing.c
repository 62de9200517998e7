/* Finds the pores that carry flow, and warns of samples whose permeability will mislead. */
#include "studies/perm/flowing.h"

#include "base/text.h"
#include "domain/connectivity.h"
#include "domain/partition.h"
#include "studies/common/sample_shape.h"
#include "studies/perm/result.h"

/* An end face should have at least this share of the sample's mean section. */
#define LEAST_END_SHARE 0.8

typedef struct {
    vf_context *context;
    const vf_perm_plan *plan;
    const vf_part *pores;
    vf_perm_result *result;
} search;

/* The axis's letter replaces each '@' in `text`. */
static vf_status warn(const search *s, int axis, const char *text)
{
    char line[400] = "";
    for (; *text; text++)
        vf_text_append(line, sizeof line, "%c", *text == '@' ? 'x' + axis : *text);
    return vf_perm_result_warn(s->context, s->result, line);
}

static vf_status require_a_wall(const search *s, int axis)
{
    const vf_box box = vf_perm_plan_box(s->plan, axis);
    if (s->result->porosity < 1 || s->result->sample->share < 1 || box.face[0] == VF_FACE_WALL ||
        box.face[1] == VF_FACE_WALL || box.face[2] == VF_FACE_WALL)
        return VF_OK;
    return VF_FAIL(s->context, VF_BAD_INPUT,
                   "the sample is all pore and has no wall to resist flow along %c, so its "
                   "permeability is infinite; check --pore, or use --sides wall",
                   'x' + axis);
}

static vf_status warn_about_axis(const search *s, int axis, double count, bool by_faces)
{
    bool ends_differ = false;
    if (vf_perm_plan_box(s->plan, axis).face[axis] == VF_FACE_PERIODIC)
        VF_TRY(vf_connectivity_compare_ends(s->context, s->pores, axis, &ends_differ));
    if (ends_differ)
        VF_TRY(warn(s, axis,
                    "the end faces along @ do not match, so periodic ends block part of the flow; "
                    "use --ends mirror unless the sample is periodic"));
    if (count == 0)
        return warn(s, axis, "no connected path along @, so k = 0");
    if (by_faces)
        return VF_OK;
    return warn(s, axis,
                "the only path along @ runs through voxel edges, where pores share no face; "
                "this k is a leak of the grid, and the sample may be sealed");
}

/* An axis that is solved between periodic ends has its own warning. */
static vf_status warn_about_sides(const search *s)
{
    const vf_perm_options *options = &s->plan->options;
    for (int axis = 0; axis < 3 && options->sides == VF_SIDES_PERIODIC; axis++) {
        const bool is_an_end = vf_perm_plan_has_axis(s->plan, axis);
        bool differ = false;
        if (s->pores->whole[axis] > 1 && options->axes != 1U << axis &&
            !(is_an_end && options->ends == VF_ENDS_PERIODIC))
            VF_TRY(vf_connectivity_compare_ends(s->context, s->pores, axis, &differ));
        if (differ)
            VF_TRY(warn(s, axis,
                        "the side faces along @ do not match, so periodic sides join pores that "
                        "do not belong together; use --sides wall or slip unless the sample is "
                        "periodic"));
    }
    return VF_OK;
}

/* The flow enters and leaves by the faces of the box, so the sample has to fill its share of them.
 */
static vf_status warn_about_outside(const search *s, const vf_sample_masks *masks, int axis)
{
    double least = INFINITY;
    for (int end = 0; end < 2; end++) {
        vf_extent face = masks->box;
        vf_sample_masks layer;
        face.begin[axis] += end * (face.size[axis] - 1);
        face.size[axis] = 1;
        const vf_status status = vf_sample_masks_cut(s->context, masks, face, &layer);
        vf_sample_masks_free(&layer);
        VF_TRY(status);
        least = fmin(least, layer.cells);
    }
    if (least >= LEAST_END_SHARE * masks->cells / (double)masks->box.size[axis])
        return VF_OK;
    return warn(s, axis,
                "the sample fills little or none of an end face along @, so that k is not the "
                "medium's; solve along the sample's own axis, with --trim if it ends short");
}

vf_status vf_perm_flowing_find(vf_context *context, const vf_perm_plan *plan,
                               const vf_sample_masks *masks, vf_perm_result *result,
                               vf_part flowing[3], double counts[3])
{
    const vf_part *pores = &masks->pores;
    const search s = {context, plan, pores, result};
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
        VF_TRY(masks->inside.extents ? warn_about_outside(&s, masks, axis) : VF_OK);
        VF_TRY(warn_about_axis(&s, axis, counts[axis], by_faces[axis]));
        if (counts[axis] > 0)
            VF_TRY(vf_partition_balance(context, &flowing[axis]));
    }
    return warn_about_sides(&s);
}

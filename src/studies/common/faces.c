/* Chooses the axes and the faces of a sample, and warns of faces that do not suit it. */
#include "studies/common/faces.h"

#include "domain/connectivity.h"
#include "studies/common/sample_shape.h"

/* An end face should have at least this share of the sample's mean section. */
#define LEAST_END_SHARE 0.8

unsigned vf_sample_long_axes(const vf_sample *sample)
{
    unsigned axes = 0;
    for (int axis = 0; axis < 3; axis++)
        axes |= (unsigned)(sample->box.size[axis] > 1) << axis;
    return axes;
}

/* Across a cylinder there are no two end faces for the flow to join. */
vf_status vf_faces_choose_axes(vf_context *context, const vf_sample *sample, unsigned *axes)
{
    const int cylinder = sample->options.cylinder.axis;
    const unsigned usual = cylinder ? 1U << (cylinder - 'x') : vf_sample_long_axes(sample);
    *axes = *axes ? *axes : usual;
    if (*axes == 0)
        return VF_FAIL(context, VF_BAD_INPUT, "the sample is a single voxel");
    if (cylinder && *axes != usual)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "the cylinder is along %c, and has no end faces along any other axis; give "
                       "--axis %c, or --crop a box from within it",
                       cylinder, cylinder);
    return VF_OK;
}

vf_box vf_faces_box(vf_faces faces, const vf_sample *sample, int axis)
{
    static const vf_face ends[] = {
        [VF_ENDS_MIRROR] = VF_FACE_MIRROR, [VF_ENDS_PERIODIC] = VF_FACE_PERIODIC};
    static const vf_face sides[] = {[VF_SIDES_WALL] = VF_FACE_WALL,
                                    [VF_SIDES_SLIP] = VF_FACE_SLIP,
                                    [VF_SIDES_PERIODIC] = VF_FACE_PERIODIC};
    vf_box box = VF_BOX_PERIODIC;
    for (int i = 0; i < 3; i++)
        if (sample->box.size[i] > 1)
            box.face[i] = i == axis ? ends[faces.ends] : sides[faces.sides];
    return box;
}

vf_status vf_faces_inspect(vf_context *context, vf_faces faces, const vf_sample *sample,
                           const vf_sample_masks *masks, vf_warnings *warnings)
{
    unsigned repeats = 7, walled = 0;
    for (int axis = 0; axis < 3; axis++)
        for (int face = 0; face < 3 && faces.axes >> axis & 1; face++) {
            const vf_face kind = vf_faces_box(faces, sample, axis).face[face];
            repeats &= ~((unsigned)(kind != VF_FACE_PERIODIC) << face);
            walled |= (unsigned)(kind == VF_FACE_WALL) << face;
        }
    return vf_sample_inspect(context, sample, masks, repeats, walled, warnings);
}

/* The flow enters and leaves by the faces of the box, so the sample has to fill its share of them.
 */
static vf_status check_outside(vf_context *context, const vf_sample_masks *masks, int axis,
                               vf_warnings *warnings)
{
    double least = INFINITY;
    for (int end = 0; end < 2; end++) {
        vf_extent face = masks->box;
        vf_sample_masks layer;
        face.begin[axis] += end * (face.size[axis] - 1);
        face.size[axis] = 1;
        const vf_status status = vf_sample_masks_cut(context, masks, face, &layer);
        vf_sample_masks_free(&layer);
        VF_TRY(status);
        least = fmin(least, layer.cells);
    }
    if (least < LEAST_END_SHARE * masks->cells / (double)masks->box.size[axis])
        vf_warnings_add(
            warnings,
            "the sample fills little or none of an end face along %c, so that result is not the "
            "medium's; solve along the sample's own axis, with --trim if it ends short",
            'x' + axis);
    return VF_OK;
}

vf_status vf_faces_check_ends(vf_context *context, vf_faces faces, const vf_sample_masks *masks,
                              int axis, vf_warnings *warnings)
{
    bool differ = false;
    VF_TRY(masks->inside.extents ? check_outside(context, masks, axis, warnings) : VF_OK);
    if (faces.ends == VF_ENDS_PERIODIC && masks->box.size[axis] > 1)
        VF_TRY(vf_connectivity_compare_ends(context, &masks->pores, axis, &differ));
    if (differ)
        vf_warnings_add(warnings,
                        "the end faces along %c do not match, so periodic ends block part of the "
                        "flow; use --ends mirror unless the sample is periodic",
                        'x' + axis);
    return VF_OK;
}

/* An axis that is solved between periodic ends has its own warning. */
vf_status vf_faces_check_sides(vf_context *context, vf_faces faces, const vf_sample_masks *masks,
                               vf_warnings *warnings)
{
    for (int axis = 0; axis < 3 && faces.sides == VF_SIDES_PERIODIC; axis++) {
        const bool is_an_end = faces.axes >> axis & 1;
        bool differ = false;
        if (masks->box.size[axis] > 1 && faces.axes != 1U << axis &&
            !(is_an_end && faces.ends == VF_ENDS_PERIODIC))
            VF_TRY(vf_connectivity_compare_ends(context, &masks->pores, axis, &differ));
        if (differ)
            vf_warnings_add(warnings,
                            "the side faces along %c do not match, so periodic sides join pores "
                            "that do not belong together; use --sides wall unless the "
                            "sample is periodic",
                            'x' + axis);
    }
    return VF_OK;
}

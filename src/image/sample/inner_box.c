/* Finds a box within a sample that is not one, such as a round plug. */
#include "image/sample/masks.h"

/* Finds the least box that holds all of a part's set voxels. */
static vf_status find_bounds(vf_context *context, const vf_part *part, vf_extent *bounds)
{
    const vf_mask *mask = &part->mask;
    double ends[2][3] = {{-INFINITY, -INFINITY, -INFINITY}, {0}}; /* The low ends are negated. */
    for (int64_t word = 0; word < vf_mask_words(mask->size); word++) {
        const uint64_t bits = mask->bits[word];
        const int64_t row = word / mask->row_words, x = word % mask->row_words * 64;
        for (int axis = 0; axis < 3 && bits; axis++) {
            const int64_t at = part->own.begin[axis] + (axis == 0   ? x
                                                        : axis == 1 ? row % mask->size[1]
                                                                    : row / mask->size[1]);
            ends[0][axis] = fmax(ends[0][axis], -(double)(at + (axis ? 0 : __builtin_ctzll(bits))));
            ends[1][axis] =
                fmax(ends[1][axis], (double)(at + (axis ? 1 : 64 - __builtin_clzll(bits))));
        }
    }
    VF_TRY(vf_comm_max(context, (double *)ends, 6));
    for (int axis = 0; axis < 3; axis++) {
        bounds->begin[axis] = (int64_t)-ends[0][axis];
        bounds->size[axis] = (int64_t)(ends[1][axis] + ends[0][axis]);
    }
    return VF_OK;
}

/* Finds the share of a box that is outside the sample. */
static vf_status find_outside(vf_context *context, const vf_part *inside, vf_extent box,
                              double *share)
{
    vf_part cut = {0};
    double cells = 0;
    vf_status status = vf_part_cut(context, inside, box, &cut);
    if (status == VF_OK)
        status = vf_part_count(context, &cut, &cells);
    vf_part_free(&cut);
    *share = 1 - cells / vf_voxel_count(box.size);
    return status;
}

/* The box starts as the sample's bounds, and each time loses the face with the most outside. A few
 * stray voxels may have an outside value, so a face may keep this share of them. */
#define STRAY_SHARE 0.002

vf_status vf_sample_find_inner_box(vf_context *context, const vf_sample_masks *masks,
                                   vf_extent *box)
{
    *box = masks->box;
    if (!masks->inside.extents)
        return VF_OK;
    VF_TRY(find_bounds(context, &masks->inside, box));
    for (double worst = 1; worst > STRAY_SHARE && vf_voxel_count(box->size) > 0;) {
        int worst_face = 0;
        worst = 0;
        for (int face = 0; face < 6; face++) {
            vf_extent layer = *box;
            double share = 0;
            layer.begin[face / 2] += face % 2 * (layer.size[face / 2] - 1);
            layer.size[face / 2] = 1;
            VF_TRY(find_outside(context, &masks->inside, layer, &share));
            worst_face = share > worst && masks->box.size[face / 2] > 1 ? face : worst_face;
            worst = masks->box.size[face / 2] > 1 ? fmax(worst, share) : worst;
        }
        box->begin[worst_face / 2] += worst > STRAY_SHARE && worst_face % 2 == 0;
        box->size[worst_face / 2] -= worst > STRAY_SHARE;
    }
    for (int axis = 0; axis < 3; axis++)
        box->begin[axis] += masks->box.begin[axis];
    return VF_OK;
}

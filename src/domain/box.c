/* Follows links through the faces of a sample's box. */
#include "domain/box.h"

int vf_direction_of(const int velocity[3])
{
    const int wanted = 9 * velocity[0] + 3 * velocity[1] + velocity[2];
    int q = 0;
    VF_UNROLL
    for (int i = 1; i < VF_Q; i++)
        q = 9 * vf_velocity(i, 0) + 3 * vf_velocity(i, 1) + vf_velocity(i, 2) == wanted ? i : q;
    return q;
}

vf_box vf_box_of_part(const vf_box *box, const vf_part *part)
{
    vf_box own = *box;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t begin = part->own.begin[axis], size = part->own.size[axis];
        const bool wraps_elsewhere =
            box->face[axis] == VF_FACE_PERIODIC && (size < part->whole[axis] || box->loops_back);
        own.cut[axis][0] = wraps_elsewhere || begin > 0;
        own.cut[axis][1] = wraps_elsewhere || begin + size < part->whole[axis];
    }
    return own;
}

vf_hop vf_box_step(const vf_box *box, const int64_t size[3], const int64_t from[3], int q)
{
    vf_hop hop = {.direction = q};
    int velocity[3];
    for (int axis = 0; axis < 3; axis++) {
        const int c = velocity[axis] = vf_velocity(q, axis);
        hop.to[axis] = from[axis] + c;
        if (hop.to[axis] >= 0 && hop.to[axis] < size[axis])
            continue;
        hop.crosses_cut = box->cut[axis][c > 0];
        if (hop.crosses_cut || vf_box_has_wall(box, axis, c > 0))
            return hop;
        if (box->face[axis] == VF_FACE_PERIODIC) {
            hop.to[axis] -= c * size[axis];
            hop.wraps[axis] = c;
        } else {
            hop.to[axis] = from[axis];
            velocity[axis] = -c;
            hop.reflected = true;
            hop.negated ^= box->face[axis] == VF_FACE_MIRROR;
        }
    }
    hop.open = true;
    if (hop.reflected)
        hop.direction = vf_direction_of(velocity);
    return hop;
}

vf_hop vf_box_follow(const vf_box *box, const vf_mask *mask, const int64_t from[3], int q)
{
    vf_hop hop = vf_box_step(box, mask->size, from, q);
    hop.open = hop.open && vf_mask_get(mask, hop.to) &&
               !vf_barriers_block(box->barriers, from, q) &&
               !vf_barriers_block(box->barriers, hop.to, vf_opposite(hop.direction));
    return hop;
}

uint64_t vf_box_rim(const vf_box *box, const vf_mask *mask, int64_t y, int64_t z, int64_t word)
{
    const uint64_t *own = vf_mask_row(mask, y, z);
    if (y == 0 || z == 0 || y == mask->size[1] - 1 || z == mask->size[2] - 1)
        return own[word];
    uint64_t plain = vf_mask_shifted(mask, own, word, 1) & vf_mask_shifted(mask, own, word, -1);
    for (int side = -1; side <= 1; side += 2)
        plain &= vf_mask_row(mask, y + side, z)[word] & vf_mask_row(mask, y, z + side)[word];
    if (box->barriers && box->barriers->count)
        plain &= ~vf_mask_row(&box->barriers->touched, y, z)[word];
    return own[word] & ~plain;
}

bool vf_box_next_on_faces(const vf_mask *mask, const bool axes[3], int64_t at[3])
{
    const int64_t *size = mask->size;
    for (; at[2] < size[2]; at[2]++, at[1] = 0)
        for (; at[1] < size[1]; at[1]++, at[0] = -1) {
            const bool whole_row = (axes[1] && (at[1] == 0 || at[1] == size[1] - 1)) ||
                                   (axes[2] && (at[2] == 0 || at[2] == size[2] - 1));
            while ((whole_row || axes[0]) && ++at[0] < size[0]) {
                if (!whole_row && at[0] > 0)
                    at[0] = size[0] - 1;
                if (vf_mask_get(mask, at))
                    return true;
            }
        }
    return false;
}

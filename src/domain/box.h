/* Describes the faces of a sample's box, and where they send a link that reaches them. */
#ifndef VF_DOMAIN_BOX_H
#define VF_DOMAIN_BOX_H

#include "domain/barriers.h"
#include "image/part.h"
#include "physics/lattice.h"

typedef enum {
    VF_FACE_WALL,
    VF_FACE_PERIODIC,
    VF_FACE_SLIP,
    /* Beyond the face lies the sample's mirror image, driven the same way. Stokes flow there is
     * minus the reflection of the flow inside, so the image need not be built. */
    VF_FACE_MIRROR
} vf_face;

typedef struct {
    vf_face face[3]; /* Each applies to both ends of its axis. */
    /* When set, periodic faces are cuts even if one rank holds both, which tests the halo. */
    bool loops_back;
    /* In the box of a part, these mark the low and high faces behind which the sample continues. */
    bool cut[3][2];
    bool walled[3][2]; /* These ends are walls although their axis is a slip one. */
    bool open[3][2];   /* These slip ends hold a pressure, so vf_walls_find() lists their links. */
    const vf_barriers *barriers; /* These belong to this rank's part, and may be NULL. */
} vf_box;

#define VF_BOX_PERIODIC ((vf_box){.face = {VF_FACE_PERIODIC, VF_FACE_PERIODIC, VF_FACE_PERIODIC}})

static inline bool vf_box_has_wall(const vf_box *box, int axis, int end)
{
    return box->face[axis] == VF_FACE_WALL || box->walled[axis][end];
}

/* Tells whether a link through this end of a part's box comes straight back in at the other. */
static inline bool vf_box_wraps(const vf_box *box, int axis, int end)
{
    return box->face[axis] == VF_FACE_PERIODIC && !box->cut[axis][end] && !box->walled[axis][end];
}

/* Returns the direction that has this velocity, which must be one of the lattice's. */
int vf_direction_of(const int velocity[3]);

/* Returns the box of this rank's part of a sample. */
vf_box vf_box_of_part(const vf_box *box, const vf_part *part);

typedef struct {
    /* This is false if the link meets a wall, a barrier, a cut or a solid voxel. Only `crosses_cut`
     * is then meaningful. */
    bool open;
    bool crosses_cut;
    int64_t to[3];  /* A population arrives at this voxel. */
    int direction;  /* It arrives moving in this direction. */
    bool reflected; /* Set if a slip or a mirror face reflected it. */
    bool negated;
    int wraps[3]; /* Each is −1, 0 or 1 for its passage through that axis's periodic faces. */
} vf_hop;

/* These find where a link leads: the first as if every voxel were pore, the second in a mask. */
vf_hop vf_box_step(const vf_box *box, const int64_t size[3], const int64_t from[3], int q);
vf_hop vf_box_follow(const vf_box *box, const vf_mask *mask, const int64_t from[3], int q);

/* Returns the pores in a word of a row that may have a link along an axis that is not plain: those
 * on the mask's faces, beside a solid, or at a barrier. */
uint64_t vf_box_rim(const vf_box *box, const vf_mask *mask, int64_t y, int64_t z, int64_t word);

/* Walks the pore voxels that touch a face of the chosen axes, in x-fastest order. `at` must start
 * as VF_BEFORE_FIRST_VOXEL. Returns false after the last voxel. */
bool vf_box_next_on_faces(const vf_mask *mask, const bool axes[3], int64_t at[3]);
#define VF_BEFORE_FIRST_VOXEL                                                                      \
    {                                                                                              \
        -1, 0, 0                                                                                   \
    }

#endif

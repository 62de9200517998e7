/* The faces of a sample's box, and where they send a link that reaches them. */
#ifndef VF_DOMAIN_BOX_H
#define VF_DOMAIN_BOX_H

#include "image/mask.h"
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
    vf_face face[3]; /* for both ends of each axis */
} vf_box;

#define VF_BOX_PERIODIC ((vf_box){{VF_FACE_PERIODIC, VF_FACE_PERIODIC, VF_FACE_PERIODIC}})

typedef struct {
    bool open;      /* false if the link meets a wall or a solid voxel; the rest is then void */
    int64_t to[3];  /* the voxel that a population reaches */
    int direction;  /* and its direction there */
    bool reflected; /* by a slip or a mirror face */
    bool negated;
    int wraps[3]; /* −1, 0 or 1: how it passed through each axis's periodic faces */
} vf_hop;

vf_hop vf_box_follow(const vf_box *box, const vf_mask *mask, const int64_t from[3], int q);

/* Walks the pore voxels that touch a face of the chosen axes, in x-fastest order. `at` starts as
 * VF_BEFORE_FIRST_VOXEL; returns false after the last. */
bool vf_box_next_on_faces(const vf_mask *mask, const bool axes[3], int64_t at[3]);
#define VF_BEFORE_FIRST_VOXEL                                                                      \
    {                                                                                              \
        -1, 0, 0                                                                                   \
    }

#endif

/* Gives the radii that a study has found for each cell of a pore space as arrays, files and
 * pictures. The first rank calls these functions, as if it were the only one. */
#ifndef VF_STUDIES_COMMON_PORE_MAPS_H
#define VF_STUDIES_COMMON_PORE_MAPS_H

#include "image/planes.h"
#include "output/field_view.h"
#include "studies/common/pore_space.h"

/* A map is in the image's voxels. It has NaN in the solid, and infinity for the planes' top. */
typedef struct {
    const vf_pore_space *space;
    const char *names[2];
    const vf_bit_planes *squares[2]; /* The second may be NULL. */
    bool takes_roots;
} vf_pore_maps;

/* Copies out a map, which lives as long as the arena. */
vf_status vf_pore_map_keep(vf_context *context, const vf_pore_maps *maps, int map, void *arena,
                           const float **kept);
/* Writes STEM.vti, and NAME.npy for each map. */
vf_status vf_pore_maps_write(vf_context *context, const vf_pore_maps *maps, const char *folder,
                             const char *stem, const char *remark);

/* Returns the colour of a pore from its number. */
typedef vf_colour vf_pore_colour(const void *user, uint32_t number);

typedef struct {
    const vf_bit_planes *numbers;
    vf_pore_colour *colour;
    const void *user;
    const vf_colour_bar *bar; /* It may be NULL. */
} vf_pore_palette;

vf_status vf_pore_slice_write(vf_context *context, const char *path, const vf_pore_space *space,
                              vf_plane plane, const vf_pore_palette *palette);

/* This is the cells whose number is at least `least`. */
typedef struct {
    const vf_bit_planes *numbers;
    uint32_t least;
    vf_colour colour;
} vf_pore_body;

/* Draws two bodies side by side, as far as they lie in the box of vf_view_choose_box(). It does
 * nothing for a 2D sample. */
vf_status vf_pore_view_write(vf_context *context, const char *path, const vf_pore_space *space,
                             uint32_t throat2, const vf_pore_body bodies[2]);

#endif

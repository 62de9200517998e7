/* A mesh placed on a lattice whose cell (i, j, k) has its centre at (i, j, k): which cells it
 * holds, and which links it cuts. The answer for a cell never depends on the extent that is asked
 * about, or on the number of threads. */
#ifndef VF_MESH_SURFACE_H
#define VF_MESH_SURFACE_H

#include "image/mask.h"
#include "mesh/mesh.h"

typedef struct vf_surface vf_surface;

/* `mesh` must outlive the surface. Freeing accepts NULL. */
vf_status vf_surface_create(vf_context *context, const vf_mesh *mesh, const vf_placement *placement,
                            vf_surface **surface);
void vf_surface_free(vf_surface *surface);

/* Sets the bits of the cells inside, in a mask of the extent's size, and clears none. A link
 * from inside to outside is cut, unless it passes through or near a hole. A cell whose centre is on
 * a face is inside if the body lies towards +x of it, or failing that +y, or +z. */
vf_status vf_surface_fill(vf_context *context, const vf_surface *surface, const vf_extent *extent,
                          const vf_mask *inside);

typedef struct {
    int64_t cell; /* its place in the extent, in x-fastest order */
    float share;  /* of the link, from 0 to 1, that lies before the nearest crossing */
} vf_cut;

/* In order of cells, each at most once. The caller frees the list, after a failure too. */
typedef struct {
    vf_cut *list;
    uint64_t count;
} vf_cuts;

/* Finds the cells of the extent whose link to (cell + step) crosses the surface, and those whose
 * link to (cell − step) does. A link is cut from both of its ends or from neither. Each component
 * of `step` is −1, 0 or 1, and one or two are not 0. */
vf_status vf_surface_cut(vf_context *context, const vf_surface *surface, const vf_extent *extent,
                         const int step[3], vf_cuts *ahead, vf_cuts *behind);

/* The volume of the `solid` cells of an extent, in cells, with each of their faces moved to where
 * the surface cuts its link. That is where the flow meets it. */
vf_status vf_surface_volume(vf_context *context, const vf_surface *surface, const vf_extent *extent,
                            const vf_mask *solid, double *volume);

#endif

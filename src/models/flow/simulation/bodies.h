/* The bodies of a case are its solid shapes, meshes and images. These functions place them on its
 * grid. */
#ifndef VF_MODELS_FLOW_SIMULATION_BODIES_H
#define VF_MODELS_FLOW_SIMULATION_BODIES_H

#include "case/case.h"
#include "domain/walls.h"
#include "image/sample/masks.h"
#include "mesh/surface.h"
#include "models/flow/simulation/grid.h"

typedef struct {
    const vf_case_body *given;
    double low[3], high[3]; /* The bounds are in metres. A cylinder's ends are infinite. */
    double pivot[3];
    double solid_cells; /* This is summed over all ranks; see vf_surface_volume(). */

    vf_mesh mesh;           /* A box is also held as a mesh. */
    vf_placement placement; /* This maps the mesh to metres. */
    vf_surface *surface;

    vf_image *image;
    vf_sample sample;
    double voxel_size; /* This is the side of the sample's cells, in metres. */
    /* An image has `refine` cells along each side of a voxel, and starts at cell `begin`. */
    int64_t refine, begin[3];
} vf_body;

typedef struct {
    vf_context *context;
    const vf_case *problem;
    vf_grid grid;
    vf_body *list;
    int count;
} vf_bodies;

vf_flatness_finder vf_body_find_flatness;

/* Reads the meshes and the images' headers, and sets up the grid. The caller frees the bodies, even
 * after a failure. */
vf_status vf_bodies_open(vf_context *context, const vf_case *problem, vf_bodies *bodies);
void vf_bodies_free(vf_bodies *bodies);

/* Finds the part of a body's bounding box that is in the domain, in metres. If `body` is NULL, it
 * gives the whole domain. */
void vf_body_bounds(const vf_grid *grid, const vf_body *body, double low[3], double high[3]);
/* Returns a lower bound on the number of fluid cells, before anything is voxelised. */
double vf_bodies_least_fluid(const vf_bodies *bodies);

/* Makes this rank's slab of a body's solid. Every rank must call this. The caller frees the part.
 */
vf_status vf_bodies_fill(const vf_bodies *bodies, const vf_body *body, vf_part *solid);
/* Makes this rank's slab of the fluid. Every rank must call this. The caller frees the part. */
vf_status vf_bodies_voxelise(vf_bodies *bodies, vf_part *fluid);
/* Finds the links of a rank's fluid that the meshes cut. The caller frees them. */
vf_status vf_bodies_cut(const vf_bodies *bodies, const vf_part *fluid, vf_barriers *barriers);

/* Returns the body whose surface a link of this rank's fluid crosses first, or −1. `share` gets the
 * fraction of the link that lies before the surface. An image has no surface. */
int vf_bodies_cross(const vf_bodies *bodies, const vf_barriers *barriers, const vf_part *fluid,
                    const vf_wall_link *link, double *share);
/* Returns the body that a wall link meets, or −1. `share` gets the fraction of the link that lies
 * before it. `box` is that of the whole domain, with this rank's barriers. */
int vf_bodies_meet(const vf_bodies *bodies, const vf_box *box, const vf_part *fluid,
                   const vf_wall_link *link, double *share);

/* Finds where a link meets its wall, in metres. */
static inline void vf_wall_link_locate(const vf_grid *grid, const vf_wall_link *link,
                                       double point[3])
{
    for (int axis = 0; axis < 3; axis++)
        point[axis] = vf_grid_metres(
            grid, axis, link->at[axis] + (double)link->share * vf_grid_step(grid, link->q, axis));
}

/* The placement scales, rotates about x, y and then z by angles in radians, and translates. */
vf_placement vf_placement_of(double scale, const double rotation[3], const double shift[3]);

#endif

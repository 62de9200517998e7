/* A pore space is a sample that has been read for a study of its shape, which one rank makes. */
#ifndef VF_STUDIES_COMMON_PORE_SPACE_H
#define VF_STUDIES_COMMON_PORE_SPACE_H

#include "image/morphology/bit_planes.h"
#include "studies/common/sample.h"

/* A sphere of fewer voxels in radius is mostly staircase. */
#define VF_LEAST_RESOLVED_RADIUS 2.0

typedef struct {
    vf_sample sample;
    unsigned axes;
    vf_sample_masks masks; /* These are in slabs. */
    vf_warnings warnings;
    /* The first rank alone has the whole of the pores, and their squared distances. */
    vf_part gathered;
    vf_bit_planes distances;
} vf_pore_space;

/* Reads a sample, after refusing one that would not fit the memory with so many maps of floats. It
 * also refuses one that is all pore or all solid. `axes` may be 0 for the usual ones. Every rank
 * calls it. The caller frees the space, after a failure too. */
vf_status vf_pore_space_read(vf_context *context, vf_image *image, const vf_sample_options *options,
                             unsigned axes, int maps, vf_pore_space *space);
/* Every rank calls this too. */
vf_status vf_pore_space_gather(vf_context *context, vf_pore_space *space);
void vf_pore_space_free(vf_pore_space *space);

/* Finds the squared radius, in cells, of the largest sphere whose centre can go from one end to the
 * other, or 0. The first rank calls it, once it has the distances. */
vf_status vf_pore_space_find_throat(vf_context *context, const vf_pore_space *space, int axis,
                                    uint32_t *radius2);

/* Converts a squared length from cells to the image's voxels. */
static inline double vf_pore_space_voxels2(const vf_pore_space *space, double cells2)
{
    return cells2 / (space->sample.options.resample * space->sample.options.resample);
}

/* Returns the side of a voxel in metres, or NaN. */
static inline double vf_pore_space_voxel(const vf_pore_space *space)
{
    const double voxel = vf_sample_voxel_size(&space->sample);
    return voxel > 0 ? voxel : NAN;
}

/* Tells whether a sphere, whose squared radius is in voxels, is too small for the scan or the grid.
 */
static inline bool vf_pore_space_is_unresolved(const vf_pore_space *space, double radius2)
{
    return sqrt(radius2) < VF_LEAST_RESOLVED_RADIUS * vf_sample_coarsest_side(&space->sample);
}

/* Makes a result in an arena, and sets the members that tell what its sample is. */
#define VF_PORE_SPACE_DESCRIBE(context, space, result)                                             \
    (((result) = vf_arena_create(context, sizeof *(result)))                                       \
         ? ((result)->voxel_size = vf_pore_space_voxel(space),                                     \
            (result)->porosity = (space)->masks.porosity,                                          \
            vf_pore_space_describe(context, space, result, &(result)->image, (result)->size,       \
                                   &(result)->crop, &(result)->sample))                            \
         : VF_NO_MEMORY)
vf_status vf_pore_space_describe(vf_context *context, const vf_pore_space *space, void *arena,
                                 const char **image, int64_t size[3], vf_crop *crop,
                                 const vf_sample_summary **summary);

#endif

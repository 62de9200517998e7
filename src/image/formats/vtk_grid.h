/* What VTK's legacy and XML images share: a grid of points, with arrays on its points or cells. */
#ifndef VF_IMAGE_FORMATS_VTK_GRID_H
#define VF_IMAGE_FORMATS_VTK_GRID_H

#include "image/formats/array.h"
#include "image/formats/readers.h"

typedef struct {
    bool is_of_cells;
    bool is_scalar; /* Set if it has one component, of a voxel type. */
    vf_voxel_type type;
    bool is_appended; /* Set if the data's start counts from that of the appended data. */
    vf_array_data data;
} vf_vtk_array;

/* It starts zeroed. */
typedef struct {
    int64_t points[3];
    char spacing[128];
    vf_vtk_array *arrays;
    vf_candidates names; /* There is one for each array. */
} vf_vtk_grid;

/* Reads the numbers of points, or with `is_extent` their first and last indices. Returns false if
 * the text is not that. */
bool vf_vtk_grid_read_size(vf_vtk_grid *grid, const char *text, bool is_extent);
void vf_vtk_grid_size(const vf_vtk_grid *grid, bool of_cells, int64_t size[3]);
vf_status vf_vtk_grid_add(vf_context *context, vf_vtk_grid *grid, const char *name,
                          const char *type, int64_t components, vf_vtk_array array);
/* Chooses an array, and sets the image's size, type and voxel size. */
vf_status vf_vtk_grid_choose(vf_context *context, const vf_input *input, const vf_vtk_grid *grid,
                             vf_image *image, vf_vtk_array *array);
void vf_vtk_grid_free(vf_vtk_grid *grid);

#endif

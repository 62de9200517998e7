/* What VTK's legacy and XML images share. */
#include "image/formats/vtk_grid.h"

#include "base/memory.h"
#include "image/formats/numbers.h"

#include <math.h>
#include <stdlib.h>

static bool read_exactly(const char *text, int count, double *numbers)
{
    const char *rest = vf_numbers_read(text, count, numbers);
    return rest && !rest[strspn(rest, " \t")];
}

bool vf_vtk_grid_read_size(vf_vtk_grid *grid, const char *text, bool is_extent)
{
    double numbers[6];
    if (!read_exactly(text, is_extent ? 6 : 3, numbers))
        return false;
    for (int axis = 0; axis < 3; axis++) {
        numbers[axis] = is_extent ? numbers[2 * axis + 1] - numbers[2 * axis] + 1 : numbers[axis];
        if (!(numbers[axis] >= 1 && numbers[axis] <= VF_MAX_SIDE) ||
            numbers[axis] != floor(numbers[axis]))
            return false;
        grid->points[axis] = (int64_t)numbers[axis];
    }
    return vf_voxel_count(grid->points) <= VF_MAX_VOXELS;
}

void vf_vtk_grid_size(const vf_vtk_grid *grid, bool of_cells, int64_t size[3])
{
    for (int axis = 0; axis < 3; axis++)
        size[axis] = grid->points[axis] - (of_cells && grid->points[axis] > 1);
}

vf_status vf_vtk_grid_add(vf_context *context, vf_vtk_grid *grid, const char *name,
                          const char *type, int64_t components, vf_vtk_array array)
{
    char about[96] = "";
    array.is_scalar &= components == 1;
    if (components != 1)
        vf_text_append(about, sizeof about, "%lld components of ", (long long)components);
    vf_text_append(about, sizeof about, "%.24s on the %s", type,
                   array.is_of_cells ? "cells" : "points");
    VF_TRY(VF_GROW(context, grid->arrays, grid->names.count, "a list of arrays"));
    grid->arrays[grid->names.count] = array;
    /* VTK's filters add such arrays of their own. */
    const bool is_bookkeeping =
        strcmp(name, "vtkGhostType") == 0 || strcmp(name, "vtkValidPointMask") == 0;
    return vf_candidates_add(context, &grid->names, name,
                             array.is_scalar && !is_bookkeeping ? VF_LIKELY : VF_ONLY_BY_NAME,
                             about);
}

vf_status vf_vtk_grid_choose(vf_context *context, const vf_input *input, const vf_vtk_grid *grid,
                             vf_image *image, vf_vtk_array *array)
{
    size_t chosen = 0;
    VF_TRY(vf_image_choose(context, input, &grid->names, image, &chosen));
    *array = grid->arrays[chosen];
    if (!array->is_scalar)
        return VF_FAIL(context, VF_BAD_INPUT, "%s in %s is %s, not one number for each voxel",
                       grid->names.items[chosen].name, image->name,
                       grid->names.items[chosen].about);
    image->type = array->type;
    vf_vtk_grid_size(grid, array->is_of_cells, image->size);
    VF_TRY(vf_image_check_claim(context, image));
    double sides[3];
    if (read_exactly(grid->spacing, 3, sides))
        vf_image_set_sides(image, "Spacing", sides, NULL);
    else if (grid->spacing[0])
        vf_image_reject_spacing(image, "Spacing", grid->spacing);
    return VF_OK;
}

void vf_vtk_grid_free(vf_vtk_grid *grid)
{
    vf_candidates_free(&grid->names);
    free(grid->arrays);
}

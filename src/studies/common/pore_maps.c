/* Turns squared radii into arrays and pictures. */
#include "studies/common/pore_maps.h"

#include "base/arena.h"
#include "base/memory.h"
#include "studies/common/axis_fields.h"

#include <stdlib.h>
#include <string.h>

/* The whole numbers of a row give way to their floats. */
static void fill_slice(const void *source, int map, int64_t z, void *slice)
{
    const vf_pore_maps *maps = source;
    const vf_mask *pores = &maps->space->gathered.mask;
    const uint32_t top = vf_bit_planes_top(maps->squares[map]);
    for (int64_t y = 0; y < pores->size[1]; y++) {
        uint32_t *row = (uint32_t *)slice + y * pores->size[0];
        vf_bit_planes_read_row(maps->squares[map], y, z, row);
        for (int64_t x = 0; x < pores->size[0]; x++) {
            float value = NAN;
            if (vf_mask_get(pores, (int64_t[]){x, y, z})) {
                const double square =
                    row[x] == top ? INFINITY : vf_pore_space_voxels2(maps->space, row[x]);
                value = (float)(maps->takes_roots ? sqrt(square) : square);
            }
            memcpy(&row[x], &value, sizeof value);
        }
    }
}

vf_status vf_pore_map_keep(vf_context *context, const vf_pore_maps *maps, int map, void *arena,
                           const float **kept)
{
    const int64_t *size = maps->space->gathered.whole;
    float *values = vf_arena_add(context, arena, (size_t)vf_voxel_count(size) * sizeof *values);
    if (!values)
        return VF_NO_MEMORY;
#pragma omp parallel for num_threads(context->threads)
    for (int64_t z = 0; z < size[2]; z++)
        fill_slice(maps, map, z, values + z * size[0] * size[1]);
    *kept = values;
    return VF_OK;
}

vf_status vf_pore_maps_write(vf_context *context, const vf_pore_maps *maps, const char *folder,
                             const char *stem, const char *remark)
{
    const vf_part *pores = &maps->space->gathered;
    vf_voxel_arrays arrays = {pores->whole, pores->own, fill_slice, maps,
                              .count = maps->squares[1] ? 2 : 1};
    vf_path paths[2];
    char signed_remark[300] = "";
    for (int map = 0; map < arrays.count; map++) {
        paths[map] = vf_path_of(folder, "%s.npy", maps->names[map]);
        arrays.arrays[map] = (vf_voxel_array){maps->names[map], VF_VALUES_SCALAR, paths[map].text};
    }
    vf_text_append(signed_remark, sizeof signed_remark, "voxflow %s: %s", vf_version(), remark);
    const vf_vtk_frame frame = vf_sample_frame(&maps->space->sample, 1, signed_remark);
    return vf_vtk_write(context, vf_path_of(folder, "%s.vti", stem).text, &arrays, &frame);
}

static vf_legend legend_of(const vf_pore_space *space, int64_t stride, const vf_colour_bar *bar)
{
    const double voxel = vf_pore_space_voxel(space);
    return (vf_legend){(isfinite(voxel) ? voxel : 1) * (double)stride /
                           space->sample.options.resample,
                       isfinite(voxel), .bar = bar};
}

vf_status vf_pore_slice_write(vf_context *context, const char *path, const vf_pore_space *space,
                              vf_plane plane, const vf_pore_palette *palette)
{
    const vf_mask *pores = &space->gathered.mask;
    vf_picture picture = {plane.width, plane.height, NULL};
    VF_TRY(
        VF_ALLOCATE(context, picture.pixels, (uint64_t)(plane.width * plane.height), "a picture"));
    for (int64_t pixel = 0; pixel < plane.width * plane.height; pixel++) {
        int64_t at[3];
        vf_plane_locate(&plane, pixel, at);
        picture.pixels[pixel] =
            vf_mask_get(pores, at)
                ? palette->colour(palette->user, vf_bit_planes_get(palette->numbers, at))
                : VF_COLOUR_SOLID;
    }
    const vf_legend legend = legend_of(space, plane.stride, palette->bar);
    const vf_status status =
        vf_legend_write(context, path, &picture, vf_picture_zoom(pores->size), &legend);
    free(picture.pixels);
    return status;
}

vf_status vf_pore_view_write(vf_context *context, const char *path, const vf_pore_space *space,
                             uint32_t throat2, const vf_pore_body bodies[2])
{
    const vf_extent box = vf_view_choose_box(space->gathered.whole, 2 * sqrt(throat2));
    vf_mask whole = {0}, masks[2] = {0};
    vf_view_body shown[2];
    if (box.size[0] == 0)
        return VF_OK;
    vf_status status = vf_mask_create(context, space->gathered.whole, &whole);
    for (int i = 0; i < 2 && status == VF_OK; i++) {
        shown[i] = (vf_view_body){&masks[i], bodies[i].colour};
        vf_bit_planes_select(context, bodies[i].numbers, bodies[i].least, &whole);
        status = vf_mask_create(context, box.size, &masks[i]);
        if (status == VF_OK)
            vf_mask_add(context, &whole, (int64_t[3]){0}, &masks[i], box.begin);
    }
    vf_legend legend = legend_of(space, 1, NULL);
    if (vf_voxel_count(box.size) < 0.9 * vf_voxel_count(whole.size))
        legend.caption = "the middle of the sample";
    if (status == VF_OK)
        status = vf_view_write_bodies(context, path, shown, 2, legend);
    vf_mask_free(&whole);
    vf_mask_free(&masks[0]);
    vf_mask_free(&masks[1]);
    return status;
}

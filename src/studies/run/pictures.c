/* Writes pictures of a general flow and of its cells. */
#include "studies/run/pictures.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* This fraction of the pixels may go off each end of the scale, so that the rest shows. */
#define CLIPPED_SHARE 0.005

static const struct {
    const char *name;
    vf_colour_bar colours;
} quantities[] = {{"speed", {VF_RAMP_SPEED, 0, 1, 1, "speed", "m/s"}},
                  {"vorticity", {VF_RAMP_SIGNED, -1, 1, 1, "vorticity, anticlockwise", "1/s"}},
                  {"pressure", {VF_RAMP_PRESSURE, 0, 1, 1, "pressure", "Pa"}},
                  {"temperature", {VF_RAMP_SPEED, 0, 1, 1, "temperature", "K"}}};

const char *vf_pictured_name(vf_pictured quantity)
{
    return quantities[quantity].name;
}

/* Flow speeds up by about half around a body, and its eddies grow stronger as they grow smaller. */
vf_colour_bar vf_colours_of_case(const vf_simulation *sim, vf_pictured quantity)
{
    const vf_scales *scales = &sim->scales;
    vf_colour_bar colours = quantities[quantity].colours;
    if (quantity == VF_PICTURED_TEMPERATURE) {
        colours.low = sim->speeds.temperatures[0];
        colours.high = sim->speeds.temperatures[1];
        return colours;
    }
    const double reynolds = scales->speed * scales->length / sim->problem->fluid.viscosity;
    const double top = quantity == VF_PICTURED_SPEED
                           ? scales->top_speed * (sim->bodies.count ? 1.5 : 1)
                           : 4 * scales->top_speed / scales->length *
                                 pow(fmin(fmax(reynolds / 100, 1), 250), 0.25);
    colours.low *= top;
    colours.high *= top;
    return colours;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

vf_status vf_colours_of_values(vf_context *context, const double *values, uint64_t value_count,
                               vf_pictured quantity, vf_colour_bar *colours)
{
    double *sorted = NULL;
    size_t count = 0;
    VF_TRY(VF_ALLOCATE(context, sorted, value_count, "a picture"));
    for (uint64_t i = 0; i < value_count; i++)
        if (isfinite(values[i]))
            sorted[count++] = values[i];
    qsort(sorted, count, sizeof *sorted, compare);
    const size_t clipped = quantity == VF_PICTURED_SPEED || quantity == VF_PICTURED_TEMPERATURE
                               ? 0
                               : (size_t)(CLIPPED_SHARE * (double)count);
    const double low = count ? sorted[clipped] : 0, high = count ? sorted[count - 1 - clipped] : 0;
    free(sorted);
    *colours = quantities[quantity].colours;
    colours->high = quantity == VF_PICTURED_VORTICITY ? fmax(-low, high) : high;
    colours->low = quantity >= VF_PICTURED_PRESSURE ? low : colours->low * colours->high;
    return VF_OK;
}

vf_status vf_flow_picture_write(vf_context *context, const char *path, const vf_camera *camera,
                                const vf_colour_bar *colours)
{
    vf_picture picture = {camera->view.width, camera->view.height, NULL};
    VF_TRY(VF_ALLOCATE(context, picture.pixels, camera->sampler.count, "a picture"));
    for (uint64_t pixel = 0; pixel < camera->sampler.count; pixel++)
        picture.pixels[pixel] = isnan(camera->values[pixel])
                                    ? VF_COLOUR_SOLID
                                    : vf_colour_of(colours, camera->values[pixel]);
    const vf_legend legend = {camera->sim->bodies.grid.cell * (double)camera->view.stride, true,
                              .bar = colours};
    const vf_status status = vf_legend_write(
        context, path, &picture,
        vf_picture_zoom((int64_t[]){picture.width * 2 / 3, picture.height, 1}), &legend);
    free(picture.pixels);
    return status;
}

vf_status vf_cell_pictures_write(vf_context *context, const char *folder,
                                 const vf_run_result *result)
{
    static const vf_colour fluid = {232, 240, 248}, cut = {230, 159, 0}, solid = {60, 68, 80};
    vf_status status = VF_OK;
    for (size_t i = 0; i < result->slice_count && status == VF_OK; i++) {
        const vf_info_slice *slice = result->slices[i];
        vf_picture picture = {slice->width, slice->height, NULL};
        VF_TRY(VF_ALLOCATE(context, picture.pixels, (uint64_t)(slice->width * slice->height),
                           "a picture"));
        for (int64_t pixel = 0; pixel < slice->width * slice->height; pixel++)
            picture.pixels[pixel] = slice->grey[pixel] == VF_SHADE_FLUID ? fluid
                                    : slice->grey[pixel] == VF_SHADE_CUT ? cut
                                                                         : solid;
        status = vf_legend_write(
            context, vf_cell_picture_path(folder, slice).text, &picture,
            vf_picture_zoom((int64_t[]){slice->width, slice->height, 1}),
            &(vf_legend){result->cell_size * (double)slice->stride, .is_in_metres = true});
        free(picture.pixels);
    }
    return status;
}

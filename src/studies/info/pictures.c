/* Draws the slices and the histogram of an image. */
#include "studies/info/pictures.h"

#include "base/arena.h"
#include "base/file.h"
#include "base/memory.h"
#include "image/planes.h"
#include "image/reading.h"
#include "output/legend.h"
#include "output/lettering.h"
#include "output/plot.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_SIDE = 600, MOST_SIDE = 1024, GAP = 12, TITLE = 30 };
/* No grey can be taken for these. */
#define OUTSIDE ((vf_colour){120, 160, 200})
#define OUTLINE ((vf_colour){255, 140, 0})

/* Labels are spread evenly, so that 0, 1 and 255 can be told apart. */
static uint8_t grey_of(const vf_census *census, double value)
{
    size_t label = 0;
    while (!census->too_many && label + 1 < census->listed && census->value[label] < value)
        label++;
    const double share =
        census->too_many ? (value - census->shown_low) / (census->shown_high - census->shown_low)
                         : (double)label / (double)(VF_MAX(census->listed, 2) - 1);
    return (uint8_t)lround(255 * fmin(fmax(share, 0), 1));
}

typedef struct {
    const int64_t *size;
    const vf_census *census;
    uint8_t *pixels[3];
} slicing;

static bool take_slice(const vf_slice *slice, void *state)
{
    const slicing *s = state;
    for (int number = 0; number < 3; number++) {
        const vf_plane plane = vf_plane_of(s->size, number);
        if (number == 0 ? slice->z != plane.position : slice->z % plane.stride != 0)
            continue;
        const int64_t first = number == 0 ? 0 : slice->z / plane.stride * plane.width;
        for (int64_t pixel = first; pixel < first + plane.width * (number == 0 ? plane.height : 1);
             pixel++) {
            int64_t at[3];
            double value = 0;
            vf_plane_locate(&plane, pixel, at);
            vf_voxels_widen(slice->type, vf_slice_row(slice, at[1]), at[0], 1, &value);
            s->pixels[number][pixel] = grey_of(s->census, value);
        }
    }
    return true;
}

vf_status vf_info_take_slices(vf_context *context, vf_image *shown, const vf_census *census,
                              vf_info_result *result)
{
    slicing s = {shown->size, .census = census};
    for (int number = 0; number < 3; number++) {
        const vf_plane plane = vf_plane_of(shown->size, number);
        if (!(s.pixels[number] =
                  vf_arena_add(context, result, (size_t)(plane.width * plane.height))))
            return VF_NO_MEMORY;
        vf_info_slice slice = {.position = result->sample->options->crop.begin[plane.normal] +
                                           plane.position,
                               .width = plane.width,
                               .height = plane.height,
                               .grey = s.pixels[number],
                               .stride = plane.stride};
        memcpy(slice.plane, plane.name, sizeof plane.name);
        if (vf_plane_is_worth_showing(shown->size, number))
            VF_TRY(VF_LIST_ADD(context, result, slices, slice_count, slice));
    }
    return vf_image_visit(context, shown, vf_extent_at((int64_t[3]){0}, shown->size),
                          shown->size[2], "drawing", take_slice, &s);
}

/* A panel shows one slice to scale, whatever the shape of the voxels. */
typedef struct {
    const vf_sample *sample;
    const vf_info_slice *slice;
    vf_plane plane;
    double zoom; /* The smallest side of a voxel is so many pixels long. */
    int64_t width, height;
} panel;

static panel panel_of(const vf_sample *sample, const vf_info_slice *slice)
{
    const int64_t *size = sample->region.size;
    double lengths[3], longest = 0;
    for (int axis = 0; axis < 3; axis++)
        longest = fmax(longest, lengths[axis] = (double)size[axis] * sample->aspect[axis]);
    panel p = {sample, slice, vf_plane_of(size, slice->plane[0] + slice->plane[1] - 'x' - 'y'),
               .zoom = fmin(ceil(LEAST_SIDE / longest), MOST_SIDE / longest)};
    p.zoom = p.zoom > 1 ? floor(p.zoom) : p.zoom;
    p.width = (int64_t)ceil(p.zoom * lengths[p.plane.across] - 1e-6);
    p.height = (int64_t)ceil(p.zoom * lengths[p.plane.down] - 1e-6);
    return p;
}

/* Finds the place of a pixel's centre, in voxels from the region's corner. */
static void locate(const panel *p, int64_t x, int64_t y, double at[3])
{
    at[p->plane.across] = ((double)x + 0.5) / p->zoom / p->sample->aspect[p->plane.across];
    at[p->plane.down] = ((double)y + 0.5) / p->zoom / p->sample->aspect[p->plane.down];
    at[p->plane.normal] = (double)p->plane.position + 0.5;
}

static bool is_set(const panel *p, const vf_mask *mask, int64_t x, int64_t y)
{
    const vf_sample *sample = p->sample;
    double at[3];
    int64_t cell[3];
    locate(p, x, y, at);
    for (int axis = 0; axis < 3; axis++) {
        const double from = vf_sample_place(sample, axis, 0) - (double)sample->region.begin[axis];
        cell[axis] = (int64_t)fmin(fmax((at[axis] - from) / sample->grid.step[axis], 0),
                                   (double)mask->size[axis] - 1);
    }
    return vf_mask_get(mask, cell);
}

static vf_colour colour_at(const panel *p, const vf_mask *pores, const vf_mask *inside, int64_t x,
                           int64_t y)
{
    if (inside && !is_set(p, inside, x, y))
        return OUTSIDE;
    if (pores && (is_set(p, pores, x, y) != is_set(p, pores, x + 1, y) ||
                  is_set(p, pores, x, y) != is_set(p, pores, x, y + 1)))
        return OUTLINE;
    double at[3];
    locate(p, x, y, at);
    const int64_t column =
                      VF_MIN((int64_t)at[p->plane.across] / p->plane.stride, p->plane.width - 1),
                  row = VF_MIN((int64_t)at[p->plane.down] / p->plane.stride, p->plane.height - 1);
    const uint8_t grey = p->slice->grey[row * p->plane.width + column];
    return (vf_colour){grey, grey, grey};
}

vf_status vf_info_write_slices(vf_context *context, const char *path, const vf_info_result *result,
                               const vf_sample *sample, const vf_mask *pores, const vf_mask *inside)
{
    vf_picture picture = {-GAP, 0, NULL};
    panel p = {0};
    for (size_t i = 0; i < result->slice_count; i++) {
        p = panel_of(sample, result->slices[i]);
        picture.width += GAP + p.width;
        picture.height = VF_MAX(picture.height, p.height + TITLE);
    }
    const uint64_t pixels = (uint64_t)(picture.width * picture.height);
    VF_TRY(VF_ALLOCATE(context, picture.pixels, pixels, "a picture"));
    memset(picture.pixels, UINT8_MAX, pixels * sizeof(vf_colour));
    int64_t left = 0;
    for (size_t i = 0; i < result->slice_count; i++, left += GAP + p.width) {
        char title[64] = "";
        p = panel_of(sample, result->slices[i]);
        for (int64_t y = 0; y < p.height; y++)
            for (int64_t x = 0; x < p.width; x++)
                picture.pixels[y * picture.width + left + x] = colour_at(&p, pores, inside, x, y);
        vf_text_append(title, sizeof title, "%s at %c %lld", p.plane.name, 'x' + p.plane.normal,
                       (long long)p.slice->position);
        vf_label_draw(&picture, (vf_label_place){(double)left + 6, (double)p.height + 22, 14, 0},
                      title);
    }
    const bool is_scaled = isfinite(result->voxel_size);
    const vf_legend legend = {(is_scaled ? result->voxel_size : 1) / p.zoom, is_scaled,
                              .caption = pores ? "the line is the edge of the pores" : NULL};
    const vf_status status = vf_legend_write(context, path, &picture, 1, &legend);
    free(picture.pixels);
    return status;
}

static vf_status write_svg(vf_context *context, FILE *stream, void *user)
{
    (void)context;
    const vf_info_result *result = user;
    const vf_info_bin *first = result->bins, *last = first + result->bin_count - 1;
    const double gap = result->bin_count > 1 ? (first[1].low - first->high) / 2 : 0;
    vf_plot plot = {"Histogram", .x = {"grey value", .is_free = true},
                    .y = {"share of the sample in each bin, %", .log_base = 0}};
    vf_curve *curve = vf_plot_add(&plot, NULL, VF_CURVE_STEPS, 1);
    double highest = 0;
    for (const vf_info_bin *bin = first; bin <= last; bin++) {
        vf_curve_add(curve, bin->low - gap, 100 * bin->share);
        highest = fmax(highest, 100 * bin->share);
    }
    vf_curve_add(curve, last->high + gap, 100 * last->share);
    const vf_info_phase *phase = result->phases[0];
    for (size_t i = 0; i < 2 * phase->value_count && plot.count < VF_PLOT_SERIES; i++) {
        const double end = i % 2 ? phase->values[i / 2].high : phase->values[i / 2].low;
        if (end <= first->low || end >= last->high)
            continue;
        if (plot.count == 1)
            vf_text_append(plot.title, sizeof plot.title, ", with the threshold at %.6g", end);
        curve = vf_plot_add(&plot, NULL, VF_CURVE_GUIDE, 5);
        vf_curve_add(curve, end + (i % 2 ? gap : -gap), 0);
        vf_curve_add(curve, end + (i % 2 ? gap : -gap), highest);
    }
    vf_plot_write(stream, &plot);
    return VF_OK;
}

vf_status vf_info_write_histogram(vf_context *context, const char *path,
                                  const vf_info_result *result)
{
    return vf_file_write(context, path, write_svg, (void *)result);
}

/* Draws the pictures of a field, and puts them into pages. */
#include "output/field_pictures.h"

#include "base/memory.h"
#include "base/tasks.h"
#include "image/planes.h"
#include "output/html.h"

#include <math.h>
#include <stdlib.h>

/* A few jets would leave everything else dark, so the colour scale ends at this quantile of the
 * speed. */
#define TOP_QUANTILE 0.99

static vf_path path_of(const char *folder, int axis, const char *quantity, const char *plane)
{
    return vf_path_of(folder, "%s_%c_%s.png", quantity, 'x' + axis, plane);
}

static double speed_of(const vf_field_cell *cell)
{
    const double u[3] = {cell->velocity[0], cell->velocity[1], cell->velocity[2]};
    return sqrt(u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
}

vf_status vf_speeds_measure(vf_context *context, const vf_field *field, vf_speeds *speeds)
{
    double speed = 0, bins[VF_SPEED_BINS] = {0};
#pragma omp parallel for num_threads(context->threads) reduction(+ : speed)
    for (uint32_t i = 0; i < field->numbers.count; i++)
        speed += speed_of(&field->cells[i]);
    double sums[] = {speed, field->numbers.count};
    VF_TRY(vf_comm_sum(context, sums, VF_COUNT(sums)));
    const double slowest = VF_SLOWEST_BIN * (speeds->mean = sums[0] / sums[1]);
#pragma omp parallel for num_threads(context->threads) reduction(+ : bins[:VF_SPEED_BINS])
    for (uint32_t i = 0; i < field->numbers.count; i++) {
        const double bin = VF_SPEED_BINS_PER_DECADE * log10(speed_of(&field->cells[i]) / slowest);
        bins[(int)fmin(fmax(bin, 0), VF_SPEED_BINS - 1)]++;
    }
    VF_TRY(vf_comm_sum(context, bins, VF_SPEED_BINS));
    double slower = 0;
    for (int bin = 0; bin < VF_SPEED_BINS; bin++) {
        if (slower < TOP_QUANTILE)
            speeds->top = slowest * pow(10, (bin + 1.0) / VF_SPEED_BINS_PER_DECADE);
        slower += speeds->shares[bin] = bins[bin] / sums[1];
    }
    return VF_OK;
}

typedef struct {
    double phase, speed, pressure;
} spot;

/* Each rank fills in the pixels of its slab, and the ranks' pictures are summed. */
static vf_status sample_plane(vf_context *context, const vf_field *field, const vf_plane *plane,
                              spot *spots)
{
    const vf_extent *slab = &field->flowing.own;
#pragma omp parallel for num_threads(context->threads)
    for (int64_t pixel = 0; pixel < plane->width * plane->height; pixel++) {
        int64_t at[3];
        vf_plane_locate(plane, pixel, at);
        if (!vf_extent_holds(slab, at))
            continue;
        at[2] -= slab->begin[2];
        const vf_field_cell *cell = vf_field_cell_at(field, at);
        spots[pixel] = (spot){vf_field_phase_at(field, at), cell ? speed_of(cell) : 0,
                              cell ? cell->pressure : 0};
    }
    return vf_comm_sum(context, (double *)spots, 3 * (uint64_t)(plane->width * plane->height));
}

static void paint(const spot *spots, const vf_colour_bar *bar, double speed_unit,
                  const vf_picture *picture)
{
    for (int64_t i = 0; i < picture->width * picture->height; i++) {
        const double value =
            bar->ramp == VF_RAMP_SPEED ? speed_unit * spots[i].speed : spots[i].pressure;
        picture->pixels[i] = spots[i].phase == VF_PHASE_FLOWING  ? vf_colour_of(bar, value)
                             : spots[i].phase == VF_PHASE_CLOSED ? VF_COLOUR_CLOSED
                                                                 : VF_COLOUR_SOLID;
    }
}

typedef struct {
    const vf_album *album;
    const int64_t *size;
    vf_plane planes[3];
    spot *spots[3];
} gallery;

/* Each plane has a picture of the vector's size and then one of the scalar. */
static vf_status write_picture(vf_task *task, void *state)
{
    const gallery *g = state;
    const vf_album *album = g->album;
    const vf_plane *plane = &g->planes[task->number / 2];
    const vf_picture picture = {plane->width, plane->height, task->scratch};
    const vf_legend legend = {album->cell * (double)plane->stride, album->is_in_metres,
                              .bar = task->number % 2 ? &album->scalars : &album->vectors};
    paint(g->spots[task->number / 2], legend.bar, album->vector_unit, &picture);
    return vf_legend_write(task->context,
                           path_of(album->folder, album->axis, legend.bar->title, plane->name).text,
                           &picture, vf_picture_zoom(g->size), &legend);
}

static vf_status write_pictures(vf_context *context, const vf_field *field, gallery *g)
{
    vf_tasks tasks = {write_picture, g, .activity = "drawing", .scratch_name = "a picture"};
    for (int number = 0, shown = 0; number < 3; number++) {
        if (!vf_plane_is_worth_showing(g->size, number))
            continue;
        const vf_plane plane = g->planes[shown] = vf_plane_of(g->size, number);
        const uint64_t pixels = (uint64_t)(plane.width * plane.height);
        VF_TRY(VF_ALLOCATE(context, g->spots[shown], pixels, "a picture"));
        VF_TRY(sample_plane(context, field, &plane, g->spots[shown++]));
        tasks.count += 2;
        tasks.scratch_bytes = VF_MAX(tasks.scratch_bytes, pixels * sizeof(vf_colour));
    }
    const vf_album *album = g->album;
    if (album->view.size[0] > 0)
        VF_TRY(
            vf_view_write(context, path_of(album->folder, album->axis, "paths", "3d").text, field,
                          album->view, album->axis, album->vector_unit,
                          (vf_legend){album->cell, album->is_in_metres, .bar = &album->vectors}));
    return vf_context_rank(context) == 0 ? vf_tasks_run(context, &tasks) : VF_OK;
}

vf_status vf_album_write(vf_context *context, const vf_field *field, const vf_album *album)
{
    gallery g = {album, .size = field->flowing.whole};
    const vf_status status = write_pictures(context, field, &g);
    for (size_t i = 0; i < VF_COUNT(g.spots); i++)
        free(g.spots[i]);
    return status;
}

vf_status vf_html_planes(vf_context *context, FILE *page, const char *folder, const char *stem,
                         const int64_t size[3])
{
    fputs("<div class=slices>", page);
    for (int number = 0; number < 3; number++) {
        const vf_plane plane = vf_plane_of(size, number);
        if (!vf_plane_is_worth_showing(size, number))
            continue;
        const double width =
            fmax((double)plane.width / (double)VF_MAX(plane.width, plane.height), 0.5);
        fprintf(page, "<figure style='flex:%lld 1 0;max-width:%.0fpx'>", (long long)plane.width,
                560 * width);
        VF_TRY(vf_html_picture(context, page,
                               vf_path_of(folder, "%s_%s.png", stem, plane.name).text, stem));
        fprintf(page, "<figcaption>layer %c = %lld; %c →, %c ↓</figcaption></figure>\n",
                'x' + plane.normal, (long long)plane.position, plane.name[0], plane.name[1]);
    }
    fputs("</div>\n", page);
    return VF_OK;
}

vf_status vf_html_slices(vf_context *context, FILE *page, const char *folder, int axis,
                         const int64_t size[3], const char *quantity)
{
    return vf_html_planes(context, page, folder,
                          vf_path_with_suffix(quantity, "_%c", 'x' + axis).text, size);
}

vf_status vf_html_view(vf_context *context, FILE *page, const char *folder, int axis,
                       const int64_t size[3], const int64_t shown[3], const char *quantity)
{
    if (shown[0] == 0)
        return VF_OK;
    fputs("<figure>", page);
    VF_TRY(vf_html_picture(context, page, path_of(folder, axis, "paths", "3d").text,
                           "the sample and its flow paths in three dimensions"));
    fputs("<figcaption>", page);
    if (vf_voxel_count(shown) < 0.9 * vf_voxel_count(size))
        fprintf(page, "The middle %lld × %lld × %lld cells. ", (long long)shown[0],
                (long long)shown[1], (long long)shown[2]);
    fprintf(page,
            "Each path carries an equal share of the flow through the middle plane. Its colour is "
            "the %s, on a square-root scale.</figcaption></figure>\n",
            quantity);
    return VF_OK;
}

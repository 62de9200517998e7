/* Writes and reads the figures of one axis's flow. */
#include "studies/perm/figures.h"

#include "base/memory.h"
#include "base/tasks.h"
#include "image/planes.h"
#include "output/json.h"
#include "studies/perm/view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A few jets would leave everything else dark, so the colour scale ends at this quantile of the
 * speed. */
#define TOP_QUANTILE 0.99

vf_path vf_figures_data_path(const char *folder, int axis)
{
    return vf_path_of(folder, "flow_%c.json", 'x' + axis);
}

vf_path vf_figures_picture_path(const char *folder, int axis, const char *quantity,
                                const char *plane)
{
    return vf_path_of(folder, "%s_%c_%s.png", quantity, 'x' + axis, plane);
}

static double speed_of(const vf_field_cell *cell)
{
    const double u[3] = {cell->velocity[0], cell->velocity[1], cell->velocity[2]};
    return sqrt(u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
}

static vf_status measure_speeds(vf_context *context, const vf_field *field, vf_figures *figures)
{
    double speed = 0, bins[VF_SPEED_BINS] = {0};
#pragma omp parallel for num_threads(context->threads) reduction(+ : speed)
    for (uint32_t i = 0; i < field->numbers.count; i++)
        speed += speed_of(&field->cells[i]);
    double sums[] = {speed, field->numbers.count};
    VF_TRY(vf_comm_sum(context, sums, VF_COUNT(sums)));
    const double slowest = VF_SLOWEST_BIN * (figures->mean_speed = sums[0] / sums[1]);
#pragma omp parallel for num_threads(context->threads) reduction(+ : bins[:VF_SPEED_BINS])
    for (uint32_t i = 0; i < field->numbers.count; i++) {
        const double bin = VF_SPEED_BINS_PER_DECADE * log10(speed_of(&field->cells[i]) / slowest);
        bins[(int)fmin(fmax(bin, 0), VF_SPEED_BINS - 1)]++;
    }
    VF_TRY(vf_comm_sum(context, bins, VF_SPEED_BINS));
    double slower = 0;
    for (int bin = 0; bin < VF_SPEED_BINS; bin++) {
        if (slower < TOP_QUANTILE)
            figures->speed_top = slowest * pow(10, (bin + 1.0) / VF_SPEED_BINS_PER_DECADE);
        slower += figures->speed_shares[bin] = bins[bin] / sums[1];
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
    const char *folder;
    int axis;
    const vf_figures *figures;
    vf_figure_scale scale;
    double speed_unit;
    vf_colour_bar speeds, pressures;
    vf_plane planes[3];
    spot *spots[3];
} gallery;

/* Each plane has a picture of the speed and then one of the pressure. */
static vf_status write_picture(vf_task *task, void *state)
{
    const gallery *g = state;
    const vf_plane *plane = &g->planes[task->number / 2];
    const bool is_speed = task->number % 2 == 0;
    const vf_picture picture = {plane->width, plane->height, task->scratch};
    const vf_legend legend = {g->scale.cell * (double)plane->stride, g->scale.is_scaled,
                              .bar = is_speed ? &g->speeds : &g->pressures};
    paint(g->spots[task->number / 2], legend.bar, g->speed_unit, &picture);
    const vf_path path =
        vf_figures_picture_path(g->folder, g->axis, is_speed ? "speed" : "pressure", plane->name);
    return vf_legend_write(task->context, path.text, &picture, vf_picture_zoom(g->figures->size),
                           &legend);
}

static vf_status write_pictures(vf_context *context, const vf_field *field, gallery *g)
{
    vf_tasks tasks = {write_picture, g, .activity = "drawing", .scratch_name = "a picture"};
    for (int number = 0, shown = 0; number < 3; number++) {
        if (!vf_plane_is_worth_showing(g->figures->size, number))
            continue;
        const vf_plane plane = g->planes[shown] = vf_plane_of(g->figures->size, number);
        const uint64_t pixels = (uint64_t)(plane.width * plane.height);
        VF_TRY(VF_ALLOCATE(context, g->spots[shown], pixels, "a picture"));
        VF_TRY(sample_plane(context, field, &plane, g->spots[shown++]));
        tasks.count += 2;
        tasks.scratch_bytes = VF_MAX(tasks.scratch_bytes, pixels * sizeof(vf_colour));
    }
    if (g->figures->view.size[0] > 0)
        VF_TRY(vf_view_write(context,
                             vf_figures_picture_path(g->folder, g->axis, "paths", "3d").text, field,
                             g->figures->view, g->axis, g->speed_unit,
                             (vf_legend){g->scale.cell, g->scale.is_scaled, .bar = &g->speeds}));
    return vf_context_rank(context) == 0 ? vf_tasks_run(context, &tasks) : VF_OK;
}

#define MEMBER(key, member) VF_MEMBER(key, vf_figures, member)
static const vf_member members[] = {MEMBER("k_voxel2", k_voxel2),
                                    MEMBER("voxel", voxel_size),
                                    MEMBER("viscosity", viscosity),
                                    MEMBER("gradient", gradient),
                                    MEMBER("has_field_files", has_field_files),
                                    MEMBER("nx", size[0]),
                                    MEMBER("ny", size[1]),
                                    MEMBER("nz", size[2]),
                                    MEMBER("mean_speed", mean_speed),
                                    MEMBER("speed_top", speed_top),
                                    MEMBER("pressure_top", pressure_top),
                                    VF_MEMBER_OR("view_nx", vf_figures, view.size[0], 0),
                                    VF_MEMBER_OR("view_ny", vf_figures, view.size[1], 0),
                                    VF_MEMBER_OR("view_nz", vf_figures, view.size[2], 0),
                                    {0}};

static json_t *json_of(const vf_figures *figures)
{
    json_t *edges = json_array(), *shares = json_array(), *samples = json_array();
    for (int bin = 0; bin <= VF_SPEED_BINS; bin++) {
        edges = vf_json_followed_by(
            edges, json_real(VF_SLOWEST_BIN * pow(10, (double)bin / VF_SPEED_BINS_PER_DECADE)));
        if (bin < VF_SPEED_BINS)
            shares = vf_json_followed_by(shares, json_real(figures->speed_shares[bin]));
    }
    for (int i = 0; i < figures->sample_count; i++)
        samples =
            vf_json_followed_by(samples, json_pack("[If]", (json_int_t)figures->samples[i].step,
                                                   figures->samples[i].k_voxel2));
    json_t *out = vf_json_with(vf_record_write(members, figures), "schema", json_integer(1));
    out = vf_json_with(out, "speed_edges", edges);
    out = vf_json_with(out, "speed_shares", shares);
    return vf_json_with(out, "convergence", samples);
}

vf_status vf_figures_write(vf_context *context, const char *folder, int axis, const vf_field *field,
                           vf_figure_scale scale, vf_figures *figures)
{
    VF_TRY(measure_speeds(context, field, figures));
    const double speed_unit = scale.is_scaled ? 1e6 : 1;
    gallery g = {folder,
                 axis,
                 figures,
                 scale,
                 speed_unit,
                 .speeds = {VF_RAMP_SPEED, 0, speed_unit * figures->speed_top, 2, "speed",
                            scale.is_scaled ? "µm/s" : "voxel units"},
                 .pressures = {VF_RAMP_PRESSURE, 0, figures->pressure_top, 1, "pressure",
                               scale.is_scaled ? "Pa" : "voxel units"}};
    const vf_status status = write_pictures(context, field, &g);
    for (size_t i = 0; i < VF_COUNT(g.spots); i++)
        free(g.spots[i]);
    if (status != VF_OK || vf_context_rank(context) > 0)
        return status;
    json_t *json = json_of(figures);
    char *text = json ? json_dumps(json, JSON_INDENT(1)) : NULL;
    json_decref(json);
    return vf_json_save(context, vf_figures_data_path(folder, axis).text, text);
}

bool vf_figures_read(const char *folder, int axis, vf_figures *figures)
{
    json_t *json = json_load_file(vf_figures_data_path(folder, axis).text, 0, NULL);
    const json_t *shares = json_object_get(json, "speed_shares"),
                 *samples = json_object_get(json, "convergence");
    const bool whole =
        vf_record_read(members, json, figures) && json_array_size(shares) == VF_SPEED_BINS;
    for (size_t bin = 0; bin < VF_SPEED_BINS; bin++)
        figures->speed_shares[bin] = json_number_value(json_array_get(shares, bin));
    figures->sample_count = (int)VF_MIN(json_array_size(samples), VF_HISTORY);
    for (size_t i = 0; i < (size_t)figures->sample_count; i++) {
        figures->samples[i].step =
            json_integer_value(json_array_get(json_array_get(samples, i), 0));
        figures->samples[i].k_voxel2 =
            json_number_value(json_array_get(json_array_get(samples, i), 1));
    }
    json_decref(json);
    return whole;
}

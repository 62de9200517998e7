/* Draws the pores and the flow paths of a sample in three dimensions. */
#include "output/field_view.h"

#include "base/memory.h"
#include "base/random.h"
#include "output/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The box is binned to at most so many blocks along each side. */
enum { MOST_BLOCKS = 128, PATHS = 90, STEPS_PER_BLOCK = 30 };
#define PATH_STEP 0.4
#define TUBE_RADIUS 2.2
/* Above this porosity the pores would hide their own shape, so the solid is drawn. */
#define MOST_POROSITY 0.6

/* These are means over a block, solid included. */
typedef struct {
    double velocity[3], pores;
} block;

typedef struct {
    int64_t size[3], stride;
    block *blocks;
    bool shows_solid;
    double strong_speed; /* A sample without solid shows what flows faster than this. */
} binned_field;

vf_extent vf_view_choose_box(const int64_t size[3], double throat)
{
    const int64_t longest = VF_MAX(size[0], VF_MAX(size[1], size[2]));
    const int64_t stride =
        VF_MIN((longest - 1) / MOST_BLOCKS + 1, (int64_t)fmin(fmax(throat / 2, 1), 64));
    vf_extent box;
    for (int axis = 0; axis < 3; axis++) {
        box.size[axis] = VF_MIN(size[axis] / stride, MOST_BLOCKS) * stride;
        box.begin[axis] = (size[axis] - box.size[axis]) / 2;
        if (box.size[axis] < 2 * stride)
            return (vf_extent){0};
    }
    return box;
}

static void bin_row(const vf_field *field, vf_extent box, int64_t y, int64_t z,
                    const binned_field *b)
{
    const int64_t stride = b->stride, slab_z = box.begin[2] + z - field->flowing.own.begin[2];
    const double weight = 1 / (double)(stride * stride * stride);
    block *row = &b->blocks[(z / stride * b->size[1] + y / stride) * b->size[0]];
    for (int64_t x = 0; x < box.size[0] && slab_z >= 0 && slab_z < field->flowing.own.size[2];
         x++) {
        const int64_t at[3] = {box.begin[0] + x, box.begin[1] + y, slab_z};
        const vf_field_cell *cell = vf_field_cell_at(field, at);
        if (cell || vf_field_phase_at(field, at) != VF_PHASE_SOLID)
            row[x / stride].pores += weight;
        for (int axis = 0; axis < 3 && cell; axis++)
            row[x / stride].velocity[axis] += weight * cell->velocity[axis];
    }
}

static double speed_of(const block *one)
{
    const double *u = one->velocity;
    return sqrt(u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
}

static vf_status make_blocks(vf_context *context, const int64_t size[3], binned_field *b)
{
    b->stride = (VF_MAX(size[0], VF_MAX(size[1], size[2])) - 1) / MOST_BLOCKS + 1;
    for (int axis = 0; axis < 3; axis++)
        b->size[axis] = size[axis] / b->stride;
    return VF_ALLOCATE(context, b->blocks, (uint64_t)vf_voxel_count(b->size), "a picture");
}

static vf_status bin(vf_context *context, const vf_field *field, vf_extent box, binned_field *b)
{
    VF_TRY(make_blocks(context, box.size, b));
    const uint64_t count = (uint64_t)vf_voxel_count(b->size);
#pragma omp parallel for schedule(dynamic) num_threads(context->threads)
    for (int64_t layer = 0; layer < b->size[2]; layer++)
        for (int64_t z = layer * b->stride; z < (layer + 1) * b->stride; z++)
            for (int64_t y = 0; y < b->size[1] * b->stride; y++)
                bin_row(field, box, y, z, b);
    VF_TRY(vf_comm_sum(context, (double *)b->blocks, count * sizeof(block) / sizeof(double)));
    double pores = 0, speed = 0;
    for (uint64_t i = 0; i < count; i++) {
        pores += b->blocks[i].pores;
        speed += speed_of(&b->blocks[i]);
    }
    b->strong_speed = pores > (double)count - 0.5 ? 1.5 * speed / (double)count : 0;
    b->shows_solid = pores > MOST_POROSITY * (double)count;
    return VF_OK;
}

/* It is linear between the blocks' centres, and constant beyond the outermost. */
static inline block interpolate(const binned_field *b, const double at[3])
{
    int64_t first = 0, steps[3] = {1, b->size[0], b->size[0] * b->size[1]};
    double share[3];
    for (int axis = 0; axis < 3; axis++) {
        const double place = VF_MIN(VF_MAX(at[axis] - 0.5, 0), (double)b->size[axis] - 1.000001);
        share[axis] = place - (double)(int64_t)place;
        first += (int64_t)place * steps[axis];
    }
    block sum = {0};
    for (int corner = 0; corner < 8; corner++) {
        const block *one = &b->blocks[first];
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            one += corner >> axis & 1 ? steps[axis] : 0;
            weight *= corner >> axis & 1 ? share[axis] : 1 - share[axis];
        }
        sum.pores += weight * one->pores;
        for (int axis = 0; axis < 3; axis++)
            sum.velocity[axis] += weight * one->velocity[axis];
    }
    return sum;
}

static double filling(const void *body, const double at[3])
{
    const binned_field *b = body;
    const block here = interpolate(b, at);
    return b->strong_speed > 0 ? fmin(speed_of(&here) / (2 * b->strong_speed), 1)
                               : fabs(b->shows_solid - here.pores);
}

/* Moves from `from` along the flow that is at `by`, and returns the speed of the fluid there. */
static double follow(const binned_field *b, const double from[3], const double by[3], double length,
                     double to[3])
{
    const block here = interpolate(b, by);
    const double *u = here.velocity, speed = speed_of(&here);
    for (int axis = 0; axis < 3; axis++)
        to[axis] = from[axis] + length * u[axis] / speed;
    return speed / here.pores;
}

static bool is_within(const binned_field *b, const double at[3])
{
    for (int axis = 0; axis < 3; axis++)
        if (!(at[axis] >= 0 && at[axis] <= (double)b->size[axis]))
            return false;
    return true;
}

/* It takes midpoint steps, with the flow or against it. */
static void draw_path(const binned_field *b, const vf_scene *scene, const double seed[3],
                      double step, double speed_unit, const vf_colour_bar *bar)
{
    double at[3] = {seed[0], seed[1], seed[2]}, middle[3], next[3];
    for (int i = 0; i < STEPS_PER_BLOCK * MOST_BLOCKS; i++) {
        follow(b, at, at, step / 2, middle);
        if (!is_within(b, middle))
            return;
        const double speed = follow(b, at, middle, step, next);
        if (!is_within(b, next))
            return;
        vf_scene_draw_tube(scene, at, next, TUBE_RADIUS, vf_colour_of(bar, speed_unit * speed));
        memcpy(at, next, sizeof at);
    }
}

/* Each path stands for an equal share of the flow through the middle plane. */
static void draw_paths(const binned_field *b, const vf_scene *scene, int axis, double speed_unit,
                       const vf_colour_bar *bar)
{
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    double total = 0;
    uint64_t random = 1;
    for (int pass = 0, drawn = 0; pass < 2; pass++) {
        double sum = 0;
        for (int64_t i = 0; i < b->size[u] * b->size[v]; i++) {
            const int64_t row = i / b->size[u];
            double at[3];
            at[axis] = (double)b->size[axis] / 2;
            at[u] = (double)(i % b->size[u]) + 0.5;
            at[v] = (double)row + 0.5;
            sum += fmax(interpolate(b, at).velocity[axis], 0);
            for (; pass == 1 && sum * PATHS > (drawn + 0.5) * total; drawn++) {
                double seed[3] = {at[0], at[1], at[2]};
                seed[u] += 0x1p-64 * (double)vf_random_bits(&random) - 0.5;
                seed[v] += 0x1p-64 * (double)vf_random_bits(&random) - 0.5;
                draw_path(b, scene, seed, PATH_STEP, speed_unit, bar);
                draw_path(b, scene, seed, -PATH_STEP, speed_unit, bar);
            }
        }
        total = sum;
    }
}

static vf_status draw(vf_context *context, const char *path, const binned_field *b, int axis,
                      double speed_unit, vf_legend legend, vf_scene *scene)
{
    VF_TRY(vf_scene_create(context, b->size, 2, scene));
    vf_scene_draw_body(context, scene, filling, b,
                       b->shows_solid ? (vf_colour){170, 160, 146} : (vf_colour){74, 132, 186});
    vf_scene_draw_frame(scene);
    vf_scene_choose_panel(scene, 1);
    draw_paths(b, scene, axis, speed_unit, legend.bar);
    vf_scene_draw_frame(scene);
    legend.pixel *= (double)b->stride / scene->scale;
    legend.caption = b->strong_speed > 0 ? "flow above 1.5 times its mean, and paths"
                     : b->shows_solid    ? "solid, and flow paths"
                                         : "pores, and flow paths";
    return vf_legend_write(context, path, &scene->picture, 1, &legend);
}

vf_status vf_view_write(vf_context *context, const char *path, const vf_field *field, vf_extent box,
                        int axis, double speed_unit, vf_legend legend)
{
    binned_field b = {0};
    vf_scene scene = {0};
    vf_status status = bin(context, field, box, &b);
    if (status == VF_OK && vf_context_rank(context) == 0)
        status = draw(context, path, &b, axis, speed_unit, legend, &scene);
    vf_scene_free(&scene);
    free(b.blocks);
    return status;
}

static void bin_mask(const vf_context *context, const vf_mask *mask, const binned_field *b)
{
    const int64_t stride = b->stride, *size = b->size, members = stride * stride * stride;
#pragma omp parallel for num_threads(context->threads)
    for (int64_t i = 0; i < size[0] * size[1] * size[2]; i++) {
        const int64_t first[3] = {i % size[0], i / size[0] % size[1], i / size[0] / size[1]};
        int64_t count = 0;
        for (int64_t j = 0; j < members; j++)
            count += vf_mask_get(mask, (int64_t[]){stride * first[0] + j % stride,
                                                   stride * first[1] + j / stride % stride,
                                                   stride * first[2] + j / stride / stride});
        b->blocks[i].pores = (double)count / (double)members;
    }
}

vf_status vf_view_write_bodies(vf_context *context, const char *path, const vf_view_body *bodies,
                               int count, vf_legend legend)
{
    binned_field b = {0};
    vf_scene scene = {0};
    vf_status status = make_blocks(context, bodies[0].mask->size, &b);
    if (status == VF_OK)
        status = vf_scene_create(context, b.size, count, &scene);
    for (int i = 0; i < count && status == VF_OK; i++) {
        bin_mask(context, bodies[i].mask, &b);
        vf_scene_choose_panel(&scene, i);
        vf_scene_draw_body(context, &scene, filling, &b, bodies[i].colour);
        vf_scene_draw_frame(&scene);
    }
    legend.pixel *= (double)b.stride / scene.scale;
    if (status == VF_OK)
        status = vf_legend_write(context, path, &scene.picture, 1, &legend);
    vf_scene_free(&scene);
    free(b.blocks);
    return status;
}

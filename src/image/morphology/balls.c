/* Paints balls exactly, at a cost for each voxel that grows only as their radius.
 *
 * Let a ball's neighbour at +1 along an axis have a squared radius that is greater by Δ ≥ 0. The
 * neighbour then covers whatever the ball does at offsets d with 2d − 1 ≥ −Δ. So a ball matters
 * only within a box of offsets, and for most balls that box lies outside them. */
#include "image/morphology/balls.h"

#include "base/memory.h"
#include "base/tasks.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* A tile is some rows of one slice, with about this many voxels. */
enum { TILE_VOXELS = 16384 };
/* Balls are listed for about this many tiles at a time, and for those within their reach. */
enum { BATCH_TILES = 1024 };

typedef struct {
    int32_t x, y;
    uint32_t radius2;
    int16_t low[3], high[3]; /* These offsets bound the part that matters. */
} ball;

typedef struct {
    ball *balls;
    size_t count, capacity;
    int64_t low[3], high[3]; /* Along y and z, these bound the voxels that its balls paint. */
} ball_list;

typedef struct {
    const vf_bit_planes *centres, *covered;
    const int64_t *size;
    int64_t reach;       /* No ball covers a voxel that is further away along an axis. */
    int64_t rows, bands; /* A tile has so many rows, and a slice so many tiles. */
    int levels;
    ball_list *lists; /* Each tile has one. */
    int64_t first;    /* The tasks in hand start from this tile. */
} filling;

/* Returns the greatest offset whose square is below `radius2`, which is above 0. */
static inline int64_t reach_of(int64_t radius2)
{
    return (int64_t)sqrt((double)(radius2 - 1));
}

/* `beside` has the neighbours below and above along each axis. Returns false if nothing is left. */
static bool bound_ball(const uint32_t beside[3][2], ball *b)
{
    const int64_t own = b->radius2, reach = reach_of(own);
    int64_t nearest2 = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t low = beside[axis][0] >= own ? (beside[axis][0] - own + 1) / 2 : -reach;
        const int64_t high = beside[axis][1] >= own ? -((beside[axis][1] - own + 1) / 2) : reach;
        const int64_t nearest = VF_MAX(VF_MAX(low, -high), 0);
        nearest2 += nearest * nearest;
        if (low > high || nearest2 >= own)
            return false;
        b->low[axis] = (int16_t)low;
        b->high[axis] = (int16_t)high;
    }
    return true;
}

static vf_status add_ball(vf_context *context, const ball *b, int64_t z, ball_list *list)
{
    if (list->count == list->capacity) {
        list->capacity += list->capacity / 2 + 64;
        ball *grown = reallocarray(list->balls, list->capacity, sizeof *grown);
        if (!grown)
            return VF_FAIL(context, VF_NO_MEMORY, "not enough memory for the inscribed spheres");
        list->balls = grown;
    }
    list->balls[list->count++] = *b;
    for (int axis = 1; axis < 3; axis++) {
        list->low[axis] = VF_MIN(list->low[axis], (axis == 1 ? b->y : z) + b->low[axis]);
        list->high[axis] = VF_MAX(list->high[axis], (axis == 1 ? b->y : z) + b->high[axis]);
    }
    return VF_OK;
}

/* Beyond a face of the image, a voxel is its own neighbour, which keeps its ball within. */
static vf_status list_tile(vf_task *task, void *state)
{
    const filling *f = state;
    const int64_t tile = f->first + task->number, z = tile / f->bands, width = f->size[0];
    const int64_t first = tile % f->bands * f->rows, end = VF_MIN(first + f->rows, f->size[1]);
    uint32_t *below = task->scratch, *above = below + width, *row = above + 2 * width;
    ball_list *list = &f->lists[tile];
    *list = (ball_list){.low = {0, INT64_MAX, INT64_MAX}, .high = {0, -1, -1}};
    for (int64_t y = first - 1; y <= end; y++)
        vf_bit_planes_read_row(f->centres, VF_MIN(VF_MAX(y, 0), f->size[1] - 1), z,
                               row + (y - first) * width);
    for (int64_t y = first; y < end; y++, row += width) {
        vf_bit_planes_read_row(f->centres, y, VF_MAX(z - 1, 0), below);
        vf_bit_planes_read_row(f->centres, y, VF_MIN(z + 1, f->size[2] - 1), above);
        for (int64_t x = 0; x < width; x++) {
            if (row[x] == 0)
                continue;
            const uint32_t beside[3][2] = {{row[x - (x > 0)], row[x + (x + 1 < width)]},
                                           {row[x - width], row[x + width]},
                                           {below[x], above[x]}};
            ball b = {(int32_t)x, (int32_t)y, .radius2 = row[x]};
            /* A ball that matters only at its own centre is painted with the centres. */
            if (bound_ball(beside, &b) &&
                (b.low[0] | b.low[1] | b.low[2] | b.high[0] | b.high[1] | b.high[2]) != 0)
                VF_TRY(add_ball(task->context, &b, z, list));
        }
    }
    return VF_OK;
}

/* A value on level k of a row stands for the 2^k voxels from there on. So any stretch takes two
 * writes, and the levels are joined at the end. */
typedef struct {
    uint32_t *values;
    int64_t first, end; /* It has these rows. */
    int64_t width, level_size;
} canvas;

static inline void paint_disc(const canvas *c, const ball *b, int64_t disc2)
{
    const int64_t reach = reach_of(disc2);
    const int64_t last = VF_MIN(b->y + VF_MIN(b->high[1], reach), c->end - 1);
    for (int64_t y = VF_MAX(b->y + VF_MAX(b->low[1], -reach), c->first); y <= last; y++) {
        const int64_t half = reach_of(disc2 - (y - b->y) * (y - b->y));
        const int64_t from = VF_MAX(b->x + VF_MAX(b->low[0], -half), 0);
        const int64_t end = VF_MIN(b->x + VF_MIN(b->high[0], half) + 1, c->width);
        if (from >= end)
            continue;
        const int level = 63 - __builtin_clzll((uint64_t)(end - from));
        uint32_t *row = c->values + level * c->level_size + (y - c->first) * c->width;
        row[from] = VF_MAX(row[from], b->radius2);
        row[end - (1 << level)] = VF_MAX(row[end - (1 << level)], b->radius2);
    }
}

static void paint_list(const canvas *c, const ball_list *list, int64_t dz)
{
    for (const ball *b = list->balls; b < list->balls + list->count; b++)
        if (dz >= b->low[2] && dz <= b->high[2] && dz * dz < b->radius2)
            paint_disc(c, b, b->radius2 - dz * dz);
}

/* Moves a level into the one below, and leaves zeros for the next tile. */
static void join_level(const canvas *c, int level)
{
    uint32_t *restrict upper = c->values + level * c->level_size;
    uint32_t *restrict lower = upper - c->level_size;
    const int64_t count = (c->end - c->first) * c->width, half = (int64_t)1 << (level - 1);
    for (int64_t i = 0; i < count; i++)
        lower[i] = VF_MAX(lower[i], upper[i]);
    for (int64_t i = half; i < count; i++)
        lower[i] = VF_MAX(lower[i], upper[i - half]);
    memset(upper, 0, (size_t)count * sizeof *upper);
}

static vf_status paint_tile(vf_task *task, void *state)
{
    const filling *f = state;
    const int64_t tile = f->first + task->number, z = tile / f->bands;
    const int64_t first = tile % f->bands * f->rows, width = f->size[0];
    const canvas c = {task->scratch, first, VF_MIN(first + f->rows, f->size[1]), width,
                      f->rows * width};
    for (int64_t y = c.first; y < c.end; y++)
        vf_bit_planes_read_row(f->centres, y, z, c.values + (y - first) * width);
    const int64_t last_band = VF_MIN((c.end - 1 + f->reach) / f->rows, f->bands - 1);
    for (int64_t from = VF_MAX(z - f->reach, 0); from <= VF_MIN(z + f->reach, f->size[2] - 1);
         from++)
        for (int64_t band = VF_MAX(first - f->reach, 0) / f->rows; band <= last_band; band++) {
            const ball_list *list = &f->lists[from * f->bands + band];
            if (list->low[2] <= z && z <= list->high[2] && list->low[1] < c.end &&
                first <= list->high[1])
                paint_list(&c, list, z - from);
        }
    for (int level = f->levels - 1; level > 0; level--)
        join_level(&c, level);
    for (int64_t y = c.first; y < c.end; y++)
        vf_bit_planes_write_row(f->covered, y, z, c.values + (y - first) * width);
    return VF_OK;
}

static vf_status run_on_slices(vf_context *context, filling *f,
                               vf_status (*run)(vf_task *task, void *state), int64_t first,
                               int64_t end)
{
    const int64_t rows = VF_MAX(f->levels * f->rows, f->rows + 4);
    char activity[64] = "";
    vf_text_append(activity, sizeof activity, "fitting spheres from slice %lld,", (long long)first);
    f->first = first * f->bands;
    return vf_tasks_run(
        context, &(vf_tasks){run, f, (end - first) * f->bands, .activity = activity,
                             .scratch_bytes = (uint64_t)(rows * f->size[0]) * sizeof(uint32_t),
                             .scratch_name = "the inscribed spheres"});
}

static void free_lists(const filling *f, int64_t end_slice)
{
    for (int64_t tile = end_slice * f->bands - 1; tile >= 0; tile--) {
        free(f->lists[tile].balls);
        f->lists[tile].balls = NULL;
    }
}

static vf_status fill_in_batches(vf_context *context, filling *f)
{
    const int64_t slices = f->size[2], batch = VF_MAX(BATCH_TILES / f->bands, 1);
    for (int64_t first = 0, listed = 0; first < slices; first += batch) {
        const int64_t end = VF_MIN(first + batch, slices), needed = VF_MIN(end + f->reach, slices);
        VF_TRY(run_on_slices(context, f, list_tile, listed, needed));
        listed = needed;
        VF_TRY(run_on_slices(context, f, paint_tile, first, end));
        free_lists(f, end - f->reach);
    }
    return VF_OK;
}

vf_status vf_balls_fill(vf_context *context, const vf_bit_planes *centres, vf_bit_planes *covered)
{
    const int64_t *size = centres->planes[0].size;
    filling f = {centres, covered, size, reach_of(vf_bit_planes_top(centres)),
                 .rows = VF_MIN(VF_MAX(TILE_VOXELS / size[0], 1), size[1])};
    f.bands = (size[1] - 1) / f.rows + 1;
    f.levels = 64 - __builtin_clzll((uint64_t)VF_MIN(2 * f.reach + 1, size[0]));
    VF_TRY(vf_bit_planes_create(context, size, centres->count, covered));
    VF_TRY(VF_ALLOCATE(context, f.lists, (uint64_t)(f.bands * size[2]), "the inscribed spheres"));
    const vf_status status = fill_in_batches(context, &f);
    free_lists(&f, size[2]);
    free(f.lists);
    return status;
}

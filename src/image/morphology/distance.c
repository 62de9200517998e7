/* Finds squared distances one axis after another, as the lower envelope of parabolas. It goes
 * through the slices in turn, and all threads share each one, so it needs room for only one. */
#include "image/morphology/distance.h"

#include "base/memory.h"

#include <omp.h>
#include <stdlib.h>

/* This stands for no solid within reach. */
#define FAR ((UINT32_C(1) << VF_MAX_PLANES) - 1)
#define NO_SLICE (INT32_MAX / 2)
/* So many columns share a cache line, and so go to one thread. */
enum { COLUMNS = 16 };

/* A parabola of the envelope is the lowest from `from` on. */
typedef struct {
    int64_t centre, height, from;
} parabola;

typedef struct {
    const vf_mask *pores;
    uint32_t *slice;
    /* For each voxel of the slice, these are the nearest slices that are solid there. */
    int32_t *below, *above;
    parabola *stacks;
    int64_t stack_size;
} transform;

static void measure_along_z(const transform *t, int64_t y, int64_t z)
{
    const vf_mask *pores = t->pores;
    for (int64_t x = 0, i = y * pores->size[0]; x < pores->size[0]; x++, i++) {
        if (z == 0)
            t->below[i] = -NO_SLICE;
        if (!vf_mask_get(pores, (int64_t[]){x, y, z})) {
            t->below[i] = (int32_t)z;
            t->slice[i] = 0;
            continue;
        }
        if (t->above[i] <= z) {
            int64_t next = z + 1;
            while (next < pores->size[2] && vf_mask_get(pores, (int64_t[]){x, y, next}))
                next++;
            t->above[i] = next < pores->size[2] ? (int32_t)next : INT32_MAX;
        }
        const int64_t distance = VF_MIN(z - t->below[i], t->above[i] - z);
        t->slice[i] = (uint32_t)VF_MIN(distance * distance, FAR);
    }
}

static inline int64_t height_at(const parabola *p, int64_t place)
{
    return p->height + (place - p->centre) * (place - p->centre);
}

/* Replaces the values from `first` to `last` by their envelope. */
static void envelop(uint32_t *line, int64_t stride, int64_t first, int64_t last, parabola *stack)
{
    int64_t top = -1;
    for (int64_t place = first; place <= last; place++) {
        parabola next = {place, line[place * stride], first};
        while (top >= 0 &&
               height_at(&next, stack[top].from) <= height_at(&stack[top], stack[top].from))
            top--;
        if (top >= 0)
            next.from = 1 + (int64_t)((double)(height_at(&next, 0) - height_at(&stack[top], 0)) /
                                      (double)(2 * (place - stack[top].centre)));
        if (next.from <= last)
            stack[++top] = next;
    }
    for (int64_t place = last; place >= first; place--) {
        top -= place < stack[top].from;
        line[place * stride] = (uint32_t)height_at(&stack[top], place);
    }
}

/* No parabola from beyond a solid voxel is lower than that voxel's own, so runs are independent. */
static void measure_line(uint32_t *line, int64_t stride, int64_t length, parabola *stack)
{
    for (int64_t first = 0; first < length; first++) {
        if (line[first * stride] == 0)
            continue;
        int64_t end = first;
        while (end < length && line[end * stride] != 0)
            end++;
        envelop(line, stride, VF_MAX(first - 1, 0), VF_MIN(end, length - 1), stack);
        first = end;
    }
}

/* Returns the greatest squared distance in the slice. */
static uint32_t measure_slice(const vf_context *context, const transform *t, int64_t z,
                              const vf_bit_planes *squares)
{
    const int64_t width = t->pores->size[0], height = t->pores->size[1];
    uint32_t greatest = 0;
#pragma omp parallel num_threads(context->threads) reduction(max : greatest)
    {
        parabola *stack = t->stacks + omp_get_thread_num() * t->stack_size;
#pragma omp for
        for (int64_t y = 0; y < height; y++)
            measure_along_z(t, y, z);
#pragma omp for schedule(dynamic, COLUMNS)
        for (int64_t x = 0; x < width; x++)
            measure_line(t->slice + x, width, height, stack);
#pragma omp for nowait
        for (int64_t y = 0; y < height; y++) {
            uint32_t *row = t->slice + y * width;
            measure_line(row, 1, width, stack);
            for (int64_t x = 0; x < width; x++)
                greatest = VF_MAX(greatest, row[x]);
            vf_bit_planes_write_row(squares, y, z, row);
        }
    }
    return greatest;
}

static int digits_above(double value)
{
    return VF_MIN(ilogb(value + 1) + 1, VF_MAX_PLANES);
}

static vf_status measure(vf_context *context, transform *t, vf_bit_planes *squares)
{
    const int64_t *size = t->pores->size;
    const uint64_t area = (uint64_t)(size[0] * size[1]);
    const double diagonal = hypot(hypot((double)size[0], (double)size[1]), (double)size[2]);
    uint32_t greatest = 0;
    VF_TRY(vf_bit_planes_create(context, size, digits_above(diagonal * diagonal), squares));
    VF_TRY(VF_ALLOCATE(context, t->slice, area, "the distances"));
    VF_TRY(VF_ALLOCATE(context, t->below, area, "the distances"));
    VF_TRY(VF_ALLOCATE(context, t->above, area, "the distances"));
    VF_TRY(VF_ALLOCATE(context, t->stacks, (uint64_t)(context->threads * t->stack_size),
                       "the distances"));
    for (int64_t z = 0; z < size[2]; z++) {
        VF_TRY(vf_progress(context, -1, "measuring distances %d%%", (int)(100 * z / size[2])));
        const uint32_t in_slice = measure_slice(context, t, z, squares);
        greatest = VF_MAX(greatest, in_slice);
    }
    if (greatest >= FAR)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "some pores are over 32,767 voxels from any solid, or there is none; check "
                       "--pore and --crop");
    while (squares->count > digits_above(greatest))
        vf_mask_free(&squares->planes[--squares->count]);
    return VF_OK;
}

vf_status vf_distance_transform(vf_context *context, const vf_mask *pores, vf_bit_planes *squares)
{
    transform t = {pores, .stack_size = VF_MAX(pores->size[0], pores->size[1])};
    const vf_status status = measure(context, &t, squares);
    free(t.slice);
    free(t.below);
    free(t.above);
    free(t.stacks);
    return status;
}

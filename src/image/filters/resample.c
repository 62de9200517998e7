/* Moves an image to a finer or a coarser grid, one axis at a time. */
#include "base/memory.h"
#include "image/filters/stage.h"

#include <float.h>
#include <omp.h>
#include <string.h>

/* This width, in voxels, rounds off a mask's staircase and keeps walls that are one voxel thick. */
#define GAUSSIAN_WIDTH 0.6
/* Kernels reach this far, and towards a coarser grid they are stretched to its cells. A longer one
 * keeps more of the curvature of grey values, which only a finer grid can show. */
#define REACH 2.0
#define REACH_FOR_DETAIL 3.0

/* A cell is a weighted sum of `taps` consecutive voxels. */
typedef struct {
    int64_t taps;
    int64_t *first;
    float *weights;
} stencil;

typedef struct {
    vf_stage stage;
    stencil along[3];
    float fill;
    float *layer; /* This is a slice that has been resampled along z only. */
    float *rows;  /* Each thread has one that has been resampled along z and y. */
    int threads;
} resampler;

static double sinc(double x)
{
    return x > 1e-9 ? sin(M_PI * x) / (M_PI * x) : 1;
}

static double lanczos(double x, double lobes)
{
    return x < lobes ? sinc(x) * sinc(x / lobes) : 0;
}

static double gaussian(double x)
{
    return x < REACH ? exp(-x * x / (2 * GAUSSIAN_WIDTH * GAUSSIAN_WIDTH)) : 0;
}

static double reach_of(const vf_resampling *plan, int axis)
{
    return plan->step[axis] < 1 && !plan->smooths[axis] ? REACH_FOR_DETAIL : REACH;
}

static int64_t taps_of(const vf_resampling *plan, int axis, int64_t voxels)
{
    if (plan->step[axis] == 1 && !plan->smooths[axis])
        return 1;
    return VF_MIN((int64_t)ceil(2 * reach_of(plan, axis) * fmax(plan->step[axis], 1)), voxels);
}

/* Beyond each face the image repeats its last layer. */
static void find_weights(const vf_resampling *plan, int axis, int64_t voxels, const stencil *s)
{
    const double step = plan->step[axis], stretch = fmax(step, 1);
    const double reach = s->taps > 1 ? reach_of(plan, axis) * stretch : 0.5;
    for (int64_t cell = 0; cell < plan->size[axis]; cell++) {
        const double centre =
            (double)(voxels - 1) / 2 + step * ((double)cell - (double)(plan->size[axis] - 1) / 2);
        const int64_t low = (int64_t)floor(centre - reach) + 1;
        float *weights = s->weights + cell * s->taps;
        double sum = 0;
        s->first[cell] = VF_MAX(VF_MIN(low, voxels - s->taps), 0);
        for (int64_t at = low; (double)at < centre + reach; at++) {
            const double distance = fabs((double)at - centre) / stretch;
            const double weight =
                plan->smooths[axis] ? gaussian(distance) : lanczos(distance, reach_of(plan, axis));
            weights[VF_MIN(VF_MAX(at - s->first[cell], 0), s->taps - 1)] += (float)weight;
            sum += weight;
        }
        for (int64_t tap = 0; tap < s->taps; tap++)
            weights[tap] /= (float)sum;
    }
}

static void add_row(const float *row, float weight, float fill, int64_t count, float *restrict sum)
{
#pragma omp simd
    for (int64_t x = 0; x < count; x++)
        sum[x] += weight * (fabsf(row[x]) <= FLT_MAX ? row[x] : fill);
}

static void resample_along_z(const resampler *r, int64_t y, int64_t z)
{
    const stencil *s = &r->along[2];
    const int64_t width = r->stage.input->size[0];
    float *sum = memset(r->layer + y * width, 0, (size_t)width * sizeof *sum);
    for (int64_t tap = 0; tap < s->taps; tap++)
        add_row(vf_stage_slice(&r->stage, s->first[z] + tap) + y * width,
                s->weights[z * s->taps + tap], r->fill, width, sum);
}

static void resample_row(const resampler *r, int64_t y, int64_t cells, float *out)
{
    const stencil *across = &r->along[0], *down = &r->along[1];
    const int64_t width = r->stage.input->size[0];
    float *row = memset(r->rows + omp_get_thread_num() * width, 0, (size_t)width * sizeof *row);
    for (int64_t tap = 0; tap < down->taps; tap++)
        add_row(r->layer + (down->first[y] + tap) * width, down->weights[y * down->taps + tap],
                r->fill, width, row);
    for (int64_t x = 0; x < cells; x++) {
        float sum = 0;
        for (int64_t tap = 0; tap < across->taps; tap++)
            sum += across->weights[x * across->taps + tap] * row[across->first[x] + tap];
        out[x] = sum;
    }
}

static vf_status read_resampled(vf_context *context, vf_image *image, int64_t z, void *slice)
{
    resampler *r = image->source;
    const int64_t first = r->along[2].first[z], *size = image->size;
    VF_TRY(vf_stage_hold(context, &r->stage, first, first + r->along[2].taps - 1));
#pragma omp parallel num_threads(r->threads)
    {
#pragma omp for
        for (int64_t y = 0; y < r->stage.input->size[1]; y++)
            resample_along_z(r, y, z);
#pragma omp for
        for (int64_t y = 0; y < size[1]; y++)
            resample_row(r, y, size[0], (float *)slice + y * size[0]);
    }
    return VF_OK;
}

/* One block holds the stencils' first voxels, and then every array of floats. */
static vf_status make_arrays(vf_context *context, const int64_t voxels[3], const int64_t cells[3],
                             resampler *r)
{
    const int64_t firsts = cells[0] + cells[1] + cells[2];
    int64_t floats = (voxels[1] + r->threads) * voxels[0], *next_first = NULL;
    for (int axis = 0; axis < 3; axis++)
        floats += cells[axis] * r->along[axis].taps;
    VF_TRY(VF_ALLOCATE(context, next_first, (uint64_t)(firsts + floats / 2 + 1), "resampling"));
    r->stage.own = next_first;
    float *next = (float *)(next_first + firsts);
    for (int axis = 0; axis < 3; axis++) {
        r->along[axis].first = next_first;
        r->along[axis].weights = next;
        next_first += cells[axis];
        next += cells[axis] * r->along[axis].taps;
    }
    r->layer = next;
    r->rows = next + voxels[0] * voxels[1];
    return VF_OK;
}

vf_status vf_filter_resample(vf_context *context, const vf_resampling *resampling, vf_image **chain)
{
    const int64_t *voxels = (*chain)->size;
    VF_TRY(vf_stage_add(context, read_resampled, sizeof(resampler),
                        taps_of(resampling, 2, voxels[2]), chain));
    resampler *r = (*chain)->source;
    r->fill = resampling->fill;
    r->threads = context->threads;
    for (int axis = 0; axis < 3; axis++)
        r->along[axis].taps = taps_of(resampling, axis, voxels[axis]);
    VF_TRY(make_arrays(context, voxels, resampling->size, r));
    for (int axis = 0; axis < 3; axis++)
        find_weights(resampling, axis, voxels[axis], &r->along[axis]);
    memcpy((*chain)->size, resampling->size, sizeof resampling->size);
    return VF_OK;
}

/* Removes noise by the anisotropic diffusion of Perona and Malik (1990): values flow between
 * neighbours that differ by about the noise, and hardly at all across an edge. */
#include "image/filters/stage.h"

#include <float.h>
#include <string.h>

enum { SWEEPS = 6 };
/* Neighbours that differ by this many deviations of the noise have a quarter of the conductance. */
#define EDGE_DEVIATIONS 3.0
/* With six neighbours, no larger step is sure to make no new extremes. */
#define TIME_STEP (1.0F / 7)

typedef struct {
    vf_stage stage;
    float inverse_edge;
} sweep;

/* Nothing flows to or from a value that is not finite. */
static inline float inflow(float own, float other, float inverse_edge)
{
    const float difference = other - own, ratio = difference * inverse_edge;
    const float resistance = (1 + ratio * ratio) * (1 + ratio * ratio);
    const float flow = difference / resistance;
    return fabsf(difference) <= FLT_MAX ? flow : 0;
}

static void add_inflows(const float *own, const float *other, int64_t count, float inverse_edge,
                        float *restrict out)
{
#pragma omp simd
    for (int64_t x = 0; x < count; x++)
        out[x] += TIME_STEP * inflow(own[x], other[x], inverse_edge);
}

static vf_status read_swept(vf_context *context, vf_image *image, int64_t z, void *slice)
{
    sweep *s = image->source;
    const int64_t *size = image->size, width = size[0];
    VF_TRY(vf_stage_hold(context, &s->stage, z - 1, z + 1));
#pragma omp parallel for num_threads(context->threads)
    for (int64_t y = 0; y < size[1]; y++) {
        const float *own = vf_stage_slice(&s->stage, z) + y * width;
        float *out = (float *)slice + y * width;
        memcpy(out, own, (size_t)width * sizeof *out);
        add_inflows(own, own + 1, width - 1, s->inverse_edge, out);
        add_inflows(own + 1, own, width - 1, s->inverse_edge, out + 1);
        for (int64_t side = -1; side <= 1; side += 2) {
            if (y + side >= 0 && y + side < size[1])
                add_inflows(own, own + side * width, width, s->inverse_edge, out);
            if (z + side >= 0 && z + side < size[2])
                add_inflows(own, vf_stage_slice(&s->stage, z + side) + y * width, width,
                            s->inverse_edge, out);
        }
    }
    return VF_OK;
}

vf_status vf_filter_denoise(vf_context *context, double noise, vf_image **chain)
{
    for (int i = 0; i < SWEEPS && noise > 0; i++) {
        VF_TRY(vf_stage_add(context, read_swept, sizeof(sweep), 3, chain));
        ((sweep *)(*chain)->source)->inverse_edge = (float)(1 / (EDGE_DEVIATIONS * noise));
    }
    return VF_OK;
}

static vf_status read_differences(vf_context *context, vf_image *image, int64_t z, void *slice)
{
    vf_stage *stage = image->source;
    const int64_t count = image->size[0] * image->size[1];
    VF_TRY(vf_stage_hold(context, stage, z, z));
    const float *values = vf_stage_slice(stage, z);
#pragma omp parallel for num_threads(context->threads)
    for (int64_t i = 0; i < count; i++)
        ((float *)slice)[i] = i + 2 < count ? fabsf(values[i + 2] - values[i]) : NAN;
    return VF_OK;
}

vf_status vf_filter_differences(vf_context *context, vf_image **chain)
{
    return vf_stage_add(context, read_differences, sizeof(vf_stage), 1, chain);
}

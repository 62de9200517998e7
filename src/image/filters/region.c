/* The first filter of a chain: a box of a stored image, less what lies outside the sample. */
#include "base/memory.h"
#include "image/filters/filters.h"
#include "image/reading.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK = 256 };

typedef struct {
    vf_image *stored;
    vf_region_filter plan;
    float of_byte[UINT8_MAX + 1]; /* Only an image of one-byte voxels uses this table. */
} region;

static void mark(vf_voxel_type type, const vf_value_range *ranges, size_t range_count,
                 const double *values, int64_t count, float marker, float *out)
{
    for (size_t r = 0; r < range_count; r++) {
        const vf_value_range range = vf_range_as_stored(type, ranges[r]);
        for (int64_t i = 0; i < count; i++)
            out[i] = ((values[i] >= range.low) & (values[i] <= range.high)) ? marker : out[i];
    }
}

static void convert(const region *r, const void *voxels, int64_t first, int64_t count, float *out)
{
    const vf_voxel_type type = r->stored->type;
    const vf_sample_options *options = &r->plan.options;
    const vf_shown shown = r->plan.shown;
    double values[CHUNK];
    vf_voxels_widen(type, voxels, first, count, values);
    for (int64_t i = 0; i < count; i++) {
        const float value = fabs(values[i]) <= FLT_MAX ? (float)values[i] : INFINITY;
        out[i] = shown == VF_SHOWS_VALUES ? value : (float)(shown == VF_SHOWS_PHASES);
    }
    if (shown == VF_SHOWS_PHASES)
        mark(type, options->pore, options->pore_count, values, count, 0, out);
    mark(type, options->outside, options->outside_count, values, count, NAN, out);
}

static void convert_row(const region *r, const uint8_t *voxels, float *out)
{
    const int64_t count = r->plan.box.size[0];
    if (!voxels)
        memset(out, 0, (size_t)count * sizeof *out);
    else if (vf_voxel_bytes(r->stored->type) == 1)
        for (int64_t x = 0; x < count; x++)
            out[x] = r->of_byte[voxels[x]];
    else
        for (int64_t x = 0; x < count; x += CHUNK)
            convert(r, voxels, x, VF_MIN(CHUNK, count - x), out + x);
}

/* The squared distance from the cylinder's axis is a sum over the two other coordinates. */
static double squared_offset(const vf_region_filter *plan, int axis, int64_t at)
{
    const vf_cylinder *cylinder = &plan->options.cylinder;
    const int along = cylinder->axis - 'x';
    if (axis == along)
        return 0;
    const double offset =
        ((double)at + 0.5 - cylinder->centre[axis - (axis > along)]) * plan->aspect[axis];
    return offset * offset;
}

static void cut_row(const vf_region_filter *plan, int64_t y, int64_t z, float *out)
{
    const double radius = plan->options.cylinder.radius;
    const double room = radius * radius - squared_offset(plan, 1, y) - squared_offset(plan, 2, z);
    int64_t first = 0, last = plan->box.size[0] - 1;
    while (first <= last && squared_offset(plan, 0, plan->box.begin[0] + first) > room)
        out[first++] = NAN;
    while (first <= last && squared_offset(plan, 0, plan->box.begin[0] + last) > room)
        out[last--] = NAN;
}

static bool needs_voxels(const region *r)
{
    return r->plan.shown != VF_SHOWS_EXTENT || r->plan.options.outside_count > 0;
}

static vf_status read_slice(vf_context *context, vf_image *image, int64_t z, void *slice)
{
    const region *r = image->source;
    const vf_extent *box = &r->plan.box;
    uint8_t *voxels = NULL;
    vf_slice stored = {0};
    vf_status status = VF_OK;
    if (needs_voxels(r)) {
        VF_TRY(VF_ALLOCATE(context, voxels, vf_image_rectangle_bytes(r->stored, box),
                           "an image slice"));
        status =
            vf_image_read_rectangle(context, r->stored, box, box->begin[2] + z, voxels, &stored);
    }
    const int64_t rows = status == VF_OK ? box->size[1] : 0;
#pragma omp parallel for num_threads(context->threads)
    for (int64_t y = 0; y < rows; y++) {
        float *out = (float *)slice + y * box->size[0];
        convert_row(r, voxels ? vf_slice_row(&stored, y) : NULL, out);
        if (r->plan.options.cylinder.axis)
            cut_row(&r->plan, box->begin[1] + y, box->begin[2] + z, out);
    }
    free(voxels);
    return status;
}

static vf_status finish(vf_context *context, vf_image *image)
{
    const region *r = image->source;
    return needs_voxels(r) && r->stored->finish ? r->stored->finish(context, r->stored) : VF_OK;
}

vf_status vf_filter_region(vf_context *context, vf_image *image, const vf_region_filter *plan,
                           vf_image **chain)
{
    region *r = NULL;
    VF_TRY(vf_image_create(context, image->name, chain));
    VF_TRY(VF_ALLOCATE(context, r, 1, "a filter"));
    *r = (region){image, .plan = *plan};
    for (int byte = 0; byte <= UINT8_MAX && vf_voxel_bytes(image->type) == 1; byte++)
        convert(r, &(uint8_t){(uint8_t)byte}, 0, 1, &r->of_byte[byte]);
    vf_image *made = *chain;
    memcpy(made->size, plan->box.size, sizeof made->size);
    made->type = VF_FLOAT32;
    made->read_slice = read_slice;
    made->reads_in_parallel = image->reads_in_parallel;
    made->finish = finish;
    made->close = free;
    made->source = r;
    return VF_OK;
}

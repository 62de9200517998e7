/* Which values an image holds, and how much of each. */
#include "image/census.h"

#include "base/memory.h"
#include "base/text.h"
#include "image/part.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LISTED = 16, BINS = 8, CHUNK = 4096 };

/* Receives the image's values piece by piece, and returns false once it has seen enough. */
typedef bool (*visitor)(const double *values, int64_t count, void *state);

static vf_status visit_values(vf_context *context, vf_image *image, vf_extent slab, visitor visit,
                              void *state)
{
    const int64_t area = image->size[0] * image->size[1];
    char *slice = NULL;
    vf_status status = VF_ALLOCATE(context, slice, vf_image_slice_bytes(image), "an image slice");
    bool wanted = true;
    for (int64_t z = 0; z < slab.size[2] && wanted && status == VF_OK; z++) {
        status = vf_progress(context, -1, "counting values %d%%", (int)(100 * z / slab.size[2]));
        if (status == VF_OK)
            status = image->read_slice(context, image, slab.begin[2] + z, slice);
        for (int64_t first = 0; first < area && wanted && status == VF_OK; first += CHUNK) {
            double values[CHUNK];
            vf_voxels_widen(image->type, slice, first, VF_MIN(CHUNK, area - first), values);
            wanted = visit(values, VF_MIN(CHUNK, area - first), state);
        }
    }
    free(slice);
    return status;
}

typedef struct {
    double value[MAX_LISTED]; /* in order */
    uint64_t voxels[MAX_LISTED];
    size_t listed;
    bool too_many, fractions;
    uint64_t not_finite;
    double low, high, bin_width;
    uint64_t binned[BINS];
} census;

static void count_value(census *c, double value, uint64_t voxels)
{
    if (!isfinite(value)) {
        c->not_finite += voxels;
        return;
    }
    c->low = VF_MIN(c->low, value);
    c->high = VF_MAX(c->high, value);
    c->fractions |= value != floor(value);
    size_t i = 0;
    while (!c->too_many && i < c->listed && c->value[i] < value)
        i++;
    if (i == c->listed || c->value[i] != value) {
        c->too_many |= c->listed == MAX_LISTED;
        if (c->too_many)
            return;
        memmove(c->value + i + 1, c->value + i, (c->listed - i) * sizeof *c->value);
        memmove(c->voxels + i + 1, c->voxels + i, (c->listed++ - i) * sizeof *c->voxels);
        c->value[i] = value;
        c->voxels[i] = 0;
    }
    c->voxels[i] += voxels;
}

static bool count_values(const double *values, int64_t count, void *state)
{
    for (int64_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && values[end] == values[first])
            end++;
        count_value(state, values[first], (uint64_t)(end - first));
    }
    return true;
}

static bool bin_values(const double *values, int64_t count, void *state)
{
    census *c = state;
    for (int64_t i = 0; i < count; i++)
        if (isfinite(values[i]))
            c->binned[(int)fmin((values[i] - c->low) / c->bin_width, BINS - 1)]++;
    return true;
}

vf_status vf_census_describe(vf_context *context, vf_image *image, char *text, size_t capacity)
{
    const double percent = 100 / vf_voxel_count(image->size);
    const vf_extent whole = vf_part_slab(image->size, 0, 1);
    census c = {.low = INFINITY, .high = -INFINITY};
    VF_TRY(visit_values(context, image, whole, count_values, &c));
    text[0] = '\0';
    if (c.too_many) {
        c.bin_width = c.fractions ? (c.high - c.low) / BINS : ceil((c.high - c.low + 1) / BINS);
        VF_TRY(visit_values(context, image, whole, bin_values, &c));
        vf_text_append(text, capacity, "grey values: ");
        for (int i = 0; i < BINS && c.low + i * c.bin_width <= c.high; i++)
            vf_text_append(text, capacity, "%s%.9g:%.9g (%.3g%%)", i ? ", " : "",
                           c.low + i * c.bin_width,
                           fmin(c.low + (i + 1) * c.bin_width - !c.fractions, c.high),
                           percent * (double)c.binned[i]);
    }
    for (size_t i = 0; i < c.listed && !c.too_many; i++) {
        const char *joint = i + 1 == c.listed ? " and " : ", ";
        vf_text_append(text, capacity, "%s%.*g (%.3g%%)", i ? joint : "",
                       image->type == VF_FLOAT32 ? 9 : 17, c.value[i],
                       percent * (double)c.voxels[i]);
    }
    if (c.not_finite)
        vf_text_append(text, capacity, "%sNaN or infinity (%.3g%%)", text[0] ? ", and " : "",
                       percent * (double)c.not_finite);
    return VF_OK;
}

typedef struct {
    vf_value_range range;
    bool found;
} search;

static bool look_for_range(const double *values, int64_t count, void *state)
{
    search *s = state;
    for (int64_t i = 0; i < count; i++)
        s->found |= values[i] >= s->range.low && values[i] <= s->range.high;
    return !s->found;
}

vf_status vf_census_find_absent(vf_context *context, vf_image *image, const vf_value_range *ranges,
                                size_t count, const vf_value_range **absent)
{
    const vf_world world = vf_world_of(context);
    const vf_extent slab = vf_part_slab(image->size, world.rank, world.ranks);
    *absent = NULL;
    for (size_t i = 0; i < count && !*absent; i++) {
        search s = {.range = vf_range_as_stored(image->type, ranges[i])};
        VF_TRY(visit_values(context, image, slab, look_for_range, &s));
        double found = s.found;
        VF_TRY(vf_comm_max(context, &found, 1));
        if (found == 0)
            *absent = &ranges[i];
    }
    return VF_OK;
}

/* Reads a region of an image as labels. */
#include "image/labels.h"

#include "image/census.h"

enum { CHUNK = 256 };

static vf_status check_disjoint(vf_context *context, const vf_image *image,
                                const vf_phase_values *first, const vf_phase_values *second)
{
    for (size_t i = 0; i < first->range_count; i++)
        for (size_t j = 0; j < second->range_count; j++) {
            const vf_value_range a = first->ranges[i], b = second->ranges[j];
            const vf_value_range both = vf_range_overlap(image->type, a, b);
            if (both.low <= both.high)
                return VF_FAIL(context, VF_BAD_INPUT,
                               "%s %s and %s %s both include %s; give each stored value to only "
                               "one of them (a range includes both its ends)",
                               first->option, vf_text_range(a).text, second->option,
                               vf_text_range(b).text, vf_text_range(both).text);
        }
    return VF_OK;
}

vf_status vf_phases_check(vf_context *context, const vf_image *image, const vf_phase_values *phases,
                          size_t count)
{
    if (count > VF_MAX_PHASES)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "%s makes %zu phases, and the limit is %d; join some of them into ranges",
                       phases[count - 1].option, count, VF_MAX_PHASES);
    for (const vf_phase_values *phase = phases; phase < phases + count; phase++) {
        if (phase->range_count == 0)
            return VF_FAIL(context, VF_BAD_INPUT,
                           "%s has no stored values; give one such as 1, or a range such as 0:99",
                           phase->option);
        VF_TRY(vf_ranges_check_order(context, phase->option, phase->ranges, phase->range_count));
        for (const vf_phase_values *earlier = phases; earlier < phase; earlier++)
            VF_TRY(check_disjoint(context, image, earlier, phase));
    }
    return VF_OK;
}

typedef struct {
    const vf_phase_values *phases;
    size_t phase_count;
    uint8_t label_of_byte[UINT8_MAX + 1]; /* Only an image of one-byte voxels uses this table. */
    const vf_volume *volume;
} labelling;

/* Labels those of `count` voxels that belong to a phase, and leaves the others as they are. */
static void compare_row(const labelling *l, vf_voxel_type type, const void *row, int64_t count,
                        uint8_t *labels)
{
    for (int64_t x = 0; x < count; x += CHUNK) {
        const int64_t length = VF_MIN(CHUNK, count - x);
        double values[CHUNK];
        vf_voxels_widen(type, row, x, length, values);
        for (size_t p = 0; p < l->phase_count; p++)
            for (size_t r = 0; r < l->phases[p].range_count; r++) {
                const vf_value_range range = vf_range_as_stored(type, l->phases[p].ranges[r]);
                for (int64_t i = 0; i < length; i++) {
                    const bool is_in = (values[i] >= range.low) & (values[i] <= range.high);
                    labels[x + i] |= (uint8_t)(is_in * (p + 1));
                }
            }
    }
}

static void look_up_row(const labelling *l, const uint8_t *row, int64_t count, uint8_t *labels)
{
    for (int64_t x = 0; x < count; x++)
        labels[x] = l->label_of_byte[row[x]];
}

static bool label_slice(const vf_slice *slice, void *state)
{
    const labelling *l = state;
#pragma omp parallel for num_threads(slice->threads)
    for (int64_t y = 0; y < slice->height; y++) {
        uint8_t *labels = l->volume->labels + (slice->z * slice->height + y) * slice->width;
        if (vf_voxel_bytes(slice->type) == 1)
            look_up_row(l, vf_slice_row(slice, y), slice->width, labels);
        else
            compare_row(l, slice->type, vf_slice_row(slice, y), slice->width, labels);
    }
    return true;
}

vf_status vf_phases_require_present(vf_context *context, vf_image *image, vf_extent region,
                                    const vf_phase_values *phases, size_t count)
{
    for (const vf_phase_values *phase = phases; phase < phases + count; phase++) {
        const vf_value_range *absent = NULL;
        VF_TRY(vf_census_find_absent(context, image, region, phase->ranges, phase->range_count,
                                     &absent));
        if (absent) {
            char complaint[192] = "";
            vf_text_append(complaint, sizeof complaint, "%s lists %s, which is not in %s",
                           phase->option, vf_text_range(*absent).text,
                           vf_census_place(image, region));
            return vf_census_refuse(context, image, region, complaint);
        }
    }
    return VF_OK;
}

/* A label in the region proves a phase of one range, so as a rule the image is read only once. */
static vf_status check_presence(vf_context *context, vf_image *image, vf_extent region,
                                const labelling *l)
{
    double voxels[UINT8_MAX + 1];
    VF_TRY(vf_volume_count_labels(context, l->volume, voxels));
    for (size_t p = 0; p < l->phase_count; p++)
        if (l->phases[p].range_count > 1 || voxels[p + 1] == 0)
            VF_TRY(vf_phases_require_present(context, image, region, &l->phases[p], 1));
    return VF_OK;
}

vf_status vf_labels_read(vf_context *context, vf_image *image, vf_extent region,
                         const vf_phase_values *phases, size_t count, vf_volume *volume)
{
    *volume = (vf_volume){0};
    VF_TRY(vf_phases_check(context, image, phases, count));
    VF_TRY(vf_volume_create(context, VF_VOLUME_LABELS, region.size, NULL, volume));
    labelling l = {.phases = phases, .phase_count = count, .volume = volume};
    for (int byte = 0; byte <= UINT8_MAX && vf_voxel_bytes(image->type) == 1; byte++)
        compare_row(&l, image->type, &(uint8_t){(uint8_t)byte}, 1, &l.label_of_byte[byte]);
    VF_TRY(vf_image_read_slab(context, image, region, label_slice, &l));
    return check_presence(context, image, region, &l);
}

/* Volumes of labels and grey values on one rank. test_ranks.c repeats the first two on several. */
#include "support/volumes.h"

static vf_context *context;

static void volumes_match_brute_force(void **state)
{
    check_volumes_of_every_format(context);
}

static void absent_and_huge_values_are_refused(void **state)
{
    check_refusals_of_volumes(context);
}

static vf_image *row_of(const void *voxels, vf_voxel_type type, int64_t length)
{
    vf_image *image = NULL;
    assert_ok(vf_image_wrap(context, voxels, type, (int64_t[]){length, 1, 1}, &image));
    return image;
}

static vf_extent all_of(const vf_image *image)
{
    return vf_part_slab(image->size, 0, 1);
}

static void phases_may_not_share_a_stored_value(void **state)
{
    static const struct {
        vf_voxel_type type;
        vf_value_range pore, micro;
        const char *message; /* It is NULL if the two are allowed. */
    } cases[] = {
        {VF_UINT8, {0, 100}, {100, 255}, "--pore 0:100 and --micro 100:255 both include 100;"},
        {VF_INT16, {-9, 9}, {-2.5, 3.5}, "both include -2:3;"},
        {VF_UINT8, {0, 100}, {101, 255}, NULL},
        {VF_UINT16, {0, 100.5}, {100.5, 255}, NULL},
        {VF_FLOAT32, {0, 100.5}, {100.5, 255}, "both include 100.5;"},
        {VF_FLOAT32, {0, 0.1}, {0.1 + 1e-12, 1}, "both include 0.1"},
        {VF_FLOAT64, {0, 0.1}, {0.1 + 1e-12, 1}, NULL},
        {VF_UINT8, {0, 0}, {9, 3}, "--micro 9:3 is empty; put the lower value first"},
        {VF_FLOAT32, {NAN, NAN}, {1, 1}, "--pore nan:nan is empty"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const vf_phase_values phases[] = {{"--pore", &cases[i].pore, 1},
                                          {"--micro", &cases[i].micro, 1}};
        vf_image *image = row_of(&(double){0}, cases[i].type, 1);
        const vf_status status = vf_phases_check(context, image, phases, 2);
        if (cases[i].message)
            check_all_refuse(context, status, cases[i].message);
        else
            assert_ok(status);
        vf_image_free(image);
    }
}

static void there_are_up_to_255_phases(void **state)
{
    uint16_t stored[256];
    vf_value_range ranges[256];
    vf_phase_values phases[256];
    for (int i = 0; i < 256; i++) {
        stored[i] = (uint16_t)(257 * i);
        ranges[i] = (vf_value_range){stored[i], stored[i]};
        phases[i] = (vf_phase_values){"--phase", &ranges[i], 1};
    }
    vf_image *image = row_of(stored, VF_UINT16, 256);
    vf_volume volume;
    assert_ok(vf_labels_read(context, image, all_of(image), phases, 255, &volume));
    for (int i = 0; i < 256; i++)
        assert_int_equal(volume.labels[i], i < 255 ? i + 1 : VF_UNLISTED);
    vf_volume_free(&volume);
    check_all_refuse(context, vf_labels_read(context, image, all_of(image), phases, 256, &volume),
                     "--phase makes 256 phases, and the limit is 255");
    phases[1].range_count = 0;
    check_all_refuse(context, vf_labels_read(context, image, all_of(image), phases, 2, &volume),
                     "--phase has no stored values");
    vf_volume_free(&volume);
    vf_image_free(image);
}

static void nan_stays_grey_and_belongs_to_no_phase(void **state)
{
    const float stored[] = {0.1F, NAN, -INFINITY};
    const vf_value_range ranges[] = {{0.1, 0.1}, {-INFINITY, 0}};
    vf_image *image = row_of(stored, VF_FLOAT32, 3);
    vf_volume grey, labels;
    vf_part selected;
    assert_ok(vf_grey_read(context, image, all_of(image), &grey));
    assert_memory_equal(grey.grey, stored, sizeof stored);
    assert_ok(vf_volume_select(context, &grey, ranges, 2, &selected));
    assert_int_equal(selected.mask.bits[0], 1 + 4);
    assert_ok(vf_labels_read(context, image, all_of(image), &(vf_phase_values){"--pore", ranges, 2},
                             1, &labels));
    assert_memory_equal(labels.labels, "\1\0\1", 3);
    vf_part_free(&selected);
    vf_volume_free(&grey);
    vf_volume_free(&labels);
    vf_image_free(image);
}

static void one_phase_has_the_fingerprint_of_its_mask(void **state)
{
    const sample scan = scan_make();
    const vf_value_range pore = {2, 5};
    const vf_crop crop = {{5, 1, 2}, {200, 4, 6}};
    vf_image *image = NULL;
    vf_extent region;
    vf_part pores;
    vf_volume labels;
    uint64_t of_mask = 0, of_labels = 0;
    assert_ok(vf_image_wrap(context, scan.voxels, VF_UINT8, scan.size, &image));
    assert_ok(vf_image_find_region(context, image, &crop, &region));
    assert_ok(vf_part_create(context, region.size, NULL, &pores));
    assert_ok(vf_selection_read(context, (vf_selection){image, &pore, 1, region}, &pores));
    assert_ok(vf_part_fingerprint(context, &pores, &of_mask));
    assert_ok(
        vf_labels_read(context, image, region, &(vf_phase_values){"--pore", &pore, 1}, 1, &labels));
    assert_ok(vf_volume_fingerprint(context, &labels, &of_labels));
    assert_int_equal(of_labels, of_mask);
    vf_volume_free(&labels);
    vf_part_free(&pores);
    vf_image_free(image);
    free(scan.voxels);
}

static vf_status (*read_stored_slice)(vf_context *, vf_image *, int64_t, void *);
static int times_read[SCAN_Z];

static vf_status count_read(vf_context *reader, vf_image *image, int64_t z, void *slice)
{
    times_read[z]++;
    return read_stored_slice(reader, image, z, slice);
}

static void only_the_slices_of_the_crop_are_read(void **state)
{
    const sample scan = scan_make();
    const vf_extent region = {{1, 1, 2}, {200, 3, 3}};
    const vf_phase_values phase = {"--pore", &(vf_value_range){0, 3}, 1};
    vf_image *image = NULL;
    vf_volume labels, grey;
    assert_ok(vf_image_wrap(context, scan.voxels, VF_UINT8, scan.size, &image));
    read_stored_slice = image->read_slice;
    image->read_slice = count_read;
    assert_ok(vf_labels_read(context, image, region, &phase, 1, &labels));
    assert_ok(vf_grey_read(context, image, region, &grey));
    assert_memory_equal(times_read, ((int[]){0, 0, 2, 2, 2, 0, 0}), sizeof times_read);
    vf_volume_free(&labels);
    vf_volume_free(&grey);
    vf_image_free(image);
    free(scan.voxels);
}

static void a_volume_that_does_not_fit_its_use_is_refused(void **state)
{
    const int64_t size[] = {4, 3, 2};
    vf_part pores;
    vf_domain domain;
    vf_volume half, finer;
    void *values = NULL;
    assert_ok(vf_part_create(context, size, NULL, &pores));
    vf_mask_open(&pores.mask);
    assert_ok(vf_domain_build(context, &pores, &VF_BOX_PERIODIC, &domain));
    assert_ok(
        vf_volume_create(context, VF_VOLUME_GREY, size, &(vf_extent){.size = {4, 3, 1}}, &half));
    check_all_refuse(context, vf_cell_values_list(context, &domain, &half, &values),
                     "does not cover this rank's cells");
    check_all_refuse(context, vf_volume_fingerprint(context, &half, &(uint64_t){0}),
                     "the ranks hold 12 voxels of a volume of 4x3x2");
    assert_ok(vf_volume_refine(context, &half, 2, &finer));
    check_all_refuse(context, vf_cell_values_list(context, &domain, &finer, &values),
                     "the volume is 8x6x4 but the domain is 4x3x2");
    vf_volume_free(&finer);
    assert_int_equal(vf_volume_refine(context, &half, 1 << 24, &finer), VF_NO_MEMORY);
    assert_contains(vf_context_message(context), "the refined sample has the size");
    vf_volume_free(&finer);
    vf_volume_free(&half);
    vf_domain_free(&domain);
    vf_part_free(&pores);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(volumes_match_brute_force),
        cmocka_unit_test(absent_and_huge_values_are_refused),
        cmocka_unit_test(phases_may_not_share_a_stored_value),
        cmocka_unit_test(there_are_up_to_255_phases),
        cmocka_unit_test(nan_stays_grey_and_belongs_to_no_phase),
        cmocka_unit_test(one_phase_has_the_fingerprint_of_its_mask),
        cmocka_unit_test(only_the_slices_of_the_crop_are_read),
        cmocka_unit_test(a_volume_that_does_not_fit_its_use_is_refused),
    };
    context = vf_context_create();
    const int failures = cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
    vf_context_free(context);
    return failures;
}

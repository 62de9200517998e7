/* The C API's promises: growing options, cancellation, units and voxel types. */
#include "support/support.h"

static const vf_value_range zero = {0, 0};

static vf_status solve_slit(vf_context *context, const vf_perm_options *options,
                            vf_perm_result **result)
{
    const sample s = sample_slit(4, 1);
    vf_image *image = NULL;
    assert_int_equal(vf_image_wrap(context, s.voxels, VF_UINT8, s.size, &image), VF_OK);
    const vf_status status = vf_perm(context, image, options, result);
    vf_image_free(image);
    free(s.voxels);
    return status;
}

static void options_of_other_versions_are_understood(void **state)
{
    vf_context *context = vf_context_create();
    vf_perm_result *result = NULL;
    struct {
        vf_perm_options known;
        double future;
    } options = {OPTIONS(.pore = &zero, .pore_count = 1, .tolerance = -1), 0};
    options.known.struct_size = offsetof(vf_perm_options, tolerance); /* an older caller */
    assert_int_equal(solve_slit(context, &options.known, &result), VF_OK);
    assert_near(result->tolerance, 1e-3, 0);
    vf_perm_result_free(result);

    options.known.tolerance = 0;
    options.known.struct_size = sizeof options; /* a newer one */
    assert_int_equal(solve_slit(context, &options.known, &result), VF_OK);
    vf_perm_result_free(result);
    options.future = 1;
    assert_int_equal(solve_slit(context, &options.known, &result), VF_BAD_INPUT);
    assert_null(result);
    vf_context_free(context);
}

static bool cancel_after(const vf_event *event, void *user)
{
    int *events_left = user;
    return event->kind != VF_EVENT_PROGRESS || --*events_left > 0;
}

static void it_can_be_cancelled_at_any_stage(void **state)
{
    vf_context *context = vf_context_create();
    int with_result = 0;
    for (int events = 1; events < 10; events++) {
        int left = events;
        vf_perm_result *result = NULL;
        vf_context_set_listener(context, cancel_after, &left);
        assert_int_equal(solve_slit(context, &OPTIONS(.pore = &zero, .pore_count = 1), &result),
                         VF_CANCELLED);
        assert_int_equal(left, 0);
        with_result += result && !result->axis[0]->converged;
        vf_perm_result_free(result);
    }
    assert_in_range(with_result, 1, 8);
    vf_context_free(context);
}

static void lengths_are_read_or_refused_by_name(void **state)
{
    static const char *const same[] = {"5.345um",   "5.345 \u00b5m", "5.345\u03bcm",
                                       "5.345e-6m", "5345nm",        "0.005345 mm"};
    static const char *const refused[][2] = {{"5.345", "no unit"}, {"5,345um", "comma"},
                                             {"5in", "'in'"},      {"-1um", "positive"},
                                             {"nanm", "positive"}, {"", "positive"}};
    vf_context *context = vf_context_create();
    double metres = 0;
    for (size_t i = 0; i < COUNT(same); i++) {
        assert_int_equal(vf_length_parse(context, same[i], &metres), VF_OK);
        assert_near(metres, 5.345e-6, 1e-15);
    }
    for (size_t i = 0; i < COUNT(refused); i++) {
        assert_int_equal(vf_length_parse(context, refused[i][0], &metres), VF_BAD_INPUT);
        assert_contains(vf_context_message(context), refused[i][1]);
    }
    vf_context_free(context);
}

static void a_float_label_is_found_as_it_was_typed(void **state)
{
    const float voxels[] = {0.1F, 0.1F, 0.2F, NAN};
    vf_context *context = vf_context_create();
    vf_image *image = NULL;
    vf_perm_result *result = NULL;
    assert_int_equal(vf_image_wrap(context, voxels, VF_FLOAT32, (int64_t[]){2, 2, 1}, &image),
                     VF_OK);
    assert_int_equal(vf_perm(context, image,
                             &OPTIONS(.pore = &(vf_value_range){0.1, 0.1}, .pore_count = 1),
                             &result),
                     VF_OK);
    assert_near(result->porosity, 0.5, 0);
    vf_perm_result_free(result);
    assert_int_equal(vf_perm(context, image, NULL, &result), VF_BAD_INPUT);
    assert_contains(vf_context_message(context), "NaN or infinity (25%)");
    vf_image_free(image);
    vf_context_free(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_of_other_versions_are_understood),
        cmocka_unit_test(it_can_be_cancelled_at_any_stage),
        cmocka_unit_test(lengths_are_read_or_refused_by_name),
        cmocka_unit_test(a_float_label_is_found_as_it_was_typed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

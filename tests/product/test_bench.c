/* voxflow bench: that its figures are consistent. How large they are is for benchmarks to say. */
#include "support/support.h"

#define BENCH "voxflow bench --json --seconds 0.01 "

static void share_of_limit_follows_its_definition(void **state)
{
    outcome run = shell(BENCH "--backend cpu,reference --case pack --size 64");
    assert_string_equal(json_string_value(json_at(run, "results.0.case")), "pack");
    assert_string_equal(json_string_value(json_at(run, "results.1.backend")), "reference");
    assert_near(number_at(run, "results.0.cells"), 0.2 * 64 * 64 * 64, 0.05);
    const double ceiling = number_at(run, "results.0.ceiling_gbs");
    assert_near(number_at(run, "results.1.ceiling_gbs"), ceiling, 0);
    assert_true(ceiling >= number_at(run, "results.0.even_mflups") * 0.152 * (1 - 1e-12));
    assert_near(number_at(run, "results.0.share_of_limit"),
                number_at(run, "results.0.mflups") * 0.152 / ceiling, 1e-12);

    run = shell(BENCH "--backend cpu --case open --size 16 --precision f64");
    assert_string_equal(json_string_value(json_at(run, "results.0.precision")), "f64");
    assert_near(number_at(run, "results.0.cells"), 4096, 0);
    assert_near(number_at(run, "results.0.share_of_limit"),
                number_at(run, "results.0.mflups") * 0.304 /
                    number_at(run, "results.0.ceiling_gbs"),
                1e-12);
}

static void an_image_is_a_case(void **state)
{
    const outcome run = shell(BENCH "--backend cpu --case %s", file_of_sample(sample_slit(8, 8)));
    assert_near(number_at(run, "results.0.cells"), 640, 0);
}

static void bad_cases_are_refused(void **state)
{
    check_refusal(BENCH "--case pak", 2, "cannot open pak");
    check_refusal(BENCH "--size 8", 2, "--size must be 28 or more");
    check_refusal(BENCH "--size 40x40x50", 2, "is a cube");
    check_refusal(BENCH "--case open --size 20000", 4, "would fit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(share_of_limit_follows_its_definition),
        cmocka_unit_test(an_image_is_a_case),
        cmocka_unit_test(bad_cases_are_refused),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}

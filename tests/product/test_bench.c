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

static void the_report_is_one_self_contained_page(void **state)
{
    file_of_sample(sample_slit(8, 8));
    outcome run =
        shell("mv sample.raw '<b>&.raw'; " BENCH "--backend cpu --case '<b>&.raw' --size 8x16x8 "
              "--pore 0 --out new/folder >printed && cmp printed new/folder/bench.json && "
              "cat new/folder/bench.html");
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "&#60;b&#62;&#38;.raw");
    assert_contains(run.out, "640 fluid cells");
    assert_contains(run.out, "<h2>Roofline</h2>");
    assert_true(!strstr(run.out, "src=") && !strstr(run.out, "href=") && !strstr(run.out, "url(") &&
                !strstr(run.out, "<script") && !strstr(run.out, "nan"));

    run = shell(BENCH "--backend cpu --size 64 --sweep size --precision all --out new");
    static const int sides[] = {32, 48, 64, 32, 48, 64};
    assert_int_equal(json_array_size(json_at(run, "size_sweep")), COUNT(sides));
    for (size_t i = 0; i < COUNT(sides); i++) {
        const outcome row = {.json = json_array_get(json_at(run, "size_sweep"), i)};
        assert_near(number_at(row, "size.0"), sides[i], 0);
    }
    assert_string_equal(json_string_value(json_at(run, "results.1.precision")), "f64");
    assert_true(json_is_null(json_at(run, "results.0.ratio_to_cuda")));
    assert_contains(shell("cat new/bench.html").out, "<h2>Problem size</h2>");
}

static void two_fluids_are_timed_in_the_same_pack(void **state)
{
    const double cells = number_at(shell(BENCH "--backend cpu --size 40"), "results.0.cells");
    const outcome run = shell(BENCH "--backend cpu,reference --size 40 --two-fluids --out two");
    assert_true(json_is_true(json_at(run, "results.1.two_fluids")));
    assert_near(number_at(run, "results.0.cells"), cells, 0);
    assert_true(number_at(run, "results.0.mflups") > 0);
    assert_true(json_is_null(json_at(run, "results.0.gflops")));
    assert_contains(shell("cat two/bench.html").out, "two-fluid");
    check_refusal(BENCH "--two-fluids --halo", 2, "--two-fluids goes with none of");
}

static void bad_cases_are_refused(void **state)
{
    check_refusal(BENCH "--case pak", 2, "cannot open pak");
    check_refusal(": >file; " BENCH "--out file/below", 2, "cannot write file/below");
    check_refusal(BENCH "--size 8", 2, "--size must be 28 or more");
    check_refusal(BENCH "--case open --size 20000", 4, "would fit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(share_of_limit_follows_its_definition),
        cmocka_unit_test(the_report_is_one_self_contained_page),
        cmocka_unit_test(two_fluids_are_timed_in_the_same_pack),
        cmocka_unit_test(bad_cases_are_refused),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}

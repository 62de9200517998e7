/* The commands on each back end that can run without a GPU: OpenCL on PoCL, OpenACC on the host,
 * Vulkan on lavapipe. */
#include "support/support.h"

static const char *const backends[] = {
    "cpu",
#ifdef MODEST_OPENCL
    "opencl",
#endif
#ifdef HAS_OPENACC
    "openacc",
#endif
#ifdef MODEST_VULKAN
    "vulkan",
#endif
};

/* Vulkan's validation layers are on, and would write to standard output. */
static void the_selftest_passes_on_every_device(void **state)
{
    const outcome run = shell("voxflow selftest --json");
    if (run.status != 0 || run.out[0] != '{')
        fail_msg("%s%s", run.out, run.err);
    assert_true(json_is_true(json_at(run, "passed")));
    assert_contains(run.out, "\"reference\"");
    assert_contains(run.out, "portable vectors");
    for (size_t i = 0; i < COUNT(backends); i++)
        assert_contains(run.out, backends[i]);
}

/* The reference has one device, whichever is tested against it. */
static void the_selftest_takes_a_second_device(void **state)
{
    if (!strstr(shell("voxflow devices").out, "AVX2"))
        skip();
    assert_true(
        json_is_true(json_at(shell("voxflow selftest --json --backend cpu --device 1"), "passed")));
}

static void each_gives_the_same_k(void **state)
{
    const char *sponge = file_of_sample(sample_random(14, 9, 8, 0.7, 2));
    const char *solve = "voxflow perm --json --axis x --sides slip --device host";
    const double k =
        number_at(shell("%s %s --backend reference", solve, sponge), "axes.x.k_voxel2");
    for (size_t i = 0; i < COUNT(backends); i++) {
        const outcome run = shell("%s %s --backend %s", solve, sponge, backends[i]);
        assert_string_equal(json_string_value(json_at(run, "backend")), backends[i]);
        assert_near(number_at(run, "axes.x.k_voxel2"), k, 1e-5);
    }
}

static outcome row_of_test(outcome run, const char *test)
{
    const json_t *rows = json_at(run, "results");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const outcome row = {.json = json_array_get(rows, i)};
        if (strcmp(json_string_value(json_at(row, "test")), test) == 0)
            return row;
    }
    fail_msg("no test %s", test);
    return run;
}

/* The program checks each kernel's results itself, and fails if they are wrong. */
static void peak_reports_every_test(void **state)
{
    static const char *const tests[] = {"fma_f32",        "fma_f64",        "imad_lo",
                                        "imad_hi",        "imad_wide",      "bandwidth_inplace",
                                        "host_to_device", "device_to_host", "launch_latency"};
    for (size_t i = 0; i < COUNT(backends); i++) {
        const outcome run =
            shell("voxflow peak --json --seconds 0.001 --backend %s --device host", backends[i]);
        assert_int_equal(run.status, 0);
        for (size_t t = 0; t < COUNT(tests); t++)
            assert_true(number_at(row_of_test(run, tests[t]), "value") > 0);
        assert_near(number_at(row_of_test(run, "imad_lo_to_fma_f32"), "value"),
                    number_at(row_of_test(run, "imad_lo"), "value") /
                        number_at(row_of_test(run, "fma_f32"), "value"),
                    1e-12);
        assert_contains(run.out, "\"pinned\"");
        assert_contains(run.out, "\"pageable\"");
    }
}

static void all_means_every_tuned_back_end(void **state)
{
    const outcome run =
        shell("voxflow bench --json --backend all --device host --size 32 --seconds 0.01");
    assert_int_equal(json_array_size(json_at(run, "results")), COUNT(backends));
    for (size_t i = 0; i < COUNT(backends); i++)
        assert_contains(run.out, backends[i]);
}

static void devices_are_described(void **state)
{
    for (size_t i = 0; i < COUNT(backends); i++) {
        const outcome run = shell("voxflow devices --json --backend %s", backends[i]);
        assert_true(strcmp(backends[i], "vulkan") == 0 || /* which does not tell */
                    number_at(run, "devices.0.compute_units") >= 1);
        assert_true(number_at(run, "devices.0.simd_width") >= 1);
        assert_true(number_at(run, "devices.0.memory_bytes") > 1e8);
        assert_true(json_is_boolean(json_at(run, "devices.0.f64")));
    }
    const outcome one = shell("voxflow devices --json --backend cpu --device 0");
    assert_int_equal(json_array_size(json_at(one, "devices")), 1);
    check_refusal("voxflow devices --backend cpu --device 9", 2, "--device is 9");
}

#ifdef HAS_OPENACC
static void openacc_never_takes_the_host_unasked(void **state)
{
    check_refusal("CUDA_VISIBLE_DEVICES= voxflow bench --backend openacc", 4, "--device host");
    check_refusal("CUDA_VISIBLE_DEVICES= voxflow selftest --backend openacc", 4, "--device host");
}

/* The steps that tuning takes must leave no trace in the flow. */
static double k_when_tuned(const char *environment, const char *flags)
{
    return number_at(shell("%s voxflow perm sample.raw --size 40x32x32 --pore 0 --axis x --json "
                           "--max-steps 4 --backend openacc --device host %s",
                           environment, flags),
                     "axes.x.k_voxel2");
}

static void the_tuner_caches_and_survives_its_cache(void **state)
{
    const char *here = "XDG_CACHE_HOME=$PWD/cache";
    file_of_sample(sample_random(40, 32, 32, 0.9, 1));
    const double k = k_when_tuned(here, "--no-tune");
    assert_int_equal(shell("test -e cache").status, 1);
    assert_near(k_when_tuned(here, ""), k, 0);
    assert_string_equal(
        shell("grep -h ': block [0-9]* repeat [0-9]*$' cache/voxflow/* | wc -l").out, "2\n");

    shell("touch -d 2001-01-01 cache/voxflow/*");
    assert_near(k_when_tuned(here, ""), k, 0);
    assert_string_equal(shell("find cache -type f -newermt 2002-01-01").out, "");

    static const char *const damages[] = {
        "sed -i 's/block [0-9]*/block 99999/' cache/voxflow/*",
        "for f in cache/voxflow/*; do head -c 5000 /dev/urandom >$f; done",
        "for f in cache/voxflow/*; do rm $f; mkfifo $f; done", "rm -r cache; echo file >cache"};
    for (size_t i = 0; i < COUNT(damages); i++) {
        assert_int_equal(shell("%s", damages[i]).status, 0);
        assert_near(k_when_tuned(here, ""), k, 0);
    }
    assert_near(k_when_tuned("env -u XDG_CACHE_HOME -u HOME", ""), k, 0);
}

static void the_launch_sweep_holds_the_tuned_setting(void **state)
{
    const outcome run = shell("voxflow bench --json --backend openacc --device host --size 32 "
                              "--sweep launch --seconds 0.01 --out sweep");
    assert_int_equal(json_array_size(json_at(run, "launch_sweep")), 12);
    assert_true(
        json_equal(json_at(run, "launch_sweep.0.launch"), json_at(run, "results.0.odd_launch")));
    assert_true(number_at(run, "results.0.share_of_best_launch") <= 1);
    assert_contains(shell("cat sweep/bench.html").out, "<h2>Launch settings</h2>");
}
#endif

#ifdef MODEST_OPENCL
#define MODEST                                                                                     \
    "ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 LD_PRELOAD='" MODEST_OPENCL "' voxflow "

static void a_modest_opencl_device_works_within_its_limits(void **state)
{
    const outcome run = shell(MODEST "selftest --json --backend opencl --device host");
    assert_true(json_is_true(json_at(run, "passed")));
    assert_null(strstr(run.out, "f64"));

    /* 2.4 MB of populations, in buffers of at most 1 MB. */
    const char *solve = "perm --json --axis x --max-steps 20 --device host";
    const char *sponge = file_of_sample(sample_random(36, 32, 30, 0.9, 1));
    const double k = number_at(shell("voxflow %s %s", solve, sponge), "axes.x.k_voxel2");
    assert_near(number_at(shell(MODEST "%s %s --backend opencl", solve, sponge), "axes.x.k_voxel2"),
                k, 1e-5);
    check_refusal(MODEST "bench --backend opencl --device host --case open --size 56", 4,
                  "would fit");
    char flood[400];
    snprintf(flood, sizeof flood,
             MODEST "flood %s --voxel 1um --resample 2 --backend opencl --device host", sponge);
    check_refusal(flood, 4, "within its limit on a buffer");
    file_of_sample(sample_slit(4, 4));
    check_refusal(
        MODEST
        "perm sample.raw --size 4x16x4 --pore 0 --backend opencl --device host --precision f64",
        4, "has no f64");
}

static void opencl_without_a_driver_says_so(void **state)
{
    check_refusal("mkdir none; OCL_ICD_VENDORS=$PWD/none voxflow peak --backend opencl", 4,
                  "no OpenCL driver is installed");
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_selftest_passes_on_every_device),
        cmocka_unit_test(the_selftest_takes_a_second_device),
        cmocka_unit_test(each_gives_the_same_k),
        cmocka_unit_test(peak_reports_every_test),
        cmocka_unit_test(all_means_every_tuned_back_end),
        cmocka_unit_test(devices_are_described),
#ifdef HAS_OPENACC
        cmocka_unit_test(openacc_never_takes_the_host_unasked),
        cmocka_unit_test(the_tuner_caches_and_survives_its_cache),
        cmocka_unit_test(the_launch_sweep_holds_the_tuned_setting),
#endif
#ifdef MODEST_OPENCL
        cmocka_unit_test(a_modest_opencl_device_works_within_its_limits),
        cmocka_unit_test(opencl_without_a_driver_says_so),
#endif
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}

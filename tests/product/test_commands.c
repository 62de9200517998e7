/* The program as a whole, and its commands other than perm. */
#include "kernels/list.h"
#include "support/support.h"

static void help_and_usage_go_to_the_right_streams(void **state)
{
    static const char *const commands[] = {"perm", "generate", "bench",
                                           "peak", "devices",  "selftest"};
    for (size_t i = 0; i < COUNT(commands); i++) {
        assert_contains(shell("voxflow --help").out, commands[i]);
        const outcome run = shell("voxflow %s --help", commands[i]);
        assert_int_equal(run.status, 0);
        assert_contains(run.out, "Examples:");
    }
    assert_contains(shell("voxflow --version").out, vf_version());
    check_refusal("voxflow", 2, "Usage:");
    check_refusal("voxflow prem", 2, "'prem' is not a command");
    check_refusal("voxflow perm", 2, "IMAGE is missing");
    check_refusal("voxflow devices >/dev/full", 4, "cannot write the results");
}

static void a_seed_gives_one_periodic_pack(void **state)
{
    const char *generate = "voxflow generate spheres --size 40x30x20 --radius 4 --porosity 0.4";
    const double porosity = number_at(shell("%s --seed 7 -o a.raw --json", generate), "porosity");
    assert_true(porosity <= 0.4 && porosity > 0.4 - 4.19 * 64 / 24000);
    assert_int_equal(shell("%s --seed 7 -o b.raw --threads 1 && cmp a.raw b.raw", generate).status,
                     0);
    assert_int_equal(shell("%s --seed 8 -o b.raw && cmp a.raw b.raw", generate).status, 1);
    const outcome run = shell("voxflow perm a.raw --size 40x30x20 --pore 0 --ends periodic --json "
                              "--max-steps 1");
    assert_near(number_at(run, "porosity"), porosity, 1e-14);
    assert_int_equal(json_array_size(json_at(run, "warnings")), 0);

    const outcome one =
        shell("voxflow generate spheres --size 64 --radius 20 --porosity 0.99 -o a.raw --json");
    assert_near(1 - number_at(one, "porosity"), 4 * M_PI / 3 * pow(20.0 / 64, 3), 3e-3);
}

static void generate_refuses_bad_requests_and_loses_nothing(void **state)
{
    check_refusal("voxflow generate cubes --size 40 -o a.raw", 2, "cannot generate 'cubes'");
    check_refusal("voxflow generate spheres --size 40", 2, "-o FILE.raw is missing");
    check_refusal("voxflow generate spheres --size 40 --porosity 20 -o a.raw", 2,
                  "--porosity is 20");
    check_refusal("voxflow generate spheres --size 40 --radius 21 -o a.raw", 2, "radius is 21");
    check_refusal("voxflow generate spheres --size 40 -o nowhere/a.raw", 2, "cannot write nowhere");
    check_refusal("voxflow generate spheres --size 100000 -o a.raw", 4, "not enough memory");
    check_refusal("voxflow generate spheres --size 40 -o /dev/full", 4, "No space left");
    check_refusal("mkdir d; echo old >d/a; ulimit -f 8; voxflow generate spheres --size 40 -o d/a",
                  4, "cannot write d/a");
    assert_string_equal(shell("cat d/*").out, "old\n");
}

static void a_missing_module_is_explained_and_never_replaced(void **state)
{
    assert_int_equal(shell("mkdir bare; from=$(dirname \"$(command -v voxflow)\");"
                           "cp \"$from\"/voxflow \"$from\"/libvoxflow.so* bare;"
                           "echo junk >voxflow-cuda.so")
                         .status,
                     0);
    check_refusal("bare/voxflow bench --backend cuda", 4, "is not beside the library");
    const outcome run = shell("bare/voxflow devices --json");
    assert_string_equal(json_string_value(json_at(run, "devices.0.backend")), "cuda");
    assert_contains(json_string_value(json_at(run, "devices.0.reason")), "the CUDA toolkit");
    assert_contains(json_string_value(json_at(run, "mpi_problem")), "build voxflow from source");
    assert_contains(shell("bare/voxflow devices").out, "MPI is not available");
    check_refusal("echo x >a.h5; bare/voxflow info a.h5", 2,
                  "libhdf5, which this voxflow was built without");
    assert_contains(shell("bare/voxflow perm %s", file_of_sample(sample_slit(4, 1))).err,
                    "solving on cpu");
    check_refusal("mv voxflow-cuda.so bare; bare/voxflow selftest --backend cuda", 4,
                  "cuda is not available");
}

/* The module is this build's own, with one digit of the hash of its kernels' lists changed. */
static void a_module_with_other_kernels_is_refused(void **state)
{
    if (shell("test -e \"$(dirname \"$(command -v voxflow)\")\"/voxflow-opencl.so").status != 0)
        skip();
    assert_int_equal(shell("mkdir other; from=$(dirname \"$(command -v voxflow)\");"
                           "cp \"$from\"/voxflow \"$from\"/libvoxflow.so* other;"
                           "sed 's/%s/_%s/' \"$from\"/voxflow-opencl.so >other/voxflow-opencl.so",
                           VF_KERNELS_HASH, &VF_KERNELS_HASH[1])
                         .status,
                     0);
    check_refusal("other/voxflow selftest --backend opencl", 4, "belongs to another version");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_usage_go_to_the_right_streams),
        cmocka_unit_test(a_seed_gives_one_periodic_pack),
        cmocka_unit_test(generate_refuses_bad_requests_and_loses_nothing),
        cmocka_unit_test(a_missing_module_is_explained_and_never_replaced),
        cmocka_unit_test(a_module_with_other_kernels_is_refused),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}

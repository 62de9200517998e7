/* When the warning about resolution comes, and what it says. The sizes that it gives are held to
 * smooth shapes in validation/test_resolution.c. */
#include "support/support.h"

/* The gap is a slit along x and z. The wall beside it is as thick as the rest of the box. */
static sample slit(int64_t gap, int64_t wall)
{
    const sample s = sample_filled(4, gap + wall, 2, 0);
    EACH_VOXEL(s, x, y, z)
        VOXEL(s, x, y, z) = y < wall / 2 || y >= wall / 2 + gap;
    return s;
}

static void check_only_warning(sample s, vf_perm_options options, const char *part)
{
    options.sides = VF_SIDES_SLIP;
    options.axes = options.axes ? options.axes : VF_AXIS_X | VF_AXIS_Z;
    vf_perm_result *result = sample_solve(s, options);
    assert_int_equal(result->warning_count, part != NULL);
    if (part)
        assert_contains(result->warnings[0], part);
    vf_perm_result_free(result);
}

static void it_comes_once_whatever_the_tolerance(void **state)
{
    static const double tolerances[] = {0.1, 1e-3, 1e-8};
    for (size_t i = 0; i < COUNT(tolerances); i++) {
        check_only_warning(
            slit(3, 12), OPTIONS(.tolerance = tolerances[i]),
            "throats are about 2.9 voxels wide, so expect a grid error in k of up to 15%");
        check_only_warning(slit(16, 12), OPTIONS(.tolerance = tolerances[i]), NULL);
    }
}

static void the_narrowest_axis_decides(void **state)
{
    const sample s = sample_filled(40, 40, 1, 1);
    EACH_VOXEL(s, x, y, z)
        VOXEL(s, x, y, z) = y >= 16 && (x < 30 || x >= 33);
    check_only_warning(s, OPTIONS(.axes = VF_AXIS_X | VF_AXIS_Y), "throats are about 3");
}

/* Square rods 2 voxels wide, some of which straddle the words of the mask. */
static void thin_solids_count_though_the_throats_are_wide(void **state)
{
    const sample s = sample_filled(160, 32, 1, 0);
    EACH_VOXEL(s, x, y, z)
        VOXEL(s, x, y, z) = x > 1 && x < 150 && (x + 1) % 32 < 2 && y / 2 == 8;
    check_only_warning(s, OPTIONS(.axes = VF_AXIS_X), "and the solid is about 1.9 thick");
}

/* A fin one voxel thick stands on each wall of a wide slit. */
static void films_count_though_throats_and_solid_are_wide(void **state)
{
    for (int64_t thickness = 1; thickness <= 2; thickness++) {
        const sample s = sample_filled(12, 100, 60, 0);
        EACH_VOXEL(s, x, y, z)
            VOXEL(s, x, y, z) = y < 30 || y >= 70 || (y < 34 && z >= 30 && z < 30 + thickness);
        check_only_warning(s, OPTIONS(.axes = VF_AXIS_X),
                           thickness == 1 ? "too thin to be seen whole" : NULL);
    }
}

static void refining_does_not_silence_it(void **state)
{
    check_only_warning(slit(16, 12), OPTIONS(.refine = 2), "--refine lowers k");
    check_only_warning(slit(5, 12), OPTIONS(.refine = 2), "grid error in k of up to 25%");
    check_only_warning(slit(7, 12), OPTIONS(.extrapolate = true), "up to 30% too low");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_comes_once_whatever_the_tolerance),
        cmocka_unit_test(the_narrowest_axis_decides),
        cmocka_unit_test(thin_solids_count_though_the_throats_are_wide),
        cmocka_unit_test(films_count_though_throats_and_solid_are_wide),
        cmocka_unit_test(refining_does_not_silence_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

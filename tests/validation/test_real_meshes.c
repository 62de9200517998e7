/* Meshes from other programs, against the volumes that docs/meshes.md lists. VOXFLOW_DATA names
 * their folder. */
#include "support/support.h"

enum { SKIPPED = 77 };

static outcome look_at(const char *name)
{
    return shell("voxflow info \"$VOXFLOW_DATA/meshes/%s\" --json", name);
}

static void volumes_are_met(void **state)
{
    static const struct {
        const char *name, *format;
        double volume;
        int wrong_normals;
    } rows[] = {{"unit_sphere.STL", "binary STL", 4.15274, 0},
                {"angle_block.STL", "binary STL", 1.14552, 0},
                {"bwb.stl", "ASCII STL", 1103.57, 154},
                {"HalfDonut.stl", "binary STL", 2.34315, 0}};
    for (size_t i = 0; i < COUNT(rows); i++) {
        const outcome run = look_at(rows[i].name);
        assert_string_equal(json_string_value(json_at(run, "format")), rows[i].format);
        assert_near(number_at(run, "volume"), rows[i].volume, 1e-5);
        assert_near(number_at(run, "voxelised_volume"), rows[i].volume, 0.02);
        assert_int_equal(number_at(run, "defects.open_edges"), 0);
        assert_int_equal(number_at(run, "defects.wrong_normals"), rows[i].wrong_normals);
    }
}

/* They span 6, so a side is 21⅓ cells and holds the centres of only 21. */
static void aligned_cubes_keep_their_faces(void **state)
{
    const outcome run = look_at("two_objects_mixed_case_names.stl");
    assert_int_equal(number_at(run, "parts"), 2);
    assert_near(number_at(run, "volume"), 2, 1e-12);
    assert_near(number_at(run, "voxelised_volume"), 2, 0.002);
}

static void mixed_winding_is_mended(void **state)
{
    const outcome run = look_at("multibody.stl");
    assert_int_equal(number_at(run, "parts"), 2);
    assert_true(number_at(run, "defects.flipped_faces") > 0 && number_at(run, "volume") > 0);
    assert_near(number_at(run, "voxelised_volume"), number_at(run, "volume"), 0.02);
}

int main(void)
{
    const char *given = getenv("VOXFLOW_DATA");
    if (!given || !*given) {
        puts("skipped: set VOXFLOW_DATA to the folder of real samples");
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(volumes_are_met),
                                       cmocka_unit_test(aligned_cubes_keep_their_faces),
                                       cmocka_unit_test(mixed_winding_is_mended)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}

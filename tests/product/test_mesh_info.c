/* voxflow info MESH */
#include "support/shapes.h"
#include "support/support.h"

#include <png.h>

static void write_brick(void)
{
    shape s = {0};
    shape_add_box(&s, POINT(-10, 0, 5), POINT(30, 20, 15));
    shape_flip(&s, 0, 1);
    s.count--;
    shape_write_binary(&s, "brick.STL");
}

static void size_and_defects_are_told(void **state)
{
    write_brick();
    outcome run = shell("voxflow info brick.STL");
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "brick.STL: 11 triangles in 1 part (binary STL)");
    assert_contains(run.out, "40          -10           30");
    assert_contains(run.out, "open edges                  3");
    run = shell("voxflow info --json brick.STL");
    assert_near(number_at(run, "low.0"), -10, 1e-14);
    assert_near(number_at(run, "high.2"), 15, 1e-14);
    assert_near(number_at(run, "volume"), 8000, 1e-14);
    assert_near(number_at(run, "voxelised_volume"), 8000, 1e-14);
    assert_near(number_at(run, "area"), 2400, 1e-14);
    assert_near(number_at(run, "frontal_area"), 200, 1e-3);
    assert_int_equal(number_at(run, "defects.flipped_faces"), 1);
    assert_int_equal(number_at(run, "defects.open_edges"), 3);
}

static void the_folder_gets_the_json_and_a_picture(void **state)
{
    write_brick();
    assert_int_equal(
        shell("voxflow info brick.STL --out a/b --json >j && cmp j a/b/info.json").status, 0);
    png_image png = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&png, "a/b/views.png"));
    png.format = PNG_FORMAT_GRAY;
    uint8_t *grey = calloc(png.height, png.width);
    assert_true(png_image_finish_read(&png, NULL, grey, 0, NULL));
    /* The views are squares at one scale, above their arrows. The hole shows the floor. */
    const size_t side = png.width / 3;
    double shaded[3] = {0};
    for (size_t pixel = 0; pixel < side * png.width; pixel++)
        shaded[pixel % png.width / side] += grey[pixel] < 255;
    free(grey);
    assert_near(shaded[1] / shaded[0], 2, 0.01);
    assert_near(shaded[2] / shaded[0], 4, 0.01);
}

static void mistakes_are_refused(void **state)
{
    write_brick();
    check_refusal("voxflow info --pore 0 brick.STL", 2, "--pore is for images");
    check_refusal("voxflow info brick.STL --endian=little", 2, "--endian is for images");
    check_refusal("voxflow info absent.obj", 2, "cannot open absent.obj");
    check_refusal("head -c 300 brick.STL >cut.stl; voxflow info cut.stl", 2, "cut short");
    check_refusal("voxflow info brick.STL --out brick.STL/look", 2, "cannot write");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(size_and_defects_are_told),
                                       cmocka_unit_test(the_folder_gets_the_json_and_a_picture),
                                       cmocka_unit_test(mistakes_are_refused)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}

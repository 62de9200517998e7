/* `voxflow tunnel`, on a small plate. */
#include "support/flows.h"
#include "support/shapes.h"

#define TUNNEL "voxflow tunnel " ON_ONE_CORE " "
/* A short run in a small tunnel. */
#define BRIEF                                                                                      \
    "--re 100 --cells 6 --set time.end=250 --set time.sample=10 --set 'domain.size=[300, 200, "    \
    "200]' --set "                                                                                 \
    "'domain.origin=[-100, -100, -100]' "

static void write_plate(const char *path, double x, double y, double z)
{
    shape s = {0};
    shape_add_box(&s, POINT(-x / 2, -y / 2, -z / 2), POINT(x / 2, y / 2, z / 2));
    shape_write_binary(&s, path);
}

static int make_plates(void **state)
{
    scratch_enter(state);
    write_plate("flat.stl", 100, 80, 4);
    write_plate("upright.stl", 100, 4, 80);
    return 0;
}

static void a_preview_sizes_a_mesh_in_millimetres(void **state)
{
    const outcome run =
        shell(TUNNEL "flat.stl --speed 72km/h --length 100mm --cells 50 --preview --out look");
    assert_int_equal(run.status, 0);
    assert_contains(run.err, "flat.stl: 12 triangles, 0.1 x 0.08 x 0.004 m\n");
    assert_contains(run.err, "outside the validated range");
    assert_near(number_at(run, "reynolds"), 20 * 0.1 / 1.516e-5, 1e-6);
    assert_near(number_at(run, "reference_area"), 320, 2e-3);
    assert_near(number_at(run, "solid_volume"), 32000, 0.02);
    assert_near(number_at(run, "blockage"),
                320 / (item_at(run, "size", 1) * item_at(run, "size", 2) * 4), 2e-3);
    assert_true(number_at(run, "blockage") < 0.015 && number_at(run, "steps") == 0);
    assert_true(json_is_null(json_at(run, "cd")) && json_is_null(json_at(run, "cl")));
    assert_int_equal(shell("cd look; ls report.html case.yaml views.png cells_xz.png").status, 0);
}

static void the_ground_lies_under_the_body(void **state)
{
    const outcome run = shell(
        TUNNEL "upright.stl --re 100 --up y --ground moving --clearance 10 --cells 20 --preview");
    assert_near(item_at(run, "origin", 1), -12, 1e-9);
    assert_contains(text_at(run, "case"), "y-: {type: wall, velocity: [1.0, 0.0, 0.0]}");
}

static void lift_follows_the_angles_whichever_way_is_up(void **state)
{
    outcome run = shell(TUNNEL "flat.stl --aoa 20 --yaw 25 --out up " BRIEF);
    const double cd = number_at(run, "cd"), cl = number_at(run, "cl"), cs = number_at(run, "cs");
    assert_true(cd > 0 && cl > 0.3 * cd && cs > 0.02 * cd); /* along the plate's normal */
    assert_true(number_at(run, "cd_uncertainty") >= 0);
    assert_near(number_at(run, "drag_N"), cd * 0.5 * 1.204 * number_at(run, "reference_area"),
                1e-6);
    assert_contains(run.err, "has not settled");

    run = shell(TUNNEL "upright.stl --aoa 20 --yaw 25 --up y " BRIEF);
    assert_near(number_at(run, "cd"), cd, 2e-3);
    assert_near(number_at(run, "cl"), cl, 2e-3);
    assert_near(number_at(run, "cs"), -cs, 2e-2);
    run = shell("cd /; voxflow run \"$OLDPWD/up/case.yaml\" " ON_ONE_CORE);
    assert_near(series_at(run, "body.cx", "mean"), cd, 1e-9);
}

static void what_is_unclear_is_refused(void **state)
{
    check_refusal(TUNNEL "flat.stl", 2, "give either --re, or --speed with --length");
    check_refusal(TUNNEL "flat.stl --re 9 --speed 1m/s", 2, "not both");
    check_refusal(TUNNEL "flat.stl --speed 20m/s", 2, "is 100 units long along x");
    check_refusal(TUNNEL "flat.stl --speed 20 --length 1m", 2, "has no unit");
    check_refusal(TUNNEL "flat.stl --re 9 --viscosity 1e-6m2/s", 2, "--viscosity needs --length");
    check_refusal(TUNNEL "flat.stl --re 9 --ground fixed --clearance -1", 2, "--clearance is -1");
    check_refusal("voxflow run flat.stl", 2, "is a mesh, not a case");
    check_refusal(TUNNEL "flat.stl --re 9 --clearance 1", 2, "needs --ground");
    check_refusal(TUNNEL "flat.stl --re 9 --cells 20000", 4, "use fewer cells");
    check_refusal(TUNNEL "gone.stl --re 9", 2, "gone.stl");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_preview_sizes_a_mesh_in_millimetres),
        cmocka_unit_test(the_ground_lies_under_the_body),
        cmocka_unit_test(lift_follows_the_angles_whichever_way_is_up),
        cmocka_unit_test(what_is_unclear_is_refused),
    };
    return cmocka_run_group_tests(tests, make_plates, scratch_leave);
}

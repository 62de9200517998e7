/* Two fluids against exact results, on the fastest device. docs/flood.md lists the errors, which
 * these tests print. VOXFLOW_LARGE adds the long runs. */
#include "support/rigs.h"

#define TENSION 0.05
#define AT_REST(viscosity) ((vf_fluid_settings){TENSION, .viscosities = {viscosity, viscosity}})

static vf_device device;

static void check(const char *name, double value, double exact, double tolerance)
{
    print_message("%s: %+.2f%%\n", name, 100 * (value / exact - 1));
    assert_near(value, exact, tolerance);
}

static double jump_of(vf_fluid_reading reading)
{
    return reading.pressures[1] - reading.pressures[0];
}

static uint8_t drop(double x, double y, double z, double radius)
{
    return x * x + y * y + z * z < radius * radius;
}

/* The radius is that of the drop's volume, less what the width of its interface adds to that. */
static void a_drop_has_laplaces_pressure_and_little_spurious_flow(void **state)
{
    const double viscosity = 0.15;
    mounted *m = mount(&device, (vf_rig){{38, 38, 38}, .has_periodic_sides = true}, 90, drop, 12.1,
                       AT_REST(viscosity));
    const vf_fluid_reading r = after(m, 3000);
    const double radius = cbrt(0.75 / M_PI * (1 - r.wetting_saturation) * m->fluids.sample_cells);
    print_message("radius %.2f, spurious flow %.2g\n", radius,
                  viscosity * r.largest_speed / TENSION);
    check("drop", jump_of(r), 2 * TENSION / radius, 0.02);
    assert_true(radius >= 12 && viscosity * r.largest_speed / TENSION < 5e-4);
    unmount(m);
}

static uint8_t slug(double x, double y, double z, double length)
{
    return fabs(x) < length / 2;
}

static double slit_pressure(int width, double degrees)
{
    mounted *m = mount(&device, (vf_rig){.size = {3 * width, width, 1}}, degrees, slug, 1.5 * width,
                       AT_REST(0.1));
    const double jump = jump_of(after(m, 300 * width));
    unmount(m);
    return jump * width / (2 * TENSION * cos(degrees * M_PI / 180));
}

static void a_slits_pressure_follows_the_contact_angle_and_converges(void **state)
{
    static const double angles[] = {30, 60, 120, 150};
    for (size_t i = 0; i < COUNT(angles); i++) {
        const double coarse = slit_pressure(20, angles[i]);
        print_message("%g degrees\n", angles[i]);
        check("  slit of 20", coarse, 1, 0.08);
        if (i == 0 || getenv("VOXFLOW_LARGE"))
            check("  slit of 40", slit_pressure(40, angles[i]), 1, 0.7 * fabs(coarse - 1));
    }
}

static uint8_t layer(double x, double y, double z, double thickness)
{
    return fabs(y) < thickness / 2;
}

static void layers_have_their_relative_permeabilities(void **state)
{
    enum { WIDTH = 100 };
    const double force = 1e-7, sw = 0.5, sn = 1 - sw;
    for (int power = -1; power <= 1; power++) {
        const double ratio = pow(10, power), wetting = ratio > 1 ? 0.1 : 1;
        const vf_fluid_settings settings = {TENSION, {wetting, ratio * wetting}, .force = force};
        mounted *m =
            mount(&device, (vf_rig){.size = {1, WIDTH, 1}}, 30, layer, sn * WIDTH, settings);
        const vf_fluid_reading r = after(m, 100000);
        const double single = force * pow(WIDTH, 3) / 12;
        print_message("M = %g\n", ratio);
        check("  krw", r.fluxes[0] * wetting / single, sw * sw * (3 - sw) / 2, 0.02);
        check("  krn", r.fluxes[1] * ratio * wetting / single,
              sn * (1.5 * ratio + sn * sn * (1 - 1.5 * ratio)), 0.02);
        unmount(m);
    }
}

/* A long slug rests at the pressure with which its fluid would enter the duct. */
static void a_slug_in_a_square_duct_has_the_entry_pressure_and_stays_at_rest(void **state)
{
    const double angle = M_PI / 6, viscosity = 0.05;
    const int64_t steps = getenv("VOXFLOW_LARGE") ? 300000 : 4000;
    mounted *m = mount(&device, (vf_rig){.size = {56, 12, 12}}, 30, slug, 32, AT_REST(viscosity));
    const vf_fluid_reading first = after(m, 0), settled = after(m, 8000), last = after(m, steps);
    check("duct of 12", jump_of(last) * 6 / TENSION,
          cos(angle) + sqrt(M_PI / 4 - angle + sin(angle) * cos(angle)), 0.07);
    assert_near(jump_of(last), jump_of(settled), 0.01);
    assert_true(last.largest_speed < 1.1 * settled.largest_speed);
    assert_true(fabs(last.fluxes[1]) * viscosity / TENSION < 1e-6 * m->fluids.sample_cells);
    for (int fluid = 0; fluid < 2; fluid++) {
        print_message("mass: %+.1e\n", last.masses[fluid] / first.masses[fluid] - 1);
        assert_near(last.masses[fluid], first.masses[fluid], 1e-4);
    }
    unmount(m);
}

/* The right half's walls are wetting, and the left half's neutral. One meniscus is in each. */
static uint8_t wick(double x, double y, double z, double width)
{
    if (2 * fabs(y) > width)
        return x > 0 ? VF_RIG_SOLID : VF_RIG_SOLID + 1;
    return x > 2 * width || x < -4 * width;
}

/* With equal viscosities the speed is constant. */
static void a_slit_imbibes_at_washburns_rate(void **state)
{
    enum { LENGTH = 600, WIDTH = 20, STEPS = 4000 };
    const double viscosity = 0.1;
    mounted *m = mount(&device, (vf_rig){.size = {LENGTH, WIDTH + 6, 1}}, 45, wick, WIDTH,
                       AT_REST(viscosity));
    after(m, STEPS);
    const vf_fluid_reading r = after(m, STEPS);
    check("imbibition", (r.fluxes[0] + r.fluxes[1]) / m->fluids.sample_cells,
          TENSION * WIDTH * cos(M_PI / 4) / (6 * viscosity * LENGTH), 0.1);
    unmount(m);
}

enum { THROAT = 12 };

/* A square throat opens, over its own width, into a square pore. */
static uint8_t constriction(double x, double y, double z, double pore)
{
    const double side = THROAT + (pore - THROAT) * fmin(fmax((x + 10) / THROAT, 0), 1);
    return 2 * fmax(fabs(y), fabs(z)) > side ? VF_RIG_SOLID : VF_RIG_WETTING;
}

/* Tells whether the middle of the throat turns wetting again after the other fluid has passed. */
static bool snaps_off(double pore)
{
    enum { LENGTH = 100 };
    const int64_t side = 2 * (int64_t)ceil(pore / 2);
    const double viscosity = 0.04, speed = 1e-3 * TENSION / viscosity;
    vf_fluid_settings settings = AT_REST(viscosity);
    settings.feed = VF_FEED_NON_WETTING;
    settings.inflow = speed * THROAT * THROAT;
    const vf_rig rig = {
        {LENGTH, side, side}, .ends = VF_RIG_OPEN, .reservoirs = {VF_RIG_NON_WETTING}};
    mounted *m = mount(&device, rig, 10, constriction, pore, settings);
    bool has_snapped = false;
    float axis[LENGTH];
    while (!has_snapped && after(m, 500).wetting_saturation > 0.5) {
        assert_ok(vf_fluids_gather(&m->fluids, (vf_extent){{0, side / 2, side / 2}, {LENGTH, 1, 1}},
                                   axis));
        for (int x = 1; x < LENGTH; x++)
            has_snapped |= axis[x - 1] < 0.5 && axis[x] >= 0.5;
    }
    unmount(m);
    return has_snapped;
}

static void a_thread_snaps_off_only_where_the_pore_is_much_wider_than_the_throat(void **state)
{
    if (!getenv("VOXFLOW_LARGE"))
        skip();
    assert_false(snaps_off(1.3 * THROAT));
    assert_true(snaps_off(3 * THROAT));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drop_has_laplaces_pressure_and_little_spurious_flow),
        cmocka_unit_test(a_slits_pressure_follows_the_contact_angle_and_converges),
        cmocka_unit_test(layers_have_their_relative_permeabilities),
        cmocka_unit_test(a_slug_in_a_square_duct_has_the_entry_pressure_and_stays_at_rest),
        cmocka_unit_test(a_slit_imbibes_at_washburns_rate),
        cmocka_unit_test(a_thread_snaps_off_only_where_the_pore_is_much_wider_than_the_throat),
    };
    vf_context *context = vf_context_create();
    vf_context_set_tuning(context, false);
    if (vf_device_open_chosen(context, VF_PRECISION_F32, &device) != VF_OK)
        return 1;
    cmocka_set_test_filter(argc > 1 ? argv[1] : NULL);
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    vf_device_close(&device);
    vf_context_free(context);
    return failed;
}

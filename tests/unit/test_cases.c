/* Case files: their keys, units, formulas, mistakes and settings. */
#include "base/arena.h"
#include "base/text.h"
#include "base/units.h"
#include "case/read.h"
#include "support/support.h"

#include <locale.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each is three lines. */
#define FLAT "domain: {size: [2, 1], cells: 8}\nfluid: {viscosity: 1}\ntime: {end: 1}\n"
#define SOLID "domain: {size: [2, 1, 1], cells: 8}\nfluid: {viscosity: 1}\ntime: {end: 1}\n"
#define SET(...) ((const char *const[]){__VA_ARGS__, NULL})
#define assert_same(value, expected) assert_near(value, expected, 1e-15)
#define assert_vector(v, x, y, z) assert_true((v)[0] == (x) && (v)[1] == (y) && (v)[2] == (z))

static vf_context *context;
static vf_case *latest;

/* The case lasts until the next is read. */
static vf_status try_case(const char *path, const char *text, const char *const *settings)
{
    vf_run_options options = VF_RUN_OPTIONS;
    options.case_path = path;
    options.case_text = text;
    options.settings = settings;
    while (settings && settings[options.setting_count])
        options.setting_count++;
    vf_case *earlier = latest;
    const vf_status status = vf_case_read(context, &options, NULL, &latest);
    vf_case_free(earlier);
    return status;
}

static const vf_case *case_of(const char *text, const char *const *settings)
{
    if (try_case(NULL, text, settings) != VF_OK)
        fail_msg("%s", context->message);
    return latest;
}

static void refuses(const char *text, const char *const *settings, const char *message)
{
    if (try_case(NULL, text, settings) != VF_BAD_INPUT || latest)
        fail_msg("no refusal with \"%s\"", message);
    assert_contains(context->message, message);
}

static const char channel[] =
    "name: Cylinder in a channel\n"
    "domain: {size: [2.2 m, 41cm], origin: [-1, 2], cell: 2.5 mm}\n"
    "fluid: {viscosity: 2 mPa.s, density: 0.5 g/cm3, acceleration: [0.1 m/s2, 3]}\n"
    "faces:\n"
    "  x-: {type: inlet, velocity: [0.2 m/s, y/2], profile: parabolic, ramp: 1 s}\n"
    "  x+: {type: outlet, pressure: -2 kPa, absorbing: 0, ramp: 3 s}\n"
    "  y-: slip\n"
    "  y+: {type: no-slip, velocity: [1 m/s, 0]}\n"
    "bodies:\n"
    "  - {name: post, cylinder: {center: [0.2, 0.3], radius: 0.05}, pivot: [1, 2]}\n"
    "  - box: {from: [0, 1], to: [2, 1], rotate: 90}\n"
    "    inside: fluid\n"
    "    walls: staircase\n"
    "    forces: false\n"
    "    velocity: [-y, x]\n"
    "initial: {velocity: [sin(x)*cos(y), 2], pressure: (cos(2*x) + cos(2*y))/4}\n"
    "reference: {speed: 0.2 m/s, length: 0.1 m, area: 4 cm}\n"
    "solver: {smagorinsky: 0.1, magic: 3/16, lattice_speed: 0.05, precision: f16}\n"
    "time: {end: 8 s, steady: 1e-5, sample: 10 ms, average_from: 5 s}\n"
    "probes: {front: [0.15, 0.2], back: [0.25, 0.2]}\n"
    "profiles:\n"
    "  middle: {from: [0.5, 0], to: [0.5, 1], points: 129}\n"
    "  front: {from: [0, 0], to: [0, 1]}\n"
    "output: {fields: end, frames: 0.1 s, mean_field: true}\n";

static void check_channel_faces_and_bodies(const vf_case *c)
{
    const double point[3] = {1, 3, 0};
    const vf_case_face *in = &c->faces[0][0], *out = &c->faces[0][1];
    assert_true(in->kind == VF_BOUNDARY_INLET && in->profile == VF_PROFILE_PARABOLIC &&
                in->ramp == 1);
    assert_true(in->velocity[0].constant == 0.2 && !in->velocity[0].steps && isnan(in->absorbing));
    assert_true(vf_formula_at(&in->velocity[1], point) == 1.5);
    assert_true(out->kind == VF_BOUNDARY_PRESSURE && out->pressure.constant == -2000);
    assert_true(out->absorbing == 0 && out->ramp == 3);
    assert_true(c->faces[1][0].kind == VF_BOUNDARY_SLIP && c->faces[1][1].kind == VF_BOUNDARY_WALL);
    assert_true(c->faces[1][1].velocity[0].constant == 1);
    assert_true(c->faces[2][0].kind == VF_BOUNDARY_PERIODIC &&
                c->faces[2][1].kind == VF_BOUNDARY_PERIODIC);

    assert_int_equal(c->body_count, 2);
    const vf_case_body *post = &c->bodies[0], *box = &c->bodies[1];
    assert_string_equal(post->name, "post");
    assert_true(post->kind == VF_BODY_CYLINDER && post->diameter == 0.1 && post->axis == 2);
    assert_true(post->has_pivot && !post->holds_fluid && !post->is_staircase &&
                !post->omits_forces);
    assert_vector(post->centre, 0.2, 0.3, 0);
    assert_vector(post->pivot, 1, 2, 0);
    assert_string_equal(box->name, "box");
    assert_true(!box->has_pivot && box->holds_fluid && box->is_staircase && box->omits_forces);
    assert_vector(box->low, 0, 1, 0);
    assert_vector(box->high, 2, 1, 0);
    assert_same(box->rotation[2], M_PI / 2);
    assert_true(vf_formula_at(&box->velocity[0], point) == -3);
}

static void check_channel(const vf_case *c)
{
    const double point[3] = {1, 3, 0};
    assert_string_equal(c->name, "Cylinder in a channel");
    assert_true(c->domain.is_flat && c->domain.cell == 0.0025 && c->domain.cells == 0);
    assert_vector(c->domain.size, 2.2, 0.41, 0);
    assert_vector(c->domain.origin, -1, 2, 0);
    assert_same(c->fluid.viscosity, 4e-6);
    assert_true(c->fluid.density == 500);
    const vf_formula *pull = c->fluid.acceleration;
    assert_true(pull[0].constant == 0.1 && pull[1].constant == 3 && pull[2].constant == 0);
    check_channel_faces_and_bodies(c);
    assert_same(vf_formula_at(&c->initial.velocity[0], point), sin(1) * cos(3));
    assert_same(vf_formula_at(&c->initial.pressure, point), (cos(2) + cos(6)) / 4);
    assert_true(c->reference.speed == 0.2 && c->reference.length == 0.1 &&
                c->reference.area == 0.04);
    assert_true(c->solver.collision == VF_COLLISION_AUTO &&
                c->solver.precision == VF_PRECISION_F16);
    assert_true(c->solver.smagorinsky == 0.1 && c->solver.magic == 0.1875 &&
                c->solver.lattice_speed == 0.05);
    assert_true(c->time.end == 8 && c->time.steady == 1e-5 && c->time.sample == 0.01 &&
                c->time.average_from == 5);
    assert_true(c->probe_count == 2 && c->profile_count == 2);
    assert_string_equal(c->probes[1].name, "back");
    assert_vector(c->probes[1].from, 0.25, 0.2, 0);
    assert_vector(c->profiles[0].to, 0.5, 1, 0);
    assert_true(c->profiles[0].points == 129 && c->profiles[1].points == 101);
    assert_true(isinf(c->output.fields) && c->output.frames == 0.1 && c->output.mean_field);
}

static void a_flat_case_and_its_text_give_every_value(void **state)
{
    const vf_case *c = case_of(channel, NULL);
    check_channel(c);
    assert_true(c->domain.line == 2 && c->faces[0][1].line == 6 && c->faces[2][0].line == 0);
    assert_true(c->bodies[1].line == 11 && c->probes[0].line == 20 && c->profiles[1].line == 23);
    assert_contains(c->text, "domain:\n  size: [2.2 m, 41cm]\n");
    check_channel(case_of(c->text, NULL));
}

static void what_is_left_out_has_its_default(void **state)
{
    const vf_case *c = case_of(SOLID "faces:\nbodies: []\noutput: {frames: none}\n", NULL);
    assert_string_equal(c->source, "the case");
    assert_true(!c->domain.is_flat && c->domain.cells == 8 && c->fluid.density == 1);
    assert_true(c->faces[2][1].kind == VF_BOUNDARY_WALL && c->body_count == 0);
    assert_true(isnan(c->solver.smagorinsky) && isnan(c->time.average_from) &&
                isnan(c->output.position));
    assert_true(c->solver.precision == VF_PRECISION_DEFAULT && c->output.normal == 2);
    assert_true(c->output.frames == 0 && c->output.fields == 0);
}

static void json_and_aliases_are_read(void **state)
{
    const vf_case *c = case_of(
        "{\"domain\":{\"size\":[1,2,\"3 cm\"],\"cells\":1e2},\n"
        "\t\"fluid\":{\"viscosity\":1e-06},\"time\":{\"end\":1,\"steady\":null},"
        "\"solver\":{\"collision\":\"regularized\"},\"output\":{\"plane\":\"y\",\"at\":-1}}",
        NULL);
    assert_vector(c->domain.size, 1, 2, 0.03);
    assert_true(c->domain.cells == 100 && c->solver.collision == VF_COLLISION_REGULARISED);
    assert_true(c->output.normal == 1 && c->output.position == -1);

    c = case_of(SOLID
                "bodies:\n- sphere: &ball {centre: [1, 2, 3], diameter: 1}\n"
                "- sphere: *ball\n- {name: sphere2, cylinder: {diameter: 5, <<: *ball, axis: x}}\n",
                SET("bodies.1.sphere.centre.0=7"));
    assert_vector(c->bodies[0].centre, 1, 2, 3);
    assert_vector(c->bodies[1].centre, 7, 2, 3);
    assert_vector(c->bodies[2].centre, 1, 2, 3);
    assert_true(c->bodies[2].diameter == 5 && c->bodies[2].axis == 0);
    assert_string_equal(c->bodies[0].name, "sphere");
    assert_string_equal(c->bodies[1].name, "sphere3");
}

static void paths_start_at_the_files_folder(void **state)
{
    static const char text[] =
        "fluid: {viscosity: 1}\ntime: {end: 1}\nbodies:\n"
        "- image: {file: rock.raw, pore: ['0:89', '100, 102', -1], voxel: 5 um, size: [4, 5, 6],\n"
        "          type: uint16, position: [1, 2, 3]}\n"
        "- mesh: {file: /parts/wing.stl, unit: in, rotate: [0, 1 rad, 0]}\n"
        "- mesh: flap.stl\n";
    assert_int_equal(mkdir("cases", 0700), 0);
    file_write("cases/core.v2.yaml", text, strlen(text));
    assert_int_equal(try_case("cases/core.v2.yaml", text, NULL), VF_BAD_INPUT);
    assert_contains(context->message, "path or its text, not both");
    assert_ok(try_case("cases/core.v2.yaml", NULL, NULL));
    const vf_case_body *image = &latest->bodies[0], *wing = image + 1, *flap = image + 2;
    assert_string_equal(image->path, "cases/rock.raw");
    assert_string_equal(image->file.type, "uint16");
    assert_vector(image->file.size, 4, 5, 6);
    assert_vector(image->position, 1, 2, 3);
    assert_true(image->file.struct_size == sizeof image->file && image->has_position &&
                image->sample.voxel_sides[2] == 5e-6);
    static const vf_value_range pore[] = {{0, 89}, {100, 100}, {102, 102}, {-1, -1}};
    assert_int_equal(image->sample.pore_count, COUNT(pore));
    assert_memory_equal(image->sample.pore, pore, sizeof pore);
    assert_string_equal(wing->path, "/parts/wing.stl");
    assert_true(wing->has_unit && wing->unit == 0.0254 && !wing->has_position);
    assert_vector(wing->rotation, 0, 1, 0);
    assert_true(!flap->has_unit && flap->unit == 1);

    char absolute[4096];
    assert_non_null(getcwd(absolute, sizeof absolute));
    vf_text_append(absolute, sizeof absolute, "/cases/flap.stl");
    const vf_case *again = case_of(latest->text, SET("bodies.2.mesh.unit=0.25 m"));
    assert_string_equal(again->name, "core.v2");
    assert_string_equal(again->bodies[2].path, absolute);
    assert_true(again->bodies[2].unit == 0.25);

    assert_ok(try_case("cases/core.v2.yaml", NULL, SET("bodies.2.mesh=here.stl")));
    assert_string_equal(latest->bodies[2].path, "here.stl");
    assert_int_equal(try_case("cases", NULL, NULL), VF_BAD_INPUT);
    assert_contains(context->message, "cannot read cases: ");
    assert_int_equal(try_case("absent.yaml", NULL, NULL), VF_BAD_INPUT);
    assert_contains(context->message, "cannot read absent.yaml: ");
}

static void files_from_other_editors_are_read(void **state)
{
    static const char marked[] =
        "\xef\xbb\xbf"
        "domain: {size: [2, 1], cells: 8}\r\n"
        "fluid: {viscosity: 1e\u22123\u00a0m\u00b2/s}\r\ntime: {end: 1}\r\n";
    file_write("marked.yaml", marked, strlen(marked));
    assert_ok(try_case("marked.yaml", NULL, NULL));
    assert_true(latest->fluid.viscosity == 1e-3);

    char wide[2 * sizeof channel] = "\xff\xfe";
    for (size_t i = 0; channel[i]; i++)
        wide[2 + 2 * i] = channel[i];
    file_write("wide.yaml", wide, sizeof wide);
    assert_ok(try_case("wide.yaml", NULL, NULL));
    check_channel(latest);

    static const char latin[] = FLAT "# 5 \xb5m\n";
    file_write("latin.yaml", latin, strlen(latin));
    assert_int_equal(try_case("latin.yaml", NULL, NULL), VF_BAD_INPUT);
    assert_contains(context->message, "latin.yaml, line 4: this is not UTF-8");
}

static void every_unit_has_its_size(void **state)
{
    static const struct {
        vf_quantity kind;
        const char *name;
        double size;
    } units[] = {{VF_LENGTH, "km", 1e3},
                 {VF_LENGTH, "in", 0.0254},
                 {VF_LENGTH, "ft", 0.3048},
                 {VF_LENGTH, "\u00b5m", 1e-6},
                 {VF_LENGTH, "metres", 1},
                 {VF_AREA, "m2", 1},
                 {VF_AREA, "cm^2", 1e-4},
                 {VF_AREA, "ft\u00b2", 0.09290304},
                 {VF_TIME, "s", 1},
                 {VF_TIME, "ms", 1e-3},
                 {VF_TIME, "\u03bcs", 1e-6},
                 {VF_TIME, "min", 60},
                 {VF_TIME, "h", 3600},
                 {VF_SPEED, "m/s", 1},
                 {VF_SPEED, "cm/s", 1e-2},
                 {VF_SPEED, "mm/s", 1e-3},
                 {VF_SPEED, "um/s", 1e-6},
                 {VF_SPEED, "km/h", 1000.0 / 3600},
                 {VF_SPEED, "ft/s", 0.3048},
                 {VF_SPEED, "mph", 1609.344 / 3600},
                 {VF_SPEED, "kn", 1852.0 / 3600},
                 {VF_ACCELERATION, "m/s\u00b2", 1},
                 {VF_ACCELERATION, "cm/s2", 1e-2},
                 {VF_ACCELERATION, "mm/s^2", 1e-3},
                 {VF_ACCELERATION, "um/s2", 1e-6},
                 {VF_ACCELERATION, "ft/s2", 0.3048},
                 {VF_DENSITY, "kg/m\u00b3", 1},
                 {VF_DENSITY, "g/cm^3", 1e3},
                 {VF_PRESSURE, "Pa", 1},
                 {VF_PRESSURE, "kPa", 1e3},
                 {VF_PRESSURE, "MPa", 1e6},
                 {VF_PRESSURE, "bar", 1e5},
                 {VF_PRESSURE, "mbar", 100},
                 {VF_ANGLE, "rad", 1},
                 {VF_ANGLE, "deg", M_PI / 180},
                 {VF_ANGLE, "\u00b0", M_PI / 180},
                 {VF_KINEMATIC_VISCOSITY, "m2/s", 1},
                 {VF_KINEMATIC_VISCOSITY, "cm2/s", 1e-4},
                 {VF_KINEMATIC_VISCOSITY, "mm^2/s", 1e-6},
                 {VF_KINEMATIC_VISCOSITY, "cSt", 1e-6},
                 {VF_DYNAMIC_VISCOSITY, "Pa\u00b7s", 1},
                 {VF_DYNAMIC_VISCOSITY, "cP", 1e-3}};
    for (size_t i = 0; i < COUNT(units); i++)
        for (vf_quantity kind = 0; kind < VF_QUANTITIES; kind++)
            if (kind == units[i].kind)
                assert_same(1 / vf_units_per_si(kind, units[i].name), units[i].size);
            else if (kind != VF_FLAT_FLOW_RATE || units[i].kind != VF_KINEMATIC_VISCOSITY)
                assert_true(vf_units_per_si(kind, units[i].name) == 0);
    assert_true(vf_units_per_metre("in", 2) == 0 && vf_units_per_si(VF_PRESSURE, "mPa") == 0);

    double value = 0;
    assert_ok(vf_speed_parse(context, "36 km/h", &value));
    assert_true(value == 10);
    assert_ok(vf_kinematic_viscosity_parse(context, "15mm\u00b2/s", &value));
    assert_true(value == 1.5e-5);
    assert_int_equal(vf_speed_parse(context, "3", &value), VF_BAD_INPUT);
    assert_contains(context->message, "'3' has no unit");
    assert_int_equal(vf_kinematic_viscosity_parse(context, "1 cP", &value), VF_BAD_INPUT);
    assert_int_equal(vf_length_parse(context, "1 in", &value), VF_BAD_INPUT);
    assert_same(case_of(FLAT, SET("time.end=2*pi min"))->time.end, 376.991118430775);
}

static void formulas_follow_the_usual_rules(void **state)
{
    const double x = 0.5, y = 2, z = -3;
    const struct {
        const char *text;
        double value;
    } good[] = {{"1 - 2 - 3", -4},
                {"8/y/2", 2},
                {"1 + y*3", 7},
                {"-y^2", -4},
                {"y^3^2", 512},
                {"y**-1*3", 1.5},
                {"2*-z", 6},
                {"+x - -1", 1.5},
                {"(1 + y)*(z - 1)", -12},
                {".5e1", 5},
                {"sin(x) + cos(y)*tan(z)", sin(x) + cos(y) * tan(z)},
                {"exp(x)/log(y)", exp(x) / log(y)},
                {"sqrt(abs(z)) - tanh(x)", sqrt(3) - tanh(x)},
                {"min(x, z) * max (1, y)", -6},
                {"atan2(y, z)", atan2(y, z)},
                {"\u22122 \u00d7 \u03c0 * y\u00b2", -8 * M_PI}};
    static const char *const bad[][2] = {{"", "ends where a number"},
                                         {"1 +", "ends where a number"},
                                         {"(x", "ends where ')'"},
                                         {"x)", "has ')' where an operator"},
                                         {"2 x", "has 'x' where an operator"},
                                         {"sin x", "where '('"},
                                         {"min(x)", "a second argument"},
                                         {"sin(x, y)", "where ')'"},
                                         {"w", "does not know 'w'"},
                                         {"nan", "does not know 'nan'"},
                                         {"0x10", "where a number"},
                                         {"x + 1/0", "is not finite"},
                                         {"1e999", "is not finite"},
                                         {"1,5", "has a comma"}};
    void *root = vf_arena_create(context, 1);
    vf_formula formula;
    for (size_t i = 0; i < COUNT(good); i++) {
        assert_ok(vf_formula_parse(context, root, good[i].text, &formula));
        assert_same(vf_formula_at(&formula, (double[]){x, y, z}), good[i].value);
    }
    for (size_t i = 0; i < COUNT(bad); i++) {
        assert_int_equal(vf_formula_parse(context, root, bad[i][0], &formula), VF_BAD_INPUT);
        assert_contains(context->message, bad[i][1]);
    }
    assert_ok(vf_formula_parse(context, root, "max(2, 3)*pi", &formula));
    assert_true(!formula.steps && formula.constant == 3 * M_PI);

    char tower[2048] = "x";
    for (int height = 2; height < 1000; height++) { /* each x waits on the stack */
        vf_text_append(tower, sizeof tower, "^x");
        if (vf_formula_parse(context, root, tower, &formula) == VF_OK)
            assert_true(height <= 32 && vf_formula_at(&formula, (double[]){1, 0, 0}) == 1);
        else
            assert_contains(context->message, height < 512 ? "nested more than 32" : "too long");
    }
    vf_arena_free(root);
}

static const char *const mistakes[][2] = {
    {"", "the case, line 1: the case is empty"},
    {"- 1", "line 1: the case is a list"},
    {FLAT "probes: {a: [1, 2}", "line 4: this is not valid YAML"},
    {FLAT "faces:\n\tx: slip", "line 5: this is not valid YAML"},
    {FLAT "faces:\n\tx: slip", "has a tab"},
    {"```yaml\n" FLAT "```", "remove the ``` lines"},
    {FLAT "faces:\n\u00a0\u00a0x: slip", "line 5: '\u00a0\u00a0x' has a no-break space"},
    {FLAT "---\n" FLAT, "line 4: a second document"},
    {FLAT "name: !include other", "line 4: a case has no use for the tag '!include'"},
    {FLAT "name: \"a\\0\"", "line 4: 'a...' has a NUL"},
    {FLAT "probes: &p {a: *p}", "line 4: *p refers to nothing"},
    {FLAT "probes: {<<: 1}", "line 4: << takes the alias of a map"},
    {FLAT "name: [[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]", "line 4: this is nested more than 16"},
    {"a: &a [1,1,1,1,1,1,1,1,1,1,1,1]\nb: &b [*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a,*a]\n"
     "c: &c [*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b,*b]\nd: [*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c,*c]",
     "too many values"},
    {FLAT "time: {end: 2}", "line 4: time is given twice"},
    {FLAT "sovler: {}", "line 4: the case has no key 'sovler'; did you mean 'solver'?"},
    {FLAT "reference:\n  mach: 1",
     "line 5: reference has no key 'mach'; it takes speed, length, area"},
    {FLAT "solver: {magic:1}", "put a space after the colon"},
    {FLAT "solver: trt", "line 4: solver is 'trt'; give keys with values"},
    {"fluid: {viscosity: 1}\ntime: {end: 1}", "line 1: the case lacks 'domain'"},
    {"\ndomain: {size: [1, 1]}", "line 2: domain lacks 'cell' or 'cells'"},
    {"domain: {size: [1, 1], cell: 1, cells: 1}", "line 1: domain has both 'cell' and 'cells'"},
    {"domain: {size: [1], cells: 1}", "line 1: domain.size must be a list of 3 lengths"},
    {"domain: {size: [2,2 m, 1 m], cells: 1}", "line 1: '2,2 m' has a comma"},
    {FLAT "reference: {speed: 0,5, length: 1,5}", "line 4: '0,5' has a comma"},
    {FLAT "reference:\n  speed: 0,5 m/s", "line 5: in reference.speed, '0,5 m/s' has a comma"},
    {FLAT "initial: {velocity: [min(x, y), 0]}", "line 4: 'min(x' lacks a ')'; within [ ]"},
    {FLAT "initial: {pressure: x kPa}",
     "line 4: in initial.pressure, a formula of x, y or z gives SI"},
    {FLAT "initial: {pressure: 2x}", "write * for a product"},
    {FLAT "reference: {area: 1 m2}", "line 4: '1 m2' is an area, but reference.area is a length"},
    {FLAT "probes: {a: [1, 2, 3]}", "line 4: probes.a is a list of 3; give 2 values"},
    {SOLID "probes: {a: [1, 2]}", "line 4: probes.a is a list of 2; give 3 values"},
    {FLAT "probes: {a: [1, ~]}", "line 4: probes.a.1 is empty; give a length"},
    {FLAT "probes: {a b: [1, 2]}", "line 4: 'a b' cannot be a name"},
    {FLAT "probes: {mesh: [1, 2]}\nbodies: [mesh: a.stl]", "line 4: a probe and a body are both"},
    {FLAT "profiles: {a: {from: [0, 0], to: [1, 1], points: 1}}", "must be at least 2"},
    {FLAT "faces:\n  x: slip\n  x+: wall", "line 6: faces.x+ is given twice"},
    {FLAT "faces:\n  y+: periodic", "line 5: y+ is periodic but y- is not"},
    {FLAT "faces: {z: periodic}", "line 4: faces.z does not apply to a flat case"},
    {FLAT "faces: {x: open}", "line 4: faces.x is 'open'; give one of wall, no-slip, slip"},
    {FLAT "faces: {x-: inlet}", "line 4: an inlet needs its velocity"},
    {FLAT "faces: {x-: {type: inlet}}", "line 4: faces.x- lacks 'velocity'"},
    {FLAT "faces: {x-: {velocity: [1, 0]}}", "line 4: faces.x- lacks 'type'"},
    {FLAT "faces: {x: {type: slip, ramp: 1}}",
     "line 4: faces.x.ramp does not apply to a slip face"},
    {FLAT "bodies: {mesh: a.stl}", "line 4: bodies is a map; give a list"},
    {FLAT "bodies:\n- name: a", "line 5: bodies.0 has no shape"},
    {FLAT "bodies:\n- box: {}\n  mesh: a.stl", "line 6: bodies.0 has both 'box' and 'mesh'"},
    {FLAT "bodies:\n- {name: a, mesh: a}\n- {name: a, mesh: b}",
     "line 6: two bodies are called 'a'"},
    {FLAT "bodies: [sphere: {}]", "line 4: a flat case cannot hold a sphere; use cylinder"},
    {FLAT "bodies: [cylinder: {centre: [0, 0], radius: 1, axis: x}]", "axis must be z"},
    {FLAT "bodies: [cylinder: {centre: [0, 0]}]", "lacks 'diameter' or 'radius'"},
    {SOLID "bodies: [sphere: {axis: x}]", "axis does not apply to a sphere"},
    {FLAT "bodies: [box: {from: [0, 1], to: [1, 0]}]", "lies below 'from' along y"},
    {SOLID "bodies: [box: {from: [0, 0, 0], to: [1, 0, 0]}]", "no thickness along 2 axes"},
    {FLAT "bodies: [mesh: {file: a, rotate: [0, 0, 1]}]", "give one angle about z"},
    {FLAT "bodies: [mesh: {file: a, unit: yard}]", "unit is 'yard'; use m, cm"},
    {FLAT "bodies: [image: {file: a}]", "bodies.0.image lacks 'pore'"},
    {FLAT "bodies: [image: {file: a, pore: '9:1'}]", "pore is '9:1'; give"},
    {FLAT "bodies: [image: {file: a, pore: 0, type: word}]", "type is 'word'; give one of uint8"},
    {FLAT "bodies: [{image: {}, inside: fluid}]", "inside does not apply to an image"},
    {FLAT "solver: {collision: trt, smagorinsky: 0.1}",
     "line 4: solver.smagorinsky does not apply"},
    {FLAT "solver: {collision: bgk, magic: 0.1}", "line 4: solver.magic does not apply"},
    {FLAT "output: {plane: z}", "line 4: output.plane does not apply to a flat case"},
    {FLAT "output: {frames: often}", "or end or none"},
    {FLAT "output: {mean_field: true}", "line 4: output.mean_field needs time.average_from"}};

static void a_mistake_is_named_with_its_line(void **state)
{
    for (size_t i = 0; i < COUNT(mistakes); i++)
        refuses(mistakes[i][0], NULL, mistakes[i][1]);

    static char large[(1 << 20) + 2] = FLAT "probes:\n";
    for (int i = 0; i < 256; i++)
        vf_text_append(large, sizeof large, "  p%d: [0, 0]\n", i);
    assert_int_equal(case_of(large, NULL)->probe_count, 256);
    refuses(large, SET("probes.more=[0,0]"), "more than 256 probes");
    memset(large, '#', sizeof large - 1);
    refuses(large, NULL, "more than 1 MB");
}

static void a_wrong_setting_is_named(void **state)
{
    static const char *const wrong[][2] = {
        {"time.end=3 m", "--set time.end: '3 m' is a length, but time.end is a time; use s, ms"},
        {"time.end=3 days", "has the unit 'days'"},
        {"time.end=1/2s", "a space and a unit"},
        {"time.end=0", "must be above 0"},
        {"time.end=1e308 h", "is not finite"},
        {"time.end=x", "must be a constant"},
        {"time.end=", "time lacks 'end'"},
        {"time.average_from=1", "must be before time.end"},
        {"time.ned=null", "--set time.ned: time has no key 'ned'"},
        {"time.end.unit=s", "--set time.end.unit: time.end is '1', which has no parts"},
        {"time.end=[1", "--set time.end: this is not valid YAML"},
        {"time.end", "--set time.end: give a key and its value"},
        {"time..end=1", "give a key and its value"},
        {"domain.cells=2.5", "must be a whole number"},
        {"domain.size.5=1", "domain.size is a list of 2, numbered from 0, and has no item '5'"},
        {"fluid.viscosity=1 cP", "needs fluid.density"},
        {"solver.lattice_speed=0.5", "must be at most 0.4"},
        {"solver.smagorinsky=-1", "must be 0 or more"},
        {"solvr.magic=1", "--set solvr.magic: the case has no key 'solvr'"}};
    for (size_t i = 0; i < COUNT(wrong); i++)
        refuses(FLAT, SET(wrong[i][0]), wrong[i][1]);
}

static void settings_change_add_and_remove(void **state)
{
    const vf_case *c =
        case_of(channel, SET("domain.cells=64", "faces.x-.velocity=[1,0]", "faces.y-.type=wall",
                             "faces.y-.ramp=2", "bodies.0.cylinder.diameter=2cm", "bodies.1=null",
                             "bodies.1.mesh=a.stl", "probes.front=", "reference=null",
                             "solver.precision=f64", "name='null'"));
    for (int pass = 0; pass < 2; pass++, c = case_of(c->text, NULL)) {
        assert_true(c->domain.cells == 64 && c->domain.cell == 0);
        assert_true(c->faces[0][0].velocity[0].constant == 1 &&
                    c->faces[0][0].profile == VF_PROFILE_PARABOLIC);
        assert_true(c->faces[1][0].kind == VF_BOUNDARY_WALL && c->faces[1][0].ramp == 2);
        assert_true(c->bodies[0].diameter == 0.02 && c->body_count == 2);
        assert_true(c->bodies[1].kind == VF_BODY_MESH && (c->bodies[1].line == 0) == (pass == 0));
        assert_true(c->probe_count == 1 && c->reference.speed == 0);
        assert_int_equal(c->solver.precision, VF_PRECISION_F64);
        assert_string_equal(c->name, "null");
    }
    c = case_of(FLAT, SET("domain.cell=1 mm", "bodies.0.mesh=a.stl", "faces.x-.ramp=null"));
    assert_true(c->domain.cells == 0 && c->domain.cell == 1e-3 && c->body_count == 1);
}

static void the_callers_locale_changes_nothing(void **state)
{
    char here[4096];
    assert_non_null(getcwd(here, sizeof here));
    if (shell("localedef -i de_DE -f ISO-8859-1 ./commas").status != 0)
        skip();
    setenv("LOCPATH", here, 1);
    assert_non_null(setlocale(LC_NUMERIC, "commas"));
    assert_string_equal(localeconv()->decimal_point, ",");
    const vf_status status = try_case(NULL, channel, NULL);
    setlocale(LC_NUMERIC, "C");
    assert_ok(status);
    check_channel(latest);
}

static char warning[200];

static bool listen(const vf_event *event, void *user)
{
    vf_text_append(warning, sizeof warning, "%s", event->text);
    return true;
}

static void a_bare_angle_with_pi_draws_a_warning(void **state)
{
    vf_context_set_listener(context, listen, NULL);
    assert_same(
        case_of(FLAT "bodies: [mesh: {file: a, rotate: pi/2 rad}]", NULL)->bodies[0].rotation[2],
        M_PI / 2);
    assert_string_equal(warning, "");
    case_of(FLAT "bodies: [mesh: {file: a, rotate: pi/2}]", NULL);
    assert_contains(warning, "is read as degrees");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_flat_case_and_its_text_give_every_value),
                                       cmocka_unit_test(what_is_left_out_has_its_default),
                                       cmocka_unit_test(json_and_aliases_are_read),
                                       cmocka_unit_test(paths_start_at_the_files_folder),
                                       cmocka_unit_test(files_from_other_editors_are_read),
                                       cmocka_unit_test(every_unit_has_its_size),
                                       cmocka_unit_test(formulas_follow_the_usual_rules),
                                       cmocka_unit_test(a_mistake_is_named_with_its_line),
                                       cmocka_unit_test(a_wrong_setting_is_named),
                                       cmocka_unit_test(settings_change_add_and_remove),
                                       cmocka_unit_test(the_callers_locale_changes_nothing),
                                       cmocka_unit_test(a_bare_angle_with_pi_draws_a_warning)};
    context = vf_context_create();
    const int failed = cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
    vf_case_free(latest);
    vf_context_free(context);
    return failed;
}

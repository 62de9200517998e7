/* The reader of case files as a function of any bytes. */
#include "fuzz/case.h"

#include "case/read.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(test) ((test) ? (void)0 : (fprintf(stderr, "broken: %s\n", #test), abort()))

enum { MAX_SETTINGS = 8 };

static bool is_positive(double value)
{
    return value > 0 && isfinite(value);
}

static bool agree(const vf_formula *a, const vf_formula *b)
{
    const double point[3] = {0.3, -1.5, 2};
    const double one = vf_formula_at(a, point), other = vf_formula_at(b, point);
    return one == other || (isnan(one) && isnan(other));
}

/* `again` was read from the text of `c`. */
static void check_case(const vf_case *c, const vf_case *again)
{
    REQUIRE(strcmp(c->text, again->text) == 0 && strcmp(c->name, again->name) == 0);
    REQUIRE(is_positive(c->fluid.viscosity) && c->fluid.viscosity == again->fluid.viscosity);
    REQUIRE(is_positive(c->time.end) && !(c->time.average_from >= c->time.end));
    REQUIRE(c->domain.cell == 0 || c->domain.cells == 0);
    REQUIRE(!c->domain.is_flat || c->faces[2][0].kind == VF_BOUNDARY_PERIODIC);
    REQUIRE(agree(&c->initial.pressure, &again->initial.pressure));
    for (int axis = 0; axis < 3; axis++) {
        const vf_case_face *ends = c->faces[axis];
        REQUIRE((ends[0].kind == VF_BOUNDARY_PERIODIC) == (ends[1].kind == VF_BOUNDARY_PERIODIC));
        REQUIRE(agree(&c->initial.velocity[axis], &again->initial.velocity[axis]));
    }
    REQUIRE(c->body_count == again->body_count && c->probe_count == again->probe_count);
    for (size_t i = 0; i < c->body_count; i++) {
        const vf_case_body *body = &c->bodies[i];
        REQUIRE(strcmp(body->name, again->bodies[i].name) == 0);
        REQUIRE(body->kind > VF_BODY_CYLINDER || is_positive(body->diameter));
        REQUIRE(body->kind < VF_BODY_MESH || (*body->path && *again->bodies[i].path == '/'));
        REQUIRE(body->kind != VF_BODY_IMAGE || body->sample.pore_count > 0);
    }
}

bool fuzz_run_case(const char *data, size_t size)
{
    vf_context *context = vf_context_create();
    char *copy = strndup(data, size), *rest = copy;
    REQUIRE(context && copy);
    const char *settings[MAX_SETTINGS];
    vf_run_options options = VF_RUN_OPTIONS;
    options.case_text = strsep(&rest, "\f");
    options.settings = settings;
    while (rest && options.setting_count < MAX_SETTINGS)
        settings[options.setting_count++] = strsep(&rest, "\f");

    vf_case *problem = NULL, *again = NULL;
    const vf_status status = vf_case_read(context, &options, NULL, &problem);
    if (status == VF_OK) {
        options.case_text = problem->text;
        options.setting_count = 0;
        REQUIRE(vf_case_read(context, &options, NULL, &again) == VF_OK);
        check_case(problem, again);
    } else {
        REQUIRE(status == VF_BAD_INPUT && !problem);
        REQUIRE(strstr(context->message, "the case") || strstr(context->message, "--set "));
    }
    vf_case_free(problem);
    vf_case_free(again);
    free(copy);
    vf_context_free(context);
    return status == VF_OK;
}

size_t fuzz_seed_case(int number, char *data)
{
    static const char *const seeds[] = {
        "name: Channel\n"
        "domain: {size: [2.2 m, 41 cm], origin: [0, 0], cell: 2.5 mm}\n"
        "fluid: {viscosity: 1 cP, density: 1 g/cm\u00b3, acceleration: [0.1 m/s^2, 0]}\n"
        "faces:\n"
        "  x-: {type: inlet, velocity: [0.2 m/s, 0], profile: parabolic, ramp: 1 s}\n"
        "  x+: {type: outlet, pressure: 1 kPa, absorbing: 0.2 m}\n"
        "  y: slip\n"
        "bodies:\n"
        "  - &post {name: post, cylinder: {centre: &at [0.2, 0.2], radius: 1/20, axis: z}}\n"
        "  - {<<: *post, name: twin, inside: fluid, walls: staircase, pivot: *at}\n"
        "initial: {velocity: [sin(x)*cos(y), '-max(x, 2)^2'], pressure: (x + 2*pi)/4}\n"
        "time: {end: 8 s, steady: 1e-5, sample: 10 ms, average_from: 5 s}\n"
        "probes: {front: *at}\n"
        "profiles: {middle: {from: [0.5, 0], to: [0.5, 1], points: 129}}\n",

        "{\"domain\":{\"size\":[1,1,\"1 ft\"],\"cells\":32},\"fluid\":{\"viscosity\":1e-06},"
        "\"bodies\":[{\"sphere\":{\"center\":[0,0,0],\"diameter\":0.5},\"forces\":false},"
        "{\"box\":{\"from\":[0,0,0],\"to\":[1,0,1],\"rotate\":[0,\"1 rad\",5]}}],"
        "\"reference\":{\"speed\":\"3 kn\",\"area\":\"2 mm2\"},\"time\":{\"end\":1},"
        "\"solver\":{\"collision\":\"trt\",\"magic\":0.25,\"precision\":\"f64\"},"
        "\"output\":{\"fields\":\"end\",\"frames\":null,\"plane\":\"y\",\"at\":0.3}}",

        "fluid:\n  viscosity: 1 cSt\n"
        "faces: {x-: wall, z: periodic}\n"
        "bodies:\n"
        "- image: {file: rock.raw, pore: [0:89, '1,2'], voxel: 5 um, size: [4, 4, 3], type: "
        "uint16}\n"
        "- mesh: wing.stl\n"
        "- mesh: flap.stl\n"
        "\ftime.end=1 min\fdomain.cell=1 mm\fdomain.cells=64\ffaces.x-.velocity=[0,1,0]"
        "\fbodies.1.mesh.unit=mm\fbodies.2=null"};
    return (size_t)(stpcpy(data, seeds[number]) - data);
}

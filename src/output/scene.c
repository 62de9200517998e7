/* Draws a box in parallel projection, with a depth for each pixel. */
#include "output/scene.h"

#include "base/memory.h"
#include "output/lettering.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PANEL = 640, MARGIN = 36, BISECTIONS = 5 };
#define RAY_STEP 0.6

/* The rows point to the right of the picture, down it, and away from the viewer. */
static const double camera[3][3] = {
    {0.866025, 0.5, 0}, {0.211309, -0.365998, -0.906308}, {-0.453154, 0.784886, -0.422618}};
static const double towards_light[3] = {0.15, -0.62, 0.77};

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

vf_status vf_scene_create(vf_context *context, const int64_t size[3], int panels, vf_scene *scene)
{
    *scene = (vf_scene){.size = {(double)size[0], (double)size[1], (double)size[2]}};
    double extents[2] = {0};
    for (int i = 0; i < 6; i++)
        extents[i / 3] += fabs(camera[i / 3][i % 3]) * scene->size[i % 3];
    scene->scale = (PANEL - 2 * MARGIN) / fmax(extents[0], extents[1]);
    scene->picture.width = (int64_t)panels * PANEL;
    scene->picture.height = lround(scene->scale * extents[1]) + 2L * MARGIN;
    const uint64_t pixels = (uint64_t)(scene->picture.width * scene->picture.height);
    VF_TRY(VF_ALLOCATE(context, scene->picture.pixels, pixels, "a picture"));
    VF_TRY(VF_ALLOCATE(context, scene->depths, pixels, "a picture"));
    memset(scene->picture.pixels, UINT8_MAX, pixels * sizeof(vf_colour));
    for (uint64_t pixel = 0; pixel < pixels; pixel++)
        scene->depths[pixel] = INFINITY;
    vf_scene_choose_panel(scene, 0);
    return VF_OK;
}

void vf_scene_free(vf_scene *scene)
{
    free(scene->picture.pixels);
    free(scene->depths);
}

void vf_scene_choose_panel(vf_scene *scene, int panel)
{
    scene->middle[0] = (panel + 0.5) * PANEL;
    scene->middle[1] = (double)scene->picture.height / 2;
}

/* All three coordinates of the result are in pixels. */
static void project(const vf_scene *scene, const double at[3], double seen[3])
{
    double from_centre[3];
    for (int axis = 0; axis < 3; axis++)
        from_centre[axis] = at[axis] - scene->size[axis] / 2;
    for (int i = 0; i < 3; i++)
        seen[i] = scene->scale * dot(camera[i], from_centre) + (i < 2 ? scene->middle[i] : 0);
}

static void paint(const vf_scene *scene, int64_t x, int64_t y, double depth, vf_colour colour,
                  double light)
{
    const int64_t pixel = y * scene->picture.width + x;
    if (x < 0 || y < 0 || x >= scene->picture.width || y >= scene->picture.height ||
        depth >= scene->depths[pixel])
        return;
    scene->depths[pixel] = (float)depth;
    scene->picture.pixels[pixel] = (vf_colour){(uint8_t)fmin(colour.red * light, UINT8_MAX),
                                               (uint8_t)fmin(colour.green * light, UINT8_MAX),
                                               (uint8_t)fmin(colour.blue * light, UINT8_MAX)};
}

typedef struct {
    vf_filling *filling;
    const void *body;
    double origin[3]; /* The ray has the depth of the box's centre here. */
} ray;

static double filling_at(const ray *r, double depth, int axis, double aside)
{
    double at[3];
    for (int i = 0; i < 3; i++)
        at[i] = r->origin[i] + depth * camera[2][i] + (i == axis ? aside : 0);
    return r->filling(r->body, at);
}

/* Returns the light on the surface between two depths, and moves `*far` to that surface. */
static double light_on_surface(const ray *r, double near, double *far)
{
    for (int i = 0; i < BISECTIONS; i++)
        *(filling_at(r, (near + *far) / 2, 0, 0) < 0.5 ? &near : far) = (near + *far) / 2;
    double normal[3];
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = filling_at(r, *far, axis, -0.8) - filling_at(r, *far, axis, 0.8);
    return 0.4 + 0.65 * fmax(dot(normal, towards_light) / sqrt(dot(normal, normal)), 0);
}

/* Deep in the box there is less light, which shows what lies behind what. */
static void cast(const vf_scene *scene, const ray *r, int64_t x, int64_t y, vf_colour colour)
{
    double entry = -INFINITY, exit = INFINITY;
    int face = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double low = -r->origin[axis] / camera[2][axis],
                     high = low + scene->size[axis] / camera[2][axis];
        face = fmin(low, high) > entry ? axis : face;
        entry = fmax(entry, fmin(low, high));
        exit = fmin(exit, fmax(low, high));
    }
    for (int step = 0; entry + step * RAY_STEP < exit; step++) {
        double depth = entry + step * RAY_STEP;
        if (filling_at(r, depth, 0, 0) < 0.5)
            continue;
        const double shadow = 0.55 + 0.45 * exp(-(depth - entry) * scene->scale / 90);
        const double light = step == 0 ? 1.15 + 0.25 * fabs(towards_light[face])
                                       : shadow * light_on_surface(r, depth - RAY_STEP, &depth);
        paint(scene, x, y, depth * scene->scale, colour, light);
        return;
    }
}

void vf_scene_draw_body(const vf_context *context, const vf_scene *scene, vf_filling *filling,
                        const void *body, vf_colour colour)
{
    const int64_t left = lround(scene->middle[0]) - PANEL / 2;
#pragma omp parallel for schedule(dynamic) num_threads(context->threads)
    for (int64_t y = 0; y < scene->picture.height; y++)
        for (int64_t x = left; x < left + PANEL; x++) {
            ray r = {filling, .body = body};
            for (int axis = 0; axis < 3; axis++)
                r.origin[axis] = scene->size[axis] / 2 +
                                 (((double)x + 0.5 - scene->middle[0]) * camera[0][axis] +
                                  ((double)y + 0.5 - scene->middle[1]) * camera[1][axis]) /
                                     scene->scale;
            cast(scene, &r, x, y, colour);
        }
}

static void draw_ball(const vf_scene *scene, const double centre[3], double radius,
                      vf_colour colour)
{
    for (int64_t y = (int64_t)(centre[1] - radius); (double)y <= centre[1] + radius; y++)
        for (int64_t x = (int64_t)(centre[0] - radius); (double)x <= centre[0] + radius; x++) {
            const double height2 = radius * radius - pow((double)x + 0.5 - centre[0], 2) -
                                   pow((double)y + 0.5 - centre[1], 2);
            if (height2 > 0)
                paint(scene, x, y, centre[2] - sqrt(height2), colour,
                      fmin(0.5 + 0.65 * sqrt(height2) / radius, 1));
        }
}

void vf_scene_draw_tube(const vf_scene *scene, const double from[3], const double to[3],
                        double radius, vf_colour colour)
{
    double start[3], end[3];
    project(scene, from, start);
    project(scene, to, end);
    const int balls = (int)(2 * hypot(end[0] - start[0], end[1] - start[1])) + 1;
    for (int ball = 0; ball < balls; ball++) {
        double centre[3];
        for (int i = 0; i < 3; i++)
            centre[i] = start[i] + (end[i] - start[i]) * ball / balls;
        draw_ball(scene, centre, radius, colour);
    }
}

void vf_scene_draw_facet(const vf_scene *scene, const double corners[4][3], vf_colour colour)
{
    double seen[4][3], normal[3], span = 0;
    for (int k = 0; k < 3; k++) {
        const int a = (k + 1) % 3, b = (k + 2) % 3;
        normal[k] = (corners[2][a] - corners[0][a]) * (corners[3][b] - corners[1][b]) -
                    (corners[2][b] - corners[0][b]) * (corners[3][a] - corners[1][a]);
    }
    if (!(dot(normal, camera[2]) < 0))
        return;
    const double light =
        0.6 + 0.45 * fmax(dot(normal, towards_light) / sqrt(dot(normal, normal)), 0);
    for (int i = 0; i < 4; i++) {
        project(scene, corners[i], seen[i]);
        span = fmax(span, hypot(seen[i][0] - seen[0][0], seen[i][1] - seen[0][1]));
    }
    const int steps = (int)(2 * span) + 1;
    for (int i = 0; i <= steps; i++)
        for (int j = 0; j <= steps; j++) {
            const double u = (double)i / steps, v = (double)j / steps;
            double at[3];
            for (int k = 0; k < 3; k++)
                at[k] = (1 - v) * ((1 - u) * seen[0][k] + u * seen[1][k]) +
                        v * ((1 - u) * seen[3][k] + u * seen[2][k]);
            paint(scene, (int64_t)floor(at[0]), (int64_t)floor(at[1]), at[2], colour, light);
        }
}

void vf_scene_draw_frame(const vf_scene *scene)
{
    const double *size = scene->size;
    for (int edge = 0; edge < 12; edge++) {
        const int axis = edge / 4, u = (axis + 1) % 3, v = (axis + 2) % 3;
        double from[3] = {0}, to[3];
        from[u] = edge % 2 * size[u];
        from[v] = edge & 2 ? size[v] : 0;
        memcpy(to, from, sizeof to);
        to[axis] = size[axis];
        vf_scene_draw_tube(scene, from, to, 0.9, (vf_colour){130, 136, 146});
    }
    /* These edges are on the outline. Each name stands outside the end to which its axis points. */
    const double places[3][3] = {
        {0.85 * size[0], 0, 0}, {size[0], 0.85 * size[1], 0}, {0, 0, 0.85 * size[2]}};
    const double offsets[3][2] = {{-6, 24}, {14, 20}, {-16, 6}};
    for (int axis = 0; axis < 3; axis++) {
        double seen[3];
        project(scene, places[axis], seen);
        vf_label_draw(
            &scene->picture,
            (vf_label_place){seen[0] + offsets[axis][0], seen[1] + offsets[axis][1], 16, 0.5},
            (char[]){(char)('x' + axis), '\0'});
    }
}

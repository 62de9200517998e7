/* Draws shaded views of a mesh, using the voxeliser's own rays and a depth buffer. */
#include "studies/common/mesh_views.h"

#include "base/memory.h"
#include "mesh/trace.h"
#include "mesh/vector.h"
#include "output/picture.h"

#include <stdlib.h>

enum { VIEWS = 3, SIDE = 480, MARGIN = 24, KEY = 56, ARROW = 32, LETTER = 5, DOT = 2 };
enum { PANEL = SIDE + 2 * MARGIN };
/* The furthest surface is darker by this fraction, so that a step between parallel faces shows. */
#define FADE 0.45

/* The rows are the directions away from the eye, to the left and up. */
static const vf_placement cameras[VIEWS] = {{.linear = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
                                            {.linear = {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}},
                                            {.linear = {{0, 0, -1}, {-1, 0, 0}, {0, 1, 0}}}};

typedef struct {
    vf_picture picture;
    float *depths;         /* A pixel's depth is 0 where nothing is drawn. */
    int64_t right, bottom; /* The view's cell 0 is at this pixel. */
    vf_colour colour;
} canvas;

static void paint(const vf_crossing *crossing, void *user)
{
    const canvas *c = user;
    const int64_t pixel =
        (c->bottom - crossing->cell[2]) * c->picture.width + c->right - crossing->cell[1];
    const float depth = (float)(crossing->cell[0] + 2) + crossing->share;
    if (c->depths[pixel] == 0 || depth < c->depths[pixel]) {
        const double kept = 1 - FADE * depth / SIDE;
        c->depths[pixel] = depth;
        c->picture.pixels[pixel] =
            (vf_colour){(uint8_t)(kept * c->colour.red), (uint8_t)(kept * c->colour.green),
                        (uint8_t)(kept * c->colour.blue)};
    }
}

/* The light comes from the upper left. Both sides of a face are shaded alike, since a sheet has no
 * outside. */
static vf_colour shade_of(const vf_mesh *mesh, const vf_placement *view, uint64_t triangle)
{
    vf_vector corners[3];
    for (int k = 0; k < 3; k++)
        corners[k] = vf_vector_place(view, mesh->points[mesh->triangles[triangle][k]]);
    const vf_vector normal = vf_vector_area(corners[0].along, corners[1].along, corners[2].along);
    const vf_vector light = {{-0.75, 0.4, 0.52}};
    const double facing = vf_vector_dot(normal, light) * (normal.along[0] > 0 ? -1 : 1);
    const double length = vf_vector_length(normal);
    const double lit = 0.3 + (facing > 0 && length > 0 ? 0.7 * facing / length : 0);
    return (vf_colour){(uint8_t)(196 * lit), (uint8_t)(220 * lit), (uint8_t)(248 * lit)};
}

static void draw_dot(const canvas *c, int64_t x, int64_t y)
{
    for (int i = 0; i < DOT * DOT; i++)
        c->picture.pixels[(y + i / DOT) * c->picture.width + x + i % DOT] = c->colour;
}

static void draw_arrow(canvas *c, int axis, int64_t x, int64_t y, int64_t dx, int64_t dy)
{
    static const vf_colour colours[3] = {{196, 48, 40}, {24, 128, 56}, {32, 84, 200}};
    static const char *const letters[3][LETTER] = {{"#   #", " # # ", "  #  ", " # # ", "#   #"},
                                                   {"#   #", " # # ", "  #  ", " #   ", "#    "},
                                                   {"#####", "   # ", "  #  ", " #   ", "#####"}};
    c->colour = colours[axis];
    for (int64_t back = 0; back <= ARROW; back++) {
        const int64_t along = ARROW - back, half_width = back < 8 ? back / 2 : 0;
        for (int64_t aside = -half_width; aside <= half_width; aside++)
            draw_dot(c, x + along * dx + aside * dy, y + along * dy + aside * dx);
    }
    for (int row = 0; row < LETTER; row++)
        for (int column = 0; column < LETTER; column++)
            if (letters[axis][row][column] == '#')
                draw_dot(c, x + (ARROW + 10) * dx + DOT * (column - LETTER / 2),
                         y + (ARROW + 10) * dy + DOT * (row - LETTER / 2));
}

static vf_status draw_view(vf_context *context, const vf_mesh *mesh, const vf_placement *placement,
                           int number, canvas *c)
{
    const vf_placement *camera = &cameras[number], turned = vf_placement_then(placement, camera);
    const vf_placement view = vf_mesh_fit(mesh, &turned, SIDE);
    const vf_extent cells = {{-1, 0, 0}, {SIDE + 1, SIDE, SIDE}};
    double low[3], high[3];
    vf_mesh_bounds(mesh, &view, low, high);
    const int64_t middle = number * PANEL + PANEL / 2;
    c->right = middle + lround(fmin(fmax(high[1], 0), SIDE) / 2);
    c->bottom = PANEL / 2 + lround(fmin(fmax(high[2], 0), SIDE) / 2);
    vf_surface *surface = NULL;
    const vf_status status = vf_surface_create(context, mesh, &view, &surface);
    for (uint64_t t = 0; t < mesh->triangle_count && status == VF_OK; t++) {
        c->colour = shade_of(mesh, &view, t);
        vf_surface_trace(surface, t, (int[]){1, 0, 0}, &cells, paint, c);
    }
    vf_surface_free(surface);
    for (int axis = 0; axis < 3; axis++)
        if (camera->linear[0][axis] == 0)
            draw_arrow(c, axis, middle, PANEL + KEY - MARGIN / 2, -lround(camera->linear[1][axis]),
                       -lround(camera->linear[2][axis]));
    return status;
}

static vf_status draw(vf_context *context, const vf_mesh *mesh, const vf_placement *placement,
                      canvas *c)
{
    const uint64_t pixels = (uint64_t)(c->picture.width * c->picture.height);
    VF_TRY(VF_ALLOCATE(context, c->picture.pixels, pixels, "a picture"));
    VF_TRY(VF_ALLOCATE(context, c->depths, pixels, "a picture"));
    for (uint64_t pixel = 0; pixel < pixels; pixel++)
        c->picture.pixels[pixel] = (vf_colour){255, 255, 255};
    for (int number = 0; number < VIEWS; number++)
        VF_TRY(draw_view(context, mesh, placement, number, c));
    return VF_OK;
}

vf_status vf_mesh_views_write(vf_context *context, const char *path, const vf_mesh *mesh,
                              const vf_placement *placement)
{
    canvas c = {.picture = {VIEWS * PANEL, PANEL + KEY, NULL}};
    vf_status status = draw(context, mesh, placement, &c);
    if (status == VF_OK)
        status = vf_picture_write(context, path, &c.picture);
    free(c.picture.pixels);
    free(c.depths);
    return status;
}

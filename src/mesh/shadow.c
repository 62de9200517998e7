/* The area of a mesh's shadow along x, by counting the lattice's lines that meet it. */
#include "mesh/trace.h"

#include <math.h>

enum { LINES = 2048 };
/* No simple fraction is near its tangent, the golden ratio's inverse. Counting along an edge that
 * is parallel to the lattice would be wrong by up to half a line all the way. */
#define TILT 0.5535743588970453
/* A shadow this much narrower than it is long is only rounding. */
#define EDGE_ON 1e-12

static void darken(const vf_crossing *crossing, void *user)
{
    uint64_t *word = vf_mask_row(user, crossing->cell[2], 0) + (crossing->cell[1] >> 6);
    __atomic_or_fetch(word, (uint64_t)1 << (crossing->cell[1] & 63), __ATOMIC_RELAXED);
}

static vf_status count_lines(vf_context *context, const vf_surface *surface, uint64_t *lines)
{
    const vf_extent cells = {{0, 0, 0}, {1, LINES, LINES}};
    vf_mask shadow = {0};
    VF_TRY(vf_mask_create(context, (int64_t[]){LINES, LINES, 1}, &shadow));
#pragma omp parallel for schedule(dynamic, 256) num_threads(context->threads)
    for (uint64_t t = 0; t < surface->mesh->triangle_count; t++)
        vf_surface_trace(surface, t, (int[]){1, 0, 0}, &cells, darken, &shadow);
    *lines = vf_mask_count(context, &shadow);
    vf_mask_free(&shadow);
    return VF_OK;
}

/* The mesh is pressed flat between two planes of cells, stretched to a square, and tilted. */
vf_status vf_mesh_frontal_area(vf_context *context, const vf_mesh *mesh,
                               const vf_placement *placement, double *area)
{
    double low[3], high[3];
    vf_mesh_bounds(mesh, placement, low, high);
    const double width = high[1] - low[1], height = high[2] - low[2];
    *area = 0;
    if (fmin(width, height) <= EDGE_ON * fmax(width, height))
        return VF_OK;
    const double side = (LINES - 1) / (cos(TILT) + sin(TILT));
    const double c = side * cos(TILT), s = side * sin(TILT);
    const vf_placement square = {{{0}, {0, 1 / width, 0}, {0, 0, 1 / height}},
                                 {0, -low[1] / width, -low[2] / height}};
    const vf_placement tilt = {{{0}, {0, c, -s}, {0, s, c}}, {0.5, s, 0}};
    const vf_placement squared = vf_placement_then(placement, &square);
    const vf_placement tilted = vf_placement_then(&squared, &tilt);
    vf_surface *surface = NULL;
    uint64_t lines = 0;
    vf_status status = vf_surface_create(context, mesh, &tilted, &surface);
    if (status == VF_OK)
        status = count_lines(context, surface, &lines);
    vf_surface_free(surface);
    *area = (double)lines * width * height / (side * side);
    return status;
}

/* Vectors of three numbers, and what they tell about a mesh's triangles. */
#ifndef VF_MESH_VECTOR_H
#define VF_MESH_VECTOR_H

#include "mesh/mesh.h"

#include <math.h>

typedef struct {
    double along[3];
} vf_vector;

static inline vf_vector vf_vector_between(const double from[3], const double to[3])
{
    return (vf_vector){{to[0] - from[0], to[1] - from[1], to[2] - from[2]}};
}

static inline double vf_vector_dot(vf_vector a, vf_vector b)
{
    return a.along[0] * b.along[0] + a.along[1] * b.along[1] + a.along[2] * b.along[2];
}

static inline double vf_vector_length(vf_vector a)
{
    return sqrt(vf_vector_dot(a, a));
}

/* As long as the triangle's area, and towards where its corners look anticlockwise. */
static inline vf_vector vf_vector_area(const double a[3], const double b[3], const double c[3])
{
    const vf_vector u = vf_vector_between(a, b), v = vf_vector_between(a, c);
    return (vf_vector){{(u.along[1] * v.along[2] - u.along[2] * v.along[1]) / 2,
                        (u.along[2] * v.along[0] - u.along[0] * v.along[2]) / 2,
                        (u.along[0] * v.along[1] - u.along[1] * v.along[0]) / 2}};
}

static inline vf_vector vf_triangle_area(const vf_mesh *mesh, uint64_t triangle)
{
    const uint32_t *corners = mesh->triangles[triangle];
    return vf_vector_area(mesh->points[corners[0]], mesh->points[corners[1]],
                          mesh->points[corners[2]]);
}

static inline vf_vector vf_vector_turn(const vf_placement *placement, const double v[3])
{
    vf_vector turned;
    for (int axis = 0; axis < 3; axis++) {
        const double *row = placement->linear[axis];
        turned.along[axis] = row[0] * v[0] + row[1] * v[1] + row[2] * v[2];
    }
    return turned;
}

static inline vf_vector vf_vector_place(const vf_placement *placement, const double point[3])
{
    vf_vector placed = vf_vector_turn(placement, point);
    for (int axis = 0; axis < 3; axis++)
        placed.along[axis] += placement->shift[axis];
    return placed;
}

#endif

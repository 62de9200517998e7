/* Meshes that the tests make themselves, and the files that hold them. */
#ifndef VF_TESTS_SHAPES_H
#define VF_TESTS_SHAPES_H

#include <stddef.h>

/* Loose triangles, wound outward. It starts zeroed. */
typedef struct {
    double (*corners)[3][3];
    size_t count, room;
} shape;

#define POINT(x, y, z) ((const double[3]){x, y, z})

void shape_add_triangle(shape *s, const double a[3], const double b[3], const double c[3]);
void shape_add_quad(shape *s, const double a[3], const double b[3], const double c[3],
                    const double d[3]);
/* Two triangles a face, in the order −x, +x, −y, +y, −z, +z. */
void shape_add_box(shape *s, const double low[3], const double high[3]);
/* An octahedron whose eight faces are each split into `splits`² and pushed out to the sphere. */
void shape_add_ball(shape *s, const double centre[3], double radius, int splits);
void shape_flip(shape *s, size_t first, size_t count);
/* The last triangle takes its place. */
void shape_remove(shape *s, size_t triangle);

/* Both free the shape. A binary file's header starts with "solid", and its normals are 0. */
void shape_write_binary(shape *s, const char *path);
void shape_write_ascii(shape *s, const char *path);

#endif

/* Meshes that the tests make themselves, and the files that hold them. */
#include "support/shapes.h"

#include "support/support.h"

void shape_add_triangle(shape *s, const double a[3], const double b[3], const double c[3])
{
    if (s->count == s->room) {
        s->room = 2 * s->room + 16;
        void *larger = realloc(s->corners, s->room * sizeof *s->corners);
        assert_non_null(larger);
        s->corners = larger;
    }
    for (int k = 0; k < 3; k++)
        memcpy(s->corners[s->count][k], k == 0 ? a : k == 1 ? b : c, sizeof(double[3]));
    s->count++;
}

void shape_add_quad(shape *s, const double a[3], const double b[3], const double c[3],
                    const double d[3])
{
    shape_add_triangle(s, a, b, c);
    shape_add_triangle(s, a, c, d);
}

void shape_add_box(shape *s, const double low[3], const double high[3])
{
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2, u = (axis + 1) % 3, v = (axis + 2) % 3;
        double quad[4][3];
        for (int k = 0; k < 4; k++) {
            quad[k][axis] = face % 2 ? high[axis] : low[axis];
            quad[k][u] = k == 1 || k == 2 ? high[u] : low[u];
            quad[k][v] = k >= 2 ? high[v] : low[v];
        }
        shape_add_quad(s, quad[0], quad[1], quad[2], quad[3]);
        if (face % 2 == 0)
            shape_flip(s, s->count - 2, 2);
    }
}

static void add_ball_triangle(shape *s, const double centre[3], double radius, int octant,
                              const int steps[3][3])
{
    double corners[3][3];
    for (int k = 0; k < 3; k++) {
        const int *at = steps[k];
        const double length = sqrt(at[0] * at[0] + at[1] * at[1] + at[2] * at[2]);
        for (int axis = 0; axis < 3; axis++)
            corners[k][axis] =
                centre[axis] + (octant >> axis & 1 ? -radius : radius) * at[axis] / length;
    }
    shape_add_triangle(s, corners[0], corners[1], corners[2]);
    if (__builtin_parity((unsigned)octant))
        shape_flip(s, s->count - 1, 1);
}

void shape_add_ball(shape *s, const double centre[3], double radius, int splits)
{
    for (int octant = 0; octant < 8; octant++)
        for (int i = 0; i < splits; i++)
            for (int j = 0, k = splits - 1 - i; k >= 0; j++, k--) {
                add_ball_triangle(s, centre, radius, octant,
                                  (const int[3][3]){{i + 1, j, k}, {i, j + 1, k}, {i, j, k + 1}});
                if (k > 0)
                    add_ball_triangle(
                        s, centre, radius, octant,
                        (const int[3][3]){{i, j + 1, k}, {i + 1, j, k}, {i + 1, j + 1, k - 1}});
            }
}

void shape_flip(shape *s, size_t first, size_t count)
{
    for (size_t t = first; t < first + count; t++)
        for (int axis = 0; axis < 3; axis++) {
            const double second = s->corners[t][1][axis];
            s->corners[t][1][axis] = s->corners[t][2][axis];
            s->corners[t][2][axis] = second;
        }
}

void shape_remove(shape *s, size_t triangle)
{
    memmove(s->corners[triangle], s->corners[--s->count], sizeof *s->corners);
}

static void finish(shape *s, FILE *file)
{
    assert_int_equal(fclose(file), 0);
    free(s->corners);
    *s = (shape){0};
}

void shape_write_binary(shape *s, const char *path)
{
    const char header[80] = "solid but binary";
    FILE *file = fopen(path, "wbe");
    assert_non_null(file);
    fwrite(header, 1, sizeof header, file);
    fwrite(&(uint32_t){(uint32_t)s->count}, 4, 1, file);
    for (size_t t = 0; t < s->count; t++) {
        float record[13] = {0};
        for (int i = 0; i < 9; i++)
            record[3 + i] = (float)s->corners[t][i / 3][i % 3];
        fwrite(record, 1, 50, file);
    }
    finish(s, file);
}

void shape_write_ascii(shape *s, const char *path)
{
    FILE *file = fopen(path, "we");
    assert_non_null(file);
    fputs("solid shape\n", file);
    for (size_t t = 0; t < s->count; t++) {
        fputs("facet normal 0 0 0\nouter loop\n", file);
        for (int k = 0; k < 3; k++)
            fprintf(file, "vertex %.17g %.17g %.17g\n", s->corners[t][k][0], s->corners[t][k][1],
                    s->corners[t][k][2]);
        fputs("endloop\nendfacet\n", file);
    }
    fputs("endsolid shape\n", file);
    finish(s, file);
}

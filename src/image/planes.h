/* The three planes through a sample's middle, as its pictures show them. */
#ifndef VF_IMAGE_PLANES_H
#define VF_IMAGE_PLANES_H

#include "base/context.h"

#define VF_PLANE_MAX_PIXELS 1024

typedef struct {
    char name[3]; /* It names the axis to the right and then the one downward, as in "xy". */
    int across, down, normal;
    int64_t position; /* It is measured along the normal. */
    int64_t stride;   /* Neighbouring pixels are so many voxels apart. */
    int64_t width, height;
} vf_plane;

/* Planes 0, 1 and 2 are xy, xz and yz. */
static inline vf_plane vf_plane_of(const int64_t size[3], int number)
{
    const int across = number == 2, down = number == 0 ? 1 : 2, normal = 2 - number;
    const int64_t stride =
        (VF_MAX(size[0], VF_MAX(size[1], size[2])) - 1) / VF_PLANE_MAX_PIXELS + 1;
    return (vf_plane){{(char)('x' + across), (char)('x' + down)},
                      across,
                      down,
                      normal,
                      size[normal] / 2,
                      stride,
                      (size[across] - 1) / stride + 1,
                      (size[down] - 1) / stride + 1};
}

/* A 2D sample has only one plane that is worth showing, since the others are lines. */
static inline bool vf_plane_is_worth_showing(const int64_t size[3], int number)
{
    const vf_plane plane = vf_plane_of(size, number);
    const int long_axes = (size[0] > 1) + (size[1] > 1) + (size[2] > 1);
    return long_axes < 2 ? number == 0 : size[plane.across] > 1 && size[plane.down] > 1;
}

/* Returns a plane that holds an axis, and is worth showing if any such is. */
static inline vf_plane vf_plane_along(const int64_t size[3], int axis)
{
    const int first = axis == 2, second = axis == 0 ? 1 : 2;
    return vf_plane_of(size, vf_plane_is_worth_showing(size, first) ? first : second);
}

/* Finds the voxel of a pixel. Pixels are counted row by row. */
static inline void vf_plane_locate(const vf_plane *plane, int64_t pixel, int64_t at[3])
{
    at[plane->across] = pixel % plane->width * plane->stride;
    at[plane->down] = pixel / plane->width * plane->stride;
    at[plane->normal] = plane->position;
}

#endif

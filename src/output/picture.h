/* Writes pictures of slices as PNG files. */
#ifndef VF_OUTPUT_PICTURE_H
#define VF_OUTPUT_PICTURE_H

#include "base/context.h"

typedef struct {
    uint8_t red, green, blue;
} vf_colour;

typedef enum { VF_RAMP_SPEED, VF_RAMP_PRESSURE, VF_RAMP_SIGNED } vf_ramp;

/* These return the colour at a fraction `share` of the way, clipped to the range from 0 to 1. */
vf_colour vf_colour_between(vf_colour from, vf_colour to, double share);
vf_colour vf_ramp_colour(vf_ramp ramp, double share);

#define VF_COLOUR_SOLID ((vf_colour){222, 220, 214})
#define VF_COLOUR_WETTING ((vf_colour){0, 114, 178})
#define VF_COLOUR_NON_WETTING ((vf_colour){213, 94, 0})
#define VF_COLOUR_CLOSED ((vf_colour){150, 148, 144})

/* The first row is the top one, as in image viewers. */
typedef struct {
    int64_t width, height;
    vf_colour *pixels;
} vf_picture;

vf_status vf_picture_write(vf_context *context, const char *path, const vf_picture *picture);

/* Returns the zoom that brings the longest side of a sample's pictures to some hundreds of
 * pixels. */
static inline int64_t vf_picture_zoom(const int64_t size[3])
{
    return VF_MAX(1, 800 / VF_MAX(size[0], VF_MAX(size[1], size[2])));
}

#endif

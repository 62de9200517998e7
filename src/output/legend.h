/* Writes a picture with its scale bar and its colour bar beneath it. */
#ifndef VF_OUTPUT_LEGEND_H
#define VF_OUTPUT_LEGEND_H

#include "output/picture.h"

/* The title and the unit use the letters of output/lettering.h. */
typedef struct {
    vf_ramp ramp;
    double low, high;
    double power; /* The position along the bar is raised to this power. */
    const char *title, *unit;
} vf_colour_bar;

/* Returns a value's colour. Beyond either end of the bar, that is a colour which no ramp has. */
vf_colour vf_colour_of(const vf_colour_bar *bar, double value);

typedef struct {
    double pixel;             /* A pixel of the picture, before any zoom, is this long. */
    bool is_in_metres;        /* Otherwise that length is in voxels. */
    const vf_colour_bar *bar; /* It may be NULL. */
    const char *caption;      /* It may be NULL. */
} vf_legend;

/* Each pixel becomes a square of side `zoom`, so that a small sample stays sharp. The picture keeps
 * the top left corner. If it has clipped values, the colour bar gets an arrowhead in their colour.
 */
vf_status vf_legend_write(vf_context *context, const char *path, const vf_picture *picture,
                          int64_t zoom, const vf_legend *legend);

#endif

/* Draws the pores and the flow paths of a sample in three dimensions. */
#ifndef VF_OUTPUT_FIELD_VIEW_H
#define VF_OUTPUT_FIELD_VIEW_H

#include "fields/host_field.h"
#include "output/legend.h"

/* Returns the box of a field that can be shown without losing throats that are so many cells wide.
 * It lies in the middle, and is empty for a 2D field. */
vf_extent vf_view_choose_box(const int64_t size[3], double throat);

/* The legend's pixel is the length of one of the field's cells, and its bar takes the speed times
 * `speed_unit`. Every rank calls this, and the first writes. */
vf_status vf_view_write(vf_context *context, const char *path, const vf_field *field, vf_extent box,
                        int axis, double speed_unit, vf_legend legend);

typedef struct {
    const vf_mask *mask; /* It covers the box alone. */
    vf_colour colour;
} vf_view_body;

/* Draws bodies side by side. One rank calls this. */
vf_status vf_view_write_bodies(vf_context *context, const char *path, const vf_view_body *bodies,
                               int count, vf_legend legend);

#endif

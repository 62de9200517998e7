/* Draws a field along one axis: slices of its vector's size and of its scalar, and a view in 3D. */
#ifndef VF_OUTPUT_FIELD_PICTURES_H
#define VF_OUTPUT_FIELD_PICTURES_H

#include "base/file.h"
#include "output/field_view.h"

#include <stdio.h>

#define VF_SPEED_BINS 48
#define VF_SPEED_BINS_PER_DECADE 8
#define VF_SLOWEST_BIN 1e-4 /* This is a fraction of the mean speed. */

/* These describe the sizes of a field's vectors. */
typedef struct {
    double mean;
    double top;                   /* A colour scale should end here. */
    double shares[VF_SPEED_BINS]; /* This histogram's first and last bins are open-ended. */
} vf_speeds;

typedef struct {
    const char *folder;
    int axis;
    vf_colour_bar vectors, scalars; /* Their titles name the files. */
    double vector_unit;             /* The bar takes a vector's size times this. */
    double cell;                    /* This is a cell's length. */
    bool is_in_metres;              /* Otherwise that is in voxels. */
    vf_extent view;                 /* The 3D picture shows these cells, unless there are none. */
} vf_album;

/* Every rank calls these two. */
vf_status vf_speeds_measure(vf_context *context, const vf_field *field, vf_speeds *speeds);
vf_status vf_album_write(vf_context *context, const vf_field *field, const vf_album *album);

/* Puts the pictures STEM_xy.png, STEM_xz.png and STEM_yz.png of a box side by side. */
vf_status vf_html_planes(vf_context *context, FILE *page, const char *folder, const char *stem,
                         const int64_t size[3]);
/* These two put an album's pictures into a page, for a field of this size. */
vf_status vf_html_slices(vf_context *context, FILE *page, const char *folder, int axis,
                         const int64_t size[3], const char *quantity);
vf_status vf_html_view(vf_context *context, FILE *page, const char *folder, int axis,
                       const int64_t size[3], const int64_t shown[3], const char *quantity);

#endif

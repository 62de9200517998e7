/* Writes a surface of quadrilaterals as VTK's XML PolyData. */
#ifndef VF_OUTPUT_SURFACE_FILE_H
#define VF_OUTPUT_SURFACE_FILE_H

#include "base/context.h"

typedef struct {
    uint64_t point_count, facet_count;
    double (*points)[3];
    uint32_t (*facets)[4]; /* The corners go anticlockwise, as seen from the fluid. */
    float *pressures;      /* Each facet has one of these two. */
    uint8_t *bodies;
} vf_facets;

/* The remark is for a reader of the file, and has no two hyphens in a row. */
vf_status vf_facets_write(vf_context *context, const char *path, const vf_facets *facets,
                          const char *remark);

#endif

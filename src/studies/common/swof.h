/* Writes the keyword SWOF of ECLIPSE and OPM Flow, with water as the wetting fluid. */
#ifndef VF_STUDIES_COMMON_SWOF_H
#define VF_STUDIES_COMMON_SWOF_H

#include "base/context.h"

typedef struct {
    double sw, krw, krn;
    double pc;          /* It is in Pa, or NaN. */
    const char *remark; /* It may be NULL. */
} vf_swof_row;

/* The rows are in order of rising saturation. A row without a pressure takes its neighbour's. */
vf_status vf_swof_write(vf_context *context, const char *path, const char *title,
                        const vf_swof_row *rows, size_t count);

#endif

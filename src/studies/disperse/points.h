/* What a dispersion study has solved at each Péclet number. */
#ifndef VF_STUDIES_DISPERSE_POINTS_H
#define VF_STUDIES_DISPERSE_POINTS_H

#include "models/scalar/breakthrough.h"
#include "models/scalar/closure.h"
#include "studies/common/sample.h"

/* Checkpoints hold these as they are. */
typedef struct {
    vf_dispersion limit;
    vf_breakthrough curve;
} vf_solved_point;
_Static_assert(sizeof(vf_solved_point) == 4072, "a new member needs a migration");

/* Each cause for doubt gets one warning, which lists the Péclet numbers that have it. */
void vf_points_warn(const vf_disperse_options *options, const vf_solved_point *points, size_t count,
                    vf_warnings *warnings);

#endif

/* Writes pictures of a general flow and of its cells. */
#ifndef VF_STUDIES_RUN_PICTURES_H
#define VF_STUDIES_RUN_PICTURES_H

#include "base/file.h"
#include "models/flow/simulation/views.h"
#include "output/legend.h"

static inline int vf_pictured_count(const vf_simulation *sim)
{
    return sim->temperature ? VF_PICTURED_COUNT : VF_PICTURED_TEMPERATURE;
}

const char *vf_pictured_name(vf_pictured quantity);

/* Returns a colour scale that stays the same throughout a run, for an animation. `quantity` must
 * not be the pressure. */
vf_colour_bar vf_colours_of_case(const vf_simulation *sim, vf_pictured quantity);
/* Fits a colour scale to some values. */
vf_status vf_colours_of_values(vf_context *context, const double *values, uint64_t value_count,
                               vf_pictured quantity, vf_colour_bar *colours);
vf_status vf_flow_picture_write(vf_context *context, const char *path, const vf_camera *camera,
                                const vf_colour_bar *colours);

/* Writes each of a result's slices. */
vf_status vf_cell_pictures_write(vf_context *context, const char *folder,
                                 const vf_run_result *result);

static inline vf_path vf_cell_picture_path(const char *folder, const vf_info_slice *slice)
{
    return vf_path_of(folder, "cells_%s.png", slice->plane);
}

#endif

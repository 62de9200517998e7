/* A view is a plane through a case, laid out as a picture whose first row is the top one. */
#ifndef VF_MODELS_FLOW_SIMULATION_VIEWS_H
#define VF_MODELS_FLOW_SIMULATION_VIEWS_H

#include "models/flow/sampler.h"
#include "models/flow/simulation/simulation.h"

typedef struct {
    int across, up, normal;
    int64_t position; /* This is the plane's cell index along the normal. */
    /* The first pixel shows cell (`left`, `top`), and pixels are `stride` cells apart. */
    int64_t left, top, stride, width, height;
} vf_view;

static inline void vf_view_locate(const vf_view *view, int64_t pixel, int64_t at[3])
{
    at[view->across] = view->left + pixel % view->width * view->stride;
    at[view->up] = view->top - pixel / view->width * view->stride;
    at[view->normal] = view->position;
}

/* Gives the whole plane that the case names, by default through its first body's centre. */
vf_status vf_view_of_flow(const vf_simulation *sim, vf_view *view);

enum { VF_SHADE_FLUID = 0, VF_SHADE_CUT = 128, VF_SHADE_SOLID = 255 };
/* Adds to a result the slices around the first body. Every rank must call this. */
vf_status vf_views_draw_cells(const vf_simulation *sim, vf_run_result *result);

typedef enum {
    VF_PICTURED_SPEED,
    VF_PICTURED_VORTICITY,
    VF_PICTURED_PRESSURE,
    VF_PICTURED_TEMPERATURE, /* Only a case with heat has this. */
    VF_PICTURED_COUNT
} vf_pictured;

typedef struct {
    const vf_simulation *sim;
    vf_view view;
    vf_sampler sampler;
    int64_t (*voxels)[3];
    vf_reading *readings, *temperatures;
    double *values; /* Each pixel's value is in SI units, or NaN in a solid. */
} vf_camera;

/* The simulation must have started. The caller frees the camera, even after a failure. */
vf_status vf_camera_create(vf_simulation *sim, vf_camera *camera);
void vf_camera_free(vf_camera *camera);
/* vf_camera_read() samples the flow, and every rank must call it. vf_camera_develop() then computes
 * `values` from the samples. The vorticity shown is the component toward the viewer. */
vf_status vf_camera_read(vf_camera *camera);
void vf_camera_develop(const vf_camera *camera, vf_pictured quantity);

#endif

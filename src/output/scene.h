/* Draws a box in three dimensions, from above one corner: a body within it, or lines through it. */
#ifndef VF_OUTPUT_SCENE_H
#define VF_OUTPUT_SCENE_H

#include "output/picture.h"

/* Places are in cells, from the box's lowest corner. z is up. */
typedef struct {
    vf_picture picture;
    float *depths;
    double size[3];
    double scale;     /* A cell is so many pixels long. */
    double middle[2]; /* The box's centre is drawn at this pixel. */
} vf_scene;

/* Makes a white picture with room for `panels` views side by side, and chooses the first. The
 * caller frees the scene, after a failure too. */
vf_status vf_scene_create(vf_context *context, const int64_t size[3], int panels, vf_scene *scene);
void vf_scene_free(vf_scene *scene);
void vf_scene_choose_panel(vf_scene *scene, int panel);

/* Returns the share of the space around a place that the body fills. */
typedef double vf_filling(const void *body, const double at[3]);

/* Draws the surface at which the filling is a half, and the body's cut faces in a lighter shade. */
void vf_scene_draw_body(const vf_context *context, const vf_scene *scene, vf_filling *filling,
                        const void *body, vf_colour colour);
/* Draws a shaded tube, whose radius is in pixels. */
void vf_scene_draw_tube(const vf_scene *scene, const double from[3], const double to[3],
                        double radius, vf_colour colour);
/* Draws a shaded quadrilateral, if its corners go anticlockwise as the viewer sees them. */
void vf_scene_draw_facet(const vf_scene *scene, const double corners[4][3], vf_colour colour);
/* Draws the box's edges, and names its axes. */
void vf_scene_draw_frame(const vf_scene *scene);

#endif

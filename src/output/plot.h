/* Draws plots as SVG, for an HTML page or a file of their own. */
#ifndef VF_OUTPUT_PLOT_H
#define VF_OUTPUT_PLOT_H

#include <stdbool.h>
#include <stdio.h>

#define VF_PLOT_SERIES 24
#define VF_PLOT_POINTS 400

typedef enum {
    VF_CURVE_LINE,
    VF_CURVE_POINTS, /* Large markers suit a few points that may coincide. */
    VF_CURVE_GUIDE,
    VF_CURVE_DOTS, /* Small markers suit a cloud of points. */
    VF_CURVE_STEPS /* Each y holds until the next x, as in a histogram. */
} vf_curve_style;

typedef struct {
    const char *name; /* The legend shows this name, unless it is NULL. */
    vf_curve_style style;
    int colour; /* This small index gives the same colour in every plot. */
    double x[VF_PLOT_POINTS], y[VF_PLOT_POINTS];
    int count;
} vf_curve;

typedef struct {
    const char *label;
    int log_base; /* The base is 2 or 10, or 0 for a linear axis. */
    bool is_free; /* When set, a linear axis spans only its values and need not start at zero. */
} vf_plot_axis;

typedef struct {
    char title[96];
    vf_plot_axis x, y;
    vf_curve series[VF_PLOT_SERIES];
    int count;
} vf_plot;

/* Past the limits above, the last curve or point is replaced. */
vf_curve *vf_plot_add(vf_plot *plot, const char *name, vf_curve_style style, int colour);
/* Inserts a point in order of x. A point that a logarithmic axis cannot show is not drawn. */
void vf_curve_add(vf_curve *series, double x, double y);

void vf_plot_write(FILE *page, const vf_plot *plot);
/* Draws one bar for each curve, as long as its first x. A second and third x are the ends of a
 * whisker. A curve of just two points gives a bar of factors, from one to the other, about a line
 * at 1. */
void vf_plot_write_bars(FILE *page, const vf_plot *plot);

#endif

/* Draws short labels into pictures, with strokes of its own so that it needs no font. */
#ifndef VF_OUTPUT_LETTERING_H
#define VF_OUTPUT_LETTERING_H

#include "output/picture.h"

typedef struct {
    double x, baseline; /* These are in pixels. */
    double height;      /* This is that of a digit. */
    double anchor;      /* So much of the label lies to the left of x: 0, 0.5 or 1. */
} vf_label_place;

/* It has small letters, digits, K, P, µ and .,-+/()%<>. Anything else leaves a gap. The ink is
 * dark, and what would fall outside the picture is left out. */
void vf_label_draw(const vf_picture *picture, vf_label_place place, const char *text);
double vf_label_width(double height, const char *text);

/* Draws a line with round ends in the same ink. */
void vf_stroke_draw(const vf_picture *picture, const double from[2], const double to[2],
                    double width);

#endif

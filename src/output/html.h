/* Self-contained HTML pages: no scripts, and nothing fetched from elsewhere. */
#ifndef VF_OUTPUT_HTML_H
#define VF_OUTPUT_HTML_H

#include "output/picture.h"

#include <stdio.h>

void vf_html_begin(FILE *page, const char *title);
void vf_html_end(FILE *page);
/* Writes any text, such as a file's name, so that it stays text. */
void vf_html_text(FILE *page, const char *text);

/* A table's cell with a number of so many digits, or a dash if it is not finite. */
void vf_html_cell(FILE *page, int digits, double value);
void vf_html_warnings(FILE *page, const char *const *warnings, size_t count);

typedef struct {
    vf_ramp ramp;
    double low, high;
    double power; /* to which the place along the bar is raised */
    const char *title, *unit;
} vf_colour_bar;

void vf_html_colour_bar(FILE *page, vf_colour_bar bar);
/* Puts a PNG file inside the page. */
vf_status vf_html_picture(vf_context *context, FILE *page, const char *path,
                          const char *description);

#endif

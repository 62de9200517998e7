/* Self-contained HTML pages: no scripts, and nothing fetched from elsewhere. */
#ifndef VF_OUTPUT_HTML_H
#define VF_OUTPUT_HTML_H

#include "base/context.h"

#include <stdio.h>

void vf_html_begin(FILE *page, const char *title);
void vf_html_end(FILE *page);
/* Writes any text, such as a file's name, so that it stays text. */
void vf_html_text(FILE *page, const char *text);

/* A table's cell with a number of so many digits, or a dash if it is not finite. */
void vf_html_cell(FILE *page, int digits, double value);
/* Puts a PNG file inside the page. */
vf_status vf_html_picture(vf_context *context, FILE *page, const char *path,
                          const char *description);

#endif

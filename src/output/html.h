/* Writes self-contained HTML pages, which have no scripts and fetch nothing. */
#ifndef VF_OUTPUT_HTML_H
#define VF_OUTPUT_HTML_H

#include "base/context.h"

#include <stdio.h>

void vf_html_begin(FILE *page, const char *title);
void vf_html_end(FILE *page);
/* Escapes and writes any text, such as a file's name, so that it is never taken for markup. */
void vf_html_text(FILE *page, const char *text);

/* Writes a table cell with a number to so many digits, or with a dash if it is not finite. */
void vf_html_cell(FILE *page, int digits, double value);
/* Writes a table cell with a solver's relative error, or with why there is none. */
void vf_html_error_cell(FILE *page, bool has_path, bool converged, double error);
/* Starts a table's row with a phase's stored values. */
void vf_html_values_row(FILE *page, const vf_value_range *values, size_t count);
void vf_html_tensor(FILE *page, const double tensor[3][3]);
void vf_html_warnings(FILE *page, const char *const *warnings, size_t count);

/* Writes a row of a table of two columns. Both are the library's own words. */
VF_PRINTF(3) void vf_html_fact(FILE *page, const char *name, const char *format, ...);

/* Embeds a PNG or an SVG file in the page. */
vf_status vf_html_picture(vf_context *context, FILE *page, const char *path,
                          const char *description);
/* Embeds it with a caption, in the library's own words. */
VF_PRINTF(4)
vf_status vf_html_figure(vf_context *context, FILE *page, const char *path, const char *format,
                         ...);

#endif

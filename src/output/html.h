/* Self-contained HTML pages: no scripts, and nothing fetched from elsewhere. */
#ifndef VF_OUTPUT_HTML_H
#define VF_OUTPUT_HTML_H

#include <stdio.h>

void vf_html_begin(FILE *page, const char *title);
void vf_html_end(FILE *page);
/* Writes any text, such as a file's name, so that it stays text. */
void vf_html_text(FILE *page, const char *text);

#endif

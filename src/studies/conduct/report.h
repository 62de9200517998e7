/* The words and the tables of a report on conduction. */
#ifndef VF_STUDIES_CONDUCT_REPORT_H
#define VF_STUDIES_CONDUCT_REPORT_H

#include "voxflow/conduct.h"

#include <stdio.h>

/* Starts a page with the sample, its phases, the results and the warnings. */
void vf_conduct_page_begin(FILE *page, const vf_conduct_result *result);
/* The first starts a table after a cell for the names of its rows, and the second ends a row. */
void vf_conduct_headings_write(FILE *page, const vf_conduct_result *result);
void vf_conduct_cells_write(FILE *page, const vf_conduct_result *result, int axis);
void vf_conduct_methods_write(FILE *page, const vf_conduct_result *result);

#endif

/* Writes the report of a permeability study. */
#ifndef VF_STUDIES_PERM_REPORT_H
#define VF_STUDIES_PERM_REPORT_H

#include "base/context.h"

#include <stdio.h>

/* Writes result.json and report.html. For each axis whose bit is set in `pictured`, the page shows
 * the figures that are in the folder. */
vf_status vf_perm_report_write(vf_context *context, const vf_perm_result *result,
                               const char *folder, unsigned pictured);

/* These write sections on the micro-porous phases, the uncertainty and the tensor, if the result
 * has them. */
void vf_perm_micro_write(FILE *page, const vf_perm_result *result);
void vf_perm_ranges_write(FILE *page, const vf_perm_result *result);
void vf_perm_tensor_write(FILE *page, const vf_perm_result *result);
/* This does so for the flows with inertia. */
void vf_perm_inertia_write(FILE *page, const vf_perm_result *result);

/* Writes a paragraph on how a result was found, for the user to adapt for a paper. */
void vf_perm_methods_write(FILE *page, const vf_perm_result *result);

#endif

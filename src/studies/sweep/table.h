/* Makes one table of a sweep's runs, and writes it. */
#ifndef VF_STUDIES_SWEEP_TABLE_H
#define VF_STUDIES_SWEEP_TABLE_H

#include "base/context.h"

/* Returns the unit after a value's number, which may be empty, or NULL if the value is no number
 * or is a formula. */
const char *vf_sweep_unit_of(const char *value, double *number);

/* Fills in the columns and the table, from the runs. */
vf_status vf_sweep_tabulate(vf_context *context, vf_sweep_result *result);

/* Writes result.json, sweep.csv and report.html. */
vf_status vf_sweep_report_write(vf_context *context, const char *folder,
                                const vf_sweep_result *result);

#endif

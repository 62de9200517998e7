/* Writes the files of a dispersion study. */
#ifndef VF_STUDIES_DISPERSE_REPORT_H
#define VF_STUDIES_DISPERSE_REPORT_H

#include "base/context.h"

/* Writes result.json, dispersion.csv, breakthrough.csv and report.html into the result's folder. */
vf_status vf_disperse_report_write(vf_context *context, const vf_disperse_result *result);

#endif

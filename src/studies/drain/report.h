/* The words, the tables and the plots of a report on drainage. */
#ifndef VF_STUDIES_DRAIN_REPORT_H
#define VF_STUDIES_DRAIN_REPORT_H

#include "studies/common/sheet.h"

extern const vf_sheet_layout vf_drain_layout;

#endif

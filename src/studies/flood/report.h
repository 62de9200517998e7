/* The words, the tables and the plots of a report on a flood. */
#ifndef VF_STUDIES_FLOOD_REPORT_H
#define VF_STUDIES_FLOOD_REPORT_H

#include "studies/common/sheet.h"

extern const vf_sheet_layout vf_flood_layout;

#endif

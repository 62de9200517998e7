/* The words, the tables and the plots of a report on pores. */
#ifndef VF_STUDIES_PORES_REPORT_H
#define VF_STUDIES_PORES_REPORT_H

#include "studies/common/sheet.h"

extern const vf_sheet_layout vf_pores_layout;

#endif

/* The sections of a core analysis's report whose studies have a more technical one of their own. */
#ifndef VF_STUDIES_CORE_SECTIONS_H
#define VF_STUDIES_CORE_SECTIONS_H

#include "studies/common/sheet.h"

/* Both ends are in mD, and either may be NaN. */
vf_text vf_text_k_range(double low, double high);

vf_status vf_core_write_sample(const vf_sheet *sample, const vf_sheet *pores);
vf_status vf_core_write_permeability(const vf_sheet *sheet);
void vf_core_write_conduction(const vf_sheet *sheet, const vf_core_result *result);
void vf_core_write_rev(const vf_sheet *sheet);
/* Tells how those last three were found. */
void vf_core_write_methods(const vf_sheet *permeability);

#endif

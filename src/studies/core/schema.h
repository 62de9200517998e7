/* The tables of a core analysis's options and results. */
#ifndef VF_STUDIES_CORE_SCHEMA_H
#define VF_STUDIES_CORE_SCHEMA_H

#include "studies/common/sample.h"

extern vf_option_table vf_core_option_table;
extern const vf_result_row vf_core_result_rows[];

#endif

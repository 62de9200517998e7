/* The tables of the options and the results of a study of pores. */
#ifndef VF_STUDIES_PORES_SCHEMA_H
#define VF_STUDIES_PORES_SCHEMA_H

#include "studies/common/sample.h"

extern vf_option_table vf_pores_option_table;
extern const vf_result_row vf_pores_result_rows[];

#endif

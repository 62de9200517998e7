/* The tables of a flood's options and results. */
#ifndef VF_STUDIES_FLOOD_SCHEMA_H
#define VF_STUDIES_FLOOD_SCHEMA_H

#include "studies/common/sample.h"

/* The first has every option, and the second only the fields of vf_flood_options. */
extern vf_option_table vf_flood_option_table, vf_flood_option_fields;
extern const vf_result_row vf_flood_result_rows[];

#endif

/* The tables of a dispersion study's options and results. */
#ifndef VF_STUDIES_DISPERSE_SCHEMA_H
#define VF_STUDIES_DISPERSE_SCHEMA_H

#include "studies/common/sample.h"

/* The first has every option, and the second only the fields of vf_disperse_options. */
extern vf_option_table vf_disperse_option_table, vf_disperse_option_fields;
/* A point's rows leave out its curve. */
extern const vf_result_row vf_disperse_result_rows[], vf_disperse_point_rows[];

#endif

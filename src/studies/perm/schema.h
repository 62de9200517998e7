/* The options and the results of a permeability study, as tables. */
#ifndef VF_STUDIES_PERM_SCHEMA_H
#define VF_STUDIES_PERM_SCHEMA_H

#include "output/results.h"
#include "studies/common/sample.h"

/* Groups of rows that the studies of many samples share. */
extern const vf_option vf_perm_sample_rows[], vf_perm_extra_rows[], vf_perm_solve_rows[],
    vf_perm_output_rows[];

extern vf_option_table vf_perm_option_table;
/* Only the rows that vf_perm_options owns, which leaves out those of the image file. */
extern vf_option_table vf_perm_option_fields;

extern const vf_result_row vf_perm_result_rows[];

#endif

/* The tables of a conduction study's options and results. */
#ifndef VF_STUDIES_CONDUCT_SCHEMA_H
#define VF_STUDIES_CONDUCT_SCHEMA_H

#include "studies/common/sample.h"

/* The first has every option, and the second only the fields of vf_conduct_options. */
extern vf_option_table vf_conduct_option_table, vf_conduct_option_fields;
/* A batch and a study of sub-cubes share these groups. */
extern const vf_option vf_conduct_phase_rows[], vf_conduct_sample_rows[], vf_conduct_solve_rows[],
    vf_conduct_output_rows[];
extern const vf_result_row vf_conduct_result_rows[];

#endif

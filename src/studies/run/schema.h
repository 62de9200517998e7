/* The options of a general flow and of the wind tunnel, as tables. */
#ifndef VF_STUDIES_RUN_SCHEMA_H
#define VF_STUDIES_RUN_SCHEMA_H

#include "output/results.h"
#include "studies/common/options.h"

extern vf_option_table vf_run_option_table, vf_tunnel_option_table;

enum { VF_PROFILE_COLUMNS = 7 };
/* The names of the coordinates and then the values along a profile. */
extern const char *const vf_profile_columns[VF_PROFILE_COLUMNS];
extern const vf_option vf_run_option_rows[], vf_tunnel_option_rows[];
extern const vf_result_row vf_run_result_rows[], vf_run_totals_rows[];

#endif

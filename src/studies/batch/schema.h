/* The options of the studies of many samples, as tables. */
#ifndef VF_STUDIES_BATCH_SCHEMA_H
#define VF_STUDIES_BATCH_SCHEMA_H

#include "studies/common/options.h"

extern vf_option_table vf_batch_option_table, vf_rev_option_table, vf_conduct_batch_option_table,
    vf_conduct_rev_option_table;

#endif

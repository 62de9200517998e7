/* Finds a study's table of options by its name. */
#include "studies/batch/schema.h"
#include "studies/conduct/schema.h"
#include "studies/core/schema.h"
#include "studies/disperse/schema.h"
#include "studies/drain/schema.h"
#include "studies/flood/schema.h"
#include "studies/info/schema.h"
#include "studies/perm/schema.h"
#include "studies/pores/schema.h"
#include "studies/run/schema.h"

#include <string.h>

static const vf_option bench_rows[] = {{VF_OPTION_SAMPLE(vf_bench_options)}, {0}};
static vf_option_table bench_table = {vf_pore_option_rows, vf_sample_option_rows, bench_rows, NULL};

static const struct {
    const char *name;
    const vf_option *const *table;
} studies[] = {{"perm", vf_perm_option_table},
               {"batch", vf_batch_option_table},
               {"rev", vf_rev_option_table},
               {"pores", vf_pores_option_table},
               {"drain", vf_drain_option_table},
               {"flood", vf_flood_option_table},
               {"disperse", vf_disperse_option_table},
               {"core", vf_core_option_table},
               {"info", vf_info_option_table},
               {"run", vf_run_option_table},
               {"tunnel", vf_tunnel_option_table},
               {"bench", bench_table},
               {"conduct", vf_conduct_option_table},
               {"conduct_batch", vf_conduct_batch_option_table},
               {"conduct_rev", vf_conduct_rev_option_table}};

const vf_option *vf_option_at(const char *study, size_t index)
{
    for (size_t i = 0; study && i < VF_COUNT(studies); i++)
        if (strcmp(study, studies[i].name) == 0)
            return vf_option_table_at(studies[i].table, index);
    return NULL;
}

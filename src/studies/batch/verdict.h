/* Sums up the sub-cubes of each size, and says from which size on they are representative. */
#ifndef VF_STUDIES_BATCH_VERDICT_H
#define VF_STUDIES_BATCH_VERDICT_H

#include "base/context.h"

/* Fewer cubes than this show nothing of the scatter at their size. */
enum { VF_LEAST_CUBES = 4, VF_MOST_CUBES = 256 };

/* Adds a size to the result, from its entries from `first` on. */
vf_status vf_rev_summarise(vf_context *context, vf_batch_result *result, size_t first,
                           int64_t cube);
/* `dimensions` is 2 for squares. */
vf_status vf_rev_judge(vf_context *context, vf_batch_result *result, double limit, int dimensions);

#endif

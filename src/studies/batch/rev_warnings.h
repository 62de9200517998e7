/* The warnings of a study of sub-cubes. */
#ifndef VF_STUDIES_BATCH_REV_WARNINGS_H
#define VF_STUDIES_BATCH_REV_WARNINGS_H

#include "base/context.h"

/* Gives each kind of the cubes' warnings and problems once, with the number of cubes that
 * have it. */
vf_status vf_rev_warn_of_cubes(vf_context *context, vf_batch_result *result);

#endif

/* The result of a permeability study. */
#ifndef VF_STUDIES_PERM_RESULT_H
#define VF_STUDIES_PERM_RESULT_H

#include "studies/perm/plan.h"

/* Creates a result with the plan's settings and warnings. The caller frees it, after a
 * failure too. */
vf_status vf_perm_result_create(vf_context *context, const vf_perm_plan *plan,
                                vf_perm_result **made);
/* Tells the listener now, and keeps the warning in the result. */
vf_status vf_perm_result_warn(vf_context *context, vf_perm_result *result, const char *text);
vf_status vf_perm_result_warn_all(vf_context *context, vf_perm_result *result,
                                  const vf_warnings *warnings);

/* Records the sample, once it has been read. */
vf_status vf_perm_result_describe(vf_context *context, const vf_perm_plan *plan,
                                  const vf_sample_masks *masks, const vf_volume *labels,
                                  vf_perm_result *result);

#endif

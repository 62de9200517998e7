/* Beyond Darcy's law: the pressure gradient at given Reynolds numbers, and Forchheimer's β. */
#ifndef VF_STUDIES_PERM_FORCHHEIMER_H
#define VF_STUDIES_PERM_FORCHHEIMER_H

#include "studies/perm/plan.h"

/* Adds the curve to an axis of the result, which must have its k. `flowing` are the pores that
 * carry flow along it. It fails with VF_NOT_CONVERGED if a point did not settle, and the curve is
 * then there too. Every rank calls it. */
vf_status vf_forchheimer_find(vf_device *device, const vf_perm_plan *plan, const vf_part *flowing,
                              int axis, vf_perm_result *result);

#endif

/* The permeability study, for those that run it many times. */
#ifndef VF_STUDIES_PERM_PERM_H
#define VF_STUDIES_PERM_PERM_H

#include "studies/common/shared_work.h"

/* Does what vf_perm() does, as one study of a batch. With nothing shared, it borrows the device
 * itself, and the caller gives that back. */
vf_status vf_perm_in_batch(vf_context *context, vf_shared_work shared, vf_image *image,
                           const vf_perm_options *options, vf_perm_result **result);

#endif

/* The permeability study, for those that run it many times. */
#ifndef VF_STUDIES_PERM_PERM_H
#define VF_STUDIES_PERM_PERM_H

#include "studies/perm/shared.h"

/* Does what vf_perm() does, as one study of a batch. With nothing shared, it borrows the device
 * itself, and the caller gives that back. */
vf_perm_study vf_perm_in_batch;

#endif

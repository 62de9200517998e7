/* Cuts a sample into boxes with equal numbers of pores, one for each rank. */
#ifndef VF_DOMAIN_PARTITION_H
#define VF_DOMAIN_PARTITION_H

#include "image/part.h"

/* Every rank calls it, and `pores` becomes its new part. The cuts depend on the pores and the
 * number of ranks alone. */
vf_status vf_partition_balance(vf_context *context, vf_part *pores);

#endif

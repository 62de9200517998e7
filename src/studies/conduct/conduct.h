/* The conduction study, as one of a batch. */
#ifndef VF_STUDIES_CONDUCT_CONDUCT_H
#define VF_STUDIES_CONDUCT_CONDUCT_H

#include "studies/common/shared_work.h"

vf_status vf_conduct_in_batch(vf_context *context, vf_shared_work shared, vf_image *image,
                              const vf_conduct_options *options, vf_conduct_result **result);

#endif

/* Packs of overlapping spheres. */
#ifndef VF_IMAGE_SPHERES_H
#define VF_IMAGE_SPHERES_H

#include "image/mask.h"

/* The caller frees `mask`, after a failure too. */
vf_status vf_spheres_generate(vf_context *context, const vf_spheres_options *options,
                              vf_mask *mask);

#endif

/* Packs of overlapping spheres. */
#ifndef VF_IMAGE_SPHERES_H
#define VF_IMAGE_SPHERES_H

#include "image/part.h"

/* Every rank calls it, and gets its slab. The caller frees `pores`, after a failure too. */
vf_status vf_spheres_generate(vf_context *context, const vf_spheres_options *options,
                              vf_part *pores);

#endif

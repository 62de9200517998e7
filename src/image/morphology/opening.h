/* The morphological opening of a mask. */
#ifndef VF_IMAGE_MORPHOLOGY_OPENING_H
#define VF_IMAGE_MORPHOLOGY_OPENING_H

#include "image/mask.h"

/* Makes a mask of the pores that lie in some cube of 3 × 3 × 3 pores. The cube's centre must be in
 * the mask, and what lies outside counts as pore. The caller frees `wide`, after a failure too. */
vf_status vf_mask_find_wide(vf_context *context, const vf_mask *mask, vf_mask *wide);

#endif

/* Warns of an image that is not the box of porous medium that it is taken for. */
#ifndef VF_STUDIES_COMMON_SAMPLE_SHAPE_H
#define VF_STUDIES_COMMON_SAMPLE_SHAPE_H

#include "studies/common/sample.h"

/* Every rank calls these functions. */

/* Looks for a round plug and for open layers that the options do not declare. `repeats` has a bit
 * for each axis along which the sample is periodic, and `walled` for each that has walls. A picture
 * that is merely repeated between such walls gets a warning too. */
vf_status vf_sample_inspect(vf_context *context, const vf_sample *sample,
                            const vf_sample_masks *masks, unsigned repeats, unsigned walled,
                            vf_warnings *warnings);

/* Refuses single pore values that are only a few of a grey scan's many, where a range was meant. It
 * reads the whole image, so call it only once the pores have been found not to connect. */
vf_status vf_sample_refuse_stray_values(vf_context *context, const vf_sample *sample,
                                        double porosity);

#endif

/* Decides which voxels of a sample are pore. Every rank calls these functions. */
#ifndef VF_IMAGE_SAMPLE_SEGMENTATION_H
#define VF_IMAGE_SAMPLE_SEGMENTATION_H

#include "image/sample/sample.h"

/* Locates a sample and settles its pores. It reads voxels only to trim, to denoise, to resample or
 * to choose a threshold. With no pore values it refuses, and lists what the image holds. */
vf_status vf_sample_define(vf_context *context, vf_image *image, const vf_sample_options *options,
                           vf_sample *sample);

/* Fills in the whole of the sample's threshold, unless that has been done, and suits the way that
 * it is resampled to that. */
vf_status vf_sample_examine(vf_context *context, vf_sample *sample);

/* Sets the noise of a grey scan that has been examined, which its field then smooths. */
vf_status vf_sample_measure_noise(vf_context *context, vf_sample *sample);

/* Refuses a pore value or an outside value that is nowhere in the image. */
vf_status vf_sample_check_values(vf_context *context, const vf_sample *sample);

/* Fails, saying that no voxel of the sample is left. */
vf_status vf_sample_refuse_emptiness(vf_context *context, const vf_sample *sample);

/* Makes the chain of filters, on the image's own grid, to which the threshold applies. The caller
 * frees it, after a failure too. */
vf_status vf_sample_open_field(vf_context *context, const vf_sample *sample, vf_image **chain);

/* Returns the finite values that are pore at a level. */
vf_value_range vf_threshold_pores(const vf_threshold *threshold, double level);

#endif

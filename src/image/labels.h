/* Reads a region of an image as labels: one for each phase that the user has listed. */
#ifndef VF_IMAGE_LABELS_H
#define VF_IMAGE_LABELS_H

#include "image/reading.h"
#include "image/volume.h"

/* Phase i of a list gets the label i + 1, and a voxel of no phase gets VF_UNLISTED. */
enum { VF_UNLISTED = 0, VF_MAX_PHASES = UINT8_MAX };

/* A phase is a set of stored values. */
typedef struct {
    const char *option; /* Messages name the phase by it, as in "--pore". */
    const vf_value_range *ranges;
    size_t range_count;
} vf_phase_values;

/* Refuses too many phases, one without values, an empty range, and a value that two phases share.
 * It reads no voxels, so a study can call it before any long work. */
vf_status vf_phases_check(vf_context *context, const vf_image *image, const vf_phase_values *phases,
                          size_t count);

/* Refuses a value or a range that is nowhere in the image, as a census around the region finds.
 * Every rank calls it. */
vf_status vf_phases_require_present(vf_context *context, vf_image *image, vf_extent region,
                                    const vf_phase_values *phases, size_t count);

/* Makes the first check, and reads this rank's slab of a region from vf_image_find_region(). It
 * refuses a value or range that is nowhere in the image; one that is only missing from the region
 * is allowed. Every rank calls it. The caller frees the volume, after a failure too. */
vf_status vf_labels_read(vf_context *context, vf_image *image, vf_extent region,
                         const vf_phase_values *phases, size_t count, vf_volume *volume);

#endif

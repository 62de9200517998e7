/* Refuses a case that cannot fit, before the work starts, and says what would. */
#ifndef VF_STUDIES_CAPACITY_H
#define VF_STUDIES_CAPACITY_H

#include "backends/device.h"
#include "image/segment.h"

/* Checks the device and the host for a sample of this size with so many fluid cells. */
vf_status vf_capacity_check(vf_device *device, const int64_t size[3], double cells,
                            vf_precision precision);

/* The same before an image is read. It looks at a few slices at most, so it refuses only what is
 * far too large; check again once the cells are counted. */
vf_status vf_capacity_check_unread(vf_device *device, const vf_selection *selection,
                                   vf_precision precision);

#endif

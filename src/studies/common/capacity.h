/* Refuses a case that cannot fit in memory before the work starts, and says what would fit. */
#ifndef VF_STUDIES_COMMON_CAPACITY_H
#define VF_STUDIES_COMMON_CAPACITY_H

#include "backends/device.h"
#include "image/sample/masks.h"

typedef struct {
    vf_precision precision;
    int64_t refine; /* Each voxel is split this many times along each axis; 0 is the same as 1. */
    bool is_steady, takes_fields;
    bool keeps_grids; /* The coarser grids' tables stay on the device for a later axis. */
    bool is_open, keeps_means;
    bool is_conduction, has_phases, has_two_fluids;
    bool has_scalar, has_closure; /* The second is that of a dispersion coefficient. */
    bool is_preview;              /* A preview only voxelises. */
    bool is_lower_bound;          /* The cells have not been counted yet, and may be many more. */
} vf_job;

typedef struct {
    double device, host;
    double together; /* This total applies where the device uses the host's memory. */
} vf_needs;

/* Returns the bytes that so many cells in a box need, with no further refinement. */
vf_needs vf_capacity_needs(const int64_t size[3], double cells, vf_job job);

/* Checks the device and the host for this rank's share of a sample with so many pore voxels. */
vf_status vf_capacity_check(vf_device *device, const int64_t size[3], double pores, vf_job job);

/* Makes the same check before an image is read. It samples a few slices at most, so it refuses only
 * what is far too large; check again once the pores are counted. Every rank must call this. */
vf_status vf_capacity_check_unread(vf_device *device, const vf_sample *sample, vf_job job);

/* These tell whether reading an image, or linking its cells, may come before those checks, while
 * the device opens. It may if it is brief and surely fits the host, so that a refusal still comes
 * soon. Every rank must call them, and gets the same answer. */
vf_status vf_capacity_may_read_unchecked(vf_context *context, const int64_t size[3], bool *may);
vf_status vf_capacity_may_link_unchecked(vf_context *context, const int64_t size[3], double pores,
                                         vf_job job, bool *may);

#endif

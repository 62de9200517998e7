/* Quasi-static displacement by inscribed spheres, on one whole mask. docs/drainage.md defines it.
 *
 * A displacement is a number for each voxel. The non-wetting fluid holds the voxel in every state
 * whose squared radius is at most that number. The caller frees it, after a failure too. */
#ifndef VF_MODELS_CAPILLARY_INVASION_H
#define VF_MODELS_CAPILLARY_INVASION_H

#include "image/morphology/bottlenecks.h"

typedef struct {
    const vf_mask *pores;
    const vf_bit_planes *distances; /* These are squared. */
    /* The non-wetting fluid's reservoir lies at the first faces, and the wetting one's at the
     * second. */
    unsigned inlets, outlets;
    bool traps;
} vf_invasion;

vf_status vf_invasion_drain(vf_context *context, const vf_invasion *invasion,
                            vf_bit_planes *drainage);

/* Starts from the end of a drainage. `thickness` is the squared local thickness, and is used up.
 * What never gives way gets the top number. */
vf_status vf_invasion_imbibe(vf_context *context, const vf_invasion *invasion,
                             const vf_bit_planes *drainage, vf_bit_planes *thickness,
                             vf_bit_planes *imbibition);

#endif

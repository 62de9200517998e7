/* A rig is a sample as it is mounted for a flood: the box of cells, with its reservoirs or its
 * mirror image. Every rank has the whole sample, at one byte a voxel. */
#ifndef VF_MODELS_TWOPHASE_RIG_H
#define VF_MODELS_TWOPHASE_RIG_H

#include "domain/box.h"

/* The labels from VF_RIG_SOLID on are solids, each with its contact angle. The first of them also
 * lies beyond the sample's side walls. */
enum { VF_RIG_WETTING, VF_RIG_NON_WETTING, VF_RIG_SOLID, VF_RIG_LABELS = 254 };

typedef enum {
    VF_RIG_PERIODIC,
    VF_RIG_MIRRORED, /* The sample is followed by its mirror image, and that is periodic. */
    VF_RIG_PLATE,    /* A reservoir comes before the sample, and a porous plate after it. */
    VF_RIG_OPEN      /* There is a reservoir at each end. */
} vf_rig_ends;

typedef struct {
    int64_t size[3];
    uint8_t *labels;               /* They are in x-fastest order. */
    double cosines[VF_RIG_LABELS]; /* The angles are through the wetting fluid. */
    int axis;
    vf_rig_ends ends;
    bool has_periodic_sides; /* An axis of one voxel is always periodic. */
    uint8_t reservoirs[2];   /* The inlet and the outlet start full of these fluids. */
} vf_rig;

/* Makes the labels, full of wetting fluid, from each rank's slab of the pores. `solids` numbers the
 * slab's solids from 0, or is NULL for one solid. Every rank calls it. The caller frees the labels,
 * after a failure too. */
vf_status vf_rig_label(vf_context *context, vf_rig *rig, const vf_part *pores,
                       const uint8_t *solids);

vf_box vf_rig_box(const vf_rig *rig);
/* Returns the place along the axis, in the box, of the sample's first voxel. */
int64_t vf_rig_sample_start(const vf_rig *rig);

/* Returns the place in the sample that is nearest to one along the box's axis, or its image. */
double vf_rig_along_sample(const vf_rig *rig, double along);

/* These take a place in the box. The first also takes one up to a few cells beyond it. */
uint8_t vf_rig_label_at(const vf_rig *rig, const int64_t at[3]);
/* Returns a pore's word of kernels/twophase/layout.h, and the cosine of its contact angle. */
uint32_t vf_rig_place_at(const vf_rig *rig, const int64_t at[3], double *cosine);

/* Makes this rank's part of the box's pores. Every rank calls it. The caller frees the part, after
 * a failure too. */
vf_status vf_rig_find_pores(vf_context *context, const vf_rig *rig, vf_part *pores);

#endif

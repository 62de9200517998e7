/* The drag in a permeability study: phases whose pores the scan does not resolve, and the depth of
 * a micromodel. */
#ifndef VF_STUDIES_PERM_MICRO_H
#define VF_STUDIES_PERM_MICRO_H

#include "domain/drag.h"
#include "image/sample/phases.h"
#include "voxflow/perm.h"

/* Flow through a tighter cell is lost in the rounding of its pressure. These are in cells². */
#define VF_LEAST_PERMEABILITY_F32 1e-4
#define VF_LEAST_PERMEABILITY_F64 1e-12

/* It starts zeroed, and must not be moved. */
typedef struct {
    /* Without --micro the list is empty. With it, any open pores are the phase before `first`. */
    vf_phase_list phases;
    size_t first;
    double permeability[VF_MAX_PHASES]; /* Once scaled, these are in voxel². An open pore's is
                                           infinite. */
    bool is_in_m2[VF_MAX_PHASES];
    double porosity[VF_MAX_PHASES]; /* It is NaN if it was not given. */
    double depth;                   /* It is in voxels, or 0 if it is infinite. */
} vf_micro;

static inline bool vf_micro_has_drag(const vf_micro *micro)
{
    return micro->phases.count > 0 || micro->depth > 0;
}

/* Reads the options, and makes the micro-porous values part of the sample's pores. */
vf_status vf_micro_parse(vf_context *context, const vf_perm_options *options,
                         vf_sample_options *sample, vf_micro *micro);
/* Turns the permeabilities and the depth into the sample's voxels. */
vf_status vf_micro_scale(vf_context *context, const vf_perm_options *options,
                         const vf_sample *sample, vf_micro *micro);

/* Gives the resistances on a grid whose cells have this side in voxels. */
vf_resistances vf_micro_resistances(const vf_micro *micro, double cell);
/* Returns the least permeability in voxel², which is infinite without any drag. */
double vf_micro_least_permeability(const vf_micro *micro);

/* Gives the porosity that the voxels of `part` hold, as a share of so many cells of the sample.
 * With `shares`, it gives each phase's too. Every rank calls it. */
vf_status vf_micro_measure(vf_context *context, const vf_micro *micro, const vf_volume *labels,
                           const vf_part *part, double cells, double *porosity, double *shares);

#endif

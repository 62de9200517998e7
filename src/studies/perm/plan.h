/* A permeability study's options, checked and with their defaults filled in. */
#ifndef VF_STUDIES_PERM_PLAN_H
#define VF_STUDIES_PERM_PLAN_H

#include "studies/common/capacity.h"
#include "studies/common/faces.h"
#include "studies/perm/micro.h"

/* A plan must not be moved. */
typedef struct {
    vf_perm_options options;   /* Only the lattice viscosity and the voxel size may still be 0. */
    bool may_change_precision; /* Set if the user named no precision and it is f32 so far. */
    bool insists_on_f64;
    vf_sample sample; /* Its pores include the micro-porous voxels. */
    vf_micro micro;
    bool is_part; /* Set if the sample is a cube or a trial, whose larger study has inspected it. */
    const char *voxel_source; /* It is NULL without a voxel size. */
    vf_warnings warnings;     /* They concern the image, its voxel size and ignored options. */
} vf_perm_plan;

/* Joins the sample's options with those that the study also has of its own. */
vf_status vf_perm_sample_options(vf_context *context, const vf_perm_options *options,
                                 vf_sample_options *sample);
/* Refuses options that would suit no image. */
vf_status vf_perm_check_options(vf_context *context, const vf_perm_options *options);
/* Returns the named precision, or else the one that the tolerance needs. */
vf_precision vf_perm_first_precision(const vf_perm_options *options);

/* `sample`, unless it is NULL, takes the place of the one that the options describe. Every rank
 * calls it. */
vf_status vf_perm_plan_make(vf_context *context, vf_image *image, const vf_perm_options *given,
                            const vf_sample *sample, vf_perm_plan *plan);

static inline vf_faces vf_perm_plan_faces(const vf_perm_plan *plan)
{
    return (vf_faces){plan->options.ends, plan->options.sides, plan->options.axes};
}

/* Returns the boundary conditions of the sample's faces when the flow is along `axis`. */
static inline vf_box vf_perm_plan_box(const vf_perm_plan *plan, int axis)
{
    return vf_faces_box(vf_perm_plan_faces(plan), &plan->sample, axis);
}

static inline bool vf_perm_plan_takes_fields(const vf_perm_plan *plan)
{
    return plan->options.keep_fields || plan->options.out_folder;
}

/* Tells whether a run along `axis` keeps its grids for a later one. */
static inline bool vf_perm_plan_keeps_grids(const vf_perm_plan *plan, int axis)
{
    return plan->options.axes >> (axis + 1) && !plan->options.extrapolate;
}

/* Describes the larger of the runs that the plan makes for an axis. */
static inline vf_job vf_perm_plan_job(const vf_perm_plan *plan)
{
    const vf_perm_options *options = &plan->options;
    return (vf_job){options->precision,
                    options->refine * (options->extrapolate ? 2 : 1),
                    .is_steady = true,
                    .has_phases = vf_micro_has_drag(&plan->micro),
                    .takes_fields = vf_perm_plan_takes_fields(plan) || options->tensor,
                    .keeps_grids = vf_perm_plan_keeps_grids(plan, __builtin_ctz(options->axes))};
}

/* Only a sample that is periodic on every face has a mean flow across the force. */
static inline bool vf_perm_plan_is_periodic(const vf_perm_plan *plan)
{
    return plan->options.ends == VF_ENDS_PERIODIC && plan->options.sides == VF_SIDES_PERIODIC;
}

static inline bool vf_perm_plan_has_tensor(const vf_perm_plan *plan)
{
    return plan->options.tensor || vf_perm_plan_is_periodic(plan);
}

static inline bool vf_perm_plan_takes_interior_means(const vf_perm_plan *plan)
{
    return plan->options.tensor && !vf_perm_plan_is_periodic(plan);
}

/* Returns the side of a cell in the image's voxels, at a refinement. */
static inline double vf_perm_plan_cell(const vf_perm_plan *plan, int64_t refine)
{
    return 1 / (plan->sample.options.resample * (double)refine);
}

static inline bool vf_perm_plan_has_axis(const vf_perm_plan *plan, int axis)
{
    return (plan->options.axes >> axis) & 1;
}

#endif

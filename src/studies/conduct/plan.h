/* A conduction study's options, checked and with their defaults filled in. */
#ifndef VF_STUDIES_CONDUCT_PLAN_H
#define VF_STUDIES_CONDUCT_PLAN_H

#include "image/sample/phases.h"
#include "studies/common/capacity.h"
#include "studies/common/faces.h"

/* A plan must not be moved. */
typedef struct {
    vf_conduct_options options;
    vf_sample sample; /* Its pores are all that conducts. */
    bool is_part;     /* The sample is a part of one that has been inspected. */
    vf_warnings warnings;
    vf_phase_list phases;
    double conductivity[VF_MAX_PHASES], greatest;
    bool may_change_precision; /* No precision was named, and it is f32 so far. */
} vf_conduct_plan;

/* Refuses options that would suit no image, and gives the precision to begin in. */
vf_status vf_conduct_check_options(vf_context *context, const vf_conduct_options *options,
                                   vf_precision *precision);
/* Unless it is NULL, `sample` replaces that of the options. Every rank calls it. */
vf_status vf_conduct_plan_make(vf_context *context, vf_image *image,
                               const vf_conduct_options *given, const vf_sample *sample,
                               vf_conduct_plan *plan);

/* A wall seals a side just as a slip face does, and has no friction. */
static inline vf_faces vf_conduct_faces(const vf_conduct_plan *plan)
{
    const vf_conduct_options *options = &plan->options;
    return (vf_faces){options->ends,
                      options->sides == VF_SIDES_WALL ? VF_SIDES_SLIP : options->sides,
                      options->axes};
}

static inline bool vf_conduct_has_tensor(const vf_conduct_plan *plan)
{
    return plan->options.ends == VF_ENDS_PERIODIC && plan->options.sides == VF_SIDES_PERIODIC;
}

static inline bool vf_conduct_takes_fields(const vf_conduct_plan *plan)
{
    return plan->options.keep_fields || plan->options.out_folder;
}

vf_job vf_conduct_job(const vf_conduct_plan *plan);

#endif

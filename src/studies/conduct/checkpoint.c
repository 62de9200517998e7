/* The checkpoints of a conduction study. docs/checkpoints.md has their keys. */
#include "studies/conduct/study.h"

#include <inttypes.h>

enum { POTENTIAL };

#define MEMBER(key, member) VF_MEMBER(key, vf_conduct_progress, member)
#define RUN(name, i)                                                                               \
    MEMBER(name "_iterations", runs[i].descent.iterations),                                        \
        MEMBER(name "_power", runs[i].descent.power),                                              \
        MEMBER(name "_error", runs[i].descent.error),                                              \
        MEMBER(name "_least_eigenvalue", runs[i].descent.least_eigenvalue),                        \
        MEMBER(name "_flux_x", runs[i].flux[0]), MEMBER(name "_flux_y", runs[i].flux[1]),          \
        MEMBER(name "_flux_z", runs[i].flux[2]), MEMBER(name "_cells", runs[i].cells),             \
        MEMBER(name "_device_bytes", runs[i].device_bytes)

static const vf_member members[] = {RUN("x", 0),
                                    RUN("y", 1),
                                    RUN("z", 2),
                                    MEMBER("unfinished", unfinished),
                                    MEMBER("f64", is_double),
                                    {0}};

static const vf_identity_key keys[] = {
    {"voxels",
     .difference = "its conducting voxels differ; check the image, --pore, --phase and --crop"},
    {"labels", .difference = "its phases lie elsewhere; check the image, and the order of --phase"},
    {"conductivities", .difference = "its conductivities differ; check --phase"},
    {"ends", .label = "--ends"},
    {"sides", .label = "--sides"},
    {0}};

static const vf_checkpoint_format format = {"conduct", "`voxflow conduct`", keys, members,
                                            .records = {[POTENTIAL] = {"potential", .values = 1}}};

vf_status vf_conduct_checkpoint_open(vf_conduct_study *study)
{
    vf_conduct_plan *plan = &study->plan;
    const vf_conduct_options *options = &plan->options;
    double ratios[VF_MAX_PHASES];
    for (size_t i = 0; i < VF_MAX(plan->phases.count, 1); i++)
        ratios[i] = plan->conductivity[i] / plan->greatest;
    VF_TRY(
        vf_checkpoints_open(study->context, &format,
                            (vf_checkpoint_options){options->checkpoint_path, options->resume_path,
                                                    options->checkpoint_seconds},
                            &study->progress, &study->checkpoints));
    if (study->progress.is_double && plan->may_change_precision) {
        plan->options.precision = VF_PRECISION_F64;
        plan->may_change_precision = false;
    }
    study->identity =
        json_pack("{so so ss ss}", "size", vf_json_size(plan->sample.box.size), "conductivities",
                  vf_json_numbers(ratios, VF_MAX(plan->phases.count, 1), 1), "ends",
                  vf_ends_name(options->ends), "sides",
                  options->sides == VF_SIDES_PERIODIC ? "periodic" : "wall");
    return vf_checkpoints_require_same(&study->checkpoints, study->identity);
}

vf_status vf_conduct_checkpoint_identify(vf_conduct_study *study)
{
    uint64_t voxels = 0, labels = 0;
    if (!study->plan.options.checkpoint_path && !study->plan.options.resume_path)
        return VF_OK;
    VF_TRY(vf_part_fingerprint(study->context, &study->masks.pores, &voxels));
    VF_TRY(study->labels.extents ? vf_volume_fingerprint(study->context, &study->labels, &labels)
                                 : VF_OK);
    study->identity = vf_json_with(study->identity, "voxels", json_sprintf("%016" PRIx64, voxels));
    study->identity = vf_json_with(study->identity, "labels", json_sprintf("%016" PRIx64, labels));
    VF_TRY(vf_checkpoints_require_same(&study->checkpoints, study->identity));
    return study->plan.options.resume_path ? vf_checkpoints_verify(&study->checkpoints) : VF_OK;
}

vf_status vf_conduct_checkpoint_load(vf_conduct_study *study, vf_conductor *conductor, bool *has)
{
    *has = study->progress.unfinished == conductor->axis &&
           vf_checkpoints_hold(&study->checkpoints, POTENTIAL);
    return *has
               ? vf_checkpoints_load_snapshot(&study->checkpoints, POTENTIAL, &conductor->potential)
               : VF_OK;
}

vf_status vf_conduct_checkpoint_write(vf_conduct_study *study, const vf_conductor *conductor)
{
    const vf_record_source source = {.field = conductor ? &conductor->potential : NULL};
    study->progress.unfinished = conductor ? conductor->axis : 0;
    study->progress.is_double = study->plan.options.precision == VF_PRECISION_F64;
    return vf_checkpoints_write(&study->checkpoints, study->identity, &study->progress, &source);
}

/* The checkpoints of a flood. docs/checkpoints.md has their keys. */
#include "studies/flood/schema.h"
#include "studies/flood/study.h"

#include <inttypes.h>

enum { POINTS, WINDOWS, POPULATIONS, COLOURS };

_Static_assert(sizeof(vf_flood_point) == 112 && sizeof(vf_flood_window) == 56,
               "checkpoints hold these as they are, so a new member needs a migration");

#define MEMBER(key, member) VF_MEMBER(key, vf_flood_progress, member)

static const vf_member members[] = {MEMBER("begun", has_begun),
                                    MEMBER("steps", steps),
                                    MEMBER("window_steps", window_steps),
                                    MEMBER("force", force),
                                    MEMBER("k", k),
                                    MEMBER("window_readings", window.readings),
                                    MEMBER("window_force", window.force),
                                    MEMBER("window_wetting_flux", window.fluxes[0]),
                                    MEMBER("window_non_wetting_flux", window.fluxes[1]),
                                    MEMBER("window_pressure_drop", window.pressure_drop),
                                    MEMBER("window_jump", window.jump),
                                    MEMBER("window_jumps", window.jumps),
                                    MEMBER("wetting_mass", masses[0]),
                                    MEMBER("non_wetting_mass", masses[1]),
                                    MEMBER("first_sw", first_sw),
                                    MEMBER("window_sw", window_sw),
                                    MEMBER("window_mass", window_mass),
                                    MEMBER("calm_windows", calm_windows),
                                    MEMBER("breakthrough", breakthrough),
                                    {0}};

static const vf_identity_key keys[] = {
    {"voxels",
     .difference = "its pores or solids differ; check the image, --pore, --crop and --resample"},
    {"cells",
     .difference = "another part of the image is its sample; check --cylinder and --outside"},
    {"voxel_m", .label = "--voxel"},
    {0}};

static const vf_checkpoint_format format = {
    "flood", "`voxflow flood`", keys, members,
    .records = {[POINTS] = {"points", "point_count", .item_bytes = sizeof(vf_flood_point)},
                [WINDOWS] = {"windows", "window_count", .item_bytes = sizeof(vf_flood_window)},
                [POPULATIONS] = {"populations", .values = VF_Q},
                [COLOURS] = {"colours", .values = VF_COLOURS_VALUES}}};

/* The rig is still full of wetting fluid, and every rank has all of it. */
static vf_status identify(vf_flood_study *study)
{
    vf_context *context = study->context;
    const int64_t *size = study->rig.size;
    vf_extent whole = vf_extent_at((int64_t[3]){0}, size);
    const vf_volume labels = {
        {size[0], size[1], size[2]}, &whole, whole, VF_VOLUME_LABELS, .labels = study->rig.labels};
    uint64_t voxels = 0;
    vf_comm *comm = vf_comm_step_aside(context);
    VF_TRY(vf_comm_step_back(context, comm, vf_volume_fingerprint(context, &labels, &voxels)));
    study->identity = json_pack(
        "{so so sf sf}", "size", vf_json_size(size), "voxels", json_sprintf("%016" PRIx64, voxels),
        "voxel_m", vf_pore_space_voxel(&study->space), "cells", study->space.masks.cells);
    VF_TRY(vf_checkpoints_require_same(&study->checkpoints, study->identity));
    study->identity =
        vf_json_merged(study->identity, vf_options_json(vf_flood_option_fields, &study->options,
                                                        VF_OPTION_IDENTITY));
    return study->options.resume_path
               ? vf_options_require_same(context, study->options.resume_path,
                                         vf_flood_option_fields, &study->options,
                                         vf_checkpoints_identity(&study->checkpoints))
               : VF_OK;
}

static vf_status load_array(vf_flood_study *study, int record, size_t most, void *items,
                            size_t *count)
{
    VF_TRY(vf_checkpoints_count_items(&study->checkpoints, record, count));
    if (*count <= most)
        return vf_checkpoints_load_array(&study->checkpoints, record, items);
    *count = 0;
    return VF_FAIL(study->context, VF_BAD_INPUT, "%s is damaged: it has too many %s",
                   study->options.resume_path, format.records[record].name);
}

vf_status vf_flood_checkpoint_open(vf_flood_study *study)
{
    const vf_flood_options *options = &study->options;
    const vf_flood_progress *p = &study->progress;
    VF_TRY(
        vf_checkpoints_open(study->context, &format,
                            (vf_checkpoint_options){options->checkpoint_path, options->resume_path,
                                                    options->checkpoint_seconds},
                            &study->progress, &study->checkpoints));
    VF_TRY(options->checkpoint_path || options->resume_path ? identify(study) : VF_OK);
    if (!options->resume_path)
        return VF_OK;
    if (!p->has_begun || p->steps % 2 || p->window_steps < 1 ||
        !vf_checkpoints_hold(&study->checkpoints, POPULATIONS) ||
        !vf_checkpoints_hold(&study->checkpoints, COLOURS))
        return VF_FAIL(study->context, VF_BAD_INPUT,
                       "%s is damaged: it holds no state of the fluids", options->resume_path);
    VF_TRY(load_array(study, POINTS, vf_flood_planned_points(options), study->points,
                      &study->point_count));
    vf_note(study->context, "going on from %s, with %zu of %zu points over", options->resume_path,
            study->point_count, vf_flood_planned_points(options));
    return load_array(study, WINDOWS, VF_FLOOD_MOST_WINDOWS, study->windows, &study->window_count);
}

vf_status vf_flood_checkpoint_load_fluids(vf_flood_study *study)
{
    VF_TRY(vf_fluids_start(&study->fluids, study->settings));
    VF_TRY(vf_checkpoints_load_snapshot(&study->checkpoints, POPULATIONS,
                                        &study->fluids.solver.populations));
    return vf_checkpoints_load_snapshot(&study->checkpoints, COLOURS, &study->fluids.colours);
}

vf_status vf_flood_checkpoint_write(vf_flood_study *study)
{
    const vf_record_source sources[] = {
        [POINTS] = {study->points, .count = study->point_count},
        [WINDOWS] = {study->windows, .count = study->window_count},
        [POPULATIONS] = {.field = &study->fluids.solver.populations},
        [COLOURS] = {.field = &study->fluids.colours}};
    return vf_checkpoints_write(&study->checkpoints, study->identity, &study->progress, sources);
}

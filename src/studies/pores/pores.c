/* The study of a pore space's shape. */
#include "base/arena.h"
#include "base/memory.h"
#include "base/system.h"
#include "domain/connectivity.h"
#include "image/morphology/balls.h"
#include "image/morphology/bottlenecks.h"
#include "image/morphology/distance.h"
#include "image/morphology/measures.h"
#include "studies/common/sample_shape.h"
#include "studies/pores/study.h"

#include <stdlib.h>

/* There is a warning if more of the pores than this are too small for their sizes to be known. */
#define MOST_UNRESOLVED 0.1

static vf_status measure_profile(const vf_pores_study *study, int axis, vf_pores_axis *out)
{
    vf_context *context = study->context;
    const vf_sample_masks *masks = &study->space.masks;
    const int64_t layers = masks->box.size[axis];
    double *pores = vf_arena_add(context, study->result, 2 * (size_t)layers * sizeof *pores);
    if (!pores)
        return VF_NO_MEMORY;
    double *cells = pores + layers;
    vf_mask_count_layers(context, &masks->pores.mask, axis, pores);
    if (masks->inside.extents)
        vf_mask_count_layers(context, &masks->inside.mask, axis, cells);
    for (int64_t layer = 0; layer < layers; layer++)
        pores[layer] /= masks->inside.extents ? cells[layer] : masks->cells / (double)layers;
    out->profile = pores;
    out->profile_count = (size_t)layers;
    return VF_OK;
}

/* Adds the pores on a path along the axis to `connected`. */
static vf_status measure_axis(vf_pores_study *study, int axis, const vf_mask *connected)
{
    vf_context *context = study->context;
    vf_pore_space *space = &study->space;
    vf_pores_axis *out = vf_arena_add(context, study->result, sizeof *out);
    if (!(study->result->axis[axis] = out))
        return VF_NO_MEMORY;
    vf_part along = {0};
    uint32_t throat2 = 0;
    const vf_status status =
        vf_connectivity_select(context, &space->gathered, &(vf_box){.face = {VF_FACE_WALL}}, axis,
                               VF_CONTACT_FACES, &along);
    if (status == VF_OK) {
        out->connected_porosity = (double)vf_mask_count(context, &along.mask) / space->masks.cells;
        vf_mask_add(context, &along.mask, along.own.begin, connected, along.own.begin);
    }
    vf_part_free(&along);
    VF_TRY(status);
    VF_TRY(vf_pore_space_find_throat(context, space, axis, &throat2));
    study->throat2 = VF_MAX(study->throat2, throat2);
    out->critical_radius = sqrt(vf_pore_space_voxels2(space, throat2));
    out->critical_radius_m = out->critical_radius * study->result->voxel_size;
    return measure_profile(study, axis, out);
}

static vf_status measure_connectivity(vf_pores_study *study, vf_mask *reached)
{
    vf_context *context = study->context;
    const vf_pore_space *space = &study->space;
    const vf_mask *pores = &space->gathered.mask;
    vf_pores_result *result = study->result;
    const double all = (double)vf_mask_count(context, pores), cells = space->masks.cells;
    VF_TRY(vf_mask_create(context, pores->size, reached));
    for (int axis = 0; axis < 3; axis++)
        VF_TRY(space->axes >> axis & 1 ? measure_axis(study, axis, reached) : VF_OK);
    const double connected = (double)vf_mask_count(context, reached);
    result->connected_porosity = connected / cells;
    result->isolated_porosity = (all - connected) / cells;
    VF_TRY(vf_mask_flood(context, pores, vf_faces_of_box(pores->size), reached));
    result->closed_porosity = (all - (double)vf_mask_count(context, reached)) / cells;
    result->euler = vf_mask_euler_number(context, pores, false);
    result->euler_by_corners = vf_mask_euler_number(context, pores, true);
    return connected > 0 ? VF_OK
                         : vf_sample_refuse_stray_values(context, &space->sample, all / cells);
}

static vf_status list_sizes(vf_pores_study *study, const uint64_t *counts)
{
    vf_pore_space *space = &study->space;
    vf_pores_result *result = study->result;
    const uint64_t all = vf_mask_count(study->context, &space->gathered.mask);
    uint64_t smaller = 0;
    double unresolved = 0;
    for (uint32_t square = 1; smaller < all; smaller += counts[square++]) {
        const double radius2 = vf_pore_space_voxels2(space, square);
        const vf_pore_size size = {sqrt(radius2), sqrt(radius2) * result->voxel_size,
                                   (double)counts[square] / (double)all};
        if (counts[square] == 0)
            continue;
        VF_TRY(VF_LIST_ADD(study->context, result, sizes, size_count, size));
        unresolved += vf_pore_space_is_unresolved(space, radius2) ? size.share : 0;
        study->median2 = 2 * smaller < all ? square : study->median2;
    }
    result->median_radius = sqrt(vf_pore_space_voxels2(space, study->median2));
    result->median_radius_m = result->median_radius * result->voxel_size;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t side = space->sample.region.size[axis];
        if (side > 1 && 4 * result->median_radius > (double)side * space->sample.aspect[axis]) {
            vf_warnings_add(&space->warnings,
                            "the median pore is over half as wide as the sample is along %c, so "
                            "its size depends on walls that lie beyond the image",
                            'x' + axis);
            break;
        }
    }
    if (unresolved > MOST_UNRESOLVED)
        vf_warnings_add(&space->warnings,
                        "%.0f%% of the pore volume has a radius under two voxels, where sizes, the "
                        "surface and the Euler number depend on the resolution and on noise",
                        100 * unresolved);
    return VF_OK;
}

static vf_status measure(vf_pores_study *study)
{
    vf_context *context = study->context;
    vf_pore_space *space = &study->space;
    vf_mask reached = {0};
    uint64_t *counts = NULL;
    VF_TRY(vf_pores_measure_surfaces(study));
    VF_TRY(vf_distance_transform(context, &space->gathered.mask, &space->distances));
    vf_status status = measure_connectivity(study, &reached);
    vf_mask_free(&reached);
    VF_TRY(status);
    VF_TRY(vf_balls_fill(context, &space->distances, &study->thickness));
    vf_bit_planes_free(&space->distances);
    VF_TRY(vf_bit_planes_count(context, &study->thickness, &counts));
    status = list_sizes(study, counts);
    free(counts);
    return status;
}

static vf_status run_study(vf_pores_study *study, vf_image *image, const vf_pores_options *given)
{
    vf_context *context = study->context;
    vf_pores_options *options = &study->options;
    vf_pore_space *space = &study->space;
    const double started = vf_seconds();
    VF_TRY(vf_options_copy(context, given, options, sizeof *options));
    VF_TRY(vf_out_folder_spare_image(context, options->out_folder, image->name));
    VF_TRY(vf_out_folder_claim(context, options->out_folder, &study->folder));
    VF_TRY(vf_pore_space_read(context, image, options->sample, 0, options->keep_fields, space));
    VF_TRY(vf_pore_space_gather(context, space));
    VF_TRY(VF_PORE_SPACE_DESCRIBE(context, space, study->result));
    VF_TRY(measure(study));
    vf_pores_result *result = study->result;
    const vf_pore_maps maps = vf_pores_maps(study);
    if (options->keep_fields)
        VF_TRY(vf_pore_map_keep(context, &maps, 0, result, &result->radius));
    result->threads = context->threads;
    result->total_seconds = vf_seconds() - started;
    return vf_warnings_issue(context, &space->warnings, result, &result->warnings,
                             &result->warning_count);
}

vf_status vf_pores(vf_context *context, vf_image *image, const vf_pores_options *options,
                   vf_pores_result **result)
{
    vf_pores_study study = {.context = context};
    vf_comm *comm = vf_comm_step_aside(context);
    vf_status status = run_study(&study, image, options);
    *result = status == VF_OK ? study.result : NULL;
    if (status != VF_OK)
        vf_arena_free(study.result);
    else if (study.folder.path)
        status = vf_pores_output_write(&study);
    vf_out_folder_release(&study.folder);
    vf_bit_planes_free(&study.thickness);
    vf_pore_space_free(&study.space);
    return vf_comm_step_back(context, comm, status);
}

const float *vf_pores_result_field(const vf_pores_result *result)
{
    return result->radius;
}

void vf_pores_result_free(vf_pores_result *result)
{
    vf_arena_free(result);
}

/* The drainage study: capillary pressure by inscribed spheres, and the flow of each fluid. */
#include "backends/keeper.h"
#include "base/arena.h"
#include "base/system.h"
#include "studies/common/faces.h"
#include "studies/common/sample_shape.h"
#include "studies/drain/schema.h"
#include "studies/drain/study.h"

/* A curve is coarse if one step moves the saturation by more than this. From the second squared
 * radius on, in cells, the radii are under 2% apart, and a step is the sample's own. */
#define COARSE_STEP 0.15
#define FINE_RADIUS2 32.0

static vf_status create_result(vf_drain_study *study)
{
    vf_context *context = study->context;
    VF_TRY(VF_PORE_SPACE_DESCRIBE(context, &study->space, study->result));
    vf_drain_result *result = study->result;
    vf_drain_options *options = vf_arena_copy(context, result, &study->options, sizeof *options);
    if (!(result->options = options))
        return VF_NO_MEMORY;
    options->sample = result->sample->options;
    result->k_voxel2 = result->k_mD = result->formation_factor = NAN;
    result->ranks = vf_context_ranks(context);
    result->threads = context->threads;
    return vf_options_keep(context, result, vf_drain_option_fields, options);
}

static void warn_of_coarse_steps(vf_drain_study *study)
{
    const vf_drain_result *result = study->result;
    const double resample = study->space.sample.options.resample;
    double largest = 0, radius = 0;
    for (size_t i = 0; i < result->drainage_count; i++) {
        const vf_drain_point *point = result->drainage[i];
        const double step = (i ? result->drainage[i - 1]->sw : 1) - point->sw;
        if (step > largest && point->radius2 * resample * resample < FINE_RADIUS2) {
            largest = step;
            radius = sqrt(point->radius2);
        }
    }
    if (largest > COARSE_STEP)
        vf_warnings_add(&study->space.warnings,
                        "throats of only %.2g voxels in radius leave few distinct states, and one "
                        "step drains %.0f%% of the pores; --resample %g gives more of them",
                        radius, 100 * largest, ceil(sqrt(FINE_RADIUS2) / radius - 1e-9));
}

static vf_status warn(vf_drain_study *study)
{
    vf_pore_space *space = &study->space;
    vf_drain_result *result = study->result;
    if (study->throat2 == 0) {
        VF_TRY(vf_sample_refuse_stray_values(study->context, &space->sample, result->porosity));
        vf_warnings_add(
            &space->warnings, "no connected path along %c, so nothing breaks through or flows%s",
            'x' + study->axis,
            study->options.trapping == VF_TRAPPING_ON ? ", and the wetting fluid cannot leave"
                                                      : "");
    }
    warn_of_coarse_steps(study);
    if (__builtin_popcount(vf_sample_long_axes(&space->sample)) < 3)
        vf_warnings_add(&space->warnings,
                        "the image is 2D, but the pressures are those of spherical menisci; "
                        "between long rods they would be half as large");
    if (isnan(result->voxel_size) && study->options.relperm && study->folder.path)
        vf_warnings_add(&space->warnings,
                        "there is no voxel size, so swof.inc has a capillary pressure of 0; give "
                        "--voxel");
    VF_TRY(vf_faces_check_ends(study->context, (vf_faces){0}, &space->masks, study->axis,
                               &space->warnings));
    return vf_warnings_issue(study->context, &space->warnings, result, &result->warnings,
                             &result->warning_count);
}

static vf_status prepare(vf_drain_study *study, vf_image *image, const vf_drain_options *given)
{
    vf_context *context = study->context;
    vf_drain_options *options = &study->options;
    VF_TRY(vf_drain_options_take(context, given, options));
    if (options->keep_fields && vf_context_ranks(context) > 1)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "several ranks cannot keep the maps in memory; give a folder for them");
    VF_TRY(vf_out_folder_spare_image(context, options->out_folder, image->name));
    VF_TRY(vf_out_folder_claim(context, options->out_folder, &study->folder));
    if (options->relperm)
        VF_TRY(vf_keeper_borrow(context, VF_PRECISION_F32, &study->device));
    VF_TRY(vf_pore_space_read(context, image, options->sample, options->axis,
                              2 * options->keep_fields, &study->space));
    study->axis = __builtin_ctz(study->space.axes);
    options->axis = 1U << study->axis;
    if (study->space.sample.box.size[study->axis] == 1)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "the sample is one voxel long along %c; give another --axis",
                       'x' + study->axis);
    return create_result(study);
}

static vf_status find_states(vf_drain_study *study)
{
    const vf_pore_maps maps = vf_drain_maps(study);
    vf_drain_result *result = study->result;
    const double started = vf_seconds();
    VF_TRY(vf_pore_space_gather(study->context, &study->space));
    VF_TRY(vf_drain_find_curves(study));
    result->morphology_seconds = vf_seconds() - started;
    if (study->options.keep_fields) {
        VF_TRY(vf_pore_map_keep(study->context, &maps, 0, result, &result->drainage_map));
        VF_TRY(vf_pore_map_keep(study->context, &maps, 1, result, &result->imbibition_map));
    }
    return warn(study);
}

vf_status vf_drain(vf_context *context, vf_image *image, const vf_drain_options *options,
                   vf_drain_result **result)
{
    vf_drain_study study = {.context = context};
    const double started = vf_seconds();
    vf_status status = prepare(&study, image, options);
    status = vf_context_agree(context, status == VF_OK ? find_states(&study) : status);
    *result = status == VF_OK ? study.result : NULL;
    if (*result) {
        const double solving = vf_seconds();
        if (study.options.relperm && study.throat2 > 0)
            status = vf_context_agree(context, vf_drain_solve_states(&study));
        vf_drain_fit(*result);
        (*result)->solve_seconds = vf_seconds() - solving;
        (*result)->total_seconds = vf_seconds() - started;
    } else {
        vf_arena_free(study.result);
    }
    if (*result && (status == VF_OK || status == VF_NOT_CONVERGED))
        status =
            vf_out_folder_conclude(context, &study.folder, status, vf_drain_output_write, &study);
    vf_keeper_give_back(context, status);
    vf_out_folder_release(&study.folder);
    vf_bit_planes_free(&study.drainage);
    vf_bit_planes_free(&study.imbibition);
    vf_pore_space_free(&study.space);
    return status;
}

const float *vf_drain_result_field(const vf_drain_result *result, bool imbibition)
{
    return imbibition ? result->imbibition_map : result->drainage_map;
}

void vf_drain_result_free(vf_drain_result *result)
{
    vf_arena_free(result);
}

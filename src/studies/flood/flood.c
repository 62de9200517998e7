/* The flood study: two fluids in motion, under one of three protocols. */
#include "backends/keeper.h"
#include "base/arena.h"
#include "base/memory.h"
#include "base/system.h"
#include "base/units.h"
#include "studies/common/capacity.h"
#include "studies/common/faces.h"
#include "studies/common/relay.h"
#include "studies/common/sample_shape.h"
#include "studies/drain/schema.h"
#include "studies/flood/schema.h"
#include "studies/flood/study.h"

#include <stdlib.h>
#include <string.h>

#define MOST_VISCOSITY_RATIO 50.0
#define MOST_CAPILLARY_NUMBER 0.1
#define MOST_STRAY_UPTAKE 0.05

static const char *const protocols[] = {"capillary", "steady", "displace"};

static vf_status check_lists(vf_context *context, const vf_flood_options *o)
{
    const double *given = o->viscosities;
    if (o->viscosity_count != 2 || !(given[0] > 0 && given[1] > 0 && isfinite(given[0] + given[1])))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--viscosities takes two, of the wetting fluid and then the other");
    if (fmax(given[0] / given[1], given[1] / given[0]) > MOST_VISCOSITY_RATIO * (1 + 1e-9))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--viscosities differ by a factor of %.3g, and the limit is %g",
                       fmax(given[0] / given[1], given[1] / given[0]), MOST_VISCOSITY_RATIO);
    if (VF_MAX(o->pressure_count, o->saturation_count) > VF_FLOOD_MOST_POINTS)
        return VF_FAIL(context, VF_BAD_INPUT, "a flood has at most %d points",
                       VF_FLOOD_MOST_POINTS);
    for (size_t i = 0; i < o->pressure_count; i++)
        if (!isfinite(o->pressures[i]))
            return VF_FAIL(context, VF_BAD_INPUT, "--pressures has %g; give finite ones",
                           o->pressures[i]);
    for (size_t i = 0; i < o->saturation_count; i++)
        if (!(o->saturations[i] >= 0 && o->saturations[i] <= 1))
            return VF_FAIL(context, VF_BAD_INPUT,
                           "--saturations has %g; give shares from 0 to 1, such as 0.3 for 30%%",
                           o->saturations[i]);
    if (o->protocol == VF_PROTOCOL_DISPLACE &&
        (o->saturation_count > 1 || o->saturations[0] == (o->inject == VF_INJECT_WETTING)))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "a displacement starts from one of --saturations, which must leave "
                       "something to displace");
    return VF_OK;
}

/* This comes before the defaults are filled in. */
static vf_status refuse_idle_options(vf_context *context, const vf_flood_options *o)
{
    const bool is_capillary = o->protocol == VF_PROTOCOL_CAPILLARY,
               displaces = o->protocol == VF_PROTOCOL_DISPLACE;
    const char *idle = !is_capillary && o->pressure_count         ? "--pressures"
                       : is_capillary && o->saturation_count      ? "--saturations"
                       : is_capillary && o->capillary_number != 0 ? "--ca"
                       : !displaces && o->inject                  ? "--inject"
                       : !displaces && o->pore_volumes != 0       ? "--pore-volumes"
                       : displaces && o->tolerance != 0           ? "--tol"
                       : displaces && o->max_steps                ? "--max-steps"
                                                                  : NULL;
    return idle ? VF_FAIL(context, VF_BAD_INPUT,
                          "%s is of no use to --protocol %s; leave it out, or choose another", idle,
                          protocols[o->protocol])
                : VF_OK;
}

static void fill_defaults(vf_flood_study *study)
{
    static const double viscosities[] = {1e-3, 1e-3}, saturations[] = {0.2, 0.35, 0.5, 0.65, 0.8},
                        ends[] = {0, 1};
    vf_flood_options *o = &study->options;
    vf_options_fill_defaults(vf_flood_option_fields, o);
    o->precision = o->precision ? o->precision : VF_PRECISION_F32;
    if (o->viscosity_count == 0) {
        o->viscosities = viscosities;
        o->viscosity_count = 2;
    }
    if (o->saturation_count == 0 && o->protocol != VF_PROTOCOL_CAPILLARY) {
        const bool is_steady = o->protocol == VF_PROTOCOL_STEADY;
        o->saturations = is_steady ? saturations : &ends[o->inject];
        o->saturation_count = is_steady ? VF_COUNT(saturations) : 1;
    }
}

static vf_status take_options(vf_flood_study *study, const vf_flood_options *given)
{
    vf_context *context = study->context;
    vf_flood_options *o = &study->options;
    vf_drain_options shared;
    VF_TRY(vf_options_copy(context, given, o, sizeof *o));
    o->struct_size = sizeof *o;
    if ((unsigned)o->protocol > VF_PROTOCOL_DISPLACE ||
        (unsigned)o->inject > VF_INJECT_NON_WETTING || (unsigned)o->sides > VF_FLOOD_PERIODIC ||
        (o->pressure_count && !o->pressures) || (o->saturation_count && !o->saturations) ||
        (o->viscosity_count && !o->viscosities) || (o->angle_count && !o->angles))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "a choice or a list of the flood's options is not valid");
    VF_TRY(refuse_idle_options(context, o));
    VF_TRY(vf_checkpoint_options_check(context, o->checkpoint_path, o->checkpoint_seconds));
    fill_defaults(study);
    VF_TRY(vf_drain_options_take(
        context, &(vf_drain_options){sizeof shared, .axis = o->axis, .tension = o->tension},
        &shared));
    if (!(o->angle >= 0 && o->angle <= 180))
        return VF_FAIL(context, VF_BAD_INPUT, "--angle is %g; give 0 to 180 degrees", o->angle);
    if (!(o->capillary_number > 1e-12 && o->capillary_number <= MOST_CAPILLARY_NUMBER))
        return VF_FAIL(context, VF_BAD_INPUT, "--ca is %g; give up to %g, such as 1e-4",
                       o->capillary_number, MOST_CAPILLARY_NUMBER);
    if (!(o->tolerance > 0 && o->tolerance < 1 && o->pore_volumes > 0 && o->pore_volumes <= 1e6 &&
          o->max_steps > 0))
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--tol must be under 1, and it, --pore-volumes and --max-steps above 0");
    if (o->precision != VF_PRECISION_F32 && o->precision != VF_PRECISION_F64)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "--precision f16 cannot hold the fluids' masses; use f32 or f64");
    return check_lists(context, o);
}

static vf_status read_sample(vf_flood_study *study, vf_image *image)
{
    vf_context *context = study->context;
    vf_flood_options *options = &study->options;
    vf_pore_space *space = &study->space;
    VF_TRY(vf_pore_space_read(context, image, options->sample, options->axis, 1, space));
    const int axis = __builtin_ctz(space->axes);
    options->axis = 1U << axis;
    if (isnan(vf_pore_space_voxel(space)))
        return VF_FAIL(context, VF_BAD_INPUT, "a flood needs the voxel size; give --voxel");
    if (space->sample.box.size[axis] == 1)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "the sample is one voxel long along %c; give another --axis", 'x' + axis);
    VF_TRY(vf_flood_mount(study));
    if (study->scales.throat == 0) {
        VF_TRY(vf_sample_refuse_stray_values(context, &space->sample, space->masks.porosity));
        return VF_FAIL(
            context, VF_BAD_INPUT,
            "there is no connected path along %c, so nothing can flow; check --pore and --axis",
            'x' + axis);
    }
    if (__builtin_popcount(vf_sample_long_axes(&space->sample)) < 3)
        vf_warnings_add(&space->warnings, "the image is 2D and is taken as infinitely deep, so the "
                                          "two fluids cannot pass each other in a throat");
    const vf_faces faces = {.sides = options->sides == VF_FLOOD_PERIODIC ? VF_SIDES_PERIODIC
                                                                         : VF_SIDES_WALL,
                            .axes = options->axis};
    VF_TRY(vf_faces_check_sides(context, faces, &space->masks, &space->warnings));
    vf_flood_choose_scales(study);
    if (study->scales.expected_steps >= VF_FLOOD_MOST_STEPS)
        return VF_FAIL(context, VF_BAD_INPUT,
                       "the flood would take over %g steps; raise --ca, or lower --pore-volumes",
                       VF_FLOOD_MOST_STEPS);
    return VF_OK;
}

static vf_status create_result(vf_flood_study *study)
{
    vf_context *context = study->context;
    VF_TRY(VF_PORE_SPACE_DESCRIBE(context, &study->space, study->result));
    vf_flood_result *result = study->result;
    vf_flood_options *options = vf_arena_copy(context, result, &study->options, sizeof *options);
    if (!(result->options = options))
        return VF_NO_MEMORY;
    options->sample = result->sample->options;
    result->k_voxel2 = result->k_mD = result->breakthrough = result->trapped = NAN;
    result->lattice_tension = study->settings.tension;
    memcpy(result->lattice_viscosities, study->settings.viscosities,
           sizeof result->lattice_viscosities);
    /* Stress is viscosity over time, on the lattice as in the rock. */
    result->step_seconds =
        options->protocol == VF_PROTOCOL_CAPILLARY
            ? NAN
            : options->viscosities[0] / (study->settings.viscosities[0] * study->scales.pascals);
    result->ranks = vf_context_ranks(context);
    result->threads = context->threads;
    VF_TRY(vf_options_keep(context, result, vf_flood_option_fields, options));
    return vf_warnings_issue(context, &study->space.warnings, result, &result->warnings,
                             &result->warning_count);
}

/* The spheres know of one angle, and only of a fluid that wets. A steady flood is set beside
 * the states that it starts from. */
static vf_status find_quasi_static(vf_flood_study *study, vf_image *image)
{
    const vf_flood_options *o = &study->options;
    const bool is_steady = o->protocol == VF_PROTOCOL_STEADY;
    const vf_drain_options options = {
        sizeof options,      o->sample, o->axis,
        o->tension,          o->angle,  is_steady ? VF_TRAPPING_OFF : VF_TRAPPING_ON,
        .relperm = is_steady};
    vf_drain_result *drainage = NULL;
    vf_relay relay;
    if (o->angle >= 90 || o->angle_count > 0)
        return VF_OK;
    vf_relay_begin(study->context, &relay, "quasi-static");
    const vf_status status = vf_drain(study->context, image, &options, &drainage);
    vf_relay_end(study->context, &relay);
    if (drainage)
        vf_arena_adopt(study->result, drainage);
    study->result->quasi_static = drainage;
    return status == VF_NOT_CONVERGED ? VF_OK : status;
}

static vf_status check_memory(vf_flood_study *study)
{
    const vf_sample_masks *masks = &study->space.masks;
    const double cells =
        masks->porosity * masks->cells * (study->rig.ends == VF_RIG_MIRRORED ? 2 : 1);
    return vf_capacity_check(study->device, study->rig.size, cells,
                             (vf_job){study->options.precision, .has_two_fluids = true});
}

static vf_status prepare(vf_flood_study *study, vf_image *image, const vf_flood_options *given)
{
    vf_context *context = study->context;
    const vf_flood_options *options = &study->options;
    VF_TRY(take_options(study, given));
    VF_TRY(vf_out_folder_spare_image(context, options->out_folder, image->name));
    VF_TRY(vf_out_folder_claim_together(context, options->out_folder, &study->folder));
    VF_TRY(read_sample(study, image));
    VF_TRY(vf_flood_checkpoint_open(study));
    VF_TRY(create_result(study));
    VF_TRY(vf_comm_check(context));
    VF_TRY(find_quasi_static(study, image));
    VF_TRY(vf_keeper_borrow(context, options->precision, &study->device));
    VF_TRY(vf_keeper_await(context));
    VF_TRY(check_memory(study));
    vf_device_announce(study->device);
    VF_TRY(vf_fluids_create(study->device, &study->rig, options->precision, &study->fluids));
    double bytes = (double)study->fluids.solver.device_bytes;
    VF_TRY(vf_comm_sum(context, &bytes, 1));
    vf_flood_result *result = study->result;
    result->device_bytes = (uint64_t)bytes;
    result->cells = (int64_t)study->fluids.domain.all_cells;
    result->backend = study->device->backend_name;
    return (result->device = vf_arena_text(context, result, study->device->info.name))
               ? VF_OK
               : VF_NO_MEMORY;
}

/* Until the breakthrough, the saturation should change by what is injected. */
static void question_uptake(vf_flood_study *study)
{
    vf_flood_result *result = study->result;
    double taken = 0, injected = 0;
    for (const vf_flood_point *point = study->points;
         point < study->points + study->point_count &&
         !(point->pore_volumes >= result->breakthrough);
         point++) {
        const double change = fabs(point->sw - study->progress.first_sw);
        if (fabs(change - point->pore_volumes) > fabs(taken - injected)) {
            taken = change;
            injected = point->pore_volumes;
        }
    }
    if (fabs(taken - injected) > MOST_STRAY_UPTAKE)
        vf_warnings_add(
            &study->space.warnings,
            "before the breakthrough, the sample took up %.2f pore volumes when %.2f had been "
            "injected; "
            "it trades fluid with the rig's reservoirs, which matters less in a longer sample",
            taken, injected);
}

static void question_curves(vf_flood_study *study)
{
    const vf_flood_point *end = study->points + study->point_count;
    bool is_odd = false;
    for (const vf_flood_point *a = study->points; a < end; a++) {
        is_odd |= fmax(a->krw, a->krn) > 1 + study->options.tolerance;
        for (const vf_flood_point *b = study->points; b < end; b++)
            is_odd |=
                a->sw < b->sw && fmax(a->krw - b->krw, b->krn - a->krn) > study->options.tolerance;
    }
    if (is_odd)
        vf_warnings_add(&study->space.warnings,
                        "kr is above 1 or not monotonic, which a reservoir simulator does not "
                        "take, so a SWOF table differs from these points");
}

/* It keeps the message of a failure, and sends none. */
static vf_status collect(vf_flood_study *study, vf_status status)
{
    vf_flood_result *result = study->result;
    size_t unsettled = 0;
    for (size_t i = 0; i < study->point_count; i++) {
        VF_TRY(VF_LIST_ADD(study->context, result, points, count, study->points[i]));
        unsettled += !study->points[i].converged;
    }
    if (study->progress.k > 0) {
        result->k_voxel2 = vf_pore_space_voxels2(&study->space, study->progress.k);
        result->k_mD = result->k_voxel2 * pow(result->voxel_size, 2) / VF_M2_PER_MILLIDARCY;
    }
    result->breakthrough = study->progress.breakthrough > 0 ? study->progress.breakthrough : NAN;
    if (study->options.protocol == VF_PROTOCOL_DISPLACE)
        question_uptake(study);
    else if (study->options.protocol == VF_PROTOCOL_STEADY)
        question_curves(study);
    const size_t planned = vf_flood_planned_points(&study->options);
    if (study->point_count > 0 && study->point_count < planned)
        vf_warnings_add(&study->space.warnings, "the flood %s after %zu of its %zu points",
                        status == VF_CANCELLED ? "was interrupted" : "failed", study->point_count,
                        planned);
    VF_TRY(vf_warnings_issue(study->context, &study->space.warnings, result, &result->warnings,
                             &result->warning_count));
    if (status != VF_OK || unsettled == 0)
        return status;
    return VF_FAIL(study->context, VF_NOT_CONVERGED,
                   "%zu of %zu points did not settle within their steps; run them afresh with a "
                   "higher --max-steps or --tol",
                   unsettled, study->point_count);
}

static vf_status run_study(vf_flood_study *study, vf_image *image, const vf_flood_options *options,
                           vf_flood_result **result)
{
    vf_context *context = study->context;
    const double started = vf_seconds();
    VF_TRY(vf_context_agree(context, prepare(study, image, options)));
    vf_status status = vf_context_agree(context, vf_flood_run(study));
    /* A point that did not settle is over all the same, so there is nothing to resume. */
    status = collect(study, vf_checkpoints_conclude(&study->checkpoints, status));
    *result = study->result;
    (*result)->total_seconds = vf_seconds() - started;
    return study->point_count > 0 ? vf_out_folder_conclude(context, &study->folder, status,
                                                           vf_flood_output_write, study)
                                  : status;
}

vf_status vf_flood(vf_context *context, vf_image *image, const vf_flood_options *options,
                   vf_flood_result **result)
{
    vf_flood_study *study = NULL;
    *result = NULL;
    if (VF_ALLOCATE(context, study, 1, "a flood") != VF_OK)
        return vf_context_agree(context, VF_NO_MEMORY);
    study->context = context;
    const vf_status status = run_study(study, image, options, result);
    if (!*result)
        vf_arena_free(study->result);
    vf_fluids_free(&study->fluids);
    vf_keeper_give_back(context, status);
    vf_checkpoints_close(&study->checkpoints);
    json_decref(study->identity);
    vf_out_folder_release(&study->folder);
    vf_bit_planes_free(&study->drainage);
    vf_pore_space_free(&study->space);
    free(study->invaded);
    free(study->rig.labels);
    free(study);
    return status;
}

const float *vf_flood_result_field(const vf_flood_result *result)
{
    return result->field;
}

void vf_flood_result_free(vf_flood_result *result)
{
    vf_arena_free(result);
}

/* Runs a case: plans it, voxelises it, solves it and reports. */
#include "studies/run/run.h"

#include "base/arena.h"
#include "base/system.h"
#include "case/read.h"
#include "studies/common/capacity.h"

#include <math.h>
#include <string.h>

#define USUAL_CHECKPOINT_SECONDS 600
/* A sine in a formula then gets about 30 rows a cycle. */
#define ROW_PACE 0.3
/* By default the history has a row for each twentieth of the time in which the flow passes the
 * reference length, within these numbers of steps. */
enum { ROWS_PER_PASSAGE = 20, MIN_SAMPLE_STEPS = 40, MAX_SAMPLE_STEPS = 100 };

vf_status vf_run_begin(vf_context *context, const vf_run_options *options, vf_study *study)
{
    *study = (vf_study){.context = context, .started = vf_seconds()};
    vf_run_options *own = &study->options;
    if (options)
        VF_TRY(vf_options_copy(context, options, own, sizeof *own));
    if (!vf_precision_name(own->precision) || !(own->checkpoint_seconds >= 0))
        return VF_FAIL(context, VF_BAD_INPUT, "precision or checkpoint_seconds is not valid");
    if (own->keep_fields && vf_context_ranks(context) > 1)
        return VF_FAIL(context, VF_BAD_INPUT, "keep_fields is for one rank; use out_folder");
    if (own->checkpoint_seconds > 0 && !own->checkpoint_path)
        return VF_FAIL(context, VF_BAD_INPUT, "--checkpoint-every needs --checkpoint FILE");
    if (own->checkpoint_seconds == 0)
        own->checkpoint_seconds = USUAL_CHECKPOINT_SECONDS;
    study->result = vf_arena_create(context, sizeof *study->result);
    return study->result ? VF_OK : VF_NO_MEMORY;
}

/* Chooses the time step and the collision, and all that is counted in steps. */
static vf_status choose_lattice(vf_study *study)
{
    const vf_case *problem = study->problem;
    vf_simulation *sim = &study->sim;
    vf_scales *scales = &sim->scales;
    VF_TRY(vf_scales_choose(&sim->bodies, &sim->speeds, study->restarts,
                            study->inherits ? &study->saved : NULL, scales));
    if (study->options.resume_path && !study->options.preview)
        vf_scales_resume_collision(problem, &study->saved, scales);
    const int64_t usual =
        vf_scales_steps(scales, scales->length / scales->top_speed / ROWS_PER_PASSAGE);
    const int64_t paced = vf_scales_steps(scales, ROW_PACE / sim->speeds.pace);
    study->end = vf_scales_steps(scales, problem->time.end);
    study->sample_every = problem->time.sample ? vf_scales_steps(scales, problem->time.sample)
                                               : VF_MIN(VF_MAX(usual, MIN_SAMPLE_STEPS),
                                                        VF_MIN(paced, MAX_SAMPLE_STEPS));
    VF_TRY(vf_run_series_schedule(study));
    vf_run_describe_lattice(study);
    return VF_OK;
}

static bool needs_wide_values(const vf_case *problem)
{
    return problem->heat.is_on || problem->frame.spin != 0;
}

static vf_status check_capacity(vf_study *study, double cells, bool is_counted)
{
    const vf_case *problem = study->problem;
    const int64_t *size = study->sim.bodies.grid.size;
    const bool writes = study->options.out_folder;
    vf_job job = {study->result->precision,
                  .takes_fields =
                      study->options.keep_fields ||
                      (writes && (problem->output.fields || problem->output.mean_field)),
                  .is_open = cells > 0.9 * vf_voxel_count(size),
                  .has_scalar = problem->heat.is_on,
                  .keeps_means = writes && problem->output.mean_field,
                  .is_preview = study->options.preview,
                  .is_lower_bound = !is_counted};
    const vf_status status = vf_capacity_check(&study->device, size, cells, job);
    if (status == VF_OK && job.is_preview && is_counted) {
        job.is_preview = false;
        if (vf_capacity_check(&study->device, size, cells, job) != VF_OK)
            return vf_run_warn(study, "the run would be refused here: %s", study->context->message);
    }
    return status == VF_NO_MEMORY
               ? VF_FAIL(study->context, status, "%s; use fewer cells%s", study->context->message,
                         job.precision == VF_PRECISION_F32 && study->device.info.has_f16 &&
                                 !needs_wide_values(problem) && !job.is_preview
                             ? ", or --precision f16"
                             : "")
               : status;
}

static vf_status plan(vf_study *study)
{
    vf_context *context = study->context;
    vf_run_result *result = study->result;
    vf_view view;
    VF_TRY(vf_case_read(context, &study->options, vf_body_find_flatness, &study->problem));
    const vf_precision wish =
        study->options.precision ? study->options.precision : study->problem->solver.precision;
    result->precision = wish ? wish : VF_PRECISION_F32;
    if (result->precision == VF_PRECISION_F16 && needs_wide_values(study->problem))
        return VF_CASE_FAIL(context, study->problem, 0, "f16 cannot resolve %s; use f32 or f64",
                            study->problem->heat.is_on ? "what carries the heat"
                                                       : "a rotating frame's force");
    VF_TRY(vf_simulation_plan(context, study->problem, &study->sim));
    VF_TRY(vf_probes_check(&study->sim));
    VF_TRY(vf_view_of_flow(&study->sim, &view));
    if (!study->device.self)
        VF_TRY(vf_device_open_chosen(context, result->precision, &study->device));
    VF_TRY(vf_run_describe_plan(study));
    VF_TRY(vf_run_output_prepare(study));
    VF_TRY(vf_run_checkpoint_check(study));
    VF_TRY(check_capacity(study, vf_bodies_least_fluid(&study->sim.bodies), false));
    VF_TRY(vf_simulation_voxelise(&study->sim));
    VF_TRY(check_capacity(study, study->sim.fluid_cells, true));
    VF_TRY(vf_run_describe_cells(study));
    VF_TRY(study->inherits ? VF_OK : vf_simulation_shape_inlets(&study->sim));
    VF_TRY(vf_simulation_survey(&study->sim, study->resumed.horizon > 0
                                                 ? study->resumed.horizon
                                                 : study->problem->time.end));
    VF_TRY(vf_ports_create(&study->sim, &study->ports));
    VF_TRY(vf_run_describe_ports(study));
    VF_TRY(vf_run_sum_up(study, 0));
    VF_TRY(choose_lattice(study));
    VF_TRY(vf_run_warn_of_cells(study));
    VF_TRY(vf_run_warn_before_heat(study));
    return study->hook.summarise ? study->hook.summarise(study, study->hook.user) : VF_OK;
}

static vf_status start(vf_study *study)
{
    vf_simulation *sim = &study->sim;
    VF_TRY(vf_simulation_start(sim, &study->device, study->result->precision));
    VF_TRY(vf_ports_start(&study->ports));
    VF_TRY(vf_heat_start(sim, study->ports.count, &study->heat));
    VF_TRY(vf_history_create(sim, &study->ports, &study->heat, &study->history));
    if (study->options.out_folder)
        VF_TRY(vf_camera_create(sim, &study->camera));
    if (study->options.out_folder && study->problem->output.mean_field)
        VF_TRY(vf_solver_attach_means(&sim->solver));
    VF_TRY(study->options.resume_path ? vf_run_checkpoint_resume(study) : VF_OK);
    return vf_device_wait(&study->device);
}

static void stop(vf_study *study)
{
    vf_camera_free(&study->camera);
    vf_history_free(&study->history);
    vf_heat_free(&study->heat);
    vf_ports_stop(&study->ports);
    vf_simulation_stop(&study->sim);
}

/* Goes back to time 0 with a shorter step. */
static vf_status restart(vf_study *study)
{
    vf_note(study->context, "%s, so it starts again with a shorter time step",
            study->context->message);
    stop(study);
    study->restarts++;
    study->options.resume_path = study->result->outcome = NULL;
    study->sampled_at = study->averaged_steps = 0;
    study->wants_restart = false;
    study->result->write_seconds = 0;
    VF_TRY(choose_lattice(study));
    VF_TRY(start(study));
    VF_TRY(vf_run_output_begin(study));
    study->result->setup_seconds = vf_seconds() - study->started;
    return VF_OK;
}

static vf_status solve(vf_study *study, const vf_interruption *interruption)
{
    vf_status status = vf_run_loop(study, interruption);
    while (study->wants_restart) {
        VF_TRY(restart(study));
        status = vf_run_loop(study, interruption);
    }
    return status;
}

/* Counts the disk's failures into the status that the solve ended with. A run that could not write
 * all its files is not over, so its checkpoint does not yet replace another. */
static vf_status conclude(vf_study *study, vf_status ending)
{
    const bool lacks_files = study->result->outcome && study->write_failure[0];
    if (ending != VF_OK || !lacks_files)
        ending = vf_checkpoints_conclude(&study->checkpoints, ending);
    if (!lacks_files)
        return ending;
    return VF_FAIL(study->context, VF_DISK_FAILURE, "%s%s%s", ending ? study->context->message : "",
                   ending ? "; and " : "", study->write_failure);
}

/* A run that was interrupted or diverged is reported too, and then fails as it did. */
static vf_status solve_and_report(vf_study *study)
{
    vf_context *context = study->context;
    vf_run_result *result = study->result;
    VF_TRY(plan(study));
    if (!study->options.preview) {
        vf_device_announce(&study->device);
        VF_TRY(start(study));
    }
    VF_TRY(vf_run_output_begin(study));
    result->setup_seconds = vf_seconds() - study->started;
    vf_interruption interruption;
    vf_interruption_defer(context, &interruption);
    vf_status ending = VF_OK, status = VF_OK;
    if (study->options.preview)
        result->outcome = "preview";
    else
        ending = solve(study, &interruption);
    char message[VF_MESSAGE_SIZE];
    memcpy(message, context->message, sizeof message);
    if (result->outcome && !study->options.preview)
        status = vf_run_describe_flow(study);
    if (result->outcome && status == VF_OK)
        status = vf_run_output_conclude(study);
    if (status == VF_OK)
        status = conclude(study, VF_FAIL(context, ending, "%s", message));
    vf_interruption_restore(context, &interruption);
    return status;
}

vf_status vf_run_finish(vf_study *study, vf_status status, vf_run_result **result)
{
    status = vf_context_agree(study->context, status == VF_OK ? solve_and_report(study) : status);
    *result = study->result && study->result->total_seconds > 0 ? study->result : NULL;
    if (!*result)
        vf_arena_free(study->result);
    vf_checkpoints_close(&study->checkpoints);
    vf_out_folder_release(&study->folder);
    stop(study);
    vf_ports_free(&study->ports);
    vf_simulation_free(&study->sim);
    vf_device_close(&study->device);
    vf_case_free(study->problem);
    return status;
}

vf_status vf_run(vf_context *context, const vf_run_options *options, vf_run_result **result)
{
    vf_study study;
    return vf_run_finish(&study, vf_run_begin(context, options, &study), result);
}

void vf_run_result_free(vf_run_result *result)
{
    vf_arena_free(result);
}

const double *vf_run_result_history(const vf_run_result *result)
{
    return result->history;
}

const float *vf_run_result_field(const vf_run_result *result, bool velocity)
{
    return velocity ? result->velocity : result->pressure;
}

const float *vf_run_result_temperature(const vf_run_result *result)
{
    return result->temperature;
}

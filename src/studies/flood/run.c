/* Takes a flood from point to point, with its progress, its checkpoints and its check for
 * divergence. */
#include "base/system.h"
#include "base/text.h"
#include "studies/flood/study.h"

/* Sound travels at 0.58, and the lattice means nothing near that. */
#define DIVERGED_SPEED 0.4
/* The steps between two looks at the clock take about this long, so that a signal is soon heard. */
#define RESPONSE_SECONDS 0.5

typedef struct {
    vf_flood_study *study;
    vf_interruption interruption;
    double step_seconds;
    double steps; /* This job has taken so many. */
} runner;

static vf_text text_of_duration(double seconds)
{
    vf_text text = {""};
    const int unit = seconds < 100 ? 0 : seconds < 6000 ? 1 : 2;
    vf_text_append(text.text, sizeof text.text, "%s %s",
                   vf_text_number(seconds / pow(60, unit), 2).text,
                   (const char *[]){"s", "min", "h"}[unit]);
    return text;
}

/* The trial's steps are thrown away. Every rank gets the same time. */
static vf_status announce(runner *r)
{
    vf_flood_study *study = r->study;
    const double cells = study->fluids.domain.all_cells;
    const int64_t steps = 2 * (int64_t)fmin(ceil(5e6 / cells), 100);
    VF_TRY(vf_fluids_start(&study->fluids, study->settings));
    VF_TRY(vf_device_wait(study->device));
    const double started = vf_seconds();
    VF_TRY(vf_fluids_advance(&study->fluids, steps));
    VF_TRY(vf_device_wait(study->device));
    r->step_seconds = (vf_seconds() - started) / (double)steps;
    VF_TRY(vf_comm_max(study->context, &r->step_seconds, 1));
    const double left =
        1 - (double)study->point_count / (double)vf_flood_planned_points(&study->options);
    vf_note(study->context, "%s cells take %s; expect %s %s, for %s steps",
            vf_text_count((uint64_t)cells).text,
            vf_text_bytes((double)study->result->device_bytes).text,
            study->options.protocol == VF_PROTOCOL_DISPLACE ? "about" : "very roughly",
            text_of_duration(left * study->scales.expected_steps * r->step_seconds).text,
            vf_text_count((uint64_t)fmin(left * study->scales.expected_steps, 0x1p62)).text);
    return VF_OK;
}

static vf_status refuse_divergence(vf_flood_study *study)
{
    double place[3];
    int64_t voxel[3];
    VF_TRY(vf_fluids_find_fastest(&study->fluids, place));
    for (int axis = 0; axis < 3; axis++)
        voxel[axis] = (int64_t)vf_sample_place(&study->space.sample, axis, llround(place[axis]));
    return VF_FAIL(
        study->context, VF_DIVERGED,
        "the flow diverged near voxel (%lld, %lld, %lld), in point %zu after %s steps; a "
        "finer --resample widens the throats, and a lower --ca, milder --pressures or "
        "--viscosities that are more alike ease the flow",
        (long long)voxel[0], (long long)voxel[1], (long long)voxel[2], study->point_count + 1,
        vf_text_count((uint64_t)study->progress.steps).text);
}

static vf_status read_fluids(vf_flood_study *study, vf_fluid_reading *reading)
{
    VF_TRY(vf_fluids_read(&study->fluids, reading));
    if (!(reading->largest_speed < DIVERGED_SPEED))
        return refuse_divergence(study);
    for (int fluid = 0; fluid < 2; fluid++)
        study->progress.masses[fluid] += reading->gains[fluid];
    return VF_OK;
}

static vf_status show_progress(const runner *r)
{
    const vf_flood_study *study = r->study;
    const vf_flood_progress *p = &study->progress;
    const size_t planned = vf_flood_planned_points(&study->options);
    const double left =
        (double)(planned - study->point_count) * (double)p->window_steps - (double)p->steps;
    if (study->options.protocol == VF_PROTOCOL_STEADY && p->k == 0)
        return vf_progress(study->context, -1, "one fluid: step %s",
                           vf_text_count((uint64_t)p->steps).text);
    return vf_progress(
        study->context,
        study->options.protocol == VF_PROTOCOL_DISPLACE ? left * r->step_seconds : -1,
        "point %zu of %zu: step %s, Sw %.3f", VF_MIN(study->point_count + 1, planned), planned,
        vf_text_count((uint64_t)p->steps).text, p->window_sw);
}

/* What the reservoirs have added is in no snapshot, so it is read first. */
static vf_status pause_if_due(runner *r)
{
    vf_flood_study *study = r->study;
    vf_fluid_reading reading;
    VF_TRY(show_progress(r));
    double wishes[2] = {r->interruption.was_cancelled,
                        vf_checkpoints_seconds_left(&study->checkpoints) < 0};
    VF_TRY(vf_comm_max(study->context, wishes, 2));
    if ((wishes[0] > 0 || wishes[1] > 0) && vf_checkpoints_are_wanted(&study->checkpoints)) {
        VF_TRY(read_fluids(study, &reading));
        VF_TRY(vf_flood_checkpoint_write(study));
    }
    return wishes[0] > 0 ? VF_FAIL(study->context, VF_CANCELLED, "interrupted") : VF_OK;
}

/* Readings come at the same steps however the steps between them are queued. */
static vf_status advance(runner *r)
{
    vf_flood_study *study = r->study;
    vf_flood_progress *p = &study->progress;
    vf_fluid_reading reading;
    const int64_t affordable = 2 * (int64_t)fmin(ceil(RESPONSE_SECONDS / 2 / r->step_seconds), 1e6);
    const int64_t steps =
        VF_MIN(affordable, VF_FLOOD_READING_STEPS - p->steps % VF_FLOOD_READING_STEPS);
    const double started = vf_seconds();
    study->fluids.settings = vf_flood_settings(study);
    VF_TRY(vf_fluids_advance(&study->fluids, steps));
    p->steps += steps;
    const bool is_read = p->steps % VF_FLOOD_READING_STEPS == 0;
    VF_TRY(is_read ? read_fluids(study, &reading) : vf_device_wait(study->device));
    r->steps += (double)steps;
    study->result->solve_seconds += vf_seconds() - started;
    study->result->mflups =
        1e-6 * r->steps * study->fluids.domain.all_cells / study->result->solve_seconds;
    return is_read && vf_flood_take_reading(study, &reading) ? vf_flood_output_point(study) : VF_OK;
}

static vf_status take_points(runner *r)
{
    vf_flood_study *study = r->study;
    const size_t planned = vf_flood_planned_points(&study->options);
    VF_TRY(announce(r));
    VF_TRY(study->progress.has_begun ? vf_flood_checkpoint_load_fluids(study) : VF_OK);
    if (study->point_count == planned) /* A finished flood that is resumed gives its end again. */
        return vf_flood_output_point(study);
    while (study->point_count < planned) {
        VF_TRY(study->progress.has_begun ? VF_OK : vf_flood_begin_point(study));
        VF_TRY(pause_if_due(r));
        VF_TRY(advance(r));
    }
    study->progress.has_begun = true;
    return vf_flood_checkpoint_write(study);
}

vf_status vf_flood_run(vf_flood_study *study)
{
    runner r = {.study = study};
    vf_interruption_defer(study->context, &r.interruption);
    const vf_status status = take_points(&r);
    vf_interruption_restore(study->context, &r.interruption);
    return status;
}

/* What a general flow keeps in a checkpoint: its progress, its history, and a snapshot of each kind
 * of values. docs/checkpoints.md has the format. */
#include "base/memory.h"
#include "base/system.h"
#include "studies/run/run.h"

#include <math.h>
#include <stdlib.h>

enum { HISTORY, POPULATIONS, MEANS, ABSORBER, LATER_HISTORY, FLUID_HEAT, SOLID_HEAT, RECORDS };

/* Earlier checkpoints lack these. Every other key that identity.c gives is required. */
static const vf_identity_key identity_keys[] = {
    {"velocities", .is_optional = true},
    {"shapes", .is_optional = true},
    {"initial field", .is_optional = true},
    {"collision", .is_optional = true},
    {"origin", .is_optional = true},
    {"ports", .is_optional = true},
    {"frame", .default_json = "\"\""},
    {"heat", .default_json = "\"\""},
    {"flow rates and formulas of time", .default_json = "\"\""},
    {0}};

#define KEY(key, member) VF_MEMBER(key, vf_run_progress, member)
#define KEY_OR(key, member, value) VF_MEMBER_OR(key, vf_run_progress, member, value)
static const vf_member progress_keys[] = {KEY("steps", steps),
                                          KEY("averaged_steps", averaged_steps),
                                          KEY("peak_mach", peak_mach),
                                          KEY_OR("horizon", horizon, 0),
                                          {0}};

/* These keys were released at the top of the header. A new one belongs in the table above. */
static const vf_member top_keys[] = {KEY_OR("restarts", restarts, 0),
                                     KEY_OR("inherited", is_inherited, true),
                                     KEY("average_from", average_from),
                                     KEY_OR("frame_steps", series_steps[VF_SERIES_FRAMES], 0),
                                     KEY_OR("field_steps", series_steps[VF_SERIES_FIELDS], 0),
                                     {0}};

static json_t *write_top(void *progress, const vf_stored_record *records)
{
    (void)records;
    return vf_record_write(top_keys, progress);
}

static bool read_top(json_t *header, void *user, vf_stored_record *records)
{
    vf_run_progress *progress = user;
    return vf_record_read(top_keys, header, progress) && progress->restarts <= VF_MAX_RESTARTS &&
           progress->steps % 2 == 0 && !vf_stored_record_is_empty(&records[HISTORY]) &&
           !vf_stored_record_is_empty(&records[POPULATIONS]);
}

static const vf_checkpoint_format format = {
    .study = "run",
    .commands = "`voxflow run` or `tunnel`",
    .identity = identity_keys,
    .progress = progress_keys,
    .records = {[HISTORY] = {"history", .count_key = "rows"},
                [POPULATIONS] = {"populations", .values = VF_Q},
                [MEANS] = {"means", .values = VF_STATE_VALUES},
                [ABSORBER] = {"absorber", .values = VF_STATE_VALUES},
                [LATER_HISTORY] = {"later_history", "later_rows", .is_optional = true},
                [FLUID_HEAT] = {"fluid_heat", .values = VF_SCALAR_VALUES, .is_optional = true},
                [SOLID_HEAT] = {"solid_heat", .values = VF_SCALAR_VALUES, .is_optional = true}},
    .write_top = write_top,
    .read_top = read_top};

/* The released columns of the history are one record, and the later ones another. */
static void set_row_sizes(vf_study *study)
{
    const vf_history *history = &study->history;
    vf_record_kind *records = study->checkpoints.format.records;
    records[HISTORY].item_bytes = history->released_width * sizeof(double);
    records[LATER_HISTORY].item_bytes =
        VF_MAX(history->width - history->released_width, 1) * sizeof(double);
}

/* Returns where a value of the history lies when all the released columns come first. */
static size_t stored_place(const vf_history *history, size_t place)
{
    const size_t row = place / history->width, column = place % history->width,
                 released = history->released_width;
    return column < released
               ? row * released + column
               : history->count * released + row * (history->width - released) + column - released;
}

vf_status vf_run_checkpoint_check(vf_study *study)
{
    const vf_checkpoint_options options = {study->options.checkpoint_path,
                                           study->options.resume_path,
                                           study->options.checkpoint_seconds};
    if (study->options.preview)
        return options.path || options.resume_path
                   ? vf_run_warn(study, "a preview ignores --checkpoint and --resume")
                   : VF_OK;
    VF_TRY(vf_checkpoints_open(study->context, &format, options, &study->resumed,
                               &study->checkpoints));
    if (!options.resume_path)
        return VF_OK;
    if (!vf_run_identity_read_choices(vf_checkpoints_identity(&study->checkpoints), &study->saved))
        return VF_FAIL(study->context, VF_BAD_INPUT,
                       "%s is damaged: its header tells no time step or collision",
                       options.resume_path);
    study->restarts = study->resumed.restarts;
    study->inherits = study->resumed.is_inherited;
    return VF_OK;
}

static vf_status require_same_case(vf_study *study)
{
    json_t *identity = NULL;
    VF_TRY(vf_run_identity_write(study, &identity));
    const vf_status status = vf_checkpoints_require_same(&study->checkpoints, identity);
    json_decref(identity);
    return status;
}

static vf_status load_rows(vf_study *study, double **stored)
{
    vf_history *history = &study->history;
    size_t rows = 0, later_rows = 0;
    set_row_sizes(study);
    VF_TRY(vf_checkpoints_count_items(&study->checkpoints, HISTORY, &rows));
    VF_TRY(vf_checkpoints_count_items(&study->checkpoints, LATER_HISTORY, &later_rows));
    if (later_rows && (later_rows != rows || history->width == history->released_width))
        return VF_FAIL(study->context, VF_BAD_INPUT,
                       "%s is damaged: its histories differ in length", study->options.resume_path);
    VF_TRY(vf_history_reserve(history, rows));
    VF_TRY(VF_ALLOCATE(study->context, *stored, rows * history->width, "the history"));
    for (size_t i = 0; i < rows * history->width; i++)
        (*stored)[i] = NAN;
    VF_TRY(vf_checkpoints_load_array(&study->checkpoints, HISTORY, *stored));
    if (later_rows)
        VF_TRY(vf_checkpoints_load_array(&study->checkpoints, LATER_HISTORY,
                                         *stored + rows * history->released_width));
    history->count = rows;
    for (size_t i = 0; i < rows * history->width; i++)
        history->rows[i] = (*stored)[stored_place(history, i)];
    return VF_OK;
}

static vf_status load_history(vf_study *study)
{
    double *stored = NULL;
    const vf_status status = load_rows(study, &stored);
    free(stored);
    return status;
}

static vf_status load_heat(vf_study *study)
{
    vf_cell_field solids;
    vf_status status = vf_scalar_copy_solids(&study->heat.transport, &solids);
    const vf_cell_field *fields[] = {&study->heat.transport.values, &solids};
    for (int i = 0; i < 2 && status == VF_OK; i++)
        if (fields[i]->values)
            status =
                vf_checkpoints_hold(&study->checkpoints, FLUID_HEAT + i)
                    ? vf_checkpoints_load_snapshot(&study->checkpoints, FLUID_HEAT + i, fields[i])
                    : VF_FAIL(study->context, VF_BAD_INPUT,
                              "%s is damaged: it holds no temperature", study->options.resume_path);
    if (status == VF_OK)
        status = vf_heat_restore(&study->heat, &solids);
    vf_cell_field_free(&solids);
    return status;
}

vf_status vf_run_checkpoint_resume(vf_study *study)
{
    const vf_run_progress *resumed = &study->resumed;
    vf_solver *solver = &study->sim.solver;
    const double from = study->problem->time.average_from;
    const double now = (double)resumed->steps * study->sim.scales.second;
    const bool wants_means = study->problem->output.mean_field && study->options.out_folder;
    const bool keeps_means =
        wants_means && resumed->averaged_steps > 0 && resumed->average_from == from;
    VF_TRY(require_same_case(study));
    VF_TRY(load_history(study));
    const vf_cell_field *fields[RECORDS] = {[POPULATIONS] = &solver->populations,
                                            [MEANS] = &solver->means,
                                            [ABSORBER] = &solver->boundaries.absorber.means};
    for (int record = POPULATIONS; record <= ABSORBER; record++)
        if (vf_checkpoints_hold(&study->checkpoints, record) && (record != MEANS || keeps_means))
            VF_TRY(vf_checkpoints_load_snapshot(&study->checkpoints, record, fields[record]));
    if (wants_means && !keeps_means && from < now)
        VF_TRY(vf_run_warn(
            study, "the checkpoint has no mean field from %g s, so it is averaged from %g s", from,
            now));
    solver->steps = study->sampled_at = resumed->steps;
    VF_TRY(vf_simulation_renew_force(&study->sim));
    VF_TRY(study->heat.sim ? load_heat(study) : VF_OK);
    for (vf_file_series series = 0; series < VF_SERIES_COUNT; series++)
        VF_TRY(vf_run_series_resume(study, series, resumed->series_steps[series]));
    study->averaged_steps = keeps_means ? resumed->averaged_steps : 0;
    study->result->peak_mach = resumed->peak_mach;
    vf_note(study->context, "resuming at %.4g s", now);
    return study->inherits ? vf_run_warn_of_inheritance(study) : VF_OK;
}

static vf_run_progress progress_of(const vf_study *study)
{
    vf_run_progress progress = {.steps = study->sim.solver.steps,
                                .averaged_steps = study->averaged_steps,
                                .peak_mach = study->result->peak_mach,
                                .restarts = study->restarts,
                                .is_inherited = study->sim.scales.is_inherited,
                                .average_from = fmax(study->problem->time.average_from, 0),
                                .horizon = study->sim.speeds.horizon};
    for (vf_file_series series = 0; series < VF_SERIES_COUNT; series++)
        progress.series_steps[series] = study->series[series].numbered_by;
    return progress;
}

typedef struct {
    double *rows;
    vf_cell_field solids;
    json_t *identity;
} contents;

/* The identity is found anew for each checkpoint, since the collision may change during a run. */
static vf_status write_contents(vf_study *study, contents *c)
{
    const vf_history *history = &study->history;
    vf_solver *solver = &study->sim.solver;
    double absorbs = solver->boundaries.absorber.layer.count > 0;
    VF_TRY(vf_comm_max(study->context, &absorbs, 1));
    VF_TRY(VF_ALLOCATE(study->context, c->rows, history->count * history->width, "the history"));
    for (size_t i = 0; i < history->count * history->width; i++)
        c->rows[stored_place(history, i)] = history->rows[i];
    VF_TRY(study->heat.sim ? vf_scalar_copy_solids(&study->heat.transport, &c->solids) : VF_OK);
    const vf_record_source sources[RECORDS] = {
        [HISTORY] = {.items = c->rows, .count = history->count},
        [POPULATIONS] = {.field = &solver->populations},
        [MEANS] = {.field = study->averaged_steps > 0 ? &solver->means : NULL},
        [ABSORBER] = {.field = absorbs > 0 ? &solver->boundaries.absorber.means : NULL},
        [LATER_HISTORY] = {.items = c->rows + history->count * history->released_width,
                           .count = history->width > history->released_width ? history->count : 0},
        [FLUID_HEAT] = {.field = study->heat.sim ? &study->heat.transport.values : NULL},
        [SOLID_HEAT] = {.field = c->solids.values ? &c->solids : NULL}};
    vf_run_progress progress = progress_of(study);
    set_row_sizes(study);
    VF_TRY(vf_run_identity_write(study, &c->identity));
    return vf_checkpoints_write(&study->checkpoints, c->identity, &progress, sources);
}

vf_status vf_run_checkpoint_write(vf_study *study)
{
    if (!vf_checkpoints_are_wanted(&study->checkpoints))
        return VF_OK;
    VF_TRY(vf_device_wait(&study->device));
    const double started = vf_seconds();
    contents c = {0};
    const vf_status status = write_contents(study, &c);
    free(c.rows);
    vf_cell_field_free(&c.solids);
    json_decref(c.identity);
    study->result->write_seconds += vf_seconds() - started;
    return status;
}

/* A permeability study's progress as JSON. The keys are part of the checkpoint format: a released
 * one never changes its meaning, and a later one has a default, by VF_MEMBER_OR. */
#include "studies/perm/progress.h"

#include "models/flow/steady/grids.h"

#include <string.h>

#define RUN(key, member) VF_MEMBER(key, vf_perm_run, member)
static const vf_member run_fields[] = {RUN("k_x", k[0]),
                                       RUN("k_y", k[1]),
                                       RUN("k_z", k[2]),
                                       RUN("k_field", k_field),
                                       RUN("tortuosity", tortuosity),
                                       RUN("throat_width", throat_width),
                                       RUN("error", error),
                                       RUN("converged", converged),
                                       RUN("field_is_settled", field_is_settled),
                                       RUN("steps", steps),
                                       RUN("cells", cells),
                                       RUN("fewest_cells", fewest_cells),
                                       RUN("most_cells", most_cells),
                                       RUN("device_bytes", device_bytes),
                                       RUN("viscosity", viscosity),
                                       RUN("seconds", seconds),
                                       VF_MEMBER_OR("updates", vf_perm_run, updates, -1),
                                       VF_MEMBER_OR("porous_share", vf_perm_run, porous_share, 0),
                                       {0}};

static const vf_member interior_fields[] = {RUN("velocity_x", interior_velocity[0]),
                                            RUN("velocity_y", interior_velocity[1]),
                                            RUN("velocity_z", interior_velocity[2]),
                                            RUN("drop_x", interior_drop[0]),
                                            RUN("drop_y", interior_drop[1]),
                                            RUN("drop_z", interior_drop[2]),
                                            {0}};

static const vf_member snapshot_fields[] = {RUN("bytes", snapshot.bytes),
                                            RUN("blocks", snapshot.blocks),
                                            RUN("step", snapshot_step),
                                            VF_MEMBER_OR("level", vf_perm_run, level, 0),
                                            {0}};

/* The error is left out. A resumed run may have another goal, so it measures that again. */
#define SOLVE(key, member) VF_MEMBER(key, vf_convergence, member)
static const vf_member convergence_fields[] = {SOLVE("flow_x", estimate.flow[0]),
                                               SOLVE("flow_y", estimate.flow[1]),
                                               SOLVE("flow_z", estimate.flow[2]),
                                               SOLVE("field_flow", estimate.field_flow),
                                               SOLVE("tortuosity", estimate.tortuosity),
                                               SOLVE("throat_width", estimate.throat_width),
                                               SOLVE("residual", estimate.residual),
                                               SOLVE("latest_error", estimate.latest_error),
                                               SOLVE("viscosity", viscosity),
                                               SOLVE("changed_step", changed_step),
                                               SOLVE("pressure_error", pressure_error),
                                               SOLVE("viscous_error", viscous_error),
                                               SOLVE("safe_share", safe_share),
                                               SOLVE("least_energy", least_energy),
                                               SOLVE("intervals", intervals),
                                               {0}};

static const vf_member sample_fields[] = {
    VF_MEMBER("step", vf_history_point, step), VF_MEMBER("flow", vf_history_point, flow), {0}};

static json_t *write_samples(const vf_steady_state *steady)
{
    json_t *samples = json_array();
    for (int64_t i = VF_MAX(steady->sample_count - VF_HISTORY, 0); i < steady->sample_count; i++)
        samples = vf_json_followed_by(
            samples, vf_record_write(sample_fields, &steady->samples[i % VF_HISTORY]));
    return samples;
}

/* A file without `convergence` goes on from its populations alone. */
static bool read_steady(const json_t *in, double viscosity, vf_steady_state *steady)
{
    const json_t *convergence = json_object_get(in, "convergence");
    const json_t *samples = json_object_get(in, "samples");
    steady->convergence = vf_convergence_start(viscosity);
    for (size_t i = 0; i < json_array_size(samples); i++)
        if (!vf_record_read(sample_fields, json_array_get(samples, i),
                            &steady->samples[steady->sample_count++ % VF_HISTORY]))
            return false;
    return !convergence || (vf_record_read(convergence_fields, convergence, &steady->convergence) &&
                            steady->convergence.viscosity > 0);
}

static json_t *write_run(const vf_perm_run *run, int number)
{
    json_t *out =
        json_pack("{ss# sb ss so}", "axis", &"xyz"[number / 2], 1, "finer", number % 2, "precision",
                  vf_precision_name(run->precision), "result", vf_record_write(run_fields, run));
    if (run->has_interior_means)
        out = vf_json_with(out, "interior", vf_record_write(interior_fields, run));
    if (run->snapshot.blocks == 0)
        return out;
    out = vf_json_with(out, "snapshot", vf_record_write(snapshot_fields, run));
    out = vf_json_with(out, "convergence",
                       vf_record_write(convergence_fields, &run->steady.convergence));
    return vf_json_with(out, "samples", write_samples(&run->steady));
}

json_t *vf_perm_progress_write(const vf_perm_progress *progress)
{
    json_t *runs = json_array();
    for (int number = 0; number < VF_PERM_RUNS; number++)
        if (progress->runs[number].has_begun)
            runs = vf_json_followed_by(runs, write_run(&progress->runs[number], number));
    return vf_json_with(json_object(), "runs", runs);
}

/* Release 0.1.0 began with a share of 0.7, and lowered it only when the flow was blowing up. */
static bool was_unstable(const json_t *damper)
{
    return json_integer_value(json_object_get(damper, "count")) > 0 &&
           json_number_value(json_object_get(damper, "share")) < 0.7;
}

static bool read_state(const json_t *in, vf_perm_run *run)
{
    run->was_unstable = was_unstable(json_object_get(in, "damper"));
    run->snapshot.precision = run->precision;
    run->snapshot.values = VF_Q;
    return vf_record_read(snapshot_fields, json_object_get(in, "snapshot"), run) &&
           read_steady(in, run->viscosity, &run->steady) && !run->converged &&
           run->snapshot.blocks > 0 && run->snapshot_step % 2 == 0 && run->level < VF_MAX_GRIDS &&
           (run->level > 0 ? run->steps == 0 : run->snapshot_step <= run->steps + run->steps % 2);
}

/* Runs are listed in the order of their numbers, as their snapshots are. */
static bool read_run(json_t *in, int *next_number, vf_perm_progress *progress)
{
    const char *axis = NULL, *precision = NULL;
    int finer = 0;
    if (json_unpack(in, "{ss sb ss}", "axis", &axis, "finer", &finer, "precision", &precision) != 0)
        return false;
    const int number = 2 * (axis[0] - 'x') + finer;
    if (number < *next_number || number >= VF_PERM_RUNS)
        return false;
    *next_number = number + 1;
    vf_perm_run *run = &progress->runs[number];
    run->has_begun = true;
    run->precision = strcmp(precision, "f64") == 0 ? VF_PRECISION_F64 : VF_PRECISION_F32;
    if (strcmp(precision, vf_precision_name(run->precision)) != 0 ||
        !vf_record_read(run_fields, json_object_get(in, "result"), run))
        return false;
    run->has_interior_means = vf_record_read(interior_fields, json_object_get(in, "interior"), run);
    if (run->updates < 0)
        run->updates = (double)run->cells * (double)run->steps;
    return run->viscosity > 0 && (!json_object_get(in, "snapshot") || read_state(in, run));
}

bool vf_perm_progress_read(json_t *header, vf_perm_progress *progress)
{
    const json_t *runs = json_object_get(header, "runs");
    int next_number = 0;
    for (size_t i = 0; i < json_array_size(runs); i++)
        if (!read_run(json_array_get(runs, i), &next_number, progress))
            return false;
    return json_is_array(runs);
}

/* Times one geometry and precision on several devices in turn. */
#include "diagnostics/race.h"

#include "studies/common/capacity.h"

#include <math.h>
#include <stdlib.h>

enum { CHECK_STEPS = 4, SLAB = 12 };

/* The flow has noise, because hardware can be faster on uniform data. Its force is weak, so an open
 * box stays slow. */
static const vf_flow race_flow = {
    .model = VF_NAVIER_STOKES, .viscosity = 0.1, .force = {1e-9, 0, 0}, .noise = 1e-2};

static bool is_left_out(vf_device *device, vf_precision precision)
{
    if (vf_device_check_precision(device, precision) == VF_OK)
        return false;
    vf_note(device->context, "left out: %s", device->context->message);
    return true;
}

/* The slope gives the temperature a noise like the flow's. */
static vf_status queue_heated_steps(vf_device *device, void *user)
{
    vf_racer *racer = user;
    (void)device;
    racer->solver->warmth = vf_scalar_latest(&racer->heat);
    VF_TRY(vf_solver_advance(racer->solver, 2));
    return vf_scalar_step(&racer->heat, &(vf_carrying){2, 1, .slope = 0.01});
}

static vf_status start_racers(vf_device_list *device_list, const vf_part *pores, const vf_box *box,
                              vf_precision precision, bool is_heated, vf_race *race)
{
    vf_context *context = device_list->devices[0].context;
    vf_domain *domain = &race->domain;
    double cells = 0;
    VF_TRY(vf_part_count(context, pores, &cells));
    for (int i = 0; i < device_list->count; i++) {
        vf_device *device = &device_list->devices[i];
        if (is_left_out(device, precision))
            continue;
        const vf_job job = {precision, .has_scalar = is_heated,
                            .is_open = cells == vf_voxel_count(pores->whole)};
        VF_TRY(vf_capacity_check(device, pores->whole, cells, job));
        if (race->count == 0)
            VF_TRY(vf_domain_build(context, pores, box, domain));
        vf_racer *racer = &race->racers[race->count++];
        vf_solver *solver = racer->solver = &racer->single;
        VF_TRY(vf_solver_create(device, domain, precision, solver));
        if (i + 1 == device_list->count)
            vf_domain_free_tables(domain);
        vf_flow flow = race_flow;
        flow.buoyancy[2] = is_heated ? 1e-6 : 0;
        VF_TRY(vf_solver_start(solver, &flow));
        if (is_heated)
            VF_TRY(vf_scalar_create(
                solver, &(vf_scalar_plan){box, 0.1, .owners = (vf_owner[VF_FACES]){{0}}},
                &racer->heat));
    }
    return VF_OK;
}

/* A speed counts only if the kernels that are timed give the same flow everywhere. */
static vf_status check_agreement(vf_race *race)
{
    double first = 0;
    for (int i = 0; i < race->count; i++) {
        vf_racer *racer = &race->racers[i];
        vf_solver *solver = racer->solver;
        vf_tally tally;
        VF_TRY(race->rig.labels ? vf_fluids_advance(&racer->fluids, CHECK_STEPS)
                                : vf_solver_advance(solver, CHECK_STEPS));
        vf_stock heat = {0};
        VF_TRY(racer->heat.solver ? queue_heated_steps(solver->device, racer) : VF_OK);
        VF_TRY(racer->heat.solver ? vf_scalar_take_stock(&racer->heat, &heat) : VF_OK);
        VF_TRY(vf_solver_tally(solver, &tally));
        const double energy = tally.sum * (racer->heat.solver ? heat.most - heat.least : 1);
        if (i == 0)
            first = energy;
        /* The direction of a gradient near zero is sensitive to rounding. */
        const double limit = solver->precision != VF_PRECISION_F64 ? 1e-4
                             : race->rig.labels                    ? 1e-7
                                                                   : 1e-11;
        if (!(fabs(energy - first) < limit * first))
            return VF_FAIL(solver->device->context, VF_DEVICE_FAILURE,
                           "%s gives an energy of %.12g and %s gives %.12g; run `voxflow selftest`",
                           solver->device->backend_name, energy,
                           race->racers[0].solver->device->backend_name, first);
    }
    return VF_OK;
}

static vf_launch step_of_every_cell(const vf_solver *solver, bool odd)
{
    vf_launch launch = vf_solver_step_launch(solver, odd, VF_INTERIOR);
    launch.end = solver->domain->padded_cells;
    return launch;
}

static vf_status queue_two_steps(vf_device *device, void *solver)
{
    (void)device;
    return vf_solver_advance(solver, 2);
}

static vf_status time_racers(vf_race *race, double seconds)
{
    vf_launch even[VF_MAX_LISTED_DEVICES];
    vf_timing two_steps[VF_MAX_LISTED_DEVICES], even_steps[VF_MAX_LISTED_DEVICES];
    for (int i = 0; i < race->count; i++) {
        vf_solver *solver = race->racers[i].solver;
        two_steps[i] = (vf_timing){solver->device, queue_two_steps, .what = solver};
        even[i] = step_of_every_cell(solver, false);
        even_steps[i] = vf_timing_of_launch(solver->device, &even[i]);
    }
    VF_TRY(vf_timing_run(two_steps, race->count, seconds));
    VF_TRY(vf_timing_run(even_steps, race->count, seconds / 2));
    for (int i = 0; i < race->count; i++) {
        race->racers[i].two_steps = two_steps[i];
        race->racers[i].even_step = even_steps[i];
    }
    return VF_OK;
}

/* Times whole steps alone, of racers that have more than one kernel to a step. */
static vf_status time_steps(vf_race *race, vf_status (*queue)(vf_device *, void *), double seconds)
{
    vf_timing timings[VF_MAX_LISTED_DEVICES];
    for (int i = 0; i < race->count; i++)
        timings[i] = (vf_timing){race->racers[i].solver->device, queue, .what = &race->racers[i]};
    VF_TRY(vf_timing_run(timings, race->count, seconds));
    for (int i = 0; i < race->count; i++)
        race->racers[i].two_steps = timings[i];
    return VF_OK;
}

vf_status vf_race_run(vf_device_list *device_list, const vf_part *pores, const vf_box *box,
                      vf_precision precision, bool is_heated, double seconds, vf_race *race)
{
    *race = (vf_race){0};
    VF_TRY(start_racers(device_list, pores, box, precision, is_heated, race));
    VF_TRY(check_agreement(race));
    return is_heated ? time_steps(race, queue_heated_steps, seconds) : time_racers(race, seconds);
}

/* The fluids lie in slabs, so that there are interfaces throughout. */
static vf_status start_two_fluids(vf_device_list *device_list, const vf_part *pores,
                                  vf_precision precision, vf_race *race)
{
    vf_context *context = device_list->devices[0].context;
    const int64_t *size = pores->whole;
    vf_rig *rig = &race->rig;
    *rig = (vf_rig){
        {size[0], size[1], size[2]}, .cosines[VF_RIG_SOLID] = 0.5, .has_periodic_sides = true};
    double cells = 0;
    VF_TRY(vf_part_count(context, pores, &cells));
    VF_TRY(vf_rig_label(context, rig, pores, NULL));
    for (int64_t voxel = 0; voxel < size[0] * size[1] * size[2]; voxel++)
        if (rig->labels[voxel] == VF_RIG_WETTING && voxel % size[0] / SLAB % 2)
            rig->labels[voxel] = VF_RIG_NON_WETTING;
    for (int i = 0; i < device_list->count; i++) {
        vf_device *device = &device_list->devices[i];
        if (is_left_out(device, precision))
            continue;
        vf_racer *racer = &race->racers[race->count++];
        racer->solver = &racer->fluids.solver;
        VF_TRY(vf_capacity_check(device, size, cells, (vf_job){precision, .has_two_fluids = true}));
        VF_TRY(vf_fluids_create(device, rig, precision, &racer->fluids));
        VF_TRY(
            vf_fluids_start(&racer->fluids, (vf_fluid_settings){0.03, {0.1, 0.2}, .force = 1e-9}));
    }
    return VF_OK;
}

static vf_status queue_two_fluid_steps(vf_device *device, void *racer)
{
    (void)device;
    return vf_fluids_advance(&((vf_racer *)racer)->fluids, 2);
}

vf_status vf_race_run_two_fluids(vf_device_list *device_list, const vf_part *pores,
                                 vf_precision precision, double seconds, vf_race *race)
{
    *race = (vf_race){0};
    VF_TRY(start_two_fluids(device_list, pores, precision, race));
    VF_TRY(check_agreement(race));
    return time_steps(race, queue_two_fluid_steps, seconds);
}

void vf_race_free(vf_race *race)
{
    for (int i = 0; i < race->count; i++) {
        vf_scalar_free(&race->racers[i].heat);
        vf_solver_free(&race->racers[i].single);
        vf_fluids_free(&race->racers[i].fluids);
    }
    vf_domain_free(&race->domain);
    free(race->rig.labels);
    race->rig.labels = NULL;
    race->count = 0;
}

vf_status vf_race_sweep_launch(vf_racer *racer, double seconds, vf_launch_sweep *sweep)
{
    vf_solver *solver = racer->solver;
    double best = 0, own = 0;
    *sweep = (vf_launch_sweep){0};
    vf_launch_setting settings[2][VF_MAX_SETTINGS];
    vf_launch launches[VF_MAX_SETTINGS];
    vf_timing timings[VF_MAX_SETTINGS];
    int counts[2];
    double times[2][VF_MAX_SETTINGS];
    for (int odd = 0; odd < 2; odd++) {
        const vf_launch step = step_of_every_cell(solver, odd);
        counts[odd] =
            vf_device_settings(solver->device, step.kernel, step.precision, settings[odd]);
        for (int i = 0; i < counts[odd]; i++) {
            launches[i] = step;
            launches[i].setting = settings[odd][i];
            timings[i] = vf_timing_of_launch(solver->device, &launches[i]);
        }
        VF_TRY(vf_timing_run(timings, counts[odd], seconds));
        double fastest = INFINITY;
        for (int i = 0; i < counts[odd]; i++) {
            times[odd][i] = vf_timing_median(&timings[i]);
            fastest = fmin(fastest, times[odd][i]);
            if (vf_setting_equals(settings[odd][i], step.setting))
                own += times[odd][i];
        }
        best += fastest;
    }
    sweep->share_of_best = counts[0] ? best / own : NAN;
    for (int i = 0; i < counts[0]; i++)
        for (int j = 0; j < counts[1]; j++)
            if (vf_setting_equals(settings[0][i], settings[1][j])) {
                sweep->settings[sweep->count] = settings[0][i];
                sweep->seconds[sweep->count][0] = times[0][i];
                sweep->seconds[sweep->count++][1] = times[1][j];
            }
    return VF_OK;
}

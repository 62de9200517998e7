/* Each protocol's way to start a point, and its rule for when that is over. */
#include "studies/flood/study.h"

#include <string.h>

/* One fluid alone settles fastest at about this viscosity, and its k does not depend on it. */
#define SINGLE_VISCOSITY 0.2
#define SINGLE_TOLERANCE 1e-3
/* These are saturations. */
#define LEAST_DISPLACED 0.01
#define MOST_MISS 0.02
enum { SINGLE_WINDOW_STEPS = 400, LEAST_WINDOWS = 12, CALM_WINDOWS = 2 };

static bool finds_k(const vf_flood_study *study)
{
    return study->options.protocol == VF_PROTOCOL_STEADY && study->progress.k == 0;
}

/* This is the volume of the sample and its mirror image, with their solid. */
static double bulk_of(const vf_flood_study *study)
{
    return study->fluids.sample_cells / study->space.masks.porosity;
}

vf_fluid_settings vf_flood_settings(const vf_flood_study *study)
{
    vf_fluid_settings settings = study->settings;
    settings.force = study->progress.force;
    if (finds_k(study))
        settings.viscosities[0] = settings.viscosities[1] = SINGLE_VISCOSITY;
    if (study->options.protocol == VF_PROTOCOL_CAPILLARY)
        settings.pressure = study->options.pressures[study->point_count] / study->scales.pascals;
    return settings;
}

static vf_status check_start(vf_flood_study *study)
{
    const vf_flood_options *options = &study->options;
    const double sw = study->progress.first_sw, wanted = options->saturations[study->point_count];
    if (options->protocol == VF_PROTOCOL_DISPLACE &&
        (options->inject == VF_INJECT_WETTING ? 1 - sw : sw) < LEAST_DISPLACED)
        return VF_FAIL(
            study->context, VF_BAD_INPUT,
            "at Sw = %.3f there is next to nothing to displace; give other --saturations", sw);
    if (sw > wanted + MOST_MISS)
        vf_warnings_add(&study->space.warnings,
                        "the non-wetting fluid cannot reach enough of the pores for Sw = %g, so "
                        "that point starts from %.3f",
                        wanted, sw);
    return vf_warnings_issue(study->context, &study->space.warnings, study->result,
                             &study->result->warnings, &study->result->warning_count);
}

/* A steady point starts afresh. The others go on from the point before, with its mass balance. */
vf_status vf_flood_begin_point(vf_flood_study *study)
{
    const vf_flood_options *options = &study->options;
    vf_flood_progress *p = &study->progress;
    const bool is_steady = options->protocol == VF_PROTOCOL_STEADY;
    const vf_flood_progress fresh = {
        true, .window_steps = finds_k(study) ? SINGLE_WINDOW_STEPS : study->scales.window_steps,
        .k = p->k};
    vf_fluid_reading reading;
    study->window_count = 0;
    *p = fresh;
    if (is_steady)
        p->force = study->scales.speed * (finds_k(study) ? SINGLE_VISCOSITY / study->scales.k_guess
                                                         : study->settings.viscosities[0] / p->k);
    if (options->protocol != VF_PROTOCOL_CAPILLARY)
        VF_TRY(vf_flood_drain_to(study,
                                 finds_k(study) ? 1 : options->saturations[study->point_count]));
    VF_TRY(vf_fluids_start(&study->fluids, vf_flood_settings(study)));
    VF_TRY(vf_fluids_read(&study->fluids, &reading));
    memcpy(p->masses, reading.masses, sizeof p->masses);
    p->first_sw = p->window_sw = reading.wetting_saturation;
    p->window_mass = reading.masses[0];
    return finds_k(study) || options->protocol == VF_PROTOCOL_CAPILLARY ? VF_OK
                                                                        : check_start(study);
}

static vf_flood_point *add_point(vf_flood_study *study, const vf_fluid_reading *reading,
                                 bool converged)
{
    vf_flood_progress *p = &study->progress;
    const double lost =
        fmax(fabs(reading->masses[0] - p->masses[0]), fabs(reading->masses[1] - p->masses[1]));
    vf_flood_point *point = &study->points[study->point_count++];
    memset(point, 0, sizeof *point); /* Its padding goes into checkpoints. */
    point->sw = fmin(fmax(reading->wetting_saturation, 0), 1);
    point->pc = point->krw = point->krn = point->krw_error = point->krn_error = NAN;
    point->capillary_number = point->pore_volumes = point->time = point->pressure_drop =
        point->recovery = NAN;
    point->mass_error = lost / study->fluids.sample_cells;
    point->steps = p->steps;
    point->converged = converged;
    p->steps = p->calm_windows = 0;
    return point;
}

/* ---- Capillary ---- */

/* At a twentieth of the tolerance in a window, what still drives the fluids is about that
 * tolerance times the entry pressure. The reservoir must be at rest too. */
static bool end_capillary_window(vf_flood_study *study, const vf_fluid_reading *reading,
                                 bool is_whole)
{
    vf_flood_progress *p = &study->progress;
    const double moved =
        fmax(fabs(reading->wetting_saturation - p->window_sw),
             fabs(reading->masses[0] - p->window_mass) / study->fluids.sample_cells);
    const bool is_calm = is_whole && moved <= study->options.tolerance / 20;
    p->calm_windows = is_calm ? p->calm_windows + 1 : 0;
    if (p->calm_windows < CALM_WINDOWS && p->steps < study->options.max_steps)
        return false;
    const double pressure = study->options.pressures[study->point_count];
    add_point(study, reading, p->calm_windows == CALM_WINDOWS)->pc = pressure;
    return true;
}

/* ---- Steady ---- */

static void add_window(vf_flood_window *sum, const vf_flood_window *window)
{
    sum->readings += window->readings;
    sum->force += window->force;
    sum->fluxes[0] += window->fluxes[0];
    sum->fluxes[1] += window->fluxes[1];
    sum->pressure_drop += window->pressure_drop;
    sum->jump += window->jump;
    sum->jumps += window->jumps;
}

static vf_flood_window sum_of(const vf_flood_study *study, size_t first, size_t end)
{
    vf_flood_window sum = {0};
    for (size_t i = first; i < end; i++)
        add_window(&sum, &study->windows[i]);
    return sum;
}

static double kr_of(const vf_flood_study *study, vf_flood_window window, int fluid)
{
    return window.fluxes[fluid] * study->settings.viscosities[fluid] /
           (window.force * study->progress.k * bulk_of(study));
}

/* The mean is over the later half of the windows. Its error is the largest of twice the standard
 * error of four blocks of them, the drift between their halves, and any part of it below zero. */
static double settled_kr(const vf_flood_study *study, int fluid, double *error)
{
    enum { BLOCKS = 4 };
    const size_t end = study->window_count, first = end / 2, count = end - first;
    const double mean = kr_of(study, sum_of(study, first, end), fluid);
    double blocks[BLOCKS], squares = 0;
    *error = NAN;
    if (count < BLOCKS)
        return fmax(mean, 0);
    for (size_t i = 0; i < BLOCKS; i++) {
        blocks[i] = kr_of(
            study, sum_of(study, first + i * count / BLOCKS, first + (i + 1) * count / BLOCKS),
            fluid);
        squares += pow(blocks[i] - mean, 2);
    }
    const double drift = fabs(blocks[0] + blocks[1] - blocks[2] - blocks[3]) / 2;
    *error = fmax(fmax(2 * sqrt(squares / (BLOCKS * (BLOCKS - 1))), drift), -mean);
    return fmax(mean, 0);
}

static double speed_of(const vf_flood_study *study, vf_flood_window window)
{
    return (window.fluxes[0] + window.fluxes[1]) / (window.readings * bulk_of(study));
}

static void keep_window(vf_flood_study *study)
{
    if (study->window_count == VF_FLOOD_MOST_WINDOWS) {
        study->window_count /= 2;
        for (size_t i = 0; i < study->window_count; i++)
            study->windows[i] = sum_of(study, 2 * i, 2 * i + 2);
    }
    study->windows[study->window_count++] = study->progress.window;
    if (study->window_count == VF_FLOOD_MOST_WINDOWS)
        study->progress.window_steps *= 2;
}

/* The force follows the capillary number, by a step that the jumps of single menisci cannot upset.
 * A point has not settled until its flow is near that number. */
static bool end_steady_window(vf_flood_study *study, const vf_fluid_reading *reading)
{
    vf_flood_progress *p = &study->progress;
    const double target = study->scales.speed, tolerance = study->options.tolerance;
    keep_window(study);
    const vf_flood_window later = sum_of(study, study->window_count / 2, study->window_count);
    const double ratio = target / fmin(fmax(speed_of(study, p->window), target / 4), 4 * target);
    p->force *= pow(ratio, study->window_count < 6 ? 0.7 : 0.25);
    double errors[2];
    const double krw = settled_kr(study, 0, &errors[0]), krn = settled_kr(study, 1, &errors[1]);
    const bool converged = study->window_count >= LEAST_WINDOWS && errors[0] <= tolerance &&
                           errors[1] <= tolerance &&
                           fabs(speed_of(study, later) / target - 1) <= 0.15;
    if (!converged && p->steps < study->options.max_steps)
        return false;
    vf_flood_point *point = add_point(study, reading, converged);
    point->krw = krw;
    point->krn = krn;
    point->krw_error = errors[0];
    point->krn_error = errors[1];
    point->pc = later.jumps > 0 ? study->scales.pascals * later.jump / later.jumps : NAN;
    point->capillary_number = study->options.capillary_number * speed_of(study, later) / target;
    p->has_begun = false;
    return true;
}

/* The last two changes of k give the rate at which it settles, and so what is left. */
static void end_single_window(vf_flood_study *study)
{
    vf_flood_progress *p = &study->progress;
    keep_window(study);
    if (study->window_count < 3)
        return;
    const vf_flood_window *last = &study->windows[study->window_count - 1];
    const double speed = speed_of(study, last[0]), change = fabs(speed - speed_of(study, last[-1]));
    const double rate =
        fmin(change / fabs(speed_of(study, last[-1]) - speed_of(study, last[-2])), 0.99);
    if (change <= SINGLE_TOLERANCE * (1 - rate) * speed) {
        p->k = speed * SINGLE_VISCOSITY / p->force;
        p->has_begun = false;
    }
}

/* ---- Displace ---- */

static double pore_volumes_at(const vf_flood_study *study)
{
    const vf_flood_progress *p = &study->progress;
    return ((double)study->point_count * (double)p->window_steps + (double)p->steps) *
           study->settings.inflow / study->fluids.sample_cells;
}

static void end_displace_window(vf_flood_study *study, const vf_fluid_reading *reading)
{
    const vf_flood_progress *p = &study->progress;
    const bool wets = study->options.inject == VF_INJECT_WETTING;
    const double volumes = pore_volumes_at(study), displaced = wets ? 1 - p->first_sw : p->first_sw;
    vf_flood_point *point = add_point(study, reading, true);
    point->pore_volumes = volumes;
    point->time =
        (double)study->point_count * (double)p->window_steps * study->result->step_seconds;
    point->pressure_drop = study->scales.pascals * p->window.pressure_drop / p->window.readings;
    point->recovery = (wets ? point->sw - p->first_sw : p->first_sw - point->sw) / displaced;
    point->capillary_number = study->options.capillary_number;
}

bool vf_flood_take_reading(vf_flood_study *study, const vf_fluid_reading *reading)
{
    vf_flood_progress *p = &study->progress;
    const vf_protocol protocol = study->options.protocol;
    const double jump = reading->pressures[1] - reading->pressures[0];
    add_window(&p->window, &(vf_flood_window){1,
                                              p->force,
                                              {reading->fluxes[0], reading->fluxes[1]},
                                              reading->pressure_drop,
                                              isnan(jump) ? 0 : jump,
                                              !isnan(jump)});
    if (protocol == VF_PROTOCOL_DISPLACE && p->breakthrough == 0 &&
        reading->at_exit[study->options.inject] >= 1)
        p->breakthrough = pore_volumes_at(study);
    const bool is_limited =
        protocol != VF_PROTOCOL_DISPLACE && !finds_k(study) && p->steps >= study->options.max_steps;
    const bool is_whole = p->window.readings * VF_FLOOD_READING_STEPS >= (double)p->window_steps;
    if (!is_whole && !is_limited)
        return false;
    bool has_ended = protocol == VF_PROTOCOL_DISPLACE;
    if (has_ended)
        end_displace_window(study, reading);
    else if (finds_k(study))
        end_single_window(study);
    else if (protocol == VF_PROTOCOL_STEADY)
        has_ended = end_steady_window(study, reading);
    else
        has_ended = end_capillary_window(study, reading, is_whole);
    p->window = (vf_flood_window){0};
    p->window_sw = reading->wetting_saturation;
    p->window_mass = reading->masses[0];
    return has_ended;
}

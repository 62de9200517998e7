/* Turns a case's faces and bodies into the solver's boundaries. */
#include "base/memory.h"
#include "models/flow/simulation/simulation.h"

#include <math.h>
#include <stdlib.h>

/* Where a case has an inlet and names no thickness, an absorbing layer takes this share of the
 * domain's length. */
#define USUAL_ABSORBING 0.08
/* Sound that crosses a layer and returns is weakened by e to this power. */
#define ATTENUATION 2.0
#define SOUND_SPEED 0.5773502691896258

/* ---- Walls ---- */

static float speed_along(const vf_simulation *sim, const vf_motion *motion,
                         const vf_wall_link *link, double time, double profile)
{
    double point[3], velocity[3], sum = 0;
    vf_wall_link_locate(&sim->bodies.grid, link, point);
    vf_motion_at(sim, motion, point, time, profile, velocity);
    for (int axis = 0; axis < 3; axis++)
        sum += vf_velocity(link->q, axis) * velocity[axis];
    return (float)(sum / sim->scales.velocity);
}

/* A link through an edge of the box moves with an inlet that has a flow rate, or else with the face
 * that moves it most. Then an inlet's flux is exact, and a lid's corners neither gain nor lose
 * mass. Returns that face, or one that changes in time, or −1. */
static int move_with_faces(const vf_simulation *sim, vf_wall_link *link, double time)
{
    int fastest = -1, changing = -1;
    bool has_rate = false;
    link->speed = 0;
    for (int face = 0; face < VF_FACES; face++) {
        if (!(link->faces >> face & 1))
            continue;
        const vf_motion motion = vf_motion_of_face(sim, face);
        const float speed =
            speed_along(sim, &motion, link, time, vf_simulation_profile(sim, face, link));
        if (motion.flow_rate || (!has_rate && !(fabsf(speed) <= fabsf(link->speed)))) {
            has_rate = motion.flow_rate != NULL;
            link->speed = speed;
            fastest = face;
        }
        changing = vf_motion_varies(&motion) & VF_IN_TIME ? face : changing;
    }
    return changing < 0 ? fastest : changing;
}

/* A link that only bounces back, and whose force nobody wants, is left to the step. */
static void claim_for_body(const vf_simulation *sim, vf_wall_link *link)
{
    double share = 0;
    const int met = vf_bodies_meet(&sim->bodies, &sim->box, &sim->fluid, link, &share);
    if (met < 0)
        return;
    const vf_case_body *body = sim->bodies.list[met].given;
    const vf_motion motion = vf_motion_of_body(sim, &sim->bodies.list[met]);
    link->share = (float)share;
    link->speed = speed_along(sim, &motion, link, 0, 1);
    if (!body->omits_forces || link->share != 0.5F || link->speed != 0 ||
        vf_motion_varies(&motion) & VF_IN_TIME)
        link->owner = (int16_t)(VF_FACE_OWNERS + met);
    if (!body->omits_forces)
        link->body = (int16_t)met;
}

/* Where two pressure faces meet, the first takes the link. */
static void claim(const vf_simulation *sim, vf_wall_link *link)
{
    link->owner = link->body = -1;
    if (link->is_open)
        link->owner = (int16_t)__builtin_ctz(link->faces);
    else if (link->faces)
        link->owner = (int16_t)move_with_faces(sim, link, 0);
    else
        claim_for_body(sim, link);
}

/* Tells whether `q` is the part of a diagonal link that runs along the one face that the link
 * meets. */
static bool is_part_along_face(const vf_wall_link *link, int q)
{
    const int normal = __builtin_ctz(link->faces) / 2;
    for (int axis = 0; axis < 3; axis++)
        if (vf_velocity(q, axis) != (axis == normal ? 0 : vf_velocity(link->q, axis)))
            return false;
    return true;
}

/* A link into the corner between a face and a body meets both. It moves with the face, and bears on
 * the body. A cell's links stand together in the list, with those along the axes first. */
static void share_corners(vf_walls *walls)
{
    for (uint64_t i = 0; i < walls->count; i++) {
        vf_wall_link *link = &walls->list[i];
        if (__builtin_popcount(link->faces) != 1 || link->is_open)
            continue;
        for (uint64_t j = i; j-- > 0 && walls->list[j].cell == link->cell;)
            if (walls->list[j].body >= 0 && is_part_along_face(link, walls->list[j].q)) {
                link->body = walls->list[j].body;
                link->owner = (int16_t)(VF_FACES + __builtin_ctz(link->faces));
            }
    }
}

/* A face's links that bear on a body have an owner of their own, which stands for the face here. */
static int face_or_body(int owner)
{
    return owner < VF_FACES ? owner : owner - VF_FACES;
}

static vf_status check_speeds(const vf_simulation *sim, uint64_t first, uint64_t end, double time)
{
    for (uint64_t i = first; i < end; i++) {
        const vf_wall_link *link = &sim->walls.list[i];
        if (isfinite(link->speed))
            continue;
        double point[3];
        vf_wall_link_locate(&sim->bodies.grid, link, point);
        return vf_simulation_refuse_value(
            sim, vf_simulation_line_of(sim, face_or_body(link->owner)), "velocity", point, time);
    }
    return VF_OK;
}

vf_status vf_simulation_find_walls(vf_simulation *sim)
{
    vf_walls *walls = &sim->walls;
    VF_TRY(vf_walls_find(sim->context, &sim->domain, &sim->box, walls));
#pragma omp parallel for schedule(dynamic, 1024) num_threads(sim->context->threads)
    for (uint64_t i = 0; i < walls->count; i++)
        claim(sim, &walls->list[i]);
    VF_TRY(check_speeds(sim, 0, walls->count, 0));
    share_corners(walls);
    return vf_walls_sort(sim->context, VF_FACE_OWNERS + sim->bodies.count, walls);
}

/* ---- Changes in time ---- */

static double density_of(const vf_simulation *sim, int face, double time)
{
    const double pressure =
        vf_formula_when(&vf_case_face_at(sim->problem, face)->pressure, (double[3]){0}, time);
    return 3 * (pressure - sim->scales.datum) / sim->scales.pressure;
}

double vf_simulation_face_pressure(const vf_simulation *sim, int face)
{
    const double steps = (double)sim->solver.steps;
    return sim->scales.datum + sim->scales.pressure / 3 *
                                   density_of(sim, face, steps * sim->scales.second) *
                                   vf_ramp_share(sim->solver.boundaries.faces[face].ramp, steps);
}

static vf_status renew_owner(vf_simulation *sim, int owner, double time)
{
    const int source = face_or_body(owner);
    const bool is_face = source < VF_FACES;
    const vf_motion motion = is_face ? vf_motion_of_face(sim, source)
                                     : vf_motion_of_body(sim, &sim->bodies.list[source - VF_FACES]);
    const bool is_open = is_face && vf_case_face_at(sim->problem, source)->pressure.varies;
    if (!is_open && !(vf_motion_varies(&motion) & VF_IN_TIME))
        return VF_OK;
    const uint64_t first = vf_walls_first_of(&sim->walls, owner),
                   end = vf_walls_first_of(&sim->walls, owner + 1);
    if (is_open &&
        !isfinite(sim->solver.boundaries.faces[source].density = density_of(sim, source, time)))
        return vf_simulation_refuse_value(sim, motion.line, "pressure", NULL, time);
#pragma omp parallel for num_threads(sim->context->threads) if (end - first > 2000)
    for (uint64_t i = first; i < (is_open ? first : end); i++) {
        vf_wall_link *link = &sim->walls.list[i];
        if (is_face)
            move_with_faces(sim, link, time);
        else
            link->speed = speed_along(sim, &motion, link, time, 1);
    }
    VF_TRY(check_speeds(sim, first, end, time));
    return first < end ? vf_boundaries_renew(&sim->solver.boundaries, &sim->walls, first, end)
                       : VF_OK;
}

/* A population meets its wall half-way through a step. */
vf_status vf_simulation_renew_walls(vf_simulation *sim)
{
    for (int owner = 0; owner < VF_FACE_OWNERS + sim->bodies.count; owner++)
        VF_TRY(renew_owner(sim, owner, ((double)sim->solver.steps + 0.5) * sim->scales.second));
    return VF_OK;
}

vf_status vf_simulation_renew_force(vf_simulation *sim)
{
    const double time = (double)sim->solver.steps * sim->scales.second;
    double *force = sim->scales.flow.force;
    vf_scales_find_force(&sim->scales, sim->problem, time, force);
    memcpy(sim->solver.flow.force, force, sizeof sim->solver.flow.force);
    return isfinite(force[0] + force[1] + force[2])
               ? VF_OK
               : vf_simulation_refuse_value(sim, 0, "acceleration", NULL, time);
}

/* ---- Absorbing layers ---- */

static bool is_pressure(const vf_simulation *sim, int face)
{
    return vf_case_face_at(sim->problem, face)->kind == VF_BOUNDARY_PRESSURE;
}

double vf_simulation_absorbing(const vf_simulation *sim, int face)
{
    const double given = vf_case_face_at(sim->problem, face)->absorbing;
    if (!is_pressure(sim, face) || !isnan(given))
        return is_pressure(sim, face) ? given : 0;
    /* A layer would resist a pulsation as much as the whole domain's inertia does. */
    if (sim->speeds.frequency > 0)
        return 0;
    for (int other = 0; other < VF_FACES; other++)
        if (vf_case_face_at(sim->problem, other)->kind == VF_BOUNDARY_INLET)
            return USUAL_ABSORBING * vf_grid_length(&sim->bodies.grid, face / 2);
    return 0;
}

/* Returns the distance from a face in cells, which is 0 next to it. `at` is in this rank's part. */
static int64_t depth_of(const vf_part *fluid, int face, const int64_t at[3])
{
    const int64_t along = fluid->own.begin[face / 2] + at[face / 2];
    return face % 2 ? fluid->whole[face / 2] - 1 - along : along;
}

/* The rate rises as the square of the depth into the layer. `thickness` is in cells. */
static double absorbing_rate(const vf_part *fluid, const double thickness[VF_FACES],
                             const int64_t at[3])
{
    double rate = 0;
    for (int face = 0; face < VF_FACES; face++) {
        const double into = thickness[face] - (double)depth_of(fluid, face, at) - 0.5;
        if (into > 0)
            rate += 1.5 * ATTENUATION * SOUND_SPEED * into * into / pow(thickness[face], 3);
    }
    return rate;
}

/* Counts the absorbing cells, and writes them in order unless `cells` is NULL. */
static uint32_t list_absorbing(const vf_simulation *sim, const double thickness[VF_FACES],
                               uint32_t *cells, double *rates)
{
    const vf_cells *numbers = &sim->domain.numbers;
    const int64_t *size = sim->fluid.own.size;
    uint32_t count = 0;
    for (int range = 0; range < VF_RANGES; range++) {
        const vf_numbering *numbering = &numbers->ranges[range];
        for (int64_t row = 0; row < size[1] * size[2] && numbering->count; row++)
            for (int64_t x = 0; x < size[0]; x++) {
                const int64_t at[3] = {x, row % size[1], row / size[1]};
                const double rate = absorbing_rate(&sim->fluid, thickness, at);
                if (rate == 0) /* Nothing else absorbs before the layer at the row's end. */
                    x = VF_MAX(x, x + depth_of(&sim->fluid, 1, at) - (int64_t)thickness[1] - 1);
                if (rate == 0 || !vf_mask_get(numbering->mask, at))
                    continue;
                if (cells) {
                    cells[count] = numbers->first[range] + vf_numbering_at(numbering, at);
                    rates[count] = rate;
                }
                count++;
            }
    }
    return count;
}

/* The running mean must outlast the slowest sound, which takes the longest side to cross. */
static vf_status add_absorber(vf_simulation *sim)
{
    const int64_t *whole = sim->fluid.whole;
    double thickness[VF_FACES], *rates = NULL;
    for (int face = 0; face < VF_FACES; face++) {
        const int64_t cells = whole[face / 2];
        thickness[face] =
            fmin(vf_simulation_absorbing(sim, face) / sim->bodies.grid.cell, (double)cells);
    }
    const uint32_t count = list_absorbing(sim, thickness, NULL, NULL);
    uint32_t *cells = NULL;
    vf_status status = VF_ALLOCATE(sim->context, cells, count, "the absorbing layer");
    if (status == VF_OK)
        status = VF_ALLOCATE(sim->context, rates, count, "the absorbing layer");
    if (status == VF_OK)
        status = vf_solver_add_absorber(
            &sim->solver, cells, rates, list_absorbing(sim, thickness, cells, rates),
            (double)VF_MAX(whole[0], VF_MAX(whole[1], whole[2])) / SOUND_SPEED);
    free(cells);
    free(rates);
    return status;
}

vf_status vf_simulation_add_boundaries(vf_simulation *sim)
{
    vf_face_rule rules[VF_FACES];
    for (int face = 0; face < VF_FACES; face++)
        rules[face] = (vf_face_rule){vf_case_face_at(sim->problem, face)->ramp / sim->scales.second,
                                     density_of(sim, face, 0)};
    sim->solver.boundaries.follows_time = sim->problem->timed_count > 0;
    sim->solver.boundaries.walls_remember = sim->problem->frame.spin != 0 || sim->speeds.sucks;
    VF_TRY(vf_solver_add_walls(&sim->solver, &sim->walls, rules));
    return add_absorber(sim);
}

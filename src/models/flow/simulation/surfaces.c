/* Tells where the fluid's links meet walls, and how those walls lie. */
#include "models/flow/simulation/simulation.h"

#include <math.h>

#define LEAST_SHARE 0.01
#define FLAT 1e-3

int vf_simulation_find_wall(const vf_simulation *sim, const int64_t at[3], int q, double *share)
{
    const vf_wall_link link = vf_simulation_link(sim, at, q);
    *share = 0.5;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t to = link.at[axis] + vf_velocity(q, axis);
        if ((to < 0 || to == sim->fluid.whole[axis]) && sim->box.face[axis] != VF_FACE_PERIODIC)
            return sim->problem->faces[axis][to > 0].kind == VF_BOUNDARY_WALL ? 2 * axis + (to > 0)
                                                                              : -1;
    }
    const vf_hop hop = vf_box_follow(&sim->own_box, &sim->fluid.mask, at, q);
    if (hop.open || (hop.crosses_cut && vf_halo_index_find(&sim->crossings, at, q) >= 0))
        return -1;
    const int body = vf_bodies_meet(&sim->bodies, &sim->box, &sim->fluid, &link, share);
    return body < 0 ? -1 : VF_FACES + body;
}

int vf_simulation_find_surface(const vf_simulation *sim, const int64_t at[3], int q, double *share)
{
    const int owner = vf_simulation_find_wall(sim, at, q, share);
    const vf_wall_link link = vf_simulation_link(sim, at, q);
    double true_share = 0;
    if (owner >= VF_FACES && sim->bodies.list[owner - VF_FACES].given->is_staircase &&
        vf_bodies_cross(&sim->bodies, &sim->barriers, &sim->fluid, &link, &true_share) >= 0)
        *share = true_share;
    return owner;
}

/* A plane cuts a link c at the share s = 1 / (c · v), where v is its normal over its distance. So
 * the slanted links beside a link give the other components of v. In a corner, one of the two sees
 * the other wall. */
double vf_simulation_facing(const vf_simulation *sim, const int64_t at[3], int q, int ignored_axis)
{
    double share = 0;
    const int owner = vf_simulation_find_surface(sim, at, q, &share), own_axis = (q - 1) / 2;
    const double along = 1 / fmax(share, LEAST_SHARE);
    double squared = along * along;
    for (int axis = 0; axis < 3 && owner >= VF_FACES && share >= LEAST_SHARE; axis++) {
        double sum = 0, count = 0;
        bool is_flat = axis == own_axis || axis == ignored_axis;
        for (int side = -1; side <= 1 && !is_flat; side += 2) {
            int step[3] = {vf_velocity(q, 0), vf_velocity(q, 1), vf_velocity(q, 2)};
            step[axis] = side;
            if (vf_simulation_find_surface(sim, at, vf_direction_of(step), &share) != owner)
                continue;
            const double slope = side * (1 / fmax(share, LEAST_SHARE / 10) - along);
            is_flat = fabs(slope) < FLAT * along;
            sum += slope;
            count++;
        }
        share = 1 / along;
        squared += is_flat || count == 0 ? 0 : pow(sum / count, 2);
    }
    return along / sqrt(squared);
}

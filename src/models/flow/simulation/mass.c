/* Holds a flow's mass constant where none enters, and watches it where some does. */
#include "models/flow/simulation/simulation.h"

#include <math.h>

/* A net inflow is real above this share of all the mass that the walls push. Less is the error of a
 * moving wall's steps and corners. */
#define REAL_INFLOW 0.1

vf_status vf_simulation_weigh(vf_simulation *sim)
{
    enum { NET, GROSS, INEXACT, OPEN };
    double sums[4] = {0};
    for (const vf_wall_link *link = sim->walls.list; link < sim->walls.list + sim->walls.count;
         link++) {
        sums[NET] += vf_wall_link_push(link);
        sums[GROSS] += fabs(vf_wall_link_push(link));
        sums[INEXACT] += link->owner >= VF_FACE_OWNERS && (link->share != 0.5F || link->speed != 0);
        sums[OPEN] += link->is_open;
    }
    VF_TRY(vf_comm_sum(sim->context, sums, VF_COUNT(sums)));
    sim->inflow = fabs(sums[NET]) > REAL_INFLOW * sums[GROSS] ? sums[NET] : 0;
    sim->leaks = sums[INEXACT] > 0 && sim->inflow == 0 && sums[OPEN] == 0;
    /* What enters at time 0 tells nothing of an inlet that changes. */
    for (int face = 0; face < VF_FACES; face++) {
        const vf_motion motion = vf_motion_of_face(sim, face);
        if (vf_case_face_is_open(vf_case_face_at(sim->problem, face)) &&
            vf_motion_varies(&motion) & VF_IN_TIME) {
            sim->inflow = 0;
            sim->leaks = false;
        }
    }
    vf_tally tally;
    VF_TRY(vf_solver_tally(&sim->solver, &tally));
    sim->first_mass = tally.mass;
    return VF_OK;
}

vf_status vf_simulation_level(vf_simulation *sim, double mass)
{
    return sim->leaks
               ? vf_solver_add_density(&sim->solver, (sim->first_mass - mass) / sim->fluid_cells)
               : VF_OK;
}

bool vf_simulation_is_filling(const vf_simulation *sim, double mass)
{
    return sim->inflow != 0 &&
           (mass - sim->first_mass) / sim->inflow > 0.5 * (double)sim->solver.steps;
}

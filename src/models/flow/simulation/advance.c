/* Advances a case in time. */
#include "models/flow/simulation/advance.h"

static vf_status take_two_steps(vf_simulation *sim)
{
    if (!sim->problem->timed_count)
        return vf_solver_advance(&sim->solver, 2);
    for (int step = 0; step < 2; step++) {
        VF_TRY(vf_simulation_renew_walls(sim));
        VF_TRY(vf_solver_advance(&sim->solver, 1));
        VF_TRY(vf_simulation_renew_force(sim));
    }
    return VF_OK;
}

vf_status vf_simulation_advance(vf_simulation *sim, vf_heat *heat, int64_t steps)
{
    VF_TRY(vf_solver_kick(&sim->solver, false));
    if (!heat->sim && !sim->problem->timed_count)
        VF_TRY(vf_solver_advance(&sim->solver, steps));
    else
        for (int64_t step = 0; step < steps; step += 2) {
            VF_TRY(take_two_steps(sim));
            VF_TRY(vf_heat_advance(heat));
        }
    return vf_solver_kick(&sim->solver, true);
}

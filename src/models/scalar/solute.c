/* Puts a solute into a sample's flow. */
#include "models/scalar/solute.h"

#include "linear/sums.h"

#include <math.h>

/* Under a unit slope, the cells lose in all what the links carry along the axis. The field is still
 * 0, and lends its buffers. */
static vf_status find_speed(vf_solute *s)
{
    const vf_solver *solver = s->solver;
    const vf_buffer *zeros = &s->field.values.buffers[0], *gains = zeros + 1;
    vf_sums sums;
    vf_status status = vf_sums_create(solver->device, solver->precision, &sums);
    if (status == VF_OK)
        status = vf_scalar_advect(&s->field, &(vf_advection){1, .slope = -1}, zeros, gains);
    if (status == VF_OK)
        status = vf_sums_total(&sums, 0, 1, solver->domain->padded_cells, gains, 0);
    if (status == VF_OK)
        status = vf_sums_read(&sums, 1, &s->speed);
    vf_sums_free(&sums);
    s->speed /= solver->domain->all_cells;
    return status;
}

vf_status vf_solute_create(vf_solver *solver, const vf_box *box, int axis, vf_solute *solute)
{
    vf_owner faces[VF_FACES] = {0};
    vf_tally tally;
    *solute = (vf_solute){solver, .axis = axis};
    for (int end = 0; end < 2; end++)
        faces[2 * axis + end] = (vf_owner){.is_open = true, .has_contacts = true};
    const vf_scalar_plan plan = {box, VF_SOLUTE_DIFFUSIVITY, axis, .owners = faces};
    VF_TRY(vf_scalar_create(solver, &plan, &solute->field));
    VF_TRY(vf_solver_tally(solver, &tally));
    solute->top_speed = sqrt(tally.largest);
    return find_speed(solute);
}

void vf_solute_free(vf_solute *solute)
{
    vf_scalar_free(&solute->field);
}

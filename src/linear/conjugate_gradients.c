/* Solves a symmetric system by preconditioned conjugate gradients. */
#include "linear/conjugate_gradients.h"

#include <math.h>

vf_status vf_cg_create(const vf_vector_space *space, vf_cg *cg)
{
    *cg = (vf_cg){.space = *space};
    VF_TRY(vf_vector_create(space, &cg->residual));
    VF_TRY(vf_vector_create(space, &cg->direction));
    VF_TRY(vf_vector_create(space, &cg->product));
    return vf_sums_create(space->device, space->precision, &cg->sums);
}

void vf_cg_free(vf_cg *cg)
{
    vf_buffer_free(&cg->residual);
    vf_buffer_free(&cg->direction);
    vf_buffer_free(&cg->product);
    vf_sums_free(&cg->sums);
}

/* Leaves the operator's image of `x` in the product, and finds the dot product of the two. */
static vf_status quadratic_form(vf_cg *cg, vf_operator map, const vf_buffer *x, double *form)
{
    VF_TRY(vf_operator_apply(map, x, &cg->product));
    VF_TRY(vf_sums_dot(&cg->sums, 0, cg->space.owned, x, &cg->product));
    return vf_sums_read(&cg->sums, 1, form);
}

vf_status vf_cg_precondition(vf_cg *cg, vf_operator preconditioner, vf_cg_result *result)
{
    return quadratic_form(cg, preconditioner, &cg->residual, &result->residual_energy);
}

vf_status vf_cg_step(vf_cg *cg, vf_operator matrix, const vf_buffer *x, vf_cg_result *result)
{
    const vf_vector_space *space = &cg->space;
    const double now = result->residual_energy;
    double curvature = 0;
    VF_TRY(vf_vector_combine(space, 1, &cg->product,
                             result->iterations ? now / result->earlier_energy : 0,
                             &cg->direction));
    VF_TRY(quadratic_form(cg, matrix, &cg->direction, &curvature));
    result->length = now > 0 && curvature > 0 ? now / curvature : 0;
    if (result->length == 0)
        return VF_OK;
    if (x)
        VF_TRY(vf_vector_combine(space, result->length, &cg->direction, 1, x));
    /* Unlike b·x itself, this sum holds when rounding spoils the directions' conjugacy (Strakoš and
     * Tichý, 2002). */
    result->energy += result->length * now;
    result->earlier_energy = now;
    result->iterations++;
    return vf_vector_combine(space, -result->length, &cg->product, 1, &cg->residual);
}

vf_status vf_cg_solve(vf_cg *cg, vf_operator matrix, vf_operator preconditioner, const vf_buffer *b,
                      const vf_buffer *x, vf_cg_goal goal, vf_cg_result *result)
{
    double first = 0;
    *result = (vf_cg_result){0};
    VF_TRY(vf_vector_combine(&cg->space, 1, b, 0, &cg->residual));
    if (x)
        VF_TRY(vf_buffer_fill(x, 0));
    do {
        VF_TRY(vf_cg_precondition(cg, preconditioner, result));
        const double now = result->residual_energy;
        first = result->iterations == 0 ? now : first;
        result->residual = now == 0 ? 0 : sqrt(fabs(now / first));
        result->converged = result->residual <= goal.tolerance;
        if (result->converged || !(now > 0) || result->iterations >= goal.max_iterations)
            return VF_OK;
        VF_TRY(vf_cg_step(cg, matrix, x, result));
    } while (result->length > 0);
    return VF_OK;
}

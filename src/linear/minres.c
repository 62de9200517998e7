/* Solves a symmetric indefinite system by preconditioned MINRES. */
#include "linear/minres.h"

#include <math.h>

#define EVERY_PAIR(m)                                                                              \
    {                                                                                              \
        &(m)->basis, &(m)->earlier_basis, &(m)->image, &(m)->direction, &(m)->earlier_direction,   \
            &(m)->spare                                                                            \
    }

vf_status vf_pair_create(const vf_vector_space *space, vf_pair *pair)
{
    VF_TRY(vf_vector_create(space, &pair->parts[0]));
    return vf_vector_create(space, &pair->parts[1]);
}

void vf_pair_free(vf_pair *pair)
{
    vf_buffer_free(&pair->parts[0]);
    vf_buffer_free(&pair->parts[1]);
}

vf_status vf_minres_create(const vf_vector_space *space, vf_operator matrix,
                           vf_operator preconditioner, vf_minres *minres)
{
    vf_pair *pairs[VF_MINRES_PAIRS] = EVERY_PAIR(minres);
    *minres = (vf_minres){*space, matrix, .preconditioner = preconditioner};
    for (int i = 0; i < VF_MINRES_PAIRS; i++)
        VF_TRY(vf_pair_create(space, pairs[i]));
    return vf_sums_create(space->device, space->precision, &minres->sums);
}

void vf_minres_free(vf_minres *minres)
{
    vf_pair *pairs[VF_MINRES_PAIRS] = EVERY_PAIR(minres);
    for (int i = 0; i < VF_MINRES_PAIRS; i++)
        vf_pair_free(pairs[i]);
    vf_sums_free(&minres->sums);
}

static void exchange(vf_pair *a, vf_pair *b)
{
    const vf_pair held = *a;
    *a = *b;
    *b = held;
}

static vf_status combine(const vf_minres *m, double a, const vf_pair *x, double b, const vf_pair *y)
{
    VF_TRY(vf_vector_combine(&m->space, a, &x->parts[0], b, &y->parts[0]));
    return vf_vector_combine(&m->space, a, &x->parts[1], b, &y->parts[1]);
}

/* Leaves the operator's image of `x` in the spare pair, and finds the dot product of the two. */
static vf_status quadratic_form(vf_minres *m, vf_operator map, const vf_pair *x, double *form)
{
    double sums[2];
    VF_TRY(vf_operator_apply(map, x->parts, m->spare.parts));
    for (int i = 0; i < 2; i++)
        VF_TRY(vf_sums_dot(&m->sums, i, m->space.owned, &x->parts[i], &m->spare.parts[i]));
    VF_TRY(vf_sums_read(&m->sums, 2, sums));
    *form = sums[0] + sums[1];
    return VF_OK;
}

vf_status vf_minres_start(vf_minres *minres)
{
    vf_minres *m = minres;
    double energy = 0;
    exchange(&m->spare, &m->basis);
    VF_TRY(quadratic_form(m, m->preconditioner, &m->basis, &energy));
    exchange(&m->spare, &m->image);
    m->residual = m->norm = sqrt(fabs(energy));
    m->earlier_norm = INFINITY;
    m->cosines[0] = m->cosines[1] = 1;
    m->sines[0] = m->sines[1] = 0;
    VF_TRY(combine(m, 0, &m->basis, 0, &m->direction));
    return combine(m, 0, &m->basis, 0, &m->earlier_direction);
}

/* Lanczos's recurrence gives the next column of a tridiagonal matrix. The last two of Givens's
 * rotations and a new one make it triangular. */
vf_status vf_minres_step(vf_minres *minres, const vf_pair *x)
{
    vf_minres *m = minres;
    const double norm = m->norm, *cosines = m->cosines, *sines = m->sines;
    double diagonal = 0, energy = 0;
    VF_TRY(quadratic_form(m, m->matrix, &m->image, &diagonal));
    diagonal /= norm * norm;
    VF_TRY(combine(m, 1 / norm, &m->spare, -norm / m->earlier_norm, &m->earlier_basis));
    VF_TRY(combine(m, -diagonal / norm, &m->basis, 1, &m->earlier_basis));
    exchange(&m->basis, &m->earlier_basis);
    VF_TRY(quadratic_form(m, m->preconditioner, &m->basis, &energy));
    m->earlier_norm = norm;
    m->norm = sqrt(fabs(energy));

    const double turned = cosines[1] * diagonal - cosines[0] * sines[1] * norm;
    const double pivot = hypot(turned, m->norm);
    const double above = sines[1] * diagonal + cosines[0] * cosines[1] * norm;
    VF_TRY(
        combine(m, 1 / (norm * pivot), &m->image, -sines[0] * norm / pivot, &m->earlier_direction));
    VF_TRY(combine(m, -above / pivot, &m->direction, 1, &m->earlier_direction));
    exchange(&m->direction, &m->earlier_direction);
    exchange(&m->image, &m->spare);

    m->cosines[0] = cosines[1];
    m->sines[0] = sines[1];
    m->cosines[1] = turned / pivot;
    m->sines[1] = m->norm / pivot;
    const double length = cosines[1] * m->residual;
    m->residual *= -sines[1];
    return combine(m, length, &m->direction, 1, x);
}

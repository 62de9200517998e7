/* Queues the multigrid's W-cycle, and the other work on its levels.
 *
 * A visit to a level relaxes once, adds ω times the coarse level's solution, and relaxes again. In
 * the norm of A, relaxation shrinks every error. So if the coarse solution never overshoots, the
 * eigenvalues λ of the visit times A lie between 0 and ω. Two visits in a row have the eigenvalues
 * λ(2 − λ), which lie between 0 and 1 for any ω below 2, so they never overshoot in turn. Neither
 * does the direct solve, nor the rounding of conductances, which is upward. The cycle is one visit
 * to the finest level, divided by ω.
 *
 * The functions that take a status pass it on. After a failure they only trade messages, as the
 * other ranks expect. */
#include "linear/multigrid.h"

#include "base/memory.h"

#include <stdlib.h>

/* This is ω. A pressure that is constant in each group makes the coarse level too stiff. */
#define OVER_CORRECTION 1.6

static vf_status queue(const vf_multigrid_level *level, vf_launch launch, vf_status status)
{
    return status == VF_OK ? vf_vector_launch(&level->space, launch) : status;
}

static vf_status refresh_ghosts(vf_multigrid_level *level, const vf_buffer *vector,
                                vf_status status)
{
    return vf_halo_refresh_ghosts(&level->halo, vector, level->space.owned, status);
}

static vf_network_arguments network_of(const vf_multigrid_level *level, const vf_buffer *result)
{
    return (vf_network_arguments){&level->starts, &level->edges, &level->leak, result};
}

/* Queues a kernel that balances `pressure` against `inflow`. */
static vf_status balance(vf_multigrid_level *level, vf_kernel kernel, const vf_buffer *inflow,
                         const vf_buffer *pressure, double scale, const vf_buffer *result,
                         vf_status status)
{
    const vf_balance_arguments arguments = {
        {network_of(level, result), pressure}, inflow, &level->inverse_diagonal, scale};
    return queue(level, VF_LAUNCH(kernel, level->space.precision, level->space.owned, &arguments),
                 refresh_ghosts(level, pressure, status));
}

static vf_status relax_from_zero(const vf_multigrid_level *level, const vf_buffer *inflow)
{
    return vf_vector_multiply(&level->space, &level->inverse_diagonal, inflow, &level->guess);
}

/* Sums `fine` over each group into `coarse`, and relaxes the next level from zero towards it. */
static vf_status restrict_to_next(const vf_multigrid_level *level, const vf_buffer *fine,
                                  const vf_buffer *coarse, vf_status status)
{
    vf_context *context = level->space.device->context;
    const uint64_t first = level->rank_starts ? level->rank_starts[vf_context_rank(context)] : 0;
    const vf_restriction_arguments arguments = {
        {&level->group_starts, &level->members, fine, coarse},
        &level[1].inverse_diagonal,
        &level[1].guess,
        (uint32_t)first};
    status = queue(
        level, VF_LAUNCH(VF_KERNEL_RESTRICTION, level->space.precision, level->groups, &arguments),
        status);
    if (!level->rank_starts)
        return status;
    const uint64_t width = vf_precision_bytes(level->space.precision);
    if (status == VF_OK)
        status = vf_buffer_read(coarse, first, level->groups, level->shared + first * width);
    vf_comm_share(context, level->shared, level->rank_starts, width);
    VF_TRY(status);
    VF_TRY(vf_buffer_write(coarse, 0, level[1].space.owned, level->shared));
    return relax_from_zero(level + 1, coarse);
}

/* Finishes a visit whose first relaxation is in the level's guess. Until its end, `pressure` holds
 * the imbalance. */
// NOLINTNEXTLINE(misc-no-recursion)
static vf_status visit(vf_multigrid *multigrid, vf_multigrid_level *level, const vf_buffer *inflow,
                       const vf_buffer *pressure, vf_status status)
{
    vf_multigrid_level *next = level + 1;
    status = balance(level, VF_KERNEL_IMBALANCE, inflow, &level->guess, 1, pressure, status);
    status = restrict_to_next(level, pressure, &next->inflow, status);
    if (next < &multigrid->levels[multigrid->count - 1]) {
        status = visit(multigrid, next, &next->inflow, &next->pressure, status);
        status =
            balance(next, VF_KERNEL_RELAX, &next->inflow, &next->pressure, 1, &next->guess, status);
        status = visit(multigrid, next, &next->inflow, &next->pressure, status);
    } else if (status == VF_OK) {
        status = vf_direct_solve(&multigrid->coarsest, &next->inflow, &next->pressure);
    }
    const vf_prolongation_arguments arguments = {&level->group_of, &next->pressure, &level->guess,
                                                 OVER_CORRECTION};
    status = queue(
        level,
        VF_LAUNCH(VF_KERNEL_PROLONGATION, level->space.precision, level->space.owned, &arguments),
        status);
    return balance(level, VF_KERNEL_RELAX, inflow, &level->guess,
                   level == multigrid->levels ? 1 / OVER_CORRECTION : 1, pressure, status);
}

/* Checks the vectors of an operator, and then that no rank has failed. */
static vf_status begin(const vf_vector_space *space, const vf_buffer *x, uint32_t ghosts,
                       const vf_buffer *y)
{
    VF_TRY(vf_vector_require(space, x, (uint64_t)space->owned + ghosts));
    VF_TRY(vf_vector_require(space, y, space->owned));
    if (x == y)
        return VF_FAIL(space->device->context, VF_DEVICE_FAILURE,
                       "the multigrid cannot overwrite the vector that it reads");
    return vf_comm_check(space->device->context);
}

vf_status vf_multigrid_cycle(vf_multigrid *multigrid, const vf_buffer *inflow,
                             const vf_buffer *pressure)
{
    VF_TRY(begin(&multigrid->space, inflow, 0, pressure));
    if (multigrid->count == 1)
        return vf_direct_solve(&multigrid->coarsest, inflow, pressure);
    return visit(multigrid, multigrid->levels, inflow, pressure,
                 relax_from_zero(multigrid->levels, inflow));
}

vf_status vf_multigrid_outflow(vf_multigrid *multigrid, const vf_buffer *pressure,
                               const vf_buffer *outflow)
{
    const vf_vector_space *space = &multigrid->space;
    vf_multigrid_level *finest = multigrid->levels;
    VF_TRY(begin(space, pressure, space->ghosts, outflow));
    return queue(finest,
                 VF_LAUNCH(VF_KERNEL_OUTFLOW, space->precision, space->owned,
                           &(vf_outflow_arguments){network_of(finest, outflow), pressure}),
                 refresh_ghosts(finest, pressure, VF_OK));
}

vf_status vf_multigrid_set_leaks(vf_multigrid *multigrid, const float *leak)
{
    vf_multigrid_level *level = multigrid->levels;
    VF_TRY(vf_vector_write(&level->space, leak, &level->leak));
    VF_TRY(vf_comm_check(multigrid->space.device->context));
    vf_status status = VF_OK;
    for (; level < &multigrid->levels[multigrid->count - 1]; level++) {
        const vf_network_arguments arguments = network_of(level, &level->inverse_diagonal);
        status = queue(level,
                       VF_LAUNCH(VF_KERNEL_INVERT_DIAGONAL, level->space.precision,
                                 level->space.owned, &arguments),
                       status);
        status = restrict_to_next(level, &level->leak, &level[1].leak, status);
    }
    VF_TRY(status);
    return vf_direct_set_leaks(&multigrid->coarsest, &level->leak);
}

static vf_status apply_matrix(void *self, const vf_buffer *x, const vf_buffer *y)
{
    return vf_multigrid_outflow(self, x, y);
}

static vf_status apply_cycle(void *self, const vf_buffer *x, const vf_buffer *y)
{
    return vf_multigrid_cycle(self, x, y);
}

vf_operator vf_multigrid_matrix(vf_multigrid *multigrid)
{
    return (vf_operator){apply_matrix, multigrid};
}

vf_operator vf_multigrid_preconditioner(vf_multigrid *multigrid)
{
    return (vf_operator){apply_cycle, multigrid};
}
